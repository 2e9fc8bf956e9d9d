/* twin.c: `cargo rustc`, with a wrapper around rustc that adds DWARF. */
#include "cargo/twin.h"

#include "base/file.h"
#include "base/text.h"
#include "symbols/offers.h"
#include "symbols/provenance.h"

/* Cargo takes rustflags from only one of four places, so flags of ours in any of them would hide the user's or be
 * hidden. A profile's `debug` would change the symbols' hashes, and with them the code. A wrapper does neither. */
static const char wrapper_script[] = "#!/bin/sh\n"
                                     "case \" $* \" in *' --target wasm32'*)\n"
                                     "    set -- \"$@\" -Cdebuginfo=limited -Cstrip=none\n"
                                     "esac\n"
                                     "exec ${INNER_RUSTC_WRAPPER:+\"$INNER_RUSTC_WRAPPER\"} \"$@\"\n";

/* Panics may leave their paths in the data, so this is remapped just as stellar-cli does it: in the place that the
 * user's RUSTFLAGS hide, and not at all if the path has a space. */
static void remap_registry(struct arena *arena, word_list *variables) {
    const char *home = variable_or("CARGO_HOME", arena_printf(arena, "%s/.cargo", variable_or("HOME", "")));
    if (!strpbrk(home, " \t\n"))
        WORDS_ADD(arena, variables,
                  arena_printf(arena, "CARGO_BUILD_RUSTFLAGS=%s --remap-path-prefix=%s/registry/src/=",
                               variable_or("CARGO_BUILD_RUSTFLAGS", ""), home));
}

bool twin_builder_open(struct twin_builder *builder, const struct workspace *workspace, struct build_settings settings,
                       struct error *error) {
    struct arena *arena = workspace->arena;
    if (!settings.folder)
        settings.folder = arena_printf(arena, "%s/" TWIN_FOLDER, workspace->request.target_dir);
    const char *folder = tool_folder(arena, arena_printf(arena, "%s/cargo", settings.folder), error);
    word_list variables = {0};
    if (!folder ||
        !tool_wrap_rustc(arena, arena_printf(arena, "%s/rustc-with-dwarf", folder), wrapper_script, &variables, error))
        return false;
    tool_work_in(arena, folder, &variables);
    /* The SDK builds only for a tool that says it shakes the spec: from version 30 on, one that is no older than
     * itself. A twin's spec is never deployed. */
    WORDS_ADD(arena, &variables, "SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V2=1",
              "SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V3=1",
              arena_printf(arena, "STELLAR_CLI_VERSION=%s", variable_or("STELLAR_CLI_VERSION", "9999.0.0")));
    remap_registry(arena, &variables);
    words_append(arena, &variables, settings.variables);
    *builder = (struct twin_builder){workspace, settings, variables, false};
    return true;
}

/* The last WASM file that Cargo's messages name, a JSON object to a line; null if none does. */
static const char *last_product(struct arena *arena, struct span messages) {
    struct arena scratch = {0};
    const char *found = NULL;
    while (messages.len) {
        JSON_EACH(file, json_get(json_parse(&scratch, text_take_line(&messages), &(struct error){{0}}), "filenames")) {
            const char *extension = strrchr(arena_text(&scratch, json_text(file)), '.');
            if (extension && strcmp(extension, ".wasm") == 0)
                found = arena_text(arena, json_text(file));
        }
    }
    arena_free(&scratch);
    return found;
}

static word_list build_command(const struct twin_builder *builder, const struct package *package) {
    struct arena *arena = builder->workspace->arena;
    const struct cargo_request *request = &builder->workspace->request;
    word_list command = {0}, features = workspace_features(builder->workspace, package);
    WORDS_ADD(arena, &command, "cargo", "rustc", "--manifest-path", package->manifest, "--crate-type=cdylib",
              "--target", request->target, "--profile", request->profile,
              builder->is_terse ? "--message-format=json" : "--message-format=json-render-diagnostics");
    for (size_t i = 0; i < features.len; i++)
        WORDS_ADD(arena, &command, "--features", features.items[i]);
    words_append(arena, &command, request->others);
    if (builder->settings.rustc_flags.len && !words_have(command, "--"))
        WORDS_ADD(arena, &command, "--");
    words_append(arena, &command, builder->settings.rustc_flags);
    return command;
}

/* The contract that was built for deployment is noted too, so that a later edit is known for one even if it is never
 * profiled before that. Cargo's folder for the `dev` profile is `debug`, but no contract is deployed from there. */
static void note_sources(const struct workspace *workspace, const struct twin *twin) {
    const struct cargo_request *request = &workspace->request;
    const char *release = arena_printf(workspace->arena, "%s/%s/%s%s", request->target_dir, request->target,
                                       request->profile, strrchr(twin->product, '/'));
    provenance_note(twin->path, twin->product);
    provenance_note(release, release);
}

bool twin_build(const struct twin_builder *builder, const struct package *package, struct twin *twin,
                struct error *error) {
    struct arena *arena = builder->workspace->arena;
    struct span messages = {0};
    if (!tool_run(arena, builder->variables, build_command(builder, package), &messages, error)) {
        tool_show_errors(messages);
        return error_prefix(error, "Cargo could not build %s", package->name);
    }
    twin->product = last_product(arena, messages);
    if (!twin->product)
        return error_set(error, "Cargo made no WASM file of %s for %s", package->name,
                         builder->workspace->request.target);
    const char *name = strrchr(twin->product, '/') + 1;
    twin->path =
        arena_printf(arena, "%s/%.*s" TWIN_SUFFIX, builder->settings.folder, (int)(strrchr(name, '.') - name), name);
    if (!file_read_raw(arena, twin->product, DEBUG_BUILD_LIMIT, &twin->wasm, error) ||
        !file_write(twin->path, twin->wasm, error))
        return false;
    note_sources(builder->workspace, twin);
    return true;
}
