/* source.c: the user's files, with the cost of each line in the margin. */
#include "out/terminal.h"
#include "profile/figures.h"

#include <inttypes.h>

enum { NUMBER_WIDTH = 12, SHARE_WIDTH = 7, HITS_WIDTH = 11, MARGIN = 2 * NUMBER_WIDTH + SHARE_WIDTH + HITS_WIDTH };

static void put_margin(struct terminal *terminal, const struct profile_line *line) {
    uint64_t self = line->self.of[terminal->metric], total = line->total.of[terminal->metric];
    uint64_t whole = terminal->profile->total.of[terminal->metric];
    terminal_printf(terminal, style_of_share(self, whole), "%*s%*s", NUMBER_WIDTH, self ? figure_count(self).text : "",
                    SHARE_WIDTH, self ? figure_share(self, whole).text : "");
    terminal_printf(terminal, STYLE_PLAIN, " %*s %*s", NUMBER_WIDTH - 1, total ? figure_count(total).text : "",
                    HITS_WIDTH - 1, figure_count(line->hits).text);
}

static void put_line(struct terminal *terminal, uint32_t number, struct span text, enum style style) {
    terminal_pad(terminal, MARGIN);
    terminal_printf(terminal, STYLE_FAINT, " %5" PRIu32 " |", number);
    terminal_printf(terminal, style, " %.*s\n", SPAN_ARGS(text));
}

static void put_heading(struct terminal *terminal, const struct profile_file *file) {
    terminal_end_line(terminal);
    terminal_printf(terminal, STYLE_FAINT, "%*s%*s%*s%*s  ", NUMBER_WIDTH, "self", SHARE_WIDTH, "share", NUMBER_WIDTH,
                    "total", HITS_WIDTH, "hits");
    terminal_printf(terminal, STYLE_STRONG, "%s\n", file->path);
    if (file->state == FILE_NEWER)
        terminal_printf(terminal, STYLE_WARM, "This file is newer than the build, so its lines may have moved.\n");
    if (!file->text)
        terminal_printf(terminal, STYLE_WARM, "This file is missing. Run in the folder that it was built from.\n");
}

/* Writes the file of `line`, and returns the first line of another. */
static const struct profile_line *put_file(struct terminal *terminal, const struct profile_line *line) {
    const struct profile *profile = terminal->profile;
    const struct profile_line *end = line;
    while (end < LIST_END(profile->lines) && end->place.file == line->place.file)
        end++;
    const struct profile_file *file = &profile->files.items[line->place.file];
    put_heading(terminal, file);

    uint32_t number = 1;
    for (const char *text = file->text; text && *text; text = strchr(text, '\n') + 1, number++) {
        bool costs = line < end && line->place.line == number;
        if (costs)
            put_margin(terminal, line++);
        put_line(terminal, number, span_make(text, strcspn(text, "\n")), costs ? STYLE_PLAIN : STYLE_FAINT);
    }
    for (; line < end; line++) {
        put_margin(terminal, line);
        terminal_printf(terminal, STYLE_PLAIN, "  ");
        terminal_put_place(terminal, line->place);
        terminal_printf(terminal, STYLE_FAINT, "  in %s\n", profile->functions.items[line->function].name);
    }
    return end;
}

void source_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    struct terminal terminal = terminal_of(out, profile, options);
    const struct metric_info *metric = &metric_table[options->metric];
    uint64_t whole = profile->total.of[options->metric], on_lines = 0;
    for (size_t i = 0; i < profile->lines.len; i++)
        on_lines += profile->lines.items[i].self.of[options->metric];

    terminal_printf(&terminal, STYLE_STRONG, "%s", profile->title);
    terminal_printf(&terminal, STYLE_PLAIN, " by %s: %s%s %s in all, %s on these lines and %s elsewhere\n",
                    metric->name, profile_bound(profile, options->metric), figure_count(whole).text, metric->unit,
                    figure_count(on_lines).text, figure_count(whole - on_lines).text);
    if (!profile->answer.ok)
        terminal_printf(&terminal, STYLE_BAD, "It failed: %s\n", profile->cause);
    for (size_t next = 0; next < profile->lines.len;)
        next = (size_t)(put_file(&terminal, &profile->lines.items[next]) - profile->lines.items);

    terminal_end_line(&terminal);
    if (!profile->lines.len)
        terminal_printf(&terminal, STYLE_WARM, "No cost is on a source line.\n");
    for (size_t i = 0; i < profile->assumptions.len; i++)
        terminal_printf(&terminal, STYLE_FAINT, "note: %s\n", profile->assumptions.items[i]);
}
