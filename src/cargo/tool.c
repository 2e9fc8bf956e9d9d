/* tool.c: commands, and the files that they are given. */
#include "cargo/tool.h"

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "shell/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { PRINTED_LIMIT = 256 << 20, ERRORS_SHOWN = 5 };

void words_add_all(struct arena *arena, word_list *list, const char *const *words) {
    while (*words)
        LIST_PUSH(arena, list, *words++);
}

void words_append(struct arena *arena, word_list *list, word_list more) {
    for (size_t i = 0; i < more.len; i++)
        LIST_PUSH(arena, list, more.items[i]);
}

bool words_have(word_list list, const char *word) {
    for (size_t i = 0; i < list.len; i++)
        if (strcmp(list.items[i], word) == 0)
            return true;
    return false;
}

bool tool_run(struct arena *arena, word_list variables, word_list command, struct span *printed, struct error *error) {
    word_list whole = {0};
    if (!printed)
        WORDS_ADD(arena, &whole, "sh", "-c", "exec \"$@\" >&2", "sh");
    if (variables.len)
        WORDS_ADD(arena, &whole, "env");
    words_append(arena, &whole, variables);
    words_append(arena, &whole, command);
    struct span unused;
    return program_run(whole, NULL, span_of_text(""), PRINTED_LIMIT, arena, printed ? printed : &unused, error);
}

word_list tool_silently(struct arena *arena) {
    word_list words = {0};
    WORDS_ADD(arena, &words, "sh", "-c", "exec \"$@\" >/dev/null 2>&1", "sh");
    return words;
}

void tool_show_errors(struct span messages) {
    struct arena scratch = {0};
    for (int shown = 0; messages.len && shown < ERRORS_SHOWN;) {
        const struct json *line = json_parse(&scratch, text_take_line(&messages), &(struct error){{0}});
        const struct json *message = json_get(line, "message");
        if (span_starts_with(json_text(json_get(message, "level")), "error")) {
            fprintf(stderr, "%.*s", SPAN_ARGS(json_text(json_get(message, "rendered"))));
            shown++;
        }
    }
    arena_free(&scratch);
}

const char *tool_version(struct arena *arena, const char *program) {
    word_list command = {0};
    WORDS_ADD(arena, &command, program, "--version");
    struct span printed;
    if (!tool_run(arena, (word_list){0}, command, &printed, &(struct error){{0}}))
        return NULL;
    return text_safe(arena, text_trim(text_take_line(&printed)));
}

const char *variable_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

const char *tool_folder(struct arena *arena, const char *path, struct error *error) {
    if (!file_make_folder(path, error))
        return NULL;
    char *real = realpath(path, NULL);
    const char *folder = arena_text(arena, span_of_text(real ? real : path));
    free(real);
    return folder;
}

void tool_work_in(struct arena *arena, const char *folder, word_list *variables) {
    WORDS_ADD(arena, variables, arena_printf(arena, "CARGO_TARGET_DIR=%s", folder),
              arena_printf(arena, "CARGO_BUILD_BUILD_DIR=%s", folder));
}

bool tool_write(struct arena *arena, const char *path, struct span content, bool *changed, struct error *error) {
    struct span old;
    bool same = file_read_raw(arena, path, content.len, &old, &(struct error){{0}}) && span_equal(old, content);
    if (changed)
        *changed = !same;
    return same || file_write(path, content, error);
}

bool tool_wrap_rustc(struct arena *arena, const char *path, const char *script, word_list *variables,
                     struct error *error) {
    if (!tool_write(arena, path, span_of_text(script), NULL, error))
        return false;
    WORDS_ADD(arena, variables, arena_printf(arena, "INNER_RUSTC_WRAPPER=%s", variable_or("RUSTC_WRAPPER", "")),
              arena_printf(arena, "RUSTC_WRAPPER=%s", path));
    return chmod(path, 0755) == 0 || error_set(error, "%s: %s", path, strerror(errno));
}
