/* findings.c: a finding's saving in words, its JSON, and the list of those of many calls. */
#include "out/findings.h"

#include "out/document.h"
#include "profile/figures.h"

#include <inttypes.h>

enum { SHOWN = 8, SHOWN_OF_A_KIND = 3 }; /* rent saves most, and would hide the other kinds */

const char *finding_worth(struct arena *arena, const struct profile_finding *finding, struct saving whole) {
    struct saving saving = finding->saving;
    struct buf text = {0};
    buf_printf(&text, "save %s%s stroops (%s)", finding->saves_at_most ? "up to " : "", figure_count(saving.fee).text,
               figure_share(saving.fee, whole.fee).text);
    if (saving.cpu)
        buf_printf(&text, " and %s CPU (%s)", figure_count(saving.cpu).text, figure_share(saving.cpu, whole.cpu).text);
    return (const char *)buf_finish(&text, arena).data;
}

static bool is_among_first_of_its_kind(const merged_findings *findings, size_t index) {
    size_t before = 0;
    for (size_t i = 0; i < index && before < SHOWN_OF_A_KIND; i++)
        before += strcmp(findings->items[i].finding.kind, findings->items[index].finding.kind) == 0;
    return before < SHOWN_OF_A_KIND;
}

void document_merged_findings(struct document *document, const merged_findings *findings) {
    struct arena *arena = &document->arena;
    if (findings->len)
        document_heading(document, STYLE_STRONG, "What to change");
    size_t shown = 0;
    for (size_t i = 0; i < findings->len && shown < SHOWN; i++) {
        if (!is_among_first_of_its_kind(findings, i))
            continue;
        shown++;
        const struct merged_finding *merged = &findings->items[i];
        const char *place = merged->line ? arena_printf(arena, " at %s:%" PRIu32, merged->file, merged->line) : "";
        document_paragraph(document, STYLE_WARM, "%s%s: %s in %s", merged->finding.kind, place,
                           finding_worth(arena, &merged->finding, merged->whole), merged->function);
        document_paragraph(document, STYLE_PLAIN, "%s Seen in %s call%s.", merged->finding.message,
                           figure_count(merged->calls).text, merged->calls == 1 ? "" : "s");
    }
    if (findings->len > shown)
        document_paragraph(document, STYLE_FAINT, "%zu more are in --format json.", findings->len - shown);
}

void json_put_finding(struct json_writer *json, const struct profile_finding *finding) {
    json_put_text(json_key(json, "kind"), finding->kind);
    json_put_u64(json_key(json, "cpu"), finding->cpu);
    json_begin_object(json_key(json, "saving"));
    json_put_u64(json_key(json, "cpu"), finding->saving.cpu);
    json_put_u64(json_key(json, "fee"), finding->saving.fee);
    json_end_object(json);
    json_put_bool(json_key(json, "saves_at_most"), finding->saves_at_most);
    json_put_text(json_key(json, "message"), finding->message);
}

void json_put_merged_findings(struct json_writer *json, const merged_findings *findings) {
    json_begin_array(json);
    for (const struct merged_finding *merged = findings->items; merged < LIST_END(*findings); merged++) {
        json_begin_object(json);
        json_put_finding(json, &merged->finding);
        json_put_text(json_key(json, "file"), merged->file);
        json_put_optional(json_key(json, "line"), merged->line, merged->line);
        json_put_text(json_key(json, "id"), merged->id);
        json_put_u64(json_key(json, "calls"), merged->calls);
        json_end_object(json);
    }
    json_end_array(json);
}
