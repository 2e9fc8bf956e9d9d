/* runner.c: src/vm behind a line protocol, for run.py. Each request gets one line in answer.
 *
 *     load FILE                 "ok N", where N numbers the instance, or the stage that refused the module
 *     register N NAME           "ok": later modules may import its functions
 *     invoke N NAME ARGUMENT... "ok", with any result, or "trap CAUSE"
 *     get N NAME                "ok VALUE"
 *
 * Names are "x" and then hex. At the end of its input it checks that the trace accounts for all the fuel. */
#include "base/encoding.h"
#include "base/file.h"
#include "host/wasm/policy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Enough for a length of 4 GiB, whose sign the network extends, to get as far as its bounds check. */
#define FUEL_PER_CALL (INT64_C(1) << 60)

enum { FILE_LIMIT = 1 << 24 };

/* What the tests' own module "spectest" exports, beside functions that do nothing. */
enum { SPECTEST_GLOBAL = 666, SPECTEST_TABLE_SIZE = 10, SPECTEST_PAGES = 1, SPECTEST_MOST_PAGES = 2 };

struct instance {
    struct vm_instance vm;
    struct trace_module traced;
    struct span registered;
    struct target {
        struct instance *instance; /* null for spectest */
        uint32_t function;
    } * targets; /* of the imported functions */
};

static struct arena arena;
static struct trace *trace;
static LIST(struct instance *) instances;
static uint64_t fuel_used;

static const char *const trap_names[] = {
    [VM_TRAP_UNREACHABLE] = "unreachable", [VM_TRAP_MEMORY_BOUNDS] = "memory",  [VM_TRAP_TABLE_BOUNDS] = "table",
    [VM_TRAP_NULL_CALL] = "null",          [VM_TRAP_SIGNATURE] = "signature",   [VM_TRAP_DIVISION_BY_ZERO] = "zero",
    [VM_TRAP_OVERFLOW] = "overflow",       [VM_TRAP_STACK] = "stack",           [VM_TRAP_FUEL] = "fuel",
    [VM_TRAP_GROWTH] = "growth",           [VM_TRAP_ELEMENT_SEGMENT] = "table",
};

static enum vm_trap call(struct instance *instance, uint32_t function, const uint64_t *args, uint64_t *result) {
    instance->vm.fuel = FUEL_PER_CALL;
    enum vm_trap trap = vm_call(&instance->vm, function, args, result);
    fuel_used += (uint64_t)(FUEL_PER_CALL - instance->vm.fuel);
    return trap;
}

static uint64_t call_import(struct vm_instance *vm, uint32_t function, const uint64_t *args) {
    struct target target = ((struct instance *)vm)->targets[function];
    uint64_t result = 0;
    if (target.instance && call(target.instance, target.function, args, &result) != VM_OK)
        abort(); /* no test in scope traps across modules */
    return result;
}

static bool allow_growth(struct vm_instance *vm, uint64_t bytes, bool fits) {
    (void)vm, (void)bytes, (void)fits;
    return true;
}

static struct target find_target(const struct vm_import *import) {
    for (size_t i = instances.len; i > 0; i--) {
        struct instance *from = instances.items[i - 1];
        const struct vm_export *export = vm_find_export(from->traced.decoded, import->name);
        if (from->registered.data && span_equal(from->registered, import->module) && export)
            return (struct target){from, export->index};
    }
    return (struct target){0};
}

/* An imported table or memory becomes the instance's own, of the size that spectest's has. */
static struct vm_embedder link_imports(struct instance *instance, struct vm_module *module) {
    const char **names = ARENA_ARRAY(&arena, const char *, module->imported_functions);
    uint64_t *globals = ARENA_ARRAY(&arena, uint64_t, module->imported_globals);
    instance->targets = ARENA_ARRAY(&arena, struct target, module->imported_functions);
    for (uint32_t i = 0; i < module->imported_functions; i++) {
        names[i] = "import";
        instance->targets[i] = find_target(module->functions[i].import);
    }
    for (uint32_t i = 0; i < module->imported_globals; i++)
        globals[i] = SPECTEST_GLOBAL;
    for (uint32_t i = 0; i < module->import_count; i++) {
        if (module->imports[i].kind == VM_EXTERN_TABLE)
            module->table.initial = SPECTEST_TABLE_SIZE;
        if (module->imports[i].kind == VM_EXTERN_MEMORY)
            module->memory = (struct vm_limits){true, true, SPECTEST_PAGES, SPECTEST_MOST_PAGES};
    }
    return (struct vm_embedder){names, globals, NULL, call_import, allow_growth};
}

static void load(const char *path) {
    struct error error;
    struct vm_census census;
    struct instance *instance = ARENA_NEW(&arena, struct instance);
    if (!file_read_raw(&arena, path, FILE_LIMIT, &instance->traced.bytes, &error)) {
        printf("unreadable %s\n", error.message);
        return;
    }
    struct vm_module *module = vm_decode(&arena, instance->traced.bytes, &error);
    if (!module || !vm_validate(module, &census, &error)) {
        printf("refused %s\n", error.message);
        return;
    }
    instance->traced.decoded = module;
    struct vm_embedder embedder = link_imports(instance, module);
    LIST_PUSH(&arena, &instances, instance);
    struct vm_program *program = vm_program_new(&arena, &instance->traced, &soroban_policy);
    enum vm_trap trap = vm_instantiate(&instance->vm, program, &embedder, trace);
    if (trap == VM_OK && module->start != VM_NO_FUNCTION)
        trap = call(instance, module->start, NULL, &(uint64_t){0});
    if (trap == VM_OK)
        printf("ok %zu\n", instances.len - 1);
    else
        printf("trap %s\n", trap_names[trap]);
}

static const char *next_word(void) {
    return strtok(NULL, " \n");
}

static struct span next_name(void) {
    struct span name = {0};
    hex_decode(&arena, span_of_text(next_word() + 1), &name);
    return name;
}

static void invoke(struct instance *instance, uint32_t function) {
    const struct vm_type *type = instance->traced.decoded->functions[function].type;
    uint64_t *args = ARENA_ARRAY(&arena, uint64_t, type->params.len), result;
    for (size_t i = 0; i < type->params.len; i++)
        args[i] = strtoull(next_word(), NULL, 10);
    enum vm_trap trap = call(instance, function, args, &result);
    if (trap != VM_OK)
        printf("trap %s\n", trap_names[trap]);
    else if (type->results.len)
        printf("ok %" PRIu64 "\n", result);
    else
        puts("ok");
}

static void answer(const char *request) {
    if (strcmp(request, "load") == 0) {
        load(strtok(NULL, "\n"));
        return;
    }
    struct instance *instance = instances.items[strtoul(next_word(), NULL, 10)];
    struct span name = next_name();
    const struct vm_export *export = vm_find_export(instance->traced.decoded, name);
    if (strcmp(request, "register") == 0) {
        instance->registered = name;
        puts("ok");
    } else if (!export) {
        puts("missing");
    } else if (strcmp(request, "get") == 0) {
        printf("ok %" PRIu64 "\n", instance->vm.globals[export->index]);
    } else {
        invoke(instance, export->index);
    }
}

static bool trace_adds_up(void) {
    struct trace_reader reader = {0};
    uint64_t paid = 0;
    bool sound = true;
    for (size_t i = 0; i < trace->nodes.len; i++) {
        size_t count = trace->nodes.items[i]->kind == TRACE_WASM ? trace_read(&reader, trace->nodes.items[i]) : 0;
        for (const struct trace_instruction *in = reader.instructions; count; count--, in++) {
            paid += in->paid;
            sound = sound && in->skipped <= in->paid && in->hits <= in->paid;
        }
    }
    trace_reader_free(&reader);
    if (paid != fuel_used)
        fprintf(stderr, "the trace has %" PRIu64 " fuel of %" PRIu64 "\n", paid, fuel_used);
    return sound && paid == fuel_used;
}

int main(void) {
    trace = trace_new(TRACE_COUNTS);
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0; fflush(stdout))
        answer(strtok(line, " \n"));
    bool ok = trace_adds_up();
    for (size_t i = 0; i < instances.len; i++)
        vm_instance_free(&instances.items[i]->vm);
    trace_free(trace);
    arena_free(&arena);
    free(line);
    return ok ? 0 : 1;
}
