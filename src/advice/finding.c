/* finding.c: judges a finding by its row of the table, puts it into words, and ranks it. */
#include "advice/finding.h"

#include "base/text.h"
#include "profile/figures.h"
#include "profile/share.h"

#include <assert.h>

static const struct row {
    const char *kind;
    enum { EXACT, AT_MOST } certainty;
    unsigned cpu_percent, fee_percent;
    const char *seen, *change;
} patterns[PATTERN_COUNT] = {
#define PATTERN(id, ...) {__VA_ARGS__},
#include "advice/patterns.def"
#undef PATTERN
};

static struct fact fact_named(const struct finding *finding, struct span name) {
    for (const struct fact *fact = finding->facts; fact < finding->facts + FACT_LIMIT; fact++)
        if (fact->name && span_is(name, fact->name))
            return *fact;
    return (struct fact){span_is(name, "subject") ? "subject" : NULL, finding->subject, 0};
}

static void put_words(struct buf *out, const char *form, const struct finding *finding) {
    for (const char *open; (open = strchr(form, '{')); form = strchr(open, '}') + 1) {
        buf_printf(out, "%.*s", (int)(open - form), form);
        bool is_test = open[1] == '?';
        const char *name = open + 1 + is_test;
        size_t len = strcspn(name, ":}");
        struct fact fact = fact_named(finding, span_make(name, len));
        if (is_test && !fact.name)
            return;
        assert(fact.name && "a row names a fact that its rule does not give");
        if (name[len] == ':')
            buf_put_text(out, fact.number == 1 ? "" : "s");
        else if (!is_test)
            text_put_safe(out, span_of_text(fact.text ? fact.text : figure_count(fact.number).text));
    }
    buf_put_text(out, form);
}

static const char *message_of(const struct finding *finding, struct arena *arena) {
    struct buf text = {0};
    put_words(&text, patterns[finding->pattern].seen, finding);
    buf_put_byte(&text, ' ');
    put_words(&text, patterns[finding->pattern].change, finding);
    return (const char *)buf_finish(&text, arena).data;
}

static bool reaches(uint64_t part, uint64_t whole, unsigned percent) {
    return percent && part && part >= share_of(whole, percent, 100);
}

int saving_compare(struct saving a, struct saving b) {
    return a.fee != b.fee ? ORDER(b.fee, a.fee) : ORDER(b.cpu, a.cpu);
}

void finding_add(const struct builder *builder, struct finding finding) {
    struct profile *profile = builder->profile;
    const struct row *row = &patterns[finding.pattern];
    uint64_t cpu = profile->answer.cpu;
    struct saving saving = {MIN(finding.saving.cpu, cpu), finding.saving.fee};
    saving.fee = MIN(saving.fee + share_of(profile->fee.parts[FEE_INSTRUCTIONS], saving.cpu, cpu), profile->fee.total);
    uint64_t fee = profile->fee.total - (finding.recurs ? profile->fee.parts[FEE_RENT] : 0);
    if (!reaches(saving.cpu, cpu, row->cpu_percent) && !reaches(saving.fee, fee, row->fee_percent) &&
        !finding.is_near_limit)
        return;

    struct profile_finding added = {
        .kind = row->kind,
        .subject = text_safe(builder->arena, span_of_text(finding.subject)),
        .place = finding.place,
        .cpu = MIN(MAX(finding.cpu, saving.cpu), cpu),
        .saving = saving,
        .saves_at_most = row->certainty == AT_MOST,
        .may_be_chance = finding.may_be_chance,
        .message = message_of(&finding, builder->arena),
    };
    LIST_PUSH(builder->arena, &profile->findings, added);
    struct profile_finding *at = LIST_END(profile->findings) - 1;
    for (; at > profile->findings.items && saving_compare(saving, at[-1].saving) < 0; at--)
        at[0] = at[-1];
    *at = added;
}
