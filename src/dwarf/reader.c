/* reader.c: a tree of scopes (units, functions, inlined calls), each of which is read when an address first falls in
 * it, and a line table for each unit that is reached. */
#include "dwarf/reader.h"

#include "base/intern.h"
#include "dwarf/object.h"
#include "dwarf/walk.h"

#include <stdlib.h>

enum { MAX_ORIGIN_HOPS = 8 };

/* Addresses from `low` up to `high`: those of a scope, or of a row of the line table. */
struct range {
    uint32_t low, high;
    struct scope *scope;
    uint32_t file, line, column;
};

typedef LIST(struct range) range_list;

struct scope {
    Dwarf_Off die;
    bool is_read;
    range_list inner;
    struct debug_function *function;
    uint32_t call_file, call_line;
};

struct unit {
    struct scope scope; /* first, so that a unit's scope leads to the unit */
    Dwarf_Addr base;
    Dwarf_Half version;
    bool is_local; /* compiled in the workspace */
    bool has_files;
    LIST(struct debug_file) files;
    range_list rows;
    struct walk walk;
};

struct reader {
    struct arena *arena;
    Dwarf_Debug debug;
    Dwarf_Error error;
    uint32_t code_size;
    bool damaged;
    const char *workspace;
    LIST(struct unit *) units; /* by offset */
    range_list unit_ranges;
    struct intern function_dies;
    LIST(struct debug_function *) functions;
};

/* Takes the status of a libdwarf call whose last argument was &r->error. */
static bool ok(struct reader *r, int status) {
    if (status == DW_DLV_ERROR) {
        r->damaged = true;
        dwarf_dealloc_error(r->debug, r->error);
        r->error = NULL;
    }
    return status == DW_DLV_OK;
}

/* Attributes. One that is absent or unreadable is 0 or null. */

static Dwarf_Unsigned number_of(struct reader *r, Dwarf_Die die, Dwarf_Half name,
                                int (*read)(Dwarf_Attribute, Dwarf_Unsigned *, Dwarf_Error *)) {
    Dwarf_Attribute attribute;
    Dwarf_Unsigned value = 0;
    if (!ok(r, dwarf_attr(die, name, &attribute, &r->error)))
        return 0;
    bool found = ok(r, read(attribute, &value, &r->error));
    dwarf_dealloc_attribute(attribute);
    return found ? value : 0;
}

static const char *text_of(struct reader *r, Dwarf_Die die, Dwarf_Half name) {
    char *text;
    return ok(r, dwarf_die_text(die, name, &text, &r->error)) ? text : NULL;
}

static Dwarf_Off offset_of(struct reader *r, Dwarf_Die die) {
    Dwarf_Off offset;
    return ok(r, dwarf_dieoffset(die, &offset, &r->error)) ? offset : 0;
}

static Dwarf_Die die_at(struct reader *r, Dwarf_Off offset) {
    Dwarf_Die die;
    return ok(r, dwarf_offdie_b(r->debug, offset, true, &die, &r->error)) ? die : NULL;
}

/* Ranges. */

/* The linker marks the code that it dropped with an address past the end, and wasm-opt with 0. */
static bool is_live(const struct reader *r, Dwarf_Addr address) {
    return address > 0 && address < r->code_size;
}

static void add_range(struct reader *r, range_list *list, Dwarf_Addr low, Dwarf_Addr high, struct range range) {
    range.low = low;
    range.high = MIN(high, r->code_size);
    if (is_live(r, low) && low < high)
        LIST_PUSH(r->arena, list, range);
}

static int compare_ranges(const void *a, const void *b) {
    const struct range *x = a, *y = b;
    return x->low != y->low ? ORDER(x->low, y->low) : ORDER(x->high, y->high);
}

static void sort_ranges(range_list *list) {
    for (size_t i = 1; i < list->len; i++)
        if (list->items[i].low < list->items[i - 1].low) {
            qsort(list->items, list->len, sizeof *list->items, compare_ranges);
            return;
        }
}

static const struct range *range_at(const range_list *list, uint32_t address) {
    size_t low = 0, high = list->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->items[middle].low <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < list->items[low - 1].high ? &list->items[low - 1] : NULL;
}

static void add_ranges_v4(struct reader *r, Dwarf_Die die, Dwarf_Off offset, Dwarf_Addr base, range_list *list) {
    Dwarf_Ranges *ranges;
    Dwarf_Signed count;
    Dwarf_Unsigned bytes;
    Dwarf_Off real_offset;
    if (!ok(r, dwarf_get_ranges_b(r->debug, offset, die, &real_offset, &ranges, &count, &bytes, &r->error)))
        return;
    for (const Dwarf_Ranges *range = ranges; range < ranges + count; range++)
        if (range->dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = range->dwr_addr2;
        else if (range->dwr_type == DW_RANGES_ENTRY)
            add_range(r, list, base + range->dwr_addr1, base + range->dwr_addr2, (struct range){0});
    dwarf_dealloc_ranges(r->debug, ranges, count);
}

static void add_ranges_v5(struct reader *r, Dwarf_Attribute attribute, range_list *list) {
    Dwarf_Half form;
    Dwarf_Unsigned value, count, offset;
    Dwarf_Rnglists_Head head;
    if (!ok(r, dwarf_whatform(attribute, &form, &r->error)) ||
        !ok(r, (form == DW_FORM_rnglistx ? dwarf_formudata : dwarf_global_formref)(attribute, &value, &r->error)) ||
        !ok(r, dwarf_rnglists_get_rle_head(attribute, form, value, &head, &count, &offset, &r->error)))
        return;
    for (Dwarf_Unsigned i = 0; i < count; i++) {
        unsigned size, kind;
        Dwarf_Unsigned raw_low, raw_high, low, high;
        Dwarf_Bool unknown = false;
        if (ok(r, dwarf_get_rnglists_entry_fields_a(head, i, &size, &kind, &raw_low, &raw_high, &unknown, &low, &high,
                                                    &r->error)) &&
            !unknown && kind != DW_RLE_end_of_list && kind != DW_RLE_base_address && kind != DW_RLE_base_addressx)
            add_range(r, list, low, high, (struct range){0});
    }
    dwarf_dealloc_rnglists_head(head);
}

/* Adds the live ranges of an entry, with no scope yet. */
static void add_ranges_of(struct reader *r, const struct unit *unit, Dwarf_Die die, range_list *list) {
    Dwarf_Attribute attribute;
    Dwarf_Addr low, high;
    Dwarf_Off offset;
    Dwarf_Half form;
    enum Dwarf_Form_Class class;
    if (ok(r, dwarf_attr(die, DW_AT_ranges, &attribute, &r->error))) {
        if (unit->version >= 5)
            add_ranges_v5(r, attribute, list);
        else if (ok(r, dwarf_global_formref(attribute, &offset, &r->error)))
            add_ranges_v4(r, die, offset, unit->base, list);
        dwarf_dealloc_attribute(attribute);
    } else if (ok(r, dwarf_lowpc(die, &low, &r->error)) &&
               ok(r, dwarf_highpc_b(die, &high, &form, &class, &r->error))) {
        add_range(r, list, low, class == DW_FORM_CLASS_CONSTANT ? low + high : high, (struct range){0});
    }
}

static void give_ranges(range_list *list, size_t first, struct scope *scope) {
    for (size_t i = first; i < list->len; i++)
        list->items[i].scope = scope;
}

/* Files and lines. */

static struct debug_file *file_of(struct reader *r, struct unit *unit, Dwarf_Unsigned number) {
    Dwarf_Die die = unit->has_files ? NULL : die_at(r, unit->scope.die);
    unit->has_files = true;
    char **paths;
    Dwarf_Signed count;
    if (die && ok(r, dwarf_srcfiles(die, &paths, &count, &r->error))) {
        for (Dwarf_Signed i = 0; i < count; i++) {
            LIST_PUSH(r->arena, &unit->files,
                      (struct debug_file){.path = arena_text(r->arena, span_of_text(paths[i]))});
            dwarf_dealloc(r->debug, paths[i], DW_DLA_STRING);
        }
        dwarf_dealloc(r->debug, paths, DW_DLA_LIST);
    }
    if (die)
        dwarf_dealloc_die(die);
    Dwarf_Unsigned index = number - (unit->version < 5);
    /* Some versions of libdwarf start DWARF 5's rows at file 0, and not 1. That is no file if rustc named the unit. */
    if (!number && !index && unit->files.len && strstr(unit->files.items[0].path, "/@/"))
        index = 1;
    return index < unit->files.len ? &unit->files.items[index] : NULL;
}

static void read_rows(struct reader *r, struct unit *unit, Dwarf_Die die) {
    Dwarf_Unsigned version;
    Dwarf_Small tables;
    Dwarf_Line_Context context;
    if (!ok(r, dwarf_srclines_b(die, &version, &tables, &context, &r->error)))
        return;
    Dwarf_Line *rows;
    Dwarf_Signed count;
    if (!ok(r, dwarf_srclines_from_linecontext(context, &rows, &count, &r->error)))
        count = 0;
    Dwarf_Addr start = 0, address;
    Dwarf_Unsigned file = 0, line = 0, column = 0;
    Dwarf_Bool ended = true;
    bool live = false;
    for (Dwarf_Signed i = 0; i < count && ok(r, dwarf_lineaddr(rows[i], &address, &r->error)); i++) {
        if (ended)
            live = is_live(r, address);
        else if (live)
            add_range(r, &unit->rows, start, address, (struct range){.file = file, .line = line, .column = column});
        start = address;
        if (!ok(r, dwarf_lineendsequence(rows[i], &ended, &r->error)) ||
            !ok(r, dwarf_line_srcfileno(rows[i], &file, &r->error)) ||
            !ok(r, dwarf_lineno(rows[i], &line, &r->error)) || !ok(r, dwarf_lineoff_b(rows[i], &column, &r->error)))
            break;
    }
    dwarf_srclines_dealloc_b(context);
    sort_ranges(&unit->rows);
}

/* Functions. */

static struct unit *unit_of(const struct reader *r, Dwarf_Off die) {
    size_t low = 0, high = r->units.len;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (r->units.items[middle]->scope.die <= die)
            low = middle;
        else
            high = middle;
    }
    return r->units.items[low];
}

/* The entry that this one is an instance or the definition of; 0 if none. LTO lets it be in another unit. */
static Dwarf_Off origin_of(struct reader *r, Dwarf_Die die) {
    Dwarf_Off origin = number_of(r, die, DW_AT_abstract_origin, dwarf_global_formref);
    return origin ? origin : number_of(r, die, DW_AT_specification, dwarf_global_formref);
}

static struct debug_function *function_at(struct reader *r, Dwarf_Off offset) {
    uint32_t number = intern_add(&r->function_dies, r->arena, SPAN_OF(offset));
    if (number < r->functions.len)
        return r->functions.items[number];
    struct debug_function *function = ARENA_NEW(r->arena, struct debug_function);
    LIST_PUSH(r->arena, &r->functions, function);
    for (int hop = 0; hop < MAX_ORIGIN_HOPS && offset && !(function->symbol && function->file); hop++) {
        Dwarf_Die die = die_at(r, offset);
        if (!die)
            break;
        if (!function->symbol)
            function->symbol = text_of(r, die, DW_AT_linkage_name);
        if (!function->name)
            function->name = text_of(r, die, DW_AT_name);
        if (!function->line && (function->line = number_of(r, die, DW_AT_decl_line, dwarf_formudata)))
            function->file = file_of(r, unit_of(r, offset), number_of(r, die, DW_AT_decl_file, dwarf_formudata));
        offset = origin_of(r, die);
        dwarf_dealloc_die(die);
    }
    return function;
}

/* Scopes. */

struct search {
    struct reader *reader;
    const struct unit *unit;
    range_list *list;
};

static void add_inner_scope(void *context, size_t offset) {
    const struct search *search = context;
    struct reader *r = search->reader;
    size_t first = search->list->len;
    Dwarf_Die die = die_at(r, offset);
    if (!die)
        return;
    add_ranges_of(r, search->unit, die, search->list);
    if (search->list->len > first)
        give_ranges(search->list, first, arena_copy(r->arena, &(struct scope){.die = offset}, sizeof(struct scope)));
    dwarf_dealloc_die(die);
}

static void read_scope(struct reader *r, struct unit *unit, struct scope *scope) {
    Dwarf_Die die = scope->is_read ? NULL : die_at(r, scope->die);
    scope->is_read = true;
    if (!die)
        return;
    if (scope == &unit->scope) {
        read_rows(r, unit, die);
    } else {
        Dwarf_Off origin = number_of(r, die, DW_AT_abstract_origin, dwarf_global_formref);
        scope->function = function_at(r, origin ? origin : scope->die);
        scope->call_file = number_of(r, die, DW_AT_call_file, dwarf_formudata);
        scope->call_line = number_of(r, die, DW_AT_call_line, dwarf_formudata);
    }
    r->damaged |=
        !walk_functions(&unit->walk, r->arena, scope->die, add_inner_scope, &(struct search){r, unit, &scope->inner});
    sort_ranges(&scope->inner);
    dwarf_dealloc_die(die);
}

static struct span section_named(const struct debug_section *sections, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(sections[i].name, name) == 0)
            return sections[i].bytes;
    return span_of_text("");
}

static void read_units(struct reader *r, struct span info, struct span table) {
    Dwarf_Unsigned length, type_offset, next;
    Dwarf_Off abbreviations;
    Dwarf_Half version, address_size, offset_size, extension_size, type;
    Dwarf_Sig8 signature;
    Dwarf_Die die;
    while (ok(r, dwarf_next_cu_header_d(r->debug, true, &length, &version, &abbreviations, &address_size, &offset_size,
                                        &extension_size, &signature, &type_offset, &next, &type, &r->error)) &&
           ok(r, dwarf_siblingof_b(r->debug, NULL, true, &die, &r->error))) {
        struct unit *unit = ARENA_NEW(r->arena, struct unit);
        unit->scope.die = offset_of(r, die);
        unit->version = version;
        unit->walk = (struct walk){span_slice(info, 0, MIN(next, info.len)),
                                   span_slice(table, MIN(abbreviations, table.len), table.len), address_size,
                                   offset_size, .has_wide_references = version == 2};
        ok(r, dwarf_lowpc(die, &unit->base, &r->error));
        LIST_PUSH(r->arena, &r->units, unit);
        size_t first = r->unit_ranges.len;
        add_ranges_of(r, unit, die, &r->unit_ranges);
        give_ranges(&r->unit_ranges, first, &unit->scope);
        /* The linker is given the contract's own crate first. */
        const char *folder = text_of(r, die, DW_AT_comp_dir);
        if (!r->workspace)
            r->workspace = folder;
        unit->is_local = folder && strcmp(folder, r->workspace) == 0;
        dwarf_dealloc_die(die);
    }
    sort_ranges(&r->unit_ranges);
}

struct reader *reader_open(struct arena *arena, const struct debug_section *sections, size_t count,
                           uint32_t code_size) {
    struct reader *r = ARENA_NEW(arena, struct reader);
    *r = (struct reader){.arena = arena, .debug = object_open(arena, sections, count), .code_size = code_size};
    if (r->debug)
        read_units(r, section_named(sections, count, ".debug_info"), section_named(sections, count, ".debug_abbrev"));
    r->damaged |= r->units.len == 0;
    return r;
}

void reader_close(struct reader *reader) {
    if (reader->debug)
        object_close(reader->debug);
}

size_t reader_frames(struct reader *reader, uint32_t address, struct debug_frame frames[READER_MAX_DEPTH]) {
    const struct range *range = range_at(&reader->unit_ranges, address);
    if (!range)
        return 0;
    struct scope *scope = range->scope;
    struct unit *unit = (struct unit *)scope;
    read_scope(reader, unit, scope);
    size_t depth = 0;
    while (depth < READER_MAX_DEPTH && (range = range_at(&scope->inner, address))) {
        scope = range->scope;
        read_scope(reader, unit, scope);
        if (depth > 0) {
            frames[depth - 1].file = file_of(reader, unit, scope->call_file);
            frames[depth - 1].line = scope->call_line;
        }
        frames[depth++] = (struct debug_frame){.function = scope->function};
    }
    const struct range *row = range_at(&unit->rows, address);
    if (!row)
        return depth;
    if (depth == 0)
        frames[depth++].function = NULL;
    frames[depth - 1].file = file_of(reader, unit, row->file);
    frames[depth - 1].line = row->line;
    return depth;
}

bool reader_covers(struct reader *reader, uint32_t low, uint32_t high) {
    const struct range *range = range_at(&reader->unit_ranges, low);
    if (!range)
        return false;
    struct unit *unit = (struct unit *)range->scope;
    read_scope(reader, unit, &unit->scope);
    const struct range *function = range_at(&unit->scope.inner, low);
    if (function)
        return function->low == low && function->high == high;
    /* With line tables only, a function that nothing was inlined into has no entry. */
    return range_at(&unit->rows, high - 1) && !range_at(&unit->rows, high);
}

void reader_visit_rows(struct reader *reader, void (*visit)(void *context, struct debug_row row), void *context) {
    for (size_t i = 0; i < reader->units.len; i++) {
        struct unit *unit = reader->units.items[i];
        if (!unit->is_local)
            continue;
        read_scope(reader, unit, &unit->scope);
        for (const struct range *row = unit->rows.items; row < LIST_END(unit->rows); row++) {
            struct debug_file *file = row->line ? file_of(reader, unit, row->file) : NULL;
            if (file)
                visit(context, (struct debug_row){file, row->line, row->column});
        }
    }
}

const char *reader_workspace(const struct reader *reader) {
    return reader->workspace ? reader->workspace : "";
}

bool reader_damaged(const struct reader *reader) {
    return reader->damaged;
}
