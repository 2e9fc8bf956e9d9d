/* define.h: the notation of the schema files, and the types that they share.
 * Each macro gives a type's initialisers, so that a form can follow: {STRUCT(...), .form = &xdr_form_u128}. */
#pragma once

#include "xdr/schema.h"

#define UNBOUNDED UINT32_MAX

#define FIELDS(...)                                                                                                    \
    .fields = (const struct xdr_field[]){__VA_ARGS__},                                                                 \
    .field_count = sizeof((const struct xdr_field[]){__VA_ARGS__}) / sizeof(struct xdr_field)
#define TABLE(table) .fields = (table), .field_count = COUNT_OF(table)

/* Rows. `T` must be defined as the C type that they belong to. A member's name is its key in XDR-JSON. */
#define MEMBER(member, schema)                                                                                         \
    { .name = #member, .type = &(schema), .offset = offsetof(T, member) }
#define RENAMED(member, schema, old)                                                                                   \
    { .name = #member, .type = &(schema), .offset = offsetof(T, member), .old_name = (old) }
#define CASE(value, key, member, schema)                                                                               \
    { .name = (key), .type = &(schema), .offset = offsetof(T, member), .tag = (value) }
#define WHOLE(value, key, schema)                                                                                      \
    { .name = (key), .type = &(schema), .tag = (value) } /* a case that fills all of T */
#define VALUE(value, key) WHOLE(value, key, xdr_void)
#define EXTENSION_POINT WHOLE(0, "ext", xdr_extension_point)

#define STRUCT(...) .kind = XDR_STRUCT, .levels = 1, .size = sizeof(T), FIELDS(__VA_ARGS__)
#define ENUM(title) .kind = XDR_ENUM, .levels = 1, .reach = 1, .size = sizeof(int32_t), .name = (title)
#define UNION(title) .kind = XDR_UNION, .levels = 1, .reach = 2, .size = sizeof(T), .name = (title)
#define ONE_CASE(title, c_type, tag, key, schema)                                                                      \
    .kind = XDR_ONE_CASE, .levels = 1, .reach = 2, .size = sizeof(c_type), .name = (title),                            \
    FIELDS(WHOLE(tag, key, schema))

/* A union on a version number, which is either 0 and empty or has `member`. */
#define EXTENSION(version, member, schema)                                                                             \
    .kind = XDR_UNION, .levels = 1, .reach = 1, .size = sizeof(T), .name = "extension",                                \
    FIELDS(VALUE(0, "v0"), CASE(version, "v" #version, member, schema))

#define FIXED(typedefs, bytes) .kind = XDR_FIXED, .levels = 1 + (typedefs), .size = (bytes)
#define OPAQUE(typedefs, limit)                                                                                        \
    .kind = XDR_OPAQUE, .levels = 1 + (typedefs), .reach = 1, .size = sizeof(struct span), .max = (limit)
#define STRING(typedefs, limit)                                                                                        \
    .kind = XDR_STRING, .levels = 1 + (typedefs), .reach = 1, .size = sizeof(struct span), .max = (limit)
#define ARRAY(typedefs, schema, limit)                                                                                 \
    .kind = XDR_LIST, .levels = 1 + (typedefs), .reach = 1, .size = sizeof(struct xdr_list), .inner = &(schema),       \
    .max = (limit)
#define OPTION(typedefs, schema)                                                                                       \
    .kind = XDR_OPTION, .levels = 1 + (typedefs), .reach = 1, .size = sizeof(void *), .inner = &(schema)
#define BOX(schema) .kind = XDR_BOX, .levels = 1, .size = sizeof(void *), .inner = &(schema)

/* Types that are used once, and need no name. */
#define INLINE(...) ((const struct xdr_type){__VA_ARGS__})
#define ARRAY_OF(schema, limit) INLINE(ARRAY(0, schema, limit))
#define OPTIONAL(schema) INLINE(OPTION(0, schema))

extern const struct xdr_type xdr_void, xdr_bool, xdr_extension_point, xdr_time_point, xdr_sequence_number, xdr_pool_id,
    xdr_sc_symbol, xdr_sc_vals, xdr_muxed_ed25519_account;
