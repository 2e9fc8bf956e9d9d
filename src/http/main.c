/* main.c: soroban-cost-profiler-http, the only code that uses the network. See protocol.h. */
#include "base/buf.h"
#include "http/protocol.h"

#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>

/* Without its line break. It is valid until the next call. */
static const char *read_line(void) {
    static char *line;
    static size_t capacity;
    if (getline(&line, &capacity, stdin) < 0)
        return NULL;
    line[strcspn(line, "\n")] = '\0';
    return line;
}

static size_t collect(char *bytes, size_t size, size_t count, void *context) {
    struct buf *body = context;
    if (size * count > HTTP_BODY_LIMIT - body->len)
        return 0;
    buf_put(body, span_make(bytes, size * count));
    return size * count;
}

/* Redirections are not followed, as they would take the headers elsewhere. */
static struct curl_slist *configure(CURL *curl) {
    const char *line = read_line();
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, line ? strtol(line, NULL, 10) : 0L);
    curl_easy_setopt(curl, CURLOPT_URL, read_line());
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    while ((line = read_line()) && *line)
        headers = curl_slist_append(headers, line);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    return headers;
}

static bool is_interruption(CURLcode code) {
    return code == CURLE_OPERATION_TIMEDOUT || code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR ||
           code == CURLE_GOT_NOTHING || code == CURLE_PARTIAL_FILE || code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM;
}

static bool post(CURL *curl, const char *request) {
    struct buf body = {0};
    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    CURLcode code = curl_easy_perform(curl);
    if (code == CURLE_OK) {
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
        curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
    } else {
        status = is_interruption(code) ? HTTP_INTERRUPTED : HTTP_FAILED;
        body.len = 0;
        if (code == CURLE_WRITE_ERROR)
            buf_printf(&body, "the reply is larger than the limit of %d MiB", HTTP_BODY_LIMIT >> 20);
        else
            buf_put_text(&body, curl_easy_strerror(code));
    }
    bool ok = printf("%ld %lld %zu\n", status, (long long)MAX(retry_after, 0), body.len) > 0 &&
              fwrite(buf_text(&body), 1, body.len, stdout) == body.len && fflush(stdout) == 0;
    buf_free(&body);
    return ok;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        (void)fprintf(stderr, "%s: " PACKAGE_NAME " runs this program to reach an RPC server\n", argv[0]);
        return EXIT_FAILURE;
    }
    CURL *curl = curl_easy_init();
    if (!curl)
        return EXIT_FAILURE;
    struct curl_slist *headers = configure(curl);
    const char *request;
    while ((request = read_line()) && post(curl, request))
        ;
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return request ? EXIT_FAILURE : EXIT_SUCCESS;
}
