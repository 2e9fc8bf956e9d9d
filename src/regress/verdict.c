/* verdict.c: judges steps. */
#include "regress/verdict.h"

#include "base/suggest.h"

bool held_parse(const char *text, unsigned *held, struct error *error) {
    *held = 0;
    for (const char *at = text; *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        struct span name = span_make(at, strcspn(at, ", "));
        struct suggestion best = {.typed = name};
        unsigned named = span_is(name, "all") ? ALL_TOTALS : 0;
        for (int total = 0; total < TOTAL_COUNT; total++) {
            suggest_offer(&best, span_of_text(total_info(total)->name));
            if (span_is(name, total_info(total)->name) || span_is(name, metric_table[total_metric(total)].name))
                named |= 1U << total;
        }
        if (!named)
            return error_set(error, "--hold: `%.*s` is not a metric%s", SPAN_ARGS(name), suggest_text(&best));
        *held |= named;
    }
    return *held || error_set(error, "--hold takes metrics, such as cpu,fee");
}

/* The totals that went each way. */
struct movement {
    unsigned grown, fallen;
};

static struct movement judge_totals(const struct verdict *verdict, struct step_verdict *step) {
    const struct breakdown *before = step->difference.before, *after = step->difference.after;
    struct movement movement = {0};
    for (int total = 0; after && total < TOTAL_COUNT; total++) {
        unsigned bit = 1U << total;
        if (step->limited & bit && after->totals[total] > step->limits[total])
            step->breached |= bit;
        if (!before || !(verdict->held & ~before->unknown & bit))
            continue;
        movement.grown |= after->totals[total] > before->totals[total] ? bit : 0;
        movement.fallen |= after->totals[total] < before->totals[total] ? bit : 0;
        step->regressed |= tolerates(step->tolerance, before->totals[total], after->totals[total]) ? 0 : bit;
    }
    if (step->failure && !(step->regressed >> METRIC_CPU & 1))
        step->regressed = 0; /* it stopped early, so its figures say nothing */
    return movement;
}

/* Version 1 does not mark lower bounds. There a fall that other settings explain is no sign of a new one. */
static unsigned new_bounds(const struct step_verdict *step) {
    const struct difference *difference = &step->difference;
    return difference->after->bounds & ~difference->before->bounds & ~(step->as_version_1 ? difference->moved : 0);
}

static enum step_status status_of(const struct step_verdict *step, struct movement movement) {
    const struct breakdown *before = step->difference.before, *after = step->difference.after;
    if (!after)
        return STATUS_MISSING;
    if (step->failure)
        return STATUS_FAILED;
    if (step->breached)
        return STATUS_OVER_LIMIT;
    if (step->limited & after->bounds)
        return STATUS_UNPROVEN;
    if (!before)
        return STATUS_NEW;
    if (step->regressed)
        return STATUS_REGRESSED;
    if (movement.fallen & new_bounds(step))
        return STATUS_INCOMPLETE;
    return movement.grown ? STATUS_TOLERATED : movement.fallen ? STATUS_IMPROVED : STATUS_UNCHANGED;
}

/* The gravest total that moved, and of those one that the code is to blame for. */
static enum metric metric_at_fault(const struct verdict *verdict, const struct step_verdict *step,
                                   struct movement movement) {
    const unsigned sets[] = {step->breached, step->regressed, movement.grown, movement.fallen, 1U << METRIC_CPU};
    const unsigned *set = sets;
    while (!*set)
        set++;
    return difference_choose_metric(&step->difference, *set & ~verdict->moved ? *set & ~verdict->moved : *set);
}

/* A step that is over a limit has its dearest rows listed. */
static void keep_step(struct verdict *verdict, struct step_verdict step, struct arena *arena) {
    struct step_verdict kept = step;
    kept.name = intern_text(&verdict->texts, step.name, arena);
    kept.failure = intern_text(&verdict->texts, step.failure, arena);
    kept.gap = intern_text(&verdict->texts, step.gap, arena);
    kept.as_version_1 = NULL;
    kept.assumptions = (word_list){0};
    for (size_t i = 0; i < step.assumptions.len; i++)
        LIST_PUSH(arena, &kept.assumptions, intern_text(&verdict->texts, step.assumptions.items[i], arena));
    difference_keep(&kept.difference, step.breached, &verdict->texts, arena);
    LIST_PUSH(arena, &verdict->steps, kept);
}

void verdict_add(struct verdict *verdict, struct step_verdict step, const struct baseline *baseline,
                 struct arena *arena) {
    const struct baseline_step *stored = baseline_step(baseline, step.name);
    struct difference *difference = &step.difference;
    difference->before = stored ? &stored->totals : NULL;
    difference->moved = verdict->moved;
    struct movement movement = judge_totals(verdict, &step);
    step.status = status_of(&step, movement);
    difference->metric = verdict->metric == METRIC_COUNT ? metric_at_fault(verdict, &step, movement) : verdict->metric;

    struct arena scratch = {0};
    struct breakdown before;
    if (stored && difference_in_totals(difference, EITHER_WAY) && !(verdict->moved >> difference->metric & 1)) {
        step.lacks_detail = !baseline_unpack(baseline, stored, &before, &scratch);
        if (!step.lacks_detail) {
            difference->changes = changes_between(&before, difference->after, &scratch);
            difference->is_uneven = only_one_has_lines(&before, difference->after);
        }
    }
    verdict->counts[step.status]++;
    verdict->any_regressed |= step.regressed != 0;
    verdict->any_breached |= step.breached != 0;
    keep_step(verdict, step, arena);
    arena_free(&scratch);
}

enum {
    PRICED_TOTALS =
        1 << METRIC_CPU | 1 << METRIC_MEMORY | 1 << METRIC_SKIPPED | 1 << METRIC_FEE | 1 << TOTAL_PEAK_MEMORY
};

/* The settings that change figures whatever the code does. Any other is an input, which lines can explain. */
static const struct {
    const char *name;
    unsigned moves;
} moving_settings[] = {
    {"protocol", PRICED_TOTALS},
    {"cost-parameters", PRICED_TOTALS},
    {"prices", 1 << METRIC_FEE},
    {"build", PRICED_TOTALS | 1 << METRIC_READ_BYTES},
};

static void note_setting(struct verdict *verdict, const char *name, const char *before, const char *after,
                         struct arena *arena) {
    /* Version 1 has the ceiling, which changes no figure. */
    if ((before && after && strcmp(before, after) == 0) || strcmp(name, "instruction-limit") == 0)
        return;
    LIST_PUSH(arena, &verdict->settings,
              arena_printf(arena, "The baseline was taken under other settings: %s was %s, and is now %s.", name,
                           before ? before : "not set", after ? after : "not set"));
    for (size_t i = 0; i < COUNT_OF(moving_settings); i++)
        verdict->moved |= strcmp(name, moving_settings[i].name) == 0 ? moving_settings[i].moves : 0;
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
    return !verdict->held_nothing;
}
