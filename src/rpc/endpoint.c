/* endpoint.c: named networks, and the care of secrets. No message here repeats a URL or a header. */
#include "rpc/endpoint.h"

#include "base/file.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/toml.h"
#include "rpc/config.h"

#include <ctype.h>
#include <strings.h>
#include <unistd.h>

enum { NETWORK_FILE_LIMIT = 1 << 20, QUOTE_WIDTH = 200 };

/* Those that stellar-cli knows without a file. */
static const struct {
    const char *name, *url, *passphrase;
} built_in[] = {
    {"mainnet", NULL, "Public Global Stellar Network ; September 2015"},
    {"testnet", "https://soroban-testnet.stellar.org", "Test SDF Network ; September 2015"},
    {"futurenet", "https://rpc-futurenet.stellar.org", "Test SDF Future Network ; October 2022"},
    {"local", "http://localhost:8000/rpc", "Standalone Network ; February 2017"},
};

static const char *string_of(struct arena *arena, const struct json *json) {
    return json_is(json, JSON_STRING) ? arena_text(arena, json->text) : NULL;
}

static bool read_file(struct endpoint *named, const char *path, struct arena *arena, struct error *error) {
    struct span text;
    if (!file_read_text(arena, path, NETWORK_FILE_LIMIT, &text, error))
        return false;
    const struct json *file = toml_parse(arena, text, error), *headers = json_get(file, "rpc_headers");
    if (!file)
        return error_prefix(error, "%s", path);
    named->url = string_of(arena, json_get(file, "rpc_url"));
    named->passphrase = string_of(arena, json_get(file, "network_passphrase"));
    bool pairs = !headers || json_is(headers, JSON_ARRAY);
    JSON_EACH(pair, headers) {
        const char *name = string_of(arena, json_at(pair, 0)), *value = string_of(arena, json_at(pair, 1));
        pairs = pairs && name && value && pair->len == 2;
        if (pairs)
            LIST_PUSH(arena, &named->headers, arena_printf(arena, "%s: %s", name, value));
    }
    return pairs || error_set(error, "%s: line %zu: rpc_headers must be a list of [\"name\", \"value\"]", path,
                              json_line(text, headers));
}

static bool look_up(struct endpoint *named, const char *name, struct arena *arena, struct error *error) {
    if (strchr(name, '/'))
        return error_set(error, "--network takes a name, such as testnet; a URL goes in --rpc-url");
    const char *path = stellar_config_path(arena, arena_printf(arena, "network/%s.toml", name));
    if (path && access(path, F_OK) == 0)
        return read_file(named, path, arena, error);
    struct suggestion best = {.typed = span_of_text(name)};
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        suggest_offer(&best, span_of_text(built_in[i].name));
        if (strcasecmp(name, built_in[i].name) == 0) {
            *named = (struct endpoint){.url = built_in[i].url, .passphrase = built_in[i].passphrase};
            return true;
        }
    }
    return error_set(error, "--network: `%.80s` is not among those that `stellar network ls` lists%s", name,
                     suggest_text(&best));
}

static bool has_control_character(const char *text) {
    while (*text && (*text == '\t' || !iscntrl((unsigned char)*text)))
        text++;
    return *text;
}

static struct span header_value(const char *header) {
    return text_trim(span_of_text(strchr(header, ':') + 1));
}

/* Gives it the usual spacing. */
static bool check_header(const char **header, struct arena *arena) {
    const char *text = arena_text(arena, text_trim(span_of_text(*header))), *end = text;
    while (isalnum((unsigned char)*end) || (*end && strchr("!#$%&'*+-.^_`|~", *end)))
        end++;
    if (end == text || end[strspn(end, " \t")] != ':' || !header_value(text).len || has_control_character(text))
        return false;
    *header = arena_printf(arena, "%.*s: %.*s", (int)(end - text), text, SPAN_ARGS(header_value(text)));
    return true;
}

static bool check(struct endpoint *endpoint, struct arena *arena, struct error *error) {
    const char *url = endpoint->url = arena_text(arena, text_trim(span_of_text(endpoint->url)));
    if ((strncasecmp(url, "https://", 8) != 0 && strncasecmp(url, "http://", 7) != 0) || has_control_character(url) ||
        !endpoint_host(endpoint).len)
        return error_set(error,
                         "the RPC server's URL must be one line that starts with https:// or http:// and a host");
    for (size_t i = 0; i < endpoint->headers.len; i++)
        if (!check_header(&endpoint->headers.items[i], arena))
            return error_set(error, "RPC header number %zu must be one line of the form 'Name: value'", i + 1);
    return true;
}

bool endpoint_complete(struct endpoint *endpoint, const char *network, struct arena *arena, struct error *error) {
    struct endpoint named = {0};
    if (network && !look_up(&named, network, arena, error))
        return false;
    if (!endpoint->passphrase)
        endpoint->passphrase = named.passphrase;
    if (!endpoint->url) { /* a network's headers are for its own server alone */
        endpoint->url = named.url;
        for (size_t i = 0; i < named.headers.len; i++)
            LIST_PUSH(arena, &endpoint->headers, named.headers.items[i]);
    }
    if (!endpoint->url)
        return error_set(error, "--network: %.80s has no RPC server of its own; give a provider's with --rpc-url",
                         network);
    return check(endpoint, arena, error);
}

struct span endpoint_host(const struct endpoint *endpoint) {
    const char *start = strstr(endpoint->url, "//") + 2, *end = start + strcspn(start, "/?#"), *host = end;
    while (host > start && host[-1] != '@')
        host--;
    return span_make(host, end - host);
}

/* Stars out each place where `text` has a piece of `secret`, such as the token of "Bearer TOKEN". A piece shorter than
 * `least` is too like an ordinary word. */
static void hide_pieces(struct span text, char *shown, const char *secret, const char *separators, size_t least) {
    for (size_t len; *secret; secret += len + (secret[len] != '\0')) {
        len = strcspn(secret, separators);
        for (size_t at = 0; len >= least && at + len <= text.len && at < QUOTE_WIDTH; at++)
            if (memcmp(text.data + at, secret, len) == 0)
                memset(shown + at, '*', len);
    }
}

const char *endpoint_quote(const struct endpoint *endpoint, struct arena *arena, struct span text) {
    text = text_trim(text);
    char *shown = arena_text(arena, text);
    for (size_t i = 0; i < endpoint->headers.len; i++) {
        const char *value = (const char *)header_value(endpoint->headers.items[i]).data;
        hide_pieces(text, shown, value, "", 1);
        hide_pieces(text, shown, value, " \t=;,", 4);
    }
    hide_pieces(text, shown, strstr(endpoint->url, "//"), "/?&=:@", 8);
    struct buf quote = {0};
    text_put_cut(&quote, span_make(shown, text.len), QUOTE_WIDTH);
    return (const char *)buf_finish(&quote, arena).data;
}
