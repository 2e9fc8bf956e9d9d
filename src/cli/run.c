/* run.c: the subcommand `run`, which profiles a scenario's measured calls.
 * With several steps, text follows on, JSON is one object keyed by their names, and any other format has a file for
 * each. No file is written until the scenario has ended. */
#include "base/json.h"
#include "cli/console.h"
#include "cli/job.h"
#include "cli/outputs.h"
#include "cli/sweep.h"
#include "profile/figures.h"

/* What one output has so far: `joined`, or else a part for each step. */
struct collection {
    struct buf joined;
    struct json_writer json;
    LIST(struct span) parts;
};

struct summary_row {
    const char *name, *outcome;
    uint64_t cpu, memory, write_bytes, fee;
};

struct report {
    struct arena *arena;
    struct outputs outputs;
    struct collection *collections; /* one for each output */
    LIST(struct summary_row) rows;
    bool only, failed;
};

static bool is_keyed(const struct report *report, const struct format *format) {
    return format->write == json_profile_write && !report->only;
}

static bool collect(struct report *report, size_t index, const struct measurement *measurement, struct error *error) {
    const struct output *output = &report->outputs.list.items[index];
    struct collection *collection = &report->collections[index];
    if (is_keyed(report, output->format)) {
        json_profile_put(json_key(&collection->json, measurement->step->name), measurement->profile);
    } else if (output->format->for_terminal) {
        buf_put_text(&collection->joined, report->rows.len ? "\n" : "");
        output->format->write(&collection->joined, measurement->profile, &output->options);
    } else if (collection->parts.len && output_is_stdout(output->path)) {
        return error_set(error, "stdout has room for the %s of one measured step: choose it with --only",
                         output->format->name);
    } else {
        struct buf part = {0};
        output->format->write(&part, measurement->profile, &output->options);
        LIST_PUSH(report->arena, &collection->parts, buf_finish(&part, report->arena));
    }
    return true;
}

static const char *outcome_of(const struct measurement *measurement) {
    if (measurement->step->expects_error)
        return measurement->passed ? "  failed as expected" : "  did not fail as expected";
    if (!measurement->profile->answer.ok)
        return "  failed";
    return measurement->passed ? "" : "  over a network limit";
}

static void warn_of_maxima(const struct measurement *measurement) {
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (measurement->has_max[metric] && measurement_figure(measurement, metric) > measurement->max[metric])
            console_warning("%s is over its --max-%s, with %s of %s; `check` fails on that", measurement->step->name,
                            metric_table[metric].name, figure_count(measurement_figure(measurement, metric)).text,
                            figure_count(measurement->max[metric]).text);
}

static bool add_step(void *context, const struct measurement *measurement, struct error *error) {
    struct report *report = context;
    const struct profile *profile = measurement->profile;
    for (size_t i = 0; i < report->outputs.list.len; i++)
        if (!collect(report, i, measurement, error))
            return false;
    struct summary_row row = {arena_text(report->arena, span_of_text(measurement->step->name)),
                              outcome_of(measurement),
                              profile->answer.cpu,
                              profile->answer.mem,
                              profile->resources[RESOURCE_WRITE_BYTES].used,
                              profile->fee.total};
    LIST_PUSH(report->arena, &report->rows, row);
    if (!measurement->passed)
        outputs_warn(&report->outputs, profile);
    warn_of_maxima(measurement);
    report->failed |= !measurement->passed;
    return true;
}

static void put_summary(struct buf *out, const struct report *report) {
    int width = (int)strlen("Step");
    for (size_t i = 0; i < report->rows.len; i++)
        width = MAX(width, (int)strlen(report->rows.items[i].name));
    static const char layout[] = "%-*s %13s %12s %12s %14s%s\n";
    buf_put_byte(out, '\n');
    buf_printf(out, layout, width, "Step", "CPU", "peak memory", "write bytes", "fee in stroops", "");
    for (const struct summary_row *row = report->rows.items; row < LIST_END(report->rows); row++)
        buf_printf(out, layout, width, row->name, figure_count(row->cpu).text, figure_count(row->memory).text,
                   figure_count(row->write_bytes).text, figure_count(row->fee).text, row->outcome);
}

static bool write_collection(struct report *report, size_t index, struct error *error) {
    const struct output *output = &report->outputs.list.items[index];
    struct collection *collection = &report->collections[index];
    for (size_t i = 0; i < collection->parts.len; i++) {
        const char *path =
            report->rows.len > 1 ? output_path_for(report->arena, output, report->rows.items[i].name) : output->path;
        if (!output_write(path, collection->parts.items[i], report->outputs.quiet, error))
            return false;
    }
    if (is_keyed(report, output->format)) {
        json_end_object(&collection->json);
        buf_put_byte(&collection->joined, '\n');
    }
    if (output->format == format_table && report->rows.len > 1)
        put_summary(&collection->joined, report);
    return !collection->joined.len ||
           output_write(output->path, buf_span(&collection->joined), report->outputs.quiet, error);
}

static int run_job(struct workbench *bench, struct job *job, struct error *error) {
    struct report report = {.arena = &bench->arena, .only = job->only};
    if (!outputs_choose(&report.outputs, bench->options, report.arena, error))
        return EXIT_BAD_INPUT;
    size_t count = report.outputs.list.len;
    report.collections = ARENA_ARRAY(report.arena, struct collection, count);
    for (size_t i = 0; i < count; i++) {
        report.collections[i].json.out = &report.collections[i].joined;
        if (is_keyed(&report, report.outputs.list.items[i].format))
            json_begin_object(&report.collections[i].json);
    }
    bench->needs_timeline = report.outputs.needs_timeline;
    bench->needs_sources = report.outputs.needs_sources;
    job->context = &report;
    job->on_measure = add_step;

    bool ok = job_run(bench, job, error);
    if (!ok && report.failed && bench->stopped_by_call) { /* the measured step that failed may be why */
        console_error("the later steps did not run: %s", error->message);
        ok = true;
    }
    if (ok && !report.rows.len && !job->state_out)
        console_warning("%s has no `measure` step, so nothing was profiled", job->scenario->path);
    for (size_t i = 0; i < count; i++) {
        ok = ok && write_collection(&report, i, error);
        buf_free(&report.collections[i].joined);
    }
    return !ok ? EXIT_BAD_INPUT : report.failed ? EXIT_CALL_FAILED : EXIT_DONE;
}

int command_run(const struct options *options) {
    return job_command(options, option_value(options, OPTION_SWEEP) ? sweep_job : run_job);
}
