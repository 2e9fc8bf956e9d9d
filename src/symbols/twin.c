/* twin.c: a build with the same code needs no more. One with the same exports and data is aligned, and is the twin if
 * that leaves little unexplained. */
#include "symbols/twin.h"

#include "base/text.h"

/* In thousandths of the deployed landmarks. */
enum { MAX_UNMATCHED = 50 };

/* wasm-opt takes a tenth off a contract, or a third if it was built without LTO. */
enum { MAX_SHRINKING = 16 };

/* Counts the functions that `a` exports and `b` does not, and gives the first. */
static size_t missing_exports(const struct vm_module *a, const struct vm_module *b, size_t *total, struct span *first) {
    struct arena arena = {0};
    struct intern names = {0};
    for (uint32_t i = 0; i < b->export_count; i++)
        if (b->exports[i].kind == VM_EXTERN_FUNCTION)
            intern_add(&names, &arena, b->exports[i].name);
    size_t missing = 0;
    for (uint32_t i = 0; i < a->export_count; i++) {
        if (a->exports[i].kind != VM_EXTERN_FUNCTION)
            continue;
        ++*total;
        if (intern_find(&names, a->exports[i].name) == INTERN_ABSENT && missing++ == 0)
            *first = a->exports[i].name;
    }
    arena_free(&arena);
    return missing;
}

/* wasm-opt cuts the runs of zeros out of the data, so this sums over the other bytes and their addresses. */
static uint64_t data_digest(const struct vm_module *module) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < module->data_count; i++) {
        const struct vm_segment *segment = &module->data[i];
        for (size_t at = 0; at < segment->content.len; at++)
            if (segment->content.data[at])
                digest += key_mix(segment->content.data[at], segment->offset.value + at);
    }
    return digest;
}

static bool has_same_code(const struct vm_module *a, const struct vm_module *b) {
    return span_equal(a->code_section, b->code_section) && a->imported_functions == b->imported_functions;
}

/* Why the offer cannot be the module's twin, as far as shows without aligning them; null if it can. */
static const char *objection(struct offers *offers, struct offer *offer, const struct vm_module *module,
                             bool *is_related) {
    struct span lacked, added;
    size_t total = 0, lacks = missing_exports(module, offer->module, &total, &lacked);
    size_t adds = missing_exports(offer->module, module, &total, &added);
    *is_related = 2 * (lacks + adds) <= total;
    if (lacks + adds > 0)
        return arena_printf(offers->arena, "it is a build of %s (it %s the function %s)",
                            *is_related ? "another revision" : "another contract", lacks ? "lacks" : "adds",
                            text_excerpt(offers->arena, lacks ? lacked : added));
    if (!module_has_dwarf(offer->module)) {
        *is_related = false;
        return "it has no DWARF";
    }
    if (data_digest(module) != data_digest(offer->module))
        return "its constant data differs, so it is a build of another revision, or with other settings";
    if (!offer_describes_itself(offers, offer))
        return reader_damaged(offer->reader) ? "its DWARF is damaged" : "its DWARF does not describe its code";
    return NULL;
}

static const char *try_aligning(struct arena *arena, const struct vm_module *module, const struct vm_module *twin,
                                struct alignment *alignment) {
    struct vm_census census;
    struct error error;
    const char *differs = "its code differs, so it is a build of another revision, or with other settings";
    if (twin->code_section.len > MAX_SHRINKING * module->code_section.len + 4096)
        return differs;
    if (!vm_validate(twin, &census, &error))
        return arena_printf(arena, "it is not a valid contract (%s)", error.message);
    *alignment = align(arena, module, twin);
    const struct doubts *doubts = &alignment->doubts;
    return doubts->gave_up || 1000 * doubts->unmatched > MAX_UNMATCHED * doubts->landmarks + 4000 ? differs : NULL;
}

static bool fits_better(const struct doubts *a, const struct doubts *b) {
    return a->conflicts.len != b->conflicts.len ? a->conflicts.len < b->conflicts.len : a->unmatched < b->unmatched;
}

/* Whether the user is likely to have taken the offer for the module's twin. A file that is named may be meant for
 * another contract of the run, as one of code to run surely is, unless this is its code. */
static bool was_meant(const struct offer *offer, const struct vm_module *module, bool is_related) {
    return offer->kind == OFFER_CODE ? has_same_code(module, offer->module) : is_related || offer->kind == OFFER_NAMED;
}

struct twin twin_find(struct offers *offers, const struct vm_module *module) {
    struct twin twin = {0};
    struct offer *offer;
    bool is_related;
    for (size_t i = 0; (offer = offers_at(offers, i)); i++)
        if (offer->module && has_same_code(module, offer->module) && !objection(offers, offer, module, &is_related))
            return (struct twin){.offer = offer};
    for (size_t i = 0; (offer = offers_at(offers, i)); i++) {
        if (!offer->module)
            continue;
        struct alignment alignment;
        const char *reason = objection(offers, offer, module, &is_related);
        if (!reason)
            reason = try_aligning(offers->arena, module, offer->module, &alignment);
        if (reason && was_meant(offer, module, is_related))
            LIST_PUSH(offers->arena, &twin.refusals, (struct refusal){offer, reason});
        if (!reason && (!twin.offer || fits_better(&alignment.doubts, &twin.alignment->doubts))) {
            twin.offer = offer;
            twin.alignment = arena_copy(offers->arena, &alignment, sizeof alignment);
        }
    }
    if (twin.offer)
        twin.refusals.len = 0;
    return twin;
}
