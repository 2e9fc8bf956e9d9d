/* demangle_v0.c: reads Rust's v0 symbols. The functions follow the grammar in the rustc book's "v0 Symbol Format".
 * A method of a named type prints as `a::Type::method`, as it does in the legacy scheme, so that a function's name
 * does not depend on the compiler that built it. */
#include "dwarf/demangle.h"

#include <inttypes.h>

/* Back-references let a short symbol stand for a vast name. */
enum { MAX_DEPTH = 200, MAX_STEPS = 20000, MAX_NAME = 1 << 16, MAX_UNICODE_NAME = 128 };

struct parser {
    const char *start, *at;
    struct buf *out;
    size_t out_limit;
    unsigned depth, steps;
    uint64_t bound_lifetimes;
    bool failed;
};

static const char *const basic_types[26] = {
    "i8",   "bool", "char", "f64", "str", "f32", NULL,  "u8", "isize", "usize", NULL,  "i32", "u32",
    "i128", "u128", "_",    NULL,  NULL,  "i16", "u16", "()", "...",   NULL,    "i64", "u64", "!",
};

static void path(struct parser *p, bool in_value);
static void type(struct parser *p, bool in_value);

static void put(struct parser *p, const char *text) {
    buf_put_text(p->out, text);
}

static bool eat(struct parser *p, char c) {
    bool found = !p->failed && *p->at == c;
    p->at += found;
    return found;
}

static char next(struct parser *p) {
    p->failed |= *p->at == '\0';
    return p->failed ? '\0' : *p->at++;
}

/* The value of a digit among `digits`. */
static unsigned digit(struct parser *p, const char *digits, char c) {
    const char *found = c ? strchr(digits, c) : NULL;
    p->failed |= !found;
    return found ? found - digits : 0;
}

static uint64_t base62(struct parser *p) {
    if (eat(p, '_'))
        return 0;
    uint64_t value = 0;
    while (!p->failed && !eat(p, '_'))
        value = value * 62 + digit(p, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", next(p));
    return value + 1;
}

static uint64_t optional_number(struct parser *p, char tag) {
    return eat(p, tag) ? base62(p) + 1 : 0;
}

/* RFC 3492, with `_` as the delimiter. */
static void punycode(struct parser *p, struct span text) {
    uint32_t name[MAX_UNICODE_NAME];
    size_t at = text.len, len = 0;
    while (at > 0 && text.data[at - 1] != '_')
        at--;
    p->failed |= text.len > MAX_UNICODE_NAME;
    for (; !p->failed && len + 1 < at; len++)
        name[len] = text.data[len];
    uint64_t code = 128, index = 0, bias = 72;
    for (uint64_t damping = 700; !p->failed && at < text.len; damping = 2) {
        uint64_t delta = 0, weight = 1;
        for (uint64_t k = 36; !p->failed; k += 36) {
            uint64_t d = digit(p, "abcdefghijklmnopqrstuvwxyz0123456789", at < text.len ? text.data[at++] : 0);
            uint64_t threshold = k <= bias ? 1 : MIN(k - bias, 26);
            delta += d * weight;
            if (d < threshold)
                break;
            weight *= 36 - threshold;
        }
        len++;
        code += (index + delta) / len;
        index = (index + delta) % len;
        memmove(name + index + 1, name + index, (len - 1 - index) * sizeof *name);
        name[index++] = code;
        delta = delta / damping + delta / damping / len;
        for (bias = 0; delta > 455; delta /= 35)
            bias += 36;
        bias += 36 * delta / (delta + 38);
    }
    for (size_t i = 0; !p->failed && i < len; i++)
        p->failed = !demangle_put_character(p->out, name[i]);
}

/* Appends an identifier after `prefix`, or neither if it is empty. */
static void identifier(struct parser *p, const char *prefix) {
    bool unicode = eat(p, 'u');
    size_t len = digit(p, "0123456789", next(p));
    while (len > 0 && len < MAX_NAME && *p->at >= '0' && *p->at <= '9')
        len = len * 10 + (*p->at++ - '0');
    eat(p, '_');
    p->failed |= strnlen(p->at, len) < len;
    if (p->failed || len == 0)
        return;
    put(p, prefix);
    if (unicode)
        punycode(p, span_make(p->at, len));
    else
        buf_put(p->out, span_make(p->at, len));
    p->at += len;
}

typedef void production(struct parser *p, bool in_value);

/* Every cycle of the grammar passes through here. */
static void nested(struct parser *p, production *parse, bool in_value) {
    p->failed |= p->depth == MAX_DEPTH || ++p->steps > MAX_STEPS || p->out->len > p->out_limit;
    if (p->failed)
        return;
    p->depth++;
    parse(p, in_value);
    p->depth--;
}

static void backref(struct parser *p, production *parse, bool in_value) {
    uint64_t here = p->at - 1 - p->start, target = base62(p);
    p->failed |= target >= here;
    const char *resume = p->at;
    p->at = p->start + (p->failed ? 0 : target);
    nested(p, parse, in_value);
    p->at = resume;
}

/* Items up to an `E`. Returns their count. */
static size_t list(struct parser *p, production *parse, const char *separator) {
    size_t count = 0;
    for (; !p->failed && !eat(p, 'E'); count++) {
        put(p, count ? separator : "");
        nested(p, parse, false);
    }
    return count;
}

static void lifetime(struct parser *p, uint64_t index) {
    p->failed |= index > p->bound_lifetimes;
    uint64_t level = p->bound_lifetimes - index;
    if (index == 0)
        put(p, "'_");
    else if (level < 26)
        buf_printf(p->out, "'%c", (int)('a' + level));
    else
        buf_printf(p->out, "'_%" PRIu64, level);
}

static void binder(struct parser *p) {
    uint64_t count = optional_number(p, 'G');
    p->failed |= count > MAX_DEPTH;
    for (uint64_t i = 0; !p->failed && i < count; i++) {
        put(p, i ? ", " : "for<");
        p->bound_lifetimes++;
        lifetime(p, 1);
    }
    put(p, count ? "> " : "");
}

static void constant(struct parser *p, bool in_value) {
    char tag = next(p);
    if (tag == 'B') {
        backref(p, constant, in_value);
        return;
    }
    if (tag == 'p') {
        put(p, "_");
        return;
    }
    digit(p, "abchijlmnostxy", tag);
    put(p, eat(p, 'n') ? "-" : "");
    const char *hex = p->at;
    uint64_t value = 0;
    while (!p->failed && !eat(p, '_'))
        value = value << 4 | digit(p, "0123456789abcdef", next(p));
    if (p->at - hex > 17) {
        buf_printf(p->out, "0x%.*s", (int)(p->at - 1 - hex), hex);
    } else if (tag == 'b') {
        put(p, value ? "true" : "false");
    } else if (tag == 'c') {
        buf_printf(p->out, value >= ' ' && value <= '~' ? "'%c'" : "'\\u{%x}'", (unsigned)value);
    } else {
        buf_printf(p->out, "%" PRIu64, value);
    }
}

static void generic_arg(struct parser *p, bool in_value) {
    if (eat(p, 'L'))
        lifetime(p, base62(p));
    else
        nested(p, eat(p, 'K') ? constant : type, in_value);
}

static void fn_sig(struct parser *p) {
    put(p, eat(p, 'U') ? "unsafe " : "");
    if (eat(p, 'K')) {
        put(p, "extern \"");
        if (eat(p, 'C'))
            put(p, "C");
        else
            identifier(p, "");
        put(p, "\" ");
    }
    put(p, "fn(");
    list(p, type, ", ");
    put(p, ")");
    if (!eat(p, 'u')) {
        put(p, " -> ");
        nested(p, type, false);
    }
}

/* Associated types join the trait's own arguments, if it has any. */
static void dyn_trait(struct parser *p, bool in_value) {
    nested(p, path, in_value);
    while (eat(p, 'p')) {
        bool reopened = p->out->len > 0 && p->out->data[p->out->len - 1] == '>';
        p->out->len -= reopened;
        identifier(p, reopened ? ", " : "<");
        put(p, " = ");
        nested(p, type, false);
        put(p, ">");
    }
}

static void optional_lifetime(struct parser *p, const char *before, const char *after) {
    uint64_t index = eat(p, 'L') ? base62(p) : 0;
    if (index) {
        put(p, before);
        lifetime(p, index);
        put(p, after);
    }
}

static void type(struct parser *p, bool in_value) {
    uint64_t outer_lifetimes = p->bound_lifetimes;
    char tag = next(p);
    if (tag >= 'a' && tag <= 'z' && basic_types[tag - 'a']) {
        put(p, basic_types[tag - 'a']);
        return;
    }
    switch (tag) {
    case 'R':
    case 'Q':
        put(p, "&");
        optional_lifetime(p, "", " ");
        put(p, tag == 'Q' ? "mut " : "");
        nested(p, type, false);
        break;
    case 'P':
    case 'O':
        put(p, tag == 'P' ? "*const " : "*mut ");
        nested(p, type, false);
        break;
    case 'A':
    case 'S':
        put(p, "[");
        nested(p, type, false);
        if (tag == 'A') {
            put(p, "; ");
            nested(p, constant, false);
        }
        put(p, "]");
        break;
    case 'T':
        put(p, "(");
        put(p, list(p, type, ", ") == 1 ? ",)" : ")");
        break;
    case 'F':
        binder(p);
        fn_sig(p);
        p->bound_lifetimes = outer_lifetimes;
        break;
    case 'D':
        put(p, "dyn ");
        binder(p);
        list(p, dyn_trait, " + ");
        p->bound_lifetimes = outer_lifetimes;
        optional_lifetime(p, " + ", "");
        break;
    case 'B': backref(p, type, in_value); break;
    case '\0': break;
    default: p->at--; nested(p, path, false);
    }
}

static void nested_path(struct parser *p, bool in_value) {
    char space = next(p);
    nested(p, path, in_value);
    uint64_t disambiguator = optional_number(p, 's');
    if (space >= 'a') {
        identifier(p, "::");
        return;
    }
    put(p, "::{");
    put(p, space == 'C' ? "closure" : space == 'S' ? "shim" : (char[]){space, '\0'});
    identifier(p, ":");
    buf_printf(p->out, "#%" PRIu64 "}", disambiguator);
}

/* Where an `impl` was written is no part of the name. */
static void impl_path(struct parser *p) {
    size_t len = p->out->len;
    optional_number(p, 's');
    nested(p, path, false);
    p->out->len = len;
}

static void inherent_impl(struct parser *p) {
    size_t start = p->out->len;
    put(p, "<");
    nested(p, type, false);
    put(p, ">");
    const char *name = buf_text(p->out) + start + 1;
    if (name[strcspn(name, ":<>&*[( ")] == ':') {
        p->out->len -= 2;
        memmove(p->out->data + start, name, p->out->len - start);
    }
}

static void path(struct parser *p, bool in_value) {
    char tag = next(p);
    if (tag == 'M' || tag == 'X')
        impl_path(p);
    switch (tag) {
    case 'C':
        optional_number(p, 's');
        identifier(p, "");
        break;
    case 'N': nested_path(p, in_value); break;
    case 'M': inherent_impl(p); break;
    case 'X':
    case 'Y':
        put(p, "<");
        nested(p, type, false);
        put(p, " as ");
        nested(p, path, false);
        put(p, ">");
        break;
    case 'I':
        nested(p, path, in_value);
        put(p, in_value ? "::<" : "<");
        list(p, generic_arg, ", ");
        put(p, ">");
        break;
    case 'B': backref(p, path, in_value); break;
    default: p->failed = true;
    }
}

bool demangle_v0(const char *symbol, struct buf *out) {
    struct parser p = {.start = symbol, .at = symbol, .out = out, .out_limit = out->len + MAX_NAME};
    path(&p, true);
    return !p.failed;
}
