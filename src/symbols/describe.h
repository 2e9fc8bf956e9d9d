/* describe.h: names the functions of a module that has no DWARF. */
#pragma once

#include "base/buf.h"
#include "vm/module.h"

struct describer;

struct describer *describer_new(struct arena *arena, const struct vm_module *module);

/* The function's symbol in the name section, still mangled; null if it has none. */
const char *describe_symbol(struct describer *describer, uint32_t function);

/* Appends the name that it is exported under or, for an inner function, its index and the host calls that it makes,
 * directly or through others: "func[12] (put_contract_data, vec_new)". */
void describe_function(struct describer *describer, uint32_t function, struct buf *out);
