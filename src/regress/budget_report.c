/* budget_report.c: gathers the failed rows of a report by function, and those of a test run by test. */
#include "regress/budget_report.h"

#include "base/intern.h"
#include "base/json.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const struct budget_metric metrics[] = {
    {"CPU Instructions", "cpu_instructions", "CPU instruction cost ", RESOURCE_INSTRUCTIONS, METRIC_CPU},
    {"Memory Bytes", "memory_bytes", "Memory bytes cost ", RESOURCE_MEM_BYTES, METRIC_MEMORY},
    {"Read Bytes", "read_bytes", "Read bytes cost (memory proxy) ", RESOURCE_DISK_READ_BYTES, METRIC_READ_BYTES},
    {"Write Bytes", "write_bytes", "Write bytes cost (memory proxy) ", RESOURCE_WRITE_BYTES, METRIC_WRITE_BYTES},
    {"WASM Bytes", "wasm_bytes", NULL, RESOURCE_COUNT, METRIC_CPU},
};

struct reader {
    struct arena *arena;
    struct intern names;
    budget_failures all; /* numbered like the names; those that passed have no rows */
    struct error *error;
};

static struct budget_failure *entry_for(struct reader *reader, struct budget_failure entry) {
    const char *name = entry.test ? entry.test : arena_printf(reader->arena, "%s\n%s", entry.package, entry.function);
    uint32_t number = intern_add(&reader->names, reader->arena, span_of_text(name));
    if (number == reader->all.len)
        LIST_PUSH(reader->arena, &reader->all, entry);
    return &reader->all.items[number];
}

static bool add_row(struct reader *reader, struct span package, struct span function, struct span metric,
                    struct budget_row row, bool failed) {
    const char *label = arena_text(reader->arena, metric);
    const char *names[] = {arena_text(reader->arena, package), arena_text(reader->arena, function), label};
    if (failed && !error_refuse_secrets(names, COUNT_OF(names), reader->error))
        return false;
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        if (strcasecmp(label, metrics[i].label) == 0 || strcasecmp(label, metrics[i].key) == 0)
            row.metric = &metrics[i];
    if (!row.metric)
        return !failed || error_set(reader->error, "`%s` is not a known metric", text_excerpt(reader->arena, metric));
    struct budget_failure *entry =
        entry_for(reader, (struct budget_failure){.package = names[0], .function = names[1]});
    if (row.metric->resource == RESOURCE_COUNT)
        entry->wasm_size = row.value;
    if (failed)
        LIST_PUSH(reader->arena, &entry->rows, row);
    return true;
}

/* JSON */

/* A figure that went through a spreadsheet or a script may have become 920000.0 or 9.2e5. */
static bool read_number(const struct json *object, const char *key, uint64_t *number) {
    const struct json *json = json_get(object, key);
    if (json && json_to_u64(json, number))
        return true;
    if (!json_is(json, JSON_NUMBER))
        return false;
    char text[64];
    snprintf(text, sizeof text, "%.*s", SPAN_ARGS(json->text));
    double value = strtod(text, NULL);
    *number = value >= 0 && value < 0x1p63 ? (uint64_t)value : 0;
    return value >= 0 && value < 0x1p63;
}

static bool read_json(struct reader *reader, const struct json *document) {
    const struct json *regressions = json_get(document, "regressions"), *snapshots = json_get(document, "snapshots");
    const struct json *rows = regressions ? regressions : snapshots ? snapshots : document;
    if (!json_is(rows, JSON_ARRAY))
        return error_set(reader->error, "this JSON is not what `cargo budget-report --check --json` prints");
    bool is_judged = regressions || !rows->len;
    JSON_EACH(item, rows) {
        const struct json *package = json_get(item, "package"), *function = json_get(item, "function"),
                          *pass = json_get(item, "pass");
        struct budget_row row = {0};
        row.has_value = read_number(item, regressions ? "current" : "value", &row.value);
        row.has_limit = read_number(item, regressions ? "max_allowed" : "limit", &row.limit);
        is_judged |= json_is(pass, JSON_TRUE) || json_is(pass, JSON_FALSE);
        bool is_row = json_is(package, JSON_STRING) && json_is(function, JSON_STRING);
        if (!(is_row || error_set(reader->error, "a row of a budget report has a `package` and a `function`")) ||
            !add_row(reader, package->text, function->text, json_text(json_get(item, "metric")), row,
                     regressions || json_is(pass, JSON_FALSE)))
            return error_prefix(reader->error, "%s", json_path(reader->arena, document, item));
    }
    return is_judged || error_set(reader->error, "no row has a `pass`: give `cargo budget-report` its --check, and "
                                                 "budget.toml some limits");
}

/* Text */

/* Without the escapes that colour it. */
static const char *plain_line(struct buf *plain, struct span line) {
    plain->len = 0;
    for (size_t i = 0; i < line.len; i++) {
        if (line.data[i] != '\033') {
            buf_put_byte(plain, line.data[i]);
            continue;
        }
        while (i < line.len && !isalpha(line.data[i]))
            i++;
    }
    return buf_text(plain);
}

/* The number that follows `before`, with or without commas. */
static bool number_after(const char *line, const char *before, uint64_t *number) {
    const char *at = before ? strstr(line, before) : NULL;
    if (!at || !isdigit((uint8_t) * (at += strlen(before))))
        return false;
    for (*number = 0; isdigit((uint8_t)*at) || *at == ','; at++)
        if (*at != ',' &&
            (__builtin_mul_overflow(*number, 10, number) || __builtin_add_overflow(*number, *at - '0', number)))
            return false;
    return true;
}

/* PACKAGE::FUNCTION [METRIC] value=1,234 inst. limit=1,000 inst. FAIL */
static bool read_text_row(struct reader *reader, const char *line, bool *is_row) {
    const char *end = strstr(line, "] value="), *bracket = strstr(line, " ["), *start = bracket;
    while (start && start > line && start[-1] != ' ' && start[-1] != '\t')
        start--;
    const char *colons = start ? strstr(start, "::") : NULL;
    if (!end || !colons || colons > bracket || bracket > end)
        return true;
    struct budget_row row = {0};
    row.has_value = number_after(end, "value=", &row.value);
    row.has_limit = number_after(end, "limit=", &row.limit);
    *is_row = true;
    return add_row(reader, span_make(start, colons - start), span_make(colons + 2, bracket - colons - 2),
                   span_make(bracket + 2, end - bracket - 2), row, strstr(end, "FAIL"));
}

static bool read_text(struct reader *reader, struct span text) {
    struct buf plain = {0};
    const char *test = "a test";
    bool ok = true, is_known = false;
    while (ok && text.len) {
        const char *line = plain_line(&plain, text_take_line(&text)), *thread = strstr(line, "thread '");
        if (thread && strstr(thread, " panicked at ")) {
            thread += strlen("thread '");
            test = arena_text(reader->arena, span_make(thread, strcspn(thread, "'")));
        }
        is_known |= strstr(line, "test result: ") != NULL;
        ok = read_text_row(reader, line, &is_known);
        for (size_t i = 0; i < COUNT_OF(metrics); i++) {
            struct budget_row row = {&metrics[i], .has_value = true, .has_limit = true};
            if (!number_after(line, metrics[i].panic, &row.value) || !number_after(line, "exceeded limit ", &row.limit))
                continue;
            struct budget_failure *entry = entry_for(reader, (struct budget_failure){.test = test});
            LIST_PUSH(reader->arena, &entry->rows, row);
            is_known = true;
        }
    }
    buf_free(&plain);
    return ok && (is_known || error_set(reader->error, "this is neither what `cargo budget-report --check --json` "
                                                       "prints, nor the output of `cargo test`"));
}

/* Where the JSON starts: Cargo's own messages come before it when both streams were saved. */
static struct span json_part(struct span text) {
    for (struct span rest = text; rest.len;) {
        struct span from = rest, line = text_take_line(&rest), trimmed = text_trim(line);
        if (span_starts_with(line, "running "))
            break; /* what tests print is not the report */
        bool is_first = from.data == text.data;
        if (trimmed.len && (line.data[0] == '[' || line.data[0] == '{') &&
            (trimmed.len == 1 || (is_first && !isalnum(trimmed.data[1])) || strchr("{]\"", trimmed.data[1])))
            return from;
    }
    return span_make(NULL, 0);
}

bool budget_report_read(struct span text, budget_failures *failures, struct arena *arena, struct error *error) {
    struct reader reader = {.arena = arena, .error = error};
    struct span json = json_part(text_trim(text));
    if (!json.len && !read_text(&reader, text))
        return false;
    while (json.len) { /* the reports of several runs may follow each other */
        struct json_reader values = json_reader_of(arena, json);
        const struct json *document = json_read(&values);
        if (document ? !read_json(&reader, document) : !json_finish(&values, error))
            return false;
        json = json_part(text_trim(span_make(values.at, (size_t)(values.end - values.at))));
    }
    *failures = (budget_failures){0};
    for (size_t i = 0; i < reader.all.len; i++)
        if (reader.all.items[i].rows.len)
            LIST_PUSH(arena, failures, reader.all.items[i]);
    return true;
}

/* budget.toml */

static const char *word_of(const struct json *value, struct arena *arena) {
    if (json_is(value, JSON_STRING))
        return arena_text(arena, value->text);
    struct buf text = {0};
    json_put_tree(&(struct json_writer){.out = &text}, value);
    return (const char *)buf_finish(&text, arena).data;
}

/* {name, type, value} stands for --NAME VALUE. */
static bool read_typed_argument(const struct json *argument, struct budget_call *call, struct arena *arena,
                                struct error *error) {
    const struct json *name = json_get(argument, "name"), *value = json_get(argument, "value");
    bool is_generated = json_is(json_get(argument, "generate"), JSON_TRUE);
    if (!json_is(name, JSON_STRING) || (!value && !is_generated))
        return error_set(error, "an argument that is a table has a `name`, and a `value` or `generate = true`");
    const char *word = value ? word_of(value, arena) : arena_printf(arena, "generated_%s", word_of(name, arena));
    if (strncasecmp(arena_text(arena, json_text(json_get(argument, "type"))), "bytes", strlen("bytes")) == 0 &&
        strncasecmp(word, "0x", 2) == 0)
        word += 2;
    LIST_PUSH(arena, &call->words, arena_printf(arena, "--%s=%s", word_of(name, arena), word));
    return true;
}

bool budget_call_read(const struct json *config, const char *function, struct budget_call *call, struct arena *arena,
                      struct error *error) {
    const struct json *source = json_get(config, "source"),
                      *arguments = json_get(json_get(json_get(config, "functions"), function), "args");
    *call = (struct budget_call){.source = json_is(source, JSON_STRING) ? word_of(source, arena) : NULL};
    if (arguments && !json_is(arguments, JSON_ARRAY))
        return error_set(error, "`args` is a list, such as [\"--n\", \"10\"]");
    JSON_EACH(argument, arguments) {
        if (!json_is(argument, JSON_OBJECT))
            LIST_PUSH(arena, &call->words, word_of(argument, arena));
        else if (!read_typed_argument(argument, call, arena, error))
            return false;
    }
    return true;
}
