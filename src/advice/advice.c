/* advice.c: puts a profile before every rule, while its builder still has the run. */
#include "advice/advice.h"

#include "advice/rules.h"

/* The rule on code comes last, since it holds back what another has said better. */
static const struct {
    void (*advise)(struct scene *scene);
    bool suits_failure; /* what it sees may be why a call ran out of budget */
} rules[] = {
    {advise_on_rent, false},   {advise_on_writes, false}, {advise_on_events, false},  {advise_on_memory, false},
    {advise_on_upload, false}, {advise_on_calls, true},   {advise_on_accesses, true}, {advise_on_code, true},
};

struct profile *advice_build_profile(const struct profile_input *input, struct arena *arena) {
    struct builder builder;
    builder_run(&builder, input, arena);
    if (builder_is_brief(&builder))
        return tables_end(&builder.tables);
    struct scene scene = scene_of(&builder);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (input->result->ok || rules[i].suits_failure)
            rules[i].advise(&scene);
        scene_tell(&scene);
    }
    return tables_end(&builder.tables);
}
