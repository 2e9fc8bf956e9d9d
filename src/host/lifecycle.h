/* lifecycle.h: uploading code, creating contracts and giving them other code. */
#pragma once

#include "host/object.h"

/* Gives the code's hash as bytes. The code must last as long as the run. */
val lifecycle_upload(struct host *h, struct span code);

struct hash lifecycle_contract_id(struct host *h, const struct contract_id_preimage *preimage);

/* Gives the new contract's address. `deployer` must authorise it, unless it is void. `constructor_args` are the
 * arguments in `args`, as vals. */
val lifecycle_create(struct host *h, val deployer, const struct create_contract_args_v2 *args,
                     struct vals constructor_args);

/* Replaces the running contract's executable, from its next call on. */
void lifecycle_update(struct host *h, const struct contract_executable *executable);
