/* provenance.h: what a WASM file was built from. Neither it nor its DWARF has checksums of the source, and a file's
 * time changes without an edit. So the checksums are taken when a build is first seen, and kept in the user's cache. */
#pragma once

#include "base/intern.h"
#include "crypto/hash.h"

/* A source file as it was first seen beside the build. */
struct sighting {
    uint8_t digest[HASH_SIZE];
    bool is_certain; /* that the build was made from it */
};

struct provenance {
    struct arena *arena;
    int64_t built;                   /* the file's time, in nanoseconds */
    bool is_cargos;                  /* it lies where Cargo put it, beside the list of its sources */
    bool is_noted;                   /* `build` made the record, straight after Cargo */
    struct intern files;             /* the paths of the source files that are known of */
    LIST(struct sighting) sightings; /* of the first so many of `files` */
    const char *identity, *record;
};

enum change {
    CHANGE_NONE,
    CHANGE_FOUND,
    CHANGE_NONE_SINCE_SEEN, /* but the file was already newer than the build then */
    CHANGE_UNKNOWN,         /* the file was never seen beside this build */
};

/* False if the build is not a regular file. */
bool provenance_open(struct provenance *provenance, struct arena *arena, const char *build);

/* These take real paths. */
enum change provenance_change(const struct provenance *provenance, const char *source);
bool provenance_is_older_than(const struct provenance *provenance, const char *source);

/* Whether a file is other than in the commit that was checked out when the build was made. False if git cannot say. */
bool provenance_differs_in_git(const struct provenance *provenance, const char *source);

/* Records files, by their real paths, as they are now. One that was seen before keeps its first sighting. */
void provenance_keep(const struct provenance *provenance, const struct intern *sources);

/* Records the sources of a build, but those that are newer than it. `product` is the file as Cargo made it, which may
 * be the build itself. It never fails: without a record, less is known. */
void provenance_note(const char *build, const char *product);
