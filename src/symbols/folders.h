/* folders.h: the folders that source may be read from. A contract's DWARF can name any path, a file of a checkout can
 * be a link to any other, and what is read ends up in reports that get published. */
#pragma once

#include "base/intern.h"

/* A zeroed one, with an arena, holds the workspace of the current folder, and the sources that Cargo downloaded. */
struct folders {
    struct arena *arena;
    LIST(const char *) named; /* not resolved yet, since most runs of deployed code read no source */
    struct intern roots;
    bool has_defaults;
};

/* Adds what the user named: a folder, or else the Cargo workspace that a file is in. */
void folders_add(struct folders *folders, const char *path);

/* The real path of a regular file that is inside the folders; otherwise null. */
const char *folders_admit(struct folders *folders, const char *path);

/* What follows the folder in a path that was admitted. */
struct span folders_inner_path(const struct folders *folders, struct span real);

/* Absolute, and with every link resolved. Null if there is no such file. */
char *real_path(struct arena *arena, const char *path);
