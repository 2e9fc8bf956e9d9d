/* outputs.c: chooses outputs, and writes them. */
#include "cli/outputs.h"

#include "base/file.h"
#include "base/suggest.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/workbench.h"

#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

static bool refuse_choice(enum option_id id, const char *word, struct error *error) {
    struct buf choices = {0};
    help_put_choices(&choices, &option_table[id], ", ");
    struct suggestion best = {.typed = span_of_text(word)};
    for (const char *at = buf_text(&choices); *at; at += strspn(at, ", ")) {
        suggest_offer(&best, span_make(at, strcspn(at, ",")));
        at += strcspn(at, ",");
    }
    error_set(error, "--%s: `%.80s` is not one of %s%s", option_table[id].name, word, buf_text(&choices),
              suggest_text(&best));
    buf_free(&choices);
    return false;
}

bool outputs_metric(const struct options *options, enum metric *metric, struct error *error) {
    const char *name = option_value(options, OPTION_METRIC);
    *metric = name ? metric_named(span_of_text(name)) : METRIC_CPU;
    return *metric != METRIC_COUNT || refuse_choice(OPTION_METRIC, name, error);
}

/* A command may have no need to open an input that it was given. */
static void note_inputs(const struct options *options) {
    for (size_t i = 0; i < options->operands.len; i++)
        file_note_use(options->operands.items[i]);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        for (size_t i = 0; option_is_input(id) && i < options->values[id].len; i++)
            file_note_use(options->values[id].items[i]);
}

/* Refuses what it can before anything runs. */
static bool check_paths(const struct options *options, struct error *error) {
    note_inputs(options);
    const char *state_out = option_value(options, OPTION_STATE_OUT);
    const char *const *paths = options->values[OPTION_OUTPUT].items;
    for (size_t i = 0; i < options->values[OPTION_OUTPUT].len; i++) {
        bool repeated = state_out && strcmp(paths[i], state_out) == 0;
        for (size_t j = 0; j < i; j++)
            repeated |= strcmp(paths[i], paths[j]) == 0;
        if (repeated)
            return error_set(error, "two outputs go to %s", output_is_stdout(paths[i]) ? "stdout" : paths[i]);
        if (!file_is_free(paths[i], error))
            return false;
    }
    return true;
}

static void add_output(struct outputs *outputs, struct arena *arena, const char *path, const struct format *format,
                       enum metric metric) {
    struct output output = {path, format, {.metric = metric}};
    if (output_is_stdout(path)) {
        output.options.colour = console_has_colour(STDOUT_FILENO);
        output.options.columns = console_columns();
    }
    outputs->needs_timeline |= format->needs_timeline;
    outputs->needs_sources |= format->needs_sources;
    LIST_PUSH(arena, &outputs->list, output);
}

/* --format rules a lone output. Among several, it is for those whose extension does not name another format. */
static const struct format *format_of(const char *name, const char *path, bool alone) {
    const struct format *by_extension = format_for_path(path), *named = name ? format_named(name, path) : NULL;
    bool agree = named && strcmp(named->extension, by_extension->extension) == 0;
    return named && (alone || agree || by_extension == format_table) ? named : by_extension;
}

static bool choose(struct outputs *outputs, const struct options *options, struct arena *arena, struct error *error) {
    *outputs = (struct outputs){.quiet = option_value(options, OPTION_QUIET)};
    const char *name = option_value(options, OPTION_FORMAT), *state_out = option_value(options, OPTION_STATE_OUT);
    const struct format *named = name ? format_named(name, NULL) : NULL;
    enum metric metric;
    if (name && !named)
        return refuse_choice(OPTION_FORMAT, name, error);
    if (!outputs_metric(options, &metric, error) || !check_paths(options, error))
        return false;

    size_t count = options->values[OPTION_OUTPUT].len;
    const struct format *for_stdout =
        outputs->quiet || (state_out && output_is_stdout(state_out)) ? NULL : format_table;
    for (size_t i = 0; i < count; i++) {
        const char *path = options->values[OPTION_OUTPUT].items[i];
        if (output_is_stdout(path))
            for_stdout = format_of(name, path, true);
        else
            add_output(outputs, arena, path, format_of(name, path, count == 1), metric);
    }
    if (!count && named && named->for_terminal)
        for_stdout = named;
    else if (!count && named)
        add_output(outputs, arena, arena_printf(arena, "profile%s", named->extension), named, metric);
    if (for_stdout)
        add_output(outputs, arena, "-", for_stdout, metric);
    return true;
}

bool outputs_choose_among(struct outputs *outputs, const struct options *options, const char *formats,
                          struct arena *arena, struct error *error) {
    if (!choose(outputs, options, arena, error))
        return false;
    for (size_t i = 0; i < outputs->list.len; i++) {
        const struct format *format = outputs->list.items[i].format;
        if (formats && !strstr(formats, format->name))
            return error_set(error, "this report has no format %s; it has %s", format->name, formats);
        if (!formats && !format->write)
            return error_set(error, "a profile has no format %s; `check` has", format->name);
    }
    return true;
}

bool output_write(const char *path, struct span content, bool quiet, struct error *error) {
    progress_clear();
    if (!file_is_free(path, error) || !file_write(path, content, error))
        return false;
    if (!quiet && !output_is_stdout(path))
        console_note("wrote %s", path);
    return true;
}

bool outputs_write(const struct outputs *outputs, const struct profile *profile, struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < outputs->list.len; i++) {
        const struct output *output = &outputs->list.items[i];
        struct buf content = {0};
        output->format->write(&content, profile, &output->options);
        ok = output_write(output->path, buf_span(&content), outputs->quiet, error);
        buf_free(&content);
    }
    return ok;
}

const char *output_path_for(struct arena *arena, const struct output *output, const char *step) {
    size_t len = strlen(output->path), extension = strlen(output->format->extension);
    if (len < extension || strcasecmp(output->path + len - extension, output->format->extension) != 0) {
        const char *dot = strrchr(output->path, '.');
        extension = dot && !strchr(dot, '/') ? strlen(dot) : 0;
    }
    return arena_printf(arena, "%.*s.%s%s", (int)(len - extension), output->path, step, output->path + len - extension);
}

static bool write_part(const struct outputs *outputs, const struct output *output, const char *path,
                       const struct writable *report, size_t part, struct error *error) {
    struct buf content = {0};
    report->write(&content, report->data, part, output);
    bool ok = output_write(path, buf_span(&content), outputs->quiet, error);
    buf_free(&content);
    return ok;
}

bool outputs_write_report(const struct outputs *outputs, const struct writable *report, struct error *error) {
    struct arena scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < outputs->list.len; i++) {
        const struct output *output = &outputs->list.items[i];
        bool is_whole = output_is(output, "text") || output_is(output, "json") || !output->format->write;
        size_t count = is_whole ? 1 : report->parts.len;
        if (count > 1 && output_is_stdout(output->path))
            ok = error_set(error, "stdout has room for one %s, and there are %zu: name a file", output->format->name,
                           count);
        for (size_t part = 0; ok && part < count; part++) {
            const char *path = count > 1 ? output_path_for(&scratch, output, report->parts.items[part]) : output->path;
            ok = write_part(outputs, output, path, report, part, error);
        }
    }
    arena_free(&scratch);
    return ok;
}

bool outputs_show_text(const struct outputs *outputs) {
    const struct output *last = outputs->list.len ? &outputs->list.items[outputs->list.len - 1] : NULL;
    return last && output_is_stdout(last->path) && last->format == format_table;
}

void outputs_warn(const struct outputs *outputs, const struct profile *profile) {
    if (outputs_show_text(outputs))
        return;
    struct arena arena = {0};
    if (!profile->answer.ok)
        console_error("%s failed: %s", profile->title, profile_failure_line(profile, &arena));
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        if (profile->resources[id].needed)
            console_error("%s passed the network's limit of %" PRIu64 " %s", profile->title,
                          profile->resources[id].limit, resource_table[id].label);
    for (size_t i = 0; i < profile->hints.len; i++)
        console_note("  %s", profile->hints.items[i]);
    arena_free(&arena);
}
