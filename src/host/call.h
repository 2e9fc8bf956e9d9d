/* call.h: calls a contract. */
#pragma once

#include "host/object.h"

enum call_flags {
    CALL_PLAIN = 0,
    CALL_RESERVED = 1,    /* the host's own call, so the name may start with two underscores */
    CALL_SELF = 2,        /* the running contract may be the one that is called */
    CALL_IF_EXPORTED = 4, /* a missing function gives void */
};

/* `function` is a symbol. The arguments must stay as they are until the call ends. */
val call_contract(struct host *h, const struct hash *contract, val function, struct vals args, unsigned flags);

/* The protocol that a WASM contract was built for. To learn it costs an instantiation. */
uint32_t call_protocol_of(struct host *h, const struct hash *contract);
