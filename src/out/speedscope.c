/* speedscope.c: speedscope's own JSON, in its evented form. Cost takes the place of time. There is one frame for each
 * function and not for each line, because speedscope's Sandwich view sums by frame. */
#include "base/json.h"
#include "out/format.h"
#include "out/walk.h"

struct events {
    struct json_writer *json;
    uint64_t now;
};

static void put_event(struct events *events, const char *type, uint32_t function) {
    json_begin_object(events->json);
    json_put_text(json_key(events->json, "type"), type);
    json_put_u64(json_key(events->json, "frame"), function);
    json_put_u64(json_key(events->json, "at"), events->now);
    json_end_object(events->json);
}

static void open_frame(struct walk *walk, uint32_t function) {
    put_event(walk->context, "O", function);
}

static void close_frame(struct walk *walk, uint32_t function) {
    put_event(walk->context, "C", function);
}

static void put_events(struct json_writer *json, const struct profile *profile, enum metric metric) {
    struct events events = {json, 0};
    struct walk walk = walk_begin(profile, open_frame, close_frame, &events);
    json_begin_array(json);
    walk_to(&walk, PROFILE_ROOT);
    for (size_t i = 0; i < profile->timeline.len; i++) {
        const struct profile_segment *segment = &profile->timeline.items[i];
        if (segment->cost.of[metric])
            walk_to(&walk, segment->frame);
        events.now += segment->cost.of[metric];
    }
    walk_end(&walk);
    json_end_array(json);
}

static void put_frames(struct json_writer *json, const struct profile *profile) {
    json_begin_array(json);
    for (size_t i = 0; i < profile->functions.len; i++) {
        const struct profile_function *function = &profile->functions.items[i];
        json_begin_object(json);
        json_put_text(json_key(json, "name"), function->name);
        if (function->place.file != PROFILE_NONE)
            json_put_text(json_key(json, "file"), profile->files.items[function->place.file].path);
        if (function->place.line)
            json_put_u64(json_key(json, "line"), function->place.line);
        json_end_object(json);
    }
    json_end_array(json);
}

void speedscope_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    const struct metric_info *metric = &metric_table[options->metric];
    struct json_writer writer = {.out = out}, *json = &writer;
    struct buf name = {0};
    buf_printf(&name, "%s (%s%s)", profile->title, metric->name,
               profile_gap(profile, options->metric) ? ", at least" : "");

    json_begin_object(json);
    json_put_text(json_key(json, "$schema"), "https://www.speedscope.app/file-format-schema.json");
    json_put_text(json_key(json, "exporter"), PACKAGE_NAME);
    json_put_text(json_key(json, "name"), profile->title);
    json_begin_object(json_key(json, "shared"));
    put_frames(json_key(json, "frames"), profile);
    json_end_object(json);

    json_begin_array(json_key(json, "profiles"));
    json_begin_object(json);
    json_put_text(json_key(json, "type"), "evented");
    json_put_text(json_key(json, "name"), buf_text(&name));
    json_put_text(json_key(json, "unit"), strcmp(metric->unit, "bytes") == 0 ? "bytes" : "none");
    json_put_u64(json_key(json, "startValue"), 0);
    json_put_u64(json_key(json, "endValue"), profile->total.of[options->metric]);
    put_events(json_key(json, "events"), profile, options->metric);
    json_end_object(json);
    json_end_array(json);
    json_end_object(json);
    buf_put_byte(out, '\n');
    buf_free(&name);
}
