/* sweep.c: chooses the values that a sweep runs at. A range is climbed by doubling, so that no run is much dearer than
 * the last that fits. The first limit is then found by bisection, and what lies below it is sampled evenly. */
#include "regress/sweep.h"
#include "base/notice.h"
#include "base/text.h"
#include "profile/limit_place.h"
#include "uses/use.h"
#include "xdr/number.h"

#include <ctype.h>
#include <stdlib.h>

typedef __int128 wide;

enum { EVEN_INTERVALS = 8, SHORT_RANGE = 16, LIST_LIMIT = 1000 };

struct reading {
    const char *step, *title;
    struct sweep_point point;
};

/* One run of the job. */
struct sample {
    wide value;
    const char *text;
    LIST(struct reading) readings;
    struct sweep_break *breaks; /* null, or the first limit that it passed */
    const char *failure;        /* null, or why a call failed otherwise, or the job could not run */
    bool is_error;              /* the latter */
    bool is_shown;
};

struct search {
    struct engine *engine;
    struct job *job;
    struct arena *arena;
    struct sweep sweep;
    LIST(wide) values; /* rising: those listed, or a range's two ends */
    bool is_range;
    LIST(struct sample *) samples; /* the last is the one that is running */
    struct cost limits;
    struct intern notes;
};

/* The values */

static const char *text_of(wide value, struct arena *arena) {
    struct sc_val number = {SCV_I128, .i128 = {.hi = (int64_t)(value >> 64), .lo = (uint64_t)value}};
    return arena_printf(arena, "%s", number_format(&number).text);
}

static bool add_value(struct search *search, struct span text, struct error *error) {
    struct buf digits = {0};
    text = text_trim(text);
    for (size_t i = 0; i < text.len; i++)
        if (text.data[i] != '_' || !i)
            buf_put_byte(&digits, text.data[i]);
    struct sc_val number;
    if (!number_parse(buf_finish(&digits, search->arena), SCV_I128, &number))
        return error_set(error, "`%s` is not a whole number of up to 128 bits", text_excerpt(search->arena, text));
    LIST_PUSH(search->arena, &search->values, (wide)((__uint128_t)number.i128.hi << 64 | number.i128.lo));
    return search->values.len <= LIST_LIMIT || error_set(error, "a list has at most %d values", LIST_LIMIT);
}

static int by_value(const void *left, const void *right) {
    return ORDER(*(const wide *)left, *(const wide *)right);
}

/* In 100,1,000 a comma groups digits. That shows in a zero at the front, or else in a list that is out of order. */
static bool refuse_grouping(const struct search *search, const char *text, struct error *error) {
    bool may_group = false, has_zero = false, rises = true, falls = true;
    for (const char *at = strchr(text, ','); at; at = strchr(at + 1, ',')) {
        bool is_group = at > text && isdigit((uint8_t)at[-1]) && strspn(at + 1, "0123456789") == 3;
        may_group |= is_group;
        has_zero |= is_group && (at[1] == '0' || strstr(text, ", "));
    }
    for (size_t i = 1; i < search->values.len; i++) {
        rises &= search->values.items[i - 1] < search->values.items[i];
        falls &= search->values.items[i - 1] > search->values.items[i];
    }
    return !(has_zero || (may_group && !rises && !falls)) ||
           error_set(
               error,
               "a comma in `%.80s` may group the digits of a number; write 1000 or 1_000, and list the values in order",
               text);
}

static bool read_values(struct search *search, const char *text, struct error *error) {
    const char *dots = strstr(text, "..");
    search->is_range = dots;
    if (dots) {
        wide width;
        return add_value(search, span_make(text, dots - text), error) &&
               add_value(search, span_of_text(dots + 2 + (dots[2] == '=')), error) &&
               (search->values.items[0] <= search->values.items[1] || error_set(error, "the lesser end comes first")) &&
               (!__builtin_sub_overflow(search->values.items[1], search->values.items[0], &width) ||
                error_set(error, "the range is wider than 127 bits"));
    }
    const char *list = text;
    for (bool more = true; more; text += strcspn(text, ",") + 1) {
        more = strchr(text, ',');
        if (!add_value(search, span_make(text, strcspn(text, ",")), error))
            return false;
    }
    if (!refuse_grouping(search, list, error))
        return false;
    qsort(search->values.items, search->values.len, sizeof(wide), by_value);
    return true;
}

static bool read_option(struct search *search, struct error *error) {
    const char *text = option_value(search->engine->options, OPTION_SWEEP), *equals = strchr(text, '=');
    struct span name = text_trim(span_make(text, equals ? equals - text : 0));
    while (span_starts_with(name, "-"))
        name = span_slice(name, 1, name.len);
    if (!name.len)
        return error_set(error, "--sweep takes NAME=A..B or NAME=A,B,C, and not `%.80s`", text);
    search->sweep.variable = text_safe(search->arena, name);
    if (!read_values(search, equals + 1, error))
        return error_prefix(error, "--sweep");
    for (size_t i = 0; i < search->job->overrides.len; i++)
        if (span_is(name, search->job->overrides.items[i].name))
            return error_set(error, "`%s` is given to both --set and --sweep", search->sweep.variable);
    LIST_PUSH(search->arena, &search->job->overrides, (struct override){search->sweep.variable, NULL});
    search->sweep.first = text_of(search->values.items[0], search->arena);
    search->sweep.last = text_of(search->values.items[search->values.len - 1], search->arena);
    return true;
}

/* Running */

static struct sweep_break *break_of(const struct profile *profile, struct arena *arena) {
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        const struct profile_resource *resource = &profile->resources[id];
        if (!resource->needed)
            continue;
        struct sweep_break *at = ARENA_NEW(arena, struct sweep_break);
        struct place place = profile_place_of_limit(profile, id);
        *at = (struct sweep_break){.resource = id,
                                   .used = resource->needed,
                                   .limit = resource->limit,
                                   .was_stopped = !profile->answer.ok,
                                   .line = place.line};
        if (at->line)
            at->file = arena_printf(arena, "%s", profile->files.items[place.file].path);
        return at;
    }
    return NULL;
}

static void add_note(struct search *search, const char *text) {
    if (intern_find(&search->notes, span_of_text(text)) == INTERN_ABSENT)
        LIST_PUSH(search->arena, &search->sweep.notes, intern_text(&search->notes, text, search->arena));
}

static bool take_measurement(void *context, const struct measurement *measurement, struct error *error) {
    (void)error;
    struct search *search = context;
    struct arena *arena = search->arena;
    struct sample *sample = search->samples.items[search->samples.len - 1];
    const struct profile *profile = measurement->profile;
    struct sweep_break *at = measurement->passed ? NULL : break_of(profile, arena);
    struct reading reading = {measurement->step ? arena_printf(arena, "%s", measurement->step->name) : NULL,
                              arena_printf(arena, "%s", profile->title),
                              {sample->text, (double)((__uint128_t)sample->value - search->values.items[0]),
                               breakdown_of(profile, "", arena), measurement_failure(measurement, arena), at != NULL}};
    if (at && !sample->breaks) {
        at->value = sample->text;
        at->step = reading.step;
        sample->breaks = at;
    } else if (!sample->breaks && !sample->failure) {
        sample->failure = reading.point.failure;
    }
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_table[metric].resource != RESOURCE_COUNT && metric != METRIC_MEMORY) /* that is of the peak */
            search->limits.of[metric] = profile->resources[metric_table[metric].resource].limit;
    for (size_t i = 0; search->samples.len == 1 && i < profile->assumptions.len; i++)
        add_note(search, profile->assumptions.items[i]);
    for (size_t i = 0; i < profile->gaps.len; i++)
        add_note(search, profile->gaps.items[i].text);
    search->sweep.is_bound |= profile_gap(profile, METRIC_CPU) != NULL;
    LIST_PUSH(arena, &sample->readings, reading);
    return true;
}

static struct sample *sample_at(struct search *search, wide value) {
    for (size_t i = 0; i < search->samples.len; i++)
        if (search->samples.items[i]->value == value)
            return search->samples.items[i];
    struct sample *sample = ARENA_NEW(search->arena, struct sample);
    *sample = (struct sample){.value = value, .text = text_of(value, search->arena)};
    LIST_PUSH(search->arena, &search->samples, sample);
    struct job *job = search->job;
    job->overrides.items[job->overrides.len - 1].value = sample->text;
    job->progress =
        arena_printf(search->arena, "run %zu, %s = %s: ", search->samples.len, search->sweep.variable, sample->text);
    struct error error;
    /* Once a step has passed a limit, the later ones may well not run. */
    sample->is_error = !job_run(search->engine, job, &error) && !sample->breaks;
    if (sample->is_error && !sample->failure)
        sample->failure = text_safe(search->arena, span_of_text(error.message));
    return sample;
}

/* Searching */

static bool breaks(const struct sample *sample) {
    return sample->breaks;
}

static bool stops(const struct sample *sample) {
    return sample->breaks || sample->failure;
}

/* The least value above `low` of which `holds` is true, given that it is of `high`. */
static struct sample *bisect(struct search *search, wide low, struct sample *high,
                             bool (*holds)(const struct sample *)) {
    while (low + 1 < high->value) {
        struct sample *middle = sample_at(search, low + (wide)(((__uint128_t)high->value - low) / 2));
        if (holds(middle))
            high = middle;
        else
            low = middle->value;
    }
    return high;
}

/* Goes on from one value to a greater. Returns null, or the sample that ends the search. A call may fail for a reason
 * of its own beyond a value that passes a limit, or before one. */
static struct sample *advance(struct search *search, const struct sample *from, struct sample *to) {
    if (!stops(from) && stops(to)) {
        struct sample *least = bisect(search, from->value, to, stops);
        least->is_shown = true;
        if (least->breaks || least->is_error)
            return least;
        from = least;
    }
    if (to->breaks)
        return bisect(search, from->value, to, breaks);
    return to->is_error ? to : NULL;
}

static struct sample *search_list(struct search *search, struct sample *previous) {
    struct sample *end = previous->breaks ? previous : NULL;
    for (size_t i = 1; i < search->values.len; i++) {
        struct sample *sample = sample_at(search, search->values.items[i]);
        sample->is_shown = true;
        end = end ? end : advance(search, previous, sample);
        previous = sample;
    }
    return end;
}

/* The greatest value up to `last` that was seen to fit, or else `last`. */
static wide greatest_fit(const struct search *search, wide last) {
    const struct sample *best = NULL;
    for (size_t i = 0; i < search->samples.len; i++) {
        const struct sample *sample = search->samples.items[i];
        if (!stops(sample) && sample->value <= last && (!best || sample->value > best->value))
            best = sample;
    }
    return best ? best->value : last;
}

static struct sample *search_range(struct search *search, struct sample *previous) {
    wide first = search->values.items[0], width = search->values.items[1] - first;
    struct sample *end = previous->breaks ? previous : NULL;
    for (wide done = 0; !end && done < width;) {
        done += MIN(width <= SHORT_RANGE ? 1 : MAX(done, 1), width - done);
        struct sample *sample = sample_at(search, first + done);
        end = advance(search, previous, sample);
        previous = sample;
    }
    /* Costs need not rise, so this may meet an earlier end. */
    width = greatest_fit(search, end ? end->value - 1 : first + width) - first;
    wide intervals = width <= SHORT_RANGE ? width : EVEN_INTERVALS;
    previous = sample_at(search, first);
    for (wide i = 1; i <= intervals; i++) {
        struct sample *sample = sample_at(search, first + width / intervals * i + width % intervals * i / intervals);
        sample->is_shown = true;
        if (sample->breaks)
            return bisect(search, previous->value, sample, breaks);
        previous = sample;
    }
    return end;
}

/* The report */

static int by_sample_value(const void *left, const void *right) {
    return ORDER((*(struct sample *const *)left)->value, (*(struct sample *const *)right)->value);
}

static void gather(struct search *search, struct sample *end) {
    struct sweep *sweep = &search->sweep;
    struct intern steps = {0};
    qsort(search->samples.items, search->samples.len, sizeof(struct sample *), by_sample_value);
    for (size_t i = 0; i < search->samples.len; i++) {
        const struct sample *sample = search->samples.items[i];
        if (sample->failure && !sweep->fails_at && (!end || sample->value <= end->value)) {
            sweep->fails_at = sample->text;
            sweep->failure = sample->failure;
        }
        if (sample == end && end->breaks) {
            end->breaks->fits = i && !stops(search->samples.items[i - 1]) ? search->samples.items[i - 1]->text : NULL;
            sweep->breaks_at = end->breaks;
        }
        for (size_t j = 0; (sample->is_shown || sample == end) && j < sample->readings.len; j++) {
            const struct reading *reading = &sample->readings.items[j];
            uint32_t number = intern_add(&steps, search->arena, span_of_text(reading->step ? reading->step : ""));
            if (number == sweep->curves.len)
                LIST_PUSH(
                    search->arena, &sweep->curves,
                    (struct sweep_curve){.step = reading->step, .title = reading->title, .limits = search->limits});
            LIST_PUSH(search->arena, &sweep->curves.items[number].points, reading->point);
        }
    }
    for (size_t i = 0; i < sweep->curves.len; i++)
        sweep_analyse(&sweep->curves.items[i], search->arena);
}

static bool run_sweep(struct search *search, struct error *error) {
    struct job *job = search->job;
    if (job->state_out || job->save_case)
        return error_set(error, "--sweep makes many runs, so it takes no --state-out and no --save-case");
    if (!read_option(search, error))
        return false;
    search->engine->ceiling_is_networks = true;
    search->engine->view.needs |= NEED_SOURCES;
    search->engine->view.only_costs = true;
    job->context = search;
    job->on_measure = take_measurement;

    struct sample *first = sample_at(search, search->values.items[0]);
    if (first->is_error)
        return error_set(error, "with %s = %s: %s", search->sweep.variable, first->text, first->failure);
    first->is_shown = true;
    gather(search, (search->is_range ? search_range : search_list)(search, first));
    return search->sweep.curves.len || error_set(error, "no `measure` step ran, so there is nothing to sweep");
}

static bool run(struct session *session, struct error *error) {
    struct report *report = &session->report;
    struct search *search = ARENA_NEW(session->arena, struct search);
    *search = (struct search){.engine = &session->engine, .job = &session->job, .arena = session->arena};
    const struct sweep *sweep = report->data = &search->sweep;
    if (!run_sweep(search, error))
        return false;
    for (size_t i = 0; i < sweep->curves.len; i++)
        set_add(&report->parts, sweep->curves.items[i].step, NULL, session->arena);
    if (sweep->fails_at && !sweep->breaks_at) {
        report->outcome = OUTCOME_CALL_FAILED;
        report_complain(report, "at %s = %s: %s", sweep->variable, sweep->fails_at, sweep->failure);
    }
    return true;
}

static bool applies(const struct options *options) {
    return option_value(options, OPTION_SWEEP);
}

const struct use use_sweep = {applies, &sweep_report, run};
