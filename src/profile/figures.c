/* figures.c: digit grouping and percentages, in integers. */
#include "profile/figures.h"

#include "profile/share.h"

#include <inttypes.h>
#include <stdio.h>

struct figure figure_count(uint64_t count) {
    char digits[21];
    int len = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct figure figure = {{0}};
    char *next = figure.text;
    for (int i = 0; i < len; i++) {
        if (i && (len - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return figure;
}

struct figure figure_xlm(uint64_t stroops) {
    enum { STROOPS_PER_XLM = 10000000 };
    struct figure figure = figure_count(stroops / STROOPS_PER_XLM);
    size_t len = strlen(figure.text);
    snprintf(figure.text + len, sizeof figure.text - len, ".%07" PRIu64, stroops % STROOPS_PER_XLM);
    return figure;
}

struct figure figure_share(uint64_t part, uint64_t whole) {
    struct figure figure = {"<0.1%"};
    uint64_t tenths = (share_of(2000, part, whole) + 1) / 2;
    if (tenths || !part)
        snprintf(figure.text, sizeof figure.text, "%" PRIu64 ".%" PRIu64 "%%", tenths / 10, tenths % 10);
    return figure;
}
