/* functions.c: the table of host functions.
 *
 * What each function mirrors in the real host:
 *   host_fn_call = common/vmcaller_env.rs: vmcaller_none_function_helper */
#include "host/fn/functions.h"

#include "host/journal.h"
#include "vm/module.h"

const struct host_fn host_fns[HOST_FN_COUNT] = {
#define HOST_FN(module, export, name, first, last, ...)                                                                \
    {module[0], export[0], first, last, sizeof((uint8_t[]){__VA_ARGS__}) - 1, {__VA_ARGS__}, #name, host_##name},
#include "host/fn/functions.def"
#undef HOST_FN
};

const struct host_fn *host_fn_of_import(const struct vm_import *import) {
    if (import->kind == VM_EXTERN_FUNCTION && import->module.len == 1 && import->name.len == 1)
        for (const struct host_fn *fn = host_fns; fn < host_fns + HOST_FN_COUNT; fn++)
            if (fn->module == (char)import->module.data[0] && fn->export == (char)import->name.data[0])
                return fn;
    return NULL;
}

static void check(struct host *h, enum host_type type, val v) {
    if (type != T_RAW && type != T_CHOICE)
        object_check(h, v);
}

val host_fn_call(struct host *h, const struct host_fn *fn, const val *arg) {
    JOURNAL(h, begin);
    for (size_t i = 0; i < fn->arity; i++)
        check(h, fn->types[1 + i], arg[i]);
    val result = fn->run(h, arg);
    check(h, fn->types[0], result);
    return result;
}
