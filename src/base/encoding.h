/* encoding.h: bytes as text, and back: hex, base64 and base32. */
#pragma once

#include "base/buf.h"

/* A digit's value, in either case, or -1. */
int hex_digit(uint8_t character);

void hex_encode(struct buf *out, struct span bytes);
char *hex_text(struct arena *arena, struct span bytes);
bool hex_decode(struct arena *arena, struct span text, struct span *bytes);
bool hex_decode_exact(struct span text, void *bytes, size_t len); /* false unless it has just `len` bytes */

/* With padding. Decoding passes over white space. */
void base64_put(struct buf *out, struct span bytes);
bool base64_read(struct arena *arena, struct span text, struct span *bytes);

/* Upper case, without padding. `text` gets a terminator. Decoding refuses stray bits and more than `*len` bytes, and
 * sets `*len`. */
void base32_encode(struct span bytes, char *text);
bool base32_decode(struct span text, uint8_t *bytes, size_t *len);
