/* quote.c: single quotes around any word that is not plain. */
#include "shell/quote.h"

void put_shell_word(struct buf *out, const char *word) {
    bool is_plain =
        *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%.,:/@")];
    buf_put_text(out, is_plain ? " " : " '");
    for (; *word; word++)
        buf_printf(out, *word == '\'' ? "'\\'%c" : "%c", *word);
    buf_put_text(out, is_plain ? "" : "'");
}
