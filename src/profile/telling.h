/* telling.h: one step of the journal on its way into the profile. Each text is in the profile's arena. */
#pragma once

#include "profile/words.h"

struct telling {
    struct builder *builder;
    struct arena *arena;
    const struct host_step *step;
    struct wording wording;
    const struct sc_spec_function_v0 *function; /* of a call, if the spec has it */
    const char *error_name;
};

static inline const struct sc_spec_type_def *telling_result_type(const struct telling *t) {
    return t->function ? spec_result_type(t->function) : NULL;
}

static inline bool step_is_idle(const struct host_step *step) {
    return step->kind == HOST_STEP_EXTEND && step->before.live_until == step->after.live_until;
}

/* step_text.c: what the step did; and a call's result or an error, or else null. */
const char *telling_text(const struct telling *t);
const char *telling_outcome(const struct telling *t);

/* step_json.c: its values, as the members of an object. */
const char *telling_json(const struct telling *t);
