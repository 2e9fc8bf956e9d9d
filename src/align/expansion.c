/* expansion.c: what was foretold is not always so, and hardly ever under other flags than stellar-cli's. A first search
 * expands many callees at once, and goes on through wrappers whose expansion does not help by itself. A second one
 * tries the callees that are still in doubt, one at a time. */
#include "align/expansion.h"

#include "align/match.h"
#include "base/intern.h"

enum { MAX_REVISIONS = 6, MAX_TRIALS = 24 };

/* A callee is taken for inlined if its partner lacks a fifth of it, and the unexplained code is a third of that. */
enum { LEAST_EXCESS = 5, MAX_SHRINKING = 3 };

/* wasm-opt removes code far more often than it makes some up. */
enum { DEPLOYED_WEIGHT = 3 };

enum { SURE_LIKENESS = SKETCH_SAME * 3 / 4 };

typedef LIST(uint32_t) function_list;

/* What a pairing leaves unexplained. */
struct misfit {
    size_t deployed; /* its landmarks with no partner, weighed as a sketch weighs them */
    size_t total;    /* also the twin's, which wasm-opt may have removed, and calls of functions that are not alike */
};

static struct misfit misfit_of(const struct pairing *p) {
    struct misfit misfit = {0};
    for (size_t id = 0; id < p->deployed.nodes.len; id++) {
        const struct node *node = &p->deployed.nodes.items[id];
        if (node->is_landmark && node->partner == NO_NODE)
            misfit.deployed += node->opcode == VM_CALL ? CALL_WEIGHT : 1;
        else if (node_is_inner_call(node))
            misfit.total += CALL_WEIGHT * DEPLOYED_WEIGHT *
                            (SKETCH_SAME - calls_likeness(p, node, &p->twin.nodes.items[node->partner])) / SKETCH_SAME;
    }
    for (size_t id = 0; id < p->twin.nodes.len; id++) {
        const struct node *node = &p->twin.nodes.items[id];
        if (!node_is_alone(node))
            continue;
        /* A body that is gone is no better explained by folding it back into a call that is gone too. */
        const struct routine *callee = node_is_inner_call(node) ? &p->twin.program->routines[node->immediate] : NULL;
        misfit.total += 1 + (callee && callee->likely_inlined ? callee->sketch.total : 0);
    }
    misfit.total += DEPLOYED_WEIGHT * misfit.deployed;
    return misfit;
}

struct guess {
    struct pairing pairing;
    struct misfit misfit;
};

struct search {
    struct expander *expander;
    struct arena *arena;
    uint32_t function, twin_function;
    struct guess best;
    function_list changed; /* the callees whose side was changed, in order */
};

static struct guess make_guess(struct search *s) {
    struct expander *e = s->expander;
    struct arena *arena = ARENA_NEW(s->arena, struct arena);
    struct pairing p = {arena, flow_of(arena, e->deployed, s->function, NULL, 0), .known = e->known};
    p.twin = flow_of(arena, e->twin, s->twin_function, e->expand, 8 * p.deployed.nodes.len + 1000);
    match_landmarks(&p);
    e->work += p.deployed.nodes.len + p.twin.nodes.len;
    return (struct guess){p, misfit_of(&p)};
}

/* Keeps the better of a guess and the best so far, and frees the other. Returns whether the guess was better. */
static bool compete(struct search *s, struct guess guess) {
    bool is_better = guess.misfit.total < s->best.misfit.total;
    arena_free(is_better ? s->best.pairing.arena : guess.pairing.arena);
    if (is_better)
        s->best = guess;
    return is_better;
}

static void change_side(struct search *s, uint32_t callee) {
    s->expander->expand[callee] = !s->expander->expand[callee];
    LIST_PUSH(s->arena, &s->changed, callee);
}

/* Undoes all but the first so many changes. */
static void undo(struct search *s, size_t kept) {
    while (s->changed.len > kept) {
        bool *expand = &s->expander->expand[s->changed.items[--s->changed.len]];
        *expand = !*expand;
    }
}

/* How much of a twin's callee the deployed callee that it was paired with, if any, leaves over. */
static size_t excess_of(const struct pairing *p, const struct node *call) {
    size_t total = p->twin.program->routines[call->immediate].sketch.total;
    if (call->partner == NO_NODE)
        return total;
    const struct routine *other = &p->deployed.program->routines[p->deployed.nodes.items[call->partner].immediate];
    return other->forwards_to != VM_NO_FUNCTION ? 0 : total - MIN(total, other->sketch.total);
}

/* Expands the callees that the unexplained code could hold, and no longer those whose calls are still there. It changes
 * none twice. Returns whether it changed any. */
static bool revise(struct search *s, const struct pairing *p, size_t unexplained) {
    size_t before = s->changed.len;
    for (const struct node *call = p->twin.nodes.items; call < LIST_END(p->twin.nodes); call++) {
        if (!node_is_inner_call(call))
            continue;
        const struct routine *callee = &p->twin.program->routines[call->immediate];
        size_t excess = excess_of(p, call);
        bool is_gone =
            call->partner == NO_NODE || (excess >= CALL_WEIGHT && LEAST_EXCESS * excess >= callee->sketch.total);
        bool is_wrong = call->is_expanded ? call->partner != NO_NODE
                                          : unexplained && is_gone && excess <= MAX_SHRINKING * unexplained;
        if (is_wrong && s->expander->expand[call->immediate] == callee->likely_inlined)
            change_side(s, call->immediate);
    }
    return s->changed.len > before;
}

static void revise_in_rounds(struct search *s) {
    size_t kept = 0;
    bool has_changed = revise(s, &s->best.pairing, s->best.misfit.deployed);
    for (int round = 0; round < MAX_REVISIONS && has_changed; round++) {
        struct guess guess = make_guess(s);
        size_t made = s->changed.len;
        const struct guess *better = guess.misfit.total < s->best.misfit.total ? &guess : &s->best;
        has_changed = revise(s, &guess.pairing, better->misfit.deployed);
        kept = compete(s, guess) ? made : kept;
    }
    undo(s, kept);
}

/* The callees that may be on the wrong side: one that is expanded but mostly not found, and one that is called but has
 * no partner that is much like it. */
static function_list doubtful_callees(const struct pairing *p) {
    const struct node *twin = p->twin.nodes.items;
    struct {
        uint32_t landmarks, alone;
    } *bodies = arena_calloc(p->arena, p->twin.nodes.len, sizeof *bodies);
    function_list callees = {0};
    for (size_t id = p->twin.nodes.len; id-- > 0;) {
        const struct node *node = &twin[id];
        if (node->inlining != NO_NODE) {
            bodies[node->inlining].landmarks += node->is_expanded ? bodies[id].landmarks : node->is_landmark;
            bodies[node->inlining].alone += node->is_expanded ? bodies[id].alone : node_is_alone(node);
        }
        if (!node_is_inner_call(node))
            continue;
        const struct node *partner = node->partner == NO_NODE ? NULL : &p->deployed.nodes.items[node->partner];
        if (node->is_expanded ? partner || 4 * bodies[id].alone > bodies[id].landmarks
                              : !partner || calls_likeness(p, partner, node) < SURE_LIKENESS)
            LIST_PUSH(p->arena, &callees, node->immediate);
    }
    return callees;
}

/* A wrong side can hide behind a pair of calls that look alike, as a wrapper and what it wraps do. Only trying the
 * other side shows it. */
static void try_singly(struct search *s) {
    struct intern tried = {0};
    function_list callees = doubtful_callees(&s->best.pairing);
    while (callees.len > 0 && tried.keys.len < MAX_TRIALS && s->best.misfit.total > 0) {
        uint32_t callee = callees.items[--callees.len];
        size_t count = tried.keys.len, kept = s->changed.len;
        if (intern_add(&tried, s->arena, SPAN_OF(callee)) < count)
            continue;
        change_side(s, callee);
        if (compete(s, make_guess(s)))
            callees = doubtful_callees(&s->best.pairing);
        else
            undo(s, kept);
    }
}

struct pairing expansion_settle(struct expander *expander, struct arena *scratch, uint32_t function,
                                uint32_t twin_function) {
    struct search s = {expander, scratch, function, twin_function, .changed = {0}};
    s.best = make_guess(&s);
    revise_in_rounds(&s);
    try_singly(&s);
    undo(&s, 0);
    return s.best.pairing;
}
