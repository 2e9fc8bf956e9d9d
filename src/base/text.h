/* text.h: text as people type it, and text that cannot be trusted. */
#pragma once

#include "base/buf.h"

/* The length of the UTF-8 character at the start of `text`, or 0 if there is no valid one. */
size_t utf8_decode(struct span text, uint32_t *code_point);
size_t utf8_encode(uint32_t code_point, uint8_t bytes[4]);
bool utf8_is_valid(struct span text);

/* Whether a terminal would obey the character, or hide it. */
bool text_is_unsafe(uint32_t code_point);

/* Writes text so that a terminal shows it and obeys none of it: control characters, line breaks, marks that reorder
 * or hide text, and bytes that are not UTF-8 become escapes such as \n and \x1b. */
void text_put_safe(struct buf *out, struct span text);
const char *text_safe(struct arena *arena, struct span text);

/* The same, but past `width` bytes the text is cut and ends in "...". An excerpt has the width for a message,
 * and never repeats a secret. */
void text_put_cut(struct buf *out, struct span text, size_t width);
const char *text_excerpt(struct arena *arena, struct span text);

/* Text that can be a part of a file's name: all but letters, digits, "_", "-" and "." becomes "_". */
const char *text_file_name(struct arena *arena, struct span text);

struct span text_without_bom(struct span text);
struct span text_trim(struct span text); /* without a byte-order mark, or white space at either end */

/* Takes the first line off the text, and returns it without its "\n". */
struct span text_take_line(struct span *text);

/* Decimal digits and nothing else, but for a minus before a signed number. False if out of range. */
bool text_to_u64(struct span text, uint64_t *number);
bool text_to_i64(struct span text, int64_t *number);
