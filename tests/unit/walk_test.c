/* walk_test.c: the walk over DWARF's entries, with the forms and the damage that no fixture has. */
#include "dwarf/object.h"
#include "dwarf/walk.h"
#include "suite.h"

enum { UNIT = 1, NAMESPACE, FUNCTION, DECLARATION, TYPE = 99 };

/* clang-format off */
static const uint8_t abbreviations[] = {
    UNIT, DW_TAG_compile_unit, 1, DW_AT_name, DW_FORM_string, DW_AT_language, DW_FORM_implicit_const, 0x81, 1, 0, 0,
    NAMESPACE, DW_TAG_namespace, 1, DW_AT_name, DW_FORM_strx3, 0, 0,
    TYPE, DW_TAG_structure_type, 1, DW_AT_byte_size, DW_FORM_indirect, DW_AT_type, DW_FORM_ref_addr, 0, 0,
    FUNCTION, DW_TAG_subprogram, 1, DW_AT_low_pc, DW_FORM_addrx, DW_AT_frame_base, DW_FORM_exprloc, 0, 0,
    DECLARATION, DW_TAG_subprogram, 0, DW_AT_external, DW_FORM_flag_present, DW_AT_name, DW_FORM_block2, 0, 0,
    0};

static const uint8_t info[] = {
    /*  0 */ UNIT, 'u', 0,
    /*  3 */     NAMESPACE, 1, 2, 3,
    /*  7 */         DECLARATION, 1, 0, 9,
    /* 11 */         FUNCTION, 0x80, 1, 2, 9, 9,
    /* 17 */             FUNCTION, 0, 0, 0,
    /* 21 */         0,
    /* 22 */     0,
    /* 23 */     TYPE, DW_FORM_data2, 9, 9, 9, 9, 9, 9,
    /* 31 */         FUNCTION, 0, 0, 0,
    /* 35 */     0,
    /* 36 */     FUNCTION, 0, 0, 0,
    /* 40 */ 0};
/* clang-format on */

static void note(void *visited, size_t offset) {
    *(uint64_t *)visited |= 1ULL << offset;
}

/* The offsets that are visited, as bits, and the top bit for damage. The copies let a sanitizer see an overrun. */
static uint64_t visits(struct span entries, struct span table, size_t offset) {
    struct arena arena = {0};
    struct walk walk = {arena_span(&arena, entries), arena_span(&arena, table), .address_size = 4, .offset_size = 4};
    uint64_t visited = 0;
    bool ok = walk_functions(&walk, &arena, offset, note, &visited);
    arena_free(&arena);
    return visited | (uint64_t)!ok << 63;
}

START_TEST(only_namespaces_and_blocks_are_looked_into) {
    ck_assert_uint_eq(visits(SPAN_OF(info), SPAN_OF(abbreviations), 0), 1ULL << 11 | 1ULL << 36);
    ck_assert_uint_eq(visits(SPAN_OF(info), SPAN_OF(abbreviations), 11), 1ULL << 17);
    ck_assert_uint_eq(visits(SPAN_OF(info), SPAN_OF(abbreviations), 7), 0);
}
END_TEST

START_TEST(damage_stops_the_walk_where_it_is) {
    ck_assert_uint_eq(visits(span_make(info, 38), SPAN_OF(abbreviations), 0), 1ULL << 11 | 1ULL << 63);
    ck_assert_uint_eq(visits(SPAN_OF(info), span_make(abbreviations, 20), 0), 1ULL << 63);
    ck_assert_uint_eq(visits(SPAN_OF(info), SPAN_OF(abbreviations), sizeof info + 1), 1ULL << 63);
    for (uint64_t seed = 0, turn = 0; turn < 20000; turn++) {
        uint8_t bytes[sizeof info + sizeof abbreviations];
        memcpy(bytes, info, sizeof info);
        memcpy(bytes + sizeof info, abbreviations, sizeof abbreviations);
        for (uint64_t i = 0; i <= turn % 4; i++) {
            size_t at = random_next(&seed) % sizeof bytes;
            bytes[at] = (uint8_t)random_next(&seed) >> turn % 5;
        }
        uint64_t found = visits(span_make(bytes, sizeof info), span_make(bytes + sizeof info, sizeof abbreviations), 0);
        ck_assert_uint_eq(found << 1 >> (sizeof info + 1), 0);
    }
}
END_TEST

SUITE(walk) {
    tcase_add_test(tests, only_namespaces_and_blocks_are_looked_into);
    tcase_add_test(tests, damage_stops_the_walk_where_it_is);
}
