/* words.h: splits text into words as a shell does, and expands them. No shell is run.
 *
 * It differs from a shell in three ways: `$` works inside either kind of quotes, `$$` is a dollar, and a value is
 * never split into several words. */
#pragma once

#include "shell/variables.h"

typedef LIST(const char *) word_list;

enum { WORD_MAX_SIZE = 1 << 20 };

struct word_reader {
    const char *next; /* the text ends with a terminator */
    uint32_t line;    /* of `next` */
};

/* Adds the words of one line, as they were typed, and passes its end. A backslash at the end continues the line. */
bool words_read_line(struct word_reader *reader, struct arena *arena, word_list *words, struct error *error);

/* Adds all the words of `text` without their quotes. `$` means nothing here. */
bool words_split(const char *text, struct arena *arena, word_list *words, struct error *error);

/* Adds a word of words_read_line to `out`, without its quotes, and with $name, ${name} and $(( )) replaced. */
bool word_expand(const char *word, const struct variables *variables, struct buf *out, struct error *error);

/* The same for text in which quotes and backslashes stand for themselves. */
bool word_substitute(const char *text, const struct variables *variables, struct buf *out, struct error *error);

/* A whole number from 0 to `most`, in decimal. Underscores may group its digits. */
bool word_to_number(const char *word, uint64_t most, uint64_t *number, struct error *error);

/* Splits a variable's name such as "alice.key" at its last dot. False if it has none. */
bool word_split_field(struct span name, struct span *owner, struct span *field);
