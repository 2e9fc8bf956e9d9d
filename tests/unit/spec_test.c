/* spec_test.c: arguments of random types, and specs that no SDK would write. */
#include "base/text.h"
#include "spec/arguments.h"
#include "spec/describe.h"
#include "spec/help.h"
#include "spec/results.h"
#include "suite.h"
#include "xdr/number.h"

struct maker {
    struct arena arena;
    struct spec spec;
    uint64_t seed;
};

#define KEEP(m, type, ...) ((type *)arena_copy(&(m)->arena, &(type){__VA_ARGS__}, sizeof(type)))

static size_t roll(struct maker *m, size_t sides) {
    return random_next(&m->seed) % sides;
}

static struct sc_val vec_of(struct maker *m, const struct sc_val *items, size_t len) {
    return (struct sc_val){SCV_VEC,
                           .vec = KEEP(m, struct sc_vec, arena_copy(&m->arena, items, len * sizeof *items), len)};
}

static struct sc_val map_of(struct maker *m, struct sc_val key, struct sc_val val) {
    return (struct sc_val){SCV_MAP, .map = KEEP(m, struct sc_map, KEEP(m, struct sc_map_entry, key, val), 1)};
}

static struct sc_spec_type_def named(struct span name) {
    return (struct sc_spec_type_def){SC_SPEC_TYPE_UDT, .udt = {name}};
}

/* Its text is often what could be taken for something else. */
static struct sc_val invent_scalar(struct maker *m, struct sc_spec_type_def *type) {
    static const char *const symbols[] = {"", "null", "true", "12", "void", "Up"};
    static const char *const strings[] = {"",       "null",     " a ",  "\"q\"",           "\"", "[1", "{}",
                                          "a\\n\n", "\xc3\xa9", "\xff", "AAAADgAAAAFhAAAA"};
    do
        *type = (struct sc_spec_type_def){.type = roll(m, SC_SPEC_TYPE_MUXED_ADDRESS + 1)};
    while (!xdr_enum_name(&xdr_sc_spec_type, type->type));
    struct sc_val value = {SCV_U64, .u64 = 5};
    uint64_t bits = random_next(&m->seed);
    spec_value_type(type, &value.type);
    if (number_has_type(value.type))
        value.u256 = (struct uint256_parts){bits, bits, bits, bits};
    else if (value.type == SCV_BOOL)
        value.b = roll(m, 2);
    else if (value.type == SCV_ERROR)
        value.error = (struct sc_error){roll(m, 3), 2};
    else if (value.type == SCV_ADDRESS)
        value.address = (struct sc_address){roll(m, 2), .account_id = {{roll(m, 256)}}};
    else if (value.type == SCV_SYMBOL)
        value.sym = span_of_text(symbols[roll(m, COUNT_OF(symbols))]);
    else
        value.str = span_of_text(strings[roll(m, COUNT_OF(strings))]);
    return value;
}

/* A random type, and a value of it. */
static struct sc_val invent(struct maker *m, unsigned depth, struct sc_spec_type_def *type) {
    if (!depth)
        return invent_scalar(m, type);
    struct sc_spec_type_def *inner = ARENA_ARRAY(&m->arena, struct sc_spec_type_def, 2);
    struct sc_val items[3] = {{SCV_SYMBOL, .sym = span_of_text("Case")}};
    items[1] = invent(m, roll(m, depth), &inner[0]);
    items[2] = invent(m, roll(m, depth), &inner[1]);
    struct span name = span_of_text(arena_printf(&m->arena, "T%zu", m->spec.entries.len));
    size_t count = roll(m, 3);
    switch (roll(m, 6)) {
    case 0:
        *type = (struct sc_spec_type_def){SC_SPEC_TYPE_OPTION, .option = KEEP(m, struct sc_spec_type_option, *inner)};
        return count ? items[1] : (struct sc_val){.type = SCV_VOID};
    case 1:
        *type = (struct sc_spec_type_def){SC_SPEC_TYPE_VEC, .vec = KEEP(m, struct sc_spec_type_vec, *inner)};
        return vec_of(m, (struct sc_val[]){items[1], items[1]}, count);
    case 2:
        *type = (struct sc_spec_type_def){SC_SPEC_TYPE_TUPLE, .tuple = KEEP(m, struct sc_spec_type_tuple, {inner, 2})};
        return vec_of(m, items + 1, 2);
    case 3:
        *type = (struct sc_spec_type_def){SC_SPEC_TYPE_MAP, .map = KEEP(m, struct sc_spec_type_map, *inner, inner[1])};
        return map_of(m, items[1], items[2]);
    case 4: {
        struct span field = count ? items[0].sym : span_of_text("0");
        struct sc_spec_fields fields = {KEEP(m, struct sc_spec_field, .name = field, .type = *inner), 1};
        spec_add(
            &m->arena, &m->spec,
            (struct sc_spec_entry){SC_SPEC_ENTRY_UDT_STRUCT_V0, .udt_struct_v0 = {.name = name, .fields = fields}});
        *type = named(name);
        return count ? map_of(m, items[0], items[1]) : vec_of(m, items + 1, 1);
    }
    default: {
        struct sc_spec_udt_union_v0 definition = {
            .name = name,
            .cases = {KEEP(m, struct sc_spec_udt_union_case_v0, .name = items[0].sym, .type = {inner, count}), 1}};
        spec_add(&m->arena, &m->spec, (struct sc_spec_entry){SC_SPEC_ENTRY_UDT_UNION_V0, .udt_union_v0 = definition});
        *type = named(name);
        return vec_of(m, items, 1 + count);
    }
    }
}

static bool resolve_any(void *context, struct span name, struct sc_address *address, struct error *error) {
    (void)context;
    *address = (struct sc_address){0};
    return span_is(name, "alice") || error_set(error, "no such name");
}

static struct sc_val read_back(struct maker *m, const struct sc_spec_type_def *type, const char *text) {
    struct argument_reader reader = {.arena = &m->arena, .spec = &m->spec, .resolve = resolve_any};
    struct sc_val value;
    struct error error;
    if (!argument_read(&reader, type, spec_type_name(&m->arena, type), span_of_text(text), &value, &error))
        ck_abort_msg("%s: %s", text, error.message);
    return value;
}

START_TEST(a_result_its_xdr_and_an_example_are_arguments_of_their_type) {
    for (uint64_t round = 0; round < 5000; round++) {
        struct maker m = {.seed = round};
        struct sc_spec_type_def type;
        struct sc_val value = invent(&m, round % 4, &type);
        const char *text = result_as_argument(&m.arena, &m.spec, &type, &value);
        struct sc_val again = read_back(&m, &type, text);
        if (!xdr_equal(&xdr_sc_val, &value, &again))
            ck_abort_msg("%s: %s was read as %s", spec_type_name(&m.arena, &type), text,
                         describe_value(&m.arena, &again, SIZE_MAX));
        struct buf base64 = {0};
        xdr_write_base64(&xdr_sc_val, &value, &base64);
        again = read_back(&m, &type, (const char *)buf_finish(&base64, &m.arena).data);
        ck_assert(xdr_equal(&xdr_sc_val, &value, &again));
        read_back(&m, &type, help_example(&m.arena, &m.spec, &type));
        arena_free(&m.arena);
    }
}
END_TEST

START_TEST(a_value_of_another_type_still_prints_as_json) {
    for (uint64_t round = 0; round < 2000; round++) {
        struct maker m = {.seed = round};
        struct sc_spec_type_def type, other;
        struct sc_val value = invent(&m, 3, &type);
        invent(&m, 3, &other);
        struct buf out = {0};
        struct error error;
        result_put_json(&(struct json_writer){.out = &out}, &m.spec, &other, &value);
        if (!json_parse(&m.arena, buf_finish(&out, &m.arena), &error))
            ck_abort_msg("%s", error.message);
        arena_free(&m.arena);
    }
}
END_TEST

START_TEST(help_is_short_and_safe_for_a_type_that_holds_itself) {
    struct maker m = {0};
    struct span name = span_of_text("\033[2J\r\xe2\x80\xae");
    struct sc_spec_field field = {name, name, named(name)};
    struct sc_spec_fields fields = {(struct sc_spec_field[]){field, field, field}, 3};
    struct sc_spec_function_v0 function = {.doc = name, .name = name, .inputs = fields};
    struct sc_spec_udt_union_case_v0 option = {.name = name, .type = {&field.type, 1}};
    struct sc_spec_type_def map = {SC_SPEC_TYPE_MAP, .map = &(struct sc_spec_type_map){field.type, field.type}};
    struct sc_spec_udt_union_case_v0 keyed = {.name = name, .type = {&map, 1}};
    struct sc_spec_entry definitions[] = {
        {SC_SPEC_ENTRY_UDT_STRUCT_V0, .udt_struct_v0 = {name, name, name, fields}},
        {SC_SPEC_ENTRY_UDT_UNION_V0, .udt_union_v0 = {name, name, name, {&option, 1}}},
        {SC_SPEC_ENTRY_UDT_UNION_V0, .udt_union_v0 = {name, name, name, {&keyed, 1}}},
    };
    spec_add(&m.arena, &m.spec, definitions[_i]);
    spec_add(&m.arena, &m.spec, (struct sc_spec_entry){SC_SPEC_ENTRY_FUNCTION_V0, .function_v0 = function});
    struct buf out = {0};
    help_put_contract(&out, &m.spec);
    help_put_function(&out, &m.spec, &function);
    const char *text = (const char *)buf_finish(&out, &m.arena).data;
    ck_assert_uint_lt(strlen(text), 4000);
    ck_assert(strstr(text, "\\x1b[2J\\r\\u{202e}") && !strpbrk(text, "\033\r\xe2"));
    arena_free(&m.arena);
}
END_TEST

START_TEST(a_name_matches_its_kebab_case) {
    static const char *const pairs[][2] = {{"a_b", "a-b"},        {"_to", "to"},         {"a__b_", "a-b"},
                                           {"tokenA", "token-a"}, {"v2Pool", "v2-pool"}, {"maxXLMFee", "max-xlm-fee"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        for (size_t j = 0; j < COUNT_OF(pairs); j++)
            ck_assert(spec_name_matches(span_of_text(pairs[i][0]), span_of_text(pairs[j][1])) ==
                      !strcmp(pairs[i][1], pairs[j][1]));
}
END_TEST

SUITE(spec) {
    tcase_add_test(tests, a_result_its_xdr_and_an_example_are_arguments_of_their_type);
    tcase_add_test(tests, a_value_of_another_type_still_prints_as_json);
    tcase_add_loop_test(tests, help_is_short_and_safe_for_a_type_that_holds_itself, 0, 3);
    tcase_add_test(tests, a_name_matches_its_kebab_case);
}
