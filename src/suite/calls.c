/* calls.c: plays each journal onto its stages, and names its calls. */
#include "suite/calls.h"

#include "base/encoding.h"
#include "base/text.h"
#include "vm/module.h"

#include <inttypes.h>

enum { SHORT_HASH = 4 };

struct open_env {
    uint32_t number;
    struct stage *stage;
};

struct visit {
    struct cast *cast;
    struct ledger *base;
    const struct call_visitor *visitor;
    struct intern texts;

    struct test_journal journal;
    struct arena journal_arena;
    LIST(struct open_env) envs;
    const char *full_test;
    uint32_t first_number, last_number; /* threads of one name go on counting */
};

/* A copy that outlives the journal. */
static const char *kept(struct visit *visit, struct span text, struct arena *scratch) {
    uint32_t number = intern_add(&visit->texts, visit->cast->arena, span_of_text(text_safe(scratch, text)));
    return (const char *)visit->texts.keys.items[number].data;
}

static struct stage *stage_of(struct visit *visit, uint32_t env) {
    for (size_t i = visit->envs.len; i--;)
        if (visit->envs.items[i].number == env)
            return visit->envs.items[i].stage;
    struct stage *stage = ARENA_NEW(&visit->journal_arena, struct stage);
    stage_open(stage, visit->cast, visit->base);
    LIST_PUSH(&visit->journal_arena, &visit->envs, (struct open_env){env, stage});
    return stage;
}

static void close_env(struct visit *visit, uint32_t env) {
    for (size_t i = visit->envs.len; i--;) {
        if (visit->envs.items[i].number == env) {
            stage_close(visit->envs.items[i].stage);
            visit->envs.items[i] = visit->envs.items[--visit->envs.len];
        }
    }
}

/* Callees. */

static void name_role(struct test_call *call, const struct role *role, struct arena *arena) {
    call->contract = role->name;
    call->kind = role->contract ? CALLEE_OWN : CALLEE_MOCK;
    call->is_refused = role->is_refused;
    if (!role->contract)
        call->obstacle = "The contract is a mock, which has no WASM";
    else if (role->fault)
        call->obstacle = arena_printf(arena, "The contract has no WASM that the network would take: %s", role->fault);
    else if (!vm_find_export(role->module, call->recorded->call.function_name))
        call->obstacle = "The function is not in the contract's WASM, so only tests have it";
}

static const char *name_of_code(const struct suite_recording *recording, const struct hash *hash, struct arena *arena) {
    const char *hex = hex_text(arena, SPAN_OF(*hash));
    for (size_t i = 0; i < recording->others.len; i++)
        if (strcmp(recording->others.items[i].hash, hex) == 0)
            return recording->others.items[i].name;
    return arena_printf(arena, "wasm-%.*s", 2 * SHORT_HASH, hex);
}

static void name_other(struct test_call *call, struct arena *arena) {
    const struct recorded_call *recorded = call->recorded;
    const struct sc_address *address = &recorded->call.contract_address;
    struct contract_executable executable = {CONTRACT_EXECUTABLE_WASM, .wasm_hash = recorded->code};
    call->kind = CALLEE_OTHER;
    call->contract = "unknown";
    if (recorded->kind == CALL_OF_FUNCTION) {
        const struct ledger_entry *entry =
            address->type == SC_ADDRESS_TYPE_CONTRACT
                ? stage_item(call->stage, ledger_key_of_instance(&address->contract_id)).entry
                : NULL;
        if (!entry || entry->data.contract_data.val.type != SCV_CONTRACT_INSTANCE) {
            call->obstacle = "There is no contract at the address";
            return;
        }
        executable = entry->data.contract_data.val.instance.executable;
    }
    if (executable.type == CONTRACT_EXECUTABLE_STELLAR_ASSET) {
        call->kind = CALLEE_ASSET;
        call->contract = "asset";
    } else if (executable.type == CONTRACT_EXECUTABLE_WASM) {
        call->contract = name_of_code(call->stage->cast->recording, &executable.wasm_hash, arena);
    }
}

/* Every registration is recorded, but only a contract with a constructor has anything to price. */
static bool is_a_call(const struct test_call *call, struct arena *arena) {
    if (call->recorded->kind == CALL_OF_FUNCTION)
        return true;
    const struct ledger_entry *entry = stage_item(call->stage, ledger_key_of_code(&call->recorded->code)).entry;
    const struct vm_module *module =
        entry ? vm_decode(arena, entry->data.contract_code.code, &(struct error){{0}}) : NULL;
    return module && vm_find_export(module, call->recorded->call.function_name);
}

static bool visit_call(struct visit *visit, struct stage *stage, struct recorded_call *recorded, struct arena *arena,
                       struct error *error) {
    const struct role *role = stage_prepare(stage, recorded);
    struct test_call call = {
        .full_test = visit->full_test, .line = recorded->line, .recorded = recorded, .stage = stage};
    uint32_t number = visit->first_number + recorded->number;
    visit->last_number = MAX(visit->last_number, number);
    if (!is_a_call(&call, arena))
        return true;
    if (role)
        name_role(&call, role, arena);
    else
        name_other(&call, arena);
    if (!recorded->is_readable)
        call.obstacle = "The recorder could not read the call's arguments";
    call.id = arena_printf(visit->cast->arena, "%s@%" PRIu32, call.full_test, number);
    call.test = kept(visit, span_of_text(visit->journal.test), arena);
    call.package = kept(visit, span_of_text(visit->journal.package), arena);
    call.contract = kept(visit, span_of_text(call.contract), arena);
    call.function = kept(visit, recorded->call.function_name, arena);
    call.file = kept(visit, recorded->file, arena);
    call.obstacle = call.obstacle ? kept(visit, span_of_text(call.obstacle), arena) : NULL;
    return visit->visitor->on_call(visit->visitor->context, &call, error);
}

/* Journals. */

static void visit_reached(const struct visit *visit, const struct recorded_native *native) {
    const struct suite_contract *contract = recording_contract_of(visit->cast->recording, native->type);
    if (contract && visit->visitor->on_reached)
        visit->visitor->on_reached(visit->visitor->context, contract->name, native->function);
}

static bool visit_record(struct visit *visit, const struct record *record, struct arena *arena, struct error *error) {
    struct test_journal *journal = &visit->journal;
    struct recorded_entry entry;
    struct recorded_native native;
    struct recorded_call call;
    if (record->kind == RECORD_ENTRY && record_read_entry(journal, record, arena, &entry))
        stage_put(stage_of(visit, record->env), &entry);
    if (record->kind == RECORD_NATIVE && record_read_native(journal, record, arena, &native))
        stage_register(stage_of(visit, record->env), &native);
    if (record->kind == RECORD_REACHED && record_read_native(journal, record, arena, &native))
        visit_reached(visit, &native);
    if (record->kind == RECORD_CLOSE)
        close_env(visit, record->env);
    return record->kind != RECORD_CALL || !record_read_call(journal, record, arena, &call) ||
           visit_call(visit, stage_of(visit, record->env), &call, arena, error);
}

static bool visit_journal(struct visit *visit, const char *path, struct error *error) {
    const struct call_visitor *visitor = visit->visitor;
    bool ok = test_journal_open(&visit->journal, path, &visit->journal_arena, error);
    const char *name =
        kept(visit, span_of_text(test_full_name(&visit->journal_arena, &visit->journal)), &visit->journal_arena);
    visit->first_number = visit->last_number = name == visit->full_test ? visit->last_number : 0;
    visit->full_test = name;
    bool is_wanted = ok && (!visitor->wants_test || visitor->wants_test(visitor->context, name));
    for (struct record record; ok && is_wanted && test_journal_next(&visit->journal, &record);) {
        struct arena arena = {0};
        ok = visit_record(visit, &record, &arena, error);
        arena_free(&arena);
    }
    while (visit->envs.len)
        close_env(visit, visit->envs.items[0].number);
    visit->envs.capacity = 0;
    arena_free(&visit->journal_arena);
    return test_journal_close(&visit->journal, error) && ok;
}

bool calls_visit(struct cast *cast, struct ledger *base, const struct call_visitor *visitor, struct error *error) {
    struct visit visit = {.cast = cast, .base = base, .visitor = visitor};
    const word_list *journals = &cast->recording->journals;
    for (size_t i = 0; i < journals->len; i++)
        if (!visit_journal(&visit, journals->items[i], error))
            return false;
    return true;
}
