/* interface.h: what a world's contracts are, and how they are called. */
#pragma once

#include "spec/arguments.h"
#include "world/world.h"

/* Sets `*instance` to null if there is no such contract. */
bool contract_find(struct world *world, const struct hash *contract_id, const struct sc_contract_instance **instance,
                   struct error *error);

/* The same, but a missing contract is an error. */
const struct sc_contract_instance *contract_require(struct world *world, const struct hash *contract_id,
                                                    struct error *error);

/* An export that the code's spec leaves out takes values of any type, named arg0, arg1 and so on. */
const struct spec *code_spec(struct world *world, const struct hash *code_hash, struct error *error);
const struct spec *contract_spec(struct world *world, const struct hash *contract_id, struct error *error);

/* A reader of arguments that knows the world's names. */
struct argument_reader contract_reader(struct world *world, const struct spec *spec, struct arena *arena,
                                       const char *folder);

/* A call as the user wrote it. */
struct call_text {
    struct hash contract_id;
    const char *function; /* or null, if it is the first of the words */
    word_list words;
    const char *folder;                  /* where the words' paths start; null for the current one */
    bool (*is_option)(const char *word); /* for words from the command line: as an argument_reader has it */
};

/* The function that the call names, and the words that are its arguments. */
const struct sc_spec_function_v0 *call_function(const struct spec *spec, const struct call_text *call, word_list *words,
                                                struct error *error);

bool call_read(struct world *world, const struct call_text *call, struct arena *arena, struct host_function *function,
               struct error *error);
