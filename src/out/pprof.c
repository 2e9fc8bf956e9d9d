/* pprof.c: a gzipped Profile message of pprof's profile.proto, with every metric as a sample type. */
#include "base/file.h"
#include "base/intern.h"
#include "out/format.h"

/* Field numbers. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_SAMPLE_TYPE
};
enum { VALUE_TYPE_TYPE = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES };
enum { MAPPING_ID = 1, MAPPING_FILENAME = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINE_FRAMES = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_LINE };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILENAME = 4, FUNCTION_START_LINE };

enum { WIRE_VARINT = 0, WIRE_LENGTH = 2 };
enum { THE_MAPPING = 1 };

struct encoder {
    const struct profile *profile;
    struct buf message, part, inner; /* the Profile, one of its fields, and one of that field's */
    struct intern strings, functions, locations;
    struct arena scratch;
};

static void put_varint(struct buf *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        buf_put_byte(out, (uint8_t)(value | 0x80));
    buf_put_byte(out, (uint8_t)value);
}

static void put_number(struct buf *out, unsigned field, uint64_t value) {
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

static void put_bytes(struct buf *out, unsigned field, struct span bytes) {
    put_varint(out, field << 3 | WIRE_LENGTH);
    put_varint(out, bytes.len);
    buf_put(out, bytes);
}

/* Moves the content of `part` into a field of `out`. */
static void put_part(struct buf *out, unsigned field, struct buf *part) {
    put_bytes(out, field, buf_span(part));
    part->len = 0;
}

static uint32_t string_of(struct encoder *encoder, const char *text) {
    return intern_add(&encoder->strings, &encoder->scratch, span_of_text(text));
}

/* In pprof the file belongs to the function, so a function that is at lines of two files is two. */
struct function_key {
    uint32_t function, file;
};

static uint32_t function_of(struct encoder *encoder, const struct profile_stack *stack) {
    struct function_key key = {stack->function, stack->place.file};
    if (key.file == PROFILE_NONE)
        key.file = encoder->profile->functions.items[key.function].place.file;
    return 1 + intern_add(&encoder->functions, &encoder->scratch, SPAN_OF(key));
}

/* A location is the top of a stack down to the function that was really called. */
struct location {
    uint32_t id;
    uint32_t below; /* the rest of the stack */
};

static struct location location_of(struct encoder *encoder, const struct profile_stack *stack) {
    for (;; stack = &encoder->profile->stacks.items[stack->parent]) {
        put_number(&encoder->inner, LINE_FUNCTION, function_of(encoder, stack));
        put_number(&encoder->inner, LINE_LINE, stack->place.line);
        put_part(&encoder->part, LOCATION_LINE, &encoder->inner);
        if (!stack->inlined)
            break;
    }
    uint32_t id = 1 + intern_add(&encoder->locations, &encoder->scratch, buf_span(&encoder->part));
    encoder->part.len = 0;
    return (struct location){id, stack->parent};
}

static void put_samples(struct encoder *encoder) {
    const struct profile *profile = encoder->profile;
    struct location *locations = ARENA_ARRAY(&encoder->scratch, struct location, profile->stacks.len);
    for (uint32_t i = 0; i < profile->stacks.len; i++) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        locations[i] = location_of(encoder, stack);
        if (memcmp(&stack->self, &(struct cost){{0}}, sizeof stack->self) == 0)
            continue;
        for (uint32_t top = i; top != PROFILE_NONE; top = locations[top].below)
            put_varint(&encoder->inner, locations[top].id);
        put_part(&encoder->part, SAMPLE_LOCATIONS, &encoder->inner);
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            put_varint(&encoder->inner, stack->self.of[metric]);
        put_part(&encoder->part, SAMPLE_VALUES, &encoder->inner);
        put_part(&encoder->message, PROFILE_SAMPLE, &encoder->part);
    }
}

static void put_sample_types(struct encoder *encoder, enum metric first_shown) {
    for (const struct metric_info *metric = metric_table; metric < metric_table + METRIC_COUNT; metric++) {
        const char *unit = strcmp(metric->unit, "bytes") == 0 ? "bytes" : "count";
        put_number(&encoder->part, VALUE_TYPE_TYPE, string_of(encoder, metric->name));
        put_number(&encoder->part, VALUE_TYPE_UNIT, string_of(encoder, unit));
        put_part(&encoder->message, PROFILE_SAMPLE_TYPE, &encoder->part);
    }
    put_number(&encoder->message, PROFILE_DEFAULT_SAMPLE_TYPE, string_of(encoder, metric_table[first_shown].name));
}

/* It says that everything is named already, or pprof would look for a binary. */
static void put_mapping(struct encoder *encoder) {
    put_number(&encoder->part, MAPPING_ID, THE_MAPPING);
    put_number(&encoder->part, MAPPING_FILENAME, string_of(encoder, encoder->profile->title));
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
        put_number(&encoder->part, field, true);
    put_part(&encoder->message, PROFILE_MAPPING, &encoder->part);
}

static void put_locations(struct encoder *encoder) {
    for (size_t i = 0; i < encoder->locations.keys.len; i++) {
        put_number(&encoder->part, LOCATION_ID, i + 1);
        put_number(&encoder->part, LOCATION_MAPPING, THE_MAPPING);
        buf_put(&encoder->part, encoder->locations.keys.items[i]);
        put_part(&encoder->message, PROFILE_LOCATION, &encoder->part);
    }
}

/* With no system name, pprof leaves a name as it is. With one, it would cut out what is between < and >. */
static void put_functions(struct encoder *encoder) {
    const struct profile *profile = encoder->profile;
    for (size_t i = 0; i < encoder->functions.keys.len; i++) {
        const struct function_key *key = (const void *)encoder->functions.keys.items[i].data;
        const struct profile_function *function = &profile->functions.items[key->function];
        put_number(&encoder->part, FUNCTION_ID, i + 1);
        put_number(&encoder->part, FUNCTION_NAME, string_of(encoder, function->name));
        if (key->file != PROFILE_NONE)
            put_number(&encoder->part, FUNCTION_FILENAME, string_of(encoder, profile->files.items[key->file].path));
        if (key->file == function->place.file)
            put_number(&encoder->part, FUNCTION_START_LINE, function->place.line);
        put_part(&encoder->message, PROFILE_FUNCTION, &encoder->part);
    }
}

void pprof_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    struct encoder encoder = {.profile = profile};
    string_of(&encoder, ""); /* the format wants it first */
    put_sample_types(&encoder, options->metric);
    put_samples(&encoder);
    put_mapping(&encoder);
    put_locations(&encoder);
    put_functions(&encoder);
    if (profile_gap(profile, options->metric))
        put_number(&encoder.message, PROFILE_COMMENT, string_of(&encoder, "The call costs at least this much."));
    for (size_t i = 0; i < profile->assumptions.len; i++)
        put_number(&encoder.message, PROFILE_COMMENT, string_of(&encoder, profile->assumptions.items[i]));
    for (size_t i = 0; i < encoder.strings.keys.len; i++)
        put_bytes(&encoder.message, PROFILE_STRING, encoder.strings.keys.items[i]);
    gzip_put(out, buf_span(&encoder.message));

    buf_free(&encoder.message);
    buf_free(&encoder.part);
    buf_free(&encoder.inner);
    arena_free(&encoder.scratch);
}
