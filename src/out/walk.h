/* walk.h: moves from frame to frame of a profile, and tells its user of each function that it leaves and enters. */
#pragma once

#include "profile/profile.h"

struct walk;
typedef void walk_step(struct walk *walk, uint32_t function);

struct walk {
    const struct profile *profile;
    walk_step *enter, *leave;
    void *context;
    uint32_t frame;     /* where it is; PROFILE_NONE is outside the root */
    uint32_t *entering; /* room for the deepest path */
};

struct walk walk_begin(const struct profile *profile, walk_step *enter, walk_step *leave, void *context);
void walk_to(struct walk *walk, uint32_t frame);

/* Leaves every frame, and frees the walk. */
void walk_end(struct walk *walk);
