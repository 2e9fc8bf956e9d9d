/* engine.c: the options that every call obeys, and the ledger that they start from. */
#include "engine/engine.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/notice.h"
#include "base/text.h"
#include "ledger/settings.h"
#include "ledger/snapshot.h"
#include "symbols/symbols.h"
#include "world/names.h"
#include "world/test_ledger.h"

#include <strings.h>

static bool read_count(const struct engine *engine, enum option_id id, uint64_t *count, struct error *error) {
    const char *text = option_value(engine->options, id);
    return !text ||
           (word_to_number(text, INT64_MAX, count, error) && (*count || error_set(error, "it must be at least 1"))) ||
           error_prefix(error, "--%s", option_table[id].name);
}

static bool read_seed(struct engine *engine, struct error *error) {
    const char *text = option_value(engine->options, OPTION_SEED);
    if (text && strncasecmp(text, "0x", 2) == 0)
        text += 2;
    return !text || hex_decode_exact(span_of_text(text), &engine->seed, sizeof engine->seed) ||
           error_set(error, "--seed: `%.80s` is not 32 bytes in hex, which is 64 digits", text);
}

static bool read_frames(struct engine *engine, struct error *error) {
    const char *text = option_value(engine->options, OPTION_FRAMES);
    engine->view.all_frames = text && strcasecmp(text, "all") == 0;
    return !text || engine->view.all_frames || strcasecmp(text, "own") == 0 ||
           error_set(error, "--frames: `%.80s` is neither own nor all", text);
}

bool engine_open(struct engine *engine, const struct options *options, struct error *error) {
    *engine = (struct engine){.options = options};
    store_open(&engine->store);
    for (size_t i = 0; i < options->values[OPTION_DEBUG].len; i++)
        if (!store_offer_debug(&engine->store, options->values[OPTION_DEBUG].items[i], error))
            return error_prefix(error, "--debug");
    return read_count(engine, OPTION_INSTRUCTION_LIMIT, &engine->ceiling, error) &&
           read_count(engine, OPTION_JOBS, &engine->jobs, error) && read_seed(engine, error) &&
           read_frames(engine, error) && network_open(&engine->network, options, &engine->store, &engine->arena, error);
}

void engine_close(struct engine *engine) {
    const char *warning;
    for (size_t i = 0; (warning = symbols_warning(engine->store.symbols, i)); i++)
        notice(NOTICE_WARNING, "%s", warning);
    network_close(&engine->network);
    store_close(&engine->store);
    arena_free(&engine->ledger_arena);
    arena_free(&engine->arena);
}

static bool load_state(struct ledger *ledger, const char *path, struct error *error) {
    struct snapshot_warnings warnings = {0};
    notice(NOTICE_PROGRESS, "reading %s", file_name(path));
    if (!snapshot_load(ledger, path, &warnings, error))
        return false;
    for (size_t i = 0; i < warnings.lines.len; i++)
        notice(NOTICE_WARNING, "%s", warnings.lines.items[i]);
    return true;
}

/* Files go unnamed in the report, so that it does not depend on where they are. */
static bool load_ledger(struct engine *engine, const char *state, struct error *error) {
    const char *settings = option_value(engine->options, OPTION_NETWORK_SETTINGS);
    engine->ledger = NULL;
    arena_free(&engine->ledger_arena);
    struct ledger *ledger = ledger_new(&engine->ledger_arena);
    if ((state && !load_state(ledger, state, error)) || (settings && !settings_load(ledger, settings, error)))
        return false;
    const char *given = !ledger->settings.given ? ""
                        : settings              ? "the settings file's, and otherwise "
                                                : "the state's, and otherwise ";
    if (!network_fill(&engine->network, ledger, state, error))
        return false;
    ledger->settings_name = arena_printf(&engine->arena, "%s%s", given, ledger->settings_name);
    engine->ledger = ledger;
    engine->state = state ? arena_text(&engine->arena, span_of_text(state)) : NULL;
    return true;
}

struct world *engine_world(struct engine *engine, const char *state, struct arena *arena, struct error *error) {
    bool loaded =
        engine->ledger && (state && engine->state ? strcmp(state, engine->state) == 0 : state == engine->state);
    if (!loaded && !load_ledger(engine, state, error))
        return NULL;
    struct world *world = ARENA_NEW(arena, struct world);
    if (engine->ledger->is_a_tests)
        test_ledger_open(world, arena, engine->ledger, &engine->store, false);
    else
        world_init(world, arena, engine->ledger, &engine->store);
    world->seed = engine->seed;
    network_seed(&engine->network, engine->options, world);
    return world;
}

uint64_t engine_verdict_ceiling(const struct engine *engine, const struct world *world) {
    return engine->ceiling ? engine->ceiling : world->ledger->settings.limits.instructions;
}

uint64_t engine_ceiling(const struct engine *engine, const struct world *world) {
    return engine->ceiling || engine->ceiling_is_networks ? engine_verdict_ceiling(engine, world) : DEFAULT_CEILING;
}

/* An SDK loads only a snapshot of its own protocol. With no state to tell which that is, the user's code does. */
static uint32_t sdk_protocol(const struct engine *engine, const struct world *world) {
    return world->code_protocol && !engine->state ? world->code_protocol : engine->ledger->info.protocol_version;
}

/* A test's snapshot has the ledger as one member of several, and the others are kept as they are. */
static bool keep_other_sections(const char *path, struct buf *snapshot, struct error *error) {
    struct arena arena = {0};
    struct span old, ledger = {0};
    bool ok = file_read_text(&arena, path, SNAPSHOT_SIZE_LIMIT, &old, error);
    struct json_reader reader = json_reader_of(&arena, ok ? old : span_of_text(""));
    for (bool more = json_open(&reader, JSON_OBJECT); more; more = json_next(&reader, JSON_OBJECT)) {
        bool is_ledger = span_is(json_read_key(&reader), "ledger");
        struct span value = json_skip(&reader);
        ledger = is_ledger ? value : ledger;
    }
    if (ledger.len) {
        struct span rest = buf_finish(snapshot, &arena);
        buf_put(snapshot, span_slice(old, 0, ledger.data - old.data));
        while (buf_put(snapshot, text_take_line(&rest)), rest.len)
            buf_put_text(snapshot, "\n  ");
        buf_put(snapshot, span_slice(old, ledger.data + ledger.len - old.data, old.len));
    }
    arena_free(&arena);
    return ok;
}

bool engine_save_state(struct engine *engine, struct world *world, const char *path, struct error *error) {
    const char *extension = strrchr(path, '.');
    bool is_update = engine->state && file_is_same(path, engine->state);
    struct buf snapshot = {0}, packed = {0};
    notice(NOTICE_PROGRESS, "writing %s", path);
    bool ok = (is_update || file_is_free(path, error)) && names_add_trust_lines(world, error) &&
              snapshot_write(world->ledger, sdk_protocol(engine, world), &snapshot, error) &&
              (!is_update || keep_other_sections(path, &snapshot, error));
    if (ok && extension && strcmp(extension, ".gz") == 0)
        gzip_put(&packed, buf_span(&snapshot));
    if (ok)
        LIST_PUSH(&engine->arena, &engine->pending,
                  (struct pending_file){path, buf_finish(packed.len ? &packed : &snapshot, &engine->arena)});
    buf_free(&packed);
    buf_free(&snapshot);
    return ok;
}
