/* rules.h: the rules, a file for each subject, and the run as they see it. */
#pragma once

#include "advice/finding.h"

/* Like findings of one call, such as those of the entries that a loop writes. */
struct heap {
    struct finding largest;
    struct saving saving;
    uint64_t cpu, count;
};

struct scene {
    const struct builder *builder;
    const struct profile *profile;
    const struct host_result *result;
    const struct network_settings *settings;
    struct arena *scratch;

    uint64_t *total_cpu; /* by stack, with all that it calls */
    bool *is_editable;   /* by node of the trace: see scene_is_editable */
    struct intern subjects;
    LIST(struct heap) heaps;
};

/* scene.c */

struct scene scene_of(const struct builder *builder);

/* Whether a node, which may be null, is in a contract that the user can change. A built-in one is not, nor is one with
 * no lines in a call where others have them. */
static inline bool scene_is_editable(const struct scene *scene, const struct trace_node *node) {
    return node && scene->is_editable[node->id];
}

/* The user's innermost line at a node that is not WASM. */
struct place scene_place(const struct scene *scene, const struct trace_node *node);

/* A contract's name, for a message. */
const char *scene_contract(const struct scene *scene, const struct hash *contract);

/* A subject for a key of contract data, or for `inner` in that instance, which is the same for all keys of one case of
 * an enum, and in all contracts that run the same code. `node` is one that used it. */
const char *scene_subject(const struct scene *scene, const struct ledger_key *key, const struct sc_val *inner,
                          const struct trace_node *node);

/* Puts a finding on the heap of its pattern and subject. */
void scene_note(struct scene *scene, struct finding finding);

/* Tells each heap as its largest finding, with the saving of them all and the fact {others}. */
void scene_tell(struct scene *scene);

void advise_on_accesses(struct scene *scene); /* accesses.c */
void advise_on_calls(struct scene *scene);    /* calls.c */
void advise_on_code(struct scene *scene);     /* code.c */
void advise_on_events(struct scene *scene);   /* events.c */
void advise_on_memory(struct scene *scene);   /* memory.c */
void advise_on_rent(struct scene *scene);     /* rent.c */
void advise_on_upload(struct scene *scene);   /* upload.c */
void advise_on_writes(struct scene *scene);   /* writes.c */
