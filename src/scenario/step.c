/* step.c: parses a step by the table in steps.def. */
#include "scenario/step.h"

#include "base/suggest.h"
#include "profile/tolerance.h"

#include <stdio.h>
#include <strings.h>

#define TAKES(flag) (1U << FLAG_##flag)

static const struct step_form {
    const char *keyword;
    size_t least, most;
    unsigned flags;
    const char *usage;
} forms[STEP_KIND_COUNT] = {
#define STEP(id, keyword, ...) {#keyword, __VA_ARGS__},
#include "scenario/steps.def"
#undef STEP
};

static const char *const flag_names[FLAG_KIND_COUNT] = {
    [FLAG_DEBUG] = "--debug",     [FLAG_SOURCE] = "--source",       [FLAG_EXPECT_ERROR] = "--expect-error",
    [FLAG_MAX] = "--max-",        [FLAG_TOLERANCE] = "--tolerance", [FLAG_LEDGERS] = "--ledgers",
    [FLAG_SECONDS] = "--seconds", [FLAG_SIGNATURE] = "--signature", [FLAG_SIGNER] = "--signer",
    [FLAG_ARGUMENTS] = "--",
};

/* The words of a line that are still to be parsed. */
struct line {
    const char **next, **end;
    struct arena *arena;
    struct error *error;
};

const char *step_flag(const struct step *step, enum flag_kind kind) {
    for (size_t i = 0; i < step->flags.len; i++)
        if (step->flags.items[i].kind == kind)
            return step->flags.items[i].value;
    return NULL;
}

static bool refuse(const struct line *line, const struct step *step, const char *fault, const char *word) {
    return error_set(line->error, "%s `%.80s`; the form is: %s", fault, word, forms[step->kind].usage);
}

static enum step_kind kind_named(const char *keyword) {
    enum step_kind kind = 0;
    while (kind < STEP_KIND_COUNT && strcasecmp(keyword, forms[kind].keyword) != 0)
        kind++;
    return kind;
}

static bool parse_keyword(struct line *line, struct step *step) {
    const char *keyword = *line->next++;
    step->kind = kind_named(keyword);
    if (step->kind < STEP_KIND_COUNT)
        return true;
    struct suggestion best = {.typed = span_of_text(keyword)};
    for (enum step_kind kind = 0; kind < STEP_KIND_COUNT; kind++)
        suggest_offer(&best, span_of_text(forms[kind].keyword));
    return error_set(line->error, "`%.80s` is not a step%s", keyword,
                     *keyword == '-' ? "; to continue the line above, end it with \\" : suggest_text(&best));
}

static bool name_variable(struct line *line, struct step *step, const char *name) {
    if (!*name || name[word_name_length(name)])
        return error_set(line->error, "`%.80s` cannot name a variable: use letters, digits and _", name);
    if (strcmp(name, "now") == 0 || strcmp(name, "ledger") == 0)
        return error_set(line->error, "`%s` is built in; `advance` changes it", name);
    step->variable = name;
    return true;
}

/* Takes `NAME =`, with or without spaces, and the keyword of a call if one follows. */
static bool parse_let(struct line *line, struct step *step) {
    if (line->next == line->end)
        return refuse(line, step, "a name is missing after", "let");
    const char *name = arena_text(line->arena, span_make(*line->next, strcspn(*line->next, "=")));
    const char *rest = *line->next + strlen(name);
    if (!*rest && line->next + 1 < line->end)
        rest = *++line->next;
    if (*rest != '=')
        return refuse(line, step, "= is missing after", name);
    *line->next = rest + 1;
    line->next += !rest[1];
    enum step_kind kind = line->end - line->next > 1 ? kind_named(*line->next) : STEP_LET;
    if (kind == STEP_CALL || kind == STEP_MEASURE) {
        step->kind = kind;
        line->next++;
    }
    return name_variable(line, step, name);
}

static bool is_operand(const struct line *line, size_t ahead) {
    return line->next + ahead < line->end && !span_starts_with(span_of_text(line->next[ahead]), "--");
}

/* Takes `NAME upload` or `NAME deploy` after `measure`. A call of a contract with such a name has a word fewer. */
static void parse_measured(struct line *line, struct step *step) {
    for (size_t i = 0; i <= forms[STEP_MEASURE].most; i++)
        if (!is_operand(line, i))
            return;
    enum step_kind kind = kind_named(line->next[1]);
    if (kind != STEP_UPLOAD && kind != STEP_DEPLOY)
        return;
    step->kind = kind;
    step->measured = line->next[0];
    line->next += 2;
}

static bool takes(const struct step *step, enum flag_kind kind) {
    return (forms[step->kind].flags | (step->measured ? TAKES(MAX) | TAKES(TOLERANCE) : 0)) >> kind & 1;
}

static enum flag_kind flag_named(const char *name) {
    if (strcmp(name, "--source-account") == 0)
        return FLAG_SOURCE;
    if (span_starts_with(span_of_text(name), flag_names[FLAG_MAX]))
        return FLAG_MAX;
    enum flag_kind kind = 0;
    while (kind < FLAG_KIND_COUNT && strcmp(name, flag_names[kind]) != 0)
        kind++;
    return kind;
}

bool word_names_call_flag(const char *word) {
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    enum flag_kind kind = flag_named(name);
    if (kind == FLAG_MAX)
        return metric_named(span_of_text(name + strlen(flag_names[FLAG_MAX]))) < METRIC_COUNT;
    return kind != FLAG_ARGUMENTS && forms[STEP_MEASURE].flags >> kind & 1;
}

static bool refuse_flag(const struct line *line, const struct step *step, const char *name) {
    const struct step_form *form = &forms[step->kind];
    struct suggestion best = {.typed = span_of_text(name)};
    for (enum flag_kind kind = 0; kind < FLAG_ARGUMENTS; kind++)
        if (takes(step, kind) && kind != FLAG_MAX)
            suggest_offer(&best, span_of_text(flag_names[kind]));
    if (*suggest_text(&best))
        return error_set(line->error, "%s does not take `%.80s`%s", form->keyword, name, suggest_text(&best));
    return refuse(line, step, "there is no place for", name);
}

static bool name_metric(const struct line *line, const struct step *step, struct step_flag *flag) {
    struct suggestion best = {.typed = span_of_text(flag->name + strlen(flag_names[FLAG_MAX])),
                              .prefix = flag_names[FLAG_MAX]};
    flag->metric = span_is(best.typed, "peak-memory") ? METRIC_MEMORY : metric_named(best.typed); /* as --hold has it */
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        suggest_offer(&best, span_of_text(metric_table[metric].name));
    if (flag->metric == METRIC_COUNT)
        return error_set(line->error, "`%.80s` names no metric%s", flag->name, suggest_text(&best));
    for (size_t i = 0; i < step->flags.len; i++)
        if (step->flags.items[i].metric == flag->metric)
            return error_set(line->error, "`%s` is given twice", flag->name);
    return true;
}

/* A value with a variable in it can be checked only when its step is reached. */
static bool check_flag(const struct line *line, const struct step *step, struct step_flag *flag) {
    word_list value = {0};
    if (flag->kind == FLAG_MAX && !name_metric(line, step, flag))
        return false;
    if (strchr(flag->value, '$') || !words_split(flag->value, line->arena, &value, line->error) || value.len != 1)
        return true;
    if (flag->kind == FLAG_TOLERANCE)
        return tolerance_parse(value.items[0], &(struct tolerance){0}, line->error);
    bool is_number = flag->kind == FLAG_MAX || flag->kind == FLAG_LEDGERS || flag->kind == FLAG_SECONDS;
    return !is_number || word_to_number(value.items[0], UINT64_MAX, &(uint64_t){0}, line->error) ||
           error_prefix(line->error, "%s", flag->name);
}

static bool parse_flag(struct line *line, struct step *step, const char *word) {
    const char *name = arena_text(line->arena, span_make(word, strcspn(word, "=")));
    struct step_flag flag = {flag_named(name), name, word[strlen(name)] ? word + strlen(name) + 1 : NULL, METRIC_COUNT};
    if (!takes(step, flag.kind))
        return refuse_flag(line, step, name);
    if (flag.kind == FLAG_SIGNER || flag.kind == FLAG_ARGUMENTS) {
        if (flag.value)
            LIST_PUSH(line->arena, &step->tail, flag.value);
        while (line->next < line->end)
            LIST_PUSH(line->arena, &step->tail, *line->next++);
        return true;
    }
    if (!flag.value && (line->next == line->end || span_starts_with(span_of_text(*line->next), "--")))
        return refuse(line, step, "a value is missing after", name);
    if (flag.kind != FLAG_DEBUG && flag.kind != FLAG_MAX && step_flag(step, flag.kind))
        return error_set(line->error, "`%s` is given twice", name);
    flag.value = flag.value ? flag.value : *line->next++;
    if (!check_flag(line, step, &flag))
        return false;
    LIST_PUSH(line->arena, &step->flags, flag);
    return true;
}

/* Checks what the table cannot say. */
static bool finish_step(struct line *line, struct step *step) {
    const char **operands = step->operands.items;
    switch (step->kind) {
    case STEP_INCLUDE:
        return !strchr(operands[0], '$') ||
               error_set(line->error, "a file is included before any step runs, so its path can have no variable");
    case STEP_UPLOAD: return name_variable(line, step, operands[0]);
    case STEP_REPEAT:
        if (step->operands.len == 1)
            return true;
        if (step->operands.len != 3 || strcasecmp(operands[1], "as") != 0)
            return refuse(line, step, "there is no place for", operands[1]);
        return name_variable(line, step, operands[2]);
    case STEP_ADVANCE: return step->flags.len || refuse(line, step, "an amount is missing after", "advance");
    case STEP_AUTH:
        return !step->flags.len != !step->tail.len || refuse(line, step, "one way to sign must follow", operands[0]);
    case STEP_CALL:
    case STEP_MEASURE:
        if (step->operands.len == 3 && strstr(operands[2], ".wasm"))
            return error_set(line->error,
                             "`%.80s` is a file, so the form is: measure NAME deploy CONTRACT FILE, or "
                             "measure NAME upload VARIABLE FILE",
                             operands[2]);
        /* The function may also lead its arguments, as stellar-cli has it. */
        return step->operands.len == forms[step->kind].most || (step->tail.len && *step->tail.items[0] != '-') ||
               refuse(line, step, "a word is missing after", operands[step->operands.len - 1]);
    default: return true;
    }
}

static bool parse(struct line *line, struct step *step) {
    if (!parse_keyword(line, step) || (step->kind == STEP_LET && !parse_let(line, step)))
        return false;
    if (step->kind == STEP_MEASURE && !step->variable)
        parse_measured(line, step);
    const struct step_form *form = &forms[step->kind];
    while (line->next < line->end) {
        const char *word = *line->next++;
        if (span_starts_with(span_of_text(word), "--")) {
            if (!parse_flag(line, step, word))
                return false;
        } else if (step->operands.len == form->most) {
            return refuse(line, step, "there is no place for", word);
        } else {
            LIST_PUSH(line->arena, &step->operands, word);
        }
    }
    if (step->operands.len < form->least)
        return refuse(line, step, "a word is missing after", line->end[-1]);
    return finish_step(line, step);
}

/* Only a signer program has a use for a secret, which it may get through a variable. */
static size_t count_public_words(word_list words) {
    if (kind_named(words.items[0]) == STEP_LET && words.len <= 4)
        return 0;
    size_t count = 0;
    while (count < words.len && !span_starts_with(span_of_text(words.items[count]), flag_names[FLAG_SIGNER]))
        count++;
    return count;
}

bool step_parse(struct step *step, word_list words, struct arena *arena, struct error *error) {
    return error_refuse_secrets(words.items, count_public_words(words), error) &&
           parse(&(struct line){words.items, LIST_END(words), arena, error}, step);
}

const char *step_folder(const struct step *step, struct arena *arena) {
    const char *slash = strrchr(step->file, '/');
    return arena_text(arena, span_make(step->file, slash ? slash + 1 - step->file : 0));
}
