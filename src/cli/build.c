/* build.c: the `build` subcommand. It compiles each contract of a Cargo workspace as `stellar contract build` does, but
 * with DWARF and in a target folder of its own, and keeps the results as twins (symbols/offers.h). */
#include "base/file.h"
#include "base/json.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/outputs.h"
#include "shell/program.h"
#include "symbols/offers.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { PRINTED_LIMIT = 256 << 20 };

/* Cargo takes rustflags from only one of four places, so flags of ours in any of them would hide the user's or be
 * hidden. A profile's `debug` would change the symbols' hashes, and with them the code. A wrapper does neither. */
static const char wrapper_script[] = "#!/bin/sh\n"
                                     "case \" $* \" in *' --target wasm32'*)\n"
                                     "    set -- \"$@\" -Cdebuginfo=limited -Cstrip=none\n"
                                     "esac\n"
                                     "exec ${TWIN_INNER_WRAPPER:+\"$TWIN_INNER_WRAPPER\"} \"$@\"\n";

/* The arguments of Cargo's that are acted on here. */
enum argument { PACKAGES, FEATURES, MANIFEST_PATH, TARGET_DIR, TARGET, PROFILE, ARGUMENT_COUNT };

static const char *const argument_names[ARGUMENT_COUNT][2] = {
    [PACKAGES] = {"--package", "-p"}, [FEATURES] = {"--features", "-F"}, [MANIFEST_PATH] = {"--manifest-path"},
    [TARGET_DIR] = {"--target-dir"},  [TARGET] = {"--target"},           [PROFILE] = {"--profile"},
};

struct build {
    struct arena *arena;
    word_list values[ARGUMENT_COUNT];
    word_list others; /* go to Cargo as they are */
    bool whole_workspace, wants_help;
    const struct json *metadata;
    const char *twins; /* the folder */
};

/* Arguments. */

static const char *value_or(const struct build *b, enum argument argument, const char *otherwise) {
    const word_list *values = &b->values[argument];
    return values->len ? values->items[values->len - 1] : otherwise;
}

/* Which argument a word names, or ARGUMENT_COUNT. `*value` is null unless the word holds that too. */
static enum argument argument_of(const char *word, const char **value) {
    for (enum argument id = 0; id < ARGUMENT_COUNT; id++) {
        const char *name = argument_names[id][word[0] == '-' && word[1] != '-'];
        if (!name || !span_starts_with(span_of_text(word), name))
            continue;
        const char *rest = word + strlen(name);
        *value = *rest ? rest + (*rest == '=') : NULL;
        if (!*rest || *rest == '=' || name[1] != '-')
            return id;
    }
    return ARGUMENT_COUNT;
}

static bool is_either(const char *word, const char *one, const char *other) {
    return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

static bool read_arguments(struct build *b, const char *const *words, size_t count, struct error *error) {
    for (size_t i = 0; i < count; i++) {
        const char *value = NULL;
        enum argument id = argument_of(words[i], &value);
        if (id < ARGUMENT_COUNT && !value && i + 1 == count)
            return error_set(error, "%s needs a value", words[i]);
        if (id < ARGUMENT_COUNT)
            LIST_PUSH(b->arena, &b->values[id], value ? value : words[++i]);
        else if (is_either(words[i], "--help", "-h"))
            b->wants_help = true;
        else if (is_either(words[i], "--workspace", "--all"))
            b->whole_workspace = true;
        else if (!is_either(words[i], "--release", "-r"))
            LIST_PUSH(b->arena, &b->others, words[i]);
    }
    return true;
}

/* The toolchain. */

static word_list command_of(struct arena *arena, const char *const *words) {
    word_list command = {0};
    while (*words)
        LIST_PUSH(arena, &command, *words++);
    return command;
}

#define COMMAND_OF(arena, ...) command_of(arena, (const char *const[]){__VA_ARGS__, NULL})

static bool run(struct build *b, word_list command, struct span *printed, struct error *error) {
    return program_run(command, NULL, span_of_text(""), PRINTED_LIMIT, b->arena, printed, error);
}

static const char *variable_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static bool check_toolchain(struct build *b, const char *target, struct error *error) {
    struct span printed;
    if (!run(b, COMMAND_OF(b->arena, "cargo", "--version"), &printed, error))
        return error_prefix(error, "a twin is built with Rust, which https://rustup.rs installs; cargo");
    word_list ask = COMMAND_OF(b->arena, variable_or("RUSTC", "rustc"), "--print=target-libdir", "--target", target);
    if (!run(b, ask, &printed, error))
        return error_set(error, "rustc does not know the target %s; wasm32v1-none needs Rust 1.84 or later", target);
    char *folder = arena_text(b->arena, printed);
    folder[strcspn(folder, "\r\n")] = '\0';
    struct stat status;
    return stat(folder, &status) == 0 ||
           error_set(error, "Rust's target %s is not installed; run `rustup target add %s`", target, target);
}

static const char *text_at(const struct build *b, const struct json *object, const char *key) {
    return arena_text(b->arena, json_text(json_get(object, key)));
}

static bool read_workspace(struct build *b, struct error *error) {
    word_list command = COMMAND_OF(b->arena, "cargo", "metadata", "--no-deps", "--format-version=1");
    const char *manifest = value_or(b, MANIFEST_PATH, NULL);
    if (manifest)
        LIST_PUSH(b->arena, &command, arena_printf(b->arena, "--manifest-path=%s", manifest));
    struct span printed;
    if (!run(b, command, &printed, error))
        return error_set(error, "Cargo cannot read the workspace; run `build` inside one, or give --manifest-path");
    b->metadata = json_parse(b->arena, printed, error);
    return b->metadata || error_prefix(error, "the output of `cargo metadata`");
}

/* Panics may leave their paths in the data, so this is remapped just as stellar-cli does it: in the place that the
 * user's RUSTFLAGS hide, and not at all if the path has a space. */
static void remap_registry(struct build *b) {
    const char *home = variable_or("CARGO_HOME", arena_printf(b->arena, "%s/.cargo", variable_or("HOME", "")));
    if (!strpbrk(home, " \t\n"))
        setenv("CARGO_BUILD_RUSTFLAGS",
               arena_printf(b->arena,
                            "%s --remap-path-prefix=%s/registry/src/=", variable_or("CARGO_BUILD_RUSTFLAGS", ""), home),
               true);
}

static bool prepare_cargo(struct build *b, struct error *error) {
    const char *target = value_or(b, TARGET_DIR, text_at(b, b->metadata, "target_directory"));
    b->twins = arena_printf(b->arena, "%s/" TWIN_FOLDER, target);
    const char *given = arena_printf(b->arena, "%s/cargo", b->twins);
    if (!file_make_folder(given, error))
        return false;
    char *real = realpath(given, NULL);
    const char *folder = arena_text(b->arena, span_of_text(real ? real : given));
    free(real);
    const char *wrapper = arena_printf(b->arena, "%s/rustc-with-dwarf", folder);
    if (!file_write(wrapper, span_of_text(wrapper_script), error))
        return false;
    if (chmod(wrapper, 0755) != 0)
        return error_set(error, "%s: %s", wrapper, strerror(errno));
    setenv("TWIN_INNER_WRAPPER", variable_or("RUSTC_WRAPPER", ""), true);
    setenv("RUSTC_WRAPPER", wrapper, true);
    setenv("CARGO_TARGET_DIR", folder, true);
    setenv("CARGO_BUILD_BUILD_DIR", folder, true);
    /* The SDK builds only for a tool that says it shakes the spec: from version 30 on, one that is no older than
     * itself. A twin's spec is never deployed. */
    setenv("SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V2", "1", true);
    setenv("SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V3", "1", true);
    setenv("STELLAR_CLI_VERSION", "9999.0.0", false);
    remap_registry(b);
    return true;
}

/* Packages. */

static bool holds(const struct json *array, struct span text) {
    JSON_EACH(item, array)
        if (span_equal(json_text(item), text))
            return true;
    return false;
}

static bool is_contract(const struct json *package) {
    JSON_EACH(target, json_get(package, "targets"))
        if (holds(json_get(target, "crate_types"), span_of_text("cdylib")))
            return true;
    return false;
}

typedef LIST(const struct json *) package_list;

static bool add_named(struct build *b, const char *name, package_list *chosen, struct error *error) {
    struct suggestion best = {.typed = span_of_text(name)};
    JSON_EACH(package, json_get(b->metadata, "packages")) {
        if (span_is(json_text(json_get(package, "name")), name)) {
            LIST_PUSH(b->arena, chosen, package);
            return true;
        }
        suggest_offer(&best, json_text(json_get(package, "name")));
    }
    return error_set(error, "the workspace has no package `%s`%s", name, suggest_text(&best));
}

static bool choose_packages(struct build *b, package_list *chosen, struct error *error) {
    const word_list *names = &b->values[PACKAGES];
    for (size_t i = 0; i < names->len; i++)
        if (!add_named(b, names->items[i], chosen, error))
            return false;
    const struct json *members =
        json_get(b->metadata, b->whole_workspace ? "workspace_members" : "workspace_default_members");
    JSON_EACH(package, json_get(b->metadata, "packages"))
        if (!names->len && holds(members, json_text(json_get(package, "id"))) && is_contract(package))
            LIST_PUSH(b->arena, chosen, package);
    return chosen->len > 0 ||
           error_set(error, "no contract to build in %s: a contract's Cargo.toml has crate-type = [\"cdylib\"]",
                     text_at(b, b->metadata, "workspace_root"));
}

/* Like stellar-cli, gives each package those of the features that it has. */
static void add_features(struct build *b, const struct json *package, word_list *command) {
    for (size_t i = 0; i < b->values[FEATURES].len; i++)
        for (const char *at = b->values[FEATURES].items[i]; *at; at += strspn(at, ", ")) {
            const char *feature = arena_text(b->arena, span_make(at, strcspn(at, ", ")));
            at += strlen(feature);
            if (json_get(json_get(package, "features"), feature))
                LIST_PUSH(b->arena, command, arena_printf(b->arena, "--features=%s", feature));
        }
}

/* The last WASM file that Cargo's messages name, a JSON object to a line; null if none does. */
static const char *last_product(struct build *b, struct span messages) {
    const char *found = NULL;
    for (const char *at = arena_text(b->arena, messages); *at; at += strspn(at, "\n")) {
        struct span line = span_make(at, strcspn(at, "\n"));
        at += line.len;
        JSON_EACH(file, json_get(json_parse(b->arena, line, &(struct error){{0}}), "filenames")) {
            const char *path = arena_text(b->arena, json_text(file)), *extension = strrchr(path, '.');
            found = extension && strcmp(extension, ".wasm") == 0 ? path : found;
        }
    }
    return found;
}

static bool build_twin(struct build *b, const struct json *package, const char *target, struct error *error) {
    word_list command = COMMAND_OF(b->arena, "cargo", "rustc", "--manifest-path", text_at(b, package, "manifest_path"),
                                   "--crate-type=cdylib", "--target", target, "--profile",
                                   value_or(b, PROFILE, "release"), "--message-format=json-render-diagnostics");
    add_features(b, package, &command);
    for (size_t i = 0; i < b->others.len; i++)
        LIST_PUSH(b->arena, &command, b->others.items[i]);
    struct span messages, wasm;
    if (!run(b, command, &messages, error))
        return error_prefix(error, "Cargo could not build %s", text_at(b, package, "name"));
    const char *product = last_product(b, messages);
    if (!product)
        return error_set(error, "Cargo made no WASM file of %s for %s", text_at(b, package, "name"), target);
    const char *name = strrchr(product, '/') + 1;
    const char *twin = arena_printf(b->arena, "%s/%.*s" TWIN_SUFFIX, b->twins, (int)(strrchr(name, '.') - name), name);
    return file_read_raw(b->arena, product, DEBUG_BUILD_LIMIT, &wasm, error) && file_write(twin, wasm, error) &&
           output_write("-", span_of_text(arena_printf(b->arena, "%s\n", twin)), true, error);
}

static bool build_twins(struct build *b, struct error *error) {
    const char *target = value_or(b, TARGET, "wasm32v1-none");
    package_list packages = {0};
    bool ok = check_toolchain(b, target, error) && read_workspace(b, error) && choose_packages(b, &packages, error) &&
              prepare_cargo(b, error);
    for (size_t i = 0; ok && i < packages.len; i++)
        ok = build_twin(b, packages.items[i], target, error);
    return ok;
}

static bool show_help(struct error *error) {
    struct buf text = {0};
    help_put_command(&text, COMMAND_BUILD);
    buf_put_text(&text, "\nGive it the same --package, --features, --profile and --manifest-path as you give\n"
                        "`stellar contract build`. Any other argument goes to `cargo rustc`. The twins are written to\n"
                        "target/" TWIN_FOLDER ", where --wasm finds them. Never deploy one.\n");
    bool ok = output_write("-", buf_span(&text), true, error);
    buf_free(&text);
    return ok;
}

int command_build(const struct options *options) {
    struct arena arena = {0};
    struct build b = {.arena = &arena};
    struct error error;
    bool ok = read_arguments(&b, options->tail.items, options->tail.len, &error) &&
              (b.wants_help ? show_help(&error) : build_twins(&b, &error));
    arena_free(&arena);
    return ok ? EXIT_DONE : console_fail(&error);
}
