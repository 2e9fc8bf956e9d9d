/* functions.c: the table of host functions. */
#include "host/fn/functions.h"

const struct host_fn host_fns[HOST_FN_COUNT] = {
#define HOST_FN(module, export, name, first, last, ...)                                                                \
    {module[0], export[0], first, last, sizeof((uint8_t[]){__VA_ARGS__}) - 1, {__VA_ARGS__}, #name, host_##name},
#include "host/fn/functions.def"
#undef HOST_FN
};

static void check(struct host *h, enum host_type type, val v) {
    if (type != T_RAW && type != T_CHOICE)
        object_check(h, v);
}

val host_fn_call(struct host *h, const struct host_fn *fn, const val *arg) {
    for (size_t i = 0; i < fn->arity; i++)
        check(h, fn->types[1 + i], arg[i]);
    val result = fn->run(h, arg);
    check(h, fn->types[0], result);
    return result;
}
