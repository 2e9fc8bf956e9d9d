/* help.c: lays the help out in two columns, 80 wide. */
#include "cli/help.h"

#include "out/format.h"

enum { WIDTH = 80, SHORT_INDENT = 23, LONG_INDENT = 29 };

const char help_examples[] = "  " PACKAGE_NAME " test\n"
                             "  " PACKAGE_NAME " --wasm vault.wasm --fn deposit -- --amount 100\n"
                             "  " PACKAGE_NAME " --tx tx.b64 --state ledger.json -o flame.svg\n";

const char *const help_exit_statuses[EXIT_STATUS_COUNT] = {
    [EXIT_DONE] = "Done",
    [EXIT_CALL_FAILED] = "The call failed or passed a network limit; its profile so far is written",
    [EXIT_BAD_INPUT] = "Bad usage or input, or an output that could not be written",
    [EXIT_REGRESSION] = "A check failed: a cost grew, a limit was not met, or a step is missing",
};

/* `text` starts at column `indent`, on the next line if `label` reaches that far, and is wrapped. */
static void put_row(struct buf *out, const char *label, const char *text, size_t indent) {
    size_t column = 2 + strlen(label);
    buf_printf(out, "  %s", label);
    for (bool first = true; *text; first = false) {
        size_t len = strcspn(text, " ");
        if (first ? column + 2 > indent : column + 1 + len > WIDTH) {
            buf_put_byte(out, '\n');
            column = 0;
        }
        size_t spaces = column < indent ? indent - column : 1;
        buf_printf(out, "%*s%.*s", (int)spaces, "", (int)len, text);
        column += spaces + len;
        text += len + strspn(text + len, " ");
    }
    buf_put_byte(out, '\n');
}

void help_put_choices(struct buf *out, const struct option_info *option, const char *separator) {
    enum value_kind kind = option->kind;
    for (const char *at = option->value_name; kind == VALUE_CHOICE && *at; at++)
        buf_put_text(out, *at == '|' ? separator : (char[]){*at, 0});
    for (enum metric metric = 0; kind == VALUE_METRIC && metric < METRIC_COUNT; metric++)
        buf_printf(out, "%s%s", metric ? separator : "", metric_table[metric].name);
    for (const struct format *format = format_table; kind == VALUE_FORMAT && format->name; format++)
        if (format == format_named(format->name, NULL))
            buf_printf(out, "%s%s", format == format_table ? "" : separator, format->name);
}

void help_put_label(struct buf *out, const struct option_info *option) {
    if (option->letter)
        buf_printf(out, "-%c, ", option->letter);
    buf_printf(out, "--%s", option->name);
    if (option->value_name)
        buf_printf(out, " %s", option->value_name);
}

void help_put_meaning(struct buf *out, const struct option_info *option) {
    buf_put_text(out, option->help);
    if (option_has_choices(option) && option->kind != VALUE_CHOICE) {
        buf_put_text(out, ": ");
        help_put_choices(out, option, ", ");
    }
    buf_put_text(out, option->traits & REPEATS ? ". Repeatable." : ".");
}

void help_put_form(struct buf *out, enum command_id command) {
    buf_put_text(out, PACKAGE_NAME " ");
    if (command != COMMAND_PROFILE)
        buf_printf(out, "%s ", command_table[command].name);
    buf_put_text(out, command_table[command].synopsis);
}

static void put_option(struct buf *out, const struct option_info *option, bool in_full) {
    struct buf label = {0}, meaning = {0};
    buf_put_text(&label, option->letter ? "" : "    ");
    help_put_label(&label, option);
    help_put_meaning(&meaning, option);
    put_row(out, buf_text(&label), in_full ? buf_text(&meaning) : option->help, in_full ? LONG_INDENT : SHORT_INDENT);
    buf_free(&label);
    buf_free(&meaning);
}

/* Those that `command` takes, or for COMMAND_COUNT all of them, under their headings. */
static void put_options(struct buf *out, enum command_id command) {
    const char *heading = NULL;
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        if (*option_headings[id])
            heading = option_headings[id];
        if (command != COMMAND_COUNT && !option_is_for(id, command))
            continue;
        if (heading)
            buf_printf(out, "\n%s:\n", heading);
        heading = NULL;
        put_option(out, &option_table[id], true);
    }
}

void help_put_short(struct buf *out) {
    buf_printf(out, "Examples:\n%s\nOptions:\n", help_examples);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].traits & COMMON)
            put_option(out, &option_table[id], false);
    put_row(out, "    -- --help", "List the contract's functions and their arguments", SHORT_INDENT);
    buf_put_text(out, "\nSubcommands:\n");
    for (enum command_id id = COMMAND_PROFILE + 1; id < COMMAND_COUNT; id++)
        put_row(out, command_table[id].name, command_table[id].help, SHORT_INDENT);
}

static void put_form(struct buf *out, enum command_id id) {
    buf_put_text(out, "  ");
    help_put_form(out, id);
    buf_printf(out, "\n      %s.\n", command_table[id].help);
}

void help_put_command(struct buf *out, enum command_id command) {
    buf_put_text(out, "Usage:\n");
    put_form(out, command);
    put_options(out, command);
}

void help_put_all(struct buf *out) {
    buf_printf(out, "Examples:\n%s\nUsage:\n", help_examples);
    for (enum command_id id = 0; id < COMMAND_COUNT; id++)
        put_form(out, id);
    put_options(out, COMMAND_COUNT);
    buf_put_text(out, "\nExit status:\n");
    for (enum exit_status status = 0; status < EXIT_STATUS_COUNT; status++)
        buf_printf(out, "  %d  %s\n", status, help_exit_statuses[status]);
}
