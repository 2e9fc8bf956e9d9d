/* recording.c: reads and writes recording.json, and lists the journals. */
#include "suite/recording.h"

#include "base/file.h"
#include "base/text.h"
#include "suite/journal.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { RECORDING_SCHEMA = 1, RECORDING_LIMIT = 16 << 20 };

static const char *index_path(struct arena *arena, const char *folder) {
    return arena_printf(arena, "%s/recording.json", folder);
}

/* Journals. */

static bool list_journals(struct arena *arena, const char *folder, word_list *paths, struct error *error) {
    DIR *entries = opendir(folder);
    if (!entries)
        return error_set(error, "%s: %s", folder, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *extension = strrchr(entry->d_name, '.');
        if (extension && strcmp(extension, ".journal") == 0)
            LIST_PUSH(arena, paths, arena_printf(arena, "%s/%s", folder, entry->d_name));
    }
    closedir(entries);
    return true;
}

bool recording_clear(struct arena *arena, const char *folder, struct error *error) {
    word_list paths = {0};
    LIST_PUSH(arena, &paths, index_path(arena, folder));
    if (!file_make_folder(folder, error) || !list_journals(arena, folder, &paths, error))
        return false;
    for (size_t i = 0; i < paths.len; i++)
        if (unlink(paths.items[i]) != 0 && errno != ENOENT)
            return error_set(error, "%s: %s", paths.items[i], strerror(errno));
    return true;
}

void recording_withdraw(const struct suite_recording *recording) {
    unlink(index_path(recording->arena, recording->folder));
}

static bool is_same_name(const char *package, const char *program) {
    while (*package && (*package == *program || (*package == '-' && *program == '_')))
        package++, program++;
    return *package == *program;
}

const char *test_full_name(struct arena *arena, const struct test_journal *journal) {
    char *name = is_same_name(journal->package, journal->program)
                     ? arena_printf(arena, "%s::%s", journal->package, journal->test)
                     : arena_printf(arena, "%s::%s::%s", journal->package, journal->program, journal->test);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(":-", *at) && !(*at & 0x80))
            *at = '_';
    return name;
}

struct named_journal {
    const char *name, *path;
};

/* Threads of one name stay in the order in which they began: their paths end in a count. */
static int by_name(const void *left, const void *right) {
    const struct named_journal *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    order = order ? order : ORDER(strlen(a->path), strlen(b->path));
    return order ? order : strcmp(a->path, b->path);
}

bool recording_find_journals(struct suite_recording *recording, struct error *error) {
    struct arena *arena = recording->arena;
    word_list *paths = &recording->journals;
    *paths = (word_list){0};
    if (!list_journals(arena, recording->folder, paths, error))
        return false;
    struct named_journal *named = ARENA_ARRAY(arena, struct named_journal, paths->len);
    for (size_t i = 0; i < paths->len; i++) {
        struct test_journal journal;
        bool opened = test_journal_open(&journal, paths->items[i], arena, error);
        if (!test_journal_close(&journal, error) || !opened)
            return false;
        named[i] = (struct named_journal){test_full_name(arena, &journal), paths->items[i]};
    }
    qsort(named, paths->len, sizeof *named, by_name);
    for (size_t i = 0; i < paths->len; i++)
        paths->items[i] = named[i].path;
    return true;
}

/* recording.json. */

static void put_contract(struct json_writer *json, const struct suite_contract *contract) {
    json_begin_object(json);
    json_put_text(json_key(json, "name"), contract->name);
    json_put_text(json_key(json, "code"), contract->code);
    json_put_text(json_key(json, "fault"), contract->fault);
    json_put_bool(json_key(json, "optimised"), contract->is_optimised);
    json_put_bool(json_key(json, "chosen"), contract->is_chosen);
    json_put_texts(json_key(json, "types"), contract->types.items, contract->types.len);
    json_put_texts(json_key(json, "builds"), contract->builds.items, contract->builds.len);
    json_end_object(json);
}

bool recording_save(const struct suite_recording *recording, struct error *error) {
    struct buf text = {0};
    struct json_writer *json = &(struct json_writer){.out = &text, .pretty = true};
    json_begin_object(json);
    json_put_u64(json_key(json, "schema"), RECORDING_SCHEMA);
    json_put_text(json_key(json, "title"), recording->title);
    json_put_text(json_key(json, "request"), recording->request);
    json_put_bool(json_key(json, "tests_passed"), recording->tests_passed);
    json_put_bool(json_key(json, "is_partial"), recording->is_partial);
    json_begin_array(json_key(json, "contracts"));
    for (size_t i = 0; i < recording->contracts.len; i++)
        put_contract(json, &recording->contracts.items[i]);
    json_end_array(json);
    json_begin_object(json_key(json, "others"));
    for (size_t i = 0; i < recording->others.len; i++)
        json_put_text(json_key(json, recording->others.items[i].hash), recording->others.items[i].name);
    json_end_object(json);
    json_end_object(json);
    buf_put_byte(&text, '\n');
    return file_write(index_path(recording->arena, recording->folder), buf_finish(&text, recording->arena), error);
}

static const char *text_at(struct arena *arena, const struct json *object, const char *key) {
    return text_safe(arena, json_text(json_get(object, key)));
}

static word_list texts_at(struct arena *arena, const struct json *object, const char *key) {
    word_list texts = {0};
    JSON_EACH(item, json_get(object, key))
        LIST_PUSH(arena, &texts, arena_text(arena, json_text(item)));
    return texts;
}

static struct suite_contract read_contract(const struct suite_recording *recording, const struct json *json) {
    struct arena *arena = recording->arena;
    struct suite_contract contract = {.name = text_at(arena, json, "name"),
                                      .is_optimised = json_is(json_get(json, "optimised"), JSON_TRUE),
                                      .is_chosen = json_is(json_get(json, "chosen"), JSON_TRUE),
                                      .types = texts_at(arena, json, "types"),
                                      .builds = texts_at(arena, json, "builds")};
    const struct json *code = json_get(json, "code");
    if (!json_is(code, JSON_STRING))
        contract.fault = text_at(arena, json, "fault");
    else if (span_starts_with(code->text, "/"))
        contract.code = arena_text(arena, code->text);
    else
        contract.code = arena_printf(arena, "%s/%.*s", recording->folder, SPAN_ARGS(code->text));
    return contract;
}

bool recording_load(struct suite_recording *recording, struct arena *arena, const char *folder, struct error *error) {
    const char *path = index_path(arena, folder);
    struct span text;
    if (!file_read_text(arena, path, RECORDING_LIMIT, &text, error))
        return false;
    const struct json *json = json_parse(arena, text, error);
    uint64_t schema;
    if (!json)
        return error_prefix(error, "%s", path);
    if (!json_to_u64(json_get(json, "schema"), &schema) || schema != RECORDING_SCHEMA)
        return error_set(error, "%s is not a recording of this version of the profiler; run the tests again", path);
    *recording = (struct suite_recording){arena,
                                          folder,
                                          text_at(arena, json, "title"),
                                          arena_text(arena, json_text(json_get(json, "request"))),
                                          .tests_passed = json_is(json_get(json, "tests_passed"), JSON_TRUE),
                                          .is_partial = json_is(json_get(json, "is_partial"), JSON_TRUE)};
    JSON_EACH(contract, json_get(json, "contracts"))
        LIST_PUSH(arena, &recording->contracts, read_contract(recording, contract));
    JSON_EACH(other, json_get(json, "others"))
        LIST_PUSH(arena, &recording->others,
                  (struct foreign_code){text_safe(arena, json_text(other)), arena_text(arena, other->key)});
    return recording_find_journals(recording, error);
}

const struct suite_contract *recording_contract_of(const struct suite_recording *recording, struct span type) {
    for (const struct suite_contract *at = recording->contracts.items; at < LIST_END(recording->contracts); at++)
        for (size_t i = 0; i < at->types.len; i++)
            if (span_is(type, at->types.items[i]))
                return at;
    return NULL;
}

bool recording_is_optimised(const struct suite_recording *recording) {
    for (const struct suite_contract *at = recording->contracts.items; at < LIST_END(recording->contracts); at++)
        if (at->code && !at->is_optimised)
            return false;
    return true;
}
