/* outputs.c: chooses outputs, and writes them. */
#include "cli/outputs.h"

#include "base/file.h"
#include "base/suggest.h"
#include "cli/console.h"
#include "cli/help.h"

#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GZIP_FIRST_BYTE = 0x1f };

static bool output_is_stdout(const char *path) {
    return strcmp(path, "-") == 0;
}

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
    *metric = name ? metric_named(span_of_text(name)) : METRIC_COUNT;
    return !name || *metric != METRIC_COUNT || refuse_choice(OPTION_METRIC, name, error);
}

/* A command may have no need to open an input that it was given. */
static void note_inputs(const struct options *options) {
    for (size_t i = 0; i < options->operands.len; i++)
        file_note_use(options->operands.items[i]);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        for (size_t i = 0; option_is_input(id) && i < options->values[id].len; i++)
            file_note_use(options->values[id].items[i]);
}

static bool is_one_output(const char *path, const char *other) {
    return strcmp(path, other) == 0 || file_is_same(path, other);
}

/* A snapshot may have any name. Under an unusual one, only its content tells it from a file named by mistake. */
static bool may_replace_with_state(const char *path, struct error *error) {
    struct stat status;
    if (output_is_stdout(path) || strstr(path, ".json") || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    FILE *file = fopen(path, "rb");
    int first = file ? getc(file) : EOF;
    if (file)
        fclose(file);
    return first == EOF || first == '{' || first == GZIP_FIRST_BYTE ||
           error_set(error, "--state-out would overwrite %s, which is not a snapshot; name another file", path);
}

/* Refuses what it can before anything runs. */
static bool check_paths(const struct options *options, struct error *error) {
    note_inputs(options);
    const char *state_out = option_value(options, OPTION_STATE_OUT);
    const char *const *paths = options->values[OPTION_OUTPUT].items;
    for (size_t i = 0; i < options->values[OPTION_OUTPUT].len; i++) {
        bool repeated = state_out && is_one_output(paths[i], state_out);
        for (size_t j = 0; j < i; j++)
            repeated |= is_one_output(paths[i], paths[j]);
        if (repeated)
            return error_set(error, "two outputs go to %s", output_is_stdout(paths[i]) ? "stdout" : paths[i]);
        if (!file_is_free(paths[i], error))
            return false;
    }
    /* Whether it may replace an input is known only once the state is. */
    return !state_out || !file_is_free(state_out, error) || may_replace_with_state(state_out, error);
}

static void add_output(struct report *report, const char *path, const struct format *format, enum metric metric) {
    struct output output = {.path = path, .format = format, .options.metric_chosen = metric != METRIC_COUNT};
    output.options.metric = output.options.metric_chosen ? metric : METRIC_CPU;
    if (output_is_stdout(path)) {
        output.options.colour = format->for_terminal && console_has_colour(STDOUT_FILENO);
        output.options.columns = console_columns();
    }
    report_add_output(report, output);
}

/* --format rules a lone output. Among several, it is for those whose extension does not name another format. */
static const struct format *format_of(const char *name, const char *path, bool alone) {
    const struct format *by_extension = format_for_path(path), *named = name ? format_named(name, path) : NULL;
    if (!by_extension)
        return named;
    bool agree = named && strcmp(named->extension, by_extension->extension) == 0;
    return named && (alone || agree || by_extension == format_table) ? named : by_extension;
}

static bool refuse_extension(const struct report *report, const char *path, struct error *error) {
    struct buf known = {0};
    for (const struct format *format = format_table; format->name; format++)
        if (format == format_for_path(format->extension) && report_suits(report->kind, format))
            buf_printf(&known, "%s%s", known.len ? ", " : "", format->extension);
    return error_set(error, "%s: its extension names no format; use one of %s, or give --format", path,
                     buf_finish(&known, report->arena).data);
}

static bool choose(struct report *report, const struct options *options, struct error *error) {
    const char *name = option_value(options, OPTION_FORMAT), *state_out = option_value(options, OPTION_STATE_OUT);
    const struct format *named = name ? format_named(name, NULL) : NULL;
    enum metric metric;
    if (name && !named)
        return refuse_choice(OPTION_FORMAT, name, error);
    if (!outputs_metric(options, &metric, error) || !check_paths(options, error))
        return false;

    size_t count = options->values[OPTION_OUTPUT].len;
    const struct format *for_stdout =
        option_value(options, OPTION_QUIET) || (state_out && output_is_stdout(state_out)) ? NULL : format_table;
    for (size_t i = 0; i < count; i++) {
        const char *path = options->values[OPTION_OUTPUT].items[i];
        const struct format *format = format_of(name, path, count == 1 || output_is_stdout(path));
        if (!format)
            return refuse_extension(report, path, error);
        if (output_is_stdout(path))
            for_stdout = format;
        else
            add_output(report, path, format, metric);
    }
    if (!count && named && named->for_terminal)
        for_stdout = named;
    else if (!count && named)
        add_output(report, arena_printf(report->arena, "profile%s", named->extension), named, metric);
    if (for_stdout)
        add_output(report, "-", for_stdout, metric);
    return true;
}

static bool refuse_format(const struct report *report, const struct format *refused, struct error *error) {
    struct buf names = {0};
    for (const struct format *format = format_table; format->name; format++)
        if (format == format_named(format->name, NULL) && report_suits(report->kind, format))
            buf_printf(&names, "%s%s", names.len ? ", " : "", format->name);
    return error_set(error, "this report has no format %s; it has %s", refused->name,
                     buf_finish(&names, report->arena).data);
}

bool outputs_choose(struct report *report, const struct options *options, struct error *error) {
    if (!choose(report, options, error))
        return false;
    for (const struct output *output = report->outputs.items; output < LIST_END(report->outputs); output++)
        if (!report_suits(report->kind, output->format))
            return refuse_format(report, output->format, error);
    return true;
}

/* It never replaces an input. */
static bool output_write(const char *path, const struct spool *content, bool quiet, struct error *error) {
    progress_clear();
    if (!file_is_free(path, error) || !file_write_spool(path, content, error))
        return false;
    if (!quiet && !output_is_stdout(path))
        console_note("wrote %s", path);
    return true;
}

/* flame.svg becomes flame.STEP.svg. */
static const char *output_path_for(struct arena *arena, const struct output *output, const char *step) {
    size_t len = strlen(output->path), extension = strlen(output->format->extension);
    if (len < extension || strcasecmp(output->path + len - extension, output->format->extension) != 0) {
        const char *dot = strrchr(output->path, '.');
        extension = dot && !strchr(dot, '/') ? strlen(dot) : 0;
    }
    return arena_printf(arena, "%.*s.%s%s", (int)(len - extension), output->path, step, output->path + len - extension);
}

static bool write_files(const struct report *report, const struct output *output, bool quiet, struct error *error) {
    size_t count = report_file_count(report, output);
    bool ok = true;
    for (size_t file = 0; ok && file < count; file++) {
        const char *name = count > 1 ? report->parts.all.items[file].name : NULL;
        struct spool content = {0};
        ok = report_write(&content, report, output, file, error) &&
             output_write(name ? output_path_for(report->arena, output, name) : output->path, &content, quiet, error);
        spool_free(&content);
    }
    return ok;
}

static const struct output *output_for_stdout(const struct report *report) {
    const struct output *last = report->outputs.len ? &report->outputs.items[report->outputs.len - 1] : NULL;
    return last && output_is_stdout(last->path) ? last : NULL;
}

bool outputs_write(const struct report *report, bool quiet, struct error *error) {
    const struct output *shown = output_for_stdout(report);
    if (shown && report_file_count(report, shown) > 1)
        return error_set(error, "stdout has room for one %s, and there are %zu: name a file, or choose one with --only",
                         shown->format->name, report_file_count(report, shown));
    for (const struct output *output = report->outputs.items; output < LIST_END(report->outputs); output++)
        if (!write_files(report, output, quiet, error))
            return false;
    return true;
}

bool outputs_show_text(const struct report *report) {
    return output_for_stdout(report) && output_for_stdout(report)->format == format_table;
}
