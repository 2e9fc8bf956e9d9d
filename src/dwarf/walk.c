/* walk.c: knows of an entry only its tag and its length. */
#include "dwarf/walk.h"

#include "dwarf/object.h"

struct abbreviation {
    uint64_t code, tag;
    bool has_children, has_addresses;
    uint64_t fixed_size;  /* of the values before the first whose size varies */
    LIST(uint64_t) forms; /* from that one on */
};

/* After a failure it is at its end, and reads zeros. */
struct cursor {
    struct span rest;
    bool failed;
};

static uint64_t fail(struct cursor *cursor) {
    *cursor = (struct cursor){.failed = true};
    return 0;
}

ALWAYS_INLINE void skip(struct cursor *cursor, uint64_t len) {
    if (len > cursor->rest.len)
        fail(cursor);
    else if (len)
        cursor->rest = span_make(cursor->rest.data + len, cursor->rest.len - len);
}

ALWAYS_INLINE uint64_t read_fixed(struct cursor *cursor, size_t size) {
    uint64_t value = 0;
    if (size <= cursor->rest.len)
        memcpy(&value, cursor->rest.data, size); /* our machines are little-endian */
    skip(cursor, size);
    return value;
}

ALWAYS_INLINE uint64_t read_leb128(struct cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = read_fixed(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return fail(cursor);
}

enum { VARIES = -1 };

static int size_of(const struct walk *walk, uint64_t form) {
    static const uint8_t sizes[] = {
        [DW_FORM_data1] = 1,  [DW_FORM_ref1] = 1,  [DW_FORM_strx1] = 1,    [DW_FORM_addrx1] = 1,
        [DW_FORM_flag] = 1,   [DW_FORM_data2] = 2, [DW_FORM_ref2] = 2,     [DW_FORM_strx2] = 2,
        [DW_FORM_addrx2] = 2, [DW_FORM_strx3] = 3, [DW_FORM_addrx3] = 3,   [DW_FORM_data4] = 4,
        [DW_FORM_ref4] = 4,   [DW_FORM_strx4] = 4, [DW_FORM_addrx4] = 4,   [DW_FORM_ref_sup4] = 4,
        [DW_FORM_data8] = 8,  [DW_FORM_ref8] = 8,  [DW_FORM_ref_sig8] = 8, [DW_FORM_ref_sup8] = 8,
        [DW_FORM_data16] = 16};
    switch (form) {
    case DW_FORM_flag_present:
    case DW_FORM_implicit_const: return 0;
    case DW_FORM_addr: return walk->address_size;
    case DW_FORM_ref_addr: return walk->has_wide_references ? walk->address_size : walk->offset_size;
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_sec_offset: return walk->offset_size;
    default: return form < COUNT_OF(sizes) && sizes[form] ? sizes[form] : VARIES;
    }
}

static void skip_value(const struct walk *walk, struct cursor *cursor, uint64_t form) {
    while (form == DW_FORM_indirect)
        form = read_leb128(cursor);
    switch (form) {
    case DW_FORM_udata:
    case DW_FORM_sdata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx: read_leb128(cursor); break;
    case DW_FORM_block:
    case DW_FORM_exprloc: skip(cursor, read_leb128(cursor)); break;
    case DW_FORM_block1: skip(cursor, read_fixed(cursor, 1)); break;
    case DW_FORM_block2: skip(cursor, read_fixed(cursor, 2)); break;
    case DW_FORM_block4: skip(cursor, read_fixed(cursor, 4)); break;
    case DW_FORM_string:
        while (read_fixed(cursor, 1))
            continue;
        break;
    default: skip(cursor, size_of(walk, form) == VARIES ? UINT64_MAX : (uint64_t)size_of(walk, form));
    }
}

/* False at the end of the unit's table. */
static bool read_abbreviation(struct walk *walk, struct arena *arena) {
    struct cursor cursor = {walk->abbreviations, false};
    struct abbreviation read = {.code = read_leb128(&cursor)};
    walk->abbreviations.len = 0;
    if (!read.code)
        return false;
    read.tag = read_leb128(&cursor);
    read.has_children = read_fixed(&cursor, 1);
    for (uint64_t name; (name = read_leb128(&cursor));) {
        uint64_t form = read_leb128(&cursor);
        if (form == DW_FORM_implicit_const)
            read_leb128(&cursor);
        read.has_addresses |= name == DW_AT_low_pc || name == DW_AT_ranges;
        if (read.forms.len || size_of(walk, form) == VARIES)
            LIST_PUSH(arena, &read.forms, form);
        else
            read.fixed_size += size_of(walk, form);
    }
    skip(&cursor, 1);
    walk->abbreviations = cursor.rest;
    if (!cursor.failed && intern_add(&walk->codes, arena, SPAN_OF(read.code)) == walk->read.len)
        LIST_PUSH(arena, &walk->read, read);
    return true;
}

/* Compilers number them from 1, in order. Null if there is none. */
static const struct abbreviation *abbreviation_of(struct walk *walk, struct arena *arena, uint64_t code) {
    if (code <= walk->read.len && walk->read.items[code - 1].code == code)
        return &walk->read.items[code - 1];
    uint32_t number;
    while ((number = intern_find(&walk->codes, SPAN_OF(code))) == INTERN_ABSENT)
        if (!read_abbreviation(walk, arena))
            return NULL;
    return &walk->read.items[number];
}

bool walk_functions(struct walk *walk, struct arena *arena, size_t offset, void (*visit)(void *context, size_t offset),
                    void *context) {
    struct cursor cursor = {walk->info, false};
    skip(&cursor, offset);
    size_t depth = 0, open = 0; /* the entries around the next one, and how many of those are looked into */
    do {
        offset = walk->info.len - cursor.rest.len;
        uint64_t code = read_leb128(&cursor);
        if (!code) {
            depth -= depth > 0;
            open = MIN(open, depth);
            continue;
        }
        const struct abbreviation *entry = abbreviation_of(walk, arena, code);
        if (!entry)
            return false;
        skip(&cursor, entry->fixed_size);
        for (size_t i = 0; i < entry->forms.len; i++)
            skip_value(walk, &cursor, entry->forms.items[i]);
        bool is_function = entry->tag == DW_TAG_subprogram || entry->tag == DW_TAG_inlined_subroutine;
        if (depth && open == depth && is_function && entry->has_addresses && !cursor.failed)
            visit(context, offset);
        if (entry->has_children) {
            open += open == depth && (!depth || entry->tag == DW_TAG_namespace || entry->tag == DW_TAG_lexical_block);
            depth++;
        }
    } while (depth && cursor.rest.len);
    return !cursor.failed;
}
