/* digest.h: hashes of values and of names. */
#pragma once

#include "xdr/xdr.h"

/* The SHA-256 of a value's XDR. */
struct hash hash_of_xdr(const struct xdr_type *type, const void *value);

/* 32 bytes that depend only on the two texts. Every key, salt and nonce comes from here. */
struct hash hash_of_name(const char *purpose, struct span name);
