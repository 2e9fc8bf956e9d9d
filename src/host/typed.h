/* typed.h: the structs and enums that the host's own contracts exchange as vals, laid out as the SDK lays them out.
 * A struct is a map with its fields' names for keys. An enum is a vector of its case's name and at most one value.
 * Each reader raises if the val has another shape. */
#pragma once

#include "host/object.h"

/* Fills `values` with the fields, whose names are in order. */
void typed_read_struct(struct host *h, val v, size_t len, const char *const *names, val *values);

/* The index of an enum's case, and then the value that the case carries. */
size_t typed_read_case(struct host *h, val v, size_t len, const char *const *names);
val typed_read_content(struct host *h, val v);

/* An enum whose case carries nothing, and one whose case carries a value. The real host makes the name first. */
val typed_new_case(struct host *h, const char *name);
val typed_new_variant(struct host *h, val name, val content);

/* The index of a symbol among `len` names that lie `stride` bytes apart, or `len`. Every name is paid for. */
size_t typed_find_name(struct host *h, val symbol, const char *const *names, size_t len, size_t stride);

/* These give back the val, but for the bool. */
val typed_expect_bytes(struct host *h, val v, size_t size);
val typed_expect_symbol(struct host *h, val v);
bool typed_expect_bool(struct host *h, val v);

/* The content of bytes or a string, charged as a copy out of the object. */
struct span typed_copy_out(struct host *h, val v);
