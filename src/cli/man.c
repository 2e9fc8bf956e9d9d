/* man.c: the man page, in roff. */
#include "cli/generate.h"
#include "cli/help.h"

/* Text that roff must not read as its own, and whose dashes and quotes can be pasted into a shell. */
static void put_plain(struct buf *out, const char *text) {
    static const char *const escapes[128] = {['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga"};
    buf_put_text(out, "\\&");
    for (; *text; text++) {
        const char *escape = escapes[*text & 127];
        if (escape)
            buf_put_text(out, escape);
        else
            buf_put_byte(out, *text);
    }
}

static void put_item(struct buf *out, const char *label, const char *text) {
    buf_put_text(out, ".TP\n\\fB");
    put_plain(out, label);
    buf_put_text(out, "\\fR\n");
    put_plain(out, text);
    buf_put_byte(out, '\n');
}

static void put_commands(struct buf *out) {
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        struct buf form = {0};
        help_put_form(&form, id);
        put_item(out, buf_text(&form), command_table[id].help);
        buf_free(&form);
    }
}

static void put_options(struct buf *out) {
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        if (*option_headings[id])
            buf_printf(out, ".SS %s\n", option_headings[id]);
        struct buf label = {0}, text = {0};
        help_put_label(&label, &option_table[id]);
        help_put_meaning(&text, &option_table[id]);
        put_item(out, buf_text(&label), buf_text(&text));
        buf_free(&label);
        buf_free(&text);
    }
}

void man_put(struct buf *out) {
    buf_put_text(out, ".TH SOROBAN\\-COST\\-PROFILER 1 \"\" \"" PACKAGE_STRING "\"\n.nh\n.ad l\n.SH NAME\n" PACKAGE_NAME
                      " \\- put the cost of a Soroban call on lines of Rust\n.SH SYNOPSIS\n");
    put_commands(out);
    buf_put_text(out, ".SH DESCRIPTION\n"
                      "Runs a contract call in its own interpreter and host, charges what the network charges, and "
                      "reports CPU, memory, ledger I/O and fee by source line, function and host call.\n"
                      "The manual is in the folder share/doc/" PACKAGE_NAME " of the installation.\n.SH OPTIONS\n");
    put_options(out);
    buf_put_text(out, ".SH EXIT STATUS\n");
    for (enum exit_status status = 0; status < EXIT_STATUS_COUNT; status++)
        put_item(out, (char[]){(char)('0' + status), 0}, help_exit_statuses[status]);
    buf_put_text(out, ".SH EXAMPLES\n.nf\n");
    put_plain(out, help_examples);
    buf_put_text(out, ".fi\n");
}
