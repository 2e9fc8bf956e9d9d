/* interface.c: the schemas of the types in interface.h. */
#include "xdr/define.h"

static const struct xdr_type doc = {STRING(0, 1024)};
static const struct xdr_type lib = {STRING(0, 80)};
static const struct xdr_type type_name = {STRING(0, 1024)};
static const struct xdr_type field_name = {STRING(0, 30)};
static const struct xdr_type case_name = {STRING(0, 60)};

/* Types */

static const struct xdr_type type_def;

#define T struct sc_spec_type_option
static const struct xdr_type option = {STRUCT(MEMBER(value_type, type_def))};

#undef T
#define T struct sc_spec_type_result
static const struct xdr_type result = {STRUCT(MEMBER(ok_type, type_def), MEMBER(error_type, type_def))};

#undef T
#define T struct sc_spec_type_vec
static const struct xdr_type vec = {STRUCT(MEMBER(element_type, type_def))};

#undef T
#define T struct sc_spec_type_map
static const struct xdr_type map = {STRUCT(MEMBER(key_type, type_def), MEMBER(value_type, type_def))};

#undef T
#define T struct sc_spec_type_tuple
static const struct xdr_type tuple = {STRUCT(MEMBER(value_types, ARRAY_OF(type_def, 12)))};

#undef T
#define T struct sc_spec_type_bytes_n
static const struct xdr_type bytes_n = {STRUCT(MEMBER(n, xdr_u32))};

#undef T
#define T struct sc_spec_type_udt
static const struct xdr_type udt = {STRUCT(MEMBER(name, type_name))};

#undef T
#define T struct sc_spec_type_def
static const struct xdr_field type_cases[] = {
    VALUE(SC_SPEC_TYPE_VAL, "val"),
    VALUE(SC_SPEC_TYPE_BOOL, "bool"),
    VALUE(SC_SPEC_TYPE_VOID, "void"),
    VALUE(SC_SPEC_TYPE_ERROR, "error"),
    VALUE(SC_SPEC_TYPE_U32, "u32"),
    VALUE(SC_SPEC_TYPE_I32, "i32"),
    VALUE(SC_SPEC_TYPE_U64, "u64"),
    VALUE(SC_SPEC_TYPE_I64, "i64"),
    VALUE(SC_SPEC_TYPE_TIMEPOINT, "timepoint"),
    VALUE(SC_SPEC_TYPE_DURATION, "duration"),
    VALUE(SC_SPEC_TYPE_U128, "u128"),
    VALUE(SC_SPEC_TYPE_I128, "i128"),
    VALUE(SC_SPEC_TYPE_U256, "u256"),
    VALUE(SC_SPEC_TYPE_I256, "i256"),
    VALUE(SC_SPEC_TYPE_BYTES, "bytes"),
    VALUE(SC_SPEC_TYPE_STRING, "string"),
    VALUE(SC_SPEC_TYPE_SYMBOL, "symbol"),
    VALUE(SC_SPEC_TYPE_ADDRESS, "address"),
    VALUE(SC_SPEC_TYPE_MUXED_ADDRESS, "muxed_address"),
    CASE(SC_SPEC_TYPE_OPTION, "option", option, INLINE(BOX(option))),
    CASE(SC_SPEC_TYPE_RESULT, "result", result, INLINE(BOX(result))),
    CASE(SC_SPEC_TYPE_VEC, "vec", vec, INLINE(BOX(vec))),
    CASE(SC_SPEC_TYPE_MAP, "map", map, INLINE(BOX(map))),
    CASE(SC_SPEC_TYPE_TUPLE, "tuple", tuple, INLINE(BOX(tuple))),
    CASE(SC_SPEC_TYPE_BYTES_N, "bytes_n", bytes_n, bytes_n),
    CASE(SC_SPEC_TYPE_UDT, "udt", udt, udt),
};
const struct xdr_type xdr_sc_spec_type = {ENUM("type"), TABLE(type_cases)};
static const struct xdr_type type_def = {UNION("type"), TABLE(type_cases)};

/* Entries */

#undef T
#define T struct sc_spec_field
static const struct xdr_type field = {
    STRUCT(MEMBER(doc, doc), MEMBER(name, field_name), RENAMED(type, type_def, "type_"))};
static const struct xdr_type fields = {ARRAY(0, field, UNBOUNDED)};

#undef T
#define T struct sc_spec_function_v0
static const struct xdr_type function = {STRUCT(MEMBER(doc, doc), MEMBER(name, xdr_sc_symbol), MEMBER(inputs, fields),
                                                MEMBER(outputs, ARRAY_OF(type_def, 1)))};

#undef T
#define T struct sc_spec_udt_struct_v0
static const struct xdr_type udt_struct = {
    STRUCT(MEMBER(doc, doc), MEMBER(lib, lib), MEMBER(name, type_name), MEMBER(fields, fields))};

#undef T
#define T struct sc_spec_udt_union_case_v0
static const struct xdr_type void_case = {STRUCT(MEMBER(doc, doc), MEMBER(name, case_name))};
static const struct xdr_type tuple_case = {
    STRUCT(MEMBER(doc, doc), MEMBER(name, case_name), RENAMED(type, ARRAY_OF(type_def, UNBOUNDED), "type_"))};
static const struct xdr_field union_case_kinds[] = {
    WHOLE(SC_SPEC_UDT_UNION_CASE_VOID_V0, "void_v0", void_case),
    WHOLE(SC_SPEC_UDT_UNION_CASE_TUPLE_V0, "tuple_v0", tuple_case),
};
static const struct xdr_type union_case = {UNION("case"), TABLE(union_case_kinds)};

#undef T
#define T struct sc_spec_udt_union_v0
static const struct xdr_type udt_union = {STRUCT(MEMBER(doc, doc), MEMBER(lib, lib), MEMBER(name, type_name),
                                                 MEMBER(cases, ARRAY_OF(union_case, UNBOUNDED)))};

#undef T
#define T struct sc_spec_udt_enum_case_v0
static const struct xdr_type enum_case = {STRUCT(MEMBER(doc, doc), MEMBER(name, case_name), MEMBER(value, xdr_u32))};

#undef T
#define T struct sc_spec_udt_enum_v0
static const struct xdr_type udt_enum = {
    STRUCT(MEMBER(doc, doc), MEMBER(lib, lib), MEMBER(name, type_name), MEMBER(cases, ARRAY_OF(enum_case, UNBOUNDED)))};

static const struct xdr_field locations[] = {
    VALUE(SC_SPEC_EVENT_PARAM_LOCATION_DATA, "data"),
    VALUE(SC_SPEC_EVENT_PARAM_LOCATION_TOPIC_LIST, "topic_list"),
};
static const struct xdr_type location = {ENUM("location"), TABLE(locations)};

static const struct xdr_field data_formats[] = {
    VALUE(SC_SPEC_EVENT_DATA_FORMAT_SINGLE_VALUE, "single_value"),
    VALUE(SC_SPEC_EVENT_DATA_FORMAT_VEC, "vec"),
    VALUE(SC_SPEC_EVENT_DATA_FORMAT_MAP, "map"),
};
static const struct xdr_type data_format = {ENUM("data format"), TABLE(data_formats)};

#undef T
#define T struct sc_spec_event_param_v0
static const struct xdr_type event_param = {
    STRUCT(MEMBER(doc, doc), MEMBER(name, field_name), RENAMED(type, type_def, "type_"), MEMBER(location, location))};

#undef T
#define T struct sc_spec_event_v0
static const struct xdr_type event = {STRUCT(
    MEMBER(doc, doc), MEMBER(lib, lib), MEMBER(name, type_name), MEMBER(prefix_topics, ARRAY_OF(xdr_sc_symbol, 2)),
    MEMBER(params, ARRAY_OF(event_param, UNBOUNDED)), MEMBER(data_format, data_format))};

#undef T
#define T struct sc_spec_entry
static const struct xdr_field entry_cases[] = {
    CASE(SC_SPEC_ENTRY_FUNCTION_V0, "function_v0", function_v0, function),
    CASE(SC_SPEC_ENTRY_UDT_STRUCT_V0, "udt_struct_v0", udt_struct_v0, udt_struct),
    CASE(SC_SPEC_ENTRY_UDT_UNION_V0, "udt_union_v0", udt_union_v0, udt_union),
    CASE(SC_SPEC_ENTRY_UDT_ENUM_V0, "udt_enum_v0", udt_enum_v0, udt_enum),
    CASE(SC_SPEC_ENTRY_UDT_ERROR_ENUM_V0, "udt_error_enum_v0", udt_error_enum_v0, udt_enum),
    CASE(SC_SPEC_ENTRY_EVENT_V0, "event_v0", event_v0, event),
};
const struct xdr_type xdr_sc_spec_entry = {UNION("spec entry"), TABLE(entry_cases)};
