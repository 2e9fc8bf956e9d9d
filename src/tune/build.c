/* build.c: Cargo takes a profile's settings from the environment, and the stack's size as a flag for the last crate. */
#include "tune/build.h"

#include "base/file.h"
#include "crypto/hash.h"
#include "symbols/offers.h"
#include "symbols/outline.h"

bool tuner_open(struct tuner *tuner, const struct workspace *workspace, struct error *error) {
    *tuner = (struct tuner){workspace, .has_stellar = tool_version(workspace->arena, "stellar"),
                            .has_wasm_opt = tool_version(workspace->arena, "wasm-opt")};
    return settings_read(workspace, &tuner->own, &tuner->origin, error);
}

static void override(const struct workspace *workspace, const char *key, const char *own, const char *value,
                     word_list *variables) {
    struct arena *arena = workspace->arena;
    if (strcmp(own, value) != 0)
        LIST_PUSH(arena, variables,
                  arena_printf(arena, "%s=%s", settings_variable(workspace->request.profile, key, arena), value));
}

/* Cargo works in the twins' folder, which has the procedural macros already, and keeps each profile's crates apart. */
static struct build_settings cargo_settings(const struct tuner *tuner, struct tune_settings settings,
                                            const char *folder) {
    const struct workspace *workspace = tuner->workspace;
    struct arena *arena = workspace->arena;
    struct build_settings cargo = {.folder = folder};
    const char *shared = arena_printf(arena, "%s/" TWIN_FOLDER "/cargo", workspace->request.target_dir);
    tool_work_in(arena, shared, &cargo.variables);
    WORDS_ADD(arena, &cargo.variables, "CARGO_TERM_QUIET=true");
    override(workspace, "opt-level", tuner->own.opt_level, settings.opt_level, &cargo.variables);
    override(workspace, "lto", tuner->own.lto, settings.lto, &cargo.variables);
    override(workspace, "codegen-units", tuner->own.codegen_units, settings.codegen_units, &cargo.variables);
    WORDS_ADD(arena, &cargo.rustc_flags, "--cap-lints=allow"); /* each build would repeat the warnings */
    if (settings.stack_size)
        WORDS_ADD(arena, &cargo.rustc_flags,
                  arena_printf(arena, "-Clink-arg=-zstack-size=%llu", (unsigned long long)settings.stack_size));
    return cargo;
}

static bool describe(struct tuned_code *code, const char *path, struct error *error) {
    struct arena scratch = {0};
    struct span bytes;
    bool ok = file_read_raw(&scratch, path, DEBUG_BUILD_LIMIT, &bytes, error);
    *code = (struct tuned_code){.path = path, .bytes = ok ? bytes.len : 0};
    if (ok)
        hash_sha256(bytes, code->hash.bytes);
    arena_free(&scratch);
    return ok;
}

/* The features are those that the network has on. */
const char *wasm_opt_command(const char *level, struct arena *arena) {
    return arena_printf(
        arena, "wasm-opt %s --mvp-features --enable-mutable-globals --enable-sign-ext --enable-bulk-memory", level);
}

static bool optimise(const struct tuner *tuner, const char *level, struct tuned_contract *contract, const char *path,
                     struct error *error) {
    struct arena *arena = tuner->workspace->arena;
    word_list command = {0}, variables = {0};
    struct span printed;
    contract->deployed = contract->linked;
    if (level && words_split(wasm_opt_command(level, arena), arena, &command, error))
        WORDS_ADD(arena, &command, contract->linked.path, "-o", path);
    else if (tuner->has_stellar)
        WORDS_ADD(arena, &command, "stellar", "--quiet", "contract", "optimize", "--wasm", contract->linked.path,
                  "--wasm-out", path);
    WORDS_ADD(arena, &variables, "STELLAR_NO_UPDATE_CHECK=true");
    return !command.len ||
           (tool_run(arena, variables, command, &printed, error) && describe(&contract->deployed, path, error));
}

bool tuner_build(const struct tuner *tuner, struct tune_settings settings, const char *label,
                 struct tuned_contract *contract, struct error *error) {
    const struct workspace *workspace = tuner->workspace;
    struct arena *arena = workspace->arena;
    const char *top = arena_printf(arena, "%s/cost-tune", workspace->request.target_dir);
    const char *folder = tool_folder(arena, arena_printf(arena, "%s/%s", top, label), error);
    struct twin_builder builder;
    struct twin twin;
    settings.stack_size = contract->keeps_stack ? 0 : settings.stack_size;
    if (!folder || !twin_builder_open(&builder, workspace, cargo_settings(tuner, settings, top), error) ||
        !twin_build(&builder, contract->package, &twin, error))
        return false;
    const struct vm_module *module = vm_decode(arena, twin.wasm, error);
    if (!module || !vm_validate(module, &(struct vm_census){0}, error))
        return error_prefix(error, "the network would refuse %s", contract->package->name);
    contract->stack = stack_analyse(module, arena);
    const char *stem = arena_printf(arena, "%s/%s", folder, contract->package->crate),
               *linked = arena_printf(arena, "%s.wasm", stem);
    return file_write(linked, module_strip(arena, module), error) && describe(&contract->linked, linked, error) &&
           optimise(tuner, settings.wasm_opt, contract, arena_printf(arena, "%s.optimized.wasm", stem), error);
}
