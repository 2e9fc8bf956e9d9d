/* answer.h: writes what our host made of a transaction, in the form of a case's expected.json. */
#pragma once

#include "host/host.h"

/* One line. If the run had a trace whose charges are not those of the budget, the answer's error says so. */
void answer_write(const struct host_result *result, const struct trace *trace, struct buf *out);
