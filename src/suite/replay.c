/* replay.c: a world for each call, with its mocks' answers and its test's signatures. */
#include "suite/replay.h"

#include "ledger/generated.h"
#include "spec/describe.h"
#include "tx/discover.h"
#include "world/names.h"
#include "world/signer.h"
#include "world/stand_ins.h"
#include "world/test_ledger.h"

#include <stdlib.h>

enum { VALUE_WIDTH = 80, SEEDS_TRIED = 16 };

/* Mocks. */

struct mock_turn {
    struct span function;
    LIST(struct host_mock_call) calls;
    struct host_mock_answer answer;
};

/* An account that is a mock is never asked to check: it gets a stand-in signature. */
static void find_turns(struct replay *replay) {
    const struct test_call *call = replay->input.call;
    struct arena *arena = &replay->arena;
    LIST(size_t) frames = {0}; /* each one's turn, or SIZE_MAX if it has WASM */
    size_t checking = 0;       /* the depth of a mock's check, or 0 */
    for (const struct recorded_step *step = call->recorded->steps.items; step < LIST_END(call->recorded->steps);
         step++) {
        size_t top = frames.len ? frames.items[frames.len - 1] : SIZE_MAX;
        struct mock_turn *turn = top == SIZE_MAX ? NULL : &replay->turns.items[top];
        if (step->kind == NATIVE_ENTER) {
            bool is_mock = !cast_type(call->stage->cast, step->type)->code.code.len;
            if (is_mock && !checking && span_is(step->function, CHECK_AUTH))
                checking = frames.len + 1;
            LIST_PUSH(arena, &frames, is_mock && !checking ? replay->turns.len : SIZE_MAX);
            if (is_mock && !checking)
                LIST_PUSH(arena, &replay->turns, (struct mock_turn){.function = step->function});
        } else if (step->kind == NATIVE_CALL && turn) {
            LIST_PUSH(arena, &turn->calls,
                      (struct host_mock_call){stand_ins_call(&replay->world, arena, &step->call), step->tried});
        } else if (step->kind == NATIVE_LEAVE && frames.len) {
            if (turn)
                turn->answer = (struct host_mock_answer){turn->calls.items, turn->calls.len,
                                                         stand_ins_value(&replay->world, arena, &step->value)};
            checking = checking == frames.len-- ? 0 : checking;
        }
    }
}

static const struct host_mock_answer *answer_mock(void *context, size_t turn, const struct hash *contract,
                                                  struct span function) {
    (void)contract;
    struct replay *replay = context;
    if (turn < replay->turns.len && span_equal(replay->turns.items[turn].function, function))
        return &replay->turns.items[turn].answer;
    replay->mock_was_surprised = true;
    return NULL;
}

/* Signatures. */

static bool is_signed_by_a_contract(const struct soroban_authorization_entry *entry) {
    const struct soroban_address_credentials *credentials = &entry->credentials.address;
    return entry->credentials.type != SOROBAN_CREDENTIALS_SOURCE_ACCOUNT &&
           credentials->address.type == SC_ADDRESS_TYPE_CONTRACT && credentials->signature.type != SCV_VOID;
}

/* Whether a custom account that the test signed for authorises the run with some other signature. */
static bool lacks_a_signature(struct replay *replay) {
    const struct recorded_call *recorded = replay->input.call->recorded;
    const struct invoke_host_function_op *operation = run_operation(&replay->run);
    for (size_t i = 0; i < operation->auth.len; i++) {
        const struct soroban_authorization_entry *used = &operation->auth.items[i];
        bool is_offered = false, is_taken = false;
        for (const struct soroban_authorization_entry *at = recorded->auths.items; at < LIST_END(recorded->auths);
             at++) {
            is_offered |=
                is_signed_by_a_contract(at) && used->credentials.type != SOROBAN_CREDENTIALS_SOURCE_ACCOUNT &&
                xdr_equal(&xdr_sc_address, &at->credentials.address.address, &used->credentials.address.address);
            is_taken |= xdr_equal(&xdr_soroban_authorization_entry, at, used);
        }
        if (is_offered && !is_taken)
            return true;
    }
    return false;
}

static bool offer_signatures(struct replay *replay, struct error *error) {
    const struct recorded_call *recorded = replay->input.call->recorded;
    struct run *run = &replay->run;
    if (!lacks_a_signature(replay))
        return true;
    struct invoke_host_function_op *operation = run_operation(run);
    operation->auth.items =
        arena_copy(&run->arena, recorded->auths.items, recorded->auths.len * sizeof *recorded->auths.items);
    operation->auth.len = recorded->auths.len;
    struct hash source = *run_source(run);
    return discover_again(&replay->world, run, &source, "", error);
}

/* Constructors. */

static struct contract_id_preimage deployment(void) {
    struct hash deployer = hash_of_name("deployer", span_of_text(""));
    return (struct contract_id_preimage){CONTRACT_ID_PREIMAGE_FROM_ADDRESS,
                                         .from_address.address = address_of_account(&deployer)};
}

/* The test's address for the contract that is being made; null for a function's call, and if the SDK drew one. */
static const struct hash *address_in_test(const struct recorded_call *recorded) {
    const struct sc_address *address = &recorded->call.contract_address;
    return recorded->kind != CALL_OF_FUNCTION && address->type == SC_ADDRESS_TYPE_CONTRACT ? &address->contract_id
                                                                                           : NULL;
}

/* What the test gave that address, such as a balance or an allowance, goes to the new contract. An instance that the
 * test is replacing does not. */
static void move_to_deployment(struct world *world, const struct hash *in_test) {
    struct hash_id_preimage preimage = {ENVELOPE_TYPE_CONTRACT_ID,
                                        .contract_id = {world->ledger->info.network_id, deployment()}};
    struct moved_contract *move = ARENA_NEW(world->arena, struct moved_contract);
    *move = (struct moved_contract){*in_test, hash_of_xdr(&xdr_hash_id_preimage, &preimage)};
    world->move = move;
    struct ledger_key instance = ledger_key_of_instance(&move->deployed);
    ledger_delete(world->ledger, &instance);
}

/* Running. */

/* A contract that the call creates is not on the stage, so it is known by its code. */
static const struct role *role_of_instance(const struct stage *stage, const struct host_entry *instance) {
    const struct role *role = stage_role_at(stage, &instance->key->contract_data.contract);
    if (role || !instance->after.entry)
        return role;
    const struct sc_val *value = &instance->after.entry->data.contract_data.val;
    return value->type == SCV_CONTRACT_INSTANCE && value->instance.executable.type == CONTRACT_EXECUTABLE_WASM
               ? cast_code(stage->cast, SPAN_OF(value->instance.executable.wasm_hash))
               : NULL;
}

/* A report then says "of vault", and "of vault2" for a second one in the footprint. */
static void name_contracts(struct replay *replay) {
    const struct host_result *result = replay->run.result;
    struct world *world = &replay->world;
    world->nicknames.len = 0;
    LIST(const struct role *) roles = {0};
    for (const struct host_entry *at = result->entries.items; at < LIST_END(result->entries); at++) {
        const struct ledger_key_contract_data *key = &at->key->contract_data;
        bool is_instance = at->key->type == CONTRACT_DATA && key->key.type == SCV_LEDGER_KEY_CONTRACT_INSTANCE;
        const struct role *role = is_instance ? role_of_instance(replay->input.call->stage, at) : NULL;
        if (!role || !role->module)
            continue;
        size_t number = 1;
        for (size_t i = 0; i < roles.len; i++)
            number += roles.items[i] == role;
        LIST_PUSH(&replay->arena, &roles, role);
        const char *name = number > 1 ? arena_printf(&replay->arena, "%s%zu", role->name, number) : role->name;
        LIST_PUSH(&replay->arena, &world->nicknames, (struct named){.name = name, .address = key->contract});
    }
}

static bool run_with(struct replay *replay, struct sc_vec arguments, struct error *error) {
    const struct recorded_call *recorded = replay->input.call->recorded;
    struct host_function function = {HOST_FUNCTION_TYPE_INVOKE_CONTRACT, .invoke_contract = recorded->call};
    function.invoke_contract.args = arguments;
    if (recorded->kind != CALL_OF_FUNCTION)
        function = (struct host_function){
            HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2,
            .create_contract_v2 = {deployment(), {CONTRACT_EXECUTABLE_WASM, .wasm_hash = recorded->code}, arguments}};
    run_free(&replay->run);
    replay->run = (struct run){.ceiling = replay->input.ceiling};
    if (!discover_call(&replay->world, &replay->run, &function, NULL, "", error) || !offer_signatures(replay, error))
        return false;
    if (replay->realism == AS_IN_THE_TEST)
        run_leave_out(&replay->run, true,
                      "Entries have the test's short lifetimes, as the call ends otherwise with the network's. So it "
                      "pays less rent than it would there.");
    replay->mock_was_surprised = false;
    if (!run_meter(&replay->world, &replay->run, replay->input.trace_mode, error))
        return false;
    name_contracts(replay);
    return true;
}

static bool open_world(struct replay *replay, struct error *error) {
    const struct replay_input *input = &replay->input;
    const struct recorded_call *recorded = input->call->recorded;
    struct world *world = &replay->world;
    struct ledger *ledger = input->call->stage->ledger;
    if (replay->realism == AS_IN_THE_TEST)
        world_init(world, &replay->arena, ledger, input->store);
    else
        test_ledger_open(world, &replay->arena, ledger, input->store, replay->realism == WITH_ACCOUNTS);
    if (address_in_test(recorded) && replay->realism != AS_IN_THE_TEST)
        move_to_deployment(world, address_in_test(recorded));
    world->seed = input->seed;
    world->contracts_sign = true;
    world->mock = answer_mock;
    world->mock_context = replay;
    for (size_t i = 0; i < recorded->refused.len; i++)
        LIST_PUSH(&replay->arena, &world->unsigned_by, recorded->refused.items[i]);
    find_turns(replay);
    amendment_list amendments = {0};
    for (size_t i = 0; i < input->amendments.len; i++)
        LIST_PUSH(&replay->arena, &amendments, input->amendments.items[i]);
    return amend_existing(world, &amendments, error);
}

/* Comparing. */

static const char by_chance[] = "It draws random numbers, which differ from the test's";

/* A `try_` call hides which error of the host's it met, and a native contract meets other ones than its WASM does. */
static bool is_same_error(struct sc_error a, struct sc_error b) {
    return (a.type == SCE_CONTRACT) == (b.type == SCE_CONTRACT) && (a.type != SCE_CONTRACT || a.code == b.code);
}

static const char *ending(struct arena *arena, const struct sc_val *value, bool says_result) {
    if (value->type == SCV_ERROR)
        return arena_printf(arena, "failed with %s", describe_error(arena, value->error));
    return says_result && value->type != SCV_VOID
               ? arena_printf(arena, "returned %s", describe_value(arena, value, VALUE_WIDTH))
               : "succeeded";
}

static bool replaces_a_contract(const struct test_call *call) {
    const struct hash *address = address_in_test(call->recorded);
    return address && stage_item(call->stage, ledger_key_of_instance(address)).entry;
}

/* What the test had that the network does not, if that may be why the two differ. */
static const char *excuse_of(const struct replay *replay) {
    const struct host_result *result = replay->run.result;
    const struct recorded_call *recorded = replay->input.call->recorded;
    const struct sc_val *theirs = &recorded->outcome;
    if (!result->ok && result->error.type == SCE_BUDGET)
        return NULL;
    if (replay->mock_was_surprised)
        return "It calls a mock in a way that the test did not";
    if (result->read_protocol && recorded->info.protocol_version != HOST_PROTOCOL)
        return "It reads the protocol's version, and the test's is not the network's";
    if (theirs->type == SCV_ERROR && theirs->error.type == SCE_STORAGE && theirs->error.code == SCEC_INTERNAL_ERROR)
        return "The test's SDK stopped it at an archived entry, which the network restores";
    if (recorded->kind == CALL_OF_NATIVE_CONSTRUCTOR && !recorded->steps.len)
        return "The test's contract has no constructor, but its WASM takes one from a dependency";
    if (replaces_a_contract(replay->input.call))
        return "The test registers it over another contract, which no deployment can do";
    if (address_in_test(recorded) && !generated_number(address_in_test(recorded)))
        return "The test worked out the contract's address, and the constructor ends otherwise at another";
    return result->drew_random ? by_chance : NULL;
}

static void compare(struct replay *replay) {
    const struct recorded_call *recorded = replay->input.call->recorded;
    const struct host_result *result = replay->run.result;
    struct arena *arena = &replay->arena;
    const struct sc_val *theirs = &recorded->outcome;
    struct sc_val ours = result->ok ? stand_ins_test_value(&replay->world, arena, &result->value)
                                    : (struct sc_val){SCV_ERROR, .error = result->error};
    bool was_stopped = !recorded->has_ended || (theirs->type == SCV_ERROR && theirs->error.type == SCE_BUDGET);
    bool has_result = recorded->kind == CALL_OF_FUNCTION && recorded->knows_outcome;
    replay->test_failed = was_stopped || theirs->type == SCV_ERROR;
    if (was_stopped) {
        replay->is_excused = result->ok;
        replay->difference = result->ok ? "The SDK's own limits stopped it in its test" : NULL;
        return;
    }
    if (replay->test_failed ? !result->ok && (!has_result || is_same_error(theirs->error, ours.error))
                            : result->ok && (!has_result || xdr_equal(&xdr_sc_val, theirs, &ours)))
        return;
    const char *excuse = excuse_of(replay);
    replay->is_excused = excuse;
    replay->difference = excuse ? excuse
                                : arena_printf(arena, "It %s in its test, but %s as WASM",
                                               ending(arena, theirs, has_result), ending(arena, &ours, has_result));
}

static struct replay *attempt(const struct replay_input *input, enum realism realism, struct error *error) {
    struct replay *replay = heap_calloc(1, sizeof *replay);
    replay->input = *input;
    replay->realism = realism;
    if (!open_world(replay, error) || !run_with(replay, input->call->recorded->call.args, error)) {
        replay_free(replay);
        return NULL;
    }
    compare(replay);
    return replay;
}

static bool traps_unlike_its_test(const struct replay *replay) {
    const struct host_result *result = replay->run.result;
    return !replay->test_failed && !result->ok && result->error.type != SCE_CONTRACT;
}

/* Chance is no excuse for a trap that comes whatever is drawn. */
static void rule_out_chance(struct replay *replay) {
    struct replay_input input = replay->input;
    bool always = replay->difference == by_chance && traps_unlike_its_test(replay);
    for (int tried = 1; always && tried < SEEDS_TRIED; tried++) {
        input.seed.bytes[0]++;
        struct replay *other = attempt(&input, replay->realism, &(struct error){{0}});
        always = other && traps_unlike_its_test(other);
        replay_free(other);
    }
    if (always) {
        replay->is_excused = false;
        replay->difference = "It succeeded in its test, but fails as WASM with each random seed that was tried";
    }
}

/* 0 is best. */
static int shortfall(struct replay *replay) {
    return replay->difference ? 2 : lacks_a_signature(replay);
}

struct replay *replay_call(const struct replay_input *input, struct error *error) {
    struct replay *best = attempt(input, WITH_ACCOUNTS, error);
    bool has_accounts = best && best->world.stand_in_count;
    for (enum realism realism = has_accounts ? WITH_LIFETIMES : AS_IN_THE_TEST;
         best && shortfall(best) && !best->run.result->out_of_cpu && realism <= AS_IN_THE_TEST; realism++) {
        struct replay *other = attempt(input, realism, error);
        if (other && has_accounts)
            stand_ins_say_kept(&other->world);
        bool is_taken = !other || shortfall(other) < shortfall(best);
        replay_free(is_taken ? best : other);
        best = is_taken ? other : best;
    }
    if (best)
        rule_out_chance(best);
    return best;
}

bool replay_with(struct replay *replay, struct sc_vec arguments, struct error *error) {
    replay->difference = NULL;
    replay->test_failed = false;
    return run_with(replay, arguments, error);
}

void replay_free(struct replay *replay) {
    if (!replay)
        return;
    run_free(&replay->run);
    arena_free(&replay->arena);
    free(replay);
}
