/* sweep.h: --sweep, which runs a job over the values of one argument or `let`. */
#pragma once

#include "cli/job.h"

/* Writes the reports, and returns the exit status. */
int sweep_job(struct workbench *bench, struct job *job, struct error *error);
