/* options.h: the command line, parsed by the tables in commands.def and options.def.
 * Values stay text here. Whoever uses one checks it, and names the option in its error. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum command_id {
#define COMMAND(id, ...) COMMAND_##id,
#include "options/commands.def"
#undef COMMAND
    COMMAND_COUNT
};

enum option_id {
#define HEADING(text)
#define OPTION(id, ...) OPTION_##id,
#include "options/options.def"
#undef OPTION
#undef HEADING
    OPTION_COUNT
};

enum { RAW_WORDS = -1, OPTIONAL_OPERAND = -2 };

struct command_info {
    const char *name;
    int operands;
    const char *synopsis, *help;
};

/* What a value is, for the help and for a shell to complete. A choice's value name lists its words: "own|all". */
enum value_kind { VALUE_NONE, VALUE_TEXT, VALUE_FILE, VALUE_FOLDER, VALUE_CHOICE, VALUE_FORMAT, VALUE_METRIC };

enum option_trait {
    COMMON = 1,  /* it is in the short help */
    REPEATS = 2, /* it may be given more than once */
    ALIAS = 4,   /* it is another name for the option above it */
    SECRET = 8,  /* its value may hold a secret, so that is no reason to refuse it */
};

struct option_info {
    char letter;
    const char *name, *value_name;
    enum value_kind kind;
    unsigned traits;
    unsigned commands; /* a bit for each command_id */
    const char *help;
};

extern const struct command_info command_table[COMMAND_COUNT];
extern const struct option_info option_table[OPTION_COUNT];
extern const char *const option_headings[OPTION_COUNT]; /* "" but for the first option of a group */

struct options {
    enum command_id command;
    LIST(const char *) values[OPTION_COUNT]; /* in the order given; "" for an option that takes no value */
    LIST(const char *) operands;
    LIST(const char *) tail; /* the words after --, or all those of a RAW_WORDS command */
};

/* `words` are those after the program's name, and end with null. */
bool options_parse(struct options *options, struct arena *arena, char *const *words, struct error *error);

static inline bool option_is_for(enum option_id id, enum command_id command) {
    return option_table[id].commands >> command & 1;
}

static inline bool option_has_choices(const struct option_info *option) {
    return option->kind == VALUE_CHOICE || option->kind == VALUE_FORMAT || option->kind == VALUE_METRIC;
}

static inline bool option_is_input(enum option_id id) {
    return option_table[id].kind == VALUE_FILE && id != OPTION_OUTPUT && id != OPTION_STATE_OUT;
}

/* The option's value, or null if it was not given. */
static inline const char *option_value(const struct options *options, enum option_id id) {
    return options->values[id].len ? options->values[id].items[0] : NULL;
}
