/* settings.h: gives a ledger other network settings, one by one or from a file. */
#pragma once

#include "ledger/ledger.h"

enum { SETTINGS_SIZE_LIMIT = 16 << 20 };

/* Applies a setting, and keeps it as an entry so that a saved ledger has it. TTLs replace those in the header,
 * but for a test's, which test_ledger_open needs. */
bool settings_put(struct ledger *ledger, const struct config_setting_entry *setting, struct error *error);

/* Puts what `stellar network settings` prints, as JSON or base64 XDR. A setting that it leaves out keeps its value. */
bool settings_load(struct ledger *ledger, const char *path, struct error *error);
