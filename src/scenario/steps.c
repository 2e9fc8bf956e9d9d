/* steps.c: what each step of a scenario does. */
#include "scenario/player.h"

#include "base/encoding.h"
#include "profile/fee.h"
#include "spec/results.h"
#include "tx/deployment.h"
#include "tx/describe.h"
#include "tx/set_up.h"
#include "world/code.h"
#include "world/interface.h"
#include "world/names.h"
#include "xdr/errors.h"

#include <ctype.h>
#include <strings.h>

enum { STEP_NAME_MAX_LENGTH = 100 };

static const char *operand(struct player *player, const struct step *step, size_t index) {
    return player_word(player, step->operands.items[index]);
}

static bool contract_operand(struct player *player, const struct step *step, size_t index, struct hash *id) {
    const char *word = operand(player, step, index);
    return word && names_resolve_contract(player->world, word, id, player->error);
}

static const char *folder_or_null(const struct player *player) {
    return *player->folder ? player->folder : NULL;
}

static bool play_state(struct player *player, const struct step *step) {
    const char *path = player_path(player, step->operands.items[0]);
    if (path && player->world)
        return error_set(player->error, "`state` must come before any use of $now, $ledger or a key");
    return path && player_open_world(player, path);
}

static bool is_first_let(const struct scenario *scenario, const struct step *step) {
    const struct step *first = scenario->steps.items;
    while (first->kind != STEP_LET || strcmp(first->variable, step->variable) != 0)
        first++;
    return first == step;
}

static bool play_let(struct player *player, const struct step *step) {
    const struct play *play = player->play;
    const char *value = NULL;
    for (size_t i = 0; i < play->overrides.len; i++)
        if (strcmp(play->overrides.items[i].name, step->variable) == 0 && is_first_let(play->scenario, step))
            value = play->overrides.items[i].value;
    word_list expanded;
    if (!value && player_secret_words(player, step->operands, &expanded))
        value = expanded.items[0];
    if (value)
        variables_set(&player->variables, step->variable, value);
    return value;
}

/* Measuring */

static bool optional_word(struct player *player, const char *word, const char **expanded) {
    *expanded = word ? player_word(player, word) : NULL;
    return !word || *expanded;
}

/* The name is also a key in JSON and part of a file's name. */
static bool name_measure(struct player *player, const char *word, struct measure *measure) {
    const char *name = measure->name = player_word(player, word);
    if (!name)
        return false;
    size_t len = 0, before = player->measured.keys.len;
    while (isalnum((uint8_t)name[len]) || name[len] == '_' || (len && (name[len] == '-' || name[len] == '.')))
        len++;
    if (!len || name[len] || len > STEP_NAME_MAX_LENGTH)
        return error_set(player->error, "`%.100s` cannot name a step: use up to %d letters, digits, _, - and .", name,
                         STEP_NAME_MAX_LENGTH);
    return intern_add(&player->measured, &player->arena, span_of_text(name)) == before ||
           error_set(player->error, "`%s` is measured twice; in a loop, put its number in the name: %s$i", name, name);
}

static bool read_limits(struct player *player, const struct step *step, struct measure *measure) {
    for (const struct step_flag *flag = step->flags.items; flag < LIST_END(step->flags); flag++) {
        if (flag->kind != FLAG_MAX)
            continue;
        measure->has_max[flag->metric] = true;
        if (!player_number(player, flag->value, UINT64_MAX, &measure->max[flag->metric]))
            return error_prefix(player->error, "%s", flag->name);
    }
    const char *text;
    if (!optional_word(player, step_flag(step, FLAG_TOLERANCE), &text))
        return false;
    struct tolerance *tolerance = text ? ARENA_NEW(&player->scratch, struct tolerance) : NULL;
    measure->tolerance = tolerance;
    return !text || tolerance_parse(text, tolerance, player->error);
}

/* Reads what the step says of its measurement. The step of `only` is the last. */
static bool begin_measure(struct player *player, const struct step *step, const char *name, struct measure *measure) {
    *measure = (struct measure){.line = step->top_line};
    if (!name_measure(player, name, measure) || !read_limits(player, step, measure))
        return false;
    player->finished = player->play->only && strcmp(player->play->only, measure->name) == 0;
    return true;
}

static bool is_wanted(const struct player *player) {
    return !player->play->only || player->finished;
}

/* Code */

/* The path of a step's code, once its debug builds are on offer. */
static const char *code_path(struct player *player, const struct step *step) {
    for (size_t i = 0; i < step->flags.len; i++) {
        if (step->flags.items[i].kind != FLAG_DEBUG)
            continue;
        const char *debug = player_path(player, step->flags.items[i].value);
        if (!debug || !store_offer_debug(player->world->store, debug, player->error))
            return NULL;
    }
    return player_path(player, step->operands.items[1]);
}

static bool play_asset(struct player *player, const struct step *step) {
    const char *name = operand(player, step, 0);
    return name && names_create_asset(player->world, name, player->error) &&
           amend_existing(player->world, &player->play->amendments, player->error);
}

struct measured_deployment {
    struct player *player;
    struct measure measure;
};

static bool hand_over(void *context, struct run *run, bool goes_on, struct error *error) {
    struct measured_deployment *measured = context;
    const struct play *play = measured->player->play;
    measured->measure.as_expected = run->result->ok;
    measured->measure.goes_on = goes_on;
    return !is_wanted(measured->player) || play->on_measure(play->context, run, &measured->measure, error);
}

/* `name` is the contract's, or null for an upload alone. */
static bool measure_deployment(struct player *player, const struct step *step, const char *path, const char *name,
                               word_list arguments, struct hash *hash) {
    struct world *world = player->world;
    struct measured_deployment measured = {.player = player};
    if (!begin_measure(player, step, step->measured, &measured.measure))
        return false;
    struct deployment deployment = {.label = measured.measure.name,
                                    .ceiling = player->play->verdict_ceiling,
                                    .trace_mode = player->play->trace_mode,
                                    .on_run = hand_over,
                                    .context = &measured};
    if (!deployment_read_code(world, &deployment, path, player->error) ||
        (name &&
         !deployment_read_creation(world, &deployment, name, arguments, folder_or_null(player), player->error)) ||
        !deployment_run(world, &deployment, player->error))
        return false;
    player->play->stopped_by_call |= !deployment.passed;
    *hash = deployment.hash;
    return true;
}

static bool play_upload(struct player *player, const struct step *step) {
    const char *path = code_path(player, step);
    struct hash hash;
    if (!path || !(step->measured ? measure_deployment(player, step, path, NULL, (word_list){0}, &hash)
                                  : deploy_file(player->world, path, &hash, player->error)))
        return false;
    variables_set(&player->variables, step->variable, hex_text(&player->scratch, SPAN_OF(hash)));
    return true;
}

static bool play_deploy(struct player *player, const struct step *step) {
    const char *name = operand(player, step, 0), *path = name ? code_path(player, step) : NULL;
    struct hash hash;
    word_list arguments;
    if (!path || !player_words(player, step->tail, &arguments))
        return false;
    bool ok = step->measured
                  ? measure_deployment(player, step, path, name, arguments, &hash)
                  : deploy_file(player->world, path, &hash, player->error) &&
                        deploy_contract(player->world, name, &hash, arguments, folder_or_null(player), player->error);
    return ok && amend_existing(player->world, &player->play->amendments, player->error);
}

static bool play_replace(struct player *player, const struct step *step) {
    struct hash id;
    const char *path = contract_operand(player, step, 0, &id) ? code_path(player, step) : NULL;
    return path && deploy_replacement(player->world, &id, path, player->error);
}

/* Time and signatures */

static bool play_advance(struct player *player, const struct step *step) {
    const char *ledgers_word = step_flag(step, FLAG_LEDGERS), *seconds_word = step_flag(step, FLAG_SECONDS);
    uint64_t ledgers = 0, seconds = 0;
    if ((ledgers_word && !player_number(player, ledgers_word, UINT32_MAX, &ledgers)) ||
        (seconds_word && !player_number(player, seconds_word, INT64_MAX, &seconds)))
        return false;
    if (!seconds_word)
        seconds = ledgers * SECONDS_PER_LEDGER;
    if (!ledgers_word) {
        ledgers = (player->spare_seconds + seconds) / SECONDS_PER_LEDGER;
        player->spare_seconds = (player->spare_seconds + seconds) % SECONDS_PER_LEDGER;
    }
    return world_advance(player->world, ledgers, seconds, player->error);
}

static const char *keep(struct player *player, const char *text) {
    return text ? arena_text(player->world->arena, span_of_text(text)) : NULL;
}

static bool play_auth(struct player *player, const struct step *step) {
    struct hash id;
    word_list command;
    if (!contract_operand(player, step, 0, &id) || !player_secret_words(player, step->tail, &command))
        return false;
    struct custom_signer signer = {.folder = keep(player, folder_or_null(player))};
    for (size_t i = 0; i < command.len; i++)
        LIST_PUSH(player->world->arena, &signer.command, keep(player, command.items[i]));
    if (!command.len) {
        player->signer = &signer;
        signer.value = keep(player, player_word(player, step_flag(step, FLAG_SIGNATURE)));
        player->signer = NULL;
    }
    return (command.len || signer.value) && signer_set(player->world, &id, &signer, player->error);
}

/* Calls */

/* A step's call, expanded and typed. */
struct call {
    struct host_function function;
    const struct spec *spec;
    const struct sc_spec_function_v0 *signature;
    struct hash source;
    bool has_source;
    const char *expected_error; /* or null */
};

static bool read_call(struct player *player, const struct step *step, struct arena *arena, struct call *call) {
    size_t first = step->kind == STEP_MEASURE;
    struct call_text text = {.folder = folder_or_null(player), .is_option = word_names_call_flag};
    const char *source, *function = first + 1 < step->operands.len ? step->operands.items[first + 1] : NULL;
    if (!contract_operand(player, step, first, &text.contract_id) || !optional_word(player, function, &text.function) ||
        !player_words(player, step->tail, &text.words) ||
        !optional_word(player, step_flag(step, FLAG_SOURCE), &source) ||
        !optional_word(player, step_flag(step, FLAG_EXPECT_ERROR), &call->expected_error) ||
        !call_read(player->world, &text, arena, &call->function, player->error))
        return false;
    call->spec = contract_spec(player->world, &text.contract_id, player->error);
    call->signature = spec_function(call->spec, call->function.invoke_contract.function_name);
    call->has_source = source;
    return !source || names_resolve_account(player->world, source, &call->source, player->error);
}

/* Only a trace says which contract raised the error. The run has been made once, so it cannot fail to run. */
static bool names_error(struct world *world, struct run *run, const char *expected) {
    bool is_traced = run->trace || run_meter(world, run, TRACE_COUNTS, &(struct error){0});
    const char *name = is_traced ? run_error_name(world, run) : NULL, *colon = name ? strrchr(name, ':') : NULL;
    return colon && (strcmp(expected, name) == 0 || strcmp(expected, colon + 1) == 0);
}

/* A contract's error by its number or its name, or the host's by its type, or as Type/Code. */
static bool ended_as_expected(struct world *world, const struct call *call, struct run *run) {
    const struct host_result *result = run->result;
    const char *expected = call->expected_error;
    if (result->ok || !expected)
        return result->ok && !expected;
    struct sc_error error = result->error;
    struct error_name type = error_type_name(error);
    if (strcasecmp(expected, type.text) == 0)
        return true;
    if (error.type != SCE_CONTRACT)
        return strcasecmp(expected, arena_printf(&run->arena, "%s/%s", type.text, error_code_name(error).text)) == 0;
    return strcmp(expected + (*expected == '#'), arena_printf(&run->arena, "%u", error.code)) == 0 ||
           names_error(world, run, expected);
}

static bool set_up(struct player *player, const struct call *call, struct run *run) {
    run->ceiling = player->play->ceiling;
    return run_set_up(player->world, run, &call->function, call->has_source ? &call->source : NULL, player->error);
}

static bool refuse_ending(struct player *player, const struct call *call, struct run *run) {
    player->play->stopped_by_call = true;
    const char *what = arena_printf(&run->arena, "`%.*s`", SPAN_ARGS(call->signature->name));
    if (run->result->ok)
        return error_set(player->error, "%s succeeded, but error %s was expected", what, call->expected_error);
    if (call->expected_error)
        what = arena_printf(&run->arena, "error %s was expected, but %s", call->expected_error, what);
    return run_refuse(player->world, run, what, player->error);
}

/* A step that `only` passes over runs just as it would have, but with no trace, so the later ones cost the same. */
static bool measure_call(struct player *player, const struct step *step, const struct call *call, struct run *run) {
    const struct play *play = player->play;
    struct measure measure;
    if (!begin_measure(player, step, step->operands.items[0], &measure))
        return false;
    measure.expects_error = call->expected_error;
    bool wanted = is_wanted(player);
    run->ceiling = measure.expects_error || step_flag(step, FLAG_MAX) ? play->verdict_ceiling : play->ceiling;
    enum trace_mode mode = wanted || play->saves_state ? play->trace_mode : TRACE_OFF;
    if (!precedents_meter(&player->precedents, player->world, run, &call->function,
                          call->has_source ? &call->source : NULL, measure.name, mode, player->error))
        return false;
    measure.as_expected = ended_as_expected(player->world, call, run);
    if (measure.expects_error)
        LIST_PUSH(&run->arena, &run->notes,
                  arena_printf(&run->arena, "The scenario expects error %s%s.", call->expected_error,
                               measure.as_expected ? "" : " instead"));
    return !wanted || play->on_measure(play->context, run, &measure, player->error);
}

static bool finish_call(struct player *player, const struct step *step, const struct call *call, struct run *run) {
    if (step->kind != STEP_MEASURE || !player->play->saves_state || run_is_within_limits(player->world, run))
        world_commit(player->world, run->result);
    if (!step->variable)
        return true;
    player->play->stopped_by_call = !run->result->ok;
    if (!run->result->ok)
        return error_set(player->error, "the call failed, so `%s` has no value", step->variable);
    names_nickname(player->world, step->variable, &run->result->value);
    variables_set(&player->variables, step->variable,
                  result_as_argument(&run->arena, call->spec, spec_result_type(call->signature), &run->result->value));
    return true;
}

static bool play_call(struct player *player, const struct step *step) {
    struct run run = {0};
    struct call call;
    bool ok = read_call(player, step, &run.arena, &call);
    if (ok && step->kind == STEP_MEASURE)
        ok = measure_call(player, step, &call, &run);
    else if (ok)
        ok = set_up(player, &call, &run) &&
             (ended_as_expected(player->world, &call, &run) || refuse_ending(player, &call, &run));
    ok = ok && finish_call(player, step, &call, &run);
    run_free(&run);
    return ok;
}

bool player_step(struct player *player, const struct step *step) {
    static bool (*const plays[STEP_KIND_COUNT])(struct player *, const struct step *) = {
        [STEP_STATE] = play_state,     [STEP_LET] = play_let,       [STEP_ASSET] = play_asset,
        [STEP_UPLOAD] = play_upload,   [STEP_DEPLOY] = play_deploy, [STEP_REPLACE] = play_replace,
        [STEP_ADVANCE] = play_advance, [STEP_AUTH] = play_auth,     [STEP_CALL] = play_call,
        [STEP_MEASURE] = play_call,
    };
    bool needs_world = step->kind != STEP_STATE && step->kind != STEP_LET;
    return (!needs_world || player_open_world(player, NULL)) && plays[step->kind](player, step);
}
