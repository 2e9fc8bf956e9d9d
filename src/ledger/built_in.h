/* built_in.h: the settings that hold unless the user gives others: those of the file mainnet-DATE.json in this folder.
 * CONTRIBUTING.md says how to refresh it. */
#pragma once

#include "xdr/settings.h"

/* The build makes these of the file and of its name. */
extern const unsigned char mainnet_json[];
extern const char mainnet_date[];

const struct network_settings *built_in_settings(void);
