/* graph.c: makes the graph of one profile or of two, and writes it for a page's script: a part of the JSON profile,
 * under its keys. */
#include "out/graph.h"

#include "profile/figures.h"
#include "profile/tables.h"

const unsigned graph_shades[2] = {1, 5};

const struct graph_key graph_kind_keys[] = {
    {"own", "Own code"}, {"sdk", "SDK and libraries"}, {"host", "Host functions"}, {"builtin", "Built-in work"}, {0}};
const struct graph_key graph_change_keys[] = {
    {"dearer3", "Dearer"}, {"same", "Unchanged"}, {"cheaper3", "Cheaper"}, {0}};

static struct place copy_place(struct tables *tables, const struct profile *from, struct place place) {
    if (place.file != PROFILE_NONE)
        place.file = tables_file(tables, from->files.items[place.file].path, from->files.items[place.file].own);
    return place;
}

static void copy_stacks(struct tables *tables, const struct profile *from, bool with_costs) {
    uint32_t *functions = ARENA_ARRAY(&tables->scratch, uint32_t, from->functions.len);
    for (size_t i = 0; i < from->functions.len; i++) {
        const struct profile_function *function = &from->functions.items[i];
        functions[i] =
            tables_function(tables, function->name, function->kind, copy_place(tables, from, function->place));
    }
    uint32_t *stacks = ARENA_ARRAY(&tables->scratch, uint32_t, from->stacks.len);
    for (size_t i = 0; i < from->stacks.len; i++) {
        const struct profile_stack *stack = &from->stacks.items[i];
        if (i != PROFILE_ROOT)
            stacks[i] = tables_stack(tables, stacks[stack->parent], functions[stack->function],
                                     copy_place(tables, from, stack->place), false);
        if (with_costs)
            cost_add(&tables->profile->stacks.items[stacks[i]].self, &stack->self);
    }
}

static const struct profile *union_of(const struct profile *before, const struct profile *after, bool costs_before,
                                      struct arena *arena) {
    struct tables tables;
    tables_begin(&tables, arena);
    copy_stacks(&tables, after, !costs_before);
    copy_stacks(&tables, before, costs_before);
    tables_summarise(&tables);
    memcpy(tables.profile->resources, after->resources, sizeof after->resources);
    tables.profile->gaps = costs_before ? before->gaps : after->gaps;
    return tables_end(&tables);
}

static void add_alerts(struct graph *graph, const struct profile *profile, const char *call, struct arena *arena) {
    if (profile->refusal)
        LIST_PUSH(arena, &graph->alerts, arena_printf(arena, "%s would not pass. %s.", call, profile->refusal));
    if (profile->cause)
        LIST_PUSH(arena, &graph->alerts,
                  arena_printf(arena, "%s failed, so its costs are those up to the failure: %s", call, profile->cause));
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        const struct profile_resource *resource = &profile->resources[id];
        if (resource->needed)
            LIST_PUSH(arena, &graph->alerts,
                      arena_printf(arena, "%s is over the network's limit of %s %s: it needs %s%s.", call,
                                   figure_count(resource->limit).text, resource_table[id].label,
                                   profile->answer.ok ? "" : "at least ", figure_count(resource->needed).text));
    }
}

static bool assumes(const struct profile *profile, const char *text) {
    for (size_t i = 0; i < profile->assumptions.len; i++)
        if (strcmp(profile->assumptions.items[i], text) == 0)
            return true;
    return false;
}

struct graph graph_of_profile(const struct profile *profile, struct arena *arena) {
    struct graph graph = {.title = profile->title, .profile = profile};
    add_alerts(&graph, profile, "The call", arena);
    for (size_t i = 0; i < profile->assumptions.len; i++)
        LIST_PUSH(arena, &graph.assumptions, profile->assumptions.items[i]);
    return graph;
}

struct graph graph_of_comparison(const struct page_comparison *comparison, struct arena *arena) {
    const struct profile *before = comparison->before, *after = comparison->after;
    const char *from = before->title ? before->title : "before", *to = after->title ? after->title : "after";
    struct graph graph = {.title = strcmp(from, to) ? arena_printf(arena, "%s \u2192 %s", from, to) : to,
                          .profile = union_of(before, after, false, arena),
                          .before = union_of(before, after, true, arena)};
    add_alerts(&graph, after, "The second call", arena);
    add_alerts(&graph, before, "The first call", arena);
    for (size_t i = 0; i < comparison->note_count; i++)
        LIST_PUSH(arena, &graph.assumptions, comparison->notes[i]);
    for (size_t i = 0; i < before->assumptions.len; i++)
        if (!assumes(after, before->assumptions.items[i]))
            LIST_PUSH(arena, &graph.assumptions, arena_printf(arena, "Before: %s", before->assumptions.items[i]));
    for (size_t i = 0; i < after->assumptions.len; i++) {
        const char *text = after->assumptions.items[i];
        LIST_PUSH(arena, &graph.assumptions, assumes(before, text) ? text : arena_printf(arena, "After: %s", text));
    }
    return graph;
}

/* The metric of memory sums all that was allocated, and its limit is on the peak. A deployment sums two transactions.
 */
uint64_t graph_limit(const struct graph *graph, enum metric metric) {
    enum resource resource = metric_table[metric].resource;
    bool applies = resource != RESOURCE_COUNT && metric != METRIC_MEMORY && !graph->profile->deployment;
    return !applies ? 0 : graph->profile->resources[resource].limit;
}

static bool is_wanted(enum metric metric, enum metric only) {
    return only == METRIC_COUNT || metric == only;
}

void graph_put_metrics(struct json_writer *json, enum metric only) {
    json_begin_array(json);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_info *info = &metric_table[metric];
        if (!is_wanted(metric, only))
            continue;
        json_begin_object(json);
        json_put_text(json_key(json, "name"), info->name);
        json_put_text(json_key(json, "label"), info->label);
        json_put_text(json_key(json, "unit"), info->unit);
        json_put_text(json_key(json, "resource"),
                      info->resource == RESOURCE_COUNT ? NULL : resource_table[info->resource].key);
        json_end_object(json);
    }
    json_end_array(json);
}

void graph_put_cost(struct json_writer *json, const struct cost *cost, enum metric only) {
    json_begin_object(json);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (cost->of[metric] && is_wanted(metric, only))
            json_put_u64(json_key(json, metric_table[metric].name), cost->of[metric]);
    json_end_object(json);
}

void graph_put_lower_bounds(struct json_writer *json, const struct profile *profile) {
    json_begin_array(json);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (profile_gap(profile, metric))
            json_put_text(json, metric_table[metric].name);
    json_end_array(json);
}

static void put_limits(struct json_writer *json, const struct graph *graph) {
    json_begin_object(json);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (graph_limit(graph, metric))
            json_put_u64(json_key(json, resource_table[metric_table[metric].resource].key), graph_limit(graph, metric));
    json_end_object(json);
}

static void put_functions(struct json_writer *json, const struct profile *profile) {
    json_begin_array(json);
    for (size_t i = 0; i < profile->functions.len; i++) {
        json_begin_object(json);
        json_put_text(json_key(json, "name"), profile->functions.items[i].name);
        json_put_text(json_key(json, "kind"), work_kind_names[profile->functions.items[i].kind]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_stacks(struct json_writer *json, const struct graph *graph, enum metric only) {
    const struct profile *profile = graph->profile;
    json_begin_array(json);
    for (size_t i = 0; i < profile->stacks.len; i++) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        json_begin_object(json);
        if (i != PROFILE_ROOT)
            json_put_u64(json_key(json, "parent"), stack->parent);
        json_put_u64(json_key(json, "function"), stack->function);
        if (stack->place.file != PROFILE_NONE)
            json_put_text(json_key(json, "file"), profile->files.items[stack->place.file].path);
        if (stack->place.line)
            json_put_u64(json_key(json, "line"), stack->place.line);
        graph_put_cost(json_key(json, "self"), &stack->self, only);
        if (graph->before)
            graph_put_cost(json_key(json, "before"), &graph->before->stacks.items[i].self, only);
        json_end_object(json);
    }
    json_end_array(json);
}

void graph_put(struct json_writer *json, const struct graph *graph, enum metric only) {
    json_begin_object(json);
    json_put_text(json_key(json, "title"), graph->title);
    graph_put_lower_bounds(json_key(json, "lower_bounds"), graph->profile);
    if (graph->before)
        graph_put_lower_bounds(json_key(json, "lower_bounds_before"), graph->before);
    json_put_texts(json_key(json, "alerts"), graph->alerts.items, graph->alerts.len);
    json_put_texts(json_key(json, "assumptions"), graph->assumptions.items, graph->assumptions.len);
    graph_put_metrics(json_key(json, "metrics"), only);
    put_limits(json_key(json, "limits"), graph);
    put_functions(json_key(json, "functions"), graph->profile);
    put_stacks(json_key(json, "stacks"), graph, only);
    json_end_object(json);
}

static void put_keys(struct json_writer *json, const struct graph_key *keys) {
    json_begin_object(json);
    for (const struct graph_key *key = keys; key->class_name; key++)
        json_put_text(json_key(json, key->class_name), key->label);
    json_end_object(json);
}

void graph_put_style(struct json_writer *json) {
    json_begin_object(json);
    json_put_u64(json_key(json, "row"), GRAPH_ROW);
    json_put_u64(json_key(json, "padding"), GRAPH_PADDING);
    json_put_u64(json_key(json, "letter"), GRAPH_LETTER);
    json_begin_array(json_key(json, "shades"));
    for (size_t i = 0; i < COUNT_OF(graph_shades); i++)
        json_put_u64(json, graph_shades[i]);
    json_end_array(json);
    put_keys(json_key(json, "kinds"), graph_kind_keys);
    put_keys(json_key(json, "changes"), graph_change_keys);
    json_end_object(json);
}
