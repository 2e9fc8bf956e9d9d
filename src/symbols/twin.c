/* twin.c: a build with the same code needs no more. One with the same exports and data is aligned, and is the twin if
 * that leaves little unexplained. */
#include "symbols/twin.h"

#include "base/text.h"

/* In thousandths of the deployed landmarks. */
enum { MAX_UNMATCHED = 50 };

/* wasm-opt takes a tenth off a contract, or a third if it was built without LTO. */
enum { MAX_SHRINKING = 16 };

struct search {
    struct arena *arena;
    const struct vm_module *module;
    const char *path;
    struct outline outline;
    struct twin twin;
};

/* Counts the functions that `a` exports and `b` does not, and gives the first. */
static size_t missing_exports(const struct outline *a, const struct outline *b, struct span *first) {
    size_t missing = 0;
    for (size_t i = 0; i < a->functions.keys.len; i++)
        if (intern_find(&b->functions, a->functions.keys.items[i]) == INTERN_ABSENT && missing++ == 0)
            *first = a->functions.keys.items[i];
    return missing;
}

static bool has_same_code(const struct vm_module *a, const struct vm_module *b) {
    return span_equal(a->code_section, b->code_section) && a->imported_functions == b->imported_functions;
}

static struct span stem_of(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return span_make(name, strcspn(name, "."));
}

/* The contracts of one workspace share many functions, such as those for upgrades, so there the name must agree too. */
static bool is_named_otherwise(const struct search *s, const struct offer *offer) {
    return offer->kind == OFFER_FOUND && s->path && !span_equal(stem_of(s->path), stem_of(offer->build.path));
}

/* Why the offer cannot be the module's twin, as far as shows without aligning them. If it can, there is no reason, and
 * the offer is loaded. */
static struct refusal objection(const struct search *s, struct arena *arena, struct offer *offer) {
    const struct outline *ours = &s->outline, *theirs = offer->outline;
    struct span lacked, added;
    size_t lacks = missing_exports(ours, theirs, &lacked), adds = missing_exports(theirs, ours, &added);
    bool is_related =
        2 * (lacks + adds) <= ours->functions.keys.len + theirs->functions.keys.len && !is_named_otherwise(s, offer);
    if (lacks + adds > 0)
        return (struct refusal){offer,
                                arena_printf(arena, "it is a build of %s (it %s the function %s)",
                                             is_related ? "another revision" : "another contract",
                                             lacks ? "lacks" : "adds", text_excerpt(arena, lacks ? lacked : added)),
                                is_related};
    if (theirs->exports_memory && !ours->exports_memory)
        return (struct refusal){offer, "it is a build of another contract (it exports a memory)", false};
    if (!theirs->has_dwarf)
        return (struct refusal){offer, "it has no DWARF", false};
    if (ours->data_digest != theirs->data_digest)
        return (struct refusal){
            offer, "its constant data differs, so it is a build of another revision, or with other settings", true};
    if (!offer_load(offer))
        return (struct refusal){offer, "it can no longer be read", false};
    if (!offer_describes_itself(offer))
        return (struct refusal){
            offer, reader_damaged(offer->reader) ? "its DWARF is damaged" : "its DWARF does not describe its code",
            false};
    return (struct refusal){offer, NULL, false};
}

static struct refusal try_aligning(const struct search *s, struct arena *arena, const struct offer *offer,
                                   struct alignment *alignment) {
    struct vm_census census;
    struct error error;
    struct refusal differs = {offer, "its code differs, so it is a build of another revision, or with other settings",
                              true};
    if (offer->outline->code_size > MAX_SHRINKING * s->outline.code_size + 4096)
        return differs;
    if (!vm_validate(offer->module, &census, &error))
        return (struct refusal){offer, arena_printf(arena, "it is not a valid contract (%s)", error.message), false};
    *alignment = align(arena, s->module, offer->module);
    const struct doubts *doubts = &alignment->doubts;
    bool fits = !doubts->gave_up && 1000 * doubts->unmatched <= MAX_UNMATCHED * doubts->landmarks + 4000;
    return fits ? (struct refusal){offer, NULL, false} : differs;
}

static bool fits_better(const struct doubts *a, const struct doubts *b) {
    return a->conflicts.len != b->conflicts.len ? a->conflicts.len < b->conflicts.len : a->unmatched < b->unmatched;
}

/* Whether the user is likely to have taken the offer for the module's twin. A file that is named may be meant for
 * another contract of the run, as one of code to run surely is, unless this is its code. */
static bool was_meant(const struct search *s, struct refusal refusal) {
    const struct offer *offer = refusal.offer;
    if (offer->kind == OFFER_CODE)
        return has_same_code(s->module, offer->module);
    return offer->kind == OFFER_NAMED || refusal.is_revision || offer->reader;
}

static bool is_exact_twin(const struct search *s, struct offer *offer) {
    struct arena scratch = {0};
    bool is_exact = offer->outline->code_size == s->outline.code_size && !objection(s, &scratch, offer).reason &&
                    has_same_code(s->module, offer->module);
    arena_free(&scratch);
    return is_exact;
}

static void consider(struct search *s, struct offer *offer) {
    struct twin *twin = &s->twin;
    struct arena trial = {0};
    struct alignment alignment;
    /* A folder of Cargo's holds each build several times. */
    if (twin->offer && twin->offer->outline->code_size == offer->outline->code_size && offer_load(offer) &&
        has_same_code(twin->offer->module, offer->module))
        return;
    struct refusal refusal = objection(s, &trial, offer);
    if (!refusal.reason)
        refusal = try_aligning(s, &trial, offer, &alignment);
    if (refusal.reason && was_meant(s, refusal)) {
        refusal.reason = arena_text(s->arena, span_of_text(refusal.reason));
        LIST_PUSH(s->arena, &twin->refusals, refusal);
    }
    if (refusal.reason || (twin->offer && !fits_better(&alignment.doubts, &twin->alignment->doubts))) {
        arena_free(&trial);
        return;
    }
    if (twin->offer)
        offer_release(twin->offer);
    twin->offer = offer;
    twin->alignment = arena_copy(&trial, &alignment, sizeof alignment);
    arena_free(&twin->arena);
    twin->arena = trial;
}

struct twin twin_find(struct offers *offers, const struct vm_module *module, const char *path) {
    struct search s = {
        .arena = offers->arena, .module = module, .path = path, .outline = outline_of(offers->arena, module)};
    struct offer *offer;
    for (size_t i = 0; (offer = offers_at(offers, i)); i++) {
        if (offer->outline && is_exact_twin(&s, offer)) {
            offer->is_taken = true;
            return (struct twin){.offer = offer};
        }
        offer_release(offer);
    }
    for (size_t i = 0; (offer = offers_at(offers, i)); i++) {
        if (offer->outline)
            consider(&s, offer);
        if (offer != s.twin.offer)
            offer_release(offer);
    }
    if (s.twin.offer) {
        s.twin.offer->is_taken = true;
        s.twin.refusals.len = 0;
    }
    return s.twin;
}
