/* svg.c: the standalone flame graph. The file holds a still picture, for viewers that run no script, and the data from
 * which web/picture.js draws a live one in its place.
 *
 * The script places its own boxes, since the playground draws stored profiles where no C runs. So lay_out has a twin in
 * web/tree.js, and a browser's test holds the two to the same boxes. */
#include "base/text.h"
#include "out/graph.h"
#include "out/markup.h"
#include "out/pages.h"
#include "out/web/assets.h"
#include "profile/figures.h"
#include "profile/share.h"

/* In pixels. */
enum { WIDTH = 1200, MARGIN = 16, TITLE = 28, LINE = 20 };

/* In hundredths of a pixel, so that no rounding depends on the machine. */
enum { PIXEL = 100, SPAN = (WIDTH - 2 * MARGIN) * PIXEL, NARROWEST = PIXEL / 2 };

/* Where a frame is drawn, in units of the metric. */
struct box {
    uint64_t start, width;
    uint64_t filled; /* by the children that have been placed */
    uint32_t stack;  /* the frame's dearest */
};

struct picture {
    struct buf *out;
    const struct graph *graph;
    enum metric metric;
    struct box *boxes; /* by frame */
    unsigned bottom;   /* of what has been drawn */
    struct arena scratch;
};

/* In a comparison a frame's own part is as wide as the larger of its two costs, so that what is gone still shows. */
static void lay_out(struct picture *picture) {
    const struct profile *profile = picture->graph->profile, *before = picture->graph->before;
    const struct profile_frame *frames = profile->frames.items;
    struct box *boxes = picture->boxes = ARENA_ARRAY(&picture->scratch, struct box, profile->frames.len);
    for (size_t i = profile->frames.len; i--;) {
        uint64_t was = before ? before->frames.items[i].self.of[picture->metric] : 0;
        boxes[i].width += MAX(frames[i].self.of[picture->metric], was);
        if (i != PROFILE_ROOT)
            boxes[frames[i].parent].width += boxes[i].width;
    }
    for (size_t i = 1; i < profile->frames.len; i++) {
        struct box *parent = &boxes[frames[i].parent];
        boxes[i].start = parent->start + parent->filled;
        parent->filled += boxes[i].width;
    }
}

static void choose_stacks(struct picture *picture) {
    const struct profile *profile = picture->graph->profile;
    uint64_t *totals = ARENA_ARRAY(&picture->scratch, uint64_t, profile->stacks.len);
    for (uint32_t i = (uint32_t)profile->stacks.len - 1; i != PROFILE_ROOT; i--) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        struct box *box = &picture->boxes[stack->frame];
        totals[i] += stack->self.of[picture->metric];
        if (box->stack == PROFILE_ROOT || totals[i] >= totals[box->stack])
            box->stack = i;
        totals[stack->parent] += totals[i];
    }
}

static uint64_t scaled(const struct picture *picture, uint64_t amount) {
    return share_of(SPAN, amount, picture->boxes[PROFILE_ROOT].width);
}

static uint64_t total_of(const struct picture *picture, const struct profile *profile, uint32_t frame) {
    return profile->frames.items[frame].total.of[picture->metric];
}

static const char *unit_for(uint64_t amount, struct picture *picture) {
    const char *units = metric_table[picture->metric].unit;
    if (amount != 1)
        return units;
    return strcmp(units, "entries") ? arena_printf(&picture->scratch, "%.*s", (int)strlen(units) - 1, units) : "entry";
}

static void put_cost(struct picture *picture, uint32_t frame) {
    const struct graph *graph = picture->graph;
    uint64_t cost = total_of(picture, graph->profile, frame);
    buf_printf(picture->out, "%s%s %s", profile_bound(graph->profile, picture->metric), figure_count(cost).text,
               unit_for(cost, picture));
    if (graph->before) {
        uint64_t was = total_of(picture, graph->before, frame);
        buf_printf(picture->out, ", was %s%s (%c%s)", profile_bound(graph->before, picture->metric),
                   figure_count(was).text, cost < was ? '-' : '+', figure_count(MAX(cost, was) - MIN(cost, was)).text);
    }
}

static void put_share(const struct picture *picture, uint32_t frame, uint64_t whole, const char *of) {
    if (!whole)
        return;
    buf_put_text(picture->out, ", ");
    markup_put_text(picture->out,
                    span_of_text(figure_share(total_of(picture, picture->graph->profile, frame), whole).text));
    buf_printf(picture->out, " of the %s", of);
}

/* The frame's own line or, for work that has none, the line that asked for it. */
static void put_place(const struct picture *picture, uint32_t frame) {
    const struct profile *profile = picture->graph->profile;
    const struct profile_stack *stack = &profile->stacks.items[picture->boxes[frame].stack];
    while (!stack->place.line && stack->parent != PROFILE_NONE)
        stack = &profile->stacks.items[stack->parent];
    if (!stack->place.line)
        return;
    buf_put_text(picture->out, stack->frame == frame ? "\n" : "\ncalled at ");
    markup_put_text(picture->out, span_of_text(profile->files.items[stack->place.file].path));
    buf_printf(picture->out, ":%u", stack->place.line);
}

/* The text, or as many of its characters as fit with an ellipsis. */
static void put_fitted(struct buf *out, const char *text, size_t room) {
    size_t end = 0, cut = 0;
    for (size_t count = 0; text[end] && count < room; count++) {
        cut = end;
        do
            end++;
        while ((text[end] & 0xc0) == 0x80);
    }
    markup_put_text(out, span_make(text, text[end] ? cut : end));
    buf_put_text(out, text[end] ? "\u2026" : "");
}

/* A name that does not fit loses its path first, since its end says most. */
static const char *label_of(const struct profile_function *function, size_t room) {
    const char *label = function->name;
    if (function->kind == WORK_HOST && strlen(label) > room && strchr(label, ' '))
        label = strchr(label, ' ') + 1;
    for (size_t left = strlen(label); left > room;) {
        size_t segment = strcspn(label, ":<");
        if (strncmp(label + segment, "::", 2) != 0)
            break;
        label += segment + 2;
        left -= segment + 2;
    }
    return label;
}

static void put_class(const struct picture *picture, uint32_t frame, enum work_kind kind) {
    const struct graph *graph = picture->graph;
    if (!graph->before) {
        buf_put_text(picture->out, work_kind_names[kind]);
        return;
    }
    uint64_t cost = total_of(picture, graph->profile, frame), was = total_of(picture, graph->before, frame);
    uint64_t tenths = share_of(10, MAX(cost, was) - MIN(cost, was), picture->boxes[frame].width);
    int shade = 1;
    for (size_t i = 0; i < COUNT_OF(graph_shades); i++)
        shade += tenths >= graph_shades[i];
    if (cost == was)
        buf_put_text(picture->out, "same");
    else
        buf_printf(picture->out, "%s%d", cost > was ? "dearer" : "cheaper", shade);
}

static void put_frame(struct picture *picture, uint32_t frame, unsigned top) {
    struct buf *out = picture->out;
    const struct profile *profile = picture->graph->profile;
    const struct profile_function *function = &profile->functions.items[profile->frames.items[frame].function];
    unsigned x = MARGIN * PIXEL + (unsigned)scaled(picture, picture->boxes[frame].start);
    unsigned y = top + GRAPH_ROW * profile->frames.items[frame].depth;
    unsigned width = (unsigned)scaled(picture, picture->boxes[frame].width);
    picture->bottom = MAX(picture->bottom, y + GRAPH_ROW);

    buf_put_text(out, "<g class=\"frame\"><title>");
    markup_put_text(out, span_of_text(function->name));
    put_place(picture, frame);
    buf_put_byte(out, '\n');
    put_cost(picture, frame);
    put_share(picture, frame, total_of(picture, profile, PROFILE_ROOT), "transaction");
    put_share(picture, frame, graph_limit(picture->graph, picture->metric), "limit");
    buf_printf(out, "</title><rect x=\"%u.%02u\" y=\"%u\" width=\"%u.%02u\" height=\"%d\" class=\"", x / PIXEL,
               x % PIXEL, y, width / PIXEL, width % PIXEL, GRAPH_ROW);
    put_class(picture, frame, function->kind);
    buf_put_text(out, "\"/>");
    if (width / PIXEL >= 2 * GRAPH_PADDING + 3 * GRAPH_LETTER) {
        buf_printf(out, "<text x=\"%u\" y=\"%u\">", x / PIXEL + GRAPH_PADDING, y + GRAPH_ROW - 6);
        size_t room = (width / PIXEL - 2 * GRAPH_PADDING) / GRAPH_LETTER;
        put_fitted(out, label_of(function, room), room);
        buf_put_text(out, "</text>");
    }
    buf_put_text(out, "</g>\n");
}

/* A line of its own, or as many as it takes. */
static void put_paragraph(struct picture *picture, const char *class_name, const char *text) {
    enum { ROOM = (WIDTH - 2 * MARGIN) / GRAPH_LETTER - 10 };
    for (size_t left = strlen(text), end; left; text += end, left -= end) {
        for (end = MIN(left, ROOM); end < left && end > ROOM / 2 && text[end - 1] != ' ';)
            end--;
        while ((text[end] & 0xc0) == 0x80)
            end++;
        buf_printf(picture->out, "<text x=\"%d\" y=\"%u\" class=\"%s\">", MARGIN, picture->bottom += LINE, class_name);
        markup_put_text(picture->out, span_make(text, end));
        buf_put_text(picture->out, "</text>\n");
    }
}

static void put_header(struct picture *picture) {
    struct buf *out = picture->out;
    const struct graph *graph = picture->graph;
    buf_printf(out, "<text x=\"%d\" y=\"%u\" font-size=\"18\" font-weight=\"bold\">", MARGIN, picture->bottom = TITLE);
    put_fitted(out, graph->title, 100);
    buf_put_text(out, "</text>\n");
    for (size_t i = 0; i < graph->alerts.len; i++)
        put_paragraph(picture, "alert", graph->alerts.items[i]);
    buf_printf(out, "<text x=\"%d\" y=\"%u\">%s: ", MARGIN, picture->bottom += LINE,
               metric_table[picture->metric].label);
    put_cost(picture, PROFILE_ROOT);
    put_share(picture, PROFILE_ROOT, graph_limit(graph, picture->metric), "limit");
    buf_put_text(out, "</text>\n");

    size_t x = MARGIN;
    unsigned y = picture->bottom += LINE;
    for (const struct graph_key *key = graph->before ? graph_change_keys : graph_kind_keys; key->label; key++) {
        buf_printf(out, "<rect x=\"%zu\" y=\"%u\" width=\"12\" height=\"12\" class=\"%s\"/>", x, y - 11,
                   key->class_name);
        buf_printf(out, "<text x=\"%zu\" y=\"%u\">%s</text>\n", x + 18, y, key->label);
        x += 40 + GRAPH_LETTER * strlen(key->label);
    }
}

/* Returns its height. */
static unsigned put_still(struct buf *out, const struct graph *graph, enum metric metric) {
    struct picture picture = {.out = out, .graph = graph, .metric = metric};
    lay_out(&picture);
    choose_stacks(&picture);
    put_header(&picture);
    unsigned top = picture.bottom + MARGIN;
    for (uint32_t frame = 0; frame < graph->profile->frames.len; frame++)
        if (scaled(&picture, picture.boxes[frame].width) >= NARROWEST)
            put_frame(&picture, frame, top);
    for (size_t i = 0; i < graph->assumptions.len; i++)
        put_paragraph(&picture, "note", graph->assumptions.items[i]);
    arena_free(&picture.scratch);
    return picture.bottom + MARGIN;
}

static void write_graph(struct buf *out, const struct graph *graph, enum metric metric) {
    struct buf still = {0};
    unsigned height = put_still(&still, graph, metric);
    buf_printf(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 0 %d %u\">\n"
               "<style><![CDATA[\n%s]]></style>\n"
               "<g id=\"still\"><rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</g>\n",
               WIDTH, height, WIDTH, height, asset_picture_css, buf_text(&still));
    buf_free(&still);

    struct page_data data;
    struct json_writer *json = page_data_begin(&data, metric);
    graph_put_style(json_key(json, "flame"));
    graph_put(json_key(json, "report"), graph, metric);
    page_data_end(&data, out, asset_picture_js);
    buf_put_text(out, "</svg>\n");
}

void svg_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    struct arena arena = {0};
    struct graph graph = graph_of_profile(profile, &arena);
    write_graph(out, &graph, options->metric);
    arena_free(&arena);
}

void svg_write_comparison(struct buf *out, const struct page_comparison *comparison,
                          const struct format_options *options) {
    struct arena arena = {0};
    struct graph graph = graph_of_comparison(comparison, &arena);
    write_graph(out, &graph, options->metric);
    arena_free(&arena);
}
