/* help.h: the program's help, made from the tables of options.h. */
#pragma once

#include "base/buf.h"
#include "cli/options.h"

/* One screen: examples, the subcommands and the common options. */
void help_put_short(struct buf *out);

/* A subcommand, with all the options that it takes. */
void help_put_command(struct buf *out, enum command_id command);

/* Everything. */
void help_put_all(struct buf *out);

/* Adds the words that a kind of value may be, with `separator` between them. Only formats and metrics have any. */
void help_put_choices(struct buf *out, enum value_kind kind, const char *separator);
