/* endpoint.h: which RPC server to ask, and how. Its headers and the path of its URL may be secrets. */
#pragma once

#include "shell/words.h"

enum { ENDPOINT_TIMEOUT = 30, ENDPOINT_MAX_TIMEOUT = 3600 };

struct endpoint {
    const char *url;
    word_list headers;      /* "Name: value" */
    const char *passphrase; /* null, or that of the network which the server must be on */
    uint64_t timeout;       /* for one request, in seconds */
};

/* Fills in what the endpoint lacks from one of stellar-cli's networks, unless `network` is null, and from
 * STELLAR_RPC_HEADERS. Then checks it. */
bool endpoint_complete(struct endpoint *endpoint, const char *network, struct arena *arena, struct error *error);

/* The host and port, which are all of the URL that may be shown. */
struct span endpoint_host(const struct endpoint *endpoint);

/* What the server wrote, fit for a message: short, safe to print, and without any secret that it repeats. */
const char *endpoint_quote(const struct endpoint *endpoint, struct arena *arena, struct span text);
