/* build.c: the `build` subcommand. It takes the words of `stellar contract build` or of Cargo, and builds a twin of
 * each contract (symbols/offers.h). */
#include "base/file.h"
#include "cargo/twin.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/help.h"
#include "symbols/offers.h"

enum meaning {
    PACKAGES,
    EXCLUDE,
    FEATURES,
    MANIFEST_PATH,
    TARGET_DIR,
    TARGET,
    PROFILE,
    WORKSPACE,
    HELP,
    PASSED_OVER,
};

enum takes { NOTHING, A_VALUE, PERHAPS_A_BOOLEAN };

/* Any other word goes to Cargo. */
static const struct argument {
    const char *name, *letter;
    enum takes takes;
    enum meaning meaning;
} arguments[] = {
    {"--package", "-p", A_VALUE, PACKAGES},
    {"--exclude", NULL, A_VALUE, EXCLUDE},
    {"--features", "-F", A_VALUE, FEATURES},
    {"--manifest-path", NULL, A_VALUE, MANIFEST_PATH},
    {"--target-dir", NULL, A_VALUE, TARGET_DIR},
    {"--target", NULL, A_VALUE, TARGET},
    {"--profile", NULL, A_VALUE, PROFILE},
    {"--workspace", NULL, NOTHING, WORKSPACE},
    {"--all", NULL, NOTHING, WORKSPACE},
    {"--help", "-h", NOTHING, HELP},
    {"--release", "-r", NOTHING, PASSED_OVER},

    /* stellar-cli's, for what it does to the compiler's output, where it builds, and how it talks. */
    {"--meta", NULL, A_VALUE, PASSED_OVER},
    {"--optimize", NULL, PERHAPS_A_BOOLEAN, PASSED_OVER},
    {"--out-dir", NULL, A_VALUE, PASSED_OVER},
    {"--print-commands-only", NULL, NOTHING, PASSED_OVER},
    {"--image", NULL, A_VALUE, PASSED_OVER},
    {"--pull", NULL, NOTHING, PASSED_OVER},
    {"--engine", NULL, A_VALUE, PASSED_OVER},
    {"--docker-host", "-d", A_VALUE, PASSED_OVER},
    {"--cpus", NULL, A_VALUE, PASSED_OVER},
    {"--memory", NULL, A_VALUE, PASSED_OVER},
    {"--config-dir", NULL, A_VALUE, PASSED_OVER},
    {"--filter-logs", "-f", A_VALUE, PASSED_OVER},
    {"--very-verbose", NULL, NOTHING, PASSED_OVER},
    {"--vv", NULL, NOTHING, PASSED_OVER},
    {"--no-cache", NULL, NOTHING, PASSED_OVER},
};

/* The argument that a word names, or null. `*value` is null unless the word holds that too. */
static const struct argument *argument_of(const char *word, const char **value) {
    for (const struct argument *at = arguments; at < arguments + COUNT_OF(arguments); at++) {
        bool is_letter = word[0] == '-' && word[1] != '-';
        const char *name = is_letter ? at->letter : at->name;
        if (!name || !span_starts_with(span_of_text(word), name))
            continue;
        const char *rest = word + strlen(name);
        *value = *rest ? rest + (*rest == '=') : NULL;
        if (!*rest || (at->takes != NOTHING && (*rest == '=' || is_letter)))
            return at;
    }
    return NULL;
}

static void take(struct arena *arena, struct cargo_request *request, enum meaning meaning, const char *value) {
    word_list *lists[PASSED_OVER + 1] = {
        [PACKAGES] = &request->packages, [EXCLUDE] = &request->excluded, [FEATURES] = &request->features};
    const char **texts[PASSED_OVER + 1] = {[MANIFEST_PATH] = &request->manifest_path,
                                           [TARGET_DIR] = &request->target_dir,
                                           [TARGET] = &request->target,
                                           [PROFILE] = &request->profile};
    if (lists[meaning])
        LIST_PUSH(arena, lists[meaning], value);
    if (texts[meaning])
        *texts[meaning] = value;
    request->whole_workspace |= meaning == WORKSPACE;
}

static bool read_arguments(struct arena *arena, const struct options *options, struct cargo_request *request,
                           bool *wants_help, struct error *error) {
    for (size_t i = 0; i < options->tail.len; i++) {
        const char *word = options->tail.items[i], *value = NULL;
        const char *next = i + 1 < options->tail.len ? options->tail.items[i + 1] : NULL;
        const struct argument *argument = argument_of(word, &value);
        if (!argument) {
            LIST_PUSH(arena, &request->others, word);
            continue;
        }
        if (argument->takes == A_VALUE && !value && !next)
            return error_set(error, "%s needs a value", word);
        bool is_boolean = next && (strcmp(next, "true") == 0 || strcmp(next, "false") == 0);
        if (!value && (argument->takes == A_VALUE || (argument->takes == PERHAPS_A_BOOLEAN && is_boolean)))
            value = options->tail.items[++i];
        take(arena, request, argument->meaning, value);
        *wants_help |= argument->meaning == HELP;
    }
    return true;
}

static bool build_twins(struct arena *arena, const struct cargo_request *request, struct error *error) {
    struct workspace workspace;
    if (!workspace_open(&workspace, arena, request, "build", error))
        return false;
    package_list contracts = {0};
    for (size_t i = 0; i < workspace.chosen.len; i++)
        if (request->packages.len || workspace.chosen.items[i]->is_contract)
            LIST_PUSH(arena, &contracts, workspace.chosen.items[i]);
    if (!contracts.len)
        return error_set(error, "no contract to build in %s: a contract's Cargo.toml has crate-type = [\"cdylib\"]",
                         workspace.root);
    struct twin_builder builder;
    if (!twin_builder_open(&builder, &workspace, (struct build_settings){0}, error))
        return false;

    const char *failed = NULL;
    size_t built = 0;
    for (size_t i = 0; i < contracts.len; i++) {
        const char *name = contracts.items[i]->name;
        struct twin twin;
        bool is_built = twin_build(&builder, contracts.items[i], &twin, error);
        progress_clear();
        if (!is_built) {
            if (contracts.len == 1)
                return false;
            console_error("%s", error->message);
            failed = failed ? arena_printf(arena, "%s, %s", failed, name) : name;
        } else if (file_write("-", span_of_text(arena_printf(arena, "%s\n", twin.path)), error)) {
            built++;
        } else {
            return false;
        }
    }
    return !failed ||
           error_set(error, "%zu of %zu contracts were built. These were not: %s", built, contracts.len, failed);
}

static bool show_help(struct error *error) {
    struct buf text = {0};
    help_put_command(&text, COMMAND_BUILD);
    buf_put_text(&text,
                 "\nGive it the same arguments as you give `stellar contract build`. It passes over those that\n"
                 "leave the compiler's output alone, such as --meta, --optimize and --out-dir. One that it does\n"
                 "not know goes to `cargo rustc`. The twins are written to target/" TWIN_FOLDER ", where --wasm\n"
                 "finds them. Never deploy one.\n");
    bool ok = file_write("-", buf_span(&text), error);
    buf_free(&text);
    return ok;
}

int command_build(const struct options *options) {
    struct arena arena = {0};
    struct cargo_request request = {0};
    bool wants_help = false;
    struct error error;
    bool ok = read_arguments(&arena, options, &request, &wants_help, &error) &&
              (wants_help ? show_help(&error) : build_twins(&arena, &request, &error));
    arena_free(&arena);
    return ok ? EXIT_DONE : console_fail(&error);
}
