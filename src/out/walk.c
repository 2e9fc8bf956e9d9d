/* walk.c: goes down to the frame that two paths share, then up the new one. */
#include "out/walk.h"

#include <stdlib.h>

struct walk walk_begin(const struct profile *profile, walk_step *enter, walk_step *leave, void *context) {
    uint32_t *entering = heap_calloc(profile->frames.len, sizeof *entering);
    return (struct walk){profile, enter, leave, context, PROFILE_NONE, entering};
}

void walk_to(struct walk *walk, uint32_t frame) {
    const struct profile_frame *frames = walk->profile->frames.items;
    while (walk->frame != PROFILE_NONE && (frame < walk->frame || frame >= frames[walk->frame].end)) {
        walk->leave(walk, frames[walk->frame].function);
        walk->frame = frames[walk->frame].parent;
    }
    size_t count = 0;
    for (uint32_t above = frame; above != walk->frame; above = frames[above].parent)
        walk->entering[count++] = frames[above].function;
    while (count)
        walk->enter(walk, walk->entering[--count]);
    walk->frame = frame;
}

void walk_end(struct walk *walk) {
    walk_to(walk, PROFILE_NONE);
    free(walk->entering);
}
