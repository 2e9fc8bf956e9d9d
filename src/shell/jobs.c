/* jobs.c: a worker sends its notices down a pipe as they come, and last its result or its error. */
#include "shell/jobs.h"

#include "base/notice.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct worker {
    pid_t process;
    int pipe;            /* -1 once it has ended */
    struct buf received; /* messages */
    size_t shown;        /* how much of that has been searched for progress */
    const char *fault;   /* null, or why it did not finish */
};

/* A message is a header and its bytes. Its kind is one of these, or a notice's. */
enum { RESULT = -1, FAILURE = -2 };

struct header {
    int64_t kind;
    uint64_t size;
};

enum { READ_SIZE = 65536 };

/* The worker's side. */

static int to_parent;

/* With nobody to read it, the work is of no use. */
static void send_bytes(struct span bytes) {
    while (bytes.len) {
        ssize_t sent = write(to_parent, bytes.data, bytes.len);
        if (sent < 0)
            _exit(EXIT_FAILURE);
        bytes = span_slice(bytes, sent, bytes.len);
    }
}

static void send_message(int kind, struct span bytes) {
    struct header header = {kind, bytes.len};
    send_bytes(SPAN_OF(header));
    send_bytes(bytes);
}

static void send_notice(enum notice_kind kind, const char *text) {
    send_message((int)kind, span_of_text(text));
}

static _Noreturn void become_worker(const struct jobs *jobs, const int ends[2], jobs_work *work, void *context) {
    signal(SIGINT, SIG_IGN);
    close(ends[0]);
    for (size_t i = jobs->first_running; i < jobs->workers.len; i++)
        close(jobs->workers.items[i].pipe);
    to_parent = ends[1];
    notice_listen(send_notice);
    struct packet result = {0};
    struct error error;
    bool ok = work(context, &result, &error);
    send_message(ok ? RESULT : FAILURE, ok ? buf_span(&result.packed) : span_of_text(error.message));
    buf_free(&result.packed);
    _exit(EXIT_SUCCESS); /* `exit` would wind back each file that the parent is reading, whose offset is shared */
}

/* The parent's side. */

/* Takes the message at `*at`, if all of it has come. */
static bool next_message(const struct worker *worker, size_t *at, int *kind, struct span *bytes) {
    struct header header;
    if (worker->received.len - *at < sizeof header)
        return false;
    memcpy(&header, worker->received.data + *at, sizeof header);
    if (worker->received.len - *at - sizeof header < header.size)
        return false;
    *kind = (int)header.kind;
    *bytes = span_make(worker->received.data + *at + sizeof header, header.size);
    *at += sizeof header + header.size;
    return true;
}

static void reap(struct jobs *jobs, struct worker *worker) {
    int status = 0;
    close(worker->pipe);
    worker->pipe = -1;
    jobs->running--;
    waitpid(worker->process, &status, 0);
    if (WIFSIGNALED(status))
        worker->fault = arena_printf(&jobs->arena, "a job was ended by signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status))
        worker->fault = arena_printf(&jobs->arena, "a job exited with status %d", WEXITSTATUS(status));
    jobs->has_failed |= worker->fault != NULL;
}

static void receive(struct jobs *jobs, struct worker *worker) {
    uint8_t piece[READ_SIZE];
    ssize_t len = read(worker->pipe, piece, sizeof piece);
    if (len <= 0) {
        reap(jobs, worker);
        return;
    }
    buf_put(&worker->received, span_make(piece, len));
    struct span bytes;
    for (int kind; next_message(worker, &worker->shown, &kind, &bytes);) {
        jobs->has_failed |= kind == FAILURE;
        if (kind == NOTICE_PROGRESS)
            notice(NOTICE_PROGRESS, "%.*s", SPAN_ARGS(bytes));
    }
}

static void wait_until_running(struct jobs *jobs, size_t most) {
    struct pollfd *pipes = heap_calloc(jobs->running, sizeof *pipes);
    while (jobs->running > most) {
        while (jobs->workers.items[jobs->first_running].pipe < 0)
            jobs->first_running++;
        struct worker *first = &jobs->workers.items[jobs->first_running], *end = LIST_END(jobs->workers);
        size_t count = 0;
        for (const struct worker *worker = first; worker < end; worker++)
            if (worker->pipe >= 0)
                pipes[count++] = (struct pollfd){.fd = worker->pipe, .events = POLLIN};
        poll(pipes, count, -1);
        count = 0;
        for (struct worker *worker = first; worker < end; worker++)
            if (worker->pipe >= 0 && pipes[count++].revents)
                receive(jobs, worker);
    }
    free(pipes);
}

void jobs_start(struct jobs *jobs, jobs_work *work, void *context) {
    if (!jobs->limit)
        jobs->limit = (uint64_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    wait_until_running(jobs, jobs->limit - 1);
    if (jobs->has_failed)
        return;
    int ends[2] = {-1, -1};
    fflush(NULL);
    bool has_pipe =
        pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    struct worker worker = {has_pipe ? fork() : -1, .pipe = ends[0]};
    if (worker.process == 0)
        become_worker(jobs, ends, work, context);
    if (worker.process < 0) {
        worker.fault = arena_printf(&jobs->arena, "a job cannot be started: %s; try fewer --jobs", strerror(errno));
        close(worker.pipe);
        worker.pipe = -1;
    }
    close(ends[1]);
    jobs->running += !worker.fault;
    jobs->has_failed = worker.fault;
    LIST_PUSH(&jobs->arena, &jobs->workers, worker);
}

/* Gives a worker's warnings, and finds its result. */
static bool replay(const struct worker *worker, struct span *result, struct error *error) {
    size_t at = 0;
    for (int kind; next_message(worker, &at, &kind, result);) {
        if (kind == FAILURE)
            return error_set(error, "%.*s", SPAN_ARGS(*result));
        if (kind != RESULT && kind != NOTICE_PROGRESS)
            notice((enum notice_kind)kind, "%.*s", SPAN_ARGS(*result));
    }
    return !worker->fault || error_set(error, "%s", worker->fault);
}

bool jobs_finish(struct jobs *jobs, void (*take)(void *context, struct packet *result), void *context,
                 struct arena *arena, struct error *error) {
    wait_until_running(jobs, 0);
    bool ok = true;
    for (struct worker *worker = jobs->workers.items; worker < LIST_END(jobs->workers); worker++) {
        struct packet result = {.arena = arena};
        ok = ok && replay(worker, &result.rest, error);
        if (ok)
            take(context, &result);
        buf_free(&worker->received);
    }
    arena_free(&jobs->arena);
    *jobs = (struct jobs){.limit = jobs->limit};
    return ok;
}

/* Ctrl-C. The flag is in a page that the forks share, since the signal may be sent to the parent alone. */

static volatile sig_atomic_t *is_interrupted;

static void on_interrupt(int number) {
    (void)number;
    *is_interrupted = true;
}

const volatile sig_atomic_t *jobs_catch_interrupt(void) {
    is_interrupted = mmap(NULL, sizeof *is_interrupted, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (is_interrupted == MAP_FAILED)
        heap_exhausted();
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART}, NULL);
    return is_interrupted;
}
