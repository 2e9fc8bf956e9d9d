/* mock.h: stands in for a contract that a test wrote natively, by doing what it did in that test. A mock has no code
 * to charge for, so a run that calls one gives a lower bound. */
#pragma once

#include "host/object.h"

/* Makes the recorded calls of the innermost frame, and gives its recorded result. With `if_exported`, a call that was
 * not recorded gives void. */
val mock_invoke(struct host *h, bool if_exported);
