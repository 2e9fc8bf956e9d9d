/* recipe.h: a call that is made again and again, with what changes from one turn to the next. */
#pragma once

#include "search/pool.h"

/* What a site of a call's arguments becomes in each turn. */
enum role {
    ROLE_KEEP,
    ROLE_ACTOR, /* the address of whoever makes the turn */
    ROLE_FRESH, /* a value that no earlier turn had */
    ROLE_NEXT,  /* a number that goes up by one from its own value, as the next id does */
    ROLE_LEAP,  /* one that goes up by more than its own value, as a higher bid must */
};

enum { ROLE_SITES = 32 }; /* later sites are kept */

struct move {
    const struct callee *callee;
    struct sc_val args;
    uint8_t roles[ROLE_SITES];
};

typedef LIST(struct move) move_list;

enum actor {
    ACTOR_EACH_NEW, /* a new account for each turn */
    ACTOR_ONE_NEW,  /* one new account for all */
    ACTOR_SAME,     /* the account that the call was seen with */
    ACTOR_COUNT,
};

enum { OPENING_LIMIT = 16 };

struct recipe {
    enum actor actor;
    struct sc_address same;
    const char *stem; /* of the names of new accounts */

    /* What an actor needs before a first turn, such as being given tokens. */
    struct move openings[OPENING_LIMIT];
    size_t opening_count;

    uint32_t wait;    /* the seconds before each turn, for a call that is allowed, or recorded, once in a period */
    struct move call; /* its callee is null to make the openings alone */
};

/* A move's arguments in one turn. New accounts are made in the world. */
struct sc_val move_args(const struct recipe *recipe, const struct move *move, struct world *world, uint32_t turn,
                        struct arena *arena);

/* Makes a turn, and commits the calls that succeed. `run` is left with the last call that was tried, and the caller
 * frees it. With `is_traced`, the recipe's own call has a trace, and is left for the caller to commit. */
bool recipe_turn(struct bench *bench, const struct recipe *recipe, struct world *world, uint32_t turn, bool is_traced,
                 struct run *run);

/* Null if the run of a turn needed no signature but those of new accounts. Otherwise the first other signer. */
const struct sc_address *recipe_insider(const struct recipe *recipe, struct world *world, struct run *run);
