/* verdict.c: judges steps. */
#include "regress/verdict.h"

#include "base/text.h"

#include <ctype.h>

enum { MILLION = 1000000, PERCENT_DECIMALS = 4 };

bool tolerance_parse(const char *text, struct tolerance *tolerance, struct error *error) {
    struct span number = text_trim(span_of_text(text));
    bool is_percent = number.len && number.data[number.len - 1] == '%', has_point = false, ok = true;
    number = text_trim(span_slice(number, 0, number.len - is_percent));
    uint64_t value = 0;
    int digits = 0, decimals = 0;
    for (size_t i = 0; ok && i < number.len; i++) {
        if (isdigit(number.data[i])) {
            value = value * 10 + (number.data[i] - '0');
            decimals += has_point;
            ok = ++digits <= (is_percent ? 12 : 19) && decimals <= PERCENT_DECIMALS;
        } else if (number.data[i] == '.' && is_percent && !has_point) {
            has_point = true;
        } else {
            ok = number.data[i] == '_' && digits;
        }
    }
    for (; is_percent && decimals < PERCENT_DECIMALS; decimals++)
        value *= 10;
    *tolerance = is_percent ? (struct tolerance){.millionths = value} : (struct tolerance){.units = value};
    return (ok && digits) ||
           error_set(error,
                     "--tolerance: `%.80s` is neither a share, such as 2%% or 0.5%%, nor a whole number of units",
                     text);
}

static bool tolerates(struct tolerance tolerance, uint64_t before, uint64_t after) {
    return after <= before || after - before <= tolerance.units ||
           (__uint128_t)(after - before) * MILLION <= (__uint128_t)before * tolerance.millionths;
}

static enum step_status status_of(const struct step_verdict *step) {
    const struct difference *difference = &step->difference;
    if (step->failure)
        return STATUS_FAILED;
    if (step->breached)
        return STATUS_OVER_LIMIT;
    if (step->regressed)
        return STATUS_REGRESSED;
    if (!difference->before || !difference->after)
        return difference->after ? STATUS_NEW : STATUS_MISSING;
    if (difference_in_totals(difference, GROWN))
        return STATUS_TOLERATED;
    return difference_in_totals(difference, SHRUNK) ? STATUS_IMPROVED : STATUS_UNCHANGED;
}

static enum metric metric_at_fault(const struct step_verdict *step) {
    unsigned at_fault = step->breached ? step->breached : step->regressed;
    if (at_fault)
        return total_metric(__builtin_ctz(at_fault));
    return difference_metric(&step->difference, step->status == STATUS_IMPROVED ? SHRUNK : GROWN);
}

void verdict_add(struct verdict *verdict, struct step_verdict step, struct arena *arena) {
    const struct breakdown *before = step.difference.before, *after = step.difference.after;
    for (int total = 0; after && total < TOTAL_COUNT; total++) {
        if (before && !tolerates(step.tolerance, before->totals[total], after->totals[total]))
            step.regressed |= 1U << total;
        if (step.limited >> total & 1 && after->totals[total] > step.limits[total])
            step.breached |= 1U << total;
    }
    if (step.failure && !(step.regressed >> METRIC_CPU & 1))
        step.regressed = 0; /* it stopped early, so its figures say nothing */
    step.status = status_of(&step);
    step.difference.metric = verdict->metric == METRIC_COUNT ? metric_at_fault(&step) : verdict->metric;
    if (after && difference_in_totals(&step.difference, EITHER_WAY))
        step.difference.changes = changes_between(before, after, arena);
    verdict->counts[step.status]++;
    verdict->any_regressed |= step.regressed != 0;
    verdict->any_breached |= step.breached != 0;
    LIST_PUSH(arena, &verdict->steps, step);
}

static void note_setting(struct verdict *verdict, const char *name, const char *before, const char *after,
                         struct arena *arena) {
    if (!before || !after || strcmp(before, after) != 0)
        LIST_PUSH(arena, &verdict->notes,
                  arena_printf(arena, "The baseline was taken under other settings: %s was %s, and is now %s.", name,
                               before ? before : "not set", after ? after : "not set"));
}

void verdict_compare_settings(struct verdict *verdict, const struct baseline *before, const struct baseline *after,
                              struct arena *arena) {
    for (size_t i = 0; i < after->settings.len; i++) {
        struct setting setting = after->settings.items[i];
        note_setting(verdict, setting.name, baseline_setting(before, setting.name), setting.value, arena);
    }
    for (size_t i = 0; i < before->settings.len; i++) {
        struct setting setting = before->settings.items[i];
        if (!baseline_setting(after, setting.name))
            note_setting(verdict, setting.name, setting.value, NULL, arena);
    }
}

bool verdict_passed(const struct verdict *verdict) {
    for (enum step_status status = 0; verdict_fails_with(verdict, status); status++)
        if (verdict->counts[status])
            return false;
    return true;
}
