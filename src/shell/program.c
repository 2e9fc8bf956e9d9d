/* program.c: fork, exec and two pipes. */
#include "shell/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child that cannot start prints its errno and exits with this, as a shell does for a command that is not found. */
enum { NOT_STARTED = 127 };

static _Noreturn void become(char *const *words, const char *folder, int input, int output) {
    signal(SIGPIPE, SIG_DFL);
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 && (!folder || chdir(folder) == 0))
        execvp(words[0], words);
    uint8_t cause = errno;
    _exit(write(output, &cause, 1) == 1 ? NOT_STARTED : 1);
}

static bool open_pipe(int ends[2]) {
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

static bool judge(int status, struct span output, size_t limit, struct error *error) {
    if (output.len > limit)
        return error_set(error, "it printed more than the limit of %zu bytes", limit);
    if (!WIFEXITED(status))
        return error_set(error, "it was ended by signal %d", WTERMSIG(status));
    if (WEXITSTATUS(status) == NOT_STARTED && output.len == 1)
        return error_set(error, "it cannot be run: %s", strerror(output.data[0]));
    return WEXITSTATUS(status) == 0 || error_set(error, "it exited with status %d", WEXITSTATUS(status));
}

bool program_run(word_list command, const char *folder, struct span input, size_t limit, struct arena *arena,
                 struct span *output, struct error *error) {
    char **words = ARENA_ARRAY(arena, char *, command.len + 1);
    memcpy(words, command.items, command.len * sizeof *words);
    int to_child[2], from_child[2];
    if (!open_pipe(to_child) || !open_pipe(from_child) || write(to_child[1], input.data, input.len) < 0)
        return error_set(error, "it cannot be run: %s", strerror(errno));
    close(to_child[1]);
    pid_t child = fork();
    if (child == 0)
        become(words, folder, to_child[0], from_child[1]);
    int cause = errno, status = 0;
    close(to_child[0]);
    close(from_child[1]);

    struct buf printed = {0};
    uint8_t piece[4096];
    for (ssize_t len; printed.len <= limit && (len = read(from_child[0], piece, sizeof piece)) > 0;)
        buf_put(&printed, span_make(piece, len));
    close(from_child[0]);
    *output = buf_finish(&printed, arena);
    if (child < 0)
        return error_set(error, "it cannot be run: %s", strerror(cause));
    waitpid(child, &status, 0);
    return judge(status, *output, limit, error);
}
