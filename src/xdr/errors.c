/* errors.c: takes the names from the schema, where exceeded_limit stands for ExceededLimit. */
#include "xdr/errors.h"

#include "xdr/xdr.h"

#include <ctype.h>
#include <stdio.h>

static struct error_name name_of(const char *snake_case, uint32_t number) {
    struct error_name name = {{0}};
    if (!snake_case)
        (void)snprintf(name.text, sizeof name.text, "#%u", number);
    char *next = name.text;
    for (const char *at = snake_case; at && *at; at++)
        if (*at != '_')
            *next++ = (char)(at == snake_case || at[-1] == '_' ? toupper(*at) : *at);
    return name;
}

struct error_name error_type_name(struct sc_error error) {
    return name_of(xdr_enum_name(&xdr_sc_error_type, error.type), error.type);
}

struct error_name error_code_name(struct sc_error error) {
    bool is_named = error.type != SCE_CONTRACT;
    return name_of(is_named ? xdr_enum_name(&xdr_sc_error_code, (int32_t)error.code) : NULL, error.code);
}
