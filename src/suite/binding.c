/* binding.c: a type's path names its crate, but a mock in that crate's tests has such a path too. The debug info of the
 * twin tells them apart, since it names only what went into the WASM. */
#include "suite/binding.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "crypto/hash.h"
#include "suite/journal.h"
#include "symbols/offers.h"
#include "symbols/outline.h"

#include <ctype.h>

/* The types that tests registered. */
struct natives {
    struct intern types;
    LIST(struct intern) functions; /* that were called on each */
};

/* The host asks every type for a constructor, so that call says nothing. */
static void add_native(struct natives *natives, struct arena *arena, enum record_kind kind,
                       const struct recorded_native *native) {
    uint32_t number = intern_add(&natives->types, arena, native->type);
    if (number == natives->functions.len)
        LIST_PUSH(arena, &natives->functions, (struct intern){0});
    if (kind == RECORD_REACHED && !span_is(native->function, "__constructor"))
        intern_add(&natives->functions.items[number], arena, native->function);
}

static bool list_natives(const struct suite_recording *recording, struct natives *natives, struct error *error) {
    for (size_t i = 0; i < recording->journals.len; i++) {
        struct arena scratch = {0};
        struct test_journal journal;
        struct recorded_native native;
        bool opened = test_journal_open(&journal, recording->journals.items[i], &scratch, error);
        for (struct record record; opened && test_journal_next(&journal, &record);)
            if ((record.kind == RECORD_NATIVE || record.kind == RECORD_REACHED) &&
                record_read_native(&journal, &record, &scratch, &native))
                add_native(natives, recording->arena, record.kind, &native);
        arena_free(&scratch);
        if (!test_journal_close(&journal, error) || !opened)
            return false;
    }
    return true;
}

/* `is_whole` is set for a text that a longer name could begin with. */
static bool mentions(struct span bytes, const char *text, bool is_whole) {
    size_t len = strlen(text);
    const uint8_t *end = bytes.data + bytes.len;
    for (const uint8_t *at = bytes.data; (at = memchr(at, text[0], end - at)) && (size_t)(end - at) > len; at++)
        if (memcmp(at, text, len) == 0 && (!is_whole || !(isalnum(at[len]) || at[len] == '_')))
            return true;
    return false;
}

/* A type is spelt vault::Vault in the name of a generic function, 5vault5Vault in a symbol, and vault..Vault in the
 * symbol of a trait's method. */
static bool has_type(struct arena *arena, const struct twin *twin, const char *type) {
    const char *counted = "", *dotted = "";
    for (const char *at = type; *at; at += strspn(at, ":")) {
        int len = (int)strcspn(at, ":");
        counted = arena_printf(arena, "%s%d%.*s", counted, len, len, at);
        dotted = arena_printf(arena, "%s%s%.*s", dotted, *dotted ? ".." : "", len, at);
        at += len;
    }
    return twin->wasm.len && (mentions(twin->wasm, counted, false) || mentions(twin->wasm, dotted, true) ||
                              mentions(twin->wasm, type, true));
}

static struct span crate_of(const char *type) {
    return span_make(type, strcspn(type, ":"));
}

/* Whether the twin has a symbol of the crate's for a function of this name, as _ZN5vault5Vault7deposit17h... is. */
static bool has_function(struct arena *arena, const struct built_contract *built, struct span name) {
    const char *crate = built->package->crate, *start = arena_printf(arena, "_ZN%zu%s", strlen(crate), crate);
    const char *ending = arena_printf(arena, "%zu%.*s17h", name.len, SPAN_ARGS(name));
    const uint8_t *end = built->twin.wasm.data + built->twin.wasm.len;
    for (const uint8_t *at = built->twin.wasm.data; (at = memchr(at, start[0], end - at)); at++) {
        size_t len = 0;
        if (span_starts_with(span_make(at, end - at), start))
            while (at + len < end && (isalnum(at[len]) || at[len] == '_'))
                len++;
        if (mentions(span_make(at, len), ending, false))
            return true;
    }
    return false;
}

/* A contract whose functions are all folded into their callers leaves no name behind. Its type is then one whose
 * functions the WASM exports. If one of the exports did leave its name, that is another type's. */
static bool fits_nameless(const struct built_contract *built, const struct intern *called) {
    struct arena scratch = {0};
    const struct vm_module *module = vm_decode(&scratch, built->twin.wasm, &(struct error){{0}});
    struct intern exports = module ? outline_of(&scratch, module).functions : (struct intern){0};
    bool fits = called->keys.len;
    for (size_t i = 0; fits && i < called->keys.len; i++)
        fits = intern_find(&exports, called->keys.items[i]) != INTERN_ABSENT;
    for (size_t i = 0; fits && i < exports.keys.len; i++)
        fits = !has_function(&scratch, built, exports.keys.items[i]);
    arena_free(&scratch);
    return fits;
}

/* A package that did not build takes every type of its crate: none is priced, and its fault is the reason. */
static void bind_types(struct suite_recording *recording, const struct contracts *contracts,
                       const struct natives *natives) {
    struct arena *arena = recording->arena;
    const struct intern *types = &natives->types;
    enum { OWN_CRATE, OTHER_CRATE, NAMELESS } pass;
    for (pass = OWN_CRATE; pass <= NAMELESS; pass++) {
        for (size_t i = 0; i < contracts->all.len; i++) {
            const struct built_contract *built = contracts->all.items[i];
            word_list *bound = &recording->contracts.items[i].types;
            if (bound->len) /* what else its WASM has is then only a library's */
                continue;
            for (size_t j = 0; j < types->keys.len; j++) {
                const char *type = (const char *)types->keys.items[j].data;
                bool is_own = span_is(crate_of(type), built->package->crate);
                if (!recording_contract_of(recording, types->keys.items[j]) &&
                    (pass == NAMELESS ? is_own && (built->fault || fits_nameless(built, &natives->functions.items[j]))
                                      : is_own == (pass == OWN_CRATE) && has_type(arena, &built->twin, type)))
                    LIST_PUSH(arena, bound, type);
            }
        }
    }
}

static const char *hash_of_file(struct arena *arena, const char *path) {
    struct arena scratch = {0};
    struct span code = {0};
    uint8_t digest[HASH_SIZE];
    file_read_raw(&scratch, path, DEBUG_BUILD_LIMIT, &code, &(struct error){{0}});
    hash_sha256(code, digest);
    const char *hash = code.len ? hex_text(arena, SPAN_OF(digest)) : NULL;
    arena_free(&scratch);
    return hash;
}

static void bind_imports(struct suite_recording *recording, const struct contracts *contracts) {
    struct arena *arena = recording->arena;
    for (const struct import *import = contracts->imports.items; import < LIST_END(contracts->imports); import++) {
        const char *hash = hash_of_file(arena, import->path), *name = strrchr(import->path, '/') + 1;
        if (hash && !import->contract)
            LIST_PUSH(arena, &recording->others,
                      (struct foreign_code){text_safe(arena, span_make(name, strcspn(name, "."))), hash});
        for (size_t i = 0; hash && i < contracts->all.len; i++)
            if (contracts->all.items[i]->package == import->contract)
                LIST_PUSH(arena, &recording->contracts.items[i].builds, hash);
    }
}

bool bind_contracts(struct suite_recording *recording, struct contracts *contracts, struct error *error) {
    const struct workspace *workspace = contracts->twins.workspace;
    struct natives natives = {0};
    if (!list_natives(recording, &natives, error))
        return false;
    for (size_t i = 0; i < natives.types.keys.len; i++) {
        const struct package *package =
            workspace_contract(workspace, crate_of((const char *)natives.types.keys.items[i].data));
        if (package)
            contracts_build(contracts, package);
    }
    recording->contracts.len = recording->others.len = 0;
    for (size_t i = 0; i < contracts->all.len; i++) {
        const struct built_contract *built = contracts->all.items[i];
        struct suite_contract contract = {built->package->name, built->fault ? NULL : built->code, built->fault,
                                          .is_optimised = contract_is_optimised(built),
                                          .is_chosen = packages_have(workspace->chosen, built->package)};
        LIST_PUSH(recording->arena, &recording->contracts, contract);
    }
    bind_types(recording, contracts, &natives);
    bind_imports(recording, contracts);
    return true;
}
