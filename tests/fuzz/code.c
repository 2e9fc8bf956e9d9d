/* code.c: the targets that read a module: the interpreter, its DWARF, and its alignment with a twin. */
#include "fuzz.h"

#include "align/align.h"
#include "base/text.h"
#include "dwarf/demangle.h"
#include "host/wasm/policy.h"
#include "symbols/symbols.h"
#include "tune/stack.h"

/* The host's budget would refuse much more than these. */
enum { FUEL = 20000, MOST_PAGES = 64, MOST_TABLE_ENTRIES = 10000, MOST_CALLS = 40 };

static const struct vm_module *valid_module(struct arena *arena, struct span bytes) {
    struct error error;
    const struct vm_module *module = vm_decode(arena, bytes, &error);
    return module && vm_validate(module, &(struct vm_census){0}, &error) ? module : NULL;
}

static uint64_t call_import(struct vm_instance *vm, uint32_t function, const uint64_t *args) {
    (void)vm, (void)args;
    return function;
}

static bool allow_growth(struct vm_instance *vm, uint64_t bytes, bool fits) {
    return !fits || vm->memory.size + bytes <= (uint64_t)MOST_PAGES * VM_PAGE_SIZE;
}

static uint64_t fuel_in(const struct trace *trace) {
    struct trace_reader reader = {0};
    uint64_t paid = 0;
    for (size_t i = 0; i < trace->nodes.len; i++)
        for (size_t n = trace->nodes.items[i]->kind == TRACE_WASM ? trace_read(&reader, trace->nodes.items[i]) : 0; n;)
            paid += reader.instructions[--n].paid;
    trace_reader_free(&reader);
    return paid;
}

/* Calls each function with the choice for every argument, and returns the fuel that they took. */
static uint64_t call_all(struct vm_instance *vm, const struct vm_module *module, struct attempt attempt) {
    uint64_t used = 0;
    uint32_t end = MIN(module->function_count, module->imported_functions + MOST_CALLS);
    for (uint32_t i = module->imported_functions; i < end; i++) {
        uint64_t *args = ARENA_ARRAY(attempt.arena, uint64_t, module->functions[i].type->params.len);
        for (size_t j = 0; j < module->functions[i].type->params.len; j++)
            args[j] = attempt.choice;
        vm->fuel = FUEL;
        vm_call(vm, i, args, &(uint64_t){0});
        used += (uint64_t)(FUEL - vm->fuel);
    }
    return used;
}

void fuzz_wasm(struct attempt attempt) {
    struct arena *arena = attempt.arena;
    const struct vm_module *module = valid_module(arena, attempt.bytes);
    if (!module || module->memory.initial > MOST_PAGES || module->table.initial > MOST_TABLE_ENTRIES)
        return;
    vm_function_names(arena, module);
    struct stack_use stack = stack_analyse(module, arena);
    const char **names = ARENA_ARRAY(arena, const char *, module->imported_functions);
    for (uint32_t i = 0; i < module->imported_functions; i++)
        names[i] = "import";
    struct vm_embedder embedder = {names, ARENA_ARRAY(arena, uint64_t, module->imported_globals), NULL, call_import,
                                   allow_growth};
    struct trace_module traced = {.bytes = attempt.bytes, .decoded = module};
    struct trace *trace = trace_new(attempt.choice % 2 ? TRACE_TIMELINE : TRACE_COUNTS);
    struct vm_instance vm = {0};
    if (vm_instantiate(&vm, vm_program_new(arena, &traced, &soroban_policy), &embedder, trace) == VM_OK) {
        uint64_t used = call_all(&vm, module, attempt);
        expect(fuel_in(trace) == used, "the trace accounts for all the fuel");
        expect(stack.unbounded || stack_deepest(&stack, traced.hash, trace) <= stack.bound,
               "no run passes the bound of the stack");
    }
    vm_instance_free(&vm);
    trace_free(trace);
}

static void expect_names(const struct location *location) {
    expect(location->depth > 0, "every instruction has a frame");
    const struct source_frame *innermost = &location->frames[location->depth - 1];
    expect(utf8_is_valid(span_of_text(innermost->name)) && !strpbrk(innermost->name, "\n\033"), "a name is text");
}

/* Asks for each call, for its callee as seen from there, and for some of the other instructions. */
static void locate(struct symbols *symbols, const struct vm_module *module) {
    struct module_symbols *names = symbols_of(symbols, module->bytes, (uint8_t[32]){0});
    for (uint32_t i = 0; i < module->export_count; i++)
        symbols_export(names, module->exports[i].name);
    for (uint32_t i = module->imported_functions; i < module->function_count; i++) {
        struct vm_reader reader = vm_reader_of(module->bytes, module->functions[i].code);
        for (struct vm_instruction in; vm_read_instruction(&reader, &in);) {
            if (in.opcode != VM_CALL && in.offset % 8)
                continue;
            const struct location *location = symbols_locate(names, NULL, in.offset);
            expect_names(location);
            if (in.opcode == VM_CALL && in.index >= module->imported_functions)
                expect_names(symbols_locate(names, location, vm_offset_of(module, module->functions[in.index].code)));
        }
    }
    symbols_note(names, 0);
}

/* A debug build or, if it is none, a symbol. */
void fuzz_dwarf(struct attempt attempt) {
    const struct vm_module *module = valid_module(attempt.arena, attempt.bytes);
    if (module) {
        struct symbols *symbols = symbols_new();
        locate(symbols,
               vm_decode(attempt.arena, symbols_offer_code(symbols, "input", attempt.bytes), &(struct error){0}));
        symbols_free(symbols);
    } else {
        struct buf name = {0};
        demangle(arena_text(attempt.arena, attempt.bytes), &name);
        buf_free(&name);
    }
}

static bool exports_match(const struct vm_module *a, const struct vm_module *b) {
    bool same = a->export_count == b->export_count;
    for (uint32_t i = 0; same && i < a->export_count; i++) {
        const struct vm_export *other = vm_find_export(b, a->exports[i].name);
        same = other && other->kind == a->exports[i].kind;
    }
    return same;
}

/* The input takes the part of the deployed code, or of the twin. */
void fuzz_alignment(struct attempt attempt) {
    const struct vm_module *module = valid_module(attempt.arena, attempt.bytes);
    if (module && attempt.choice % 2) {
        const struct vm_module *deployed = valid_module(attempt.arena, fuzz_load(attempt.arena, "deployed.wasm"));
        if (exports_match(deployed, module))
            align(attempt.arena, deployed, module);
    } else if (module) {
        struct symbols *symbols = symbols_new();
        expect(symbols_offer(symbols, "twin.wasm", &(struct error){0}), "the twin is taken");
        locate(symbols, module);
        symbols_free(symbols);
    }
}
