/* saved.c: builds a profile's tables from folded stacks or from JSON. */
#include "regress/saved.h"

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "out/format.h"
#include "profile/tables.h"

#include <ctype.h>

/* What each name that ends a stack has in all. */
struct leaves {
    struct arena arena;
    struct intern names;
    LIST(uint64_t) counts;
};

struct loader {
    struct tables tables;
    struct cost sum;
    struct arena row;      /* for the one at hand */
    struct leaves *leaves; /* null, or where to sum them */
    struct error *error;
};

static bool add_cost(struct loader *loader, uint32_t stack, enum metric metric, uint64_t amount) {
    if (amount > INT64_MAX - loader->sum.of[metric])
        return error_set(loader->error, "the counts add up to more than 63 bits hold");
    loader->sum.of[metric] += amount;
    loader->tables.profile->stacks.items[stack].self.of[metric] += amount;
    return true;
}

/* Folded stacks */

static enum work_kind kind_of_name(struct span name) {
    if (span_starts_with(name, "["))
        return span_starts_with(name, "[host] ") ? WORK_HOST : WORK_BUILTIN;
    return span_starts_with(name, "soroban_sdk::") || span_starts_with(name, "core::") ? WORK_SDK : WORK_OWN;
}

static void add_leaf(struct leaves *leaves, struct span name, uint64_t count) {
    uint32_t number = intern_add(&leaves->names, &leaves->arena, name);
    if (number == leaves->counts.len)
        LIST_PUSH(&leaves->arena, &leaves->counts, 0);
    leaves->counts.items[number] += count;
}

static bool read_folded_line(struct loader *loader, struct span line, struct folding folding) {
    struct tables *tables = &loader->tables;
    size_t digits = line.len;
    while (digits && !isblank(line.data[digits - 1]))
        digits--;
    uint64_t count;
    if (!digits || !text_to_u64(span_slice(line, digits, line.len), &count))
        return error_set(loader->error,
                         "`%s` is not a folded stack, such as `root;main;work 120`, nor the start of JSON",
                         text_excerpt(&tables->scratch, line));
    uint32_t stack = PROFILE_ROOT;
    struct span leaf = span_of_text("root");
    for (size_t start = 0, end; start < digits; start = end + 1) {
        for (end = start; end < digits && line.data[end] != ';';)
            end++;
        struct span name = text_trim(span_slice(line, start, end));
        if (!start && span_is(name, FOLDED_BOUND_ROOT)) {
            if (profile_is_complete(tables->profile))
                LIST_PUSH(tables->arena, &tables->profile->gaps, (struct gap){"Some work was not priced.", false});
            continue;
        }
        if (folding.only_leaves) {
            leaf = name;
            continue;
        }
        uint32_t function = intern_find(&tables->functions, name);
        if (!start && function == PROFILE_ROOT)
            continue;
        if (function == INTERN_ABSENT || function == PROFILE_ROOT) /* further up, `root` is a contract's function */
            function = tables_function(tables, arena_text(&tables->scratch, name), kind_of_name(name), NO_PLACE);
        stack = tables_stack(tables, stack, function, NO_PLACE, false);
    }
    if (loader->leaves && count)
        add_leaf(loader->leaves, leaf, count);
    return add_cost(loader, stack, folding.metric, count);
}

static struct profile *read_folded(struct span text, struct folding folding, struct leaves *leaves, struct arena *arena,
                                   struct error *error) {
    struct loader loader = {.leaves = leaves, .error = error};
    tables_begin(&loader.tables, arena);
    bool ok = true;
    for (size_t number = 1; ok && text.len; number++) {
        struct span line = text_trim(text_take_line(&text));
        ok = !line.len || line.data[0] == '#' || read_folded_line(&loader, line, folding) ||
             error_prefix(error, "line %zu", number);
    }
    tables_summarise(&loader.tables);
    struct profile *profile = tables_end(&loader.tables);
    profile->answer.ok = true; /* the format cannot say otherwise */
    return ok ? profile : NULL;
}

const struct profile *saved_as_folded(const struct profile *profile, struct folding folding, struct arena *arena) {
    struct buf text = {0};
    folded_write(&text, profile, &(struct format_options){.metric = folding.metric});
    struct profile *folded = read_folded(buf_span(&text), folding, NULL, arena, &(struct error){{0}});
    folded->title = profile->title;
    buf_free(&text);
    return folded;
}

/* JSON */

static uint64_t number_or_zero(const struct json *json) {
    uint64_t number;
    return json && json_to_u64(json, &number) ? number : 0;
}

static const char *string_of(struct loader *loader, const struct json *object, const char *key) {
    return arena_text(&loader->row, json_text(json_get(object, key)));
}

static struct place read_place(struct loader *loader, const struct json *row, bool own) {
    if (!json_is(json_get(row, "file"), JSON_STRING))
        return NO_PLACE;
    return (struct place){tables_file(&loader->tables, string_of(loader, row, "file"), own),
                          (uint32_t)number_or_zero(json_get(row, "line"))};
}

static uint32_t read_function(struct loader *loader, const struct json *row) {
    enum work_kind kind = WORK_KIND_COUNT - 1;
    while (kind != WORK_OWN && !span_is(json_text(json_get(row, "kind")), work_kind_names[kind]))
        kind--;
    uint32_t function = tables_function(&loader->tables, string_of(loader, row, "name"), kind,
                                        read_place(loader, row, kind == WORK_OWN));
    loader->tables.profile->functions.items[function].calls = number_or_zero(json_get(row, "calls"));
    return function;
}

/* The profile's rows for those of one of the document's lists. */
typedef LIST(uint32_t) row_numbers;

static bool read_index(struct loader *loader, const struct json *row, const char *key, const row_numbers *rows,
                       uint32_t *found) {
    uint64_t index;
    if (!json_get(row, key) || !json_to_u64(json_get(row, key), &index) || index >= rows->len)
        return error_set(loader->error, "`%s` is not the index of an earlier row", key);
    *found = rows->items[index];
    return true;
}

static bool read_stack(struct loader *loader, const struct json *row, const row_numbers *functions,
                       row_numbers *stacks) {
    uint32_t stack = PROFILE_ROOT, function = PROFILE_ROOT;
    if (stacks->len) {
        if (!read_index(loader, row, "parent", stacks, &stack) ||
            !read_index(loader, row, "function", functions, &function))
            return false;
        bool own = loader->tables.profile->functions.items[function].kind == WORK_OWN;
        stack = tables_stack(&loader->tables, stack, function, read_place(loader, row, own), false);
    }
    LIST_PUSH(&loader->tables.scratch, stacks, stack);
    JSON_EACH(figure, json_get(row, "self")) {
        enum metric metric = metric_named(figure->key);
        uint64_t amount;
        if (!json_to_u64(figure, &amount))
            return error_set(loader->error, "%s is not a cost", json_describe(&loader->tables.scratch, figure));
        if (metric != METRIC_COUNT && !add_cost(loader, stack, metric, amount))
            return false;
    }
    return true;
}

static void read_source(struct loader *loader, const struct json *source) {
    struct profile *profile = loader->tables.profile;
    uint32_t file = intern_find(&loader->tables.files, json_text(json_get(source, "file")));
    if (file == INTERN_ABSENT || !json_is(json_get(source, "text"), JSON_STRING))
        return;
    struct buf text = {0};
    for (struct span rest = json_text(json_get(source, "text")); rest.len; buf_put_byte(&text, '\n'))
        text_put_safe(&text, text_trim(text_take_line(&rest)));
    profile->files.items[file].text = (const char *)buf_finish(&text, loader->tables.arena).data;
    bool is_newer = span_is(json_text(json_get(source, "state")), file_state_names[FILE_NEWER]);
    profile->files.items[file].state = is_newer ? FILE_NEWER : FILE_READ;
}

/* The tables are most of a file, so they are read a row at a time. Their order here is that of their references. */
enum table { FUNCTIONS, STACKS, LINES, SOURCES, TIMELINE, TRACE, ENTRIES, HOST_FUNCTIONS, TABLE_COUNT };

static const char *const table_keys[TABLE_COUNT] = {"functions", "stacks", "lines",   "sources",
                                                    "timeline",  "trace",  "entries", "host_functions"};

static bool read_line(struct loader *loader, const struct json *row, const row_numbers *functions) {
    uint32_t function = PROFILE_ROOT;
    if (!read_index(loader, row, "function", functions, &function))
        return false;
    uint32_t line = tables_line(&loader->tables, function, read_place(loader, row, true));
    if (line != PROFILE_NONE)
        loader->tables.profile->lines.items[line].hits = number_or_zero(json_get(row, "hits"));
    return true;
}

static bool read_tables(struct loader *loader, const struct span tables[TABLE_COUNT]) {
    row_numbers functions = {0}, stacks = {0};
    for (enum table table = 0; table <= SOURCES; table++) {
        struct json_reader reader = json_reader_of(&loader->row, tables[table]);
        size_t index = 0;
        for (bool more = tables[table].len && json_open(&reader, JSON_ARRAY); more;
             more = json_next(&reader, JSON_ARRAY), index++) {
            arena_free(&loader->row);
            const struct json *row = json_read(&reader);
            if (!row)
                return json_finish(&reader, loader->error);
            if (table == FUNCTIONS)
                LIST_PUSH(&loader->tables.scratch, &functions, read_function(loader, row));
            else if (table == SOURCES)
                read_source(loader, row);
            else if (!(table == STACKS ? read_stack(loader, row, &functions, &stacks)
                                       : read_line(loader, row, &functions)))
                return error_prefix(loader->error, ".%s[%zu]", table_keys[table], index);
        }
    }
    tables_summarise(&loader->tables);
    return true;
}

/* Gives the text of each table, and a tree of the other members. */
static const struct json *split_document(struct span text, struct span tables[TABLE_COUNT], struct arena *arena,
                                         struct error *error) {
    struct json *document = ARENA_NEW(arena, struct json), **link = &document->first;
    struct json_reader reader = json_reader_of(arena, text);
    document->kind = JSON_OBJECT;
    if (json_peek(&reader) != JSON_OBJECT)
        return document;
    for (bool more = json_open(&reader, JSON_OBJECT); more; more = json_next(&reader, JSON_OBJECT)) {
        struct span key = json_read_key(&reader);
        enum table table = 0;
        while (table < TABLE_COUNT && !span_is(key, table_keys[table]))
            table++;
        if (table < TABLE_COUNT && json_peek(&reader) == JSON_ARRAY) {
            tables[table] = json_skip(&reader);
        } else if ((*link = json_read(&reader))) {
            (*link)->key = key;
            link = &(*link)->next;
        }
    }
    return json_finish(&reader, error) ? document : NULL;
}

static const char *text_or_null(const struct json *json, struct arena *arena) {
    return json_is(json, JSON_STRING) ? text_safe(arena, json->text) : NULL;
}

/* What the call gave, and how it stood to the limits. */
static void read_ending(struct profile *profile, const struct json *document, struct arena *arena) {
    profile->answer.result_xdr = text_or_null(json_get(document, "result_xdr"), arena);
    profile->result.text = text_or_null(json_get(document, "result_text"), arena);
    profile->refusal = text_or_null(json_get(document, "refusal"), arena);
    profile->settings_name = text_or_null(json_get(document, "settings"), arena);
    profile->cause = profile->answer.ok ? NULL : text_safe(arena, json_text(json_get(document, "cause")));
    JSON_EACH(event, json_get(document, "events_xdr"))
        LIST_PUSH(arena, &profile->answer.events_xdr, text_safe(arena, json_text(event)));
    JSON_EACH(line, json_get(document, "assumptions"))
        LIST_PUSH(arena, &profile->assumptions, text_safe(arena, json_text(line)));
    JSON_EACH(name, json_get(document, "lower_bounds"))
        LIST_PUSH(arena, &profile->gaps,
                  (struct gap){"Some work was not priced.", metric_named(json_text(name)) == METRIC_FEE});
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        struct profile_resource *resource = &profile->resources[id];
        const char *key = resource_table[id].key;
        *resource = (struct profile_resource){.used = number_or_zero(json_get(json_get(document, "resources"), key)),
                                              .limit = number_or_zero(json_get(json_get(document, "limits"), key)),
                                              .place = NO_PLACE};
        JSON_EACH(exceeded, json_get(document, "limits_exceeded"))
            if (span_is(json_text(json_get(exceeded, "resource")), key))
                resource->needed = number_or_zero(json_get(exceeded, "used"));
    }
}

static const struct profile *read_json(struct span text, struct arena *arena, struct error *error) {
    struct span tables[TABLE_COUNT] = {0};
    const struct json *document = split_document(text, tables, arena, error);
    if (!document)
        return NULL;
    uint64_t schema = number_or_zero(json_get(document, "schema"));
    if (schema > JSON_SCHEMA || !schema || !tables[STACKS].len) {
        error_set(error, schema > JSON_SCHEMA
                             ? "a later release wrote this profile: install a newer one"
                             : "this JSON is not a profile, as `-o FILE.json` writes one of a call or a run");
        return NULL;
    }
    struct loader loader = {.error = error};
    tables_begin(&loader.tables, arena);
    bool ok = read_tables(&loader, tables);
    arena_free(&loader.row);
    struct profile *profile = tables_end(&loader.tables);
    profile->title = text_safe(arena, json_text(json_get(document, "title")));
    profile->answer.mem = number_or_zero(json_get(document, "mem"));
    profile->answer.ok = !json_is(json_get(document, "ok"), JSON_FALSE);
    read_ending(profile, document, arena);
    return ok ? profile : NULL;
}

/* The JSON of a run has only objects, and that of one profile starts with its schema. */
static bool find_steps(struct saved *saved, struct span text, struct arena *arena, struct error *error) {
    struct json_reader reader = json_reader_of(arena, text);
    bool has_steps = json_peek(&reader) == JSON_OBJECT;
    if (!has_steps)
        json_skip(&reader);
    for (bool more = has_steps && json_open(&reader, JSON_OBJECT); more; more = json_next(&reader, JSON_OBJECT)) {
        struct span key = json_read_key(&reader);
        has_steps &= json_peek(&reader) == JSON_OBJECT;
        struct span value = json_skip(&reader);
        if (has_steps) {
            set_add(&saved->steps, arena_text(arena, key), NULL, arena);
            LIST_PUSH(arena, &saved->texts, value);
        }
    }
    if (!has_steps) {
        saved->steps = (struct profile_set){0};
        saved->texts.len = 0;
    }
    return json_finish(&reader, error);
}

/* A folded stack may start with a bracket or a brace too, but then no quote or further bracket follows. */
static bool looks_like_json(struct span text) {
    struct span rest = text_trim(span_slice(text, 1, text.len));
    return (text.data[0] == '{' || text.data[0] == '[') && (!rest.len || strchr("\"{}[]", rest.data[0]));
}

bool saved_open(struct saved *saved, const char *path, struct arena *arena, struct error *error) {
    struct span text;
    *saved = (struct saved){.name = file_name(path)};
    if (!file_read_text(arena, path, SAVED_SIZE_LIMIT, &text, error))
        return false;
    saved->is_folded = !text_trim(text).len || !looks_like_json(text_trim(text));
    if (!saved->is_folded && !find_steps(saved, text, arena, error))
        return error_prefix(error, "%s", saved->name);
    if (!saved->texts.len) {
        set_add(&saved->steps, NULL, NULL, arena);
        LIST_PUSH(arena, &saved->texts, text);
    }
    return true;
}

const struct profile *saved_read(const struct saved *saved, const struct named_profile *step, struct folding folding,
                                 struct arena *arena, struct error *error) {
    struct span text = saved->texts.items[step - saved->steps.all.items];
    struct profile *folded = saved->is_folded ? read_folded(text, folding, NULL, arena, error) : NULL;
    if (folded)
        folded->title = text_safe(arena, span_of_text(saved->name));
    const struct profile *profile = saved->is_folded ? folded : read_json(text, arena, error);
    if (!profile)
        error_prefix(error, "%s%s%s", saved->name, step->name ? ": " : "", step->name ? step->name : "");
    return profile;
}

const struct breakdown *saved_leaves(const struct saved *saved, const struct named_profile *step,
                                     struct folding folding, struct arena *arena) {
    struct leaves leaves = {0};
    struct buf folded = {0};
    struct span text = saved->texts.items[step - saved->steps.all.items];
    struct error none;
    if (!saved->is_folded)
        folded_write(&folded, read_json(text, &leaves.arena, &none),
                     &(struct format_options){.metric = folding.metric});
    text = saved->is_folded ? text : buf_span(&folded);
    struct breakdown *breakdown = breakdown_of(read_folded(text, folding, &leaves, arena, &none), "", arena);
    size_t count = breakdown->rows.len = breakdown->rows.capacity = leaves.counts.len;
    breakdown->rows.items = ARENA_ARRAY(arena, struct row, count);
    for (size_t i = 0; i < count; i++) {
        struct profile_function leaf = {.name = text_safe(&leaves.arena, leaves.names.keys.items[i])};
        leaf.calls = strcmp(leaf.name, "root") == 0;
        breakdown->rows.items[i].cost.of[folding.metric] = leaf.self.of[folding.metric] = leaves.counts.items[i];
        row_name_function(&breakdown->rows.items[i], &leaf, arena);
    }
    buf_free(&folded);
    arena_free(&leaves.arena);
    breakdown_sort(breakdown);
    return breakdown;
}
