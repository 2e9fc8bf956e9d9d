/* policy.h: Soroban's fuel table and stack limits. */
#pragma once

#include "vm/vm.h"

extern const struct vm_policy soroban_policy;
