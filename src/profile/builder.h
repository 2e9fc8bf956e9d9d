/* builder.h: the steps of profile_build, in their order, and what they share. */
#pragma once

#include "host/host.h"
#include "profile/tables.h"

/* What one node of the trace spent on one stack. */
struct portion {
    uint32_t node, stack;
    uint64_t cpu, mem;
};

/* Who pays for something that the network bills apart from CPU: a stack, on behalf of an entry, at a turn of the run.
 */
struct payer {
    uint32_t stack;
    uint32_t entry; /* or PROFILE_NONE */
    uint32_t turn;  /* or 0 */
};

struct outlay {
    struct payer payer;
    enum metric metric;
    uint64_t amount;
    bool is_rent;
};

struct builder {
    const struct profile_input *input;
    struct profile *profile;
    struct tables tables;
    struct arena *arena, *scratch;

    struct routine_cache *cache;  /* the input's, or one for this profile alone */
    uint32_t *stack_of;           /* by node of the trace, but not for WASM nodes */
    struct upload_shares *upload; /* upload.h; null but for an upload that succeeded */
    uint32_t failure_stack;       /* the root if the call did not fail */
    LIST(uint64_t) avoidable; /* by stack, and may end early: the skipped CPU that is in WASM functions of the user's */
    LIST(struct portion) portions; /* only if the trace has a timeline */
    LIST(struct outlay) outlays;   /* those that have an entry or a turn */
};

/* profile.c: takes all the steps, and leaves the builder for others to read until tables_end. */
void builder_run(struct builder *builder, const struct profile_input *input, struct arena *arena);

/* answer.c: the host's answer, and the caller's words. */
void builder_copy_answer(struct builder *builder);

/* attribute.c: the stacks with their CPU, memory and host calls; calls and hits; the stack of a failure. */
void builder_attribute_trace(struct builder *builder);

/* resources.c: the resources against their limits, the fee, and the rest of the stacks' metrics. */
void builder_attribute_resources(struct builder *builder);

/* deployment.c: if the transaction uploads code or creates a contract, says so. For an upload it calls upload.c, which
 * moves the fee and the written bytes to the parts of the module. */
void builder_describe_deployment(struct builder *builder);
void builder_share_upload(struct builder *builder, const struct ledger_entry *entry);

/* After tables_summarise. */
void builder_list_entries(struct builder *builder);       /* entries.c */
void builder_tell_steps(struct builder *builder);         /* steps.c */
void builder_name_missing_keys(struct builder *builder);  /* missing.c */
void builder_sum_host_functions(struct builder *builder); /* answer.c */
void builder_read_sources(struct builder *builder);       /* source_text.c */
void builder_make_timeline(struct builder *builder);      /* timeline.c */

/* profile.c: for all the steps. */

/* The assumption on how much of the CPU was placed through a twin, or null. */
const char *profile_inference_note(const struct profile *profile, struct arena *arena);

/* A deployment never is, since its upload and its creation are joined by their entries. */
static inline bool builder_is_brief(const struct builder *builder) {
    return builder->input->view.only_costs && builder->input->result->ok && !builder->profile->deployment;
}

/* Adds a line to the assumptions, unless they have it. */
void builder_assume(struct builder *builder, const char *text);

/* A stack for work that no node of the trace stands for, directly on the root. */
uint32_t builder_root_work(struct builder *builder, const char *name);

/* The innermost line of the user's on a stack. Without one, the start of their innermost function, if that is known. */
struct place builder_own_place(const struct builder *builder, uint32_t stack);
