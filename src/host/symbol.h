/* symbol.h: symbols, which are small vals up to nine characters and objects up to 32. */
#pragma once

#include "host/object.h"

enum { SYMBOL_SMALL_LIMIT = 9 };

struct symbol_text {
    uint8_t bytes[SCSYMBOL_LIMIT];
    uint8_t len;
};

static inline struct span symbol_span(const struct symbol_text *text) {
    return span_make(text->bytes, text->len);
}

/* False if the text is too long for a small symbol, or has a character that no symbol may. */
bool symbol_to_small(struct span text, val *small);

/* Raises Value/InvalidInput unless the text can be a symbol. It charges nothing. */
void symbol_validate(struct host *h, struct span text);

/* A symbol's text, with no charge. */
struct symbol_text symbol_peek(const struct host *h, val symbol);

/* The order of two small symbols' texts, with no charge. */
int symbol_compare_small(val a, val b);

/* A symbol of any text. One that is not small is scanned, copied and made an object. */
val symbol_new(struct host *h, struct span text);
val symbol_of(struct host *h, const char *text);

/* Reads a symbol back, as for a function's name: an object costs three visits and a copy. */
struct symbol_text symbol_read(struct host *h, val symbol);

/* Compares a symbol with text: a visit if it is an object, and a comparison. */
int symbol_compare_text(struct host *h, val symbol, struct span text);
