/* describe.c: builds a run's profile, with its result, events and error in the words of the contracts' specs. */
#include "tx/describe.h"

#include "advice/advice.h"
#include "spec/describe.h"
#include "spec/results.h"
#include "world/interface.h"
#include "world/names.h"

enum { EVENT_WIDTH = 300 };

struct scene {
    struct world *world;
    const struct host_journal *journal;
    struct intern contracts;
    LIST(const struct spec *) specs; /* numbered alike */
    struct arena *arena;
};

/* The code of a contract that the run created, and that the world therefore lacks; or null. The journal has it even if
 * the run then failed. */
static const struct hash *new_code_of(const struct host_journal *journal, const struct hash *contract_id) {
    for (const struct host_step *step = journal->steps.items; step < LIST_END(journal->steps); step++) {
        if (step->kind != HOST_STEP_WRITE || !step->value || step->value->type != SCV_CONTRACT_INSTANCE)
            continue;
        const struct contract_executable *executable = &step->value->instance.executable;
        if (hash_equal(&step->after.entry->data.contract_data.contract.contract_id, contract_id))
            return executable->type == CONTRACT_EXECUTABLE_WASM ? &executable->wasm_hash : NULL;
    }
    return NULL;
}

/* A report does without the names of a contract whose spec cannot be read. */
static const struct spec *find_spec(const struct scene *scene, const struct hash *contract_id) {
    struct error ignored;
    const struct spec *spec = contract_spec(scene->world, contract_id, &ignored);
    const struct hash *code = spec ? NULL : new_code_of(scene->journal, contract_id);
    return code ? code_spec(scene->world, code, &ignored) : spec;
}

static const struct spec *spec_or_null(void *context, const struct hash *contract_id) {
    struct scene *scene = context;
    if (!contract_id)
        return NULL;
    uint32_t index = intern_add(&scene->contracts, scene->arena, SPAN_OF(*contract_id));
    if (index == scene->specs.len)
        LIST_PUSH(scene->arena, &scene->specs, find_spec(scene, contract_id));
    return scene->specs.items[index];
}

static const char *name_or_null(void *context, const struct sc_address *address) {
    return names_shown(((const struct scene *)context)->world, address);
}

static const char *finish_json(struct json_writer *writer, struct run *run) {
    return (const char *)buf_finish(writer->out, &run->arena).data;
}

static struct profile_value describe_result(struct scene *scene, struct run *run) {
    const struct invoke_contract_args *call = run_call(run);
    const struct spec *spec = spec_or_null(scene, call ? &call->contract_address.contract_id : NULL);
    const struct sc_spec_function_v0 *function = spec ? spec_function(spec, call->function_name) : NULL;
    const struct sc_spec_type_def *type = function ? spec_result_type(function) : NULL;
    const struct sc_val *value = &run->result->value;
    struct json_writer writer = {.out = &(struct buf){0}};
    result_put_json(&writer, spec, type, value);
    const char *json = finish_json(&writer, run);
    if (value->type == SCV_VOID || value->type == SCV_STRING)
        return (struct profile_value){value->type == SCV_VOID ? "nothing" : json, json};
    return (struct profile_value){result_as_argument(&run->arena, spec, type, value), json};
}

static const struct profile_value *describe_events(struct scene *scene, struct run *run) {
    struct profile_value *values = ARENA_ARRAY(&run->arena, struct profile_value, run->result->events.len);
    for (size_t i = 0; i < run->result->events.len; i++) {
        const struct contract_event *event = &run->result->events.items[i].event;
        struct json_writer writer = {.out = &(struct buf){0}};
        xdr_to_json(&xdr_contract_event, event, &writer);
        values[i].json = finish_json(&writer, run);
        struct wording wording = {EVENT_WIDTH, false, spec_or_null(scene, event->contract_id), name_or_null, scene};
        values[i].text = wording_event(&wording, &run->arena, &event->body);
    }
    return values;
}

static void find_where_cpu_passed(struct world *world, const struct run *run, struct profile_view view,
                                  struct profile *profile) {
    uint64_t limit = profile->resources[RESOURCE_INSTRUCTIONS].limit;
    if (run->ceiling <= limit || !profile->resources[RESOURCE_INSTRUCTIONS].needed)
        return;
    /* It reads only entries that the whole run has read, so it has nothing to fetch and cannot fail. */
    struct run stopped = {.envelope = run->envelope, .prepared = true, .ceiling = limit};
    if (run_meter(world, &stopped, TRACE_COUNTS, &(struct error){{0}}))
        profile_place_cpu_limit(profile, run_profile(world, &stopped, view, NULL, &stopped.arena));
    run_free(&stopped);
}

struct profile *run_profile(struct world *world, struct run *run, struct profile_view view, const char *title,
                            struct arena *arena) {
    const struct remote *remote = world->store->remote;
    word_list assumptions = run->assumptions;
    for (size_t i = 0; i < world->assumptions.len; i++)
        LIST_PUSH(&run->arena, &assumptions, world->assumptions.items[i]);
    for (size_t i = 0; remote && i < remote->assumptions.len; i++)
        LIST_PUSH(&run->arena, &assumptions, remote->assumptions.items[i]);
    struct scene *scene = &(struct scene){world, &run->result->journal, .arena = &run->arena};
    if (!world->store->routines)
        world->store->routines = routine_cache_new(&world->store->arena);
    struct profile_input input = {
        .trace = run->trace,
        .function = &run_operation(run)->host_function,
        .result = run->result,
        .settings = &world->ledger->settings,
        .ledger_sequence = world->ledger->info.sequence_number,
        .ledger_time = world->ledger->info.timestamp,
        .cpu_limit = run->ceiling,
        .envelope_size = run_size(run),
        .symbols = world->store->symbols,
        .routines = world->store->routines,
        .view = view,
        .title = title,
        .names = {spec_or_null, name_or_null, scene},
        .settings_name = world->ledger->settings_name,
        .assumptions = assumptions.items,
        .assumption_count = assumptions.len,
        .gaps = run->gaps.items,
        .gap_count = run->gaps.len,
        .hints = run->notes.items,
        .hint_count = run->notes.len,
    };
    if (!run->result->ok)
        input.error_name = run_error_name(world, run);
    else if (run_type(run) == INVOKE_HOST_FUNCTION)
        input.result_value = describe_result(scene, run);
    if (!view.only_costs) {
        input.events = describe_events(scene, run);
        input.event_count = run->result->events.len;
    }
    struct profile *profile = advice_build_profile(&input, arena);
    find_where_cpu_passed(world, run, view, profile);
    return profile;
}

bool run_is_within_limits(struct world *world, struct run *run) {
    return profile_passed(run_profile(world, run, (struct profile_view){0}, NULL, &run->arena));
}
