/* arguments.h: values from text, typed by a contract's spec, as `stellar contract invoke` takes them. */
#pragma once

#include "spec/spec.h"

enum { ARGUMENT_FILE_LIMIT = 4 << 20 };

struct argument_reader {
    struct arena *arena; /* for the values */
    const struct spec *spec;

    /* Turns a name such as "alice" into an address. It may be null, and then only strkeys are addresses. */
    bool (*resolve)(void *context, struct span name, struct sc_address *address, struct error *error);
    void *context;

    const char *folder; /* where a relative --NAME-file-path starts; null for the current one */

    /* Whether a word is one of the program's own options, which belong before the `--`. It may be null. */
    bool (*is_option)(const char *word);
};

/* Reads words such as `--to alice --amount=5` into the function's arguments, in its order. */
bool arguments_read(const struct argument_reader *reader, const struct sc_spec_function_v0 *function,
                    const char *const *words, size_t word_count, struct sc_vec *arguments, struct error *error);

/* Whether the text is an SCVal in base64 XDR, which an argument of its type takes for that value. */
bool argument_is_xdr(struct arena *arena, struct span text, struct sc_val *value);

/* Reads one value in its command-line form. An error calls it `name`. */
bool argument_read(const struct argument_reader *reader, const struct sc_spec_type_def *type, const char *name,
                   struct span text, struct sc_val *value, struct error *error);
