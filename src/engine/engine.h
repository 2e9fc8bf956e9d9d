/* engine.h: what the calls of one command share: their settings, ledger, modules and symbols. It gives worlds to run
 * calls in, and measures those calls. It prints nothing and never exits. */
#pragma once

#include "engine/network.h"
#include "scenario/play.h"

enum { DEFAULT_CEILING = 100000000 };

/* A file that is written only once every report has been. */
struct pending_file {
    const char *path;
    struct span content;
};

struct engine {
    const struct options *options;
    struct arena arena;
    struct store store;
    struct network network;
    uint64_t jobs; /* --jobs, or 0 */

    /* These may be changed between calls. */
    uint64_t ceiling;         /* 0 for the default: what an envelope declares, or else DEFAULT_CEILING */
    bool ceiling_is_networks; /* the default is the network's limit instead */
    struct hash seed;
    struct profile_view view;

    /* The ledger that every world starts from, and that none changes. */
    struct ledger *ledger;
    const char *state;
    struct arena ledger_arena; /* a world on another state frees it */

    LIST(struct pending_file) pending;
};

/* Takes the settings that the options give. Close it even if this fails. */
bool engine_open(struct engine *engine, const struct options *options, struct error *error);
void engine_close(struct engine *engine);

/* A new world on the ledger of `state`, which may be null. */
struct world *engine_world(struct engine *engine, const char *state, struct arena *arena, struct error *error);

/* The ceiling on the CPU of a measured call, and of one that must not fail by our default alone. */
uint64_t engine_verdict_ceiling(const struct engine *engine, const struct world *world);
uint64_t engine_ceiling(const struct engine *engine, const struct world *world);

static inline enum trace_mode engine_trace_mode(const struct engine *engine) {
    return engine->view.needs & NEED_TIMELINE ? TRACE_TIMELINE : TRACE_COUNTS;
}

/* Makes a pending file of the world's ledger. */
bool engine_save_state(struct engine *engine, struct world *world, const char *path, struct error *error);
