/* file_read.c: reads files, pipes and gzip streams, up to a limit. */
#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#define ZLIB_CONST
#include <zlib.h>

enum { CHUNK = 64 << 10 };

const char *file_name(const char *path) {
    return strcmp(path, "-") == 0 ? "stdin" : path;
}

static bool too_large(size_t limit, struct error *error) {
    if (limit % (1 << 20))
        return error_set(error, "it is larger than the limit of %zu bytes", limit);
    return error_set(error, "it is larger than the limit of %zu MiB", limit >> 20);
}

/* For input whose size is not known beforehand. */
static bool read_stream(struct arena *arena, FILE *file, size_t limit, struct span *content, struct error *error) {
    struct buf data = {0};
    while (data.len <= limit && !feof(file) && !ferror(file)) {
        buf_reserve(&data, CHUNK);
        data.len += fread(data.data + data.len, 1, CHUNK, file);
    }
    bool ok = ferror(file) ? error_set(error, "%s", strerror(errno)) : data.len <= limit || too_large(limit, error);
    if (ok)
        *content = buf_finish(&data, arena);
    buf_free(&data);
    return ok;
}

static bool read_open_file(struct arena *arena, FILE *file, size_t limit, struct span *content, struct error *error) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0)
        return error_set(error, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return error_set(error, "it is a folder, not a file");
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return read_stream(arena, file, limit, content, error);
    if ((uintmax_t)status.st_size > limit)
        return too_large(limit, error);
    uint8_t *data = arena_alloc(arena, (size_t)status.st_size + 1);
    size_t len = fread(data, 1, (size_t)status.st_size, file);
    data[len] = '\0';
    *content = span_make(data, len);
    return !ferror(file) || error_set(error, "%s", strerror(errno));
}

bool file_read_raw(struct arena *arena, const char *path, size_t limit, struct span *content, struct error *error) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return error_set(error, "%s: %s", path, strerror(errno));
    file_note_use(path);
    if (file != stdin) /* it is read in large pieces, and a buffer would cost two more system calls */
        setvbuf(file, NULL, _IONBF, 0);
    bool ok = read_open_file(arena, file, limit, content, error);
    if (file != stdin)
        fclose(file);
    return ok || error_prefix(error, "%s", file_name(path));
}

static bool gunzip(struct arena *arena, size_t limit, struct span *content, struct error *error) {
    z_stream stream = {.next_in = content->data, .avail_in = (uInt)content->len};
    struct buf data = {0};
    int status = inflateInit2(&stream, 16 + MAX_WBITS);
    while (status == Z_OK && data.len <= limit) {
        stream.next_out = buf_extend(&data, CHUNK);
        stream.avail_out = CHUNK;
        status = inflate(&stream, Z_NO_FLUSH);
        data.len -= stream.avail_out;
        if (status == Z_STREAM_END && stream.avail_in) /* gzip files may be joined end to end */
            status = inflateReset(&stream);
    }
    inflateEnd(&stream);
    bool ok = data.len <= limit && status == Z_STREAM_END;
    if (ok)
        *content = buf_finish(&data, arena);
    else if (data.len > limit)
        too_large(limit, error);
    else
        error_set(error, "the gzip data is %s", status == Z_BUF_ERROR ? "cut short" : "damaged");
    buf_free(&data);
    return ok;
}

bool file_read(struct arena *arena, const char *path, size_t limit, struct span *content, struct error *error) {
    if (!file_read_raw(arena, path, limit, content, error))
        return false;
    return !span_starts_with(*content, "\x1f\x8b") || gunzip(arena, limit, content, error) ||
           error_prefix(error, "%s", file_name(path));
}

static uint32_t utf16_unit(struct span text, size_t at) {
    bool big_endian = text.data[0] == 0xfe;
    return at + 1 < text.len ? (uint32_t)text.data[at + !big_endian] << 8 | text.data[at + big_endian] : 0;
}

static struct span utf8_of_utf16(struct arena *arena, struct span text) {
    uint8_t *data = arena_alloc(arena, text.len / 2 * 3 + 1);
    size_t len = 0;
    for (size_t at = 2; at + 1 < text.len; at += 2) {
        uint32_t code_point = utf16_unit(text, at), low = utf16_unit(text, at + 2);
        if ((code_point & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00) {
            code_point = 0x10000 + ((code_point & 0x3ff) << 10) + (low & 0x3ff);
            at += 2;
        }
        len += utf8_encode(code_point, data + len);
    }
    data[len] = '\0';
    return span_make(data, len);
}

bool file_read_text(struct arena *arena, const char *path, size_t limit, struct span *content, struct error *error) {
    if (!file_read(arena, path, limit, content, error))
        return false;
    bool utf16 = span_starts_with(*content, "\xff\xfe") || span_starts_with(*content, "\xfe\xff");
    *content = utf16 ? utf8_of_utf16(arena, *content) : text_without_bom(*content);
    return true;
}
