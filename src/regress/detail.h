/* detail.h: the rows of many breakdowns, packed. What a row is stands once, in a numbered table, and a breakdown is a
 * short text of those numbers with figures. So thousands of steps fit in memory, and in a repository. */
#pragma once

#include "base/buf.h"
#include "base/intern.h"
#include "regress/breakdown.h"

/* A zeroed one is empty and ready. */
struct detail {
    LIST(struct row) rows; /* without their figures */
    struct intern row_keys, texts;
    LIST(enum metric) columns; /* of the figures, if a file gave them. METRIC_COUNT is one of a later release. */
};

/* The number of a row, which is added if it is new. */
uint32_t detail_row(struct detail *detail, const struct row *row, struct arena *arena);

/* "ROW:COUNT:FIGURE:FIGURE... ROW:...", without zeros. Equal texts are the same pointer. */
const char *detail_pack(struct detail *detail, const struct breakdown *breakdown, struct arena *arena);

/* Adds the rows to the breakdown. Their strings stay the detail's. False if the text is damaged. */
bool detail_unpack(const struct detail *detail, const char *text, struct breakdown *breakdown, struct arena *arena);
