/* claim.h: takes a workspace for this program's builds, and gives it back as it was. */
#pragma once

#include "cargo/workspace.h"

/* Call it before the first build. It waits for any other run to end, and gives our folder under the target folder.
 *
 * Cargo has no stable way to keep a lock file elsewhere. So if the user's is missing or out of date, Cargo's stands in
 * its place until this program ends, in whatever way. The folder keeps a copy, so the next run has the same versions.
 */
const char *workspace_claim(const struct workspace *workspace, struct error *error);
