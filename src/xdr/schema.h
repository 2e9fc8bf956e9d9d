/* schema.h: how an XDR type is described to the walkers in this folder. Other folders need only xdr.h. */
#pragma once

#include "xdr/xdr.h"

/* In this order: those of one size, then bytes with a length, then those with parts, and last the unions. */
enum xdr_kind {
    XDR_VOID,
    XDR_BOOL,
    XDR_U32,
    XDR_I32,
    XDR_U64,
    XDR_I64,
    XDR_ENUM,
    XDR_FIXED,  /* opaque[size], a multiple of four */
    XDR_OPAQUE, /* opaque<max> */
    XDR_STRING, /* string<max> */
    XDR_LIST,   /* inner<max> */
    XDR_OPTION,
    XDR_BOX, /* a pointer that is never null */
    XDR_STRUCT,
    XDR_UNION,    /* its tag is the first member */
    XDR_ONE_CASE, /* a union whose tag is not stored */
};

/* A member of a struct, a case of a union, or a value of an enum. */
struct xdr_field {
    const char *name; /* in XDR-JSON */
    const struct xdr_type *type;
    uint32_t offset;
    int32_t tag;
    const char *old_name; /* in earlier versions of XDR-JSON, or null */
};

/* A type that XDR-JSON writes as one string. What `parse` refuses is tried in the type's plain, older form. */
struct xdr_form {
    const char *wanted; /* for errors */
    bool (*parse)(const struct xdr_type *type, struct arena *arena, struct span text, void *value);
    void (*put)(const struct xdr_type *type, const void *value, struct json_writer *out);
    int variant; /* for the two functions */
};

struct xdr_type {
    enum xdr_kind kind;
    uint8_t levels; /* of depth that stellar-xdr counts for it: one, and one for each typedef around it */
    uint8_t reach;  /* further levels that it counts for the tag, flag or length at its start */
    uint32_t size;  /* of the C type */
    uint32_t max;
    const struct xdr_type *inner;
    const struct xdr_field *fields;
    uint32_t field_count;
    const char *name; /* of an enum or a union, for errors */
    const struct xdr_form *form;
};

/* Every array has this layout. */
struct xdr_list {
    uint8_t *items;
    size_t len;
};

static inline struct xdr_list xdr_list_at(const void *value) {
    struct xdr_list list;
    memcpy(&list, value, sizeof list);
    return list;
}

static inline uint8_t *xdr_pointer_at(const void *value) {
    uint8_t *pointer;
    memcpy(&pointer, value, sizeof pointer);
    return pointer;
}

/* The case of a union or an enum that has the tag, or null. */
static inline const struct xdr_field *xdr_case(const struct xdr_type *type, int32_t tag) {
    if ((uint32_t)tag < type->field_count && type->fields[tag].tag == tag)
        return &type->fields[tag];
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].tag == tag)
            return &type->fields[i];
    return NULL;
}

/* The case that a union or an enum holds. */
static inline const struct xdr_field *xdr_case_of(const struct xdr_type *type, const void *value) {
    return type->kind == XDR_ONE_CASE ? type->fields : xdr_case(type, *(const int32_t *)value);
}

/* XDR-JSON's strings: printable ASCII, with backslash escapes for the rest. */
void xdr_put_escaped(struct json_writer *out, struct span bytes);
bool xdr_unescape(struct arena *arena, struct span text, struct span *bytes);

extern const struct xdr_form xdr_form_u128, xdr_form_i128, xdr_form_u256, xdr_form_i256, xdr_form_address,
    xdr_form_account, xdr_form_contract, xdr_form_pool, xdr_form_balance, xdr_form_muxed_account, xdr_form_signer,
    xdr_form_asset_code;
