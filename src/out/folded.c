/* folded.c: a line for each stack, "root;caller;callee 14500", as flamegraph.pl, inferno and speedscope read them. */
#include "out/format.h"
#include "out/walk.h"

#include <inttypes.h>

/* The format has no escapes. A semicolon would split the name, and flamegraph.pl takes a space and digits at its end
 * for a second count. */
static void put_name(struct buf *out, const char *name) {
    size_t start = out->len;
    buf_put_text(out, name);
    for (size_t i = start; i < out->len; i++)
        if (out->data[i] == ';')
            out->data[i] = ':';
    const char *space = strrchr(name, ' ');
    if (space && !space[1 + strspn(space + 1, "0123456789.")])
        out->data[start + (size_t)(space - name)] = '_';
}

/* The walk's context. */
struct path {
    struct buf text; /* the names of the frames that it is in, each followed by a semicolon */
    enum metric metric;
};

/* The format has no comments either, so it is the root's name that tells of a lower bound. */
static const char *name_of(const struct walk *walk, uint32_t function) {
    const struct path *path = walk->context;
    return function == PROFILE_ROOT && profile_gap(walk->profile, path->metric)
               ? FOLDED_BOUND_ROOT
               : walk->profile->functions.items[function].name;
}

static void enter(struct walk *walk, uint32_t function) {
    struct path *path = walk->context;
    put_name(&path->text, name_of(walk, function));
    buf_put_byte(&path->text, ';');
}

static void leave(struct walk *walk, uint32_t function) {
    struct path *path = walk->context;
    path->text.len -= strlen(name_of(walk, function)) + 1;
}

static void put_line(struct buf *out, struct walk *walk, uint32_t frame, uint64_t value) {
    if (!value)
        return;
    const struct buf *path = &((struct path *)walk->context)->text;
    walk_to(walk, frame);
    buf_put(out, span_make(path->data, path->len - 1));
    buf_printf(out, " %" PRIu64 "\n", value);
}

void folded_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    struct path path = {.metric = options->metric};
    struct walk walk = walk_begin(profile, enter, leave, &path);
    for (uint32_t i = 0; i < profile->frames.len; i++)
        put_line(out, &walk, i, profile->frames.items[i].self.of[options->metric]);
    walk_end(&walk);
    buf_free(&path.text);
}

void folded_write_in_time_order(struct buf *out, const struct profile *profile, const struct format_options *options) {
    struct path path = {.metric = options->metric};
    struct walk walk = walk_begin(profile, enter, leave, &path);
    for (size_t i = 0; i < profile->timeline.len; i++)
        put_line(out, &walk, profile->timeline.items[i].frame, profile->timeline.items[i].cost.of[options->metric]);
    walk_end(&walk);
    buf_free(&path.text);
}
