/* failure.c: raising and catching the host's errors. It has the host's only setjmp and longjmp. */
#include "host/state.h"

#include <stdio.h>

bool host_try(struct host *h, void (*body)(struct host *, void *), void *data) {
    sigjmp_buf here, *outer = h->catcher;
    struct trace_node *node = h->trace->current;
    h->catcher = &here;
    if (sigsetjmp(here, 0) != 0) {
        h->catcher = outer;
        trace_resume(h->trace, node);
        return false;
    }
    body(h, data);
    h->catcher = outer;
    return true;
}

void host_raise_again(struct host *h) {
    trace_fail(h->trace);
    siglongjmp(*h->catcher, 1);
}

void host_raise(struct host *h, enum sc_error_type type, uint32_t code, const char *format, ...) {
    /* A budget that is exhausted fails again at each step on the way out. The first time is the one to tell of. */
    if (type != SCE_BUDGET || h->error.type != SCE_BUDGET) {
        va_list args;
        va_start(args, format);
        vsnprintf(h->cause, sizeof h->cause, format, args);
        va_end(args);
    }
    h->error = (struct sc_error){type, code};
    host_raise_again(h);
}

void host_recode(struct host *h, enum sc_error_type type, uint32_t code, const char *words) {
    host_raise(h, type, code, "%s: %s", words, arena_text(h->arena, span_of_text(h->cause)));
}

void host_recover(struct host *h) {
    trace_recover(h->trace);
    h->result->culprit_key = NULL;
}

bool host_can_recover(const struct host *h) {
    enum sc_error_type type = h->error.type;
    if (h->error.code == SCEC_INTERNAL_ERROR)
        return type == SCE_CONTRACT;
    return h->error.code != SCEC_EXCEEDED_LIMIT || (type != SCE_STORAGE && type != SCE_BUDGET);
}
