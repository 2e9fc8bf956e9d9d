/* step.h: one step of a scenario. Its form and its flags are checked here, before anything runs. Its words stay as they
 * were typed, for play.h to expand each time that it reaches them. */
#pragma once

#include "profile/metric.h"
#include "shell/words.h"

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
    enum metric metric; /* of a --max-METRIC */
};

struct step {
    enum step_kind kind;
    const char *file;
    uint32_t line;
    uint32_t top_line;    /* in the scenario's own file: that of the `include`, if the step came by one */
    const char *variable; /* that gets its value, its result, its hash or the number of its turn; or null */
    const char *measured; /* of an upload or a deployment: the name that `measure` gives it, or null */
    word_list operands;
    LIST(struct step_flag) flags;
    word_list tail; /* the words after -- or --signer */
    size_t end;     /* for a repeat: the index of its `end` */
};

/* Fills in a step, which has its place, from the words of its line. There is at least one. */
bool step_parse(struct step *step, word_list words, struct arena *arena, struct error *error);

/* Whether a word after -- is one of a call's own flags, which belong before it. */
bool word_names_call_flag(const char *word);

/* Whether the word stays as it is when it is expanded. */
static inline bool word_is_literal(const char *word) {
    return !strpbrk(word, "$'\"\\");
}

/* The folder that the step's paths start from, with its slash, or "". */
const char *step_folder(const struct step *step, struct arena *arena);

/* The value of the step's flag, as it was typed, or null. */
const char *step_flag(const struct step *step, enum flag_kind kind);
