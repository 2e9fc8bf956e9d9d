/* errors.h: the parts of an error as the real host spells them: "Budget" and "ExceededLimit". */
#pragma once

#include "xdr/values.h"

struct error_name {
    char text[24];
};

struct error_name error_type_name(struct sc_error error);

/* "#7" for a contract's own error. */
struct error_name error_code_name(struct sc_error error);
