/* config.h: where stellar-cli keeps its networks, aliases and identities. */
#pragma once

#include "base/arena.h"

/* The path of a file in stellar-cli's configuration folder, or null if the environment names no such folder. */
const char *stellar_config_path(struct arena *arena, const char *file);
