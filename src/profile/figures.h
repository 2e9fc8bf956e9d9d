/* figures.h: numbers as reports print them, whatever the locale. A result lasts to the end of the statement:
 *
 *     buf_printf(out, "%s of %s", figure_share(part, whole).text, figure_count(whole).text); */
#pragma once

#include <stdint.h>

struct figure {
    char text[32];
};

/* "1,234,567" */
struct figure figure_count(uint64_t count);

/* Stroops as lumens: "1,234.5678900" */
struct figure figure_xlm(uint64_t stroops);

/* "12.3%", or "<0.1%" for a part that is not nothing. */
struct figure figure_share(uint64_t part, uint64_t whole);

/* The day of a Unix time, in UTC: "2026-11-30". */
struct figure figure_date(uint64_t seconds);
