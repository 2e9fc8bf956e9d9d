/* http.c: starts the program, and talks to it over a pair of sockets. */
#include "rpc/http.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char **environ;

/* It is beside our own executable, both in the build folder and where they are installed. */
static char *program_path(struct arena *arena) {
    char own[PATH_MAX] = "/proc/self/exe", real[PATH_MAX];
#ifdef __APPLE__
    _NSGetExecutablePath(own, &(uint32_t){sizeof own});
#endif
    if (!realpath(own, real))
        return NULL;
    return arena_printf(arena, "%.*s/" HTTP_PROGRAM, (int)(strrchr(real, '/') - real), real);
}

static bool start(struct http *http, struct arena *arena, struct error *error) {
    char *words[] = {program_path(arena), NULL};
    int ends[2];
    if (!words[0] || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return error_set(error, "cannot run " HTTP_PROGRAM ": %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int failure = posix_spawn(&http->child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return error_set(error, "cannot run %s: %s; it belongs in the same folder as the profiler", words[0],
                         strerror(failure));
    }
    http->socket = ends[0];
    http->replies = fdopen(ends[0], "r");
    const struct endpoint *endpoint = http->endpoint;
    dprintf(http->socket, "%" PRIu64 "\n%s\n", endpoint->timeout, endpoint->url);
    for (size_t i = 0; i < endpoint->headers.len; i++)
        dprintf(http->socket, "%s\n", endpoint->headers.items[i]);
    dprintf(http->socket, "\n");
    return true;
}

static bool read_reply(FILE *replies, struct arena *arena, struct http_reply *reply) {
    char line[80], *at = line;
    if (!fgets(line, sizeof line, replies))
        return false;
    reply->status = strtoul(at, &at, 10);
    reply->retry_after = strtoul(at, &at, 10);
    size_t len = strtoul(at, &at, 10);
    if (*at != '\n' || len > HTTP_BODY_LIMIT)
        return false;
    uint8_t *body = arena_alloc(arena, len);
    reply->body = span_make(body, len);
    return fread(body, 1, len, replies) == len;
}

bool http_post(struct http *http, struct span request, struct arena *arena, struct http_reply *reply,
               struct error *error) {
    if (!http->replies && !start(http, arena, error))
        return false;
    return (dprintf(http->socket, "%.*s\n", SPAN_ARGS(request)) > 0 && read_reply(http->replies, arena, reply)) ||
           error_set(error, HTTP_PROGRAM " ended without an answer");
}

void http_close(struct http *http) {
    if (!http->replies)
        return;
    (void)fclose(http->replies);
    waitpid(http->child, NULL, 0);
    http->replies = NULL;
}
