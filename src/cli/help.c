/* help.c: lays the help out in two columns, 80 wide. */
#include "cli/help.h"

#include "out/format.h"

enum { WIDTH = 80, SHORT_INDENT = 23, LONG_INDENT = 29 };

static const char examples[] = "Examples:\n"
                               "  " PACKAGE_NAME " --wasm vault.wasm --fn deposit -- --amount 100\n"
                               "  " PACKAGE_NAME " --tx tx.b64 --state ledger.json -o flame.svg\n"
                               "  " PACKAGE_NAME " run vault.scenario\n";

static const char exit_statuses[] = "\nExit status:\n"
                                    "  0  Done\n"
                                    "  1  The call failed or passed a network limit; its profile so far is written\n"
                                    "  2  Bad usage or input, or an output that could not be written\n"
                                    "  3  `check` found a regression or a breached limit\n";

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

void help_put_choices(struct buf *out, enum value_kind kind, const char *separator) {
    for (enum metric metric = 0; kind == VALUE_METRIC && metric < METRIC_COUNT; metric++)
        buf_printf(out, "%s%s", metric ? separator : "", metric_table[metric].name);
    for (const struct format *format = format_table; kind == VALUE_FORMAT && format->name; format++)
        if (format == format_named(format->name, NULL))
            buf_printf(out, "%s%s", format == format_table ? "" : separator, format->name);
}

static void put_option(struct buf *out, const struct option_info *option, bool in_full) {
    struct buf label = {0}, text = {0};
    if (option->letter)
        buf_printf(&label, "-%c, ", option->letter);
    buf_printf(&label, "%s--%s", option->letter ? "" : "    ", option->name);
    if (option->value_name)
        buf_printf(&label, " %s", option->value_name);
    buf_put_text(&text, option->help);
    if (in_full) {
        bool has_choices = option->kind == VALUE_FORMAT || option->kind == VALUE_METRIC;
        buf_put_text(&text, has_choices ? ": " : "");
        help_put_choices(&text, option->kind, ", ");
        buf_put_text(&text, option->traits & REPEATS ? ". Repeatable." : ".");
    }
    put_row(out, buf_text(&label), buf_text(&text), in_full ? LONG_INDENT : SHORT_INDENT);
    buf_free(&label);
    buf_free(&text);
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
    buf_printf(out, "%s\nOptions:\n", examples);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].traits & COMMON)
            put_option(out, &option_table[id], false);
    put_row(out, "    -- --help", "List the contract's functions and their arguments", SHORT_INDENT);
    buf_put_text(out, "\nSubcommands:\n");
    for (enum command_id id = COMMAND_PROFILE + 1; id < COMMAND_COUNT; id++)
        put_row(out, command_table[id].name, command_table[id].help, SHORT_INDENT);
}

static void put_form(struct buf *out, enum command_id id) {
    const struct command_info *command = &command_table[id];
    buf_printf(out, "  " PACKAGE_NAME " %s%s%s\n      %s.\n", id == COMMAND_PROFILE ? "" : command->name,
               id == COMMAND_PROFILE ? "" : " ", command->synopsis, command->help);
}

void help_put_command(struct buf *out, enum command_id command) {
    buf_put_text(out, "Usage:\n");
    put_form(out, command);
    put_options(out, command);
}

void help_put_all(struct buf *out) {
    buf_printf(out, "%s\nUsage:\n", examples);
    for (enum command_id id = 0; id < COMMAND_COUNT; id++)
        put_form(out, id);
    put_options(out, COMMAND_COUNT);
    buf_put_text(out, exit_statuses);
}
