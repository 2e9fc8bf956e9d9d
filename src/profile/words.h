/* words.h: how the steps and the entries speak of contracts, keys and time. Each text is safe, and in the profile's
 * arena. */
#pragma once

#include "profile/builder.h"
#include "profile/story.h"
#include "spec/describe.h"

/* For the values of a contract, which may be null. */
struct wording words_for(const struct builder *builder, const struct hash *contract);

struct profile_party words_party(const struct builder *builder, const struct sc_address *address);

/* The contract whose data an entry is, or the first of the footprint's that runs it as code; else null. */
const struct sc_address *words_owner(const struct builder *builder, const struct ledger_key *key);

/* "persistent Debt(bob) of vault", "code 5c0a81f2 of vault". */
const char *words_key(const struct builder *builder, const struct ledger_key *key, bool in_full);

/* The key of a step on storage, which may be one of instance storage: "instance Admin". It names its contract if that
 * is not the running one, or `in_full`. */
const char *words_step_key(const struct builder *builder, const struct host_step *step, bool in_full);

/* How long that many ledgers take: "35 seconds", "2 hours", "120 days". */
const char *words_duration(const struct builder *builder, uint64_t ledgers);

/* How long an entry has left, if it lives until that ledger. */
const char *words_life(const struct builder *builder, uint32_t live_until);

/* "after ledger 1,200, 2 hours ago", for an entry whose life had ended. */
const char *words_lapse(const struct builder *builder, const struct host_entry *entry);
