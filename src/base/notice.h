/* notice.h: how long work says what it is doing, and what the user should know of. The program decides how that is
 * shown. Without a listener, nothing is. */
#pragma once

#include "base/macros.h"

enum notice_kind { NOTICE_PROGRESS, NOTICE_WARNING, NOTICE_ERROR /* one that the work goes on after */ };

typedef void notice_listener(enum notice_kind kind, const char *text);

void notice_listen(notice_listener *listener);

void notice(enum notice_kind kind, const char *format, ...) PRINTF_LIKE(2);
