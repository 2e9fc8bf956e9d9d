/* tables.c: numbers the rows of a profile as they are first met. */
#include "profile/tables.h"

#include "base/text.h"

const char *const work_kind_names[WORK_KIND_COUNT] = {"own", "sdk", "host", "builtin"};

void tables_begin(struct tables *tables, struct arena *arena) {
    *tables = (struct tables){.profile = ARENA_NEW(arena, struct profile), .arena = arena, .shortened = PROFILE_NONE};
    tables_stack(tables, PROFILE_NONE, tables_function(tables, "root", WORK_BUILTIN, NO_PLACE), NO_PLACE, false);
    tables->profile->functions.items[PROFILE_ROOT].calls = 1;
}

struct profile *tables_end(struct tables *tables) {
    arena_free(&tables->scratch);
    return tables->profile;
}

uint32_t tables_file(struct tables *tables, const char *path, bool own) {
    uint32_t row = intern_add(&tables->files, &tables->scratch, span_of_text(path));
    if (row == tables->profile->files.len)
        LIST_PUSH(tables->arena, &tables->profile->files,
                  (struct profile_file){.path = text_safe(tables->arena, span_of_text(path)), .own = own});
    return row;
}

/* Whether WASM is the user's or a library's can differ between two builds, and does not make it another function. */
static bool is_wasm(enum work_kind kind) {
    return kind == WORK_OWN || kind == WORK_SDK;
}

uint32_t tables_function(struct tables *tables, const char *name, enum work_kind kind, struct place place) {
    struct span key = span_of_text(name);
    uint32_t row = intern_add(&tables->functions, &tables->scratch, key);
    /* The key of a name's second kind has the terminator too. */
    if (row < tables->profile->functions.len && is_wasm(tables->profile->functions.items[row].kind) != is_wasm(kind))
        row = intern_add(&tables->functions, &tables->scratch, span_make(name, key.len + 1));
    if (row == tables->profile->functions.len)
        LIST_PUSH(tables->arena, &tables->profile->functions,
                  (struct profile_function){
                      .name = text_safe(tables->arena, span_of_text(name)), .kind = kind, .place = place});
    return row;
}

const char *texts_join(struct arena *arena, const char *first, const char *second, const char *third) {
    char *text = arena_alloc(arena, strlen(first) + strlen(second) + strlen(third) + 1);
    stpcpy(stpcpy(stpcpy(text, first), second), third);
    return text;
}

uint32_t tables_line(struct tables *tables, uint32_t function, struct place place) {
    struct profile *profile = tables->profile;
    if (!place.line || profile->functions.items[function].kind != WORK_OWN)
        return PROFILE_NONE;
    uint32_t row = numbering_add(&tables->lines, &tables->scratch, place.file, place.line);
    if (row == profile->lines.len)
        LIST_PUSH(tables->arena, &profile->lines, (struct profile_line){.place = place, .function = function});
    return row;
}

struct stack_key {
    uint32_t parent, function;
    struct place place;
    bool inlined;
};

/* The two words of a stack's key. */
#define WORDS_OF(key)                                                                                                  \
    word_of_pair((key).parent, (key).function << 1 | (key).inlined), word_of_pair((key).place.file, (key).place.line)

ALWAYS_INLINE uint32_t add_stack(struct tables *tables, struct stack_key key) {
    uint32_t row = numbering_add(&tables->stacks, &tables->scratch, WORDS_OF(key));
    if (row == tables->profile->stacks.len)
        LIST_PUSH(tables->arena, &tables->profile->stacks,
                  (struct profile_stack){
                      .parent = key.parent, .function = key.function, .place = key.place, .inlined = key.inlined});
    return row;
}

/* The user's function starts again from the bottom, and the SDK's is left out. The host's work stays on its line. */
static uint32_t add_shortened(struct tables *tables, struct stack_key key) {
    if (tables->shortened == PROFILE_NONE) {
        uint32_t function = tables_function(tables, "[shortened stacks]", WORK_BUILTIN, NO_PLACE);
        tables->shortened = add_stack(tables, (struct stack_key){PROFILE_ROOT, function, NO_PLACE, false});
    }
    switch (tables->profile->functions.items[key.function].kind) {
    case WORK_OWN: return add_stack(tables, (struct stack_key){tables->shortened, key.function, key.place, false});
    case WORK_SDK: return key.parent;
    default: return add_stack(tables, key);
    }
}

void tables_expect_stacks(struct tables *tables, size_t count) {
    struct profile *profile = tables->profile;
    count = MAX(MIN(count, STACK_LIMIT), profile->stacks.len);
    numbering_reserve(&tables->stacks, &tables->scratch, count);
    struct span rows = span_make(profile->stacks.items, profile->stacks.len * sizeof *profile->stacks.items);
    profile->stacks.items = arena_alloc(tables->arena, count * sizeof *profile->stacks.items);
    profile->stacks.capacity = count;
    span_copy_to(rows, profile->stacks.items);
}

uint32_t tables_stack(struct tables *tables, uint32_t parent, uint32_t function, struct place place, bool inlined) {
    struct stack_key key = {parent, function, place, inlined};
    if (tables->profile->stacks.len >= STACK_LIMIT && numbering_find(&tables->stacks, WORDS_OF(key)) == INTERN_ABSENT)
        return add_shortened(tables, key);
    return add_stack(tables, key);
}
