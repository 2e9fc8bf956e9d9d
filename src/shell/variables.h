/* variables.h: variables, and a table of them. Setting one again frees its old value, so a loop does not grow. */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "base/intern.h"

/* `append` adds the value of a name, which may end in ".key" or ".signature", to `out`. */
struct variables {
    bool (*append)(void *data, struct span name, struct buf *out, struct error *error);
    void *data;
};

/* The length of the variable's name that `text` starts with, or 0. */
size_t word_name_length(const char *text);

/* A zeroed one is empty and ready. */
struct variable_table {
    struct arena arena;
    struct intern names;
    LIST(struct buf) values;
    size_t size; /* of all the values */
};

void variables_set(struct variable_table *table, const char *name, const char *value);

/* Valid until the variable is set again. Null if there is none. */
const char *variables_get(struct variable_table *table, struct span name);

/* The error for a variable that is not set, with the nearest that is. Returns false. */
bool variables_refuse(const struct variable_table *table, struct span name, struct error *error);

void variables_free(struct variable_table *table);
