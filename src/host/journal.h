/* journal.h: keeps the order of what a run does, if its input asks for that. Nothing here charges or raises.
 * h->journal is null when it is off, and then a step costs only the test in JOURNAL. */
#pragma once

#include "host/object.h"

/* JOURNAL(h, event, topics, data) calls journal_event if the journal is on, and else evaluates nothing. */
#define JOURNAL(h, what, ...)                                                                                          \
    do {                                                                                                               \
        if (UNLIKELY((h)->journal))                                                                                    \
            journal_##what(h, ##__VA_ARGS__);                                                                          \
    } while (0)

void journal_start(struct host *h);

/* Puts the steps in the result, with their values as XDR. */
void journal_finish(struct host *h);

/* A step's work is counted from the start of the host function that takes it. A step that the host takes by itself
 * says where it starts, or else has all that was done since the step before. */
void journal_host_call(struct host *h);
void journal_begin(struct host *h);

/* These two have steps inside them, up to journal_return or, for an authorisation, journal_grant. */
void journal_call(struct host *h, const struct hash *contract, val function, struct vals args);
void journal_auth(struct host *h, val address);
void journal_grant(struct host *h);

/* Ends the innermost call. A null result says that it failed with h->error, and so did what is open inside it. */
void journal_return(struct host *h, const val *result);

/* A step on an entry, which has been taken. `kind`, `entry`, the versions and `only_asked` are set. */
void journal_entry(struct host *h, const struct host_step *step);

/* The same on a key of the running contract's instance storage. A value is null if the key has none. */
void journal_instance_read(struct host *h, val key, const val *value, bool only_asked);
void journal_instance_change(struct host *h, val key, const val *old_value, const val *value);

void journal_event(struct host *h, val topics, val data);

/* Takes the arguments of log_from_linear_memory. What they do not name rightly is left out, as the real host does. */
void journal_log(struct host *h, const val *arg);
