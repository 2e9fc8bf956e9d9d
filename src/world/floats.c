/* floats.c: floats often come with a library, so the place to name is the user's code that leads to them. */
#include "world/floats.h"

#include "base/file.h"
#include "base/text.h"
#include "crypto/hash.h"
#include "symbols/symbols.h"
#include "vm/floats.h"

#define REFUSAL "the network allows no floating point, and "

static const struct vm_module *read_module(struct arena *arena, const char *path) {
    struct span bytes;
    struct error ignored;
    return file_read(arena, path, CODE_FILE_LIMIT, &bytes, &ignored) ? vm_decode(arena, bytes, &ignored) : NULL;
}

static bool has_exports_of(const struct vm_module *build, const struct vm_module *module) {
    for (uint32_t i = 0; i < module->export_count; i++)
        if (!vm_find_export(build, module->exports[i].name))
            return false;
    return true;
}

static bool name_line(struct module_symbols *source, vm_float_uses uses, struct error *error) {
    for (size_t i = 0; i < uses.len; i++) {
        const struct location *location = symbols_locate(source, NULL, uses.items[i].offset);
        for (uint32_t level = location->depth; level--;) {
            const struct source_frame *frame = &location->frames[level];
            if (frame->origin != ORIGIN_OWN || !frame->file)
                continue;
            error_set(error, REFUSAL "%s %s it at %s:%u", frame->name,
                      uses.items[i].is_call ? "calls a function that uses" : "uses", frame->file,
                      frame->line ? frame->line : frame->decl_line);
            return true;
        }
    }
    return false;
}

/* Code that is not valid cannot be aligned with a twin, so the debug build is searched for its own floats. */
static bool explain_by_dwarf(const char *path, const struct vm_module *refused, struct error *error) {
    struct arena arena = {0};
    const struct vm_module *build = read_module(&arena, path);
    bool named = false;
    if (build && vm_custom_section(build, ".debug_info") && has_exports_of(build, refused)) {
        struct symbols *symbols = symbols_new();
        struct span code = symbols_offer_code(symbols, path, build->bytes);
        const struct vm_module *stripped = vm_decode(&arena, code, &(struct error){{0}});
        vm_float_uses uses = stripped ? vm_find_floats(&arena, stripped) : (vm_float_uses){0};
        uint8_t hash[32];
        hash_sha256(code, hash);
        named = uses.len && name_line(symbols_of(symbols, code, hash), uses, error);
        symbols_free(symbols);
    }
    arena_free(&arena);
    return named;
}

static void explain_by_export(struct arena *arena, const struct vm_module *module, vm_float_uses uses,
                              struct error *error) {
    struct span *names = ARENA_ARRAY(arena, struct span, module->function_count);
    for (uint32_t i = 0; i < module->export_count; i++)
        if (module->exports[i].kind == VM_EXTERN_FUNCTION)
            names[module->exports[i].index] = module->exports[i].name;
    for (size_t i = 0; i < uses.len; i++) {
        if (!names[uses.items[i].function].len)
            continue;
        error_set(error,
                  REFUSAL
                  "%s %s it; for the line, run `soroban-cost-profiler build`, or name a debug build with --debug",
                  text_excerpt(arena, names[uses.items[i].function]),
                  uses.items[i].is_call ? "calls a function that uses" : "uses");
        return;
    }
}

void floats_explain(const struct store *store, const char *path, struct error *error) {
    struct arena arena = {0};
    const struct vm_module *module = read_module(&arena, path);
    vm_float_uses uses = module ? vm_find_floats(&arena, module) : (vm_float_uses){0};
    bool explained = !uses.len || explain_by_dwarf(path, module, error);
    for (size_t i = 0; !explained && symbols_offered_path(store->symbols, i); i++)
        explained = explain_by_dwarf(symbols_offered_path(store->symbols, i), module, error);
    if (!explained)
        explain_by_export(&arena, module, uses, error);
    arena_free(&arena);
}
