/* merge.h: adds profiles up into one, stack by stack. */
#pragma once

#include "profile/tables.h"

/* `tables` has been begun. With a `label`, the profile goes under a frame of that name. */
void merge_add(struct tables *tables, const struct profile *profile, const char *label);

/* The sum has no result. It is held to no limit, and its timeline has each stack once. */
struct profile *merge_finish(struct tables *tables, const char *title);
