/* usage.c: measures a whole process. A small parent does it, since a child's peak memory starts at its parent's.
 *
 *     bench-usage RUNS STATUS PROGRAM [ARGUMENT...]
 *
 * prints the least CPU time in microseconds and the peak resident memory in KiB. Each run must exit with STATUS. */
#include "base/macros.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static long microseconds(struct timeval time) {
    return time.tv_sec * 1000000 + time.tv_usec;
}

int main(int argc, char **argv) {
    posix_spawn_file_actions_t silence;
    if (argc < 4 || posix_spawn_file_actions_init(&silence) ||
        posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
        posix_spawn_file_actions_adddup2(&silence, STDOUT_FILENO, STDERR_FILENO)) {
        (void)fputs("usage: bench-usage RUNS STATUS PROGRAM [ARGUMENT...]\n", stderr);
        return 2;
    }
    long least = 0, peak = 0;
    for (long runs = strtol(argv[1], NULL, 10); runs > 0; runs--) {
        pid_t child;
        int status;
        struct rusage usage;
        if (posix_spawn(&child, argv[3], &silence, NULL, argv + 3, environ) || wait4(child, &status, 0, &usage) < 0 ||
            !WIFEXITED(status) || WEXITSTATUS(status) != strtol(argv[2], NULL, 10)) {
            (void)fprintf(stderr, "bench-usage: %s did not exit with %s\n", argv[3], argv[2]);
            return 2;
        }
        long taken = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
        least = least ? MIN(least, taken) : taken;
        peak = MAX(peak, usage.ru_maxrss);
    }
    printf("%ld %ld\n", least, peak);
    return 0;
}
