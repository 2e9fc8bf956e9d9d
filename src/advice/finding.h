/* finding.h: what a rule saw, as data. The table in patterns.def says whether it is worth telling, and in what words.
 */
#pragma once

#include "profile/builder.h"

enum pattern {
#define PATTERN(id, ...) PATTERN_##id,
#include "advice/patterns.def"
#undef PATTERN
    PATTERN_COUNT
};

/* A text, or else a number. One with no name is not there. */
struct fact {
    const char *name, *text;
    uint64_t number;
};

enum { FACT_LIMIT = 12 };

struct finding {
    enum pattern pattern;
    const char *subject; /* what it is about, in words that are the same in every call: the fact {subject} */
    struct place place;
    uint64_t cpu;         /* that the pattern takes now; 0 if that is what would be saved */
    struct saving saving; /* its fee leaves out the price of its CPU, which finding_add adds */
    bool recurs;          /* in every such call, so its share is of the fee without rent, which only some pay */
    bool may_be_chance;   /* see profile_finding */
    bool is_near_limit;   /* so it is told whatever its share */
    struct fact facts[FACT_LIMIT];
};

/* Adds it to the profile in its rank, if it saves enough. The profile keeps copies of its texts. */
void finding_add(const struct builder *builder, struct finding finding);

/* Negative if `a` ranks first: by the fee that it saves, then by the CPU. */
int saving_compare(struct saving a, struct saving b);
