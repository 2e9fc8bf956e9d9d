/* scene.c: what the rules share: whose code a node is in, names for subjects, and sums of like findings. */
#include "advice/rules.h"
#include "profile/figures.h"
#include "profile/words.h"

struct place scene_place(const struct scene *scene, const struct trace_node *node) {
    return builder_own_place(scene->builder, scene->builder->stack_of[node->id]);
}

/* A module has lines if some work inside a call of it has another line than the one that makes the call. */
static void find_editable(struct scene *scene) {
    const struct trace *trace = scene->builder->input->trace;
    const struct trace_node **calls = ARENA_ARRAY(scene->scratch, const struct trace_node *, trace->nodes.len);
    struct intern with_lines = {0};
    for (size_t i = 1; i < trace->nodes.len; i++) {
        const struct trace_node *node = trace->nodes.items[i];
        const struct trace_node *call = calls[i] = node->kind == TRACE_CONTRACT ? node : calls[node->parent->id];
        if (!call || !call->call->module || node->kind == TRACE_WASM || !scene->profile->lines.len ||
            intern_find(&with_lines, SPAN_OF(call->call->module->hash)) != INTERN_ABSENT)
            continue;
        struct place here = scene_place(scene, node), outside = scene_place(scene, call->parent);
        if (here.line && (here.file != outside.file || here.line != outside.line))
            intern_add(&with_lines, scene->scratch, SPAN_OF(call->call->module->hash));
    }
    for (size_t i = 0; i < trace->nodes.len; i++) {
        const struct trace_module *module = calls[i] ? calls[i]->call->module : NULL;
        scene->is_editable[i] =
            module && (!with_lines.keys.len || intern_find(&with_lines, SPAN_OF(module->hash)) != INTERN_ABSENT);
    }
}

struct scene scene_of(const struct builder *builder) {
    const struct profile *profile = builder->profile;
    struct scene scene = {
        .builder = builder,
        .profile = profile,
        .result = builder->input->result,
        .settings = builder->input->settings,
        .scratch = builder->scratch,
        .total_cpu = ARENA_ARRAY(builder->scratch, uint64_t, profile->stacks.len),
        .is_editable = ARENA_ARRAY(builder->scratch, bool, builder->input->trace->nodes.len),
    };
    for (size_t i = profile->stacks.len; --i;) {
        scene.total_cpu[i] += profile->stacks.items[i].self.of[METRIC_CPU];
        scene.total_cpu[profile->stacks.items[i].parent] += scene.total_cpu[i];
    }
    find_editable(&scene);
    return scene;
}

const char *scene_contract(const struct scene *scene, const struct hash *contract) {
    struct wording wording = words_for(scene->builder, NULL);
    struct sc_val address = {SCV_ADDRESS, .address = {SC_ADDRESS_TYPE_CONTRACT, .contract_id = *contract}};
    return wording_value(&wording, scene->scratch, NULL, &address);
}

const char *scene_subject(const struct scene *scene, const struct ledger_key *key, const struct sc_val *inner,
                          const struct trace_node *node) {
    const struct sc_val *head = inner ? inner : &key->contract_data.key;
    if (head->type == SCV_VEC && head->vec && head->vec->len)
        head = &head->vec->items[0];
    struct span name = head->type == SCV_SYMBOL ? head->sym : span_of_text(xdr_enum_name(&xdr_sc_val_type, head->type));
    const uint8_t *code = trace_call_of(node)->module->hash;
    return arena_printf(scene->scratch, "%.*s in %02x%02x%02x%02x", SPAN_ARGS(name), code[0], code[1], code[2],
                        code[3]);
}

void scene_note(struct scene *scene, struct finding finding) {
    const char *key = arena_printf(scene->scratch, "%d %s", finding.pattern, finding.subject);
    uint32_t index = intern_add(&scene->subjects, scene->scratch, span_of_text(key));
    if (index == scene->heaps.len)
        LIST_PUSH(scene->scratch, &scene->heaps, (struct heap){.largest = finding});
    struct heap *heap = &scene->heaps.items[index];
    if (saving_compare(finding.saving, heap->largest.saving) < 0)
        heap->largest = finding;
    heap->saving.cpu += finding.saving.cpu;
    heap->saving.fee += finding.saving.fee;
    heap->cpu += finding.cpu;
    heap->count++;
}

void scene_tell(struct scene *scene) {
    for (const struct heap *heap = scene->heaps.items; heap < LIST_END(scene->heaps); heap++) {
        struct finding finding = heap->largest;
        finding.saving = heap->saving;
        finding.cpu = heap->cpu;
        const char *others = arena_printf(scene->scratch, " (and %s like it)", figure_count(heap->count - 1).text);
        finding.facts[FACT_LIMIT - 1] = (struct fact){"others", heap->count > 1 ? others : "", 0};
        finding_add(scene->builder, finding);
    }
    scene->subjects = (struct intern){0};
    scene->heaps.len = 0;
}
