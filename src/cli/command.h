/* command.h: carries out a parsed command line. */
#pragma once

#include "options/options.h"

/* Each returns the exit status. */
int command_run(const struct options *options);
int command_build(const struct options *options);
