/* json.c: questions about a tree of JSON values. */
#include "base/json.h"

#include "base/text.h"

enum { PATH_WIDTH = 200 }; /* more than any one step takes */

const struct json *json_get(const struct json *object, const char *key) {
    if (!json_is(object, JSON_OBJECT))
        return NULL;
    struct span wanted = span_of_text(key);
    JSON_EACH(member, object)
        if (span_equal(member->key, wanted))
            return member;
    return NULL;
}

const struct json *json_at(const struct json *array, size_t index) {
    const struct json *item = json_is(array, JSON_ARRAY) ? array->first : NULL;
    for (; item && index; index--)
        item = item->next;
    return item;
}

bool json_to_u64(const struct json *json, uint64_t *number) {
    return text_to_u64(json_text(json), number);
}

bool json_to_i64(const struct json *json, int64_t *number) {
    return text_to_i64(json_text(json), number);
}

const char *json_describe(struct arena *arena, const struct json *json) {
    if (!json)
        return "nothing";
    switch (json->kind) {
    case JSON_NULL: return "null";
    case JSON_FALSE: return "false";
    case JSON_TRUE: return "true";
    case JSON_NUMBER: return text_excerpt(arena, json->text);
    case JSON_STRING: return arena_printf(arena, "\"%s\"", text_excerpt(arena, json->text));
    case JSON_ARRAY: return json->len ? arena_printf(arena, "an array of %zu", json->len) : "an empty array";
    case JSON_OBJECT: break;
    }
    if (!json->first)
        return "an empty object";
    return arena_printf(arena, "{\"%s\": ...}", text_excerpt(arena, json->first->key));
}

const char *json_path(struct arena *arena, const struct json *from, const struct json *to) {
    struct buf path = {0};
    while (from != to && from->first) {
        size_t index = 0;
        const struct json *item = from->first;
        for (; item->next && item->next->source.data <= to->source.data; item = item->next)
            index++;
        if (from->kind == JSON_OBJECT)
            buf_printf(&path, ".%s", text_excerpt(arena, item->key));
        else
            buf_printf(&path, "[%zu]", index);
        from = item;
    }
    /* Of a long way, the end says the most. */
    struct span whole = buf_finish(&path, arena);
    return whole.len <= PATH_WIDTH
               ? (const char *)whole.data
               : arena_printf(arena, "...%s", strpbrk((const char *)whole.data + whole.len - PATH_WIDTH, ".["));
}

size_t json_line(struct span text, const struct json *json) {
    size_t line = 1;
    for (size_t i = 0; i < text.len && text.data + i != json->source.data; i++)
        line += text.data[i] == '\n';
    return line;
}
