/* aliases.c: reads contract-ids/NAME.json, which is {"ids": {PASSPHRASE: "C..."}}. */
#include "world/aliases.h"

#include "base/file.h"
#include "crypto/hash.h"
#include "rpc/config.h"
#include "xdr/strkey.h"

#include <unistd.h>

enum { ALIAS_FILE_LIMIT = 1 << 20 };

/* The id for the ledger's network, or else the only one. */
static const struct json *choose_id(const struct json *ids, const struct hash *network_id) {
    JSON_EACH(id, ids) {
        struct hash hash;
        hash_sha256(id->key, hash.bytes);
        if (hash_equal(&hash, network_id) || ids->len == 1)
            return id;
    }
    return NULL;
}

bool alias_resolve(struct world *world, struct span name, struct sc_address *address, bool *found,
                   struct error *error) {
    struct arena *arena = world->arena;
    const char *path = stellar_config_path(arena, arena_printf(arena, "contract-ids/%.*s.json", SPAN_ARGS(name)));
    *found = false;
    if (!path || access(path, F_OK) != 0)
        return true;
    struct span text;
    if (!file_read_text(arena, path, ALIAS_FILE_LIMIT, &text, error))
        return false;
    const struct json *file = json_parse(arena, text, error);
    if (!file)
        return error_prefix(error, "%s", path);
    const struct json *ids = json_get(file, "ids");
    if (!json_first(ids))
        return true; /* `stellar contract alias remove` leaves this behind */
    *found = strkey_to_address(json_text(choose_id(ids, &world->ledger->info.network_id)), address);
    if (!*found)
        return error_set(error, "%s: the alias has no contract on this ledger's network; give the address", path);
    assume(arena, &world->assumptions, "%.*s is stellar-cli's alias for %s.", SPAN_ARGS(name),
           strkey_of_address(address).text);
    return true;
}
