/* source.h: what a source of calls is, and what it has to work with. */
#pragma once

#include "sources/job.h"
#include "sources/rehearsal.h"

/* One run of a job. */
struct task {
    struct engine *engine;
    struct job *job;
    struct arena arena;
    struct world *world;       /* the one that --state-out saves */
    bool has_passed;           /* the latest measured call */
    amendment_list amendments; /* the job's, marked as they are applied */
    struct rehearsal *rehearsal;
    const struct profile *upload; /* null, or one that waits for its creation */
};

struct source {
    bool (*applies)(const struct options *options);
    bool (*load)(struct engine *engine, struct job *job, struct error *error); /* once, however often it is played */
    bool (*play)(struct task *task, struct error *error);
};

#define SOURCE(name) extern const struct source source_##name;
#include "sources/sources.def"
#undef SOURCE

/* Gives the task a new world. The job's own state takes the place of `state`. */
struct world *task_open_world(struct task *task, const char *state, struct error *error);

/* Hands a traced run in the task's world to the use. `step` is null for a call that stands alone. */
bool task_measure(struct task *task, struct run *run, const struct measure *step, struct error *error);

/* The same for an upload that passed and that a creation follows. The use gets one profile of both. */
bool task_measure_upload(struct task *task, struct run *run, const struct measure *step, struct error *error);

/* Measures the deployment of a file of code as --deploy does, and leaves the task's world as it was. If the constructor
 * takes arguments, that is the upload alone. */
bool task_measure_code(struct task *task, const char *path, const struct measure *step, struct error *error);

/* Whether a word after -- is one of the program's own options, which belong before it. */
bool word_names_option(const char *word);

/* The job's words, in which each overridden argument has its new value. */
word_list task_words(struct task *task);

/* Gives a call of the task's world the arguments that the job overrides. It must then be discovered afresh. */
bool task_override_arguments(struct task *task, struct invoke_contract_args *call, struct arena *arena,
                             struct error *error);

/* All of `play` for a source of one call, which `prepare` gives its transaction. */
bool task_play_one(struct task *task, bool (*prepare)(struct task *, struct run *, struct error *),
                   struct error *error);
