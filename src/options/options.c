/* options.c: parses the command line. No name may be abbreviated, so that a new option never breaks a script. */
#include "options/options.h"

#include "base/suggest.h"

const struct command_info command_table[COMMAND_COUNT] = {
#define COMMAND(id, name, ...) {#name, __VA_ARGS__},
#include "options/commands.def"
#undef COMMAND
};

#define IN(command) (1U << COMMAND_##command)
#define EVERYWHERE (~0U)

const struct option_info option_table[OPTION_COUNT] = {
#define HEADING(text)
#define OPTION(id, ...) {__VA_ARGS__},
#include "options/options.def"
#undef OPTION
#undef HEADING
};

const char *const option_headings[OPTION_COUNT] = {
#define HEADING(text) text
#define OPTION(...) "",
#include "options/options.def"
#undef OPTION
#undef HEADING
};

struct parser {
    struct options *options;
    struct arena *arena;
    char *const *next;
    struct error *error;
};

static bool is_option(const char *word) {
    return word[0] == '-' && word[1];
}

static bool refuse_option(const struct parser *parser, const char *dashes, struct span name) {
    struct suggestion best = {.typed = name, .prefix = "--"};
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (option_is_for(id, parser->options->command))
            suggest_offer(&best, span_of_text(option_table[id].name));
    const char *advice = suggest_text(&best);
    if (!*advice)
        advice = parser->options->command == COMMAND_PROFILE
                     ? "; a function's arguments go after --, and --help-all lists the options"
                     : "; --help lists the options";
    return error_set(parser->error, "there is no option %s%.*s%s", dashes, SPAN_ARGS(name), advice);
}

static bool refuse_misplaced(const struct parser *parser, enum option_id id) {
    if (parser->options->command != COMMAND_PROFILE)
        return error_set(parser->error, "`%s` does not take --%s", command_table[parser->options->command].name,
                         option_table[id].name);
    enum command_id owner = 0;
    while (!option_is_for(id, owner))
        owner++;
    return error_set(parser->error, "--%s belongs to a subcommand, which comes first: %s %s", option_table[id].name,
                     command_table[owner].name, command_table[owner].synopsis);
}

/* `attached` is the value that was written in the option's own word, or null. */
static bool take_option(struct parser *parser, enum option_id id, const char *attached) {
    const struct option_info *info = &option_table[id];
    if (!option_is_for(id, parser->options->command))
        return refuse_misplaced(parser, id);
    const char *value = "";
    if (info->kind == VALUE_NONE && attached)
        return error_set(parser->error, "--%s takes no value", info->name);
    if (info->kind != VALUE_NONE) {
        value = attached ? attached : *parser->next++;
        bool is_words = id == OPTION_CONSTRUCTOR_ARGS; /* there may be none, and they look like options */
        if (!value || (!is_words && (!*value || (!attached && span_starts_with(span_of_text(value), "--")))))
            return error_set(parser->error, "--%s needs a value: --%s %s", info->name, info->name, info->value_name);
    }
    if (info->traits & ALIAS)
        id--;
    if (option_value(parser->options, id) && info->kind != VALUE_NONE && !(info->traits & REPEATS))
        return error_set(parser->error, "--%s is given twice", option_table[id].name);
    LIST_PUSH(parser->arena, &parser->options->values[id], value);
    return true;
}

/* --name or --name=value, without the dashes. */
static bool parse_long(struct parser *parser, const char *word) {
    struct span name = span_make(word, strcspn(word, "="));
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (span_is(name, option_table[id].name))
            return take_option(parser, id, word[name.len] ? word + name.len + 1 : NULL);
    return refuse_option(parser, "--", name);
}

/* -q, -qo FILE or -oFILE, without the dash. */
static bool parse_letters(struct parser *parser, const char *word) {
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (strcmp(word, option_table[id].name) == 0)
            return refuse_option(parser, "-", span_of_text(word));
    for (const char *at = word; *at; at++) {
        enum option_id id = 0;
        while (id < OPTION_COUNT && option_table[id].letter != *at)
            id++;
        if (id == OPTION_COUNT) /* its value may be secret */
            return refuse_option(parser, "-", span_make(word, strcspn(word, "=")));
        if (option_table[id].kind != VALUE_NONE && at[1])
            return take_option(parser, id, at + 1 + (at[1] == '='));
        if (!take_option(parser, id, NULL))
            return false;
    }
    return true;
}

static bool parse_command(struct parser *parser) {
    const char *word = *parser->next;
    if (!word || is_option(word))
        return true;
    if (strcmp(word, "help") == 0) {
        parser->next++;
        return take_option(parser, OPTION_HELP, NULL) && parse_command(parser);
    }
    struct suggestion best = {.typed = span_of_text(word)};
    for (enum command_id id = COMMAND_PROFILE + 1; id < COMMAND_COUNT; id++) {
        if (strcmp(word, command_table[id].name) == 0) {
            parser->options->command = id;
            parser->next++;
            return true;
        }
        suggest_offer(&best, span_of_text(command_table[id].name));
    }
    const char *advice = suggest_text(&best);
    return error_set(parser->error, "there is no subcommand `%s`%s", word,
                     *advice ? advice : "; a contract follows --wasm, and a scenario follows `run`");
}

static bool check_operands(const struct options *options, struct error *error) {
    const struct command_info *command = &command_table[options->command];
    bool is_optional = command->operands == OPTIONAL_OPERAND;
    size_t wanted = is_optional ? 1 : command->operands;
    if (option_value(options, OPTION_HELP) || option_value(options, OPTION_HELP_ALL) ||
        option_value(options, OPTION_VERSION))
        return true;
    if (options->operands.len > wanted && option_value(options, OPTION_RPC_HEADER)) /* it may be a secret */
        return error_set(error, "a word belongs to no option; a header goes in quotes: --rpc-header 'Name: value'");
    if (options->command == COMMAND_PROFILE)
        return !options->operands.len ||
               error_set(error,
                         "`%s` belongs to no option; a subcommand comes first, and a function's arguments go after --",
                         options->operands.items[0]);
    if (options->operands.len > wanted)
        return error_set(error, "`%s` is one word too many: %s %s", options->operands.items[wanted], command->name,
                         command->synopsis);
    if (options->operands.len < wanted && !is_optional)
        return error_set(error, "a file is missing: %s %s", command->name, command->synopsis);
    return true;
}

static bool check_stdin(const struct options *options, struct error *error) {
    size_t readers = 0;
    for (size_t i = 0; i < options->operands.len; i++)
        readers += strcmp(options->operands.items[i], "-") == 0;
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        for (size_t i = 0; option_is_input(id) && i < options->values[id].len; i++)
            readers += strcmp(options->values[id].items[i], "-") == 0;
    return readers < 2 || error_set(error, "two inputs come from stdin; put one of them in a file");
}

static bool takes_secret(const char *word) {
    for (const struct option_info *option = option_table; option < option_table + OPTION_COUNT; option++)
        if (option->traits & SECRET && span_starts_with(span_of_text(word), "--") &&
            span_is(span_make(word + 2, strcspn(word + 2, "=")), option->name))
            return true;
    return false;
}

/* It comes before all else, since any other error might repeat the word. */
static bool refuse_secrets(char *const *words, struct arena *arena, struct error *error) {
    LIST(const char *) plain = {0};
    for (bool is_ours = true; *words; words++) {
        is_ours &= strcmp(*words, "--") != 0;
        if (!is_ours || !takes_secret(*words))
            LIST_PUSH(arena, &plain, *words);
        else if (!strchr(*words, '=') && words[1])
            words++;
    }
    return error_refuse_secrets(plain.items, plain.len, error);
}

bool options_parse(struct options *options, struct arena *arena, char *const *words, struct error *error) {
    *options = (struct options){0};
    struct parser parser = {options, arena, words, error};
    if (!refuse_secrets(words, arena, error) || !parse_command(&parser))
        return false;
    bool raw = command_table[options->command].operands == RAW_WORDS;
    while (!raw && *parser.next) {
        const char *word = *parser.next++;
        if (strcmp(word, "--") == 0)
            break;
        if (!is_option(word))
            LIST_PUSH(arena, &options->operands, word);
        else if (!(word[1] == '-' ? parse_long(&parser, word + 2) : parse_letters(&parser, word + 1)))
            return false;
    }
    for (; *parser.next; parser.next++) {
        if (raw || options->command == COMMAND_PROFILE || options->command == COMMAND_TEST)
            LIST_PUSH(arena, &options->tail, *parser.next);
        else
            LIST_PUSH(arena, &options->operands, *parser.next);
    }
    return raw || (check_operands(options, error) && check_stdin(options, error));
}
