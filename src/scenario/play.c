/* play.c: a scenario's order of steps, its loops and its words. */
#include "scenario/player.h"

#include "base/file.h"
#include "base/notice.h"
#include "base/suggest.h"
#include "world/names.h"

#include <inttypes.h>

/* A step may name a contract that a later one deploys, as contracts that know each other must. */
static void declare_contracts(struct player *player) {
    const struct scenario *scenario = player->play->scenario;
    for (const struct step *step = scenario->steps.items; step < LIST_END(scenario->steps); step++) {
        struct error left_for_the_step;
        if ((step->kind == STEP_DEPLOY || step->kind == STEP_ASSET) && word_is_literal(step->operands.items[0]))
            names_declare(player->world, step->kind == STEP_ASSET ? NAME_ASSET : NAME_CONTRACT,
                          span_of_text(step->operands.items[0]), &left_for_the_step);
    }
}

bool player_open_world(struct player *player, const char *state) {
    if (player->world)
        return true;
    player->world = player->play->open_world(player->play->context, state, player->error);
    if (!player->world)
        return false;
    declare_contracts(player);
    return amend_existing(player->world, &player->play->amendments, player->error);
}

static bool append_variable(void *data, struct span name, struct buf *out, struct error *error) {
    struct player *player = data;
    const char *value = variables_get(&player->variables, name);
    if (value) {
        buf_put_text(out, value);
        return true;
    }
    struct span owner, field;
    bool has_field = word_split_field(name, &owner, &field);
    if (!has_field && !span_is(name, "now") && !span_is(name, "ledger"))
        return variables_refuse(&player->variables, name, error);
    if (!player_open_world(player, NULL))
        return false;
    if (has_field) {
        const char *account = variables_get(&player->variables, owner);
        return signer_put_field(player->world, player->signer, account ? span_of_text(account) : owner, field, out,
                                error);
    }
    const struct ledger_info *info = &player->world->ledger->info;
    buf_printf(out, "%" PRIu64, span_is(name, "now") ? info->timestamp : info->sequence_number);
    return true;
}

static const char *expand(struct player *player, const char *word) {
    if (word_is_literal(word))
        return word;
    struct buf text = {0};
    bool ok = word_expand(word, &(struct variables){append_variable, player}, &text, player->error);
    const char *expanded = (const char *)buf_finish(&text, &player->scratch).data;
    if (ok && player->scratch.size > SCENARIO_MAX_SIZE)
        ok = error_set(player->error, "the step's words are longer than the limit of %d bytes", SCENARIO_MAX_SIZE);
    return ok ? expanded : NULL;
}

const char *player_word(struct player *player, const char *word) {
    const char *expanded = expand(player, word);
    return expanded && error_refuse_secrets(&expanded, 1, player->error) ? expanded : NULL;
}

const char *player_path(struct player *player, const char *word) {
    const char *path = player_word(player, word);
    return path && *path != '/' ? arena_printf(&player->scratch, "%s%s", player->folder, path) : path;
}

bool player_secret_words(struct player *player, word_list words, word_list *expanded) {
    *expanded = (word_list){0};
    for (size_t i = 0; i < words.len; i++) {
        const char *word = expand(player, words.items[i]);
        if (!word)
            return false;
        LIST_PUSH(&player->scratch, expanded, word);
    }
    return true;
}

bool player_words(struct player *player, word_list words, word_list *expanded) {
    return player_secret_words(player, words, expanded) &&
           error_refuse_secrets(expanded->items, expanded->len, player->error);
}

bool player_number(struct player *player, const char *word, uint64_t most, uint64_t *number) {
    const char *text = player_word(player, word);
    return text && word_to_number(text, most, number, player->error);
}

static bool fail_at(struct player *player, const struct step *step) {
    return error_prefix(player->error, "%s:%u", step->file, step->line);
}

static bool refuse_length(struct player *player) {
    return error_set(player->error, "the scenario would run more than the limit of %d steps", PLAY_MAX_STEPS);
}

static bool within_limits(struct player *player) {
    if (++player->step_count > PLAY_MAX_STEPS)
        return refuse_length(player);
    return player->variables.size + (player->world ? player->world->arena->size : 0) <= PLAY_MAX_MEMORY ||
           error_set(player->error, "the scenario's ledger and values are past the limit of %d MiB",
                     PLAY_MAX_MEMORY >> 20);
}

static bool play_steps(struct player *player, size_t first, size_t end, uint64_t turns);

/* The steps of one turn, with its `end` but without the bodies of the loops inside it. */
static uint64_t steps_in_turn(const struct step *steps, size_t repeat) {
    uint64_t count = 0;
    for (size_t i = repeat + 1; i <= steps[repeat].end; i++, count++)
        if (steps[i].kind == STEP_REPEAT)
            i = steps[i].end;
    return count;
}

/* `turns` is the product of the counts of the loops around it, so that too much is refused before it is begun. */
static bool play_repeat(struct player *player, size_t index, uint64_t turns) {
    const struct step *steps = player->play->scenario->steps.items, *step = &steps[index];
    uint64_t count;
    if (!player_number(player, step->operands.items[0], PLAY_MAX_STEPS, &count) ||
        (turns * count * steps_in_turn(steps, index) > PLAY_MAX_STEPS && !refuse_length(player)))
        return fail_at(player, step);
    for (uint64_t turn = 0; turn < count && !player->finished; turn++) {
        if (step->variable)
            variables_set(&player->variables, step->variable, arena_printf(&player->scratch, "%" PRIu64, turn));
        if (!play_steps(player, index + 1, step->end + 1, turns * count))
            return false;
    }
    return true;
}

static bool play_steps(struct player *player, size_t first, size_t end, uint64_t turns) {
    for (size_t i = first; i < end && !player->finished; i++) {
        const struct step *step = &player->play->scenario->steps.items[i];
        arena_free(&player->scratch);
        player->folder = step_folder(step, &player->scratch);
        notice(NOTICE_PROGRESS, "%s%s:%" PRIu32, player->play->progress ? player->play->progress : "", step->file,
               step->line);
        if (!within_limits(player))
            return fail_at(player, step);
        if (step->kind == STEP_REPEAT) {
            if (!play_repeat(player, i, turns))
                return false;
            i = step->end;
        } else if (step->kind != STEP_END && !player_step(player, step)) {
            return fail_at(player, step);
        }
    }
    return true;
}

static bool check_override(const struct scenario *scenario, const char *name, struct error *error) {
    struct suggestion best = {.typed = span_of_text(name)};
    for (const struct step *step = scenario->steps.items; step < LIST_END(scenario->steps); step++) {
        if (step->kind != STEP_LET)
            continue;
        if (strcmp(step->variable, name) == 0)
            return true;
        suggest_offer(&best, span_of_text(step->variable));
    }
    return error_set(error, "%s has no `let %s = VALUE` to override%s", scenario->path, name, suggest_text(&best));
}

static bool refuse_only(const struct player *player) {
    const struct play *play = player->play;
    struct suggestion best = {.typed = span_of_text(play->only)};
    struct buf names = {0};
    for (size_t i = 0; i < player->measured.keys.len; i++) {
        suggest_offer(&best, player->measured.keys.items[i]);
        buf_printf(&names, "%s%.*s", i ? ", " : "", SPAN_ARGS(player->measured.keys.items[i]));
    }
    error_set(player->error, "%s measures no step `%s`%s (it has: %.1000s)", play->scenario->path, play->only,
              suggest_text(&best), names.len ? buf_text(&names) : "none");
    buf_free(&names);
    return false;
}

static bool append_known(void *variables, struct span name, struct buf *out, struct error *error) {
    const char *value = variables_get(variables, name);
    buf_put_text(out, value ? value : "");
    return value || error_set(error, "it is not set");
}

/* Null if a variable is not known. Unlike player_word, it changes nothing in the world. */
static const char *foresee(struct player *player, const char *word) {
    struct buf text = {0};
    bool ok = word_expand(word, &(struct variables){append_known, &player->variables}, &text, &(struct error){0});
    const char *expanded = (const char *)buf_finish(&text, &player->scratch).data;
    return ok ? expanded : NULL;
}

static void protect(struct player *player, const struct step *step, const char *word) {
    const char *path = foresee(player, word);
    if (path)
        file_note_use(*path == '/' ? path
                                   : arena_printf(&player->scratch, "%s%s", step_folder(step, &player->scratch), path));
}

/* No output may replace a file that the scenario names, though the step that would read it was never reached. */
static void protect_files(struct player *player) {
    const struct scenario *scenario = player->play->scenario;
    for (const struct step *step = scenario->steps.items; step < LIST_END(scenario->steps); step++) {
        arena_free(&player->scratch);
        const char *value = step->kind == STEP_LET ? foresee(player, step->operands.items[0]) : NULL;
        if (value && !variables_get(&player->variables, span_of_text(step->variable)))
            variables_set(&player->variables, step->variable, value);
        if (step->kind == STEP_STATE || step->kind == STEP_UPLOAD || step->kind == STEP_DEPLOY ||
            step->kind == STEP_REPLACE)
            protect(player, step, step->operands.items[step->operands.len - 1]);
        for (size_t i = 0; i < step->flags.len; i++)
            if (step->flags.items[i].kind == FLAG_DEBUG)
                protect(player, step, step->flags.items[i].value);
        for (size_t i = 0; i < step->tail.len; i++) {
            const char *word = step->tail.items[i], *flag = strstr(word, "-file-path=");
            if (flag || step->kind == STEP_AUTH || (i && strstr(step->tail.items[i - 1], "-file-path")))
                protect(player, step, flag ? strchr(flag, '=') + 1 : word);
        }
    }
}

bool scenario_play(struct play *play, struct error *error) {
    const struct scenario *scenario = play->scenario;
    for (size_t i = 0; i < play->overrides.len; i++)
        if (!check_override(scenario, play->overrides.items[i].name, error))
            return false;
    struct player player = {.play = play, .error = error};
    bool ok = play_steps(&player, 0, scenario->steps.len, 1) && player_open_world(&player, NULL) &&
              (!play->only || player.finished || refuse_only(&player)) &&
              amend_all(player.world, &play->amendments, error);
    protect_files(&player);
    variables_free(&player.variables);
    arena_free(&player.scratch);
    arena_free(&player.arena);
    precedents_free(&player.precedents);
    return ok;
}
