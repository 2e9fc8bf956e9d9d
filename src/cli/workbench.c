/* workbench.c: the options that every run obeys, the files that they share, and the services of src/prepare. */
#include "cli/workbench.h"

#include "base/encoding.h"
#include "base/file.h"
#include "cli/console.h"
#include "prepare/settings.h"
#include "prepare/snapshot.h"
#include "symbols/symbols.h"
#include "vm/module.h"

#include <strings.h>

static bool load_code(void *context, const char *path, struct span *code, struct error *error) {
    struct workbench *bench = context;
    uint32_t index = intern_find(&bench->code_paths, span_of_text(path));
    if (index != INTERN_ABSENT) {
        *code = bench->codes.items[index];
        return true;
    }
    if (!file_read(&bench->arena, path, CODE_FILE_LIMIT, code, error))
        return false;
    if (!vm_is_wasm(*code))
        return error_set(error, "%s: not a WASM file; a build leaves one in target/wasm32v1-none/release",
                         file_name(path));
    *code = symbols_offer_code(bench->symbols, path, *code);
    intern_add(&bench->code_paths, &bench->arena, span_of_text(path));
    LIST_PUSH(&bench->arena, &bench->codes, *code);
    return true;
}

static bool offer_debug(void *context, const char *path, struct error *error) {
    struct workbench *bench = context;
    size_t offered = bench->debug_paths.keys.len;
    return intern_add(&bench->debug_paths, &bench->arena, span_of_text(path)) < offered ||
           symbols_offer(bench->symbols, path, error);
}

static const char *explain(void *context, struct run *run) {
    const struct profile *profile = workbench_profile(context, run, NULL, &run->arena);
    return profile_failure_line(profile, &run->arena);
}

static bool read_ceiling(struct workbench *bench, struct error *error) {
    const char *text = option_value(bench->options, OPTION_INSTRUCTION_LIMIT);
    return !text ||
           (word_to_number(text, INT64_MAX, &bench->ceiling, error) &&
            (bench->ceiling || error_set(error, "it must be at least 1"))) ||
           error_prefix(error, "--instruction-limit");
}

static bool read_seed(struct workbench *bench, struct error *error) {
    const char *text = option_value(bench->options, OPTION_SEED);
    if (text && strncasecmp(text, "0x", 2) == 0)
        text += 2;
    return !text || hex_decode_exact(span_of_text(text), &bench->seed, sizeof bench->seed) ||
           error_set(error, "--seed: `%.80s` is not 32 bytes in hex, which is 64 digits", text);
}

static bool read_frames(struct workbench *bench, struct error *error) {
    const char *text = option_value(bench->options, OPTION_FRAMES);
    bench->all_frames = text && strcasecmp(text, "all") == 0;
    return !text || bench->all_frames || strcasecmp(text, "own") == 0 ||
           error_set(error, "--frames: `%.80s` is neither own nor all", text);
}

bool workbench_open(struct workbench *bench, const struct options *options, struct error *error) {
    *bench = (struct workbench){.options = options, .symbols = symbols_new()};
    bench->services = (struct services){.modules = module_cache_new(),
                                        .context = bench,
                                        .load_code = load_code,
                                        .offer_debug = offer_debug,
                                        .explain = explain};
    for (size_t i = 0; i < options->values[OPTION_DEBUG].len; i++)
        if (!offer_debug(bench, options->values[OPTION_DEBUG].items[i], error))
            return error_prefix(error, "--debug");
    return read_ceiling(bench, error) && read_seed(bench, error) && read_frames(bench, error) &&
           network_open(&bench->network, options, &bench->services, &bench->arena, error);
}

void workbench_close(struct workbench *bench) {
    const char *warning;
    for (size_t i = 0; (warning = symbols_warning(bench->symbols, i)); i++)
        console_warning("%s", warning);
    network_close(&bench->network);
    symbols_free(bench->symbols);
    module_cache_free(bench->services.modules);
    arena_free(&bench->arena);
}

static bool load_state(struct ledger *ledger, const char *path, struct error *error) {
    struct snapshot_warnings warnings = {0};
    progress_show("reading %s", file_name(path));
    if (!snapshot_load(ledger, path, &warnings, error))
        return false;
    for (size_t i = 0; i < warnings.lines.len; i++)
        console_warning("%s", warnings.lines.items[i]);
    return true;
}

/* Files go unnamed in the report, so that it does not depend on where they are. */
static bool load_ledger(struct workbench *bench, const char *state, struct error *error) {
    const char *settings = option_value(bench->options, OPTION_NETWORK_SETTINGS);
    struct ledger *ledger = ledger_new(&bench->arena);
    if ((state && !load_state(ledger, state, error)) || (settings && !settings_load(ledger, settings, error)))
        return false;
    const char *given = settings ? "the settings file's, and otherwise " : "the state's, and otherwise ";
    const char *others = bench->network.endpoint.url ? "the network's" : "mainnet's of " MAINNET_SETTINGS_DATE;
    bench->settings_name = arena_printf(&bench->arena, "%s%s", ledger->settings.given ? given : "", others);
    if (!network_fill(&bench->network, ledger, state, error))
        return false;
    bench->ledger = ledger;
    bench->state = state ? arena_text(&bench->arena, span_of_text(state)) : NULL;
    return true;
}

struct world *workbench_world(struct workbench *bench, const char *state, struct arena *arena, struct error *error) {
    bool loaded = bench->ledger && (state && bench->state ? strcmp(state, bench->state) == 0 : state == bench->state);
    if (!loaded && !load_ledger(bench, state, error))
        return NULL;
    bench->world = ARENA_NEW(arena, struct world);
    world_init(bench->world, arena, bench->ledger, &bench->services);
    bench->world->seed = bench->seed;
    network_seed(&bench->network, bench->options, bench->world);
    return bench->world;
}
