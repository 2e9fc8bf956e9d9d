/* entries.c: the entries of the footprint, with what each cost and what it costs to keep. */
#include "out/document.h"
#include "out/story.h"
#include "profile/figures.h"
#include "profile/ranking.h"
#include "profile/story.h"

#include <inttypes.h>

/* The columns of the text report's other tables. */
enum { NUMBER_WIDTH = 12, SHARE_WIDTH = 7, COUNT_WIDTH = 10, LEAST_KEY_WIDTH = 30, STROOPS_PER_XLM = 10000000 };

static ranking by_fee(const struct profile *profile, struct arena *arena) {
    ranking ranks = {0};
    for (size_t i = 0; i < profile->entries.len; i++)
        ranking_add_always(&ranks, arena, i, profile->entries.items[i].fee);
    ranking_sort(&ranks);
    return ranks;
}

static bool is_alike(const struct profile_entry *a, const struct profile_entry *b) {
    return a->stack == b->stack && a->bytes == b->bytes && a->bytes_before == b->bytes_before &&
           a->live_until == b->live_until && strcmp(a->action, b->action) == 0;
}

/* The row for the entries of the ranking from `*next` on: one, or a long run of like ones with their sums. */
static struct profile_entry take_row(const struct profile *profile, ranking ranks, size_t *next, struct arena *arena) {
    const struct profile_entry *first = &profile->entries.items[ranks.items[*next].row];
    struct profile_entry sum = *first;
    size_t count = 1;
    for (; *next + count < ranks.len; count++) {
        const struct profile_entry *entry = &profile->entries.items[ranks.items[*next + count].row];
        if (!is_alike(first, entry))
            break;
        sum.fee += entry->fee;
        sum.rent += entry->rent;
        sum.rent_per_year += entry->rent_per_year;
    }
    *next += count < STORY_LEAST_FOLD ? 1 : count;
    sum.key = arena_printf(arena, "%s  (the first of %s)", first->key, figure_count(count).text);
    return count < STORY_LEAST_FOLD ? *first : sum;
}

static const char *xlm_of(struct arena *arena, uint64_t stroops) {
    return arena_printf(arena, "%s.%07" PRIu64, figure_count(stroops / STROOPS_PER_XLM).text,
                        stroops % STROOPS_PER_XLM);
}

static const char *place_text(const struct profile *profile, struct place place, struct arena *arena) {
    return place.line ? arena_printf(arena, "%s:%" PRIu32, profile->files.items[place.file].path, place.line) : "";
}

const char *story_short_place(const struct profile *profile, struct place place, struct arena *arena) {
    const char *whole = place_text(profile, place, arena), *slash = strrchr(whole, '/');
    return slash ? slash + 1 : whole;
}

static void put_rate(struct terminal *terminal) {
    const struct profile *profile = terminal->profile;
    terminal_printf(terminal, STYLE_FAINT, "  A KiB rents for %s stroops a day, or %s in temporary storage.\n",
                    figure_count(profile->rent_rate.persistent).text, figure_count(profile->rent_rate.temporary).text);
}

static void put_entry(struct terminal *terminal, const struct profile_entry *entry, struct arena *scratch) {
    uint64_t whole = terminal->profile->fee.total;
    terminal_printf(terminal, STYLE_PLAIN, " %*s", NUMBER_WIDTH - 1, figure_count(entry->fee).text);
    terminal_printf(terminal, style_of_share(entry->fee, whole), " %*s", SHARE_WIDTH - 1,
                    figure_share(entry->fee, whole).text);
    terminal_printf(terminal, STYLE_PLAIN, " %*s %*s  ", NUMBER_WIDTH - 1, figure_count(entry->rent).text,
                    COUNT_WIDTH - 1, figure_count(entry->bytes).text);
    const char *remark = entry->rent && entry->life
                             ? arena_printf(scratch, "  %s, lives %s", entry->action, entry->life)
                             : arena_printf(scratch, "  %s", entry->action);
    const char *place = place_text(terminal->profile, entry->place, scratch);
    size_t room = terminal_room(terminal);
    if (strlen(entry->key) + strlen(remark) + 2 + strlen(place) > room)
        place = story_short_place(terminal->profile, entry->place, scratch);
    terminal_put_cut(terminal, STYLE_PLAIN, span_of_text(entry->key),
                     MAX(room - MIN(room, strlen(remark) + 2 + strlen(place)), MIN(room, LEAST_KEY_WIDTH)));
    terminal_put_cut(terminal, entry->restored ? STYLE_BAD : STYLE_FAINT, span_of_text(remark),
                     terminal_room(terminal));
    if (*place && strlen(place) + 2 <= terminal_room(terminal))
        terminal_printf(terminal, STYLE_PLACE, "  %s", place);
    terminal_end_line(terminal);
}

void terminal_put_dearest_entries(struct terminal *terminal, size_t most) {
    const struct profile *profile = terminal->profile;
    struct arena scratch = {0};
    ranking ranks = by_fee(profile, &scratch);
    for (size_t next = 0, shown = 0; next < ranks.len && shown < most && ranks.items[next].value; shown++) {
        if (!shown) {
            terminal_end_line(terminal);
            terminal_printf(terminal, STYLE_FAINT, "%*s%*s%*s%*s  ", NUMBER_WIDTH, "fee", SHARE_WIDTH, "share",
                            NUMBER_WIDTH, "rent", COUNT_WIDTH, "bytes");
            terminal_printf(terminal, STYLE_STRONG, "Entries\n");
        }
        struct profile_entry row = take_row(profile, ranks, &next, &scratch);
        put_entry(terminal, &row, &scratch);
    }
    if (profile->fee.parts[FEE_RENT] && profile->entries.len)
        put_rate(terminal);
    arena_free(&scratch);
}

static void add_row(struct document *document, const struct profile *profile, const struct profile_entry *entry) {
    struct arena *arena = &document->arena;
    document_number(document, entry->fee);
    document_number(document, entry->rent);
    if (entry->bytes == entry->bytes_before)
        document_number(document, entry->bytes);
    else
        document_cell(document, STYLE_PLAIN, "%s -> %s", figure_count(entry->bytes_before).text,
                      figure_count(entry->bytes).text);
    document_cell(document, STYLE_PLAIN, "%s", entry->life ? entry->life : "");
    document_cell(document, STYLE_PLAIN, "%s", entry->expires ? entry->expires : "");
    document_cell(document, STYLE_PLAIN, "%s", entry->rent_per_year ? xlm_of(arena, entry->rent_per_year) : "");
    document_cell(document, entry->restored ? STYLE_BAD : STYLE_PLAIN, "%s", entry->action);
    document_cell(document, STYLE_PLAIN, "%s", entry->key);
    document_cell(document, STYLE_PLACE, "%s", place_text(profile, entry->place, arena));
}

void terminal_put_entries(struct terminal *terminal, const struct format_options *options) {
    static const char *const numbers[] = {"fee", "rent", "bytes", "lives", "until", "XLM a year"};
    static const char *const texts[] = {"what was done", "entry", "line"};
    const struct profile *profile = terminal->profile;
    if (!profile->entries.len)
        return;
    terminal_end_line(terminal);
    struct document document = document_begin(terminal->out, false, options);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        document_column(&document, COLUMN_NUMBER, numbers[i]);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        document_column(&document, COLUMN_TEXT, texts[i]);
    ranking ranks = by_fee(profile, &document.arena);
    for (size_t next = 0; next < ranks.len;) {
        struct profile_entry row = take_row(profile, ranks, &next, &document.arena);
        add_row(&document, profile, &row);
    }
    document_end_table(&document);
    document_end(&document);
    put_rate(terminal);
}
