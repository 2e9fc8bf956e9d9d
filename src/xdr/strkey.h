/* strkey.h: Stellar's text form of keys and addresses (SEP-23): G..., C..., M... and the rest. */
#pragma once

#include "base/buf.h"
#include "xdr/entries.h"

/* Room for the longest, a signed payload, and its terminator. */
struct strkey {
    char text[168];
};

struct strkey strkey_of_address(const struct sc_address *address);
struct strkey strkey_of_account(const struct hash *account_id);
struct strkey strkey_of_contract(const struct hash *contract_id);
struct strkey strkey_of_signer(const struct signer_key *key);

/* Each returns false for text that is not a strkey of a fitting kind with a right checksum. */
bool strkey_to_address(struct span text, struct sc_address *address);
bool strkey_to_signer(struct arena *arena, struct span text, struct signer_key *key);
bool strkey_to_seed(struct span text, struct hash *seed); /* a secret key: S... */

/* Whether text has the length and the letters of a strkey: if it does not parse, it is a typo and not a name. */
bool strkey_resembles(struct span text);
