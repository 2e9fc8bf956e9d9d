/* sequence.c: cuts the two sequences at landmarks whose deepest hash is unique in both, as patience diff does, and
 * gives each piece its best-scoring alignment. The pieces are short, so the whole takes about linear time. */
#include "align/sequence.h"

/* In cells of the table of scores. */
enum { SMALL_AREA = 32 * 32, MAX_AREA = 256 * 256 };
enum { MAX_CUT_DEPTH = 12, SCORED_ARGUMENTS = 6, LEAST_LIKENESS = SKETCH_SAME / 2 };

enum {
    KEY_SCORE = 2,
    HASH_SCORE = 2,
    HOST_CALL_SCORE = 12,
    INNER_CALL_SCORE = 16,
    KNOWN_CALL_SCORE = 4,
    STREAK_SCORE = 1
};

struct piece {
    const uint32_t *ids;
    size_t len;
};

struct cell {
    int32_t best, paired; /* the score up to here; the same if these two are a pair, else 0 */
};

struct differ {
    struct pairing *pairing;
    const struct node *deployed, *twin;
    struct cell *cells;
    size_t cell_count, pairs;
    enum leniency leniency;
};

unsigned functions_likeness(const struct program *deployed, uint32_t function, const struct program *twin,
                            uint32_t twin_function, bool *is_stub) {
    const struct routine *routine = &deployed->routines[function];
    const struct sketch *wanted = &twin->routines[twin_function].sketch;
    unsigned plain = sketch_likeness(&routine->sketch, wanted), as_stub = 0;
    if (routine->forwards_to != VM_NO_FUNCTION) {
        struct sketch whole = routine->sketch;
        sketch_add(&whole, &deployed->routines[routine->forwards_to].sketch);
        as_stub = sketch_likeness(&whole, wanted);
    }
    *is_stub = as_stub > plain;
    unsigned near = MAX(plain, as_stub);
    return MAX(near, (near + sketch_likeness(&routine->whole, &twin->routines[twin_function].whole)) / 2);
}

bool calls_conflict(const struct pairing *pairing, const struct node *call, const struct node *twin) {
    for (size_t i = 0; call->operand_count == twin->operand_count && i < call->operand_count; i++) {
        const struct node *a = flow_constant(&pairing->deployed, call, i), *b = flow_constant(&pairing->twin, twin, i);
        if (a && b && a->hash[0] != b->hash[0])
            return true;
    }
    return false;
}

/* How many of a call's arguments the twin's call has too. */
static int shared_arguments(const struct pairing *p, const struct node *a, const struct node *b) {
    int shared = 0;
    for (size_t i = 0; i < MIN(a->operand_count, SCORED_ARGUMENTS); i++) {
        const struct node *value = flow_value(&p->deployed, a, i);
        bool found = false;
        for (size_t j = 0; value && !found && j < MIN(b->operand_count, SCORED_ARGUMENTS); j++) {
            const struct node *other = flow_value(&p->twin, b, j);
            found = other && other->hash[0] == value->hash[0] && other->hash[1] == value->hash[1];
        }
        shared += found;
    }
    return shared;
}

/* Of two nodes with the same key; 0 if they may not be a pair. */
static int score(const struct differ *d, const struct node *a, const struct node *b) {
    const struct pairing *p = d->pairing;
    if (a->opcode == VM_CALL && d->leniency < PAIR_CONFLICTING_CALLS && calls_conflict(p, a, b))
        return 0;
    if (node_is_inner_call(a)) {
        unsigned likeness = calls_likeness(p, a, b);
        if (likeness < LEAST_LIKENESS && d->leniency < PAIR_ANY_CALLS)
            return 0;
        return 1 + INNER_CALL_SCORE * likeness * likeness / (SKETCH_SAME * SKETCH_SAME) + shared_arguments(p, a, b) +
               KNOWN_CALL_SCORE * (p->known[b->immediate] == a->immediate);
    }
    int total = a->opcode == VM_CALL ? HOST_CALL_SCORE : KEY_SCORE;
    for (size_t level = 1; level < FLOW_HASHES; level++)
        total += HASH_SCORE * (a->hash[level] == b->hash[level]);
    return total;
}

static int32_t before_pair(const struct cell *diagonal) {
    return MAX(diagonal->best, diagonal->paired ? diagonal->paired + STREAK_SCORE : 0);
}

static void align_best(struct differ *d, struct piece a, struct piece b) {
    size_t width = b.len + 1, count = (a.len + 1) * width;
    if (count > d->cell_count)
        d->cells = arena_alloc(d->pairing->arena, (d->cell_count = 2 * count) * sizeof *d->cells);
    memset(d->cells, 0, width * sizeof *d->cells);
    for (size_t i = 1; i <= a.len; i++) {
        const struct node *node = &d->deployed[a.ids[i - 1]];
        struct cell *row = d->cells + i * width, *above = row - width;
        row[0] = (struct cell){0};
        for (size_t j = 1; j <= b.len; j++) {
            const struct node *other = &d->twin[b.ids[j - 1]];
            int32_t gain = node->hash[0] == other->hash[0] ? score(d, node, other) : 0;
            int32_t paired = gain ? before_pair(&above[j - 1]) + gain : 0;
            row[j] = (struct cell){MAX(paired, MAX(above[j].best, row[j - 1].best)), paired};
        }
    }
    bool in_streak = false;
    for (size_t i = a.len, j = b.len; i > 0 && j > 0;) {
        const struct cell *cell = d->cells + i * width + j;
        /* Of equal tails that it folds into one, wasm-opt keeps the first. */
        bool earlier = cell[-1].best == cell->best;
        if (cell->paired &&
            (in_streak ? cell->paired + STREAK_SCORE > cell->best : cell->paired == cell->best && !earlier)) {
            pairing_join(d->pairing, a.ids[--i], b.ids[--j]);
            d->pairs++;
            in_streak = true;
            continue;
        }
        in_streak = false;
        if (earlier)
            j--;
        else
            i--;
    }
}

struct anchor {
    uint32_t a, b;
    uint32_t previous; /* in the longest rising chain that ends here */
};

struct tally {
    uint32_t hash, a_count, b_count, b;
};

static struct tally *tally_of(struct tally *table, size_t mask, uint32_t hash) {
    size_t slot = hash & mask;
    while ((table[slot].a_count || table[slot].b_count) && table[slot].hash != hash)
        slot = (slot + 1) & mask;
    table[slot].hash = hash;
    return &table[slot];
}

/* Lists the pairs that are unique on both sides, and returns the last of their longest chain in order, or NO_NODE. */
static uint32_t find_anchors(struct differ *d, struct piece a, struct piece b, struct anchor *anchors) {
    size_t size = 1;
    while (size < 2 * (a.len + b.len))
        size *= 2;
    struct tally *table = ARENA_ARRAY(d->pairing->arena, struct tally, size);
    for (size_t i = 0; i < a.len; i++)
        tally_of(table, size - 1, d->deployed[a.ids[i]].hash[FLOW_HASHES - 1])->a_count++;
    for (size_t j = 0; j < b.len; j++) {
        struct tally *tally = tally_of(table, size - 1, d->twin[b.ids[j]].hash[FLOW_HASHES - 1]);
        tally->b_count++;
        tally->b = j;
    }
    uint32_t *ends = ARENA_ARRAY(d->pairing->arena, uint32_t, a.len), longest = 0, count = 0;
    for (size_t i = 0; i < a.len; i++) {
        const struct node *node = &d->deployed[a.ids[i]];
        const struct tally *tally = tally_of(table, size - 1, node->hash[FLOW_HASHES - 1]);
        if (tally->a_count != 1 || tally->b_count != 1 || node_is_inner_call(node) ||
            node->hash[0] != d->twin[b.ids[tally->b]].hash[0])
            continue;
        uint32_t low = 0, high = longest;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            if (anchors[ends[middle]].b < tally->b)
                low = middle + 1;
            else
                high = middle;
        }
        anchors[count] = (struct anchor){i, tally->b, low ? ends[low - 1] : NO_NODE};
        ends[low] = count++;
        longest = MAX(longest, low + 1);
    }
    return longest ? ends[longest - 1] : NO_NODE;
}

static struct piece cut_tail(struct piece *piece, size_t at) {
    struct piece tail = {piece->ids + at, piece->len - at};
    piece->len = at;
    return tail;
}

static void align(struct differ *d, struct piece a, struct piece b, unsigned depth) {
    size_t area = a.len * b.len;
    if (area == 0)
        return;
    struct anchor *anchors = NULL;
    uint32_t last = NO_NODE;
    if (area > SMALL_AREA && depth < MAX_CUT_DEPTH)
        last = find_anchors(d, a, b, anchors = ARENA_ARRAY(d->pairing->arena, struct anchor, a.len));
    if (last != NO_NODE) {
        for (; last != NO_NODE; last = anchors[last].previous) {
            align(d, cut_tail(&a, anchors[last].a + 1), cut_tail(&b, anchors[last].b + 1), depth + 1);
            pairing_join(d->pairing, a.ids[--a.len], b.ids[--b.len]);
            d->pairs++;
        }
        align(d, a, b, depth + 1);
    } else if (area > MAX_AREA) {
        align(d, cut_tail(&a, a.len / 2), cut_tail(&b, b.len / 2), depth + 1);
        align(d, a, b, depth + 1);
    } else {
        align_best(d, a, b);
    }
}

static struct piece free_landmarks(struct arena *arena, const struct flow *flow, bool with_expanded) {
    uint32_t *ids = arena_alloc(arena, flow->nodes.len * sizeof *ids);
    size_t len = 0;
    for (size_t id = 0; id < flow->nodes.len; id++) {
        const struct node *node = &flow->nodes.items[id];
        if (node->is_landmark && node->partner == NO_NODE && (with_expanded || !node->is_expanded))
            ids[len++] = id;
    }
    return (struct piece){ids, len};
}

size_t sequence_pair(struct pairing *pairing, enum leniency leniency) {
    struct differ d = {
        .pairing = pairing, .deployed = pairing->deployed.nodes.items, .twin = pairing->twin.nodes.items};
    d.leniency = leniency;
    align(&d, free_landmarks(pairing->arena, &pairing->deployed, false),
          free_landmarks(pairing->arena, &pairing->twin, leniency != PAIR_KEPT_CALLS), 0);
    return d.pairs;
}
