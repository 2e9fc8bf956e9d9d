/* tool.h: runs Cargo, rustc and stellar-cli. What they print on stderr goes to ours. */
#pragma once

#include "shell/words.h"

/* Adds words, up to a null one. */
void words_add_all(struct arena *arena, word_list *list, const char *const *words);
#define WORDS_ADD(arena, list, ...) words_add_all(arena, list, (const char *const[]){__VA_ARGS__, NULL})

void words_append(struct arena *arena, word_list *list, word_list more);
bool words_have(word_list list, const char *word);

/* `variables`, each as NAME=VALUE, are set for this command alone. `printed` may be null, to show its stdout too. */
bool tool_run(struct arena *arena, word_list variables, word_list command, struct span *printed, struct error *error);

/* The first words of a command that shows nothing. */
word_list tool_silently(struct arena *arena);

/* Shows the compiler's first errors, of what Cargo printed with --message-format=json. */
void tool_show_errors(struct span messages);

/* The first line that `program --version` prints, or null if there is no such program. */
const char *tool_version(struct arena *arena, const char *program);

const char *variable_or(const char *name, const char *otherwise);

/* Makes the folder, and gives its path from the root. */
const char *tool_folder(struct arena *arena, const char *path, struct error *error);

/* Adds the variables that make Cargo build there. */
void tool_work_in(struct arena *arena, const char *folder, word_list *variables);

/* Writes a file unless it has this content already, since Cargo rebuilds what depends on a file that is newer. */
bool tool_write(struct arena *arena, const char *path, struct span content, bool *changed, struct error *error);

/* Writes a script, and adds the variables that make Cargo call it in place of rustc. It finds the user's own wrapper
 * in INNER_RUSTC_WRAPPER. */
bool tool_wrap_rustc(struct arena *arena, const char *path, const char *script, word_list *variables,
                     struct error *error);
