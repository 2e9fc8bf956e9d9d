/* snapshot.h: reads and writes the Soroban SDK's snapshots of a ledger. */
#pragma once

#include "ledger/ledger.h"

enum { SNAPSHOT_SIZE_LIMIT = 512 << 20 };

/* What the user should be told about a snapshot: a line each, without "warning: ". */
struct snapshot_warnings {
    LIST(const char *) lines;
};

/* Reads a ledger or test snapshot of any SDK, plain or gzipped, into the ledger: its header, its entries, and the
 * settings among them. `info.protocol_version` stays as the file has it. Warnings live in the ledger's arena. */
bool snapshot_load(struct ledger *ledger, const char *path, struct snapshot_warnings *warnings, struct error *error);

/* The same from text, which must outlive the ledger. Messages call it `name`. */
bool snapshot_parse(struct ledger *ledger, const char *name, struct span text, struct snapshot_warnings *warnings,
                    struct error *error);

/* Writes the whole ledger as a snapshot for the SDK of that protocol. */
bool snapshot_write(struct ledger *ledger, uint32_t protocol, struct buf *out, struct error *error);

/* Writes only the entries under `keys`, and the cost parameters and other settings that are in force. */
bool snapshot_write_case(struct ledger *ledger, struct ledger_keys keys, struct buf *out, struct error *error);

/* The keys of a snapshot's header, and where each is in a struct ledger_info. The last has no name. */
extern const struct snapshot_field {
    const char *name;
    const struct xdr_type *type;
    size_t offset;
} snapshot_header[];
