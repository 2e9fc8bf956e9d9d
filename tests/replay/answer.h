/* answer.h: a run's result in the form of a case's expected.json. */
#pragma once

#include "host/host.h"

/* One line. A fault of audit.h, unless it is null, takes the error's place, so that the answer equals no other. */
void answer_write(const struct host_result *result, const char *fault, struct buf *out);
