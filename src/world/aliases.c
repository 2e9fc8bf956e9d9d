/* aliases.c: reads contract-ids/NAME.json, which is {"ids": {PASSPHRASE: "C..."}}, and identity/NAME.toml. */
#include "world/aliases.h"

#include "base/file.h"
#include "base/text.h"
#include "crypto/hash.h"
#include "rpc/config.h"
#include "rpc/identity.h"
#include "xdr/strkey.h"

/* `*ids` is null if there is no file. */
static bool read_ids(struct arena *arena, const char *path, const struct json **ids, struct error *error) {
    struct span text;
    *ids = NULL;
    if (!path)
        return true;
    if (!file_read_text(arena, path, CONFIG_FILE_LIMIT, &text, error))
        return false;
    const struct json *file = json_parse(arena, text, error);
    *ids = json_get(file, "ids");
    return file || error_prefix(error, "%s", path);
}

static const struct json *id_on(const struct json *ids, const struct hash *network_id) {
    JSON_EACH(id, ids) {
        struct hash hash;
        hash_sha256(id->key, hash.bytes);
        if (hash_equal(&hash, network_id))
            return id;
    }
    return NULL;
}

bool alias_resolve(struct world *world, struct span name, struct sc_address *address, bool *found,
                   struct error *error) {
    struct arena *arena = world->arena;
    const char *alias = stellar_config_path(arena, "contract-ids", name, "json");
    const char *identity = world->store->remote ? stellar_config_path(arena, "identity", name, "toml") : NULL;
    const struct json *ids;
    if (!read_ids(arena, alias, &ids, error))
        return false;
    const struct json *id = id_on(ids, &world->ledger->info.network_id);
    *found = id || identity;
    if (!*found) /* `stellar contract alias remove` leaves a file with no ids */
        return !json_first(ids) ||
               error_set(error,
                         "`%.*s` is stellar-cli's alias on \"%s\", and this ledger is of another network; give the "
                         "alias's network with --network, or an address%s",
                         SPAN_ARGS(name), text_excerpt(arena, json_first(ids)->key), alias_network_hint(world));
    if (id && !strkey_to_address(json_text(id), address))
        return error_set(error, "%s: the alias's address is not valid", alias);
    if (!id && !identity_address(identity, address, error))
        return error_prefix(error, "give the address that `stellar keys address %.*s` prints", SPAN_ARGS(name));
    assume(arena, &world->assumptions, "%.*s is stellar-cli's %s %s.", SPAN_ARGS(name), id ? "alias for" : "identity",
           strkey_of_address(address).text);
    return true;
}

const char *alias_network_hint(const struct world *world) {
    return world->store->remote ? "" : stellar_network_hint(world->arena);
}
