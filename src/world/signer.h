/* signer.h: how a custom account signs: by a value with ed25519 signatures in it, or by another program. */
#pragma once

#include "world/world.h"

#define CHECK_AUTH "__check_auth"

enum { SIGNER_OUTPUT_LIMIT = 1 << 20 };

/* Room in a signer's value for one account's signature of the payload, in hex. */
struct signature_slot {
    size_t offset;
    struct hash seed;
};

struct custom_signer {
    const char *value; /* typed as __check_auth's signature; null if a program signs */
    LIST(struct signature_slot) slots;
    word_list command;
    const char *folder; /* where the program runs; null for the current one */
};

/* Adds the value of `account.key` or `account.signature` to `out`. A signature becomes a slot of `signer`, and is an
 * error if that is null. */
bool signer_put_field(struct world *world, struct custom_signer *signer, struct span account, struct span field,
                      struct buf *out, struct error *error);

/* From now on the contract signs in this way. What `signer` points to must live as long as the world. */
bool signer_set(struct world *world, const struct hash *contract_id, const struct custom_signer *signer,
                struct error *error);

bool signer_is_set(const struct world *world, const struct hash *contract_id);

bool signer_sign(struct world *world, const struct hash *contract_id, const struct hash *payload, struct arena *arena,
                 struct sc_val *signature, struct error *error);
