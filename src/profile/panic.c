/* panic.c: finds a panic's line in the first of these that has it.
 *
 * 1. The call that stopped, in a debug build: the compiler leaves it a line only if it serves no other.
 * 2. For optimised code, the call to which the same branch leads in the twin.
 * 3. The branch's line, and the source from there to the `panic!` that it guards. */
#include "profile/panic.h"

#include "base/file.h"

struct inquiry {
    struct routines *routines;
    const struct routine *routine;
    struct arena *scratch;
    enum panic_kind kind;
    const struct location *stop;
    panic_sites sites;
};

/* How many frames there are up to the user's innermost. */
static uint32_t own_depth(const struct location *location) {
    uint32_t depth = location->depth;
    while (depth && location->frames[depth - 1].origin != ORIGIN_OWN)
        depth--;
    return depth;
}

const struct source_frame *panic_own_frame(const struct location *location) {
    return own_depth(location) ? &location->frames[own_depth(location) - 1] : NULL;
}

/* An instruction that stands for several has line 0 in the frame where they part. */
static bool has_lines(const struct location *location) {
    uint32_t depth = own_depth(location) ? own_depth(location) : location->depth;
    for (uint32_t level = 0; level < depth; level++)
        if (!location->frames[level].line)
            return false;
    return true;
}

static bool is_unwrap(const struct source_frame *frame) {
    const char *name = strrchr(frame->name, ':');
    return name && (!strcmp(name, ":unwrap") || !strcmp(name, ":expect") || !strcmp(name, ":unwrap_optimized"));
}

bool panic_is_machinery(const struct source_frame *frame) {
    return strstr(frame->name, "rust_begin_unwind") ||
           (frame->origin == ORIGIN_STANDARD && (strstr(frame->name, "panic") || strstr(frame->name, "_fail")));
}

static struct location without_machinery(const struct location *location) {
    struct location cut = {.frames = location->frames, .depth = 1, .placement = location->placement};
    while (cut.depth < location->depth && !panic_is_machinery(&location->frames[cut.depth]))
        cut.depth++;
    return cut;
}

static int compare_lines(const struct location *a, const struct location *b) {
    for (uint32_t level = 0; level < MIN(a->depth, b->depth); level++)
        if (a->frames[level].line != b->frames[level].line)
            return ORDER(a->frames[level].line, b->frames[level].line);
    return 0;
}

static bool is_same_line(const struct source_frame *a, const struct source_frame *b) {
    return a && b ? a->file == b->file && a->line == b->line : a == b;
}

static void add_site(struct inquiry *q, struct location location, struct span text) {
    for (size_t i = 0; i < q->sites.len; i++)
        if (is_same_line(panic_own_frame(&q->sites.items[i].location), panic_own_frame(&location)))
            return;
    LIST_PUSH(q->scratch, &q->sites, (struct panic_site){location, text});
}

/* The first `depth` frames of a location, with the last at another line. */
static struct location moved(struct inquiry *q, const struct location *location, uint32_t depth, uint32_t line) {
    struct source_frame *frames = arena_copy(q->scratch, location->frames, depth * sizeof *frames);
    frames[depth - 1].line = line;
    return (struct location){.frames = frames, .depth = depth, .placement = location->placement};
}

static bool read_panics(struct inquiry *q, const struct source_frame *frame, struct panic_texts *panics) {
    bool newer;
    const char *path = frame && frame->file ? symbols_find_source(q->routines->symbols, frame->file, &newer) : NULL;
    struct span source;
    if (!path || !file_read_text(q->scratch, path, SOURCE_SIZE_LIMIT, &source, &(struct error){{0}}))
        return false;
    *panics = panic_texts_from(source, frame->line, q->kind);
    return true;
}

/* Adds a call whose line can be trusted. */
static void add_call(struct inquiry *q, const struct location *call) {
    struct panic_texts panics = {0};
    const struct source_frame *frame = panic_own_frame(call);
    bool is_here = read_panics(q, frame, &panics) && panics.items[0].line <= frame->line;
    add_site(q, without_machinery(call), is_here ? panics.items[0].text : (struct span){0});
}

/* Adds the panics that the source shows at one of a branch's frames. False if it shows none. */
static bool add_from_source(struct inquiry *q, const struct location *branch, uint32_t depth) {
    const struct source_frame *frame = &branch->frames[depth - 1];
    struct panic_texts panics;
    if (frame->origin != ORIGIN_OWN || !read_panics(q, frame, &panics))
        return false;
    /* The branch is the line's own, or a library's whose function the line calls. Otherwise the call has returned. */
    bool is_innermost = depth == own_depth(branch);
    bool in_library = is_innermost && depth < branch->depth && branch->frames[depth].origin == ORIGIN_DEPENDENCY;
    if (panics.count && panics.items[0].line <= frame->line) {
        add_site(q, moved(q, branch, depth, panics.items[0].line), panics.items[0].text);
        return true;
    }
    for (size_t i = 0; i < panics.count; i++)
        add_site(q, moved(q, branch, depth, panics.items[i].line), panics.items[i].text);
    if (in_library)
        add_site(q, without_machinery(branch), (struct span){0});
    else if (is_innermost && panics.line_computes)
        add_site(q, moved(q, branch, depth, frame->line), (struct span){0});
    return panics.count || in_library || (is_innermost && panics.line_computes);
}

/* Adds the panics that a branch, or one test of it, leads to. False if nothing shows one. */
static bool add_from_branch(struct inquiry *q, uint32_t offset) {
    struct twin_panic twin = symbols_ending(q->routine->module->symbols, q->routine->caller, offset);
    if (twin.call && has_lines(twin.call)) {
        /* What stopped may say more: wasm-opt can have inlined a function of the user's that only panics. */
        bool is_within =
            !compare_lines(twin.call, q->stop) && has_lines(q->stop) && own_depth(q->stop) > twin.call->depth;
        add_call(q, is_within ? q->stop : twin.call);
        return true;
    }
    const struct location *branch = routine_locate(q->routine, offset);
    if (twin.branch && !has_lines(branch))
        branch = twin.branch;
    if (!has_lines(branch))
        return false;
    uint32_t depth = own_depth(branch);
    bool is_evident = !depth; /* it is in a library, or in the wrapper that decodes an export's arguments */
    for (uint32_t level = depth; level < branch->depth && q->kind == PANIC_TRAP; level++)
        is_evident |= is_unwrap(&branch->frames[level]);
    if (is_evident) {
        add_site(q, without_machinery(branch), (struct span){0});
        return true;
    }
    /* The `unwrap` of what an inlined function returns has no branch but the one that chose that value. */
    while (depth && !add_from_source(q, branch, depth))
        depth--;
    return depth;
}

struct suspect {
    const struct location *location;
    struct trace_test test;
};

/* The tests that may have come first. wasm-opt reorders those that it joins, so their lines give the order. */
static size_t list_suspects(const struct routine *routine, const struct trace_cause *cause, struct suspect *suspects) {
    for (size_t i = 0; i < cause->test_count; i++) {
        struct suspect added = {routine_locate(routine, cause->tests[i].offset), cause->tests[i]};
        size_t at = i;
        for (; at && compare_lines(added.location, suspects[at - 1].location) < 0; at--)
            suspects[at] = suspects[at - 1];
        suspects[at] = added;
    }
    size_t count = 0;
    while (count < cause->test_count && !suspects[count++].test.is_certain)
        ;
    return count;
}

panic_sites panic_locate(struct routines *routines, const struct routine *routine, uint32_t offset,
                         const struct trace_cause *cause, enum panic_kind kind) {
    struct inquiry q = {routines, routine, &routines->tables->scratch, kind, routine_locate(routine, offset), {0}};
    /* The compiler takes the line off a call that it merges, but wasm-opt leaves it one of them. And a bare
     * `unreachable` often has no line of its own, and so seems to have that of the code before it. */
    bool has_own_line = has_lines(q.stop) && !cause->is_trap;
    if (cause->branch == TRACE_NO_OFFSET || (has_own_line && q.stop->placement == PLACED_EXACTLY)) {
        add_call(&q, q.stop);
        return q.sites;
    }

    const struct location *branch = routine_locate(routine, cause->branch);
    struct suspect suspects[TRACE_TEST_LIMIT];
    size_t count = list_suspects(routine, cause, suspects);
    if (cause->is_joined || !add_from_branch(&q, cause->branch))
        for (size_t i = 0; i < count; i++)
            add_from_branch(&q, suspects[i].test.offset);
    if (q.sites.len || (cause->is_joined && add_from_branch(&q, cause->branch)))
        return q.sites;

    /* There is no source, or it shows no panic, as with a macro of the user's. */
    bool trusts_stop = has_own_line && !cause->is_shared && !cause->is_joined;
    if (!trusts_stop && !cause->is_joined && has_lines(branch))
        add_site(&q, without_machinery(branch), (struct span){0});
    for (size_t i = 0; i < count && !trusts_stop && (cause->is_joined || !has_lines(branch)); i++)
        if (has_lines(suspects[i].location))
            add_site(&q, without_machinery(suspects[i].location), (struct span){0});
    if (!q.sites.len)
        add_call(&q, q.stop);
    return q.sites;
}
