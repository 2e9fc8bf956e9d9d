/* console.c: messages, colour and the progress line. A timer draws that line, so no work has to poll for it. */
#include "cli/console.h"

#include "base/text.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { PROGRESS_WIDTH = 68 };

static volatile char progress_text[PROGRESS_WIDTH];
static volatile sig_atomic_t progress_seconds;
static bool progress_running;

static bool is_capable(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

bool console_has_colour(int descriptor) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && is_capable(descriptor);
}

unsigned console_columns(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static void format_safely(struct buf *out, const char *format, va_list args) {
    struct arena arena = {0};
    text_put_safe(out, span_of_text(arena_vprintf(&arena, format, args)));
    arena_free(&arena);
}

static void say(const char *label, int colour, const char *format, va_list args) {
    struct buf line = {0};
    if (*label && console_has_colour(STDERR_FILENO))
        buf_printf(&line, "\033[1;%dm%s\033[0m", colour, label);
    else
        buf_put_text(&line, label);
    format_safely(&line, format, args);
    progress_clear();
    fprintf(stderr, "%s\n", buf_text(&line));
    buf_free(&line);
}

#define DEFINE_MESSAGE(function, label, colour)                                                                        \
    void function(const char *format, ...) {                                                                           \
        va_list args;                                                                                                  \
        va_start(args, format);                                                                                        \
        say(label, colour, format, args);                                                                              \
        va_end(args);                                                                                                  \
    }

DEFINE_MESSAGE(console_error, "error: ", 31)
DEFINE_MESSAGE(console_warning, "warning: ", 33)
DEFINE_MESSAGE(console_note, "", 0)

int console_fail(const struct error *error) {
    console_error("%s", error->message);
    return EXIT_BAD_INPUT;
}

/* A signal handler, so it cannot use printf. */
static void draw_progress(int signal_number) {
    (void)signal_number;
    char line[sizeof ERASE_LINE + PROGRESS_WIDTH + 16] = ERASE_LINE "    s  ";
    size_t len = strlen(line);
    progress_seconds = progress_seconds + 1;
    char *digit = strchr(line, 's');
    for (int rest = MIN(progress_seconds, 9999); rest; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    for (size_t i = 0; i < PROGRESS_WIDTH && progress_text[i]; i++)
        line[len++] = progress_text[i];
    if (write(STDERR_FILENO, line, len) > 0)
        alarm(1);
}

static void progress_show(const char *doing) {
    if (!progress_running && !is_capable(STDERR_FILENO))
        return;
    struct buf text = {0};
    text_put_safe(&text, span_of_text(doing));
    for (size_t i = 0; i < PROGRESS_WIDTH; i++)
        progress_text[i] = (char)(i < text.len ? text.data[i] : 0);
    buf_free(&text);
    if (!progress_running) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = draw_progress, .sa_flags = SA_RESTART}, NULL);
        alarm(1);
        progress_running = true;
    }
}

void console_show_notice(enum notice_kind kind, const char *text) {
    if (kind == NOTICE_PROGRESS)
        progress_show(text);
    else
        (kind == NOTICE_WARNING ? console_warning : console_error)("%s", text);
}

void progress_clear(void) {
    if (!progress_running)
        return;
    alarm(0);
    if (progress_seconds)
        fputs(ERASE_LINE, stderr);
    progress_seconds = 0;
    progress_running = false;
}
