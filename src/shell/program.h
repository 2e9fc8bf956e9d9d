/* program.h: runs another program, with no shell, and takes what it prints. */
#pragma once

#include "shell/words.h"

/* Runs `command` in `folder`, or here if that is null, with `input` on stdin, which must fit a pipe's buffer. Its
 * stderr is ours. Fails unless it exits with 0 and prints at most `limit` bytes. */
bool program_run(word_list command, const char *folder, struct span input, size_t limit, struct arena *arena,
                 struct span *output, struct error *error);
