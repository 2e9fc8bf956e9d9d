/* jobs.c: a worker sends messages down a pipe, each with the number of its piece, and the parent merges the pipes by
 * those numbers. A worker whose parent has gone ends at its next write. */
#include "shell/jobs.h"

#include "base/file.h"
#include "base/notice.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct worker {
    pid_t process;
    int pipe;              /* -1 once it has ended */
    struct buf received;   /* messages */
    size_t taken, arrived; /* where in that the next one to take starts, and where the last whole one ends */
    uint64_t piece;        /* of the last whole one */
};

/* A message is a header and its bytes. Its kind is one of these, or a notice's. */
enum { DELIVERY = -1, FAILURE = -2, USED_FILES = -3 };

struct header {
    int64_t kind;
    uint64_t piece, size;
    jobs_carry *carry;
    jobs_take *take;
    void *context;
};

enum { READ_SIZE = 65536 };

/* A worker that is this many bytes ahead of its turn is made to wait. */
enum { LONGEST_LEAD = 2 << 20 };

/* Each worker has caches of its own, and one parent takes what they all deliver. */
enum { USUAL_SHARERS = 4, MOST_SHARERS = 16 };

static void put_message(struct buf *out, struct header header, struct span bytes) {
    header.size = bytes.len;
    buf_put(out, SPAN_OF(header));
    buf_put(out, bytes);
}

static void *shared_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        heap_exhausted();
    return memory;
}

static uint64_t core_count(void) {
    return (uint64_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

/* The worker's side. */

static struct {
    bool is_worker;
    int to_parent;
    struct buf unsent;
    uint64_t piece;
    size_t passed;          /* how many pieces it has asked for */
    atomic_size_t *claimed; /* how many all the workers have claimed; null unless they share a work */
} self;

/* Deliveries wait for some others, or for the next notice. That saves the parent most of its wakings. */
static void send_message(struct header header, struct span bytes) {
    header.piece = self.piece;
    put_message(&self.unsent, header, bytes);
    if (header.kind == DELIVERY && self.unsent.len < READ_SIZE / 2)
        return;
    for (size_t at = 0; at < self.unsent.len;) {
        ssize_t sent = write(self.to_parent, self.unsent.data + at, self.unsent.len - at);
        if (sent < 0)
            _exit(EXIT_FAILURE);
        at += sent;
    }
    self.unsent.len = 0;
}

static void send_notice(enum notice_kind kind, const char *text) {
    send_message((struct header){.kind = kind}, span_of_text(text));
}

void jobs_deliver(jobs_carry *carry, void *data, jobs_take *take, void *context) {
    if (!self.is_worker) {
        take(context, data);
        return;
    }
    struct packet packet = {0};
    carry(&packet, data);
    send_message((struct header){DELIVERY, .carry = carry, take, context}, buf_span(&packet.packed));
    buf_free(&packet.packed);
}

/* What a worker says after passing a piece by comes after all that the piece's owner says. */
bool jobs_claim(void) {
    if (!self.claimed)
        return true;
    size_t next = self.passed++;
    self.piece = 2 * next;
    bool is_claimed = atomic_compare_exchange_strong(self.claimed, &next, next + 1);
    self.piece += !is_claimed;
    return is_claimed;
}

static _Noreturn void become_worker(const struct jobs *jobs, const int ends[2], jobs_work *work, void *context) {
    signal(SIGINT, SIG_IGN);
    close(ends[0]);
    for (size_t i = jobs->first_running; i < jobs->workers.len; i++)
        close(jobs->workers.items[i].pipe);
    self.is_worker = true;
    self.to_parent = ends[1];
    self.piece = self.claimed ? 0 : jobs->workers.len;
    notice_listen(send_notice);
    struct error error;
    struct buf used = {0};
    size_t known = file_use_count();
    if (!work(context, &error))
        send_message((struct header){.kind = FAILURE}, span_of_text(error.message));
    file_pack_uses(&used, known);
    send_message((struct header){.kind = USED_FILES}, buf_span(&used));
    _exit(EXIT_SUCCESS); /* `exit` would wind back each file that the parent is reading, whose offset is shared */
}

/* The parent's side. */

static struct header header_at(const struct worker *worker, size_t at) {
    struct header header;
    memcpy(&header, worker->received.data + at, sizeof header);
    return header;
}

static bool has_message(const struct worker *worker) {
    return worker->taken < worker->arrived;
}

/* Says for a worker what it could not. */
static void fail_for(struct jobs *jobs, struct worker *worker, const char *text) {
    worker->received.len = worker->arrived;
    put_message(&worker->received, (struct header){.kind = FAILURE, .piece = worker->piece}, span_of_text(text));
    worker->arrived = worker->received.len;
    jobs->has_failed = true;
}

static void reap(struct jobs *jobs, struct worker *worker) {
    int status = 0;
    close(worker->pipe);
    worker->pipe = -1;
    jobs->running--;
    waitpid(worker->process, &status, 0);
    if (WIFSIGNALED(status))
        fail_for(jobs, worker,
                 arena_printf(&jobs->arena, "a job was ended by signal %d (%s)%s", WTERMSIG(status),
                              strsignal(WTERMSIG(status)),
                              WTERMSIG(status) == SIGKILL ? "; if memory ran out, try fewer --jobs" : ""));
    else if (WEXITSTATUS(status))
        fail_for(jobs, worker, arena_printf(&jobs->arena, "a job exited with status %d", WEXITSTATUS(status)));
}

static void receive(struct jobs *jobs, struct worker *worker) {
    struct buf *received = &worker->received;
    if (worker->taken > received->len / 2) {
        memmove(received->data, received->data + worker->taken, received->len - worker->taken);
        received->len -= worker->taken;
        worker->arrived -= worker->taken;
        worker->taken = 0;
    }
    uint8_t bytes[READ_SIZE];
    ssize_t len = read(worker->pipe, bytes, sizeof bytes);
    if (len <= 0) {
        reap(jobs, worker);
        return;
    }
    buf_put(received, span_make(bytes, len));
    while (received->len - worker->arrived >= sizeof(struct header)) {
        struct header header = header_at(worker, worker->arrived);
        size_t start = worker->arrived + sizeof header;
        if (received->len - start < header.size)
            break;
        worker->arrived = start + header.size;
        worker->piece = header.piece;
        jobs->has_failed |= header.kind == FAILURE;
        if (header.kind == NOTICE_PROGRESS)
            notice(NOTICE_PROGRESS, "%.*s", (int)header.size, received->data + start);
    }
}

/* Waits for one of the workers that are running, and whose lead is at most that. */
static void receive_any(struct jobs *jobs, size_t lead) {
    while (jobs->workers.items[jobs->first_running].pipe < 0)
        jobs->first_running++;
    struct worker *first = &jobs->workers.items[jobs->first_running], *end = LIST_END(jobs->workers);
    struct pollfd *pipes = heap_calloc(jobs->running, sizeof *pipes);
    size_t count = 0;
    for (const struct worker *worker = first; worker < end; worker++)
        if (worker->pipe >= 0)
            pipes[count++] = (struct pollfd){worker->arrived - worker->taken > lead ? -1 : worker->pipe, POLLIN, 0};
    poll(pipes, count, -1);
    count = 0;
    for (struct worker *worker = first; worker < end; worker++)
        if (worker->pipe >= 0 && pipes[count++].revents)
            receive(jobs, worker);
    free(pipes);
}

void jobs_start(struct jobs *jobs, jobs_work *work, void *context) {
    jobs->limit = jobs->limit ? jobs->limit : core_count();
    while (jobs->running >= jobs->limit)
        receive_any(jobs, SIZE_MAX);
    if (jobs->has_failed)
        return;
    int ends[2] = {-1, -1};
    fflush(NULL);
    bool has_pipe =
        pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    struct worker worker = {has_pipe ? fork() : -1, .pipe = ends[0], .piece = self.claimed ? 0 : jobs->workers.len};
    if (worker.process == 0)
        become_worker(jobs, ends, work, context);
    if (worker.process < 0) {
        fail_for(jobs, &worker,
                 arena_printf(&jobs->arena, "a job cannot be started: %s; try fewer --jobs", strerror(errno)));
        close(worker.pipe);
        worker.pipe = -1;
    }
    close(ends[1]);
    jobs->running += worker.process > 0;
    LIST_PUSH(&jobs->arena, &jobs->workers, worker);
}

/* The worker that has the earliest piece, once each has shown which it has. Null if none has anything left. */
static struct worker *next_in_turn(struct jobs *jobs) {
    struct worker *next = NULL;
    for (struct worker *worker = jobs->workers.items; worker < LIST_END(jobs->workers); worker++) {
        while (!has_message(worker) && worker->pipe >= 0)
            receive_any(jobs, LONGEST_LEAD);
        if (has_message(worker) &&
            (!next || header_at(worker, worker->taken).piece < header_at(next, next->taken).piece))
            next = worker;
    }
    return next;
}

static bool take_message(struct worker *worker, struct arena *arena, struct error *error) {
    struct header header = header_at(worker, worker->taken);
    struct span bytes = span_make(worker->received.data + worker->taken + sizeof header, header.size);
    struct arena scratch = {0};
    worker->taken += sizeof header + header.size;
    if (header.kind == DELIVERY)
        header.take(header.context, header.carry(&(struct packet){arena ? arena : &scratch, .rest = bytes}, NULL));
    else if (header.kind == USED_FILES)
        file_note_uses(bytes);
    else if (header.kind == FAILURE)
        return error_set(error, "%.*s", SPAN_ARGS(bytes));
    else if (header.kind != NOTICE_PROGRESS)
        notice((enum notice_kind)header.kind, "%.*s", SPAN_ARGS(bytes));
    arena_free(&scratch);
    return true;
}

bool jobs_finish(struct jobs *jobs, struct arena *arena, struct error *error) {
    bool ok = true;
    for (struct worker *worker; ok && (worker = next_in_turn(jobs));)
        for (uint64_t piece = header_at(worker, worker->taken).piece;
             ok && has_message(worker) && header_at(worker, worker->taken).piece == piece;)
            ok = take_message(worker, arena, error);
    for (struct worker *worker = jobs->workers.items; worker < LIST_END(jobs->workers); worker++) {
        if (worker->pipe >= 0) {
            kill(worker->process, SIGTERM);
            reap(jobs, worker);
        }
        buf_free(&worker->received);
    }
    arena_free(&jobs->arena);
    *jobs = (struct jobs){.limit = jobs->limit};
    return ok;
}

bool jobs_share(uint64_t limit, jobs_work *work, void *context, struct error *error) {
    struct jobs jobs = {.limit = limit ? MIN(limit, MOST_SHARERS) : MIN(core_count(), USUAL_SHARERS)};
    if (jobs.limit < 2)
        return work(context, error);
    self.claimed = shared_memory(sizeof *self.claimed);
    for (uint64_t i = 0; i < jobs.limit; i++)
        jobs_start(&jobs, work, context);
    munmap((void *)self.claimed, sizeof *self.claimed);
    self.claimed = NULL;
    return jobs_finish(&jobs, NULL, error);
}

/* Ctrl-C. The flag is in a page that the forks share, since the signal may be sent to the parent alone. */

static volatile sig_atomic_t *is_interrupted;

static void on_interrupt(int number) {
    (void)number;
    *is_interrupted = true;
}

const volatile sig_atomic_t *jobs_catch_interrupt(void) {
    is_interrupted = shared_memory(sizeof *is_interrupted);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART}, NULL);
    return is_interrupted;
}
