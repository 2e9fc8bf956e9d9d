/* calls.c: calls of other contracts that could be fewer. */
#include "advice/rules.h"
#include "profile/share.h"
#include "profile/words.h"

enum { LEAST_ENTRIES = 3, MOST_NAMED = 3 };

/* SEP-41 fixes these, and has no form of them for a batch. */
static const char *const token_functions[] = {"allowance", "approve", "balance",  "burn",         "burn_from",
                                              "decimals",  "mint",    "transfer", "transfer_from"};

/* The calls that one call of a contract makes to another, or those of them that ask the same thing. */
struct visits {
    const struct host_step *first, *last;
    size_t since; /* the step of the last */
    uint64_t times, saved_cpu;
    struct intern functions;
};

struct visit_table {
    struct intern keys;
    LIST(struct visits) rows;
};

static struct visits *visits_of(struct scene *scene, struct visit_table *table, const struct buf *key) {
    uint32_t index = intern_add(&table->keys, scene->scratch, buf_span(key));
    if (index == table->rows.len)
        LIST_PUSH(scene->scratch, &table->rows, (struct visits){0});
    return &table->rows.items[index];
}

/* All but the first would be saved. */
static void add_visit(struct visits *visits, const struct host_step *step, size_t index, uint64_t cpu) {
    visits->saved_cpu += visits->times++ ? cpu : 0;
    visits->first = visits->first ? visits->first : step;
    visits->last = step;
    visits->since = index;
}

/* Whether a call changed nothing, and nothing that it read has been written since step `since`. `written` has for each
 * entry the last step that wrote it. */
static bool only_looks(const struct host_journal *journal, size_t call, size_t since, const size_t *written) {
    const struct host_step *steps = journal->steps.items;
    for (size_t i = call + 1; i < journal->steps.len && steps[i].depth > steps[call].depth; i++)
        if (steps[i].kind == HOST_STEP_READ ? written[steps[i].entry] > since
                                            : steps[i].kind != HOST_STEP_CALL && steps[i].kind != HOST_STEP_EXTEND)
            return false;
    return true;
}

static bool is_token_function(struct span name) {
    for (size_t i = 0; i < COUNT_OF(token_functions); i++)
        if (span_is(name, token_functions[i]))
            return true;
    return false;
}

/* By node of a contract's call: what it takes to get in and out once, whatever the function does. */
static const uint64_t *price_entering(const struct scene *scene) {
    const struct trace *trace = scene->builder->input->trace;
    uint64_t *cpu = ARENA_ARRAY(scene->scratch, uint64_t, trace->nodes.len);
    for (size_t i = 1; i < trace->nodes.len; i++) {
        const struct trace_node *node = trace->nodes.items[i];
        if (node->kind == TRACE_CONTRACT)
            cpu[i] += share_of(trace_total_of(node).cpu, 1, node->calls);
        else if (node->kind == TRACE_WORK && node->parent->kind == TRACE_CONTRACT)
            cpu[node->parent->id] += share_of(trace_total_of(node).cpu, 1, node->parent->calls);
    }
    return cpu;
}

static void note_question(struct scene *scene, const struct visits *visits) {
    const struct host_step *step = visits->last;
    struct wording wording = words_for(scene->builder, step->contract);
    const char *function = arena_text(scene->scratch, step->subject->sym);
    scene_note(scene, (struct finding){PATTERN_ASKED_AGAIN, arena_printf(scene->scratch, "%s, again", function),
                                       scene_place(scene, step->node->parent), .saving.cpu = visits->saved_cpu,
                                       .facts = {{"contract", .text = scene_contract(scene, step->contract)},
                                                 {"function", .text = function},
                                                 {"arguments", .text = wording_arguments(&wording, scene->scratch, NULL,
                                                                                         step->values)},
                                                 {"times", .number = visits->times}}});
}

static void note_entries(struct scene *scene, const struct visits *visits) {
    struct buf names = {0};
    for (size_t i = 0; i < MIN(visits->functions.keys.len, MOST_NAMED); i++)
        buf_printf(&names, "%s%.*s", i ? ", " : "", SPAN_ARGS(visits->functions.keys.items[i]));
    buf_put_text(&names, visits->functions.keys.len > MOST_NAMED ? ", ..." : "");
    const struct host_step *step = visits->first;
    scene_note(scene, (struct finding){PATTERN_ENTERED_OFTEN, (const char *)buf_finish(&names, scene->scratch).data,
                                       scene_place(scene, step->node->parent), .saving.cpu = visits->saved_cpu,
                                       .facts = {{"contract", .text = scene_contract(scene, step->contract)},
                                                 {"times", .number = visits->times},
                                                 {"each", .number = visits->saved_cpu / (visits->times - 1)}}});
}

struct caller {
    struct scene *scene;
    const uint64_t *entering;
    size_t *written;
    struct visit_table entries, questions;
    struct buf key;
};

static void add_call(struct caller *caller, size_t index, size_t outer) {
    struct scene *scene = caller->scene;
    const struct host_journal *journal = &scene->result->journal;
    const struct host_step *step = &journal->steps.items[index];
    caller->key.len = 0;
    buf_put(&caller->key, SPAN_OF(outer));
    buf_put(&caller->key, SPAN_OF(*step->contract));
    struct visits *entries = visits_of(scene, &caller->entries, &caller->key);

    xdr_write(&xdr_sc_val, step->subject, &caller->key);
    xdr_write(&xdr_sc_vec, &step->values, &caller->key);
    xdr_write(&xdr_sc_val, step->value, &caller->key);
    struct visits *question = visits_of(scene, &caller->questions, &caller->key);
    /* A function that returns nothing is called for what it does or checks. */
    bool is_known = question->times && step->value->type != SCV_VOID && !journal->values_cut && !journal->omitted &&
                    only_looks(journal, index, question->since, caller->written);
    if (is_known || !question->times)
        add_visit(question, step, index, step->work.cpu);
    question->since = index;
    if (is_known || !scene_is_editable(scene, step->node) || is_token_function(step->subject->sym))
        return;
    add_visit(entries, step, index, caller->entering[step->node->id]);
    intern_add(&entries->functions, scene->scratch, step->subject->sym);
}

/* One that a contract of the user's made itself, and that returned. */
static bool is_chosen(const struct scene *scene, const struct host_step *step) {
    const struct trace_node *maker = step->node->parent;
    return step->depth && step->value && step->subject->type == SCV_SYMBOL && step->node->kind == TRACE_CONTRACT &&
           maker->kind == TRACE_HOST_FUNCTION && strstr(maker->name, "call") && scene_is_editable(scene, maker);
}

void advise_on_calls(struct scene *scene) {
    const struct host_journal *journal = &scene->result->journal;
    struct caller caller = {scene, price_entering(scene),
                            .written = ARENA_ARRAY(scene->scratch, size_t, scene->result->entries.len)};
    LIST(size_t) calls = {0}; /* by depth: the step of the latest call */
    for (size_t i = 0; i < journal->steps.len; i++) {
        const struct host_step *step = &journal->steps.items[i];
        if (step->kind == HOST_STEP_WRITE || step->kind == HOST_STEP_DELETE)
            caller.written[step->entry] = i;
        if (step->kind != HOST_STEP_CALL)
            continue;
        while (calls.len <= step->depth)
            LIST_PUSH(scene->scratch, &calls, 0);
        calls.items[step->depth] = i;
        if (is_chosen(scene, step))
            add_call(&caller, i, calls.items[step->depth - 1]);
    }
    buf_free(&caller.key);
    for (const struct visits *row = caller.questions.rows.items; row < LIST_END(caller.questions.rows); row++)
        if (row->times > 1)
            note_question(scene, row);
    for (const struct visits *row = caller.entries.rows.items; row < LIST_END(caller.entries.rows); row++)
        if (row->times >= LEAST_ENTRIES)
            note_entries(scene, row);
}
