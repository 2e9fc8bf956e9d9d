/* outline.c: goes over a module's sections. */
#include "symbols/outline.h"

#include "align/program.h"
#include "base/buf.h"

/* wasm-opt cuts the runs of zeros out of the data, so this sums over the other bytes and their addresses. */
static uint64_t data_digest(const struct vm_module *module) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < module->data_count; i++) {
        const struct vm_segment *segment = &module->data[i];
        for (size_t at = 0; at < segment->content.len; at++)
            if (segment->content.data[at])
                digest += key_mix(segment->content.data[at], segment->offset.value + at);
    }
    return digest;
}

struct outline outline_of(struct arena *arena, const struct vm_module *module) {
    struct outline outline = {.data_digest = data_digest(module),
                              .code_size = module->code_section.len,
                              .has_dwarf = module_has_dwarf(module)};
    for (uint32_t i = 0; i < module->export_count; i++) {
        outline.exports_memory |= module->exports[i].kind == VM_EXTERN_MEMORY;
        if (module->exports[i].kind == VM_EXTERN_FUNCTION)
            intern_add(&outline.functions, arena, module->exports[i].name);
    }
    return outline;
}

bool section_is_dwarf(const struct vm_section *section) {
    return section->id == VM_SECTION_CUSTOM && span_starts_with(section->name, ".debug_");
}

bool module_has_dwarf(const struct vm_module *module) {
    for (size_t i = 0; i < module->sections.len; i++)
        if (section_is_dwarf(&module->sections.items[i]))
            return true;
    return false;
}

/* What rustc's `strip` drops. */
static bool is_stripped(const struct vm_section *section) {
    return section_is_dwarf(section) || span_is(section->name, "name") || span_is(section->name, "producers") ||
           span_is(section->name, "target_features");
}

struct span module_strip(struct arena *arena, const struct vm_module *module) {
    struct buf out = {0};
    buf_put(&out, span_slice(module->bytes, 0, vm_offset_of(module, module->sections.items[0].whole)));
    for (size_t i = 0; i < module->sections.len; i++)
        if (!is_stripped(&module->sections.items[i]))
            buf_put(&out, module->sections.items[i].whole);
    return buf_finish(&out, arena);
}
