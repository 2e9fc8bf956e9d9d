/* variables.c: names to text. */
#include "shell/variables.h"

#include "base/suggest.h"

#include <ctype.h>

void variables_set(struct variable_table *table, const char *name, const char *value) {
    uint32_t index = intern_add(&table->names, &table->arena, span_of_text(name));
    if (index == table->values.len)
        LIST_PUSH(&table->arena, &table->values, (struct buf){0});
    struct buf *slot = &table->values.items[index];
    table->size -= slot->len;
    buf_free(slot);
    buf_put_text(slot, value);
    table->size += slot->len;
}

const char *variables_get(struct variable_table *table, struct span name) {
    uint32_t index = intern_find(&table->names, name);
    return index == INTERN_ABSENT ? NULL : buf_text(&table->values.items[index]);
}

bool variables_refuse(const struct variable_table *table, struct span name, struct error *error) {
    struct suggestion best = {.typed = name, .prefix = "$"};
    for (size_t i = 0; i < table->names.keys.len; i++)
        suggest_offer(&best, table->names.keys.items[i]);
    return error_set(error, "`$%.*s` is not set%s", SPAN_ARGS(name), suggest_text(&best));
}

void variables_free(struct variable_table *table) {
    for (size_t i = 0; i < table->values.len; i++)
        buf_free(&table->values.items[i]);
    arena_free(&table->arena);
}

size_t word_name_length(const char *text) {
    size_t len = 0;
    while (isalpha((uint8_t)text[len]) || text[len] == '_' || (len && isdigit((uint8_t)text[len])))
        len++;
    return len;
}
