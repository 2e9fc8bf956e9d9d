/* sizes.h: the sizes that the real host declares for its own types, on which it bases its charges.
 * They are part of the protocol, and have nothing to do with our structs. */
#pragma once

#define SIZE_PAIR(first, second) ((first) + (second) + 8)
#define SIZE_OPTION(inner) ((inner) + 8)

enum {
    SIZE_VAL = 8,
    SIZE_SHARED = 16, /* a counted pointer */
    SIZE_LIST = 24,   /* the header of a vector, a map, bytes, a string or a symbol */
    SIZE_HOST_ERROR = 16,
    SIZE_OBJECT = 64,
    SIZE_FRAME = 552,
    SIZE_ENGINE_VALUE = 16,
    SIZE_RECORDED_EVENT = SIZE_PAIR(40, 1),
    SIZE_EVENT = 168,

    SIZE_HASH = 32, /* also a contract's or an account's id */
    SIZE_SC_ERROR = 8,
    SIZE_SC_VAL = 96,
    SIZE_SC_MAP_ENTRY = 192,
    SIZE_ADDRESS = 48,
    SIZE_NONCE_KEY = 33,
    SIZE_EXECUTABLE = 72,
    SIZE_INSTANCE = 96,
    SIZE_ASSET = 45,
    SIZE_CONTRACT_ID_PREIMAGE = 80,
    SIZE_CREATE_CONTRACT_ARGS = 176,
    SIZE_AUTHORIZATION_ENTRY = 384,

    SIZE_LEDGER_KEY = 152,
    SIZE_ACCOUNT_KEY = 32,
    SIZE_TRUSTLINE_KEY = 77,
    SIZE_CODE_KEY = 36,
    SIZE_DURABILITY = 4,
    SIZE_LEDGER_ENTRY = 288,
    SIZE_LEDGER_ENTRY_EXT = 33,
    SIZE_LAZY_ENTRY = 32,
    SIZE_ACCOUNT_ENTRY = 216,
    SIZE_TRUSTLINE_ENTRY = 128,
    SIZE_SIGNER = 72,
    SIZE_SPONSOR = 33,
    SIZE_COST_INPUTS = 40,

    /* An entry of each kind of map. */
    SIZE_MAP_ENTRY = SIZE_PAIR(SIZE_VAL, SIZE_VAL),
    SIZE_RESTORED_ENTRY = SIZE_PAIR(SIZE_SHARED, 0),
    SIZE_FOOTPRINT_ENTRY = SIZE_PAIR(SIZE_SHARED, 1),
    SIZE_STORAGE_ENTRY = SIZE_PAIR(SIZE_SHARED, SIZE_OPTION(SIZE_PAIR(SIZE_SHARED, SIZE_OPTION(4)))),
};
