/* describe.c: the name section, then exports, then the host calls that tell most about a function. */
#include "symbols/describe.h"

#include "host/fn/functions.h"
#include "vm/instruction.h"

enum { SHOWN_CALLS = 3, MAX_CALL_DEPTH = 64 };

/* Host modules, from those that say most about their caller (other contracts, storage, authorisation, cryptography) to
 * those that every conversion of a value uses. */
static const char telling_modules[] = "dlacxpmvbit";

/* The most telling host functions that a function reaches, best first, and one more if there are more. */
struct summary {
    const struct host_fn *calls[SHOWN_CALLS + 1];
    bool is_made;
};

struct describer {
    struct arena *arena;
    const struct vm_module *module;
    struct span *symbols, *exports;
    struct summary *summaries;
};

struct describer *describer_new(struct arena *arena, const struct vm_module *module) {
    struct describer *d = ARENA_NEW(arena, struct describer);
    *d = (struct describer){arena, module, vm_function_names(arena, module),
                            ARENA_ARRAY(arena, struct span, module->function_count),
                            ARENA_ARRAY(arena, struct summary, module->function_count)};
    for (uint32_t i = module->export_count; i-- > 0;)
        if (module->exports[i].kind == VM_EXTERN_FUNCTION)
            d->exports[module->exports[i].index] = module->exports[i].name;
    return d;
}

const char *describe_symbol(struct describer *describer, uint32_t function) {
    struct span symbol = describer->symbols[function];
    return symbol.len ? arena_text(describer->arena, symbol) : NULL;
}

static bool tells_more(const struct host_fn *a, const struct host_fn *b) {
    const char *a_rank = strchr(telling_modules, a->module), *b_rank = strchr(telling_modules, b->module);
    return a_rank != b_rank ? !b_rank || (a_rank && a_rank < b_rank) : a < b;
}

static void add_call(struct summary *summary, const struct host_fn *call) {
    for (size_t i = 0; call && i < COUNT_OF(summary->calls) && summary->calls[i] != call; i++)
        if (!summary->calls[i] || tells_more(call, summary->calls[i])) {
            const struct host_fn *displaced = summary->calls[i];
            summary->calls[i] = call;
            call = displaced;
        }
}

static const struct summary *summary_of(struct describer *d, uint32_t index, unsigned depth) {
    struct summary *summary = &d->summaries[index];
    const struct vm_function *function = &d->module->functions[index];
    if (summary->is_made || depth == MAX_CALL_DEPTH)
        return summary;
    summary->is_made = true;
    if (function->import)
        add_call(summary, host_fn_of_import(function->import));
    struct vm_reader reader = vm_reader_of(d->module->bytes, function->code);
    for (struct vm_instruction in; vm_read_instruction(&reader, &in);)
        if (in.opcode == VM_CALL && in.index < d->module->function_count) {
            const struct summary *callee = summary_of(d, in.index, depth + 1);
            for (size_t i = 0; i < COUNT_OF(callee->calls); i++)
                add_call(summary, callee->calls[i]);
        }
    return summary;
}

void describe_function(struct describer *describer, uint32_t function, struct buf *out) {
    if (describer->exports[function].len) {
        buf_put(out, describer->exports[function]);
        return;
    }
    const struct summary *summary = summary_of(describer, function, 0);
    buf_printf(out, "func[%u]", function);
    for (size_t i = 0; i < COUNT_OF(summary->calls) && summary->calls[i]; i++)
        buf_printf(out, "%s%s", i ? ", " : " (", i < SHOWN_CALLS ? summary->calls[i]->name : "...");
    buf_put_text(out, summary->calls[0] ? ")" : "");
}
