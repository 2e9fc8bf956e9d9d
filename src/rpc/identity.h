/* identity.h: the address of one of stellar-cli's identities. Its file may hold a secret key or a seed phrase. Only the
 * address leaves this module, so nothing is ever signed with the key, and no message can repeat it. */
#pragma once

#include "base/error.h"
#include "xdr/values.h"

bool identity_address(const char *path, struct sc_address *address, struct error *error);
