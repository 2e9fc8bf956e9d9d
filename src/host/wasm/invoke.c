/* invoke.c: the border between the host and a running contract: calls in both directions, the fuel that is settled at
 * each crossing, and the contract's own handles.
 *
 * What each function mirrors in the real host:
 *   wasm_dispatch = vm/dispatch.rs: generate_dispatch_functions
 *   give_fuel, settle_fuel = vm/fuel_refillable.rs: add_fuel_to_vm, return_fuel_to_host
 *   object_in, object_out = host_object.rs: relative_to_absolute, absolute_to_relative
 *   wasm_invoke, run_to_end = vm.rs: invoke_function_raw, metered_func_call */
#include "host/journal.h"
#include "host/symbol.h"
#include "host/wasm/instance.h"
#include "host/wasm/watch.h"

enum { ARGUMENT_LIMIT = 32, LAST_CHOICE = 2 };

static const struct refusal traps[] = {
    [VM_TRAP_UNREACHABLE] = {"the contract panicked, or reached `unreachable`", SCE_WASM_VM, SCEC_INVALID_ACTION},
    [VM_TRAP_MEMORY_BOUNDS] = {"an access went outside the linear memory", SCE_WASM_VM, SCEC_INDEX_BOUNDS},
    [VM_TRAP_TABLE_BOUNDS] = {"an index went outside the table of functions", SCE_WASM_VM, SCEC_INDEX_BOUNDS},
    [VM_TRAP_NULL_CALL] = {"an indirect call found no function", SCE_WASM_VM, SCEC_MISSING_VALUE},
    [VM_TRAP_SIGNATURE] = {"an indirect call found a function of another type", SCE_WASM_VM, SCEC_UNEXPECTED_TYPE},
    [VM_TRAP_DIVISION_BY_ZERO] = {"an integer was divided by zero", SCE_WASM_VM, SCEC_ARITH_DOMAIN},
    [VM_TRAP_OVERFLOW] = {"an integer division overflowed", SCE_WASM_VM, SCEC_ARITH_DOMAIN},
    [VM_TRAP_STACK] = {"the stack overflowed: calls went too deep", SCE_BUDGET, SCEC_EXCEEDED_LIMIT},
    [VM_TRAP_FUEL] = {"the CPU instruction limit was reached", SCE_BUDGET, SCEC_EXCEEDED_LIMIT},
};

static inline void give_fuel(struct wasm_instance *instance) {
    const struct budget *budget = &instance->host->budget;
    uint64_t cpu = budget->cpu_limit - MIN(budget->cpu, budget->cpu_limit);
    uint64_t fuel = cpu / MAX(budget->models[COST_WASM_INSN_EXEC].cpu.constant, 1);
    instance->fuel_given = instance->vm.fuel = (int64_t)MIN(fuel, INT64_MAX);
}

static inline uint64_t fuel_owed(const struct wasm_instance *instance) {
    return (uint64_t)(instance->fuel_given - instance->vm.fuel);
}

static inline void settle_fuel(struct wasm_instance *instance) {
    budget_charge_fuel(instance->host, fuel_owed(instance));
    instance->fuel_given = instance->vm.fuel;
}

/* The contract's handles are even: twice an index into its own list. */
static inline val object_in(const struct wasm_instance *instance, val v) {
    size_t index = val_major(v) >> 1;
    if (UNLIKELY(val_major(v) & 1 || index >= instance->handles.len ||
                 val_tag(instance->handles.items[index]) != val_tag(v)))
        host_raise(instance->host, SCE_VALUE, SCEC_INVALID_INPUT,
                   "the contract passed the object handle %u, which it was not given for that type", val_major(v));
    return instance->handles.items[index];
}

static inline val object_out(struct wasm_instance *instance, val v) {
    budget_charge(instance->host, COST_MEM_ALLOC, SIZE_VAL);
    LIST_PUSH(instance->host->arena, &instance->handles, v);
    return val_of_parts(val_tag(v), (uint32_t)(instance->handles.len - 1) << 1, 0);
}

val wasm_val_in(struct host *h, val v) {
    return val_is_object(v) ? object_in(h->frame->wasm, v) : v;
}

val wasm_val_out(struct host *h, val v) {
    return val_is_object(v) ? object_out(h->frame->wasm, v) : v;
}

/* Whether a well-formed val with this tag is of the type. */
static bool tag_fits(enum host_type type, enum tag tag) {
    switch (type) {
    case T_VAL: return true;
    case T_VOID: return tag == TAG_VOID;
    case T_BOOL: return tag == TAG_FALSE || tag == TAG_TRUE;
    case T_ERROR: return tag == TAG_ERROR;
    case T_U32: return tag == TAG_U32;
    case T_U64: return tag == TAG_U64_SMALL || tag == TAG_U64;
    case T_U256: return tag == TAG_U256_SMALL || tag == TAG_U256;
    case T_I256: return tag == TAG_I256_SMALL || tag == TAG_I256;
    case T_SYMBOL: return tag == TAG_SYMBOL_SMALL || tag == TAG_SYMBOL;
    default: return (int)tag == (int)type;
    }
}

static inline bool argument_fits(enum host_type type, uint64_t bits) {
    if (type >= T_U64_OBJECT)
        return (uint32_t)bits == (uint32_t)type;
    if (type == T_U32)
        return (uint32_t)bits == TAG_U32;
    if (type == T_CHOICE)
        return bits <= LAST_CHOICE;
    return tag_fits(type, val_tag(bits)) && val_is_well_formed(bits);
}

uint64_t wasm_dispatch(struct vm_instance *vm, uint32_t function, const uint64_t *args) {
    struct wasm_instance *instance = (struct wasm_instance *)vm;
    struct host *h = instance->host;
    const struct host_fn *fn = instance->module->fns[function];
    settle_fuel(instance);
    JOURNAL(h, host_call);
    budget_charge(h, COST_DISPATCH_HOST_FUNCTION, 0);

    val checked[HOST_FN_MAX_ARITY];
    for (size_t i = 0; i < fn->arity; i++) {
        enum host_type type = (enum host_type)fn->types[1 + i];
        checked[i] = args[i];
        if (type == T_RAW)
            continue;
        if (UNLIKELY(!argument_fits(type, args[i])))
            host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "argument %zu of %s is not a value of its type", i + 1,
                       fn->name);
        if (val_is_object(args[i])) {
            checked[i] = object_in(instance, args[i]);
            budget_charge(h, COST_VISIT_OBJECT, 0);
        }
    }

    if (UNLIKELY(instance->module->watcher))
        watch_host_call(h, instance->module->watcher, fn, checked);
    val result = fn->run(h, checked);
    if (UNLIKELY(h->input->on_return))
        h->input->on_return(h->input->on_return_context, fn->name, h->budget.cpu, h->budget.memory);
    if (fn->types[0] != T_RAW && val_is_object(result)) {
        budget_charge(h, COST_VISIT_OBJECT, 0);
        result = object_out(instance, result);
    }
    give_fuel(instance);
    return result;
}

struct invocation {
    uint32_t function;
    uint64_t args[ARGUMENT_LIMIT], result;
    enum vm_trap trap;
};

static void call_vm(struct host *h, void *data) {
    struct invocation *call = data;
    call->trap = vm_call(&h->frame->wasm->vm, call->function, call->args, &call->result);
}

/* Calls the function, and settles its fuel whatever happens. */
static void run_to_end(struct host *h, struct wasm_instance *instance, struct invocation *call) {
    give_fuel(instance);
    if (!host_try(h, call_vm, call)) {
        /* If it was a settlement that failed, the real host has not reset its count, and so charges that fuel again.
         * Otherwise it charges none, which fails only if the budget is spent. */
        if (fuel_owed(instance))
            budget_charge_many(h, COST_WASM_INSN_EXEC, fuel_owed(instance), 0);
        if (h->error.type != SCE_BUDGET)
            settle_fuel(instance);
        host_raise_again(h);
    }
    settle_fuel(instance);
    if (call->trap == VM_TRAP_GROWTH)
        host_raise_again(h);
    h->result->out_of_cpu |= call->trap == VM_TRAP_FUEL;
    if (call->trap != VM_OK)
        host_raise(h, traps[call->trap].type, traps[call->trap].code, "%s", traps[call->trap].cause);
}

static void check_signature(struct host *h, const struct vm_type *type, struct span name) {
    size_t given = h->frame->args.len;
    if (given > ARGUMENT_LIMIT)
        host_raise(h, SCE_WASM_VM, SCEC_INVALID_INPUT, "a contract takes at most %d arguments", ARGUMENT_LIMIT);
    if (type->params.len != given)
        host_raise(h, SCE_WASM_VM, SCEC_UNEXPECTED_SIZE, "%.*s takes %zu arguments, and was given %zu", SPAN_ARGS(name),
                   type->params.len, given);
    if (given && memchr(type->params.data, VM_TYPE_I32, given))
        host_raise(h, SCE_WASM_VM, SCEC_UNEXPECTED_TYPE, "%.*s has a parameter that is not an i64", SPAN_ARGS(name));
    if (type->results.len != 1)
        host_raise(h, SCE_WASM_VM, SCEC_UNEXPECTED_SIZE, "%.*s returns no value", SPAN_ARGS(name));
}

val wasm_invoke(struct host *h, bool if_exported) {
    struct wasm_instance *instance = h->frame->wasm;
    const struct vm_module *decoded = instance->module->traced.decoded;
    struct vals args = h->frame->args;
    struct invocation call;
    charge_list(h, args.len, SIZE_ENGINE_VALUE);
    for (size_t i = 0; i < args.len; i++)
        call.args[MIN(i, ARGUMENT_LIMIT - 1)] = wasm_val_out(h, args.items[i]); /* too many are refused below */
    budget_charge(h, COST_INVOKE_VM_FUNCTION, 0);

    struct symbol_text text = symbol_read(h, h->frame->function);
    struct span name = symbol_span(&text);
    const struct vm_export *export = vm_find_export(decoded, name);
    if (!export && if_exported)
        return VAL_VOID;
    if (!export)
        host_raise(h, SCE_WASM_VM, SCEC_MISSING_VALUE, "the contract has no function %.*s", SPAN_ARGS(name));
    if (export->kind != VM_EXTERN_FUNCTION)
        host_raise(h, SCE_WASM_VM, SCEC_UNEXPECTED_TYPE, "the export %.*s is not a function", SPAN_ARGS(name));
    const struct vm_type *type = decoded->functions[export->index].type;
    check_signature(h, type, name);

    call.function = export->index;
    run_to_end(h, instance, &call);
    if (type->results.data[0] != VM_TYPE_I64 || !val_is_well_formed(call.result))
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "what %.*s returned is not a value", SPAN_ARGS(name));
    return wasm_val_in(h, call.result);
}
