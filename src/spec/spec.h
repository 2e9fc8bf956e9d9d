/* spec.h: a contract's interface: its functions, its types, its errors and its events. */
#pragma once

#include "base/intern.h"
#include "xdr/xdr.h"

/* A zeroed one is the spec of a contract that has none. */
struct spec {
    LIST(struct sc_spec_entry) entries;

    /* Private: the entries that define types, by name. */
    struct intern type_names;
    LIST(size_t) type_entries;
};

/* Reads the contractspecv0 sections of a module, and points into `wasm`. With no such section the spec is empty. */
bool spec_read(struct arena *arena, struct span wasm, struct spec *spec, struct error *error);

/* The interface of the Stellar Asset Contract. */
void spec_of_asset(struct arena *arena, struct spec *spec);

/* The function with that name, as it is or in kebab-case, or null. */
const struct sc_spec_function_v0 *spec_function(const struct spec *spec, struct span name);

/* The same, but an error suggests the nearest name and lists them all. */
const struct sc_spec_function_v0 *spec_require_function(const struct spec *spec, struct span name, struct error *error);

/* The struct, union, enum or error enum with that name, or null. */
const struct sc_spec_entry *spec_type(const struct spec *spec, struct span name);

/* What a function returns. That of one with no output is void. */
const struct sc_spec_type_def *spec_result_type(const struct sc_spec_function_v0 *function);

/* The type as Rust names it, safe to print: "Vec<Address>". */
const char *spec_type_name(struct arena *arena, const struct sc_spec_type_def *type);

/* A contract error's name, safe to print, such as "Error::Overdrawn", or null. Where several enums have the code, the
 * one that `function` returns wins. `function` may be null. */
const char *spec_error_name(struct arena *arena, const struct spec *spec, const struct sc_spec_function_v0 *function,
                            uint32_t code);

/* Whether a word is the name as it is, or in kebab-case. */
bool spec_name_matches(struct span name, struct span word);
