/* provenance.c: a record is a line that identifies the build, the line `noted` if it is, then `DIGEST = PATH` for each
 * source file, with `?` in place of `=` where it is not certain. */
#include "symbols/provenance.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "shell/program.h"
#include "symbols/folders.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { FILE_LIMIT = 16 << 20, NANOSECONDS = 1000000000, DIGEST_DIGITS = 2 * HASH_SIZE };

/* A record is named by this many hex digits of its build's path, which bounds the cache with no need to sweep it. */
enum { NAME_DIGITS = 4 };

static int64_t time_of(const struct stat *status) {
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * NANOSECONDS + status->st_mtim.tv_nsec);
}

static bool read_file(struct arena *arena, const char *path, struct span *content) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           file_read_raw(arena, path, FILE_LIMIT, content, &(struct error){{0}});
}

/* rustc too passes over a byte-order mark, and reads CRLF as LF. */
static void digest_text(struct span text, uint8_t digest[HASH_SIZE]) {
    struct buf plain = {0};
    for (text = text_without_bom(text); text.len > 0;) {
        struct span line = text_take_line(&text);
        buf_put(&plain, span_slice(line, 0, line.len - (line.len && line.data[line.len - 1] == '\r')));
        buf_put_byte(&plain, '\n');
    }
    hash_sha256(buf_span(&plain), digest);
    buf_free(&plain);
}

static bool digest_file(const char *path, uint8_t digest[HASH_SIZE]) {
    struct arena scratch = {0};
    struct span text;
    bool ok = read_file(&scratch, path, &text);
    if (ok)
        digest_text(text, digest);
    arena_free(&scratch);
    return ok;
}

/* Cargo's list is a rule for make, in NAME.d, where a backslash keeps a space in a path. `stellar contract optimize`
 * writes NAME.optimized.wasm beside it. */
static bool read_cargos_list(struct arena *arena, const char *product, struct intern *files) {
    const char *name = strrchr(product, '/') ? strrchr(product, '/') + 1 : product;
    struct span rule;
    if (!read_file(arena, arena_printf(arena, "%.*s.d", (int)(name - product + strcspn(name, ".")), product), &rule))
        return false;
    const char *at = strstr(arena_text(arena, text_trim(text_take_line(&rule))), ": ");
    struct buf path = {0};
    for (at = at ? at + 1 : ""; *at; path.len = 0) {
        for (at++; *at && *at != ' '; at++) {
            at += at[0] == '\\' && at[1] == ' ';
            buf_put_byte(&path, *at);
        }
        const char *real = real_path(arena, buf_text(&path));
        if (real)
            intern_add(files, arena, span_of_text(real));
    }
    buf_free(&path);
    return true;
}

static void read_record(struct provenance *p) {
    struct span text;
    if (!p->record || !read_file(p->arena, p->record, &text) || !span_is(text_take_line(&text), p->identity))
        return;
    while (text.len > 0) {
        struct span line = text_take_line(&text);
        struct sighting sighting;
        p->is_noted |= span_is(line, "noted");
        if (line.len <= DIGEST_DIGITS + 3 ||
            !hex_decode_exact(span_slice(line, 0, DIGEST_DIGITS), sighting.digest, HASH_SIZE))
            continue;
        sighting.is_certain = line.data[DIGEST_DIGITS + 1] == '=';
        if (intern_add(&p->files, p->arena, span_slice(line, DIGEST_DIGITS + 3, line.len)) == p->sightings.len)
            LIST_PUSH(p->arena, &p->sightings, sighting);
    }
}

static const char *record_folder(struct arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache)
        return arena_printf(arena, "%s/soroban-cost-profiler/builds", cache);
    return home && *home ? arena_printf(arena, "%s/.cache/soroban-cost-profiler/builds", home) : NULL;
}

bool provenance_open(struct provenance *provenance, struct arena *arena, const char *build) {
    struct stat status;
    const char *real = real_path(arena, build), *folder = record_folder(arena);
    if (!real || stat(real, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    uint8_t digest[HASH_SIZE];
    hash_sha256(span_of_text(real), digest);
    const char *name = hex_text(arena, SPAN_OF(digest));
    *provenance = (struct provenance){
        .arena = arena,
        .built = time_of(&status),
        .identity = arena_printf(arena, "%s %" PRId64 " %jd", name, time_of(&status), (intmax_t)status.st_size),
        .record = folder ? arena_printf(arena, "%s/%.*s", folder, NAME_DIGITS, name) : NULL};
    read_record(provenance);
    provenance->is_cargos = read_cargos_list(arena, real, &provenance->files);
    return true;
}

enum change provenance_change(const struct provenance *provenance, const char *source) {
    uint32_t number = intern_find(&provenance->files, span_of_text(source));
    uint8_t digest[HASH_SIZE];
    if (number >= provenance->sightings.len || !digest_file(source, digest))
        return CHANGE_UNKNOWN;
    const struct sighting *sighting = &provenance->sightings.items[number];
    if (memcmp(digest, sighting->digest, HASH_SIZE) != 0)
        return CHANGE_FOUND;
    return sighting->is_certain ? CHANGE_NONE : CHANGE_NONE_SINCE_SEEN;
}

bool provenance_is_older_than(const struct provenance *provenance, const char *source) {
    struct stat status;
    return stat(source, &status) == 0 && time_of(&status) > provenance->built;
}

/* For a time before the clone, git's log of HEAD gives the commit that was cloned. The shell only silences git. */
bool provenance_differs_in_git(const struct provenance *provenance, const char *source) {
    struct arena scratch = {0};
    const char *name = strrchr(source, '/') + 1;
    const char *words[] = {
        "sh", "-c", "exec git cat-file blob \"$0\" 2>/dev/null",
        arena_printf(&scratch, "HEAD@{%" PRId64 " +0000}:./%s", provenance->built / NANOSECONDS, name)};
    struct span then;
    uint8_t before[HASH_SIZE], now[HASH_SIZE];
    bool is_known = program_run((word_list){words, COUNT_OF(words), COUNT_OF(words)},
                                arena_text(&scratch, span_make(source, name - source)), span_of_text(""), FILE_LIMIT,
                                &scratch, &then, &(struct error){{0}}) &&
                    digest_file(source, now);
    if (is_known)
        digest_text(then, before);
    arena_free(&scratch);
    return is_known && memcmp(before, now, HASH_SIZE) != 0;
}

static void put_sighting(struct buf *out, const char *path, struct sighting sighting) {
    hex_encode(out, SPAN_OF(sighting.digest));
    buf_printf(out, " %c %s\n", sighting.is_certain ? '=' : '?', path);
}

void provenance_keep(const struct provenance *provenance, const struct intern *sources) {
    struct buf text = {0};
    buf_printf(&text, "%s\n%s", provenance->identity, provenance->is_noted ? "noted\n" : "");
    for (size_t i = 0; i < provenance->sightings.len; i++)
        put_sighting(&text, (const char *)provenance->files.keys.items[i].data, provenance->sightings.items[i]);
    size_t known = text.len;
    for (size_t i = 0; i < sources->keys.len; i++) {
        const char *path = (const char *)sources->keys.items[i].data;
        struct sighting sighting = {.is_certain = !provenance_is_older_than(provenance, path)};
        if (intern_find(&provenance->files, sources->keys.items[i]) >= provenance->sightings.len &&
            digest_file(path, sighting.digest))
            put_sighting(&text, path, sighting);
    }
    struct error ignored;
    if (text.len > known && provenance->record && file_make_folder(record_folder(provenance->arena), &ignored))
        file_write(provenance->record, buf_span(&text), &ignored);
    buf_free(&text);
}

void provenance_note(const char *build, const char *product) {
    struct arena arena = {0};
    struct provenance provenance;
    struct intern listed = {0}, older = {0};
    if (provenance_open(&provenance, &arena, build) && read_cargos_list(&arena, product, &listed)) {
        for (size_t i = 0; i < listed.keys.len; i++)
            if (!provenance_is_older_than(&provenance, (const char *)listed.keys.items[i].data))
                intern_add(&older, &arena, listed.keys.items[i]);
        provenance.is_noted = true;
        provenance_keep(&provenance, &older);
    }
    arena_free(&arena);
}
