/* claim.c: a second process, which outlives a Ctrl-C or a crash, puts the user's lock file back. */
#include "cargo/claim.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/notice.h"
#include "crypto/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOCK_LIMIT = 64 << 20, SHORT_HASH = 8 };

/* It has no data if there is no such file. */
static struct span content_of(struct arena *arena, const char *path) {
    struct span content;
    return file_read_raw(arena, path, LOCK_LIMIT, &content, &(struct error){{0}}) ? content : (struct span){0};
}

static struct {
    pid_t parent, child;
    int pipe;
} keeper;

/* Waits for the pipe to close. If that gave the digest of Cargo's file, any other file is the user's later work. */
static _Noreturn void keep(struct arena *arena, const char *path, struct span users, int pipe) {
    setsid();
    signal(SIGTERM, SIG_IGN);
    uint8_t told[HASH_SIZE], found[HASH_SIZE], more;
    bool was_told = read(pipe, told, sizeof told) == sizeof told && read(pipe, &more, 1) == 0;
    struct span now = content_of(arena, path);
    hash_sha256(now, found);
    if (span_equal(now, users) || (was_told && !span_equal(SPAN_OF(told), SPAN_OF(found))))
        _exit(0);
    _exit(users.data ? !file_write(path, users, &(struct error){{0}}) : unlink(path) != 0);
}

static void release(void) {
    if (getpid() != keeper.parent)
        return;
    close(keeper.pipe);
    waitpid(keeper.child, NULL, 0);
}

static bool start_keeper(struct arena *arena, const char *path, struct span users, struct error *error) {
    int ends[2];
    if (pipe(ends) != 0 || fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0 || (keeper.child = fork()) < 0)
        return error_set(error, "cannot start a process: %s", strerror(errno));
    close(ends[!keeper.child]);
    if (!keeper.child)
        keep(arena, path, users, ends[0]);
    keeper.parent = getpid();
    keeper.pipe = ends[1];
    atexit(release);
    return true;
}

/* This is the quickest command that settles the lock file just as a build does. To check is to change nothing. */
static bool resolve(const struct workspace *workspace, const char *folder, bool only_checks) {
    struct arena *arena = workspace->arena;
    word_list command = only_checks ? tool_silently(arena) : (word_list){0}, variables = {0};
    tool_work_in(arena, folder, &variables);
    WORDS_ADD(arena, &command, "cargo", "tree", "--depth=0", "--edges=normal", "--manifest-path",
              workspace->chosen.items[0]->manifest, only_checks ? "--locked" : NULL);
    if (words_have(workspace->request.others, "--offline"))
        WORDS_ADD(arena, &command, "--offline");
    return tool_run(arena, variables, command, &(struct span){0}, &(struct error){{0}});
}

static bool borrow_lock_file(const struct workspace *workspace, const char *folder, struct error *error) {
    if (words_have(workspace->request.others, "--locked") || !workspace->chosen.len)
        return true;
    struct arena *arena = workspace->arena;
    const char *path = arena_printf(arena, "%s/Cargo.lock", workspace->root);
    struct span users = {0};
    if (access(path, F_OK) == 0 && !file_read_raw(arena, path, LOCK_LIMIT, &users, error))
        return false;
    uint8_t digest[HASH_SIZE];
    hash_sha256(users, digest);
    const char *copy = arena_printf(arena, "%s/Cargo.%s.lock", folder, hex_text(arena, span_make(digest, SHORT_HASH)));
    struct span last = content_of(arena, copy);
    if (last.data && users.data && resolve(workspace, folder, true))
        return unlink(copy) == 0 || error_set(error, "%s: %s", copy, strerror(errno));
    if (!start_keeper(arena, path, users, error) || (last.data && !file_write(path, last, error)))
        return false;
    if (!resolve(workspace, folder, false))
        return error_set(error, "Cargo could not resolve the workspace's dependencies");
    struct span ours = content_of(arena, path);
    hash_sha256(ours, digest);
    if (write(keeper.pipe, digest, sizeof digest) < 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    if (span_equal(ours, users))
        return true;
    notice(NOTICE_WARNING,
           "Cargo.lock is %s, so this run has its own. Afterwards, `cargo update --workspace` writes yours",
           users.data ? "out of date" : "missing");
    return file_write(copy, ours, error);
}

/* The keeper shares the descriptor, so the next run waits for it too. */
static bool wait_for_others(const char *path, int flags, struct error *error) {
    int file = open(path, flags | O_CLOEXEC, 0666);
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) != 0)
        notice(NOTICE_WARNING, "waiting for another run, which holds %s", path);
    return (file >= 0 && flock(file, LOCK_EX) == 0) || error_set(error, "%s: %s", path, strerror(errno));
}

/* Two runs may share a workspace, a target folder, or both. */
const char *workspace_claim(const struct workspace *workspace, struct error *error) {
    static bool is_claimed;
    struct arena *arena = workspace->arena;
    const char *folder = tool_folder(arena, arena_printf(arena, "%s/cost-tests", workspace->request.target_dir), error);
    if (folder && !is_claimed)
        is_claimed = wait_for_others(arena_printf(arena, "%s/Cargo.toml", workspace->root), O_RDONLY, error) &&
                     wait_for_others(arena_printf(arena, "%s/lock", folder), O_RDWR | O_CREAT, error) &&
                     borrow_lock_file(workspace, folder, error);
    return is_claimed ? folder : NULL;
}
