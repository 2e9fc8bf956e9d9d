/* map.h: sorted maps of vals: the content of a map object, and a contract's instance storage.
 * A map keeps the bill for checking the order of its keys (null if that is free), which the real host pays again after
 * each change. A zeroed map is empty. */
#pragma once

#include "host/object.h"

/* Takes over pairs that should be sorted: charges a scan and the check, and raises if they are not. */
struct val_map map_of_pairs(struct host *h, const struct val_pair *pairs, size_t len, unsigned depth);

bool map_has(struct host *h, const struct val_map *map, val key);

/* Null if the key is absent. */
const val *map_get(struct host *h, const struct val_map *map, val key);

/* Each gives a new map. The old one keeps its content, but may lose its room. */
struct val_map map_put(struct host *h, struct val_map *map, val key, val value);
bool map_remove(struct host *h, const struct val_map *map, val key, struct val_map *without);

/* A struct is a map with symbols for keys. A sparse one leaves out the fields that are void. */

/* A new map object. `name` gives each key in turn, as a symbol. */
val map_new_struct(struct host *h, size_t len, val (*name)(struct host *, const void *names, size_t index),
                   const void *names, const val *values, bool sparse);

/* Fills `values` from a map object. `name` gives the text of each key in turn. */
void map_unpack_struct(struct host *h, val object, size_t len,
                       struct span (*name)(struct host *, const void *names, size_t index), const void *names,
                       val *values, bool sparse);

/* The same for the host's own structs, whose names are given in order. */
val map_new_fields(struct host *h, size_t len, const char *const *names, const val *values);
void map_unpack_fields(struct host *h, val map, size_t len, const char *const *names, val *values);
