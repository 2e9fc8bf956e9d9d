/* module.c: look-ups in a decoded module. */
#include "vm/module.h"

#include "vm/reader.h"

enum { NAMES_OF_FUNCTIONS = 1 };

const struct vm_section *vm_custom_section(const struct vm_module *module, const char *name) {
    for (size_t i = 0; i < module->sections.len; i++) {
        const struct vm_section *section = &module->sections.items[i];
        if (section->id == VM_SECTION_CUSTOM && span_is(section->name, name))
            return section;
    }
    return NULL;
}

const struct vm_export *vm_find_export(const struct vm_module *module, struct span name) {
    for (uint32_t i = 0; i < module->export_count; i++)
        if (span_equal(module->exports[i].name, name))
            return &module->exports[i];
    return NULL;
}

struct span *vm_function_names(struct arena *arena, const struct vm_module *module) {
    struct span *names = ARENA_ARRAY(arena, struct span, module->function_count);
    const struct vm_section *section = vm_custom_section(module, "name");
    if (!section)
        return names;
    for (struct vm_reader parts = vm_reader_of(module->bytes, section->payload); vm_reader_left(&parts);) {
        uint8_t id = vm_read_byte(&parts);
        struct vm_reader reader = vm_reader_of(module->bytes, vm_read_sized(&parts));
        for (uint32_t count = id == NAMES_OF_FUNCTIONS ? vm_read_count(&reader) : 0; count; count--) {
            uint32_t index = vm_read_u32(&reader);
            struct span name = vm_read_name(&reader);
            if (!reader.problem && index < module->function_count)
                names[index] = name;
        }
    }
    return names;
}
