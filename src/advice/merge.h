/* merge.h: the findings of many calls, each said once. Two are one if they are of one kind, and have one subject or one
 * line. */
#pragma once

#include "base/intern.h"
#include "profile/merged_finding.h"

/* A zeroed one is empty and ready. */
struct merger {
    merged_findings all;
    struct intern keys;    /* subjects and lines */
    LIST(uint32_t) owners; /* by key: an index into `all` */
    struct intern pairs;   /* a function, alone or with a finding */
    LIST(uint64_t) counts; /* by pair: of calls */
};

/* `function` is "CONTRACT::FUNCTION". It keeps nothing of the arguments. */
void merger_add(struct merger *merger, struct arena *arena, const struct profile *profile, const char *id,
                const char *function);

/* The largest saving first. */
merged_findings merger_finish(const struct merger *merger, struct arena *arena);
