/* inlining.h: foretells which functions of a twin wasm-opt put into their callers. It is a first guess, which alignment
 * corrects where the deployed code says otherwise. */
#pragma once

#include "vm/module.h"

/* By the twin's function index. The modules must be valid. */
bool *inlining_foretell(struct arena *arena, const struct vm_module *deployed, const struct vm_module *twin);
