/* text.c: the report that fits a screen: what happened, what matters most, the totals, and where the cost went. */
#include "base/text.h"
#include "out/deployment.h"
#include "out/findings.h"
#include "out/story.h"
#include "profile/figures.h"
#include "profile/ranking.h"
#include "profile/share.h"
#include "profile/story.h"

enum { SCREEN_LINES = 48, DEPLOYMENT_LINES = 20, SHOWN_LEVELS = 4, SHOWN_EVENTS = 3, SHOWN_FEE_PARTS = 3 };

/* In percent: a smaller cause of the fee is not named, and a resource that is further from its limit may be folded. */
enum { LEAST_CAUSE = 1, LEAST_GAUGE = 10 };

/* How many rows each list may have. The report takes the first layout with which it fits the screen. */
static const struct layout {
    size_t lines, functions, host_functions, entries, findings;
    bool folds_resources; /* those that are far from their limits share a row */
} layouts[] = {{8, 5, 4, 4, 3, false}, {6, 4, 3, 3, 3, false}, {6, 4, 3, 3, 3, true}, {5, 3, 2, 2, 3, true},
               {4, 3, 2, 2, 2, true},  {3, 2, 2, 2, 2, true},  {3, 2, 1, 1, 1, true}, {3, 2, 0, 0, 1, true}};

enum { INDENT = 2, LABEL_WIDTH = 22, NUMBER_WIDTH = 12, SHARE_WIDTH = 7, COUNT_WIDTH = 10, GAUGE_WIDTH = 10 };

static void put_number(struct terminal *terminal, int width, uint64_t number) {
    terminal_printf(terminal, STYLE_PLAIN, " %*s", width - 1, figure_count(number).text);
}

static void put_share(struct terminal *terminal, uint64_t part, uint64_t whole) {
    terminal_printf(terminal, style_of_share(part, whole), " %*s", SHARE_WIDTH - 1, figure_share(part, whole).text);
}

/* What happened. */

static void put_level(struct terminal *terminal, struct profile_level level, size_t times) {
    terminal_printf(terminal, STYLE_FAINT, "  at ");
    size_t room = terminal_room(terminal), place_width = terminal_place_width(terminal, level.place) + 2;
    terminal_put_cut(terminal, STYLE_PLAIN, span_of_text(terminal->profile->functions.items[level.function].name),
                     MAX(room - MIN(room, place_width), terminal->width / 3));
    terminal_printf(terminal, STYLE_PLAIN, "%s", level.place.file == PROFILE_NONE ? "" : "  ");
    terminal_put_place(terminal, level.place);
    if (times > 1)
        terminal_printf(terminal, STYLE_FAINT, "  (%s times)", figure_count(times).text);
    terminal_end_line(terminal);
}

/* A long stack keeps its two ends, and the innermost line of the user's. */
static void put_failure(struct terminal *terminal) {
    const struct profile *profile = terminal->profile;
    const struct profile_level *levels = profile->failure.items;
    terminal_printf(terminal, STYLE_BAD, " failed: ");
    terminal_printf(terminal, STYLE_PLAIN, "%s\n", profile->cause);
    size_t count = profile->failure.len, shown = 0, left_out = 0;
    bool past_own_line = false;
    for (size_t i = 0, times; i < count; i += times) {
        for (times = 1; i + times < count && memcmp(&levels[i], &levels[i + times], sizeof *levels) == 0;)
            times++;
        bool is_own_line = levels[i].place.line && profile->functions.items[levels[i].function].kind == WORK_OWN;
        bool is_wanted = profile->has_all_frames || shown < SHOWN_LEVELS || (is_own_line && !past_own_line) ||
                         count - i - times <= !left_out;
        past_own_line |= is_own_line;
        if (!is_wanted) {
            left_out += times;
            continue;
        }
        if (left_out)
            terminal_printf(terminal, STYLE_FAINT, "  ... %s more\n", figure_count(left_out).text);
        put_level(terminal, levels[i], times);
        left_out = 0;
        shown++;
    }
}

static void put_events(struct terminal *terminal) {
    const struct profile *profile = terminal->profile;
    size_t count = profile->events.len, shown = count > SHOWN_EVENTS ? SHOWN_EVENTS - 1 : count;
    for (size_t i = 0; i < shown; i++) {
        terminal_printf(terminal, STYLE_FAINT, "  event ");
        terminal_put_cut(terminal, STYLE_PLAIN, span_of_text(profile->events.items[i].text), terminal_room(terminal));
        terminal_end_line(terminal);
    }
    if (shown < count)
        terminal_printf(terminal, STYLE_FAINT, "  ... %s more events\n", figure_count(count - shown).text);
}

static void put_outcome(struct terminal *terminal) {
    const struct profile *profile = terminal->profile;
    if (profile->verdict)
        terminal_put_wrapped(terminal, STYLE_STRONG, profile->verdict, 0);
    terminal_printf(terminal, STYLE_STRONG, "%s", profile->title);
    if (profile->answer.ok) {
        terminal_printf(terminal, STYLE_GOOD, profile->result.text ? " returned " : " succeeded");
        terminal_put_cut(terminal, STYLE_PLAIN, span_of_text(profile->result.text ? profile->result.text : ""),
                         2 * terminal->width);
        terminal_end_line(terminal);
        put_events(terminal);
    } else {
        put_failure(terminal);
    }
    for (size_t i = 0; i < profile->hints.len; i++)
        terminal_printf(terminal, STYLE_WARM, "  %s\n", profile->hints.items[i]);

    for (int i = 0; i < RESOURCE_COUNT; i++) {
        const struct profile_resource *resource = &profile->resources[i];
        if (!resource->needed)
            continue;
        terminal_printf(terminal, STYLE_BAD, "Over a network limit: ");
        terminal_printf(terminal, STYLE_PLAIN, "%s, %s%s of %s%s", resource_table[i].label,
                        profile->answer.ok ? "" : "at least ", figure_count(resource->needed).text,
                        figure_count(resource->limit).text, resource->place.line ? ", at " : "");
        terminal_put_place(terminal, resource->place);
        terminal_end_line(terminal);
    }
}

/* What matters most. */

/* Rent goes by the entry that pays it, as it is so often most of the fee. */
static void put_causes(struct terminal *terminal, struct arena *scratch) {
    const struct profile *profile = terminal->profile;
    uint64_t total = profile->fee.total;
    size_t renters = 0, restored = 0;
    ranking causes = {0};
    for (size_t i = 0; i < profile->entries.len; i++) {
        ranking_add(&causes, scratch, FEE_PART_COUNT + i, profile->entries.items[i].rent);
        renters += profile->entries.items[i].rent > 0;
        restored += profile->entries.items[i].rent > 0 && profile->entries.items[i].restored;
    }
    if (renters > SHOWN_FEE_PARTS)
        causes.len = 0;
    for (size_t part = 0, by_entry = causes.len; part < FEE_PART_COUNT; part++)
        ranking_add(&causes, scratch, part, part == FEE_RENT && by_entry ? 0 : profile->fee.parts[part]);
    ranking_sort(&causes);

    struct buf text = {0};
    for (size_t i = 0;
         i < MIN(causes.len, SHOWN_FEE_PARTS) && causes.items[i].value >= share_of(total, LEAST_CAUSE, 100); i++) {
        uint32_t row = causes.items[i].row;
        buf_printf(&text, "%s%s ", i ? ", " : "", figure_share(causes.items[i].value, total).text);
        const struct profile_entry *entry =
            row >= FEE_PART_COUNT ? &profile->entries.items[row - FEE_PART_COUNT] : NULL;
        if (entry)
            buf_printf(&text, "rent for %s%s", entry->restored ? "restored " : "", entry->key);
        else if (row == FEE_RENT && restored)
            buf_printf(&text, "rent for %s entries (%s restored)", figure_count(renters).text,
                       figure_count(restored).text);
        else if (row == FEE_RENT && renters)
            buf_printf(&text, "rent for %s entries", figure_count(renters).text);
        else
            buf_put_text(&text, fee_part_table[row].label);
    }
    terminal_printf(terminal, STYLE_STRONG, "Fee: %s%s stroops%s", profile_bound(profile, METRIC_FEE),
                    figure_count(total).text, text.len ? ": " : "");
    terminal_put_wrapped(terminal, STYLE_PLAIN, (const char *)buf_finish(&text, scratch).data, INDENT);
}

/* The sizes of single items matter only near their limits. */
static bool is_shown(const struct profile *profile, enum resource id) {
    const struct profile_resource *resource = &profile->resources[id];
    return resource->limit && resource->used > (id < RESOURCE_KEY_BYTES ? 0 : resource->limit / 2);
}

static enum resource nearest_limit(const struct profile *profile) {
    const struct profile_resource *all = profile->resources;
    enum resource nearest = RESOURCE_INSTRUCTIONS;
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        if (is_shown(profile, id) && share_of(all[id].used, all[nearest].limit, all[id].limit) > all[nearest].used)
            nearest = id;
    return nearest;
}

/* One that was passed has been told with the outcome. */
static void put_nearest_limit(struct terminal *terminal) {
    enum resource id = nearest_limit(terminal->profile);
    const struct profile_resource *resource = &terminal->profile->resources[id];
    for (enum resource other = 0; other < RESOURCE_COUNT; other++)
        if (terminal->profile->resources[other].needed)
            return;
    terminal_printf(terminal, STYLE_STRONG, "Nearest limit: ");
    terminal_printf(terminal, style_of_share(resource->used, resource->limit), "%s%s",
                    profile_bound(terminal->profile, METRIC_CPU), figure_share(resource->used, resource->limit).text);
    terminal_printf(terminal, STYLE_PLAIN, " of the %s\n", resource_table[id].label);
}

static void put_finding(struct terminal *terminal, const struct profile_finding *finding, struct arena *scratch) {
    terminal_printf(terminal, STYLE_WARM, "%s", finding->kind);
    terminal_printf(terminal, STYLE_PLAIN, "%s", finding->place.file == PROFILE_NONE ? "" : " at ");
    terminal_put_place(terminal, finding->place);
    terminal_printf(terminal, STYLE_PLAIN, ": ");
    struct saving whole = {terminal->profile->answer.cpu, terminal->profile->fee.total};
    terminal_put_wrapped(terminal, STYLE_GOOD, finding_worth(scratch, finding, whole), INDENT);
    terminal_pad(terminal, INDENT);
    terminal_put_wrapped(terminal, STYLE_PLAIN, finding->message, INDENT);
}

static void put_what_matters(struct terminal *terminal, size_t most, struct arena *scratch) {
    const struct profile *profile = terminal->profile;
    terminal_end_line(terminal);
    put_causes(terminal, scratch);
    put_nearest_limit(terminal);
    if (profile->findings.len)
        terminal_end_line(terminal);
    for (size_t i = 0; i < MIN(profile->findings.len, most); i++)
        put_finding(terminal, &profile->findings.items[i], scratch);
    if (profile->findings.len > most)
        terminal_printf(terminal, STYLE_FAINT, "%zu more in the JSON and HTML reports\n", profile->findings.len - most);
}

/* The totals. */

/* The metric says whether the figure is a lower bound. */
static void put_total(struct terminal *terminal, const char *label, enum metric metric, uint64_t number) {
    const char *bound = profile_bound(terminal->profile, metric);
    terminal_printf(terminal, STYLE_PLAIN, "%*s%-*s", INDENT, "", LABEL_WIDTH, label);
    terminal_printf(terminal, STYLE_WARM, " %-*s", (int)strlen(profile_bound(terminal->profile, METRIC_FEE)), bound);
    terminal_printf(terminal, STYLE_STRONG, "%*s", NUMBER_WIDTH - 1, figure_count(number).text);
}

static void put_resource(struct terminal *terminal, enum resource id) {
    const struct profile_resource *resource = &terminal->profile->resources[id];
    enum style style = style_of_share(resource->used, resource->limit);
    int filled = (int)share_of(GAUGE_WIDTH, MIN(resource->used, resource->limit), resource->limit);
    put_total(terminal, resource_table[id].label, METRIC_CPU, resource->used);
    terminal_printf(terminal, style, "  %.*s", filled, "##########");
    terminal_printf(terminal, STYLE_FAINT, "%.*s", GAUGE_WIDTH - filled, "..........");
    put_share(terminal, resource->used, resource->limit);
    terminal_printf(terminal, STYLE_FAINT, " of %s\n", figure_count(resource->limit).text);
}

static void put_fee(struct terminal *terminal, struct arena *scratch) {
    const struct profile_fee *fee = &terminal->profile->fee;
    ranking parts = {0};
    for (int part = 0; part < FEE_PART_COUNT; part++)
        ranking_add(&parts, scratch, part, fee->parts[part]);
    ranking_sort(&parts);

    put_total(terminal, "fee in stroops", METRIC_FEE, fee->total);
    terminal_printf(terminal, STYLE_PLAIN, "  %s XLM", figure_xlm(fee->total).text);
    for (size_t i = 0; i < MIN(parts.len, SHOWN_FEE_PARTS); i++) {
        const char *part = arena_printf(scratch, "%s %s %s", i ? "," : ":", fee_part_table[parts.items[i].row].label,
                                        figure_count(parts.items[i].value).text);
        if (strlen(part) > terminal_room(terminal))
            break;
        terminal_printf(terminal, STYLE_FAINT, "%s", part);
    }
    terminal_end_line(terminal);
}

static void put_totals(struct terminal *terminal, bool folds, struct arena *scratch) {
    const struct profile *profile = terminal->profile;
    struct buf folded = {0};
    terminal_end_line(terminal);
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        const struct profile_resource *resource = &profile->resources[id];
        bool is_minor = id > RESOURCE_MEM_BYTES && resource->used < share_of(resource->limit, LEAST_GAUGE, 100);
        if (is_shown(profile, id) && folds && is_minor)
            buf_printf(&folded, "%s%s %s", folded.len ? ", " : "", resource_table[id].label,
                       figure_count(resource->used).text);
        else if (is_shown(profile, id))
            put_resource(terminal, id);
        if (id == RESOURCE_INSTRUCTIONS && profile->answer.ok && profile->simulated_instructions) {
            terminal_printf(terminal, STYLE_FAINT, "%*s%-*s%*s  what an RPC simulation would declare\n", INDENT, "",
                            LABEL_WIDTH + (int)strlen(profile_bound(profile, METRIC_FEE)), "  with padding",
                            NUMBER_WIDTH, figure_count(profile->simulated_instructions).text);
        }
    }
    put_fee(terminal, scratch);
    if (folded.len) {
        terminal_pad(terminal, INDENT);
        terminal_put_wrapped(terminal, STYLE_FAINT, (const char *)buf_finish(&folded, scratch).data, INDENT);
    }
}

/* Where the cost went. */

static void put_heading(struct terminal *terminal, const char *first, const char *second, const char *count,
                        const char *title) {
    terminal_end_line(terminal);
    terminal_printf(terminal, STYLE_FAINT, "%*s%*s%*s%*s  ", NUMBER_WIDTH, first, SHARE_WIDTH, "share", NUMBER_WIDTH,
                    second, COUNT_WIDTH, count);
    terminal_printf(terminal, STYLE_STRONG, "%s\n", title);
}

static void put_costs(struct terminal *terminal, const struct cost *self, const struct cost *total, uint64_t count) {
    put_number(terminal, NUMBER_WIDTH, self->of[terminal->metric]);
    put_share(terminal, self->of[terminal->metric], terminal->profile->total.of[terminal->metric]);
    put_number(terminal, NUMBER_WIDTH, total->of[terminal->metric]);
    put_number(terminal, COUNT_WIDTH, count);
    terminal_printf(terminal, STYLE_PLAIN, "  ");
}

/* A line's source if that is the one that was built, else its function's name. */
static struct span summary_of(const struct profile *profile, const struct profile_line *line) {
    const struct profile_file *file = &profile->files.items[line->place.file];
    const char *text = file->state == FILE_READ ? file->text : "";
    for (uint32_t number = 1; number < line->place.line && *text; number++)
        text = strchr(text, '\n') + 1;
    if (!*text)
        return span_of_text(profile->functions.items[line->function].name);
    return text_trim(span_make(text, strcspn(text, "\n")));
}

static void put_lines(struct terminal *terminal, size_t most, struct arena *scratch) {
    const struct profile *profile = terminal->profile;
    ranking ranks = {0};
    for (size_t i = 0; i < profile->lines.len; i++)
        ranking_add(&ranks, scratch, i, profile->lines.items[i].self.of[terminal->metric]);
    ranking_sort(&ranks);
    size_t shown = MIN(ranks.len, most), place_width = 0;
    for (size_t i = 0; i < shown; i++)
        place_width = MAX(place_width, terminal_place_width(terminal, profile->lines.items[ranks.items[i].row].place));

    if (shown)
        put_heading(terminal, "self", "total", "hits", "Lines");
    for (size_t i = 0; i < shown; i++) {
        const struct profile_line *line = &profile->lines.items[ranks.items[i].row];
        put_costs(terminal, &line->self, &line->total, line->hits);
        size_t source_column = terminal->column + place_width + 2;
        terminal_put_place(terminal, line->place);
        terminal_pad(terminal, source_column);
        if (terminal_room(terminal) >= NUMBER_WIDTH)
            terminal_put_cut(terminal, STYLE_PLAIN, summary_of(profile, line), terminal_room(terminal));
        terminal_end_line(terminal);
    }
}

static void put_function_rows(struct terminal *terminal, const char *title, ranking ranks, size_t most) {
    ranking_sort(&ranks);
    if (ranks.len)
        put_heading(terminal, "self", "total", "calls", title);
    for (size_t i = 0; i < MIN(ranks.len, most); i++) {
        const struct profile_function *function = &terminal->profile->functions.items[ranks.items[i].row];
        put_costs(terminal, &function->self, &function->total, function->calls);
        terminal_put_cut(terminal, STYLE_PLAIN, span_of_text(function->name), terminal_room(terminal));
        terminal_end_line(terminal);
    }
}

static void put_functions(struct terminal *terminal, size_t most, struct arena *scratch) {
    const struct profile *profile = terminal->profile;
    ranking ranks = {0};
    for (size_t i = 0; i < profile->functions.len; i++)
        if (profile->functions.items[i].kind != WORK_HOST || terminal->metric > METRIC_HOSTCALLS)
            ranking_add(&ranks, scratch, i, profile->functions.items[i].self.of[terminal->metric]);
    put_function_rows(terminal, "Functions", ranks, most);
}

/* For code with no lines. Its functions spend most in the host, so by their own cost they would rarely show. */
static void put_callers(struct terminal *terminal, size_t most, struct arena *scratch) {
    const struct profile *profile = terminal->profile;
    ranking ranks = {0};
    for (size_t i = 0; i < profile->functions.len; i++)
        if (profile->functions.items[i].kind == WORK_OWN)
            ranking_add(&ranks, scratch, i, profile->functions.items[i].total.of[terminal->metric]);
    put_function_rows(terminal, "Contract functions, by total", ranks, most);
}

static void put_dearest_charge(struct terminal *terminal, const struct profile_host_function *function) {
    const struct profile_charge *dearest = NULL;
    for (size_t i = 0; i < function->charges.len; i++)
        if (!dearest || function->charges.items[i].cpu > dearest->cpu)
            dearest = &function->charges.items[i];
    if (dearest && strlen(dearest->cost_type) + strlen("  (100.0% )") <= terminal_room(terminal))
        terminal_printf(terminal, STYLE_FAINT, "  (%s %s)", figure_share(dearest->cpu, function->cpu).text,
                        dearest->cost_type);
}

/* In the other metrics, host functions are listed with the functions. */
static void put_host_functions(struct terminal *terminal, size_t most, struct arena *scratch) {
    const struct profile *profile = terminal->profile;
    ranking ranks = {0};
    for (size_t i = 0; i < profile->host_functions.len; i++) {
        const struct profile_host_function *function = &profile->host_functions.items[i];
        struct cost cost = {
            {[METRIC_CPU] = function->cpu, [METRIC_MEMORY] = function->mem, [METRIC_HOSTCALLS] = function->calls}};
        ranking_add(&ranks, scratch, i, cost.of[terminal->metric]);
    }
    ranking_sort(&ranks);

    bool by_cpu = terminal->metric == METRIC_CPU;
    if (ranks.len && most)
        put_heading(terminal, metric_table[terminal->metric].name, by_cpu ? "memory" : "cpu", "calls", "Host calls");
    for (size_t i = 0; i < MIN(ranks.len, most); i++) {
        const struct profile_host_function *function = &profile->host_functions.items[ranks.items[i].row];
        put_number(terminal, NUMBER_WIDTH, ranks.items[i].value);
        put_share(terminal, ranks.items[i].value, profile->total.of[terminal->metric]);
        put_number(terminal, NUMBER_WIDTH, by_cpu ? function->mem : function->cpu);
        put_number(terminal, COUNT_WIDTH, function->calls);
        terminal_printf(terminal, STYLE_PLAIN, "  %s", function->name);
        if (by_cpu)
            put_dearest_charge(terminal, function);
        terminal_end_line(terminal);
    }
}

static void put_report(struct buf *out, const struct profile *profile, const struct format_options *options,
                       const struct layout *layout) {
    struct terminal terminal = terminal_of(out, profile, options);
    struct arena scratch = {0};
    put_outcome(&terminal);
    put_what_matters(&terminal, layout->findings, &scratch);
    put_totals(&terminal, layout->folds_resources, &scratch);
    terminal_put_deployment(&terminal, options);
    if (options->metric != METRIC_CPU) {
        const struct metric_info *metric = &metric_table[options->metric];
        terminal_end_line(&terminal);
        terminal_printf(&terminal, STYLE_STRONG, "By %s: %s%s %s in all\n", metric->name,
                        profile_bound(profile, options->metric), figure_count(profile->total.of[options->metric]).text,
                        metric->unit);
    }
    (profile->lines.len ? put_lines : put_callers)(&terminal, layout->lines, &scratch);
    put_functions(&terminal, layout->functions, &scratch);
    put_host_functions(&terminal, layout->host_functions, &scratch);
    if (profile->answer.ok && !profile->deployment)
        terminal_put_dearest_entries(&terminal, layout->entries);

    /* These are not wrapped, because some hold a command to copy. */
    if (profile->assumptions.len)
        terminal_end_line(&terminal);
    for (size_t i = 0; i < profile->assumptions.len; i++)
        terminal_printf(&terminal, STYLE_FAINT, "note: %s\n", profile->assumptions.items[i]);
    terminal_put_last_steps(&terminal);
    arena_free(&scratch);
}

void text_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    /* A deployment's own tables do not crowd out the rest. */
    size_t most = SCREEN_LINES + (profile->deployment ? DEPLOYMENT_LINES : 0), start = out->len, lines = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(layouts) && lines > most; i++) {
        out->len = start;
        put_report(out, profile, options, &layouts[i]);
        lines = 0;
        for (size_t at = start; at < out->len; at++)
            lines += out->data[at] == '\n';
    }
}
