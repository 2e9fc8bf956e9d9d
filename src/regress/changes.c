/* changes.c: pairs rows up. The lines of each function are first aligned in their order, as a diff would do. Those
 * that this leaves in doubt are then looked for elsewhere, by ever weaker keys. */
#include "regress/changes.h"

#include "base/buf.h"
#include "base/intern.h"

#include <stdlib.h>

#define UNPAIRED UINT32_MAX

/* A function with more pairs of lines than this is matched by keys alone. */
enum { ALIGNMENT_LIMIT = 1 << 20 };

/* A fee is shared out in whole stroops, so a row's share wavers by a few whenever any other row changes. */
enum { FEE_ROUNDING = 16 };

/* What speaks for a pair. Two lines in their old places outweigh one that costs what its neighbour did. */
enum { SCORE_PAIR = 200, SCORE_OFFSET = 100, SCORE_COST = 300, SCORE_TEXT = 300, SCORE_LIKENESS = 40 };

struct matching {
    const struct row *before, *after;
    uint32_t before_count, after_count;
    uint32_t *partner; /* for each row of `after`: its row of `before` */
    uint32_t *guess;   /* the same, where only the order of the lines speaks for it */
    bool *taken;       /* for each row of `before` */
    struct arena scratch;
};

static void pair(struct matching *m, uint32_t before, uint32_t after) {
    m->partner[after] = before;
    m->taken[before] = true;
}

static struct cost without_fee(const struct row *row) {
    struct cost cost = row ? row->cost : (struct cost){{0}};
    cost.of[METRIC_FEE] = 0;
    return cost;
}

static bool same_cost(const struct row *a, const struct row *b) {
    struct cost first = without_fee(a), second = without_fee(b);
    return memcmp(&first, &second, sizeof first) == 0;
}

static bool same_text(const struct row *a, const struct row *b) {
    return *a->text && strcmp(a->text, b->text) == 0;
}

/* Of the new lines around an edited one, this tells which it was. */
static uint32_t likeness(const struct row *a, const struct row *b) {
    uint32_t shared = 0;
    while (shared < SCORE_LIKENESS && a->text[shared] && a->text[shared] == b->text[shared])
        shared++;
    uint64_t x = a->cost.of[METRIC_CPU], y = b->cost.of[METRIC_CPU];
    return shared + (uint32_t)((double)MIN(x, y) / (double)MAX(MAX(x, y), 1) * SCORE_LIKENESS / 2);
}

static uint32_t score(const struct row *a, const struct row *b) {
    return SCORE_PAIR + (a->offset == b->offset) * SCORE_OFFSET + same_cost(a, b) * SCORE_COST +
           same_text(a, b) * SCORE_TEXT + likeness(a, b);
}

/* The lines of one function. */
struct range {
    uint32_t first, count;
};

static void align(struct matching *m, struct range old, struct range new) {
    const struct row *before = m->before + old.first, *after = m->after + new.first;
    size_t width = new.count + 1;
    if ((old.count + 1) * width > ALIGNMENT_LIMIT)
        return;
    uint32_t *best = heap_calloc((old.count + 1) * width, sizeof *best); /* for the first i and the first j lines */
    for (size_t i = 1; i <= old.count; i++) {
        for (size_t j = 1; j <= new.count; j++) {
            uint32_t paired = best[(i - 1) * width + j - 1] + score(&before[i - 1], &after[j - 1]);
            best[i * width + j] = MAX(paired, MAX(best[(i - 1) * width + j], best[i * width + j - 1]));
        }
    }
    for (uint32_t i = old.count, j = new.count; i &&j;) {
        if (best[i * width + j] == best[(i - 1) * width + j]) {
            i--;
        } else if (best[i * width + j] == best[i * width + j - 1]) {
            j--;
        } else {
            i--, j--;
            if (same_cost(&before[i], &after[j]) || same_text(&before[i], &after[j]))
                pair(m, old.first + i, new.first + j);
            else
                m->guess[new.first + j] = old.first + i;
        }
    }
    free(best);
}

static struct range lines_after(const struct row *rows, uint32_t count, uint32_t function) {
    struct range range = {function + 1, 0};
    while (range.first + range.count < count && rows[range.first + range.count].kind == ROW_LINE)
        range.count++;
    return range;
}

enum key_part { BY_NAME = 1, BY_TEXT = 2, BY_COST = 4, OF_LINES = 8, IF_DEAR = 16 };

/* Two lines that cost fewer instructions than this may well be equal by chance. */
enum { DEAR_CPU = 256 };

/* False for a row that has no such key. */
static bool make_key(struct buf *key, const struct row *row, unsigned parts) {
    struct cost cost = without_fee(row);
    key->len = 0;
    if (parts & BY_COST)
        buf_put(key, SPAN_OF(cost));
    buf_printf(key, "%d%s\n%s", row->kind, parts & BY_NAME ? row->name : "", parts & BY_TEXT ? row->text : "");
    return (row->kind == ROW_LINE) == !!(parts & OF_LINES) && (*row->text || !(parts & BY_TEXT)) &&
           (row->cost.of[METRIC_CPU] >= DEAR_CPU || !(parts & IF_DEAR));
}

/* Pairs the free rows that have equal keys, in their order. */
static void pair_by(struct matching *m, unsigned parts) {
    struct intern keys = {0};
    struct buf key = {0};
    struct arena scratch = {0};
    uint32_t *first = ARENA_ARRAY(&scratch, uint32_t, m->before_count), /* by key */
        *next = ARENA_ARRAY(&scratch, uint32_t, m->before_count);
    for (uint32_t i = m->before_count; i--;) {
        if (m->taken[i] || !make_key(&key, &m->before[i], parts))
            continue;
        size_t known = keys.keys.len;
        uint32_t number = intern_add(&keys, &scratch, buf_span(&key));
        next[i] = number < known ? first[number] : UNPAIRED;
        first[number] = i;
    }
    for (uint32_t j = 0; j < m->after_count; j++) {
        if (m->partner[j] != UNPAIRED || !make_key(&key, &m->after[j], parts))
            continue;
        uint32_t number = intern_find(&keys, buf_span(&key));
        if (number != INTERN_ABSENT && first[number] != UNPAIRED) {
            pair(m, first[number], j);
            first[number] = next[first[number]];
        }
    }
    buf_free(&key);
    arena_free(&scratch);
}

static void match(struct matching *m) {
    pair_by(m, BY_NAME);
    for (uint32_t j = 0; j < m->after_count; j++)
        if (m->after[j].kind == ROW_FUNCTION && m->partner[j] != UNPAIRED)
            align(m, lines_after(m->before, m->before_count, m->partner[j]), lines_after(m->after, m->after_count, j));
    pair_by(m, OF_LINES | BY_TEXT | BY_COST);
    pair_by(m, OF_LINES | BY_NAME | BY_TEXT);
    pair_by(m, OF_LINES | BY_NAME | BY_COST | IF_DEAR);
    for (uint32_t j = 0; j < m->after_count; j++)
        if (m->partner[j] == UNPAIRED && m->guess[j] != UNPAIRED && !m->taken[m->guess[j]])
            pair(m, m->guess[j], j);
    pair_by(m, OF_LINES | BY_TEXT);
    pair_by(m, OF_LINES | BY_COST);
}

uint64_t change_size(const struct change *change, enum metric metric, enum direction direction) {
    uint64_t before = row_cost(change->before, metric), after = row_cost(change->after, metric);
    if (after > before)
        return direction == SHRUNK ? 0 : after - before;
    return direction == GROWN ? 0 : before - after;
}

bool only_one_has_lines(const struct breakdown *before, const struct breakdown *after) {
    return before && after && breakdown_has_lines(before) != breakdown_has_lines(after);
}

struct filter {
    uint64_t fee_rounding;
    bool only_host_calls;
};

static void add_change(change_list *changes, struct change change, struct filter filter, struct arena *arena) {
    if (filter.only_host_calls && change_row(&change)->kind != ROW_HOST_CALL)
        return;
    if (!same_cost(change.before, change.after) || change_size(&change, METRIC_FEE, EITHER_WAY) > filter.fee_rounding)
        LIST_PUSH(arena, changes, change);
}

change_list changes_between(const struct breakdown *before, const struct breakdown *after, struct arena *arena) {
    struct matching m = {.before = before ? before->rows.items : NULL,
                         .before_count = before ? before->rows.len : 0,
                         .after = after->rows.items,
                         .after_count = after->rows.len};
    m.partner = ARENA_ARRAY(&m.scratch, uint32_t, m.after_count);
    m.guess = ARENA_ARRAY(&m.scratch, uint32_t, m.after_count);
    m.taken = ARENA_ARRAY(&m.scratch, bool, m.before_count);
    for (uint32_t j = 0; j < m.after_count; j++)
        m.partner[j] = m.guess[j] = UNPAIRED;
    match(&m);

    struct filter filter = {before && before->totals[METRIC_CPU] != after->totals[METRIC_CPU] ? FEE_ROUNDING : 0,
                            only_one_has_lines(before, after)};
    change_list changes = {0};
    for (uint32_t j = 0; j < m.after_count; j++)
        add_change(&changes, (struct change){m.partner[j] == UNPAIRED ? NULL : &m.before[m.partner[j]], &m.after[j]},
                   filter, arena);
    for (uint32_t i = 0; i < m.before_count; i++)
        if (!m.taken[i])
            add_change(&changes, (struct change){&m.before[i], NULL}, filter, arena);
    arena_free(&m.scratch);
    return changes;
}
