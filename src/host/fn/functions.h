/* functions.h: the host functions, by the rows of functions.def.
 * Each takes its arguments as they are inside the host: checked, of the row's types, and with the host's own handles.
 * It makes only its own charges, and not those for the dispatch or for checking arguments and the result. */
#pragma once

#include "host/object.h"

enum host_type {
    T_RAW,    /* any 64 bits, which are not a val */
    T_CHOICE, /* 0, 1 or 2, not as a val: a storage type, or what a TTL extension covers */
    T_VAL,
    T_VOID,
    T_BOOL,
    T_ERROR,
    T_U32,
    T_U64, /* these four are small or an object */
    T_U256,
    T_I256,
    T_SYMBOL,

    /* An object's type is its tag. */
    T_U64_OBJECT = TAG_U64,
    T_I64_OBJECT,
    T_TIMEPOINT_OBJECT,
    T_DURATION_OBJECT,
    T_U128_OBJECT,
    T_I128_OBJECT,
    T_U256_OBJECT,
    T_I256_OBJECT,
    T_BYTES,
    T_STRING,
    T_SYMBOL_OBJECT,
    T_VEC,
    T_MAP,
    T_ADDRESS,
    T_MUXED_ADDRESS,
    T_EXECUTABLE_TAG,
};

enum { HOST_FN_MAX_ARITY = 8 };

/* They all have one signature, so some have no use for a parameter. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define HOST_FN(module, export, name, ...) val host_##name(struct host *h, const val *arg);
#include "host/fn/functions.def"
#undef HOST_FN

/* Defines a host function whose body is one expression of `h` and `arg`. */
#define HOST_FN_IS(name, ...)                                                                                          \
    val host_##name(struct host *h, const val *arg) {                                                                  \
        return __VA_ARGS__;                                                                                            \
    }

enum host_fn_id {
#define HOST_FN(module, export, name, ...) FN_##name,
#include "host/fn/functions.def"
#undef HOST_FN
    HOST_FN_COUNT
};

struct host_fn {
    char module, export;
    uint8_t first_protocol, last_protocol;
    uint8_t arity;
    uint8_t types[1 + HOST_FN_MAX_ARITY]; /* the result's, then the parameters' */
    const char *name;
    val (*run)(struct host *h, const val *arg);
};

extern const struct host_fn host_fns[HOST_FN_COUNT];

/* The function that a module's import names, or null. */
struct vm_import;
const struct host_fn *host_fn_of_import(const struct vm_import *import);

/* A call by the host itself, such as HOST_CALL(h, vec_get, vec, val_of_u32(0)). It checks each object that goes in or
 * comes out, as the real host does when it calls through its Env trait. Pass 0 to a function without parameters. */
#define HOST_CALL(h, name, ...) host_fn_call(h, &host_fns[FN_##name], (const val[]){__VA_ARGS__})
val host_fn_call(struct host *h, const struct host_fn *fn, const val *arg);
