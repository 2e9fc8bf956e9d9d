/* protocol.h: how the profiler talks to soroban-cost-profiler-http, which posts its requests. That is a program of its
 * own because loading libcurl takes longer than most profiles. It keeps its connection from one request to the next.
 *
 * Its stdin has lines: the timeout in seconds, the URL, any headers, an empty line, and then a body for each request.
 * URLs and headers hold secrets, which the command line would show to other users.
 * It answers each request with a line "STATUS RETRY_AFTER LENGTH", and a body of that length. */
#pragma once

#define HTTP_PROGRAM PACKAGE_NAME "-http"

/* A status is HTTP's, or one of these, whose body is the cause in words. */
enum { HTTP_FAILED = 0, HTTP_INTERRUPTED = 1 /* another try may work */ };

enum { HTTP_BODY_LIMIT = 64 << 20 };
