/* accesses.c: a key that one call of a contract reads, writes or extends again and again. */
#include "advice/rules.h"
#include "profile/share.h"
#include "profile/words.h"

enum { LEAST_TIMES = 3 };

/* The reads of a key, its writes and deletions, or its extensions. */
struct repeats {
    uint64_t times, cpu;
    const struct host_step *last;
};

struct accesses {
    struct repeats reads, writes, extensions;
};

/* The extension of a contract's code is part of its instance's. */
static bool is_access(const struct scene *scene, const struct host_step *step) {
    return step->kind >= HOST_STEP_READ && step->kind <= HOST_STEP_EXTEND &&
           scene->result->entries.items[step->entry].key->type == CONTRACT_DATA &&
           step->node->kind == TRACE_HOST_FUNCTION && scene_is_editable(scene, step->node);
}

/* An access costs more than its host call: the SDK makes the key, and converts the value. So this climbs to the SDK's
 * function that the user called. Code with no lines is climbed while its functions have no other accesses under them,
 * and run as often as this one. `counts` is by stack. */
static uint32_t stack_of_access(const struct scene *scene, const struct host_step *step, const uint64_t *counts) {
    const struct profile *profile = scene->profile;
    uint32_t stack = scene->builder->stack_of[step->node->id];
    for (uint32_t parent; (parent = profile->stacks.items[stack].parent) != PROFILE_ROOT; stack = parent) {
        const struct profile_function *function = &profile->functions.items[profile->stacks.items[parent].function];
        bool is_wrapper = function->kind == WORK_OWN && !profile->lines.len && counts[parent] == counts[stack] &&
                          function->calls >= MAX(counts[stack], 2);
        if (function->kind != WORK_SDK && !is_wrapper)
            break;
    }
    return stack;
}

static void note(struct scene *scene, const struct accesses *accesses) {
    const struct repeats *reads = &accesses->reads, *writes = &accesses->writes, *extensions = &accesses->extensions;
    if (MAX(MAX(reads->times, writes->times), extensions->times) < LEAST_TIMES)
        return;
    enum pattern pattern = writes->times > 1 ? PATTERN_REWRITE : reads->times > 1 ? PATTERN_REREAD : PATTERN_REEXTEND;
    const struct host_step *step = (writes->times > 1 ? writes : reads->times > 1 ? reads : extensions)->last;
    const struct ledger_key *key = scene->result->entries.items[step->entry].key;
    uint64_t cpu = reads->cpu + writes->cpu + extensions->cpu;
    uint64_t needed = share_of(reads->cpu, 1, reads->times) + share_of(writes->cpu, 1, writes->times) +
                      share_of(extensions->cpu, 1, extensions->times);
    scene_note(scene, (struct finding){pattern, scene_subject(scene, key, step->subject, step->node),
                                       scene_place(scene, step->node), cpu, .saving.cpu = cpu - needed,
                                       .facts = {{"key", .text = words_step_key(scene->builder, step, false)},
                                                 {"bound", .text = scene->result->journal.omitted ? "at least " : ""},
                                                 {"reads", .number = reads->times},
                                                 {"extensions", .number = extensions->times},
                                                 {"writes", .number = writes->times}}});
}

/* How many of the journal's accesses are under each stack. */
static const uint64_t *count_accesses(const struct scene *scene) {
    const struct host_journal *journal = &scene->result->journal;
    uint64_t *counts = ARENA_ARRAY(scene->scratch, uint64_t, scene->profile->stacks.len);
    for (const struct host_step *step = journal->steps.items; step < LIST_END(journal->steps); step++)
        if (is_access(scene, step))
            counts[scene->builder->stack_of[step->node->id]]++;
    for (size_t i = scene->profile->stacks.len; --i;)
        counts[scene->profile->stacks.items[i].parent] += counts[i];
    return counts;
}

/* The accesses of a stack share its cost equally, so those that a long journal keeps stand for the others too. */
void advise_on_accesses(struct scene *scene) {
    const struct host_journal *journal = &scene->result->journal;
    const uint64_t *counts = count_accesses(scene);
    LIST(size_t) calls = {0}; /* by depth: the step of the latest call */
    LIST(struct accesses) all = {0};
    struct intern keys = {0};
    struct buf key = {0};
    for (size_t i = 0; i < journal->steps.len; i++) {
        const struct host_step *step = &journal->steps.items[i];
        while (calls.len <= step->depth)
            LIST_PUSH(scene->scratch, &calls, 0);
        if (step->kind == HOST_STEP_CALL)
            calls.items[step->depth] = i;
        if (!is_access(scene, step) || !step->depth)
            continue;
        key.len = 0;
        size_t where[] = {calls.items[step->depth - 1], step->entry};
        buf_put(&key, SPAN_OF(where));
        if (step->subject)
            xdr_write(&xdr_sc_val, step->subject, &key);
        uint32_t index = intern_add(&keys, scene->scratch, buf_span(&key));
        if (index == all.len)
            LIST_PUSH(scene->scratch, &all, (struct accesses){0});
        struct accesses *accesses = &all.items[index];
        struct repeats *repeats = step->kind == HOST_STEP_READ     ? &accesses->reads
                                  : step->kind == HOST_STEP_EXTEND ? &accesses->extensions
                                                                   : &accesses->writes;
        uint32_t stack = stack_of_access(scene, step, counts);
        *repeats = (struct repeats){repeats->times + 1, repeats->cpu + scene->total_cpu[stack] / counts[stack], step};
    }
    buf_free(&key);
    for (size_t i = 0; i < all.len; i++)
        note(scene, &all.items[i]);
}
