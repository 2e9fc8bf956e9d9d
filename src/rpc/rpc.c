/* rpc.c: one request at a time, with bounded retries. */
#include "rpc/rpc.h"

#include "base/encoding.h"

#include <inttypes.h>
#include <time.h>

enum { TRIES = 4, FIRST_PAUSE_MS = 250, MAX_RETRY_AFTER = 20 };

struct attempt {
    struct http_reply reply;
    bool may_pass;
};

static bool status_may_pass(unsigned long status) {
    return status == HTTP_INTERRUPTED || status == 408 || status == 429 || status == 500 ||
           (status >= 502 && status <= 504);
}

/* The server ran out of time, has a full queue, or failed inside. */
static bool code_may_pass(int64_t code) {
    return code == -32001 || code == -32098 || code == -32003 || code == -32603;
}

static const char *advice(unsigned long status) {
    if (status == 401 || status == 403)
        return "; if the provider wants a key, give it with --rpc-header";
    if (status >= 300 && status < 400)
        return "; redirections are not followed, so give the URL that it leads to";
    return status == 200 || status == 404 || status == 405 ? "; check that the URL is that of a Stellar RPC server"
                                                           : "";
}

static const struct json *try_once(struct http *http, struct span request, struct arena *arena, struct attempt *attempt,
                                   struct error *error) {
    const struct http_reply *reply = &attempt->reply;
    if (!http_post(http, request, arena, &attempt->reply, error))
        return NULL;
    attempt->may_pass = status_may_pass(reply->status);
    if (reply->status <= HTTP_INTERRUPTED) {
        error_set(error, "%.*s", SPAN_ARGS(reply->body));
        return NULL;
    }
    const struct json *json = json_parse(arena, reply->body, error);
    const struct json *result = json_get(json, "result"), *failure = json_get(json, "error");
    int64_t code;
    if (json_to_i64(json_get(failure, "code"), &code)) {
        attempt->may_pass |= code_may_pass(code);
        error_set(error, "error %" PRId64 ": %s%s", code,
                  endpoint_quote(http->endpoint, arena, json_text(json_get(failure, "message"))),
                  reply->status == 200 ? "" : advice(reply->status));
    } else if (reply->status != 200) {
        error_set(error, "HTTP status %lu%s", reply->status, advice(reply->status));
    } else if (!json_is(result, JSON_OBJECT)) {
        error_set(error, "the reply is not a result in JSON-RPC%s", advice(reply->status));
    } else {
        return result;
    }
    return NULL;
}

const struct json *rpc_call(struct http *http, const char *method, const char *params, struct arena *arena,
                            struct error *error) {
    const char *request = arena_printf(arena, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\"%s%s}", method,
                                       params ? ",\"params\":" : "", params ? params : "");
    for (int tries = 1;; tries++) {
        struct attempt attempt = {0};
        const struct json *result = try_once(http, span_of_text(request), arena, &attempt, error);
        if (result)
            return result;
        unsigned long retry_after = attempt.reply.retry_after;
        if (!attempt.may_pass || tries == TRIES || retry_after > MAX_RETRY_AFTER) {
            if (retry_after > MAX_RETRY_AFTER)
                error_prefix(error, "the server asks for a wait of %lu seconds", retry_after);
            rpc_blame(http, tries > 1 ? arena_printf(arena, "%s, tried %d times", method, tries) : method, error);
            return NULL;
        }
        long pause = MAX(FIRST_PAUSE_MS << (tries - 1), (long)retry_after * 1000);
        struct timespec left = {pause / 1000, pause % 1000 * 1000000};
        while (nanosleep(&left, &left) != 0) /* the line of progress interrupts it */
            continue;
    }
}

bool rpc_blame(const struct http *http, const char *method, struct error *error) {
    return error_prefix(error, "%.*s: %s", SPAN_ARGS(endpoint_host(http->endpoint)), method);
}

bool rpc_u64(const struct json *object, const char *key, uint64_t *number, struct error *error) {
    return json_to_u64(json_get(object, key), number) || error_set(error, "the reply has no number \"%s\"", key);
}

bool rpc_u32(const struct json *object, const char *key, uint32_t *number, struct error *error) {
    uint64_t wide = 0;
    bool ok = rpc_u64(object, key, &wide, error);
    *number = (uint32_t)wide;
    return ok && (wide <= UINT32_MAX || error_set(error, "the reply's \"%s\" is out of range", key));
}

bool rpc_bytes(const struct json *object, const char *key, struct arena *arena, struct span *bytes,
               struct error *error) {
    const struct json *text = json_get(object, key);
    return (json_is(text, JSON_STRING) && base64_read(arena, text->text, bytes)) ||
           error_set(error, "the reply has no \"%s\" in base64", key);
}

bool rpc_xdr(const struct json *object, const char *key, const struct xdr_type *type, struct arena *arena, void *value,
             struct error *error) {
    struct span bytes = {0};
    return rpc_bytes(object, key, arena, &bytes, error) &&
           (xdr_read_next(type, arena, &bytes, value, error) || error_prefix(error, "the reply's \"%s\"", key));
}
