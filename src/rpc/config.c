/* config.c: finds stellar-cli's files as it does itself. */
#include "rpc/config.h"

#include "base/file.h"
#include "base/toml.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_NAME = 250 };

bool stellar_is_name(struct span word) {
    for (size_t i = 0; i < word.len; i++)
        if (!isalnum(word.data[i]) && word.data[i] != '_' && word.data[i] != '-')
            return false;
    return word.len && word.len <= LONGEST_NAME;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *if_present(const char *path) {
    return access(path, F_OK) == 0 ? path : NULL;
}

/* The folder of the CLI's earlier name counts only where there is none of its present one. */
static const char *config_folder(struct arena *arena) {
    const char *own = variable("STELLAR_CONFIG_HOME"), *all = variable("XDG_CONFIG_HOME"), *home = variable("HOME");
    if (own || (!all && !home))
        return own;
    all = all ? all : arena_printf(arena, "%s/.config", home);
    const char *present = if_present(arena_printf(arena, "%s/stellar", all));
    return present ? present : arena_printf(arena, "%s/soroban", all);
}

const char *stellar_config_path(struct arena *arena, const char *folder, struct span name, const char *extension) {
    const char *root = stellar_is_name(name) ? config_folder(arena) : NULL;
    return root ? if_present(arena_printf(arena, "%s/%s/%.*s.%s", root, folder, SPAN_ARGS(name), extension)) : NULL;
}

const struct json *stellar_config_read(struct arena *arena, const char *path, struct error *error) {
    struct span text;
    if (!file_read_text(arena, path, CONFIG_FILE_LIMIT, &text, error))
        return NULL;
    const struct json *file = toml_parse(arena, text, error);
    if (!file)
        error_prefix(error, "%s", path);
    return file;
}

static struct span default_network(struct arena *arena) {
    const char *name = variable("STELLAR_NETWORK");
    if (name)
        return span_of_text(name);
    const char *path = stellar_config_path(arena, ".", span_of_text("config"), "toml");
    const struct json *file = path ? stellar_config_read(arena, path, &(struct error){0}) : NULL;
    return json_text(json_get(json_get(file, "defaults"), "network"));
}

const char *stellar_network_hint(struct arena *arena) {
    if (variable("STELLAR_RPC_URL"))
        return "; stellar-cli would ask the server of STELLAR_RPC_URL, which takes --rpc-url \"$STELLAR_RPC_URL\" here";
    struct span name = default_network(arena);
    return stellar_is_name(name)
               ? arena_printf(arena, "; stellar-cli would ask its default network, which takes --network %.*s here",
                              SPAN_ARGS(name))
               : "";
}
