/* suite_tally.c: the rows of a suite's summary. */
#include "uses/suite_tally.h"

#include "base/text.h"
#include "profile/deployment.h"
#include "vm/module.h"

#include <stdlib.h>

struct function_tally {
    LIST(size_t) successes; /* among the calls */
    uint64_t dearest_cost;
};

static const char *shared_text(struct tally *tally, const char *text) {
    uint32_t number = intern_add(&tally->texts, tally->arena, span_of_text(text));
    return (const char *)tally->texts.keys.items[number].data;
}

static struct call_site site_of(struct tally *tally, const struct test_call *call) {
    struct call_site site = {call->id,       call->package, call->test, call->contract,
                             call->function, call->file,    call->line};
    const char **texts[] = {&site.package, &site.test, &site.contract, &site.function, &site.file};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = shared_text(tally, *texts[i]);
    site.id = arena_text(tally->arena, span_of_text(site.id));
    return site;
}

static struct suite_remark remark_on(struct tally *tally, const struct test_call *call, const char *reason) {
    return (struct suite_remark){site_of(tally, call), shared_text(tally, reason)};
}

/* What was reached. */

bool tally_reached(struct tally *tally, const char *contract, struct span function, bool is_metered) {
    struct intern *names = is_metered ? &tally->reported : &tally->reached;
    struct buf key = {0};
    buf_printf(&key, "%s::%.*s", contract, SPAN_ARGS(function));
    size_t known = names->keys.len;
    intern_add(names, tally->arena, buf_span(&key));
    buf_free(&key);
    return names->keys.len > known;
}

void tally_obstacle(struct tally *tally, const struct test_call *call) {
    tally_reached(tally, call->contract, span_of_text(call->function), true);
    struct suite_remark remark = remark_on(tally, call, call->obstacle);
    LIST_PUSH(tally->arena, &tally->summary.unpriced, remark);
    if (call->is_refused)
        LIST_PUSH(tally->arena, &tally->summary.bugs, remark);
}

/* Priced calls. */

static void add_call(struct tally *tally, const struct test_call *call, const struct profile *profile) {
    const char **assumptions = ARENA_ARRAY(tally->arena, const char *, profile->assumptions.len);
    for (size_t i = 0; i < profile->assumptions.len; i++)
        assumptions[i] = shared_text(tally, profile->assumptions.items[i]);
    LIST_PUSH(tally->arena, &tally->summary.calls,
              (struct suite_call){site_of(tally, call), profile->answer.ok, profile_is_complete(profile),
                                  profile->total, assumptions, profile->assumptions.len});
}

static void add_lines(struct tally *tally, const char *id, const struct profile *profile) {
    struct suite_summary *summary = &tally->summary;
    for (const struct profile_line *line = profile->lines.items; line < LIST_END(profile->lines); line++) {
        const struct profile_file *file = &profile->files.items[line->place.file];
        uint32_t key[] = {intern_add(&tally->files, tally->arena, span_of_text(file->path)), line->place.line};
        if (key[0] == summary->sources.len)
            LIST_PUSH(tally->arena, &summary->sources,
                      (struct profile_file){.path = shared_text(tally, file->path), true});
        struct profile_file *source = &summary->sources.items[key[0]];
        if (file->text && !source->text)
            *source = (struct profile_file){source->path, true, file->state, shared_text(tally, file->text)};
        uint32_t number = intern_add(&tally->lines, tally->arena, SPAN_OF(key));
        if (number == summary->lines.len)
            LIST_PUSH(tally->arena, &summary->lines, (struct suite_line){source->path, key[1], .dearest = id});
        struct suite_line *row = &summary->lines.items[number];
        row->calls++;
        if (line->total.of[summary->metric] > row->max.of[summary->metric])
            row->dearest = id;
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            row->max.of[metric] = MAX(row->max.of[metric], line->total.of[metric]);
    }
}

static void note_dearest(struct tally *tally, struct suite_function *function, const char *id,
                         const struct profile *profile) {
    function->dearest = id;
    function->dearest_file = NULL;
    function->dearest_line = 0;
    uint64_t most = 0;
    for (const struct profile_line *line = profile->lines.items; line < LIST_END(profile->lines); line++) {
        if (line->self.of[tally->summary.metric] > most) {
            most = line->self.of[tally->summary.metric];
            function->dearest_file = shared_text(tally, profile->files.items[line->place.file].path);
            function->dearest_line = line->place.line;
        }
    }
}

/* The sizes of one key, entry or code do not add up as a call grows, and would hide the limits that do. */
static void note_nearest_limit(struct suite_function *function, const struct profile *profile) {
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        const struct profile_resource *use = &profile->resources[id], *best = &function->nearest_use;
        bool is_a_size = id == RESOURCE_KEY_BYTES || id == RESOURCE_CODE_BYTES;
        if (use->limit && (!is_a_size || use->needed) &&
            (!best->limit || (__uint128_t)use->used * best->limit > (__uint128_t)best->used * use->limit)) {
            function->nearest = id;
            function->nearest_use = (struct profile_resource){use->used, use->limit, use->needed, NO_PLACE};
        }
    }
}

static void add_to_function(struct tally *tally, const struct test_call *call, const char *id,
                            const struct profile *profile) {
    struct suite_summary *summary = &tally->summary;
    const char *key[] = {shared_text(tally, call->contract), shared_text(tally, call->function),
                         call->kind == CALLEE_OWN ? "own" : NULL};
    uint32_t number = intern_add(&tally->functions, tally->arena, SPAN_OF(key));
    if (number == summary->functions.len) {
        LIST_PUSH(tally->arena, &summary->functions,
                  (struct suite_function){key[0], key[1], call->kind == CALLEE_OWN, .nearest = RESOURCE_COUNT});
        LIST_PUSH(tally->arena, &tally->function_tallies, (struct function_tally){0});
    }
    struct suite_function *function = &summary->functions.items[number];
    struct function_tally *kept = &tally->function_tallies.items[number];
    uint64_t cost = profile->total.of[summary->metric];
    bool ok = profile->answer.ok, any_ok = kept->successes.len;
    if (!function->calls || ok > any_ok || (ok == any_ok && cost > kept->dearest_cost)) {
        kept->dearest_cost = cost;
        note_dearest(tally, function, id, profile);
    }
    function->calls++;
    function->failed += !ok;
    if (!ok)
        return;
    LIST_PUSH(tally->arena, &kept->successes, summary->calls.len - 1);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        function->is_bound[metric] |= profile_gap(profile, metric) != NULL;
    note_nearest_limit(function, profile);
}

bool tally_call(struct tally *tally, const struct priced_call *priced) {
    struct suite_summary *summary = &tally->summary;
    const struct test_call *call = &priced->call;
    const struct profile *profile = priced->profile;
    if (priced->bug)
        LIST_PUSH(tally->arena, &summary->bugs, remark_on(tally, call, priced->bug));
    if (priced->difference) {
        LIST_PUSH(tally->arena, &summary->unpriced,
                  remark_on(tally, call, priced->bug ? priced->bug : priced->difference));
        return false;
    }
    if (!summary->calls.len) {
        summary->settings_name = shared_text(tally, profile->settings_name);
        for (enum resource id = 0; id < RESOURCE_COUNT; id++)
            summary->limits[id] = profile->resources[id].limit;
    }
    add_call(tally, call, profile);
    const char *id = summary->calls.items[summary->calls.len - 1].site.id;
    add_lines(tally, id, profile);
    add_to_function(tally, call, id, profile);
    struct buf name = {0};
    buf_printf(&name, "%s::%s", call->contract, call->function);
    if (call->kind == CALLEE_OWN)
        merger_add(&tally->findings, tally->arena, profile, id, buf_text(&name));
    buf_free(&name);
    return true;
}

/* Code that is too large without wasm-opt may fit with it. */
void tally_deployment(struct tally *tally, const struct suite_contract *contract,
                      const struct measurement *measurement) {
    struct suite_summary *summary = &tally->summary;
    const struct profile *profile = measurement->profile;
    const char *failure = measurement_failure(measurement, tally->arena);
    if (!failure)
        LIST_PUSH(tally->arena, &summary->deployments,
                  (struct suite_deployment){contract->name, profile->deployment->bytes,
                                            profile->deployment->upload.total, deployment_rent_per_year(profile)});
    else if (contract->is_optimised && profile->resources[RESOURCE_CODE_BYTES].needed)
        LIST_PUSH(tally->arena, &summary->bugs,
                  (struct suite_remark){
                      {measurement->step->name, contract->name, "", contract->name, "(deploy)", "", 0}, failure});
    else
        LIST_PUSH(tally->arena, &summary->notes,
                  arena_printf(tally->arena, "The deployment of %s was not priced. %s.", contract->name, failure));
}

/* The end. */

static int by_number(const void *left, const void *right) {
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void find_spread(const struct tally *tally, struct suite_function *function, const struct function_tally *kept) {
    size_t count = kept->successes.len;
    uint64_t *values = heap_calloc(count + 1, sizeof *values);
    for (enum metric metric = 0; count && metric < METRIC_COUNT; metric++) {
        for (size_t i = 0; i < count; i++)
            values[i] = tally->summary.calls.items[kept->successes.items[i]].totals.of[metric];
        qsort(values, count, sizeof *values, by_number);
        function->min.of[metric] = values[0];
        function->median.of[metric] = (values[(count - 1) / 2] + values[count / 2]) / 2;
        function->max.of[metric] = values[count - 1];
    }
    free(values);
}

static int by_function(const void *left, const void *right) {
    const struct suite_function *a = left, *b = right;
    int order = a->is_own != b->is_own ? b->is_own - a->is_own : strcmp(a->contract, b->contract);
    return order ? order : strcmp(a->name, b->name);
}

static int by_place(const void *left, const void *right) {
    const struct suite_line *a = left, *b = right;
    return a->file != b->file ? strcmp(a->file, b->file) : ORDER(a->line, b->line);
}

static int by_name(const void *left, const void *right) {
    const struct uncalled_function *a = left, *b = right;
    return a->contract != b->contract ? strcmp(a->contract, b->contract) : strcmp(a->name, b->name);
}

/* The SDK exports a function `_` that is no contract's. */
static void find_uncalled(struct tally *tally, const struct suite_contract *contract, struct store *store,
                          struct buf *unseen) {
    struct arena scratch = {0};
    struct span code;
    struct error told_of_by_its_calls;
    const struct vm_module *module = store_code(store, contract->code, &code, &told_of_by_its_calls)
                                         ? vm_decode(&scratch, code, &told_of_by_its_calls)
                                         : NULL;
    for (uint32_t i = 0; module && i < module->export_count; i++) {
        const struct vm_export *export = &module->exports[i];
        struct span key = span_of_text(arena_printf(&scratch, "%s::%.*s", contract->name, SPAN_ARGS(export->name)));
        if (export->kind != VM_EXTERN_FUNCTION || span_is(export->name, "_") ||
            intern_find(&tally->reported, key) != INTERN_ABSENT)
            continue;
        if (intern_find(&tally->reached, key) != INTERN_ABSENT)
            buf_printf(unseen, "%s%s", unseen->len ? ", " : "", text_safe(&scratch, key));
        else
            LIST_PUSH(tally->arena, &tally->summary.uncalled,
                      (struct uncalled_function){contract->name, text_safe(tally->arena, export->name)});
    }
    arena_free(&scratch);
}

#define SORT(list, compare) ((list).len ? qsort((list).items, (list).len, sizeof *(list).items, compare) : (void)0)

void tally_finish(struct tally *tally, const struct suite_recording *recording, struct store *store) {
    struct suite_summary *summary = &tally->summary;
    for (size_t i = 0; i < summary->functions.len; i++)
        find_spread(tally, &summary->functions.items[i], &tally->function_tallies.items[i]);
    struct buf unseen = {0};
    for (const struct suite_contract *at = recording->contracts.items; at < LIST_END(recording->contracts); at++)
        if (at->code && at->is_chosen)
            find_uncalled(tally, at, store, &unseen);
    if (unseen.len)
        LIST_PUSH(tally->arena, &summary->notes,
                  arena_printf(tally->arena,
                               "These ran only where a test makes no transaction, such as inside `as_contract` or a "
                               "mock, so they were neither priced nor tried as WASM: %s.",
                               buf_text(&unseen)));
    buf_free(&unseen);
    summary->findings = merger_finish(&tally->findings, tally->arena);
    SORT(summary->functions, by_function);
    SORT(summary->lines, by_place);
    SORT(summary->uncalled, by_name);
}
