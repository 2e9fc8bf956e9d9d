/* settings.h: reads a file of network settings. */
#pragma once

#include "prepare/ledger.h"

enum { SETTINGS_SIZE_LIMIT = 16 << 20 };

/* Applies what `stellar network settings` prints, as JSON or as base64 XDR. A setting that the file leaves out keeps
 * its value. The file's TTL settings replace those in the ledger's header too. */
bool settings_load(struct ledger *ledger, const char *path, struct error *error);
