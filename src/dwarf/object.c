/* object.c: libdwarf's object-access interface over sections in memory. As in ELF, section 0 is empty. */
#include "dwarf/object.h"

#ifdef DW_LIBDWARF_VERSION_MAJOR
#define ACCESS(type) Dwarf_Obj_Access_##type##_a
#define FIELD(prefix, name) prefix##name
typedef Dwarf_Small byte_order;
enum { LITTLE_END = DW_END_little };
#else
#define ACCESS(type) Dwarf_Obj_Access_##type
#define FIELD(prefix, name) name
typedef Dwarf_Endianness byte_order;
enum { LITTLE_END = DW_OBJECT_LSB };
#endif

#if DW_LIBDWARF_VERSION_MAJOR > 0 || DW_LIBDWARF_VERSION_MINOR >= 7
typedef Dwarf_Unsigned section_index;
#else
typedef Dwarf_Half section_index;
#endif

struct object {
    ACCESS(Interface) interface;
    const struct debug_section *sections;
    size_t count;
};

static struct debug_section section_at(const struct object *object, section_index index) {
    return index > 0 && index <= object->count ? object->sections[index - 1] : (struct debug_section){.name = ""};
}

static int get_section_info(void *object, section_index index, ACCESS(Section) * info, int *error) {
    struct debug_section section = section_at(object, index);
    *info = (ACCESS(Section)){.FIELD(as_, name) = section.name, .FIELD(as_, size) = section.bytes.len};
    *error = 0;
    return DW_DLV_OK;
}

static int load_section(void *object, section_index index, Dwarf_Small **data, int *error) {
    *data = (Dwarf_Small *)section_at(object, index).bytes.data;
    *error = 0;
    return *data ? DW_DLV_OK : DW_DLV_NO_ENTRY;
}

static byte_order get_byte_order(void *object) {
    (void)object;
    return (byte_order)LITTLE_END;
}

static Dwarf_Small get_word_size(void *object) {
    (void)object;
    return 4;
}

static Dwarf_Unsigned get_section_count(void *object) {
    return ((const struct object *)object)->count + 1;
}

#ifdef DW_LIBDWARF_VERSION_MAJOR
/* libdwarf only uses this to bound the sizes that it reads. */
static Dwarf_Unsigned get_filesize(void *object) {
    Dwarf_Unsigned size = 0;
    for (size_t i = 0; i < get_section_count(object); i++)
        size += section_at(object, i).bytes.len;
    return size;
}
#endif

static const ACCESS(Methods) methods = {
    .FIELD(om_, get_section_info) = get_section_info,
    .FIELD(om_, get_byte_order) = get_byte_order,
    .FIELD(om_, get_length_size) = get_word_size,
    .FIELD(om_, get_pointer_size) = get_word_size,
    .FIELD(om_, get_section_count) = get_section_count,
    .FIELD(om_, load_section) = load_section,
#ifdef DW_LIBDWARF_VERSION_MAJOR
    .om_get_filesize = get_filesize,
#endif
};

Dwarf_Debug object_open(struct arena *arena, const struct debug_section *sections, size_t count) {
    struct object *object = ARENA_NEW(arena, struct object);
    *object = (struct object){{.FIELD(ai_, object) = object, .FIELD(ai_, methods) = &methods}, sections, count};
    Dwarf_Debug debug = NULL;
    Dwarf_Error error = NULL;
    int status = dwarf_object_init_b(&object->interface, NULL, NULL, DW_GROUPNUMBER_BASE, &debug, &error);
    if (status == DW_DLV_ERROR)
        dwarf_dealloc_error(NULL, error);
    return status == DW_DLV_OK ? debug : NULL;
}

void object_close(Dwarf_Debug debug) {
#ifdef DW_LIBDWARF_VERSION_MAJOR
    dwarf_object_finish(debug);
#else
    Dwarf_Error error = NULL;
    dwarf_object_finish(debug, &error);
#endif
}
