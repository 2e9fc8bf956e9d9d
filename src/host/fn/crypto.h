/* crypto.h: what the cryptographic host functions share, with each other and with the rest of the host. */
#pragma once

#include "host/fn/functions.h"

/* How they all refuse their input. */
#define CRYPTO_REFUSE(h, ...) host_raise(h, SCE_CRYPTO, SCEC_INVALID_INPUT, __VA_ARGS__)

/* Refuses bytes that are not `size` long, and charges nothing. `what` names them in the cause. */
const uint8_t *crypto_expect_size(struct host *h, struct span bytes, size_t size, const char *what);
