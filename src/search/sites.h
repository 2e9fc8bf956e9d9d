/* sites.h: the parts of a value that can be changed while it keeps its type. */
#pragma once

#include "spec/spec.h"

typedef __int128 wide;

enum site_kind {
    SITE_NUMBER,
    SITE_TEXT, /* bytes, a string or a symbol */
    SITE_ADDRESS,
    SITE_LIST,   /* a vector or a map, of any length */
    SITE_CHOICE, /* a bool, an Option, an enum, a union or a Val, which is changed by making another */
};

struct site {
    enum site_kind kind;
    struct sc_val *value;
    const struct sc_spec_type_def *type;
    bool is_in_list;
};

typedef LIST(struct site) site_list;

extern const struct sc_spec_type_def any_type;

/* Each site comes before those inside it, so a change to one moves none of the earlier ones. */
site_list sites_of(const struct spec *spec, const struct sc_spec_type_def *type, struct sc_val *value,
                   struct arena *arena);

/* The type of a list's items, or of a map's keys. */
const struct sc_spec_type_def *site_item_type(struct site list);

/* A number's value, or a text's or a list's length. */
wide site_size(struct site site);

/* A number is taken as 128 bits with a sign, and wraps to its own width. */
wide number_get(const struct sc_val *number);
void number_set(struct sc_val *number, wide value);

/* Makes a text as long as its type allows of `len`, by repeating `pattern`. What a symbol may not have is replaced. */
void text_fill(struct site text, struct span pattern, size_t len, struct arena *arena);

/* Gives a number or a text a value that differs for each `count`. False if the site has no room for that.
 * As text, the values differ only in one run of digits, which goes up by one with `count`. */
bool site_count(struct site site, uint32_t count, struct arena *arena);

struct sc_val value_copy(const struct sc_val *value, struct arena *arena);

/* Puts every map in order, and drops the keys that it has twice. */
void value_tidy(struct sc_val *value);
