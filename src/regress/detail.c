/* detail.c: packs and unpacks rows. */
#include "regress/detail.h"

#include "base/text.h"

uint32_t detail_row(struct detail *detail, const struct row *row, struct arena *arena) {
    const char *parts[] = {row->name, row->file, row->text};
    struct buf key = {0};
    buf_put_byte(&key, row->kind);
    buf_put(&key, SPAN_OF(row->offset));
    size_t starts[COUNT_OF(parts)];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        starts[i] = key.len;
        buf_put(&key, span_make(parts[i], strlen(parts[i]) + 1));
    }
    uint32_t number = intern_add(&detail->row_keys, arena, buf_span(&key));
    buf_free(&key);
    if (number == detail->rows.len) {
        const char *kept = (const char *)detail->row_keys.keys.items[number].data;
        LIST_PUSH(arena, &detail->rows,
                  (struct row){.kind = row->kind,
                               .name = kept + starts[0],
                               .file = kept + starts[1],
                               .text = kept + starts[2],
                               .offset = row->offset});
    }
    return number;
}

static void put_number(struct buf *out, uint64_t number) {
    if (number > 9)
        put_number(out, number / 10);
    buf_put_byte(out, '0' + number % 10);
}

const char *detail_pack(struct detail *detail, const struct breakdown *breakdown, struct arena *arena) {
    struct buf text = {0};
    for (const struct row *row = breakdown->rows.items; row < LIST_END(breakdown->rows); row++) {
        buf_put_text(&text, text.len ? " " : "");
        put_number(&text, detail_row(detail, row, arena));
        size_t end = text.len;
        for (int column = -1; column < METRIC_COUNT; column++) {
            uint64_t figure = column < 0 ? row->count : row->cost.of[column];
            buf_put_byte(&text, ':');
            if (figure) {
                put_number(&text, figure);
                end = text.len;
            }
        }
        text.len = end;
    }
    uint32_t number = intern_add(&detail->texts, arena, buf_span(&text));
    buf_free(&text);
    return (const char *)detail->texts.keys.items[number].data;
}

static bool take_number(const char **text, uint64_t *number) {
    struct span digits = span_make(*text, strspn(*text, "0123456789"));
    *text += digits.len;
    *number = 0;
    return !digits.len || text_to_u64(digits, number);
}

static enum metric metric_of(const struct detail *detail, size_t column) {
    if (!detail->columns.len)
        return MIN(column, METRIC_COUNT);
    return column < detail->columns.len ? detail->columns.items[column] : METRIC_COUNT;
}

bool detail_unpack(const struct detail *detail, const char *text, struct breakdown *breakdown, struct arena *arena) {
    for (uint64_t number; *text; text += strspn(text, " \t")) {
        if (!strchr("0123456789", *text) || !take_number(&text, &number) || number >= detail->rows.len)
            return false;
        struct row row = detail->rows.items[number];
        for (size_t column = 0; *text == ':'; column++) {
            text++;
            if (!take_number(&text, &number))
                return false;
            if (!column)
                row.count = number;
            else if (metric_of(detail, column - 1) != METRIC_COUNT)
                row.cost.of[metric_of(detail, column - 1)] = number;
        }
        LIST_PUSH(arena, &breakdown->rows, row);
    }
    breakdown_sort(breakdown);
    return true;
}
