/* advice.c: puts a profile before every rule, while its builder still has the run. */
#include "advice/advice.h"

#include "advice/rules.h"

struct profile *advice_build_profile(const struct profile_input *input, struct arena *arena) {
    struct builder builder;
    builder_run(&builder, input, arena);
    advise_on_code(&builder);
    advise_on_storage(&builder);
    return tables_end(&builder.tables);
}
