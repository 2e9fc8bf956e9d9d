/* workbench.h: what the runs of one command share. It reads each module, debug build and state once, however many jobs
 * use it, and it turns a run into a profile. */
#pragma once

#include "cli/network.h"
#include "cli/options.h"
#include "prepare/run.h"
#include "profile/profile.h"

enum { DEFAULT_CEILING = 100000000, CODE_FILE_LIMIT = 256 << 20 };

struct workbench {
    const struct options *options;
    struct arena arena;
    struct services services;
    struct symbols *symbols;
    struct network network;

    /* These may be changed between jobs. */
    uint64_t ceiling;         /* 0 for the default: what an envelope declares, or else DEFAULT_CEILING */
    bool ceiling_is_networks; /* the default is the network's limit instead */
    struct hash seed;
    bool totals_only; /* no DWARF is read, and no function is named */
    bool all_frames, needs_timeline, needs_sources;

    /* The ledger that every job starts from, and that none changes. */
    struct ledger *ledger;
    const char *state, *settings_name;
    struct world *world;  /* the newest */
    bool stopped_by_call; /* of the newest job: see struct play */

    struct intern code_paths;
    LIST(struct span) codes;
    struct intern debug_paths;
};

/* Takes the settings that the options give. Close it even if this fails. */
bool workbench_open(struct workbench *bench, const struct options *options, struct error *error);
void workbench_close(struct workbench *bench);

/* A new world on the ledger of `state`, which may be null. */
struct world *workbench_world(struct workbench *bench, const char *state, struct arena *arena, struct error *error);

/* Builds the profile of a metered run of the newest world. The run must have a trace. */
struct profile *workbench_profile(struct workbench *bench, struct run *run, const char *title, struct arena *arena);

/* The cause of a failed call, and the innermost of the user's lines that it stopped on. */
const char *profile_failure_line(const struct profile *profile, struct arena *arena);
