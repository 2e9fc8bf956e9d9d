/* upload.c: the rules for an upload: code and text that pay rent, and need not. */
#include "profile/upload.h"

#include "advice/rules.h"
#include "base/text.h"
#include "profile/deployment.h"
#include "profile/share.h"
#include "spec/spec.h"

/* In a contract with little code, or with few exports, one of them is bound to be much of it. */
enum { LEAST_LARGE_BYTES = 1500, LEAST_EXPORTS = 4 };

struct tally {
    uint64_t count, bytes, fee;
};

static void tally_add(struct tally *tally, const struct function_share *function) {
    *tally = (struct tally){tally->count + (function->bytes > 0), tally->bytes + function->bytes,
                            tally->fee + function->fee};
}

static const char *name_of(const struct builder *builder, uint32_t index) {
    uint32_t row = builder->upload->functions[index].function;
    return row == PROFILE_NONE ? "" : builder->profile->functions.items[row].name;
}

/* Where the user defined the function that is exported under a name. If no code is left of it, its wrapper's line. */
static struct place place_of_export(const struct builder *builder, struct span name) {
    const struct profile *profile = builder->profile;
    const char *ending = arena_printf(builder->scratch, "::%.*s", SPAN_ARGS(name));
    const struct profile_function *found = NULL;
    for (const struct profile_function *at = profile->functions.items; at < LIST_END(profile->functions); at++) {
        size_t start = strlen(at->name) - MIN(strlen(at->name), strlen(ending));
        if (at->place.line && profile->files.items[at->place.file].own && strcmp(at->name + start, ending) == 0 &&
            (!found || at->total.of[METRIC_FEE] > found->total.of[METRIC_FEE]))
            found = at;
    }
    if (found)
        return found->place;
    const struct vm_export *export = vm_find_export(builder->upload->module, name);
    bool has_code = export && export->kind == VM_EXTERN_FUNCTION && builder->upload->functions[export->index].bytes;
    return has_code ? builder->upload->functions[export->index].place : NO_PLACE;
}

/* Who needs what. */

/* What a function is needed by: nothing, several roots, or else the one export whose index is this much higher. */
enum { NEEDED_BY_NONE, NEEDED_BY_SEVERAL, NEEDED_BY_EXPORT };

typedef bool barrier(const char *name);

/* A function changes its mark twice at most, so all the walks together take linear time. */
static void walk(const struct builder *builder, uint32_t *needs, uint32_t root, uint32_t mark, barrier *stops_at) {
    LIST(uint32_t) pending = {0};
    LIST_PUSH(builder->scratch, &pending, root);
    while (pending.len) {
        uint32_t index = pending.items[--pending.len];
        if (needs[index] == mark || needs[index] == NEEDED_BY_SEVERAL ||
            (stops_at && stops_at(name_of(builder, index))))
            continue;
        needs[index] = needs[index] == NEEDED_BY_NONE ? mark : NEEDED_BY_SEVERAL;
        const struct function_share *function = &builder->upload->functions[index];
        for (size_t i = 0; i < function->calls.len; i++)
            LIST_PUSH(builder->scratch, &pending, function->calls.items[i].callee);
    }
}

/* Any function might call those in the table. */
static uint32_t *needs_of(const struct builder *builder, barrier *stops_at) {
    const struct vm_module *module = builder->upload->module;
    uint32_t *needs = ARENA_ARRAY(builder->scratch, uint32_t, module->function_count);
    for (uint32_t i = 0; i < module->element_count; i++) {
        struct span content = module->elements[i].content;
        for (size_t at = 0; at < content.len; at += sizeof(uint32_t)) {
            uint32_t index;
            memcpy(&index, content.data + at, sizeof index);
            walk(builder, needs, index, NEEDED_BY_SEVERAL, stops_at);
        }
    }
    for (uint32_t i = 0; i < module->export_count; i++)
        if (module->exports[i].kind == VM_EXTERN_FUNCTION)
            walk(builder, needs, module->exports[i].index, NEEDED_BY_EXPORT + i, stops_at);
    return needs;
}

/* The host calls the exports that start with two underscores, and `_` is the SDK's. */
static bool can_move(const struct vm_export *export) {
    return export->kind == VM_EXTERN_FUNCTION && !span_is(export->name, "_") && !span_starts_with(export->name, "__");
}

static void find_large_exports(const struct builder *builder) {
    const struct vm_module *module = builder->upload->module;
    const uint32_t *needs = needs_of(builder, NULL);
    struct tally *tallies = ARENA_ARRAY(builder->scratch, struct tally, NEEDED_BY_EXPORT + module->export_count);
    for (uint32_t i = 0; i < module->function_count; i++)
        tally_add(&tallies[needs[i]], &builder->upload->functions[i]);
    size_t movable = 0;
    for (uint32_t i = 0; i < module->export_count; i++)
        movable += can_move(&module->exports[i]);
    for (uint32_t i = 0; movable >= LEAST_EXPORTS && i < module->export_count; i++) {
        struct tally tally = tallies[NEEDED_BY_EXPORT + i];
        struct span name = module->exports[i].name;
        bool is_the_purpose = tally.fee > builder->profile->fee.total / 2;
        if (can_move(&module->exports[i]) && tally.bytes >= LEAST_LARGE_BYTES && !is_the_purpose)
            finding_add(builder, (struct finding){
                                     PATTERN_LARGE_EXPORT, text_excerpt(builder->scratch, name),
                                     place_of_export(builder, name), .saving.fee = tally.fee,
                                     .facts = {{"bytes", .number = tally.bytes}, {"count", .number = tally.count}}});
    }
}

/* Formatting. */

static bool formats(const char *name) {
    return strstr(name, "core::fmt::") || strstr(name, "alloc::fmt::");
}

static bool formats_or_panics(const char *name) {
    return formats(name) || strstr(name, "core::panicking::") || strstr(name, "::unwrap_failed") ||
           strstr(name, "::expect_failed");
}

/* How surely a call of the function is why the formatting code is there. Only a Result's unwrap has a value to show. */
enum blame { BLAME_NONE, BLAME_PANIC, BLAME_UNWRAP, BLAME_FORMAT };

static enum blame blame_of(const char *name) {
    if (formats(name))
        return BLAME_FORMAT;
    if (strstr(name, "result::unwrap_failed"))
        return BLAME_UNWRAP;
    return strstr(name, "panicking::panic_fmt") ? BLAME_PANIC : BLAME_NONE;
}

static void find_formatting(const struct builder *builder) {
    const uint32_t *with = needs_of(builder, NULL), *without = needs_of(builder, formats_or_panics);
    struct tally tally = {0};
    bool has_formatting = false;
    enum blame worst = BLAME_NONE;
    struct place place = NO_PLACE;
    for (uint32_t i = 0; i < builder->upload->module->function_count; i++) {
        const struct function_share *function = &builder->upload->functions[i];
        if (with[i] && !without[i]) {
            tally_add(&tally, function);
            has_formatting |= formats(name_of(builder, i));
        }
        for (size_t call = 0; without[i] && call < function->calls.len; call++) {
            enum blame blame = blame_of(name_of(builder, function->calls.items[call].callee));
            if (blame > worst || (blame && blame == worst && !place.line)) {
                worst = blame;
                place = builder_own_place(builder, function->calls.items[call].stack);
            }
        }
    }
    if (has_formatting)
        finding_add(builder,
                    (struct finding){worst == BLAME_FORMAT ? PATTERN_FORMATTING : PATTERN_PANIC_FORMATTING, "core::fmt",
                                     place, .saving.fee = tally.fee, .facts = {{"bytes", .number = tally.bytes}}});
}

/* Generics. */

struct copies {
    struct tally tally;
    uint32_t dearest;
};

/* Functions that are defined on one line are copies. The dearest stays. */
static void find_copies(const struct builder *builder) {
    const struct upload_shares *upload = builder->upload;
    struct intern places = {0};
    LIST(struct copies) groups = {0};
    for (uint32_t i = 0; i < upload->module->function_count; i++) {
        const struct function_share *function = &upload->functions[i];
        if (!function->is_own || !function->place.line)
            continue;
        uint32_t number = intern_add(&places, builder->scratch, SPAN_OF(function->place));
        if (number == groups.len)
            LIST_PUSH(builder->scratch, &groups, (struct copies){.dearest = i});
        tally_add(&groups.items[number].tally, function);
        if (function->fee > upload->functions[groups.items[number].dearest].fee)
            groups.items[number].dearest = i;
    }
    for (const struct copies *group = groups.items; group < LIST_END(groups); group++) {
        const struct function_share *dearest = &upload->functions[group->dearest];
        finding_add(builder, (struct finding){PATTERN_GENERIC, name_of(builder, group->dearest), dearest->place,
                                              .saving.fee = group->tally.fee - dearest->fee,
                                              .facts = {{"count", .number = group->tally.count},
                                                        {"bytes", .number = group->tally.bytes}}});
    }
}

/* Doc comments. */

static uint64_t padded(struct span doc) {
    return (doc.len + 3) / 4 * 4;
}

/* Only functions count. The spec does not say whose a type is, and some are the SDK's. */
static void find_docs(const struct builder *builder) {
    const struct vm_module *module = builder->upload->module;
    struct spec spec = {0};
    for (const struct vm_section *section = module->sections.items; section < LIST_END(module->sections); section++)
        if (span_is(section->name, SPEC_SECTION))
            spec_read(builder->scratch, section->payload, &spec, &(struct error){{0}});
    struct sc_spec_function_v0 longest = {0};
    uint64_t bytes = 0;
    for (const struct sc_spec_entry *entry = spec.entries.items; entry < LIST_END(spec.entries); entry++) {
        if (entry->kind != SC_SPEC_ENTRY_FUNCTION_V0)
            continue;
        bytes += padded(entry->function_v0.doc);
        if (entry->function_v0.doc.len > longest.doc.len)
            longest = entry->function_v0;
    }
    const struct profile_deployment *deployment = builder->profile->deployment;
    for (const struct code_part *part = deployment->parts.items; bytes && part < LIST_END(deployment->parts); part++)
        if (strcmp(part->name, "[section " SPEC_SECTION "]") == 0)
            finding_add(builder,
                        (struct finding){PATTERN_DOCS, SPEC_SECTION, place_of_export(builder, longest.name),
                                         .saving.fee = share_of(part->fee, bytes, part->bytes),
                                         .facts = {{"bytes", .number = bytes},
                                                   {"longest", .text = text_excerpt(builder->scratch, longest.name)}}});
}

void advise_on_upload(struct scene *scene) {
    const struct builder *builder = scene->builder;
    if (!builder->upload)
        return;
    find_large_exports(builder);
    find_formatting(builder);
    find_copies(builder);
    find_docs(builder);
}
