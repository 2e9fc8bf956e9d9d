/* check.c: the subcommand `check`, which holds a scenario's measured steps to a baseline and to their limits. */
#include "base/encoding.h"
#include "base/file.h"
#include "base/notice.h"
#include "base/text.h"
#include "regress/verdict.h"
#include "uses/use.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum { DIGEST_BYTES = 6 };

struct check {
    struct engine *engine;
    const struct job *job;
    struct arena *arena;
    struct tolerance tolerance;
    struct baseline before, after;
    struct verdict verdict;
    bool has_limits, has_lines, has_warned;
};

static void add_setting(struct check *check, const char *name, const char *value) {
    LIST_PUSH(check->arena, &check->after.settings,
              (struct setting){name, text_safe(check->arena, text_trim(span_of_text(value)))});
}

/* Of structs that hold only 64-bit numbers. They are hashed as text, which is the same on every machine. */
static const char *digest(struct arena *arena, struct span first, struct span second) {
    struct buf text = {0};
    for (size_t at = 0; at < first.len + second.len; at += sizeof(uint64_t)) {
        uint64_t number;
        memcpy(&number, at < first.len ? first.data + at : second.data + (at - first.len), sizeof number);
        buf_printf(&text, "%" PRIu64 " ", number);
    }
    struct hash hash = hash_of_name("settings", buf_finish(&text, arena));
    return hex_text(arena, span_make(&hash, DIGEST_BYTES));
}

static void record_settings(struct check *check, const struct measurement *measurement) {
    const struct network_settings *network = &measurement->world->ledger->settings;
    struct arena *arena = check->arena;
    add_setting(check, "protocol", arena_printf(arena, "%d", HOST_PROTOCOL));
    add_setting(check, "network", measurement->profile->settings_name);
    add_setting(check, "cost-parameters", digest(arena, SPAN_OF(network->cpu), SPAN_OF(network->memory)));
    add_setting(check, "prices", digest(arena, SPAN_OF(network->fees), SPAN_OF(network->rent)));
    add_setting(check, "instruction-limit", arena_printf(arena, "%" PRIu64, measurement->run->ceiling));
    add_setting(check, "seed", hex_text(arena, SPAN_OF(check->engine->seed)));
    for (size_t i = 0; i < check->job->overrides.len; i++) {
        struct override set = check->job->overrides.items[i];
        add_setting(check, arena_printf(arena, "$%s", set.name), set.value);
    }
}

/* Without a new build, a check passes whatever was done to the source. */
static void warn_of_old_build(struct check *check, const struct profile *profile) {
    for (size_t i = 0; !check->has_warned && i < profile->files.len; i++) {
        check->has_warned = profile->files.items[i].state == FILE_NEWER;
        if (check->has_warned)
            notice(NOTICE_WARNING, "%s is newer than its build: build again to check what was changed",
                   profile->files.items[i].path);
    }
}

static bool judge_step(void *context, const struct measurement *measurement, struct error *error) {
    struct check *check = context;
    const struct measure *measure = measurement->step;
    struct breakdown *after = breakdown_of(measurement->profile, measure->name, check->arena);
    struct step_verdict step = {.name = after->name,
                                .line = measure->line,
                                .failure = measurement_failure(measurement, check->arena),
                                .difference = {.before = baseline_step(&check->before, after->name), .after = after},
                                .tolerance = check->tolerance};
    if (measure->tolerance && !tolerance_parse(measure->tolerance, &step.tolerance, error))
        return false;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        int total = metric == METRIC_MEMORY ? TOTAL_PEAK_MEMORY : (int)metric;
        step.limited |= (unsigned)measurement->has_max[metric] << total;
        step.limits[total] = measurement->max[metric];
    }
    if (!check->after.steps.len)
        record_settings(check, measurement);
    warn_of_old_build(check, measurement->profile);
    check->has_limits |= step.limited != 0;
    check->has_lines |= measurement->profile->lines.len > 0;
    baseline_put_step(&check->after, after, check->arena);
    verdict_add(&check->verdict, step, check->arena);
    return true;
}

/* An update replaces a damaged baseline, such as one with a merge conflict, unless it has to keep a part of it. */
static bool load_baseline(struct check *check, struct error *error) {
    struct verdict *verdict = &check->verdict;
    struct span text;
    if (access(verdict->baseline, F_OK) != 0 && errno == ENOENT)
        return verdict->updating || !option_value(check->engine->options, OPTION_BASELINE) ||
               error_set(error, "%s does not exist; record it with: %s", verdict->baseline, verdict->update_command);
    if (!file_read_text(check->arena, verdict->baseline, BASELINE_SIZE_LIMIT, &text, error))
        return false;
    verdict->has_baseline = baseline_parse(&check->before, verdict->baseline, text, check->arena, error);
    if (verdict->has_baseline || check->before.is_too_new)
        return verdict->has_baseline;
    if (text_trim(text).len && !strstr((const char *)text.data, BASELINE_SIGNATURE))
        return false;
    if (!verdict->updating || check->job->only)
        return error_set(error, "%s; --update, of all the steps, writes it anew",
                         arena_text(check->arena, span_of_text(error->message)));
    notice(NOTICE_WARNING, "%s", error->message);
    check->before = (struct baseline){0};
    return true;
}

/* The steps that did not run are missing, or with --only are kept as they are. */
static void add_other_steps(struct check *check) {
    for (size_t i = 0; i < check->before.steps.len; i++) {
        struct breakdown *step = check->before.steps.items[i];
        if (baseline_step(&check->after, step->name))
            continue;
        if (check->job->only)
            baseline_put_step(&check->after, step, check->arena);
        else
            verdict_add(&check->verdict, (struct step_verdict){.name = step->name, .difference.before = step},
                        check->arena);
    }
}

static bool update(struct check *check, struct error *error) {
    struct verdict *verdict = &check->verdict;
    if (check->job->only && verdict->notes.len)
        return error_set(error, "%s An update with --only would mix the two", verdict->notes.items[0]);
    struct buf text = {0};
    baseline_write(&text, &check->after);
    verdict->updated = file_write(verdict->baseline, buf_span(&text), error);
    buf_free(&text);
    return verdict->updated;
}

static void put_shell_word(struct buf *out, const char *word) {
    bool is_plain = !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%.,:/@")];
    buf_put_text(out, is_plain ? " " : " '");
    for (; *word; word++)
        buf_printf(out, *word == '\'' ? "'\\'%c" : "%c", *word);
    buf_put_text(out, is_plain ? "" : "'");
}

/* It repeats the options that decide the figures. */
static const char *update_command(const struct options *options, struct arena *arena) {
    struct buf command = {0};
    buf_put_text(&command, PACKAGE_NAME " check");
    put_shell_word(&command, options->operands.items[0]);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        bool is_repeated = option_table[id].kind != VALUE_NONE && !option_is_for(id, COMMAND_COMPARE) &&
                           id != OPTION_TOLERANCE && strncmp(option_table[id].name, "rpc-", 4) != 0; /* may be secret */
        for (size_t i = 0; (is_repeated || id == OPTION_ONLY) && i < options->values[id].len; i++) {
            buf_printf(&command, " --%s", option_table[id].name);
            const char *value = options->values[id].items[i];
            if (id == OPTION_SIGNER) /* its command may be secret too */
                value = arena_printf(arena, "%.*s=...", (int)strcspn(value, "="), value);
            put_shell_word(&command, value);
        }
    }
    buf_put_text(&command, " --update");
    return text_safe(arena, buf_finish(&command, arena));
}

static bool judge(struct check *check, struct job *job, struct error *error) {
    struct verdict *verdict = &check->verdict;
    check->engine->view.needs = NEED_SOURCES;
    job->context = check;
    job->on_measure = judge_step;
    if (!load_baseline(check, error))
        return false;
    bool ended = job_run(check->engine, job, error);
    if (!ended) { /* a step that fails the check may be why, and then the report is still wanted */
        bool has_fault = verdict->counts[STATUS_FAILED] || (verdict->any_breached && !verdict->updating);
        if (!job->stopped_by_call || !has_fault)
            return false;
        notice(NOTICE_ERROR, "the later steps did not run: %s", error->message);
        LIST_PUSH(check->arena, &verdict->notes,
                  arena_printf(check->arena, "The later steps did not run: %s",
                               text_safe(check->arena, span_of_text(error->message))));
        return true;
    }
    if (!verdict->steps.len)
        return error_set(error, "%s has no `measure` step, so there is nothing to check", job->scenario->path);
    if (!verdict->has_baseline && !verdict->updating && !check->has_limits && !verdict->counts[STATUS_FAILED])
        return error_set(error, "%s does not exist, and no step has a limit; record it with: %s", verdict->baseline,
                         verdict->update_command);
    add_other_steps(check);
    if (verdict->has_baseline)
        verdict_compare_settings(verdict, &check->before, &check->after, check->arena);
    if (verdict->updating && !verdict->counts[STATUS_FAILED] && !update(check, error))
        return false;
    if (!verdict->has_baseline && !verdict->updating)
        LIST_PUSH(check->arena, &verdict->notes,
                  arena_printf(check->arena, "%s does not exist, so only the limits were checked.", verdict->baseline));
    if (!check->has_lines && (verdict->updated || !verdict_passed(verdict)))
        LIST_PUSH(check->arena, &verdict->notes,
                  "No step has source lines. For a contract of yours, `" PACKAGE_NAME " build` makes them.");
    return true;
}

static bool run(struct session *session, struct error *error) {
    const struct options *options = session->options;
    struct arena *arena = session->arena;
    struct report *report = &session->report;
    const char *scenario = options->operands.items[0], *tolerance = option_value(options, OPTION_TOLERANCE);
    const char *baseline = option_value(options, OPTION_BASELINE);
    if (strcmp(baseline ? baseline : scenario, "-") == 0)
        return error_set(error, "a baseline is a file: name it with --baseline");
    struct check *check = ARENA_NEW(arena, struct check);
    *check = (struct check){.engine = &session->engine, .job = &session->job, .arena = arena};
    struct verdict *verdict = &check->verdict;
    *verdict = (struct verdict){.scenario = file_name(scenario),
                                .baseline = baseline ? baseline : arena_printf(arena, "%s.baseline", scenario),
                                .update_command = update_command(options, arena),
                                .updating = option_value(options, OPTION_UPDATE),
                                .metric = session->metric};
    report->data = verdict;
    if ((tolerance && !tolerance_parse(tolerance, &check->tolerance, error)) || !judge(check, &session->job, error))
        return false;
    for (const struct step_verdict *step = verdict->steps.items; step < LIST_END(verdict->steps); step++)
        if (verdict_fails_with(verdict, step->status))
            report_complain(report, "%s: %s", step->name, step_fault(step, arena));
    if (!verdict_passed(verdict))
        report->outcome = verdict->any_regressed || verdict->any_breached ? OUTCOME_REGRESSION : OUTCOME_CALL_FAILED;
    return true;
}

static bool applies(const struct options *options) {
    return options->command == COMMAND_CHECK;
}

const struct use use_check = {applies, &verdict_report, run};
