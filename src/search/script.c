/* script.c: arguments as text, and a recipe as a loop. */
#include "search/script.h"

#include "base/text.h"
#include "shell/quote.h"
#include "spec/results.h"
#include "world/interface.h"
#include "world/names.h"
#include "xdr/number.h"
#include "xdr/strkey.h"

#include <inttypes.h>

enum { STRKEY_LENGTH = 56 };

static const char *finish(struct buf *text, struct arena *arena) {
    return (const char *)buf_finish(text, arena).data;
}

static const char *with_names(const struct world *world, const char *text, struct arena *arena) {
    struct buf named = {0};
    while (*text) {
        size_t len = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
        struct sc_address address;
        const char *name = len == STRKEY_LENGTH && strkey_to_address(span_make(text, len), &address)
                               ? names_find(world, &address)
                               : NULL;
        len = MAX(len, 1);
        buf_put(&named, name ? span_of_text(name) : span_make(text, len));
        text += len;
    }
    return finish(&named, arena);
}

/* Names if they read back as the value, or else addresses, or else XDR, which has nothing that a terminal would obey.
 */
static const char *argument_text(struct world *world, const struct spec *spec, const struct sc_spec_type_def *type,
                                 const struct sc_val *value, struct arena *arena) {
    const char *plain = result_as_argument(arena, spec, type, value), *named = with_names(world, plain, arena);
    struct argument_reader reader = contract_reader(world, spec, arena, NULL);
    struct sc_val read;
    if (strcmp(plain, text_safe(arena, span_of_text(plain))) != 0) {
        struct buf xdr = {0};
        xdr_write_base64(&xdr_sc_val, value, &xdr);
        return finish(&xdr, arena);
    }
    bool reads_back = argument_read(&reader, type, "", span_of_text(named), &read, &(struct error){0}) &&
                      xdr_equal(&xdr_sc_val, value, &read);
    return reads_back ? named : plain;
}

argument_texts script_arguments(struct world *world, const struct callee *callee, const struct sc_val *args,
                                struct arena *arena) {
    argument_texts texts = {0};
    struct arena scratch = {0};
    for (size_t i = 0; i < args->vec->len; i++) {
        const struct sc_spec_field *input = &callee->function->inputs.items[i];
        const char *text = argument_text(world, callee->spec, &input->type, &args->vec->items[i], &scratch);
        LIST_PUSH(arena, &texts,
                  (struct argument_text){text_safe(arena, input->name), arena_printf(arena, "%s", text)});
    }
    arena_free(&scratch);
    return texts;
}

const char *script_literal(const char *text, struct arena *arena) {
    struct buf literal = {0};
    for (; *text; text++)
        buf_printf(&literal, *text == '$' ? "$%c" : "%c", *text);
    return finish(&literal, arena);
}

static bool put_counter(struct buf *text, struct span first, struct span second) {
    struct sc_val from, step;
    if (!number_parse(first, SCV_I128, &from) || !number_parse(second, SCV_I128, &step) ||
        number_get(&step) <= number_get(&from))
        return false;
    number_set(&step, number_get(&step) - number_get(&from));
    if (number_get(&step) > 1)
        buf_printf(text, "$((%.*s + %s * i))", SPAN_ARGS(first), number_format(&step).text);
    else
        buf_printf(text, number_get(&from) ? "$((%.*s + i))" : "${i}", SPAN_ARGS(first));
    return true;
}

/* The text of turn 0, in which each number that is higher in turn 1 counts with $i. Null if they differ otherwise.
 */
static const char *counting(const char *first, const char *second, struct arena *arena) {
    struct buf text = {0};
    bool ok = true;
    while (ok && (*first || *second)) {
        size_t len = strspn(first, "0123456789"), other_len = strspn(second, "0123456789");
        if (len && !span_equal(span_make(first, len), span_make(second, other_len))) {
            ok = put_counter(&text, span_make(first, len), span_make(second, other_len));
        } else {
            len = other_len = MAX(len, 1);
            ok = *first == *second;
            buf_put(&text, span_make(first, len));
        }
        first += len;
        second += other_len;
    }
    const char *counted = finish(&text, arena);
    return ok ? counted : NULL;
}

/* A word that only counts needs no quotes, and reads better without. */
static void put_value(struct buf *line, const char *text) {
    size_t len = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    if (len && strcmp(text + len, "${i}") == 0)
        buf_printf(line, " %.*s$i", (int)len, text);
    else
        put_shell_word(line, text);
}

/* `next` is null, or the arguments of the next turn. */
static const char *step_of(struct world *world, const char *start, const struct callee *callee,
                           const struct sc_val *args, const struct sc_val *next, struct arena *arena) {
    argument_texts texts = script_arguments(world, callee, args, arena);
    argument_texts later = next ? script_arguments(world, callee, next, arena) : texts;
    struct sc_address contract = address_of_contract(&callee->contract);
    struct buf line = {0};
    buf_printf(&line, "%s %s", start, names_label(world, arena, &contract));
    put_shell_word(&line, script_literal(text_safe(arena, callee->function->name), arena));
    if (callee->source) {
        struct sc_address source = address_of_account(callee->source);
        buf_printf(&line, " --source %s", names_label(world, arena, &source));
    }
    buf_put_text(&line, texts.len ? " --" : "");
    bool ok = true;
    for (size_t i = 0; ok && i < texts.len; i++) {
        const char *text =
            counting(script_literal(texts.items[i].text, arena), script_literal(later.items[i].text, arena), arena);
        ok = text;
        bool is_joined = ok && span_starts_with(span_of_text(text), "--");
        put_shell_word(&line, arena_printf(arena, "--%s%s%s", script_literal(texts.items[i].name, arena),
                                           is_joined ? "=" : "", is_joined ? text : ""));
        if (ok && !is_joined)
            put_value(&line, text);
    }
    const char *step = finish(&line, arena);
    return ok ? step : NULL;
}

const char *script_step(struct world *world, const char *start, const struct callee *callee, const struct sc_val *args,
                        struct arena *arena) {
    return step_of(world, start, callee, args, NULL, arena);
}

static bool add_move(word_list *lines, const struct recipe *recipe, const struct move *move, struct world *world,
                     bool is_in_loop, struct arena *arena) {
    struct arena scratch = {0};
    struct sc_val args = move_args(recipe, move, world, 0, &scratch),
                  next = move_args(recipe, move, world, 1, &scratch);
    const char *step =
        step_of(world, is_in_loop ? "  call" : "call", move->callee, &args, is_in_loop ? &next : NULL, &scratch);
    if (step)
        LIST_PUSH(arena, lines, arena_printf(arena, "%s", step));
    arena_free(&scratch);
    return step;
}

word_list script_recipe(struct bench *bench, const struct recipe *recipe, const char *count, struct arena *arena) {
    struct arena scratch = {0};
    struct world *world = bench_fork(bench, &scratch);
    const char *repeat = arena_printf(arena, "repeat %s as i", count);
    bool opens_each_turn = recipe->actor == ACTOR_EACH_NEW, ok = true;
    word_list lines = {0};
    if (opens_each_turn)
        LIST_PUSH(arena, &lines, repeat);
    for (size_t i = 0; i < recipe->opening_count; i++)
        ok &= add_move(&lines, recipe, &recipe->openings[i], world, opens_each_turn, arena);
    if (!opens_each_turn)
        LIST_PUSH(arena, &lines, repeat);
    if (recipe->wait)
        LIST_PUSH(arena, &lines, arena_printf(arena, "  advance --seconds %" PRIu32, recipe->wait));
    ok &= add_move(&lines, recipe, &recipe->call, world, true, arena);
    LIST_PUSH(arena, &lines, "end");
    arena_free(&scratch);
    return ok ? lines : (word_list){0};
}
