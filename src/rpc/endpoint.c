/* endpoint.c: named networks, and the care of secrets. No message here repeats a URL or a header. */
#include "rpc/endpoint.h"

#include "base/suggest.h"
#include "base/text.h"
#include "rpc/config.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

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
    const struct json *file = stellar_config_read(arena, path, error), *headers = json_get(file, "rpc_headers");
    if (!file)
        return false;
    named->url = string_of(arena, json_get(file, "rpc_url"));
    named->passphrase = string_of(arena, json_get(file, "network_passphrase"));
    bool pairs = !headers || json_is(headers, JSON_ARRAY);
    JSON_EACH(pair, headers) {
        const char *name = string_of(arena, json_at(pair, 0)), *value = string_of(arena, json_at(pair, 1));
        pairs = pairs && name && value && pair->len == 2;
        if (pairs)
            LIST_PUSH(arena, &named->headers, arena_printf(arena, "%s: %s", name, value));
    }
    return pairs || error_set(error, "%s: rpc_headers must be a list of [\"name\", \"value\"]", path);
}

static bool look_up(struct endpoint *named, bool *is_built_in, const char *name, struct arena *arena,
                    struct error *error) {
    if (!stellar_is_name(span_of_text(name)))
        return error_set(error, "--network takes a name, such as testnet; a URL goes in --rpc-url");
    const char *path = stellar_config_path(arena, "network", span_of_text(name), "toml");
    *is_built_in = !path;
    if (path)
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
    /* Otherwise the start of a password with such a character would be taken for the host, and shown. */
    struct span host = endpoint_host(endpoint);
    if (strchr((const char *)host.data + host.len, '@'))
        return error_set(error, "the RPC server's URL is ambiguous: in a password, write / as %%2F, ? as %%3F and # as "
                                "%%23, and after the host write @ as %%40");
    for (size_t i = 0; i < endpoint->headers.len; i++)
        if (!check_header(&endpoint->headers.items[i], arena))
            return error_set(error, "RPC header number %zu must be one line of the form 'Name: value'", i + 1);
    return true;
}

/* One to a line, as stellar-cli reads them. */
static void take_environments_headers(struct endpoint *endpoint, struct arena *arena) {
    const char *variable = getenv("STELLAR_RPC_HEADERS");
    for (struct span lines = span_of_text(variable ? variable : ""); lines.len;) {
        struct span line = text_trim(text_take_line(&lines));
        if (line.len)
            LIST_PUSH(arena, &endpoint->headers, arena_text(arena, line));
    }
}

bool endpoint_complete(struct endpoint *endpoint, const char *network, struct arena *arena, struct error *error) {
    struct endpoint named = {0};
    bool is_built_in = false;
    if (network && !look_up(&named, &is_built_in, network, arena, error))
        return false;
    if (!endpoint->passphrase)
        endpoint->passphrase = named.passphrase;
    /* The environment's key is for a server that the user chose, and never goes to a public one. */
    bool is_chosen = endpoint->url || !is_built_in;
    if (!endpoint->url) { /* a network's headers are for its own server alone */
        endpoint->url = named.url;
        for (size_t i = 0; i < named.headers.len; i++)
            LIST_PUSH(arena, &endpoint->headers, named.headers.items[i]);
    }
    if (is_chosen && !endpoint->headers.len)
        take_environments_headers(endpoint, arena);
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
