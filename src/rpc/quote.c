/* quote.c: takes an endpoint's secrets out of what its server wrote. A server may repeat a secret whole or in part, in
 * another case, or as it was before or after an encoding. */
#include "base/encoding.h"
#include "base/text.h"
#include "rpc/endpoint.h"

#include <ctype.h>

enum {
    QUOTE_WIDTH = 200,
    TELLING_RUN = 8, /* this many characters in common with a secret are no chance */
    SHORTEST_WORD = 4,
};

struct censor {
    struct arena *arena;
    struct span text;
    char *shown;
};

static size_t run_in_common(struct span a, struct span b) {
    size_t len = 0;
    while (len < MIN(a.len, b.len) && tolower(a.data[len]) == tolower(b.data[len]))
        len++;
    return len;
}

/* Stars out the secret, and any long run of its characters. */
static void hide(struct censor *censor, struct span secret) {
    for (size_t at = 0; at < MIN(censor->text.len, QUOTE_WIDTH); at++) {
        struct span rest = span_slice(censor->text, at, MIN(censor->text.len, QUOTE_WIDTH + TELLING_RUN));
        for (size_t from = 0; from < secret.len; from++) {
            size_t len = run_in_common(rest, span_slice(secret, from, secret.len));
            if (len >= TELLING_RUN || (len == secret.len && memcmp(rest.data, secret.data, len) == 0))
                memset(censor->shown + at, '*', len);
        }
    }
}

static struct span percent_decoded(struct arena *arena, struct span text) {
    uint8_t *bytes = arena_alloc(arena, text.len);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++, len++) {
        bytes[len] = text.data[i];
        if (text.data[i] == '%' && i + 2 < text.len && hex_decode_exact(span_slice(text, i + 1, i + 3), &bytes[len], 1))
            i += 2;
    }
    return span_make(bytes, len);
}

static struct span percent_encoded(struct arena *arena, struct span text) {
    struct buf out = {0};
    for (size_t i = 0; i < text.len; i++)
        buf_printf(&out, isalnum(text.data[i]) || strchr("-._~", text.data[i]) ? "%c" : "%%%02X", text.data[i]);
    return buf_finish(&out, arena);
}

static void hide_forms(struct censor *censor, struct span secret) {
    struct span plain = percent_decoded(censor->arena, secret);
    struct buf packed = {0};
    base64_put(&packed, plain); /* as a URL's user and password are sent */
    hide(censor, secret);
    hide(censor, plain);
    hide(censor, percent_encoded(censor->arena, plain));
    hide(censor, buf_finish(&packed, censor->arena));
}

/* For each piece, such as the token of "Bearer TOKEN". One that is shorter than `least` is too like an ordinary word.
 */
static void for_pieces(struct censor *censor, struct span secret, const char *separators, size_t least,
                       void (*action)(struct censor *, struct span)) {
    for (size_t start = 0, end = 0; end <= secret.len; end++) {
        if (end < secret.len && !strchr(separators, secret.data[end]))
            continue;
        if (end - start >= least)
            action(censor, span_slice(secret, start, end));
        start = end + 1;
    }
}

static void hide_login(struct censor *censor, struct span login) {
    hide_forms(censor, login);
    for_pieces(censor, login, ":", 1, hide_forms);
}

/* The word after "Basic" is a user and a password. */
static void hide_unpacked(struct censor *censor, struct span word) {
    struct span login;
    if (base64_read(censor->arena, word, &login) && memchr(login.data, ':', login.len))
        hide_login(censor, login);
}

const char *endpoint_quote(const struct endpoint *endpoint, struct arena *arena, struct span text) {
    text = text_trim(text);
    struct censor censor = {arena, text, arena_text(arena, text)};
    for (size_t i = 0; i < endpoint->headers.len; i++) {
        struct span value = text_trim(span_of_text(strchr(endpoint->headers.items[i], ':') + 1));
        hide_forms(&censor, value);
        for_pieces(&censor, value, " \t=;,:\"", SHORTEST_WORD, hide_forms);
        for_pieces(&censor, value, " \t", SHORTEST_WORD, hide_unpacked);
    }
    const char *start = strstr(endpoint->url, "//") + 2;
    struct span host = endpoint_host(endpoint);
    size_t before_host = (const char *)host.data - start;
    if (before_host) {
        hide_login(&censor, span_make(start, before_host - 1));
        hide_forms(&censor, span_of_text(arena_printf(arena, "%.*s:", (int)before_host - 1, start))); /* no password */
    }
    for_pieces(&censor, span_of_text((const char *)host.data + host.len), "/?&=#", SHORTEST_WORD, hide_forms);
    struct buf quote = {0};
    text_put_cut(&quote, span_make(censor.shown, text.len), QUOTE_WIDTH);
    return (const char *)buf_finish(&quote, arena).data;
}
