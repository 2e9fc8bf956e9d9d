/* config.h: the folder where stellar-cli keeps its networks, aliases and identities, and its defaults. */
#pragma once

#include "base/error.h"
#include "base/json.h"

enum { CONFIG_FILE_LIMIT = 1 << 20 };

/* Whether stellar-cli would take the word as the name of a network, an alias or an identity. */
bool stellar_is_name(struct span word);

/* The path of FOLDER/NAME.EXTENSION, or null if there is no such file. */
const char *stellar_config_path(struct arena *arena, const char *folder, struct span name, const char *extension);

/* An error repeats nothing of the file, which may hold secrets. */
const struct json *stellar_config_read(struct arena *arena, const char *path, struct error *error);

/* For a message about what a ledger lacks: nothing, or a clause that says how to use stellar-cli's default network. */
const char *stellar_network_hint(struct arena *arena);
