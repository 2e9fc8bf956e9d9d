/* junit.c: writes JUnit's XML. */
#include "out/junit.h"

#include "base/text.h"
#include "out/markup.h"

static void put_attribute(struct buf *out, const char *name, const char *value) {
    buf_printf(out, " %s=\"", name);
    markup_put_text(out, span_of_text(value));
    buf_put_byte(out, '"');
}

void junit_add(struct junit *junit, const char *name, const char *type, const char *failure, struct span details) {
    struct buf *out = &junit->cases;
    const char *element = failure ? "failure" : "system-out";
    junit->count++;
    junit->failures += failure != NULL;
    buf_put_text(out, "    <testcase");
    put_attribute(out, "name", name);
    put_attribute(out, "classname", junit->name);
    buf_printf(out, ">\n      <%s", element);
    if (failure) {
        put_attribute(out, "type", type);
        put_attribute(out, "message", failure);
    }
    buf_put_byte(out, '>');
    for (; details.len; buf_put_byte(out, '\n'))
        markup_put_text(out, text_take_line(&details));
    buf_printf(out, "</%s>\n    </testcase>\n", element);
}

void junit_finish(struct junit *junit, struct buf *out) {
    buf_put_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    put_attribute(out, "name", junit->name);
    buf_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"0\">\n", junit->count, junit->failures);
    buf_put(out, buf_span(&junit->cases));
    buf_put_text(out, "  </testsuite>\n</testsuites>\n");
    buf_free(&junit->cases);
}
