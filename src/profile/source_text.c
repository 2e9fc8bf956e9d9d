/* source_text.c: reads the user's source for the profiles that show it, each file once. */
#include "base/file.h"
#include "base/text.h"
#include "profile/builder.h"
#include "profile/routine.h"

/* Lines end in "\n" whatever they ended in, and all but tabs is made safe. */
static const char *clean_source(struct arena *arena, struct span text) {
    struct buf clean = {0};
    for (size_t start = 0, end; start < text.len; start = end + 1) {
        for (end = start; end < text.len && text.data[end] != '\n' && text.data[end] != '\t';)
            end++;
        bool ends_line = end == text.len || text.data[end] == '\n';
        text_put_safe(&clean, span_slice(text, start, end - (ends_line && end > start && text.data[end - 1] == '\r')));
        buf_put_byte(&clean, ends_line ? '\n' : '\t');
    }
    if (clean.len && clean.data[clean.len - 1] != '\n')
        buf_put_byte(&clean, '\n');
    return (const char *)buf_finish(&clean, arena).data;
}

/* Null if the file cannot be read. */
static const char *text_of(struct builder *builder, const char *path) {
    struct routine_cache *cache = builder->cache;
    uint32_t number = intern_add(&cache->paths, cache->arena, span_of_text(path));
    if (number == cache->texts.len) {
        struct span text;
        bool is_read = file_read_text(builder->scratch, path, SOURCE_SIZE_LIMIT, &text, &(struct error){{0}});
        LIST_PUSH(cache->arena, &cache->texts, is_read ? clean_source(cache->arena, text) : NULL);
    }
    return cache->texts.items[number];
}

void builder_read_sources(struct builder *builder) {
    for (struct profile_file *file = builder->profile->files.items; file < LIST_END(builder->profile->files); file++) {
        if (!file->own)
            continue;
        bool newer = false;
        const char *path = symbols_find_source(builder->input->symbols, file->path, &newer);
        const char *text = path ? text_of(builder, path) : NULL;
        file->text = text ? arena_text(builder->arena, span_of_text(text)) : NULL;
        file->state = !text ? FILE_MISSING : newer ? FILE_NEWER : FILE_READ;
    }
}
