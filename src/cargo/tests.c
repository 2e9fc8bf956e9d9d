/* tests.c: installs the recorder, and runs Cargo twice: to compile, and to test. */
#include "cargo/tests.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "cargo/recorder.h"
#include "crypto/hash.h"
#include "symbols/offers.h"

static bool install_recorder(struct tests *tests, const char *folder, struct error *error) {
    struct arena *arena = tests->arena;
    for (const struct recorder_file *file = recorder_files; file->path; file++) {
        const char *path = arena_printf(arena, "%s/recorder/%s", folder, file->path), *text = (const char *)file->text;
        if (!file_make_folder(arena_text(arena, span_make(path, strrchr(path, '/') - path)), error))
            return false;
        if (span_starts_with(span_of_text(text), "#!") ? !tool_wrap_rustc(arena, path, text, &tests->variables, error)
                                                       : !tool_write(arena, path, span_of_text(text), NULL, error))
            return false;
    }
    return true;
}

static void add_packages(struct tests *tests, const struct workspace *workspace) {
    const struct cargo_request *request = &workspace->request;
    if (request->whole_workspace)
        WORDS_ADD(tests->arena, &tests->command, "--workspace");
    for (size_t i = 0; i < request->packages.len; i++)
        WORDS_ADD(tests->arena, &tests->command, "--package", request->packages.items[i]);
    for (size_t i = 0; i < request->excluded.len; i++)
        WORDS_ADD(tests->arena, &tests->command, "--exclude", request->excluded.items[i]);
    if (request->manifest_path)
        WORDS_ADD(tests->arena, &tests->command, "--manifest-path", request->manifest_path);
}

/* Before SDK 25, Cargo is not told of the file that `contractimport!` read, and would keep its old content. */
static bool forget_old_imports(const struct tests *tests, import_list imports, const char *folder,
                               struct error *error) {
    struct arena *arena = tests->arena;
    for (const struct import *import = imports.items; import < LIST_END(imports); import++) {
        struct span code = {0}, old;
        uint8_t name[HASH_SIZE], digest[HASH_SIZE];
        hash_sha256(span_of_text(arena_printf(arena, "%s %s", import->importer->name, import->path)), name);
        const char *stamp = arena_printf(arena, "%s/recorder/%s.import", folder, hex_text(arena, span_make(name, 8)));
        if (!file_read_raw(arena, import->path, DEBUG_BUILD_LIMIT, &code, error))
            continue;
        hash_sha256(code, digest);
        word_list clean = {0};
        WORDS_ADD(arena, &clean, "cargo", "clean", "--quiet", "--manifest-path", import->importer->manifest,
                  "--package", import->importer->name);
        static const char *const shared[] = {"--offline", "--release"};
        for (size_t i = 0; i < COUNT_OF(shared); i++)
            if (words_have(tests->request.flags, shared[i]))
                WORDS_ADD(arena, &clean, shared[i]);
        bool changed = file_read_raw(arena, stamp, HASH_SIZE, &old, error) && !span_equal(old, SPAN_OF(digest));
        if (changed && !tool_run(arena, tests->variables, clean, NULL, error))
            return error_prefix(error, "cargo clean");
        if (!tool_write(arena, stamp, SPAN_OF(digest), NULL, error))
            return false;
    }
    return true;
}

bool tests_open(struct tests *tests, const struct workspace *workspace, const struct test_request *request,
                import_list imports, const char *folder, struct error *error) {
    struct arena *arena = workspace->arena;
    *tests = (struct tests){.arena = arena, .request = *request};
    folder = tool_folder(arena, folder, error);
    if (!folder || !install_recorder(tests, folder, error))
        return false;
    tool_work_in(arena, folder, &tests->variables);
    WORDS_ADD(arena, &tests->command, "cargo", "test", "--tests");
    add_packages(tests, workspace);
    words_append(arena, &tests->command, request->flags);
    return forget_old_imports(tests, imports, folder, error);
}

/* The compiler's warnings are kept for the run, which would repeat them. */
bool tests_compile(const struct tests *tests, bool *were_fresh, struct error *error) {
    struct arena scratch = {0};
    word_list command = {0};
    words_append(&scratch, &command, tests->command);
    WORDS_ADD(&scratch, &command, "--no-run", "--message-format=json");
    struct span messages = {0};
    bool ok = tool_run(&scratch, tests->variables, command, &messages, error);
    if (!ok)
        tool_show_errors(messages);
    *were_fresh = true;
    while (messages.len) {
        const struct json *line = json_parse(&scratch, text_take_line(&messages), &(struct error){{0}});
        *were_fresh &= !json_is(json_get(line, "fresh"), JSON_FALSE);
    }
    arena_free(&scratch);
    return ok || error_set(error, "Cargo could not compile the tests");
}

static bool run(const struct tests *tests, word_list command, word_list filters, const char *journals) {
    struct arena *arena = tests->arena;
    word_list variables = {0};
    words_append(arena, &variables, tests->variables);
    WORDS_ADD(arena, &variables, arena_printf(arena, "SOROBAN_COST_JOURNALS=%s", journals));
    words_append(arena, &command, tests->command);
    WORDS_ADD(arena, &command, "--quiet", "--no-fail-fast", "--");
    words_append(arena, &command, filters);
    if (tests->request.filter && !filters.len)
        WORDS_ADD(arena, &command, tests->request.filter);
    words_append(arena, &command, tests->request.arguments);
    return tool_run(arena, variables, command, NULL, &(struct error){{0}});
}

bool tests_run(const struct tests *tests, const char *journals) {
    return run(tests, (word_list){0}, (word_list){0}, journals);
}

/* A program with a harness of its own may not know --list, so the exit status is no matter. */
bool tests_list(const struct tests *tests, struct intern *names, struct error *error) {
    word_list command = {0};
    WORDS_ADD(tests->arena, &command, "sh", "-c", "\"$@\" 2>/dev/null || true", "sh");
    words_append(tests->arena, &command, tests->command);
    WORDS_ADD(tests->arena, &command, "--no-fail-fast", "--", "--list");
    struct span printed = {0};
    if (!tool_run(tests->arena, tests->variables, command, &printed, error))
        return error_prefix(error, "cargo test --list");
    while (printed.len) {
        struct span line = text_take_line(&printed);
        size_t len = line.len - MIN(line.len, strlen(": test"));
        if (span_is(span_make(line.data + len, line.len - len), ": test"))
            intern_add(names, tests->arena, span_make(line.data, len));
    }
    return true;
}

void tests_repeat(const struct tests *tests, word_list names, const char *journals) {
    word_list filters = {0};
    words_append(tests->arena, &filters, names);
    if (names.len && !words_have(tests->request.arguments, "--exact"))
        WORDS_ADD(tests->arena, &filters, "--exact");
    run(tests, tool_silently(tests->arena), filters, journals);
}
