/* baseline.c: a baseline in memory. */
#include "regress/baseline.h"

const char *const baseline_keywords[ROW_KIND_COUNT] = {
    [ROW_LINE] = "line", [ROW_FUNCTION] = "function", [ROW_HOST_CALL] = "host"};

struct baseline_step *baseline_put_step(struct baseline *baseline, const struct breakdown *step, struct arena *arena) {
    uint32_t number = intern_add(&baseline->step_names, arena, span_of_text(step->name));
    struct baseline_step kept = {*step, detail_pack(&baseline->detail, step, arena)};
    kept.totals.name = (const char *)baseline->step_names.keys.items[number].data;
    memset(&kept.totals.rows, 0, sizeof kept.totals.rows);
    if (number == baseline->steps.len)
        LIST_PUSH(arena, &baseline->steps, kept);
    baseline->steps.items[number] = kept;
    return &baseline->steps.items[number];
}

void baseline_copy_step(struct baseline *to, const struct baseline *from, const struct baseline_step *step,
                        struct arena *arena) {
    struct arena scratch = {0};
    struct breakdown whole;
    bool has_rows = baseline_unpack(from, step, &whole, &scratch);
    struct baseline_step *copy = baseline_put_step(to, &whole, arena);
    copy->rows = has_rows ? copy->rows : NULL;
    arena_free(&scratch);
}

const struct baseline_step *baseline_step(const struct baseline *baseline, const char *name) {
    uint32_t number = intern_find(&baseline->step_names, span_of_text(name));
    return number == INTERN_ABSENT ? NULL : &baseline->steps.items[number];
}

const char *baseline_setting(const struct baseline *baseline, const char *name) {
    for (size_t i = 0; i < baseline->settings.len; i++)
        if (strcmp(baseline->settings.items[i].name, name) == 0)
            return baseline->settings.items[i].value;
    return NULL;
}

bool baseline_unpack(const struct baseline *baseline, const struct baseline_step *step, struct breakdown *breakdown,
                     struct arena *arena) {
    *breakdown = step->totals;
    if (step->rows && detail_unpack(&baseline->detail, step->rows, breakdown, arena))
        return true;
    *breakdown = step->totals;
    return false;
}
