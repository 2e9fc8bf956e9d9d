/* tolerance.c: reads and applies a tolerance. */
#include "profile/tolerance.h"

#include "base/text.h"

#include <ctype.h>

enum { MILLION = 1000000, PERCENT_DECIMALS = 4 };

bool tolerance_parse(const char *text, struct tolerance *tolerance, struct error *error) {
    struct span number = text_trim(span_of_text(text));
    bool is_percent = number.len && number.data[number.len - 1] == '%', has_point = false, ok = true;
    number = text_trim(span_slice(number, 0, number.len - is_percent));
    uint64_t value = 0;
    int digits = 0, decimals = 0;
    for (size_t i = 0; ok && i < number.len; i++) {
        if (isdigit(number.data[i])) {
            value = value * 10 + (number.data[i] - '0');
            decimals += has_point;
            ok = ++digits <= (is_percent ? 12 : 19) && decimals <= PERCENT_DECIMALS;
        } else if (number.data[i] == '.' && is_percent && !has_point) {
            has_point = true;
        } else {
            ok = number.data[i] == '_' && digits;
        }
    }
    for (; is_percent && decimals < PERCENT_DECIMALS; decimals++)
        value *= 10;
    *tolerance = is_percent ? (struct tolerance){.millionths = value} : (struct tolerance){.units = value};
    return (ok && digits) ||
           error_set(error,
                     "--tolerance: `%.80s` is neither a share, such as 2%% or 0.5%%, nor a whole number of units",
                     text);
}

bool tolerates(struct tolerance tolerance, uint64_t before, uint64_t after) {
    return after <= before || after - before <= tolerance.units ||
           (__uint128_t)(after - before) * MILLION <= (__uint128_t)before * tolerance.millionths;
}
