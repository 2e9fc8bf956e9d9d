/* openings.h: finds what an account must be given, or must do, before it can make a call. */
#pragma once

#include "search/recipe.h"

/* The contracts at hand that mint as a token does. */
struct tokens {
    LIST(struct token) all;
};

struct tokens tokens_among(struct world *world, address_list addresses, struct arena *arena);

/* Gives the recipe the openings that fund its actor with every token, and let the contract spend those. They are made
 * in the world. */
void openings_fund(struct bench *bench, const struct tokens *tokens, struct recipe *recipe, struct world *world);

/* Gives the recipe the fewest openings with which its first turn succeeds: funds, and at most one of `others`, which
 * are calls that a new account can make. False if there are none such. */
bool openings_find(struct bench *bench, const struct tokens *tokens, move_list others, struct recipe *recipe);
