/* costs.c: plays a scenario, and prints where the CPU of its measured calls went, for measure.py to judge.
 *
 *     costs SCENARIO TWIN_FOLDER
 *
 * Each row is a node of a trace: its number, its parent's, its kind, the offset of the call in its parent, its calls
 * and its own CPU. A WASM node adds its module's hash, the twin's function that it is taken for, and OFFSET:CPU for
 * each instruction that was paid for. Before each trace comes an empty line. It fails if a twin is doubted. */
#include "align/align.h"
#include "host/host.h"
#include "scenario/play.h"
#include "symbols/symbols.h"
#include "trace/code.h"

#include <inttypes.h>
#include <stdio.h>

enum { CEILING = 400000000 };

static struct arena arena;
static struct symbols *symbols;
static struct store store;

static struct world *open_world(void *context, const char *state, struct error *error) {
    (void)context, (void)state, (void)error;
    struct world *world = ARENA_NEW(&arena, struct world);
    world_init(world, &arena, ledger_new(&arena), &store);
    return world;
}

/* The call that entered a WASM node, as src/profile finds it. */
static const struct location *caller_of(const struct trace_node *node, const struct location **callers) {
    const struct trace_module *module = node->code->module;
    struct module_symbols *names = symbols_of(symbols, module->bytes, module->hash);
    if (node->parent->kind == TRACE_CONTRACT)
        return symbols_export(names, node->parent->call->function);
    return node->parent->kind == TRACE_WASM ? symbols_locate(names, callers[node->parent->id], node->offset) : NULL;
}

static void print_wasm(const struct trace *trace, const struct trace_node *node, const struct location *caller) {
    struct trace_reader reader = {0};
    putchar(' ');
    for (size_t i = 0; i < TRACE_ID_SIZE; i++)
        printf("%02x", node->code->module->hash[i]);
    printf(" %u", caller && caller->callee ? caller->callee->twin_function : 0);
    for (size_t i = 0, count = trace_read(&reader, node); i < count; i++)
        printf(" %u:%" PRIu64, reader.instructions[i].offset, reader.instructions[i].paid * trace->fuel_cpu);
    trace_reader_free(&reader);
}

static bool print_trace(void *context, struct run *run, const struct measure *measure, struct error *error) {
    (void)context;
    const struct trace *trace = run->trace;
    const struct location **callers = ARENA_ARRAY(&arena, const struct location *, trace->nodes.len);
    putchar('\n');
    for (size_t id = 1; id < trace->nodes.len; id++) {
        const struct trace_node *node = trace->nodes.items[id];
        printf("%zu %u %d %u %" PRIu64 " %" PRIu64, id, node->parent->id, node->kind, node->offset, node->calls,
               node->kind == TRACE_WASM ? 0 : trace_total_of(node).cpu);
        if (node->kind == TRACE_WASM)
            print_wasm(trace, node, callers[id] = caller_of(node, callers));
        putchar('\n');
    }
    return measure->as_expected || error_set(error, "%s failed", measure->name);
}

int main(int argc, char **argv) {
    struct error error = {"usage: costs SCENARIO TWIN_FOLDER"};
    store_open(&store);
    symbols = store.symbols;
    struct scenario scenario;
    struct play play = {.scenario = &scenario,
                        .ceiling = CEILING,
                        .verdict_ceiling = CEILING,
                        .trace_mode = TRACE_COUNTS,
                        .open_world = open_world,
                        .on_measure = print_trace};
    bool ok = argc == 3 && symbols_offer(symbols, argv[2], &error) &&
              scenario_load(&scenario, argv[1], &arena, &error) && scenario_play(&play, &error);
    if (ok && symbols_warning(symbols, 0))
        ok = error_set(&error, "%s", symbols_warning(symbols, 0));
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return !ok;
}
