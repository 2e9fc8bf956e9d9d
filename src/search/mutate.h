/* mutate.h: makes values of a contract's types, and changes them at random. */
#pragma once

#include "search/pool.h"

/* A spec may describe a value that is larger than any memory. */
enum { MUTATION_MEMORY_LIMIT = 32 << 20 };

struct mutator {
    struct bench *bench;
    struct world *world; /* that new accounts are made in */
    const struct callee *callee;
    struct pool *pool;
    struct arena *arena; /* for the values */
    bool is_plain;       /* it makes small values with new accounts, and draws nothing */
    uint32_t guests;     /* that a plain one has used */
};

struct sc_val value_make(struct mutator *mutator, const struct sc_spec_type_def *type);

/* Sets what site_size gives, as far as a transaction has room. New items of a list differ from each other. */
void site_resize(struct mutator *mutator, struct site site, wide size);

/* Gives a list's new length to the other lists among the arguments that had its old one, as a function that takes
 * accounts and amounts wants. False if there are none. */
bool match_lengths(struct mutator *mutator, struct sc_val *args, struct site list, wide old_length);

/* Makes one change to a callee's arguments. The caller tidies them. */
void mutate(struct mutator *mutator, struct sc_val *args);
