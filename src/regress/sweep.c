/* sweep.c: follows each line across a sweep's points, and names its growth by how its slope changes. */
#include "regress/sweep.h"

#include "base/intern.h"

const char *const growth_names[] = {
    [GROWTH_UNKNOWN] = "unknown",           [GROWTH_CONSTANT] = "constant", [GROWTH_UNEVEN] = "uneven",
    [GROWTH_SLOWER] = "slower than linear", [GROWTH_LINEAR] = "linear",     [GROWTH_FASTER] = "faster than linear",
};

/* By how much the slope of the second half must differ from that of the first. Costs have no noise, so a slope that
 * rises at every point is a curve, however slight: a copy that grows inside a loop starts out so. */
static const double clear_bend = 1.25, steady_bend = 1.002;

static double slope(const double *xs, const uint64_t *ys, size_t from, size_t to) {
    return ((double)ys[to] - (double)ys[from]) / (xs[to] - xs[from]);
}

enum growth growth_of(const double *xs, const uint64_t *ys, size_t count) {
    enum { ENOUGH_TO_SKIP = 5, ROUNDING = 3 /* by which a share of the fee may be off */ };
    bool is_constant = true;
    for (size_t i = 1; i < count; i++)
        is_constant &= ys[i] == ys[0];
    if (count < 3 || is_constant)
        return count > 1 && is_constant ? GROWTH_CONSTANT : GROWTH_UNKNOWN;
    if (ys[count - 1] <= ys[0])
        return GROWTH_UNEVEN;

    /* The least value is often special: a loop does not run, or an entry is not there yet. */
    size_t first = count >= ENOUGH_TO_SKIP, last = count - 1, middle = (first + last) / 2;
    double early = slope(xs, ys, first, middle), late = slope(xs, ys, middle, last);
    bool is_steady = true;
    size_t rises = 0;
    for (size_t i = first + 1; i <= last; i++) {
        rises += ys[i] > ys[i - 1];
        is_steady &= i == last || slope(xs, ys, i, i + 1) > slope(xs, ys, i - 1, i);
    }
    if (late <= 0)
        return GROWTH_SLOWER;
    if (early <= 0 || rises * 2 <= last - first)
        return GROWTH_UNEVEN;
    if (late > early * (is_steady ? steady_bend : clear_bend) && (late - early) * (xs[last] - xs[middle]) > ROUNDING)
        return GROWTH_FASTER;
    return late * clear_bend < early ? GROWTH_SLOWER : GROWTH_LINEAR;
}

static void classify(const struct sweep_curve *curve, const struct cost *costs, enum growth *growth,
                     struct arena *scratch) {
    double *xs = ARENA_ARRAY(scratch, double, curve->points.len);
    uint64_t *ys = ARENA_ARRAY(scratch, uint64_t, curve->points.len);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        size_t count = 0;
        for (size_t i = 0; i < curve->points.len; i++) {
            if (curve->points.items[i].failure)
                continue;
            xs[count] = curve->points.items[i].distance;
            ys[count++] = costs[i].of[metric];
        }
        growth[metric] = growth_of(xs, ys, count);
    }
}

void sweep_analyse(struct sweep_curve *curve, struct arena *arena) {
    struct arena scratch = {0};
    struct intern labels = {0};
    struct cost *totals = ARENA_ARRAY(&scratch, struct cost, curve->points.len);
    bool any_passed = false;
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct breakdown *costs = curve->points.items[i].costs;
        if (!curve->points.items[i].failure) {
            curve->first = any_passed ? curve->first : i;
            curve->last = i;
            any_passed = true;
        }
        memcpy(totals[i].of, costs->totals, sizeof totals[i].of);
        for (const struct row *row = costs->rows.items; row < LIST_END(costs->rows); row++) {
            const struct cost *cost = row->kind == ROW_LINE ? &row->cost : &row->unplaced;
            if (cost_is_zero(cost))
                continue;
            uint32_t number = intern_add(&labels, &scratch, span_of_text(row_label(row, &scratch)));
            if (number == curve->series.len)
                LIST_PUSH(
                    arena, &curve->series,
                    (struct sweep_series){.row = row, .costs = ARENA_ARRAY(arena, struct cost, curve->points.len)});
            cost_add(&curve->series.items[number].costs[i], cost);
        }
    }
    classify(curve, totals, curve->growth, &scratch);
    for (struct sweep_series *series = curve->series.items; series < LIST_END(curve->series); series++)
        classify(curve, series->costs, series->growth, &scratch);
    arena_free(&scratch);
}
