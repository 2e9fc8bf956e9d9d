/* file.h: reads and writes whole files. The path "-" is stdin or stdout. Errors begin with the file's name. */
#pragma once

#include "base/error.h"
#include "base/spool.h"

/* The path as a message gives it: "stdin" for "-". */
const char *file_name(const char *path);

/* Reads a file, and unpacks it if it is gzipped. More than `limit` bytes, packed or unpacked, are refused.
 * The content lives in the arena, with a terminator after it. */
bool file_read(struct arena *arena, const char *path, size_t limit, struct span *content, struct error *error);

/* The same, but never unpacks. */
bool file_read_raw(struct arena *arena, const char *path, size_t limit, struct span *content, struct error *error);

/* Reads like file_read. Text comes without its byte-order mark, and as UTF-8 if the mark says that it is UTF-16, which
 * is what a redirection in Windows PowerShell writes. */
bool file_read_text(struct arena *arena, const char *path, size_t limit, struct span *content, struct error *error);

/* Replaces a file all at once: after a full disk or an interrupt, the old one is intact and nothing is left beside it.
 * A symbolic link is followed, and a device or a pipe is written in place. */
bool file_write(const char *path, struct span content, struct error *error);
bool file_write_spool(const char *path, const struct spool *content, struct error *error);

/* Fails for a file that this process has read or written, which an output must not replace. */
bool file_is_free(const char *path, struct error *error);
void file_note_use(const char *path); /* reading and writing do this themselves */

/* To tell another process of the files that this one has used, after the first `known`. */
size_t file_use_count(void);
void file_pack_uses(struct buf *out, size_t known);
void file_note_uses(struct span packed);

/* Whether two paths lead to one file or folder, or would once it is written. */
bool file_is_same(const char *path, const char *other);

/* Waits until no other process has locked the folder that the file is in. Closing the descriptor unlocks it. */
int file_lock_folder(const char *path);

/* Makes a folder, and those above it, if they are missing. */
bool file_make_folder(const char *path, struct error *error);

/* Appends `content` as a gzip stream with no name and no time in it. */
void gzip_put(struct buf *out, struct span content);
