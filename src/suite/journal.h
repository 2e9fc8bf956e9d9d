/* journal.h: reads what the recorder (contrib/cargo-test/src/recorder.rs) wrote of one test's thread.
 *
 * A journal is a stream of records in XDR: a kind, the number of an `Env`, and a body as opaque bytes. A value of
 * Stellar's is wrapped as opaque bytes too, which are empty if the recorder could not write it. */
#pragma once

#include "xdr/settings.h"
#include "xdr/xdr.h"

#include <stdio.h>

enum record_kind {
    RECORD_TEST,    /* the first */
    RECORD_ENTRY,   /* changed since the last call */
    RECORD_NATIVE,  /* a Rust type was registered as a contract */
    RECORD_REACHED, /* one of its functions ran, for the first time */
    RECORD_CALL,
    RECORD_CLOSE, /* the `Env` has ended */
};

struct recorded_entry {
    struct ledger_key key;
    struct ledger_entry entry;
    bool exists;
    uint32_t live_until;
    bool is_original; /* it is the snapshot's that the `Env` began from, so any change outranks it */
};

struct recorded_native {
    struct span type;     /* "vault::Vault" */
    struct sc_val what;   /* RECORD_NATIVE: an address, or the hash that it was uploaded under */
    struct span function; /* RECORD_REACHED */
};

/* What native contracts did during a call, in order. */
struct recorded_step {
    enum { NATIVE_ENTER, NATIVE_CALL, NATIVE_LEAVE } kind;
    struct span type, function;       /* entered */
    struct invoke_contract_args call; /* made by the one that was entered last */
    bool tried;
    struct sc_val value; /* left with */
};

struct recorded_call {
    uint32_t number; /* in its test, from 1 */
    struct span file;
    uint32_t line;
    struct ledger_info info;
    LIST(struct soroban_authorization_entry) auths; /* of the last `set_auths` */

    enum { CALL_OF_FUNCTION, CALL_OF_NATIVE_CONSTRUCTOR, CALL_OF_WASM_CONSTRUCTOR } kind;
    struct invoke_contract_args call; /* a WASM constructor's has an address only if the test chose one */
    struct hash code;                 /* a WASM constructor's */
    bool is_readable;

    bool has_ended;                   /* false if the SDK's own limits stopped it */
    struct sc_val outcome;            /* its result, or an SCV_ERROR */
    bool knows_outcome;               /* false for a result that could not be written */
    LIST(struct sc_address) refused;  /* whose authorisation was missing or wrong */
    LIST(struct recorded_step) steps; /* none for a native type that has no constructor */
};

struct record {
    enum record_kind kind;
    uint32_t env;
    struct span body;
};

struct test_journal {
    const char *path;
    const char *package, *program, *test;
    bool is_damaged;

    /* Private. */
    FILE *file;
    struct buf body;
};

/* Close it even if this fails. A journal that is empty, as its test was killed, has no records and an empty name. */
bool test_journal_open(struct test_journal *journal, const char *path, struct arena *arena, struct error *error);

/* Fails if a record was damaged. One that is cut short is only the end: its test was killed. */
bool test_journal_close(struct test_journal *journal, struct error *error);

/* False at the end. The body lasts until the next record. */
bool test_journal_next(struct test_journal *journal, struct record *record);

/* Each reads a record of its kind, and points into its body. False if that is damaged. */
bool record_read_entry(struct test_journal *journal, const struct record *record, struct arena *arena,
                       struct recorded_entry *entry);
bool record_read_native(struct test_journal *journal, const struct record *record, struct arena *arena,
                        struct recorded_native *native);
bool record_read_call(struct test_journal *journal, const struct record *record, struct arena *arena,
                      struct recorded_call *call);

/* The part of a record that the test chose, and that is the same in every run unless it draws random input. */
struct span record_input(const struct record *record);
