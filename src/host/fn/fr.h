/* fr.h: metered arithmetic in Fr, the field of scalars of a pairing curve. Contracts hold its elements as u256. */
#pragma once

#include "crypto/pairing.h"
#include "host/fn/crypto.h"

enum { SIZE_FR = 32 };

struct fr {
    enum pairing_name pairing;
    const char *symbol; /* by which a contract names it */
    enum cost_type from_u256, to_u256, add_sub, mul, pow, invert;
};

extern const struct fr fr_bls12_381, fr_bn254;

const struct field *fr_field(const struct fr *fr);

/* Any u256 will do: it is reduced. */
struct element fr_of_val(struct host *h, const struct fr *fr, val u256);
val fr_to_val(struct host *h, const struct fr *fr, struct element a);

struct element fr_add(struct host *h, const struct fr *fr, struct element a, struct element b);
struct element fr_mul(struct host *h, const struct fr *fr, struct element a, struct element b);
struct element fr_pow(struct host *h, const struct fr *fr, struct element a, uint64_t exponent);
