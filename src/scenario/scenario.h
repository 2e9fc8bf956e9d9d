/* scenario.h: a scenario file as a list of steps. Its form is checked here, before anything runs; its words stay as
 * they were typed, for play.h to expand each time that it reaches them. */
#pragma once

#include "shell/words.h"

enum { SCENARIO_MAX_SIZE = 16 << 20, SCENARIO_MAX_NESTING = 16 };

enum step_kind {
#define STEP(id, ...) STEP_##id,
#include "scenario/steps.def"
#undef STEP
    STEP_KIND_COUNT
};

enum flag_kind {
    FLAG_DEBUG,
    FLAG_SOURCE,
    FLAG_EXPECT_ERROR,
    FLAG_MAX, /* --max-METRIC */
    FLAG_TOLERANCE,
    FLAG_LEDGERS,
    FLAG_SECONDS,
    FLAG_SIGNATURE,
    FLAG_SIGNER,    /* the rest of the line is its value */
    FLAG_ARGUMENTS, /* --, likewise */
    FLAG_KIND_COUNT
};

struct step_flag {
    enum flag_kind kind;
    const char *name, *value;
};

struct step {
    enum step_kind kind;
    uint32_t line;
    const char *variable; /* that gets its value, its result, its hash or the number of its turn; or null */
    word_list operands;
    LIST(struct step_flag) flags;
    word_list tail; /* the words after -- or --signer */
    size_t end;     /* for a repeat: the index of its `end` */
};

struct scenario {
    const char *path;
    LIST(struct step) steps;
};

bool scenario_load(struct scenario *scenario, const char *path, struct arena *arena, struct error *error);

/* `path` only names the text in errors, and gives the folder that its paths start from. */
bool scenario_parse(struct scenario *scenario, const char *path, const char *text, struct arena *arena,
                    struct error *error);

/* The value of the step's flag, as it was typed, or null. */
const char *step_flag(const struct step *step, enum flag_kind kind);
