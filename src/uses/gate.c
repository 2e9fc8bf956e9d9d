/* gate.c: loads, feeds and updates a baseline. */
#include "uses/gate.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/notice.h"
#include "base/secret.h"
#include "base/text.h"
#include "shell/quote.h"
#include "symbols/symbols.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum { LONGEST_NUMBER = 40, DIGEST_BYTES = 6 };

const char *command_again(const struct options *options, struct arena *arena) {
    struct buf command = {0};
    buf_printf(&command, PACKAGE_NAME " %s", command_table[options->command].name);
    for (size_t i = 0; i < options->operands.len; i++)
        put_shell_word(&command, options->operands.items[i]);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        bool is_repeated = id != OPTION_UPDATE && !option_is_for(id, COMMAND_COMPARE) && id != OPTION_TOLERANCE &&
                           id != OPTION_HOLD && id != OPTION_JOBS &&
                           strncmp(option_table[id].name, "rpc-", 4) != 0; /* may be secret */
        for (size_t i = 0; (is_repeated || id == OPTION_ONLY) && i < options->values[id].len; i++) {
            buf_printf(&command, " --%s", option_table[id].name);
            const char *value = options->values[id].items[i];
            if (id == OPTION_SIGNER || secret_is_in(value))
                value = arena_printf(arena, "%.*s=...", (int)strcspn(value, "="), value);
            if (option_table[id].kind != VALUE_NONE)
                put_shell_word(&command, value);
        }
    }
    return text_safe(arena, buf_finish(&command, arena));
}

/* The files */

static const char *detail_path(const struct gate *gate) {
    return arena_printf(gate->session->arena, "%s" DETAIL_SUFFIX, gate->verdict.baseline);
}

static bool is_absent(const char *path) {
    return access(path, F_OK) != 0 && errno == ENOENT;
}

/* An update replaces a damaged baseline, such as one with a merge conflict, unless it has to keep a part of it. */
static bool load(struct gate *gate, struct baseline *baseline, struct error *error) {
    struct verdict *verdict = &gate->verdict;
    struct arena *arena = gate->session->arena, scratch = {0};
    struct span text;
    if (!file_read_text(arena, verdict->baseline, BASELINE_SIZE_LIMIT, &text, error))
        return false;
    if (baseline_parse(baseline, verdict->baseline, text, arena, error)) {
        if (baseline->version > 1 && file_read_text(&scratch, detail_path(gate), BASELINE_SIZE_LIMIT, &text, error))
            baseline_parse_detail(baseline, text, arena);
        arena_free(&scratch);
        return true;
    }
    bool is_ours = baseline->version || !text_trim(text).len ||
                   (span_starts_with(text, "<<<<<<<") && strstr((const char *)text.data, BASELINE_SIGNATURE));
    if (baseline->version > BASELINE_VERSION || !is_ours)
        return false;
    if (!verdict->updating || gate->is_partial)
        return error_set(error, "%s; --update, of all the steps, writes it anew",
                         arena_text(arena, span_of_text(error->message)));
    notice(NOTICE_WARNING, "%s", error->message);
    *baseline = (struct baseline){0};
    return true;
}

static bool save(const struct gate *gate, const struct baseline *baseline, struct error *error) {
    struct buf totals = {0}, detail = {0};
    baseline_write(baseline, &totals, &detail);
    bool ok = file_write(detail_path(gate), buf_span(&detail), error) &&
              file_write(gate->verdict.baseline, buf_span(&totals), error);
    buf_free(&totals);
    buf_free(&detail);
    return ok;
}

static bool expects(const struct gate *gate, const struct baseline_step *step) {
    return gate->expects_step ? gate->expects_step(gate->context, step->totals.name) : !gate->is_partial;
}

/* The other steps are read again, since another update may have changed them while this one ran. */
static bool keep_other_steps(struct gate *gate, struct error *error) {
    struct baseline latest = {0};
    struct verdict settings = {0};
    if (is_absent(gate->verdict.baseline))
        return true;
    if (!load(gate, &latest, error))
        return false;
    verdict_compare_settings(&settings, &latest, &gate->after, gate->session->arena);
    for (const struct baseline_step *step = latest.steps.items; step < LIST_END(latest.steps); step++) {
        if (baseline_step(&gate->after, step->totals.name) || expects(gate, step))
            continue;
        if (settings.settings.len)
            return error_set(error, "%s An update of some steps would mix the two: update all of them",
                             settings.settings.items[0]);
        if (latest.version < BASELINE_VERSION)
            return error_set(error,
                             "%s is of version %" PRIu64
                             ", and an update of some steps would mix two versions: update all of them once",
                             gate->verdict.baseline, latest.version);
        baseline_copy_step(&gate->after, &latest, step, gate->session->arena);
    }
    return true;
}

static bool update(struct gate *gate, struct error *error) {
    int lock = file_lock_folder(gate->verdict.baseline);
    gate->verdict.updated = (!gate->is_partial || keep_other_steps(gate, error)) && save(gate, &gate->after, error);
    close(lock);
    return gate->verdict.updated;
}

bool gate_open(struct gate *gate, struct session *session, const char *name, const char *baseline,
               struct error *error) {
    const struct options *options = session->options;
    const char *named = option_value(options, OPTION_BASELINE), *tolerance = option_value(options, OPTION_TOLERANCE),
               *held = option_value(options, OPTION_HOLD);
    struct verdict *verdict = &gate->verdict;
    gate->session = session;
    gate->is_partial |= session->job.only != NULL;
    *verdict = (struct verdict){.scenario = name,
                                .baseline = named ? named : baseline,
                                .update_command =
                                    arena_printf(session->arena, "%s --update", command_again(options, session->arena)),
                                .updating = option_value(options, OPTION_UPDATE),
                                .held = HELD_BY_DEFAULT,
                                .metric = session->metric};
    session->engine.ceiling_is_networks = true;
    session->engine.view.needs |= NEED_SOURCES;
    if (strcmp(verdict->baseline, "-") == 0)
        return error_set(error, "a baseline is a file: name it with --baseline");
    if ((tolerance && !tolerance_parse(tolerance, &gate->tolerance, error)) ||
        (held && !held_parse(held, &verdict->held, error)))
        return false;
    file_note_use(detail_path(gate));
    if (is_absent(verdict->baseline))
        return verdict->updating || !named ||
               error_set(error, "%s does not exist; record it with: %s", named, verdict->update_command);
    if (!load(gate, &gate->before, error))
        return false;
    verdict->has_baseline = gate->before.version;
    return true;
}

/* The settings */

void gate_add_setting(struct gate *gate, const char *name, const char *value) {
    struct arena *arena = gate->session->arena;
    LIST_PUSH(arena, &gate->after.settings, (struct setting){name, text_safe(arena, text_trim(span_of_text(value)))});
}

static const char *digest_of_text(struct arena *arena, struct span text) {
    struct hash hash = hash_of_name("settings", text);
    return hex_text(arena, span_make(&hash, DIGEST_BYTES));
}

/* A baseline is committed, and a `--set` may carry a signer's secret. So only a number stands in it as it was typed. */
static const char *recorded_value(struct arena *arena, const char *value) {
    bool is_number = !value[strspn(value, "-_0123456789")] && strlen(value) <= LONGEST_NUMBER;
    return is_number ? value : digest_of_text(arena, span_of_text(value));
}

/* Of structs that hold only 64-bit numbers. They are hashed as text, which is the same on every machine. */
static const char *digest(struct arena *arena, struct span first, struct span second) {
    struct buf text = {0};
    for (size_t at = 0; at < first.len + second.len; at += sizeof(uint64_t)) {
        uint64_t number;
        memcpy(&number, at < first.len ? first.data + at : second.data + (at - first.len), sizeof number);
        buf_printf(&text, "%" PRIu64 " ", number);
    }
    return digest_of_text(arena, buf_finish(&text, arena));
}

void gate_note_settings(struct gate *gate, const struct ledger *ledger) {
    const struct network_settings *network = &ledger->settings;
    struct session *session = gate->session;
    struct arena *arena = session->arena;
    if (baseline_setting(&gate->after, "protocol"))
        return;
    gate_add_setting(gate, "protocol", arena_printf(arena, "%d", HOST_PROTOCOL));
    gate_add_setting(gate, "network", ledger->settings_name);
    gate_add_setting(gate, "cost-parameters", digest(arena, SPAN_OF(network->cpu), SPAN_OF(network->memory)));
    gate_add_setting(gate, "prices", digest(arena, SPAN_OF(network->fees), SPAN_OF(network->rent)));
    gate_add_setting(gate, "seed", hex_text(arena, SPAN_OF(session->engine.seed)));
    for (const struct override *set = session->job.overrides.items; set < LIST_END(session->job.overrides); set++)
        gate_add_setting(gate, arena_printf(arena, "$%s", set->name), recorded_value(arena, set->value));
}

/* The steps */

struct step_verdict gate_step(const struct gate *gate, const struct measurement *measurement, const char *name,
                              struct arena *arena) {
    const struct profile *profile = measurement->profile;
    const struct measure *measure = measurement->step;
    const struct breakdown *after = breakdown_of(profile, name, arena);
    const char *failure = measurement_failure(measurement, arena), *gap = profile_gap(profile, METRIC_CPU);
    gap = gap ? gap : profile_gap(profile, METRIC_FEE);
    struct step_verdict step = {.name = after->name,
                                .line = measure ? measure->line : 0,
                                .failure = failure ? arena_text(arena, span_of_text(failure)) : NULL,
                                .gap = gap ? arena_text(arena, span_of_text(gap)) : NULL,
                                .difference.after = after,
                                .tolerance = measure && measure->tolerance ? *measure->tolerance : gate->tolerance};
    if (gate->before.version == 1)
        step.as_version_1 = breakdown_with(profile, name, ENTERING_APART, arena);
    for (size_t i = 0; i < profile->assumptions.len; i++)
        LIST_PUSH(arena, &step.assumptions, arena_text(arena, span_of_text(profile->assumptions.items[i])));
    for (enum metric metric = 0; measure && metric < METRIC_COUNT; metric++) {
        int total = metric == METRIC_MEMORY ? TOTAL_PEAK_MEMORY : (int)metric;
        step.limited |= (unsigned)measure->has_max[metric] << total;
        step.limits[total] = measure->max[metric];
    }
    return step;
}

void gate_add(struct gate *gate, struct step_verdict step) {
    struct verdict *verdict = &gate->verdict;
    struct arena *arena = gate->session->arena;
    const struct breakdown *after = step.difference.after;
    if (verdict->has_baseline && !verdict->steps.len)
        verdict_compare_settings(verdict, &gate->before, &gate->after, arena);
    gate->has_limits |= step.limited != 0;
    gate->has_lines |= breakdown_has_lines(after);
    struct breakdown kept = *after;
    kept.rows.len = verdict->updating ? kept.rows.len : 0;
    baseline_put_step(&gate->after, &kept, arena);
    step.difference.after = step.as_version_1 ? step.as_version_1 : after;
    verdict_add(verdict, step, &gate->before, arena);
}

/* Without a new build, a check would pass whatever was done to the source. */
static bool refuse_old_code(const struct gate *gate, struct error *error) {
    struct stale_code stale;
    return !symbols_stale_code(gate->session->engine.store.symbols, 0, &stale) ||
           error_set(error, "%s has changed since %s was built: build it again", stale.source, stale.path);
}

bool gate_close(struct gate *gate, struct error *error) {
    struct verdict *verdict = &gate->verdict;
    struct arena *arena = gate->session->arena;
    if (!refuse_old_code(gate, error))
        return false;
    bool any_compared = false;
    for (const struct baseline_step *step = gate->before.steps.items; step < LIST_END(gate->before.steps); step++) {
        if (baseline_step(&gate->after, step->totals.name))
            any_compared = true;
        else if (expects(gate, step))
            verdict_add(verdict, (struct step_verdict){.name = step->totals.name}, &gate->before, arena);
    }
    if (verdict->updating && !verdict->counts[STATUS_FAILED] && !update(gate, error))
        return false;
    /* A limit is enough where there is no baseline, but must not hide one that has lost its steps. */
    bool held_to_limits = gate->has_limits && (!verdict->has_baseline || gate->before.steps.len);
    verdict->held_nothing = !verdict->updating && !any_compared && !held_to_limits && !verdict->counts[STATUS_FAILED];
    if (verdict->held_nothing && !verdict->has_baseline)
        return error_set(error, "%s does not exist, and no step has a limit; record it with: %s", verdict->baseline,
                         verdict->update_command);
    if (verdict->held_nothing)
        LIST_PUSH(arena, &verdict->notes, HELD_NOTHING);
    if (!verdict->has_baseline && !verdict->updating)
        LIST_PUSH(arena, &verdict->notes,
                  arena_printf(arena, "%s does not exist, so only the limits were checked.", verdict->baseline));
    if (!gate->has_lines && (verdict->updated || !verdict_passed(verdict)))
        LIST_PUSH(arena, &verdict->notes,
                  "No step has source lines. For a contract of yours, `" PACKAGE_NAME " build` makes them.");
    return true;
}

void gate_conclude(const struct gate *gate) {
    const struct verdict *verdict = &gate->verdict;
    struct report *report = &gate->session->report;
    if (verdict_passed(verdict))
        return;
    for (size_t i = 0; i < verdict->settings.len; i++)
        report_complain(report, "%s", verdict->settings.items[i]);
    for (const struct step_verdict *step = verdict->steps.items; step < LIST_END(verdict->steps); step++)
        if (verdict_fails_with(verdict, step->status))
            report_complain(report, "%s: %s", step->name, step_fault(step, report->arena));
    if (verdict->held_nothing)
        report_complain(report, HELD_NOTHING);
    bool only_failed = verdict->counts[STATUS_FAILED] && !verdict->any_regressed && !verdict->any_breached;
    report->outcome = MAX(report->outcome, only_failed ? OUTCOME_CALL_FAILED : OUTCOME_REGRESSION);
}
