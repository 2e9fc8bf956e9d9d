/* tune_trial.h: runs a job's calls on one build of the workspace. */
#pragma once

#include "tune/tuning.h"
#include "uses/use.h"

/* How each call ended on the workspace's own build. A zeroed one is ready for that build. */
typedef LIST(struct hash) ending_list;

/* Fills in the rest of a trial that has been built, and its fault if a call ends otherwise. An error is the job's. */
bool trial_run(struct session *session, struct tuning *tuning, struct trial *trial, ending_list *endings,
               struct error *error);
