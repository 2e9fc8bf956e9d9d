/* player.h: the state of a scenario that is being played, shared by play.c and the steps in steps.c. */
#pragma once

#include "scenario/play.h"
#include "shell/variables.h"
#include "tx/precedent.h"
#include "world/signer.h"

struct player {
    struct play *play;
    struct world *world;  /* null until a step needs it */
    struct arena arena;   /* for the whole scenario */
    struct arena scratch; /* for one step */
    struct error *error;
    const char *folder; /* of the step at hand */
    struct variable_table variables;
    struct intern measured;       /* the names of the measured steps so far */
    struct custom_signer *signer; /* while its value is being expanded */
    struct precedents precedents;
    uint64_t step_count;
    uint64_t spare_seconds; /* that `advance` has passed, and that do not yet make a ledger */
    bool finished;          /* the step of `only` has run */
};

/* `state` is null but for the step that names one. Does nothing if the world is open. */
bool player_open_world(struct player *player, const char *state);

/* Each returns null, or false, on an error. What they make lasts for the step. */
const char *player_word(struct player *player, const char *word);
const char *player_path(struct player *player, const char *word);
bool player_words(struct player *player, word_list words, word_list *expanded);
bool player_secret_words(struct player *player, word_list words, word_list *expanded); /* the others refuse a secret */
bool player_number(struct player *player, const char *word, uint64_t most, uint64_t *number);

/* Plays any step but `repeat` and `end`. */
bool player_step(struct player *player, const struct step *step);
