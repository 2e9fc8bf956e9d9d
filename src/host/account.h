/* account.h: classic accounts, as authorisation and the asset contract both need them. */
#pragma once

#include "host/storage.h"
#include "xdr/strkey.h"

/* The errors that the host's own contracts raise, with the type SCE_CONTRACT. */
enum builtin_error {
    BUILTIN_NOT_SUPPORTED = 2,
    BUILTIN_ALREADY_INITIALIZED = 3,
    BUILTIN_AUTHENTICATION = 5,
    BUILTIN_ACCOUNT_MISSING = 6,
    BUILTIN_NEGATIVE_AMOUNT = 8,
    BUILTIN_ALLOWANCE = 9,
    BUILTIN_BALANCE = 10,
    BUILTIN_DEAUTHORIZED = 11,
    BUILTIN_OVERFLOW = 12,
    BUILTIN_TRUSTLINE_MISSING = 13,
    BUILTIN_RESERVE = 14,
    BUILTIN_TOO_MANY_SUBENTRIES = 15,
};

/* A key, a read and a clone. Raises Storage/MissingValue if there is no such account. */
const struct account_entry *account_load(struct host *h, const struct hash *id);

/* A clone of the id, and a new address object. */
val account_address(struct host *h, const struct hash *id);

/* An address object as text, for the cause of an error. It charges nothing. */
#define ADDRESS_TEXT(h, v) (strkey_of_address(object_at(h, v)->address).text)
