/* script.h: a search's calls as a user would type them. */
#pragma once

#include "search/recipe.h"

/* With the world's names for addresses. */
argument_texts script_arguments(struct world *world, const struct callee *callee, const struct sc_val *args,
                                struct arena *arena);

/* A step of a scenario. `start` is its first words, such as "measure pay_out". */
const char *script_step(struct world *world, const char *start, const struct callee *callee, const struct sc_val *args,
                        struct arena *arena);

/* The lines of a scenario that makes the recipe's turns. `count` is the word after `repeat`. Empty if the turns differ
 * in more than a scenario can count. */
word_list script_recipe(struct bench *bench, const struct recipe *recipe, const char *count, struct arena *arena);

/* Text that stays as it is in a word of a scenario. */
const char *script_literal(const char *text, struct arena *arena);
