/* phrase.h: a value as text that stops at a width. It is what describe.c builds its texts from. */
#pragma once

#include "spec/describe.h"

struct phrase {
    struct buf text;
    const struct wording *wording;
};

const char *phrase_finish(struct phrase *phrase, struct arena *arena);

/* Puts what goes before the item of a list. False if there is no room for it, and then the list ends. */
bool phrase_begin_item(struct phrase *phrase, size_t index);

void phrase_put_text(struct phrase *phrase, struct span text);
void phrase_put_address(struct phrase *phrase, struct sc_address address);
void phrase_put_code(struct phrase *phrase, const struct hash *hash);

/* A type may be null, and a value need not fit its type. */
void phrase_put_value(struct phrase *phrase, const struct sc_spec_type_def *type, const struct sc_val *value);
void phrase_put_change(struct phrase *phrase, const struct sc_spec_type_def *type, const struct sc_val *before,
                       const struct sc_val *after);
