/* interface.h: the XDR types of a contract's spec.
 * See values.h for the conventions. */
#pragma once

#include "xdr/values.h"

enum sc_spec_type {
    SC_SPEC_TYPE_VAL,
    SC_SPEC_TYPE_BOOL,
    SC_SPEC_TYPE_VOID,
    SC_SPEC_TYPE_ERROR,
    SC_SPEC_TYPE_U32,
    SC_SPEC_TYPE_I32,
    SC_SPEC_TYPE_U64,
    SC_SPEC_TYPE_I64,
    SC_SPEC_TYPE_TIMEPOINT,
    SC_SPEC_TYPE_DURATION,
    SC_SPEC_TYPE_U128,
    SC_SPEC_TYPE_I128,
    SC_SPEC_TYPE_U256,
    SC_SPEC_TYPE_I256,
    SC_SPEC_TYPE_BYTES,
    SC_SPEC_TYPE_STRING = 16,
    SC_SPEC_TYPE_SYMBOL,
    SC_SPEC_TYPE_ADDRESS = 19,
    SC_SPEC_TYPE_MUXED_ADDRESS,
    SC_SPEC_TYPE_OPTION = 1000,
    SC_SPEC_TYPE_RESULT,
    SC_SPEC_TYPE_VEC,
    SC_SPEC_TYPE_MAP = 1004,
    SC_SPEC_TYPE_TUPLE,
    SC_SPEC_TYPE_BYTES_N,
    SC_SPEC_TYPE_UDT = 2000,
};

struct sc_spec_type_defs {
    struct sc_spec_type_def *items;
    size_t len;
};

/* The pointers are never null. */
struct sc_spec_type_def {
    enum sc_spec_type type;
    union {
        struct sc_spec_type_option *option;
        struct sc_spec_type_result *result;
        struct sc_spec_type_vec *vec;
        struct sc_spec_type_map *map;
        struct sc_spec_type_tuple *tuple;
        struct sc_spec_type_bytes_n {
            uint32_t n;
        } bytes_n;
        struct sc_spec_type_udt {
            struct span name;
        } udt;
    };
};

struct sc_spec_type_option {
    struct sc_spec_type_def value_type;
};

struct sc_spec_type_result {
    struct sc_spec_type_def ok_type, error_type;
};

struct sc_spec_type_vec {
    struct sc_spec_type_def element_type;
};

struct sc_spec_type_map {
    struct sc_spec_type_def key_type, value_type;
};

struct sc_spec_type_tuple {
    struct sc_spec_type_defs value_types;
};

/* SCSpecFunctionInputV0 and SCSpecUDTStructFieldV0. */
struct sc_spec_field {
    struct span doc, name;
    struct sc_spec_type_def type;
};

struct sc_spec_fields {
    struct sc_spec_field *items;
    size_t len;
};

struct sc_spec_function_v0 {
    struct span doc, name;
    struct sc_spec_fields inputs;
    struct sc_spec_type_defs outputs; /* none or one */
};

struct sc_spec_udt_struct_v0 {
    struct span doc, lib, name;
    struct sc_spec_fields fields;
};

enum sc_spec_udt_union_case_v0_kind { SC_SPEC_UDT_UNION_CASE_VOID_V0, SC_SPEC_UDT_UNION_CASE_TUPLE_V0 };

/* Both kinds of case share these members. A void one has no types. */
struct sc_spec_udt_union_case_v0 {
    enum sc_spec_udt_union_case_v0_kind kind;
    struct span doc, name;
    struct sc_spec_type_defs type;
};

struct sc_spec_udt_union_v0 {
    struct span doc, lib, name;
    XDR_ARRAY(struct sc_spec_udt_union_case_v0) cases;
};

struct sc_spec_udt_enum_case_v0 {
    struct span doc, name;
    uint32_t value;
};

/* SCSpecUDTEnumV0 and SCSpecUDTErrorEnumV0. */
struct sc_spec_udt_enum_v0 {
    struct span doc, lib, name;
    XDR_ARRAY(struct sc_spec_udt_enum_case_v0) cases;
};

enum sc_spec_event_param_location_v0 { SC_SPEC_EVENT_PARAM_LOCATION_DATA, SC_SPEC_EVENT_PARAM_LOCATION_TOPIC_LIST };

struct sc_spec_event_param_v0 {
    struct span doc, name;
    struct sc_spec_type_def type;
    enum sc_spec_event_param_location_v0 location;
};

enum sc_spec_event_data_format {
    SC_SPEC_EVENT_DATA_FORMAT_SINGLE_VALUE,
    SC_SPEC_EVENT_DATA_FORMAT_VEC,
    SC_SPEC_EVENT_DATA_FORMAT_MAP,
};

struct sc_spec_event_v0 {
    struct span doc, lib, name;
    XDR_ARRAY(struct span) prefix_topics;
    XDR_ARRAY(struct sc_spec_event_param_v0) params;
    enum sc_spec_event_data_format data_format;
};

enum sc_spec_entry_kind {
    SC_SPEC_ENTRY_FUNCTION_V0,
    SC_SPEC_ENTRY_UDT_STRUCT_V0,
    SC_SPEC_ENTRY_UDT_UNION_V0,
    SC_SPEC_ENTRY_UDT_ENUM_V0,
    SC_SPEC_ENTRY_UDT_ERROR_ENUM_V0,
    SC_SPEC_ENTRY_EVENT_V0,
};

struct sc_spec_entry {
    enum sc_spec_entry_kind kind;
    union {
        struct sc_spec_function_v0 function_v0;
        struct sc_spec_udt_struct_v0 udt_struct_v0;
        struct sc_spec_udt_union_v0 udt_union_v0;
        struct sc_spec_udt_enum_v0 udt_enum_v0, udt_error_enum_v0;
        struct sc_spec_event_v0 event_v0;
    };
};
