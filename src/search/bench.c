/* bench.c: the runs of a search. */
#include "search/bench.h"

#include "base/notice.h"
#include "profile/limit_place.h"
#include "tx/describe.h"
#include "tx/set_up.h"
#include "tx/validator.h"
#include "world/signer.h"

#include <inttypes.h>

/* A run counts once more for each so many CPU instructions, which take about as long as the least run does. Starting a
 * signer's program takes far longer. */
enum { CPU_PER_RUN = 1000000, RUNS_PER_PROGRAM = 500, RUNS_PER_NOTICE = 64 };

struct callee callee_of(struct arena *arena, const struct hash *contract, const struct spec *spec,
                        const struct sc_spec_function_v0 *function) {
    struct sc_spec_type_tuple tuple = {spec_field_types(arena, function->inputs)};
    return (struct callee){*contract, spec, function,
                           .inputs = {SC_SPEC_TYPE_TUPLE, .tuple = arena_copy(arena, &tuple, sizeof tuple)}};
}

uint64_t bench_allow(struct bench *bench, uint64_t runs) {
    uint64_t outer = bench->bound;
    bench->bound = bench->spent + MIN(runs, bench_left(bench));
    return outer;
}

/* SplitMix64. */
uint64_t bench_roll(struct bench *bench, uint64_t count) {
    uint64_t bits = bench->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % count;
}

static struct host_function function_of(const struct callee *callee, const struct sc_val *args) {
    return (struct host_function){
        HOST_FUNCTION_TYPE_INVOKE_CONTRACT,
        .invoke_contract = {address_of_contract(&callee->contract), callee->function->name, *args->vec}};
}

static bool signs_by_program(const struct world *world, const struct soroban_credentials *credentials) {
    uint32_t index = credentials->type == SOROBAN_CREDENTIALS_SOURCE_ACCOUNT
                         ? INTERN_ABSENT
                         : intern_find(&world->signer_ids, SPAN_OF(credentials->address.address.contract_id));
    return index != INTERN_ABSENT && world->signers.items[index].command.len;
}

static uint64_t extra_weight(const struct world *world, struct run *run) {
    const struct invoke_host_function_op *operation = run_operation(run);
    uint64_t weight = run->result->cpu / CPU_PER_RUN;
    for (size_t i = 0; i < operation->auth.len; i++)
        weight += signs_by_program(world, &operation->auth.items[i].credentials) ? RUNS_PER_PROGRAM : 0;
    return weight;
}

static bool count_run(struct bench *bench, const struct world *world, struct run *run, bool was_run) {
    bench->spent += 1 + (was_run && bench->weighs_runs ? extra_weight(world, run) : 0);
    if (bench->runs++ % RUNS_PER_NOTICE == 0)
        notice(NOTICE_PROGRESS, "%s: run %" PRIu64 ", %s", bench->title, bench->runs, bench->stage);
    return was_run;
}

static bool meter(struct bench *bench, struct world *world, const struct callee *callee, const struct sc_val *args,
                  struct run *run) {
    struct host_function function = function_of(callee, args);
    struct error ignored;
    run->ceiling = bench->ceiling;
    return precedents_meter(&bench->precedents, world, run, &function, callee->source, bench->label, TRACE_COUNTS,
                            &ignored);
}

bool bench_run(struct bench *bench, struct world *world, const struct callee *callee, const struct sc_val *args,
               struct run *run) {
    return bench_left(bench) && count_run(bench, world, run, meter(bench, world, callee, args, run));
}

bool bench_set_up(struct bench *bench, struct world *world, const struct callee *callee, const struct sc_val *args,
                  struct run *run) {
    struct host_function function = function_of(callee, args);
    struct error ignored;
    return bench_left(bench) && count_run(bench, world, run, run_set_up(world, run, &function, NULL, &ignored));
}

const struct profile *bench_repeat(struct bench *bench, struct world *world, const struct sc_val *args,
                                   struct run *run) {
    if (!meter(bench, world, &bench->callee, args, run))
        return NULL;
    struct profile *profile =
        run_profile(world, run, (struct profile_view){NEED_SOURCES, .only_costs = true}, NULL, &run->arena);
    return validator_judge(world, run, profile, &run->arena, &(struct error){0}) ? profile : NULL;
}

/* A discovery stops at host_key_limit keys, and the metered run then fails on a key that is not declared. */
bool result_hit_limit(const struct host_result *result, const struct network_settings *settings) {
    return result->out_of_cpu || result->out_of_memory || result->entries.len >= host_key_limit(settings);
}

struct reading reading_of(const struct profile *profile, const struct host_result *result, struct arena *arena) {
    struct reading reading = {.ok = result->ok, .total = profile->total};
    struct network_settings settings = {.limits.footprint_entries = profile->resources[RESOURCE_LEDGER_ENTRIES].limit};
    bool counts = result->ok || result_hit_limit(result, &settings);
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        const struct profile_resource *resource = &profile->resources[id];
        struct place place = profile_place_of_limit(profile, id);
        reading.used[id] = resource->used;
        if (counts && resource->needed)
            LIST_PUSH(
                arena, &reading.excesses,
                (struct excess){id, resource->needed, resource->limit,
                                place.line ? arena_printf(arena, "%s", profile->files.items[place.file].path) : NULL,
                                place.line});
    }
    if (!result->ok && !reading.excesses.len)
        reading.failure = profile_failure_line(profile, arena);
    return reading;
}

struct reading bench_read(struct world *world, struct run *run, struct arena *arena) {
    return reading_of(run_profile(world, run, (struct profile_view){.only_costs = true}, NULL, &run->arena),
                      run->result, arena);
}

address_list signers_of(struct run *run, struct arena *arena) {
    const struct invoke_host_function_op *operation = run_operation(run);
    address_list signers = {0};
    for (size_t i = 0; i < operation->auth.len; i++) {
        const struct soroban_credentials *credentials = &operation->auth.items[i].credentials;
        LIST_PUSH(arena, &signers,
                  credentials->type == SOROBAN_CREDENTIALS_SOURCE_ACCOUNT ? address_of_account(run_source(run))
                                                                          : credentials->address.address);
    }
    return signers;
}
