/* recorder.c: the order of the builds and the tests. */
#include "suite/recorder.h"

#include "base/text.h"
#include "cargo/claim.h"
#include "suite/binding.h"

static bool build_contracts(struct recorder *recorder, struct error *error) {
    struct contracts *contracts = &recorder->contracts;
    const package_list *chosen = &recorder->workspace.chosen;
    for (size_t i = 0; i < chosen->len; i++)
        if (chosen->items[i]->is_contract && !chosen->items[i]->is_for_tests)
            contracts_build(contracts, chosen->items[i]);
    for (size_t i = 0; i < contracts->imports.len; i++)
        if (contracts->imports.items[i].contract)
            contracts_build(contracts, contracts->imports.items[i].contract);
    bool any_built = !contracts->all.len;
    for (size_t i = 0; i < contracts->all.len; i++)
        any_built |= !contracts->all.items[i]->fault;
    return any_built || error_set(error, "no contract could be built");
}

bool recorder_open(struct recorder *recorder, struct arena *arena, const struct cargo_request *request,
                   const struct test_request *tests, struct error *error) {
    struct workspace *workspace = &recorder->workspace;
    if (!workspace_open(workspace, arena, request, "test", error))
        return false;
    const char *folder = recorder->folder = workspace_claim(workspace, error);
    return folder &&
           contracts_open(&recorder->contracts, workspace, arena_printf(arena, "%s/wasm", folder),
                          (struct build_settings){0}, error) &&
           build_contracts(recorder, error) &&
           tests_open(&recorder->tests, workspace, tests, recorder->contracts.imports,
                      arena_printf(arena, "%s/cargo", folder), error);
}

static const char *request_text(const struct recorder *recorder) {
    const struct tests *tests = &recorder->tests;
    struct buf text = {0};
    for (size_t i = 0; i < recorder->workspace.chosen.len; i++)
        buf_printf(&text, "%s ", recorder->workspace.chosen.items[i]->name);
    for (size_t i = 0; i < tests->request.flags.len; i++)
        buf_printf(&text, "%s ", tests->request.flags.items[i]);
    buf_printf(&text, "-- %s", tests->request.filter ? tests->request.filter : "");
    for (size_t i = 0; i < tests->request.arguments.len; i++)
        buf_printf(&text, " %s", tests->request.arguments.items[i]);
    return (const char *)buf_finish(&text, tests->arena).data;
}

static bool run_tests(const struct recorder *recorder, struct suite_recording *recording, struct error *error) {
    if (!recording_clear(recording->arena, recording->folder, error))
        return false;
    recording->tests_passed = tests_run(&recorder->tests, recording->folder);
    return recording_find_journals(recording, error);
}

/* The last recording is withdrawn before Cargo runs, so one that is there was made by the test programs that are there.
 */
bool recorder_record(struct recorder *recorder, bool may_reuse, struct suite_recording *recording,
                     struct error *error) {
    struct arena *arena = recorder->workspace.arena;
    const char *folder = arena_printf(arena, "%s/recording", recorder->folder), *request = request_text(recorder);
    bool reuses = may_reuse && recording_load(recording, arena, folder, error) && recording->tests_passed &&
                  strcmp(recording->request, request) == 0;
    if (!reuses)
        *recording = (struct suite_recording){arena, folder, .request = request};
    recording->title = text_safe(arena, span_of_text(strrchr(recorder->workspace.root, '/') + 1));
    recording->is_partial = test_request_is_partial(&recorder->tests.request) ||
                            recorder->workspace.chosen.len < recorder->workspace.members.len;
    recording_withdraw(recording);
    bool were_fresh;
    return tests_compile(&recorder->tests, &were_fresh, error) &&
           ((reuses && were_fresh) || run_tests(recorder, recording, error)) &&
           bind_contracts(recording, &recorder->contracts, error) && recording_save(recording, error);
}

bool recorder_repeat(struct recorder *recorder, word_list names, struct suite_recording *again, struct error *error) {
    struct arena *arena = recorder->workspace.arena;
    *again = (struct suite_recording){arena, .folder = arena_printf(arena, "%s/again", recorder->folder)};
    if (!recording_clear(arena, again->folder, error))
        return false;
    tests_repeat(&recorder->tests, names, again->folder);
    return recording_find_journals(again, error);
}
