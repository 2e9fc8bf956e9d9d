/* built_in.h: the settings that hold unless the user gives others: those of the file mainnet-DATE.json in this folder.
 * CONTRIBUTING.md says how to refresh it. */
#pragma once

#include "xdr/settings.h"

/* `embed` makes these of the file and of its name. The JSON's two lists of prices are empty. */
extern const struct contract_cost_params mainnet_cpu_instructions, mainnet_memory_bytes;
extern const unsigned char mainnet_json[];
extern const char mainnet_date[];

const struct network_settings *built_in_settings(void);
