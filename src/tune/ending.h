/* ending.h: a digest of all that a call did, by which two builds of the same source can be compared. */
#pragma once

#include "host/host.h"
#include "tune/build.h"

/* Of the result or the error, the events and the entries. A contract's instance holds the hash of its code, and so may
 * any value, so each of the build's own hashes counts as the number of its contract. */
struct hash ending_digest(const struct host_result *result, tuned_contracts contracts);
