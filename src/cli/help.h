/* help.h: the program's help, made from the tables of options.h. */
#pragma once

#include "base/buf.h"
#include "cli/console.h"
#include "options/options.h"

/* One screen: examples, the subcommands and the common options. */
void help_put_short(struct buf *out);

/* A subcommand, with all the options that it takes. */
void help_put_command(struct buf *out, enum command_id command);

/* Everything. */
void help_put_all(struct buf *out);

/* The parts of the help, for the man page and the completions. */
extern const char help_examples[];
extern const char *const help_exit_statuses[EXIT_STATUS_COUNT];
void help_put_form(struct buf *out, enum command_id command);
void help_put_label(struct buf *out, const struct option_info *option);
void help_put_meaning(struct buf *out, const struct option_info *option);
void help_put_choices(struct buf *out, const struct option_info *option, const char *separator);
