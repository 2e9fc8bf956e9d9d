/* rehearsal.h: decides whether accounts can stand for the generated addresses of a test's ledger.
 * A job on such a ledger is played twice in silence: as its test would have it, and then with accounts. The real play
 * has accounts if every call ended alike both times. */
#pragma once

#include "tx/run.h"

enum rehearsal_stage { REHEARSE_AS_TEST, REHEARSE_WITH_ACCOUNTS, PLAY_WITH_ACCOUNTS, PLAY_AS_TEST };

/* A zeroed one is ready. */
struct rehearsal {
    enum rehearsal_stage stage;
    bool is_silent; /* the play under way is a rehearsal */

    /* Private. */
    struct arena arena;
    struct contract_ids mocked;
    struct rehearsed {
        LIST(struct rehearsed_call) calls;
        bool finished;
    } plays[2];
    bool has_declared; /* an envelope with its own footprint and signatures, which name the addresses as they are */
    bool says_kept;
};

/* Sets a new world up for the stage. */
void rehearsal_open(struct rehearsal *rehearsal, struct world *world);

/* Notes how a call of a silent play ended. */
void rehearsal_note(struct rehearsal *rehearsal, struct world *world, const struct run *run);

/* Goes on from a silent play. `base` is the ledger that its world was opened on. */
void rehearsal_next(struct rehearsal *rehearsal, struct ledger *base, struct world *world, bool finished);

void rehearsal_free(struct rehearsal *rehearsal);
