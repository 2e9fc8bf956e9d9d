/* svg.c: the standalone flame graph. The file holds a still picture, for viewers that run no script, and the data from
 * which web/picture.js draws a live one in its place. */
#include "base/text.h"
#include "out/graph.h"
#include "out/markup.h"
#include "out/pages.h"
#include "out/web/assets.h"
#include "profile/figures.h"
#include "profile/share.h"

/* In pixels. */
enum { WIDTH = 1200, MARGIN = 16, HEADER = 84, ROW = 20, PADDING = 4, LETTER = 7 };

/* In hundredths of a pixel, so that no rounding depends on the machine. */
enum { PIXEL = 100, SPAN = (WIDTH - 2 * MARGIN) * PIXEL, NARROWEST = PIXEL / 2 };

struct key {
    const char *class_name, *label;
};

static const struct key kind_keys[] = {
    {"own", "Own code"}, {"sdk", "SDK and libraries"}, {"host", "Host functions"}, {"builtin", "Built-in work"}, {0}};
static const struct key change_keys[] = {{"dearer3", "Dearer"}, {"same", "Unchanged"}, {"cheaper3", "Cheaper"}, {0}};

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

static void put_cost(const struct picture *picture, uint32_t frame) {
    const struct graph *graph = picture->graph;
    uint64_t cost = total_of(picture, graph->profile, frame);
    buf_printf(picture->out, "%s %s", figure_count(cost).text, metric_table[picture->metric].unit);
    if (graph->before) {
        uint64_t was = total_of(picture, graph->before, frame);
        buf_printf(picture->out, ", was %s (%c%s)", figure_count(was).text, cost < was ? '-' : '+',
                   figure_count(MAX(cost, was) - MIN(cost, was)).text);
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

/* A change is shaded by how much of the box it is: under a tenth, under a half, or more. */
static void put_class(const struct picture *picture, uint32_t frame, enum work_kind kind) {
    const struct graph *graph = picture->graph;
    if (!graph->before) {
        buf_put_text(picture->out, work_kind_names[kind]);
        return;
    }
    uint64_t cost = total_of(picture, graph->profile, frame), was = total_of(picture, graph->before, frame);
    uint64_t tenths = share_of(10, MAX(cost, was) - MIN(cost, was), picture->boxes[frame].width);
    if (cost == was)
        buf_put_text(picture->out, "same");
    else
        buf_printf(picture->out, "%s%d", cost > was ? "dearer" : "cheaper", 1 + (tenths >= 1) + (tenths >= 5));
}

static void put_frame(const struct picture *picture, uint32_t frame) {
    struct buf *out = picture->out;
    const struct profile *profile = picture->graph->profile;
    const struct profile_function *function = &profile->functions.items[profile->frames.items[frame].function];
    unsigned x = MARGIN * PIXEL + (unsigned)scaled(picture, picture->boxes[frame].start);
    unsigned y = HEADER + ROW * profile->frames.items[frame].depth;
    unsigned width = (unsigned)scaled(picture, picture->boxes[frame].width);

    buf_put_text(out, "<g class=\"frame\"><title>");
    markup_put_text(out, span_of_text(function->name));
    put_place(picture, frame);
    buf_put_byte(out, '\n');
    put_cost(picture, frame);
    put_share(picture, frame, total_of(picture, profile, PROFILE_ROOT), "transaction");
    put_share(picture, frame, graph_limit(picture->graph, picture->metric), "limit");
    buf_printf(out, "</title><rect x=\"%u.%02u\" y=\"%u\" width=\"%u.%02u\" height=\"%d\" class=\"", x / PIXEL,
               x % PIXEL, y, width / PIXEL, width % PIXEL, ROW);
    put_class(picture, frame, function->kind);
    buf_put_text(out, "\"/>");
    if (width / PIXEL >= 2 * PADDING + 3 * LETTER) {
        buf_printf(out, "<text x=\"%u\" y=\"%u\">", x / PIXEL + PADDING, y + ROW - 6);
        size_t room = (width / PIXEL - 2 * PADDING) / LETTER;
        put_fitted(out, label_of(function, room), room);
        buf_put_text(out, "</text>");
    }
    buf_put_text(out, "</g>\n");
}

static void put_header(const struct picture *picture) {
    struct buf *out = picture->out;
    buf_printf(out, "<text x=\"%d\" y=\"28\" font-size=\"18\" font-weight=\"bold\">", MARGIN);
    put_fitted(out, picture->graph->title, 100);
    buf_printf(out, "</text>\n<text x=\"%d\" y=\"48\">%s: ", MARGIN, metric_table[picture->metric].label);
    put_cost(picture, PROFILE_ROOT);
    put_share(picture, PROFILE_ROOT, graph_limit(picture->graph, picture->metric), "limit");
    buf_put_text(out, "</text>\n");

    size_t x = MARGIN;
    for (const struct key *key = picture->graph->before ? change_keys : kind_keys; key->label; key++) {
        buf_printf(out, "<rect x=\"%zu\" y=\"61\" width=\"12\" height=\"12\" class=\"%s\"/>", x, key->class_name);
        buf_printf(out, "<text x=\"%zu\" y=\"72\">%s</text>\n", x + 18, key->label);
        x += 40 + LETTER * strlen(key->label);
    }
}

static void write_graph(struct buf *out, const struct graph *graph, enum metric metric) {
    const struct profile *profile = graph->profile;
    struct picture picture = {.out = out, .graph = graph, .metric = metric};
    lay_out(&picture);
    choose_stacks(&picture);
    LIST(uint32_t) shown = {0};
    unsigned height = HEADER;
    for (uint32_t frame = 0; frame < profile->frames.len; frame++) {
        if (scaled(&picture, picture.boxes[frame].width) < NARROWEST)
            continue;
        LIST_PUSH(&picture.scratch, &shown, frame);
        height = MAX(height, HEADER + ROW * (profile->frames.items[frame].depth + 1) + MARGIN);
    }

    buf_printf(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 0 %d %u\">\n"
               "<style><![CDATA[\n%s]]></style>\n"
               "<g id=\"still\"><rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
               WIDTH, height, WIDTH, height, asset_picture_css);
    put_header(&picture);
    for (size_t i = 0; i < shown.len; i++)
        put_frame(&picture, shown.items[i]);
    buf_put_text(out, "</g>\n");

    struct page_data data;
    graph_put(json_key(page_data_begin(&data, metric), "graph"), graph, metric);
    page_data_end(&data, out, asset_picture_js);
    buf_put_text(out, "</svg>\n");
    arena_free(&picture.scratch);
}

void svg_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    write_graph(out, &(struct graph){.title = profile->title, .profile = profile}, options->metric);
}

void svg_write_comparison(struct buf *out, const struct page_comparison *comparison,
                          const struct format_options *options) {
    struct arena arena = {0};
    struct graph graph = graph_of_comparison(comparison->before, comparison->after, &arena);
    write_graph(out, &graph, options->metric);
    arena_free(&arena);
}
