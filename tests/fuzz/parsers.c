/* parsers.c: the targets that read data. What is read must survive being written and read again. */
#include "fuzz.h"

#include "base/text.h"
#include "base/toml.h"
#include "ledger/settings.h"
#include "ledger/snapshot.h"
#include "regress/baseline.h"
#include "regress/budget_report.h"
#include "spec/arguments.h"
#include "spec/describe.h"
#include "spec/help.h"
#include "spec/results.h"
#include "world/world.h"
#include "xdr/schema.h"

static const struct xdr_type *const roots[] = {&xdr_transaction_envelope, &xdr_sc_spec_entry, &xdr_sc_val,
                                               &xdr_ledger_entry,         &xdr_ledger_key,    &xdr_config_upgrade_set,
                                               &xdr_diagnostic_event};

static const struct json *expect_json(struct arena *arena, struct buf *text) {
    struct error error;
    const struct json *json = json_parse(arena, buf_finish(text, arena), &error);
    expect(json || strstr(error.message, "deep"), "what we write is JSON");
    return json;
}

void fuzz_xdr(struct attempt attempt) {
    struct arena *arena = attempt.arena;
    const struct xdr_type *type = roots[attempt.choice % COUNT_OF(roots)];
    void *value = arena_alloc(arena, type->size), *again = arena_alloc(arena, type->size);
    struct error error;
    if (!xdr_read_next(type, arena, &attempt.bytes, value, &error))
        return;
    expect(xdr_read(type, arena, xdr_encode(type, arena, value), again, &error) && xdr_equal(type, value, again),
           "a value survives binary XDR");
    struct buf text = {0};
    xdr_to_json(type, value, &(struct json_writer){.out = &text});
    const struct json *json = expect_json(arena, &text);
    expect(!json || (xdr_from_json(type, arena, json, again, NULL, &error) && xdr_equal(type, value, again)),
           "a value survives XDR-JSON");
}

static void rewrite_tree(struct arena *arena, const struct json *json) {
    struct buf first = {0}, second = {0};
    json_put_tree(&(struct json_writer){.out = &first}, json);
    json = expect_json(arena, &first);
    json_put_tree(&(struct json_writer){.out = &second}, json);
    expect(span_equal(json->source, buf_finish(&second, arena)), "a tree survives JSON");
}

static void read_json(struct attempt attempt) {
    struct error error;
    const struct json *json = json_parse(attempt.arena, attempt.bytes, &error);
    if (json && utf8_is_valid(attempt.bytes))
        rewrite_tree(attempt.arena, json);
    for (size_t i = 0; json && i < COUNT_OF(roots); i++)
        xdr_from_json(roots[i], attempt.arena, json, arena_alloc(attempt.arena, roots[i]->size), NULL, &error);
}

static void read_toml(struct attempt attempt) {
    struct error error;
    const struct json *config = toml_parse(attempt.arena, attempt.bytes, &error);
    if (config)
        budget_call_read(config, "f", &(struct budget_call){0}, attempt.arena, &error);
}

static void read_snapshot(struct attempt attempt) {
    struct ledger *ledger = ledger_new(attempt.arena);
    struct error error;
    struct buf out = {0};
    if (snapshot_parse(ledger, "state", attempt.bytes, &(struct snapshot_warnings){0}, &error))
        snapshot_write(ledger, ledger->info.protocol_version, &out, &error);
    buf_free(&out);
}

static void read_settings(struct attempt attempt) {
    settings_load(ledger_new(attempt.arena), fuzz_file("input", attempt.bytes), &(struct error){0});
}

void fuzz_json(struct attempt attempt) {
    static fuzz_target *const readers[] = {read_json, read_toml, read_snapshot, read_settings};
    readers[attempt.choice % COUNT_OF(readers)](attempt);
}

static void expect_safe(struct arena *arena, struct buf *text) {
    struct span rest = buf_finish(text, arena);
    while (rest.len) {
        struct span line = text_take_line(&rest);
        expect(span_is(line, text_safe(arena, line)), "help cannot drive a terminal");
    }
}

static bool resolve(void *context, struct span name, struct sc_address *address, struct error *error) {
    (void)context;
    *address = address_of_account(&(struct hash){0});
    return span_is(name, "alice") || error_set(error, "no such name");
}

static void read_arguments(const struct argument_reader *reader, const struct sc_spec_function_v0 *function,
                           struct span lines) {
    struct arena *arena = reader->arena;
    LIST(const char *) words = {0};
    for (size_t i = 0; i < function->inputs.len; i++) {
        struct span line = text_take_line(&lines);
        const struct sc_spec_field *input = &function->inputs.items[i];
        const char *value = line.len ? arena_text(arena, line) : help_example(arena, reader->spec, &input->type);
        LIST_PUSH(arena, &words, arena_printf(arena, "--%.*s=%s", SPAN_ARGS(input->name), value));
    }
    while (lines.len)
        LIST_PUSH(arena, &words, arena_text(arena, text_take_line(&lines)));
    struct sc_vec values;
    if (!arguments_read(reader, function, words.items, words.len, &values, &(struct error){0}))
        return;
    for (size_t i = 0; i < values.len; i++) {
        struct buf text = {0};
        result_put_json(&(struct json_writer){.out = &text}, reader->spec, spec_result_type(function),
                        values.items + i);
        expect_json(arena, &text);
        result_as_argument(arena, reader->spec, &function->inputs.items[i].type, values.items + i);
        describe_value(arena, values.items + i, 80);
    }
}

/* A spec's entries, then a line for each argument's value, which is an example if it is empty, and then any words. */
void fuzz_spec(struct attempt attempt) {
    struct arena *arena = attempt.arena;
    struct spec spec = {0};
    struct span words = attempt.bytes;
    struct sc_spec_entry entry;
    for (struct span rest = words; xdr_read_next(&xdr_sc_spec_entry, arena, &rest, &entry, &(struct error){0});) {
        spec_add(arena, &spec, entry);
        words = rest;
    }
    const struct sc_spec_entry *chosen =
        spec.entries.len ? &spec.entries.items[attempt.choice % spec.entries.len] : NULL;
    struct buf help = {0};
    help_put_contract(&help, &spec);
    if (chosen && chosen->kind == SC_SPEC_ENTRY_FUNCTION_V0) {
        help_put_function(&help, &spec, &chosen->function_v0);
        read_arguments(&(struct argument_reader){.arena = arena, .spec = &spec, .resolve = resolve},
                       &chosen->function_v0, words);
    }
    expect_safe(arena, &help);
}

/* The detail of small.baseline. */
static void read_detail(struct attempt attempt) {
    fuzz_file("input.detail", attempt.bytes);
    fuzz_command(attempt.arena,
                 COMMAND_LINE("check", "small.scenario", "--baseline",
                              fuzz_file("input", fuzz_load(attempt.arena, "small.baseline")), "--set=turns=2"));
}

static void read_baseline(struct attempt attempt) {
    static const char *const formats[] = {"text", "json", "markdown", "junit"};
    struct arena *arena = attempt.arena;
    struct baseline baseline = {0}, again = {0};
    struct error error;
    if (!baseline_parse(&baseline, "input", attempt.bytes, arena, &error))
        return;
    struct buf first[2] = {0}, second[2] = {0};
    baseline_write(&baseline, &first[0], &first[1]);
    expect(baseline_parse(&again, "input", buf_span(&first[0]), arena, &error), error.message);
    baseline_parse_detail(&again, buf_finish(&first[1], arena), arena);
    baseline_write(&again, &second[0], &second[1]);
    expect(span_equal(buf_finish(&first[0], arena), buf_finish(&second[0], arena)),
           "a baseline survives being written");
    buf_free(&second[1]);
    fuzz_command(arena, COMMAND_LINE("check", "small.scenario", "--baseline", fuzz_file("input", attempt.bytes), "-o-",
                                     "--format", formats[attempt.bytes.len % COUNT_OF(formats)]));
}

void fuzz_baseline(struct attempt attempt) {
    (attempt.choice % 2 ? read_detail : read_baseline)(attempt);
}

void fuzz_profile(struct attempt attempt) {
    static const char *const formats[] = {"text", "json", "markdown", "svg", "html"};
    fuzz_command(attempt.arena, COMMAND_LINE("compare", "small.json", fuzz_file("input", attempt.bytes), "-o-",
                                             "--format", formats[attempt.bytes.len % COUNT_OF(formats)]));
}
