/* markup.h: puts text and data into HTML or SVG, so that nothing in them is ever read as markup. */
#pragma once

#include "base/json.h"
#include "profile/metric.h"

/* For an element's content or a quoted attribute. */
void markup_put_text(struct buf *out, struct span text);

/* A page's data is one JSON object. It starts with `metric`, the name of the one to show first, and the caller adds
 * the other members. Ending it writes it into an element, followed by the script that reads it. */
struct page_data {
    struct buf text;
    struct json_writer json;
};

struct json_writer *page_data_begin(struct page_data *data, enum metric metric);
void page_data_end(struct page_data *data, struct buf *out, const unsigned char *script);
