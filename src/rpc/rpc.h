/* rpc.h: calls the methods of a Stellar RPC server, which speaks JSON-RPC 2.0, and reads the members of their results.
 */
#pragma once

#include "rpc/http.h"
#include "xdr/xdr.h"

/* What the server takes in one request. */
enum { RPC_MAX_KEYS = 200, RPC_MAX_KEY = 16 << 10, RPC_MAX_REQUEST = 512 << 10 };

/* `params` is a JSON object, or null. What may pass, such as a busy server, is tried a few times. */
const struct json *rpc_call(struct http *http, const char *method, const char *params, struct arena *arena,
                            struct error *error);

/* Puts the server and the method before an error in a result. Returns false. */
bool rpc_blame(const struct http *http, const char *method, struct error *error);

/* An error names the member. A number may be in quotes. */
bool rpc_u32(const struct json *object, const char *key, uint32_t *number, struct error *error);
bool rpc_u64(const struct json *object, const char *key, uint64_t *number, struct error *error);
bool rpc_bytes(const struct json *object, const char *key, struct arena *arena, struct span *bytes,
               struct error *error);

/* Reads the value at the start of the member. */
bool rpc_xdr(const struct json *object, const char *key, const struct xdr_type *type, struct arena *arena, void *value,
             struct error *error);
