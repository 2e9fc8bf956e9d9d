/* spec.h: a contract's interface: its functions, its types, its errors and its events. */
#pragma once

#include "base/intern.h"
#include "xdr/xdr.h"

/* A spec names a type without its module, so `door::Config` and `till::Config` are both "Config", and nothing says
 * which of them a function means. */
enum { SPEC_NAMESAKE_LIMIT = 8 };

struct spec_namesakes {
    size_t count, entries[SPEC_NAMESAKE_LIMIT];
};

/* A zeroed one is the spec of a contract that has none. */
struct spec {
    LIST(struct sc_spec_entry) entries;

    /* Private: the entries that define types, by name. */
    struct intern type_names;
    LIST(struct spec_namesakes) types;
};

#define SPEC_SECTION "contractspecv0"

void spec_add(struct arena *arena, struct spec *spec, struct sc_spec_entry entry);

/* Adds the entries of a module's SPEC_SECTION, of which it may have several. They point into `section`. */
bool spec_read(struct arena *arena, struct span section, struct spec *spec, struct error *error);

/* The interface of the Stellar Asset Contract. */
void spec_of_asset(struct arena *arena, struct spec *spec);

/* The function with that name, as it is or in kebab-case, or null. */
const struct sc_spec_function_v0 *spec_function(const struct spec *spec, struct span name);

/* The same, but an error suggests the nearest name and lists them all. */
const struct sc_spec_function_v0 *spec_require_function(const struct spec *spec, struct span name, struct error *error);

/* The first struct, union, enum or error enum with that name, or null. */
const struct sc_spec_entry *spec_type(const struct spec *spec, struct span name);

/* Any of those with that name, counted from 0. Null past the last. */
const struct sc_spec_entry *spec_namesake(const struct spec *spec, struct span name, size_t which);

/* Of those with that name, the first whose shape the value has, or else the first. */
const struct sc_spec_entry *spec_type_of(const struct spec *spec, struct span name, const struct sc_val *value);

/* Whether a value is of the type, at every depth. Any value is of a type that the spec does not define. */
bool spec_admits(const struct spec *spec, const struct sc_spec_type_def *type, const struct sc_val *value);

/* Whether a struct's fields are numbered, which makes its value a vector and not a map. */
bool spec_is_tuple_struct(const struct sc_spec_udt_struct_v0 *definition);

/* The types of a struct's fields, in order. */
struct sc_spec_type_defs spec_field_types(struct arena *arena, struct sc_spec_fields fields);

/* The case with that name, or null. */
const struct sc_spec_udt_union_case_v0 *spec_union_case(const struct sc_spec_udt_union_v0 *definition,
                                                        struct span name);

/* The case with that number, or null. */
const struct sc_spec_udt_enum_case_v0 *spec_enum_case(const struct sc_spec_udt_enum_v0 *definition, uint32_t value);

/* The type inside any Option and Result, whose values are that type's with nothing around them. */
const struct sc_spec_type_def *spec_unwrap(const struct sc_spec_type_def *type);

/* The kind of value that a type has. False for a Val, a type of the contract's own, and those that spec_unwrap opens.
 */
bool spec_value_type(const struct sc_spec_type_def *type, enum sc_val_type *value_type);

/* The text of an argument that is left out, or null if the type needs one. */
const char *spec_default(const struct sc_spec_type_def *type);

/* What a function returns. That of one with no output is void. */
const struct sc_spec_type_def *spec_result_type(const struct sc_spec_function_v0 *function);

/* The type as Rust names it, safe to print: "Vec<Address>". */
const char *spec_type_name(struct arena *arena, const struct sc_spec_type_def *type);

/* A contract error's name, safe to print, such as "Error::Overdrawn", or null. If `function` returned the error, its
 * type says which enum that is. Otherwise `function` is null, and this lists each name that has the number. */
#define SPEC_NAME_SEPARATOR " or "
const char *spec_error_name(struct arena *arena, const struct spec *spec, const struct sc_spec_function_v0 *function,
                            uint32_t code);

/* Whether a word is the name as it is, or in kebab-case. */
bool spec_name_matches(struct span name, struct span word);
