/* deployment.h: what the text and JSON reports add for an upload or a creation. Neither adds to any other profile. */
#pragma once

#include "base/json.h"
#include "out/terminal.h"

/* The two fees, the size, the dearest parts of the code, and the rent of what stays. */
void terminal_put_deployment(struct terminal *terminal, const struct format_options *options);

/* The member `deploy`. */
void json_put_deployment(struct json_writer *json, const struct profile *profile);
