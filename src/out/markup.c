/* markup.c: escaping. One form serves both HTML and XML. */
#include "out/markup.h"

#include "base/text.h"

/* U+FFFE and U+FFFF are valid UTF-8, but an XML parser refuses the whole file for one. */
static bool is_noncharacter(const uint8_t *at) {
    return at[0] == 0xef && at[1] == 0xbf && (at[2] | 1) == 0xbf;
}

/* Copies valid UTF-8, with what `escape` prints for the code of each character that is not safe as it is. */
static void put_escaped(struct buf *out, const char *text, const char *special, const char *escape) {
    for (;; text++) {
        size_t plain = strcspn(text, special);
        buf_put(out, span_make(text, plain));
        text += plain;
        const uint8_t *at = (const uint8_t *)text;
        if (!*at)
            return;
        if (is_noncharacter(at)) {
            buf_printf(out, escape, 0xfffd);
            text += 2;
        } else if (*at < 0x80) {
            buf_printf(out, escape, *at);
        } else {
            buf_put_byte(out, *at);
        }
    }
}

void markup_put_text(struct buf *out, struct span text) {
    struct buf safe = {0};
    text_put_safe(&safe, text);
    put_escaped(out, buf_text(&safe), "<>&\"'\xef", "&#%d;");
    buf_free(&safe);
}

struct json_writer *page_data_begin(struct page_data *data, enum metric metric) {
    *data = (struct page_data){.json = {.out = &data->text}};
    json_begin_object(&data->json);
    json_put_text(json_key(&data->json, "metric"), metric_table[metric].name);
    return &data->json;
}

void page_data_end(struct page_data *data, struct buf *out, const unsigned char *script) {
    json_end_object(&data->json);
    /* In JSON these characters occur only inside strings, where an escape means the same. */
    buf_put_text(out, "<script type=\"application/json\" id=\"data\">");
    put_escaped(out, buf_text(&data->text), "<>&\xef", "\\u%04x");
    buf_put_text(out, "</script>\n<script>//<![CDATA[\n");
    buf_put_text(out, (const char *)script);
    buf_put_text(out, "//]]></script>\n");
    buf_free(&data->text);
}
