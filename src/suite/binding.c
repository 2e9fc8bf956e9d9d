/* binding.c: a type's path names its crate, but a mock in that crate's tests has such a path too. The debug info of the
 * twin tells them apart, since it names only what went into the WASM. */
#include "suite/binding.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "crypto/hash.h"
#include "suite/journal.h"
#include "symbols/offers.h"

#include <ctype.h>

static bool list_types(const struct suite_recording *recording, struct intern *types, struct error *error) {
    for (size_t i = 0; i < recording->journals.len; i++) {
        struct arena scratch = {0};
        struct test_journal journal;
        struct recorded_native native;
        bool opened = test_journal_open(&journal, recording->journals.items[i], &scratch, error);
        for (struct record record; opened && test_journal_next(&journal, &record);)
            if (record.kind == RECORD_NATIVE && record_read_native(&journal, &record, &scratch, &native))
                intern_add(types, recording->arena, native.type);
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

/* A contract whose functions are all folded into their callers leaves no name behind, and one that did not build has no
 * twin. Its type is then the one of its crate that is in no module of tests. */
static bool is_likely_its_type(const struct built_contract *built, const char *type) {
    const char *inner = type + crate_of(type).len;
    return span_is(crate_of(type), built->package->crate) && !strstr(inner, "test") && !strstr(inner, "::mock");
}

static void bind_types(struct suite_recording *recording, const struct contracts *contracts,
                       const struct intern *types) {
    struct arena *arena = recording->arena;
    enum { OWN_CRATE, OTHER_CRATE, LIKELY } pass;
    for (pass = OWN_CRATE; pass <= LIKELY; pass++) {
        for (size_t i = 0; i < contracts->all.len; i++) {
            const struct built_contract *built = contracts->all.items[i];
            word_list *bound = &recording->contracts.items[i].types;
            if (bound->len) /* what else its WASM has is then only a library's */
                continue;
            for (size_t j = 0; j < types->keys.len; j++) {
                const char *type = (const char *)types->keys.items[j].data;
                bool is_own = span_is(crate_of(type), built->package->crate);
                if (!recording_contract_of(recording, types->keys.items[j]) &&
                    (pass == LIKELY ? is_likely_its_type(built, type)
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
    struct intern types = {0};
    if (!list_types(recording, &types, error))
        return false;
    for (size_t i = 0; i < types.keys.len; i++) {
        const struct package *package = workspace_contract(workspace, crate_of((const char *)types.keys.items[i].data));
        if (package)
            contracts_build(contracts, package);
    }
    recording->contracts.len = recording->others.len = 0;
    for (size_t i = 0; i < contracts->all.len; i++) {
        const struct built_contract *built = contracts->all.items[i];
        struct suite_contract contract = {built->package->name, built->fault ? NULL : built->code, built->fault,
                                          .is_optimised = contract_is_optimised(built)};
        for (size_t j = 0; j < workspace->chosen.len; j++)
            contract.is_chosen |= workspace->chosen.items[j] == built->package;
        LIST_PUSH(recording->arena, &recording->contracts, contract);
    }
    bind_types(recording, contracts, &types);
    bind_imports(recording, contracts);
    return true;
}
