/* scenario.c: reads a scenario's files, and matches its loops. */
#include "scenario/scenario.h"

#include "base/file.h"

struct loader {
    struct scenario *scenario;
    struct arena *arena;
    struct error *error;
    size_t repeats[SCENARIO_MAX_NESTING], depth; /* the indexes of those that have not ended yet */
    const char *files[SCENARIO_MAX_NESTING];     /* that are being read, the outermost first */
    size_t file_depth, size, includes;
    bool ledger_used;
};

/* `outer` is the depth of the loops around the step's file, which it cannot end. */
static bool place_step(struct loader *loader, struct step step, size_t outer) {
    struct scenario *scenario = loader->scenario;
    if (step.kind == STEP_STATE && loader->ledger_used)
        return error_set(loader->error, "`state` comes once, before every step but `let`");
    loader->ledger_used |= step.kind != STEP_LET;
    if (step.kind == STEP_REPEAT) {
        if (loader->depth == SCENARIO_MAX_NESTING)
            return error_set(loader->error, "`repeat` nests deeper than the limit of %d", SCENARIO_MAX_NESTING);
        loader->repeats[loader->depth++] = scenario->steps.len;
    } else if (step.kind == STEP_END) {
        if (loader->depth == outer)
            return error_set(loader->error, "`end` has no `repeat`");
        scenario->steps.items[loader->repeats[--loader->depth]].end = scenario->steps.len;
    }
    LIST_PUSH(loader->arena, &scenario->steps, step);
    return true;
}

static bool load_file(struct loader *loader, const char *path, uint32_t top_line);

static bool include(struct loader *loader, const struct step *step) {
    word_list words = {0};
    if (!words_split(step->operands.items[0], loader->arena, &words, loader->error))
        return false;
    const char *name = words.items[0];
    const char *path =
        *name == '/' ? name : arena_printf(loader->arena, "%s%s", step_folder(step, loader->arena), name);
    for (size_t i = 0; i < loader->file_depth; i++)
        if (file_is_same(path, loader->files[i]))
            return error_set(loader->error, "%s would include itself without end", loader->files[i]);
    if (loader->file_depth == SCENARIO_MAX_NESTING || ++loader->includes > SCENARIO_MAX_INCLUDES)
        return error_set(loader->error, "the limit is %d `include` steps, in files that nest %d deep",
                         SCENARIO_MAX_INCLUDES, SCENARIO_MAX_NESTING);
    return load_file(loader, strcmp(path, "-") == 0 ? "./-" : path, step->top_line);
}

static bool load_steps(struct loader *loader, const char *file, const char *text, uint32_t top_line) {
    size_t outer = loader->depth;
    word_list words = {0};
    for (struct word_reader reader = {text, 1}; *reader.next; words.len = 0) {
        struct step step = {.file = file, .line = reader.line, .top_line = top_line ? top_line : reader.line};
        if (!words_read_line(&reader, loader->arena, &words, loader->error))
            return error_prefix(loader->error, "%s:%u", file, reader.line);
        if (words.len && !(step_parse(&step, words, loader->arena, loader->error) &&
                           (step.kind == STEP_INCLUDE ? include(loader, &step) : place_step(loader, step, outer))))
            return error_prefix(loader->error, "%s:%u", file, step.line);
    }
    return loader->depth == outer || error_set(loader->error, "%s:%u: `repeat` has no `end`", file,
                                               loader->scenario->steps.items[loader->repeats[loader->depth - 1]].line);
}

static bool load_file(struct loader *loader, const char *path, uint32_t top_line) {
    struct span text;
    if (!file_read_text(loader->arena, path, SCENARIO_MAX_SIZE, &text, loader->error))
        return false;
    if (strlen((const char *)text.data) != text.len)
        return error_set(loader->error, "%s: not a scenario, which is text", file_name(path));
    if ((loader->size += text.len) > SCENARIO_MAX_SIZE)
        return error_set(loader->error, "with %s, the scenario is larger than the limit of %d MiB", path,
                         SCENARIO_MAX_SIZE >> 20);
    loader->files[loader->file_depth++] = path;
    bool ok = load_steps(loader, file_name(path), (const char *)text.data, top_line);
    loader->file_depth--;
    return ok;
}

bool scenario_load(struct scenario *scenario, const char *path, struct arena *arena, struct error *error) {
    *scenario = (struct scenario){.path = file_name(path)};
    return load_file(&(struct loader){.scenario = scenario, .arena = arena, .error = error}, path, 0);
}
