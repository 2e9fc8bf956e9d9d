/* http.h: posts requests to an endpoint, through the program of src/http. */
#pragma once

#include "http/protocol.h"
#include "rpc/endpoint.h"

#include <stdio.h>
#include <sys/types.h>

struct http {
    const struct endpoint *endpoint;
    pid_t child; /* started by the first request */
    int socket;
    FILE *replies;
};

struct http_reply {
    unsigned long status, retry_after; /* the second is in seconds, or 0 */
    struct span body;
};

/* `request` is one line of JSON. Fails only if the program does: trouble on the network is a status. */
bool http_post(struct http *http, struct span request, struct arena *arena, struct http_reply *reply,
               struct error *error);

void http_close(struct http *http);
