/* runs.c: the targets that run the whole program, from the command line to a report. */
#include "fuzz.h"

#include "out/format.h"
#include "scenario/scenario.h"
#include "spec/help.h"
#include "spec/spec.h"
#include "vm/module.h"

/* Low, so that an endless loop is soon over. */
#define CEILING "--instruction-limit=4000000"

static const char *format_for(struct attempt attempt) {
    size_t count = 0;
    while (format_table[count].name)
        count++;
    return format_table[attempt.bytes.len % count].name;
}

/* Calls the chosen function of the spec with the help's own examples, or `f` of a module that has no spec. */
void fuzz_contract(struct attempt attempt) {
    struct arena *arena = attempt.arena;
    struct error error;
    struct spec spec = {0};
    const struct vm_module *module = vm_decode(arena, attempt.bytes, &error);
    const struct vm_section *section = module ? vm_custom_section(module, SPEC_SECTION) : NULL;
    if (section)
        spec_read(arena, section->payload, &spec, &error);
    const struct sc_spec_entry *entry =
        spec.entries.len ? &spec.entries.items[attempt.choice % spec.entries.len] : NULL;
    struct sc_spec_function_v0 function = {.name = span_of_text("f")};
    if (entry && entry->kind == SC_SPEC_ENTRY_FUNCTION_V0)
        function = entry->function_v0;

    word_list words = {0};
    const char *const *start = COMMAND_LINE("--wasm", fuzz_file("input", attempt.bytes), CEILING, "-o-", "--format",
                                            format_for(attempt), "--", arena_text(arena, function.name));
    for (; *start; start++)
        LIST_PUSH(arena, &words, *start);
    for (size_t i = 0; i < function.inputs.len; i++)
        LIST_PUSH(arena, &words,
                  arena_printf(arena, "--%.*s=%s", SPAN_ARGS(function.inputs.items[i].name),
                               help_example(arena, &spec, &function.inputs.items[i].type)));
    LIST_PUSH(arena, &words, NULL);
    fuzz_command(arena, words.items);
}

void fuzz_upload(struct attempt attempt) {
    fuzz_command(attempt.arena, COMMAND_LINE("--wasm", fuzz_file("input", attempt.bytes), "--deploy", "-o-", "--format",
                                             format_for(attempt), "--instruction-limit=40000000"));
}

/* The parts are another tool's report, its budget.toml, and what a test says of a call that it saved. */
void fuzz_budget(struct attempt attempt) {
    struct span rest = attempt.bytes;
    fuzz_file("input", fuzz_take_until(&rest, PART_END));
    fuzz_file("budget.toml", fuzz_take_until(&rest, PART_END));
    fuzz_file("target/cost-calls/package/test/1/call.json", rest);
    fuzz_command(attempt.arena, COMMAND_LINE("explain", "input", CEILING, "-o-", "--format", format_for(attempt)));
}

/* A binary envelope, and then a snapshot. */
void fuzz_transaction(struct attempt attempt) {
    struct span state = attempt.bytes;
    if (!xdr_read_next(&xdr_transaction_envelope, attempt.arena, &state, &(struct transaction_envelope){0},
                       &(struct error){0}))
        return;
    fuzz_command(attempt.arena,
                 COMMAND_LINE("--tx", fuzz_file("input", span_slice(attempt.bytes, 0, attempt.bytes.len - state.len)),
                              "--state", fuzz_file("state", state), CEILING, "-o-", "--format", format_for(attempt),
                              attempt.choice % 2 ? "--resimulate" : "--state-out=/dev/null"));
}

/* A scenario has a right to a million steps. */
static bool is_fit_to_run(const struct scenario *scenario) {
    size_t loops = 0;
    for (const struct step *step = scenario->steps.items; step < LIST_END(scenario->steps); step++) {
        bool is_loop = step->kind == STEP_REPEAT;
        loops += is_loop;
        if (loops > 2 || (is_loop && strlen(step->operands.items[0]) > 1))
            return false;
    }
    return true;
}

/* The parts are a scenario, a file that it may include, and what its signers print. */
void fuzz_scenario(struct attempt attempt) {
    struct scenario scenario;
    struct span rest = attempt.bytes;
    fuzz_file("input", fuzz_take_until(&rest, PART_END));
    fuzz_file("included", fuzz_take_until(&rest, PART_END));
    fuzz_answer_with(rest);
    if (scenario_load(&scenario, "input", attempt.arena, &(struct error){0}) && is_fit_to_run(&scenario))
        fuzz_command(attempt.arena, COMMAND_LINE("run", "input", CEILING, "-o-", "--format", format_for(attempt)));
}

/* One file of a suite's recording, beside a sound one of the other kind. */
void fuzz_recording(struct attempt attempt) {
    static const char *const formats[] = {"text", "json", "markdown", "junit", "html", "folded"};
    bool is_journal = attempt.choice % 4;
    fuzz_file("recording/1.journal", is_journal ? attempt.bytes : fuzz_load(attempt.arena, "sound.journal"));
    fuzz_file("recording/recording.json", is_journal ? fuzz_load(attempt.arena, "sound.json") : attempt.bytes);
    fuzz_command(attempt.arena, COMMAND_LINE("test", "--recording=recording", "--jobs=1", CEILING, "-o-", "--format",
                                             formats[attempt.bytes.len % COUNT_OF(formats)]));
}
