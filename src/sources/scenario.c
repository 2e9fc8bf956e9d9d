/* scenario.c: the measured steps of a scenario. */
#include "sources/source.h"

struct playing {
    struct task *task;
    struct play play;
};

static bool applies(const struct options *options) {
    return options->command == COMMAND_RUN || options->command == COMMAND_CHECK ||
           (options->command == COMMAND_TUNE && options->operands.len);
}

static bool load(struct engine *engine, struct job *job, struct error *error) {
    struct scenario *scenario = ARENA_NEW(&engine->arena, struct scenario);
    job->scenario = scenario;
    return scenario_load(scenario, engine->options->operands.items[0], &engine->arena, error);
}

static struct world *open_world(void *context, const char *state, struct error *error) {
    struct playing *playing = context;
    struct world *world = task_open_world(playing->task, state, error);
    if (world) {
        playing->play.ceiling = engine_ceiling(playing->task->engine, world);
        playing->play.verdict_ceiling = engine_verdict_ceiling(playing->task->engine, world);
    }
    return world;
}

static bool measure(void *context, struct run *run, const struct measure *step, struct error *error) {
    return (step->goes_on ? task_measure_upload : task_measure)(((struct playing *)context)->task, run, step, error);
}

static bool play(struct task *task, struct error *error) {
    struct job *job = task->job;
    struct playing playing = {task,
                              {.scenario = job->scenario,
                               .overrides = job->overrides,
                               .amendments = task->amendments,
                               .only = job->only,
                               .saves_state = job->state_out,
                               .trace_mode = engine_trace_mode(task->engine),
                               .progress = job->progress,
                               .context = &playing,
                               .open_world = open_world,
                               .on_measure = measure}};
    bool ok = scenario_play(&playing.play, error);
    job->stopped_by_call = playing.play.stopped_by_call;
    return ok;
}

const struct source source_scenario = {applies, load, play};
