/* figures.c: digit grouping and percentages, in integers. */
#include "profile/figures.h"

#include "profile/share.h"

#include <inttypes.h>
#include <stdio.h>

struct figure figure_count(uint64_t count) {
    struct figure figure = {{0}};
    size_t len = 0;
    for (uint64_t rest = count; !len || rest; rest /= 10)
        len += 1 + (len % 4 == 3);
    for (size_t i = 0; i < len; i++) {
        figure.text[len - 1 - i] = i % 4 == 3 ? ',' : (char)('0' + count % 10);
        count /= i % 4 == 3 ? 1 : 10;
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

/* gmtime would read the time zone's file first. */
struct figure figure_date(uint64_t seconds) {
    enum { ERA = 146097, CENTURY = 36524, OLYMPIAD = 1461, YEAR = 365, MARCH_OF_YEAR_0 = 719468 };
    /* Years start in March here, so that each period has its leap day last. */
    static const uint8_t months[] = {31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31, 29};
    uint64_t day = seconds / 86400 + MARCH_OF_YEAR_0;
    unsigned left = day % ERA, centuries = MIN(left / CENTURY, 3), month = 0;
    left -= centuries * CENTURY;
    unsigned years = MIN(left % OLYMPIAD / YEAR, 3);
    unsigned year = day / ERA * 400 + centuries * 100 + left / OLYMPIAD * 4 + years;
    for (left = left % OLYMPIAD - years * YEAR; left >= months[month]; month++)
        left -= months[month];
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%u-%02u-%02u", year + (month >= 10), (month + 2) % 12 + 1, left + 1);
    return figure;
}
