/* store.c: reads files of code. */
#include "world/store.h"

#include "base/file.h"
#include "crypto/hash.h"
#include "symbols/symbols.h"
#include "vm/module.h"

void store_open(struct store *store) {
    *store = (struct store){.modules = module_cache_new(), .symbols = symbols_new()};
}

void store_close(struct store *store) {
    symbols_free(store->symbols);
    ed25519_forget(&store->signatures);
    module_cache_free(store->modules);
    arena_free(&store->arena);
}

bool store_code(struct store *store, const char *path, struct span *code, struct error *error) {
    uint32_t index = intern_find(&store->code_paths, span_of_text(path));
    if (index != INTERN_ABSENT) {
        *code = store->codes.items[index];
        return true;
    }
    if (!file_read(&store->arena, path, CODE_FILE_LIMIT, code, error))
        return false;
    if (!vm_is_wasm(*code))
        return error_set(error, "%s: not a WASM file; a build leaves one in target/wasm32v1-none/release",
                         file_name(path));
    *code = symbols_offer_code(store->symbols, path, *code);
    intern_add(&store->code_paths, &store->arena, span_of_text(path));
    LIST_PUSH(&store->arena, &store->codes, *code);
    LIST_PUSH(&store->arena, &store->code_hashes, (struct hash){0});
    hash_sha256(*code, LIST_END(store->code_hashes)[-1].bytes);
    return true;
}

struct hash store_code_hash(const struct store *store, const char *path) {
    return store->code_hashes.items[intern_find(&store->code_paths, span_of_text(path))];
}

bool store_offer_debug(struct store *store, const char *path, struct error *error) {
    size_t offered = store->debug_paths.keys.len;
    return intern_add(&store->debug_paths, &store->arena, span_of_text(path)) < offered ||
           symbols_offer(store->symbols, path, error);
}
