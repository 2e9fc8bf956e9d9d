/* contracts.c: the twin first, then `stellar contract build` if the twin has changed. */
#include "cargo/contracts.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/notice.h"
#include "crypto/hash.h"
#include "symbols/offers.h"

#include <sys/stat.h>

bool contracts_open(struct contracts *contracts, const struct workspace *workspace, const char *folder,
                    struct build_settings settings, struct error *error) {
    *contracts = (struct contracts){.folder = tool_folder(workspace->arena, folder, error),
                                    .stellar = tool_version(workspace->arena, "stellar"),
                                    .imports = imports_find(workspace)};
    if (!contracts->folder || !twin_builder_open(&contracts->twins, workspace, settings, error))
        return false;
    contracts->twins.is_terse = true;
    return true;
}

/* stellar-cli. */

static word_list stellar_command(const struct contracts *contracts, const struct package *package) {
    const struct workspace *workspace = contracts->twins.workspace;
    struct arena *arena = workspace->arena;
    word_list command = {0}, features = workspace_features(workspace, package);
    WORDS_ADD(arena, &command, "stellar", "contract", "build", "--manifest-path", package->manifest, "--package",
              package->name, "--profile", workspace->request.profile, "--out-dir", contracts->folder);
    const char *all = "";
    for (size_t i = 0; i < features.len; i++)
        all = arena_printf(arena, "%s%s%s", all, i ? "," : "", features.items[i]);
    if (*all)
        WORDS_ADD(arena, &command, "--features", all);
    static const char *const shared[] = {"--all-features", "--no-default-features"};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (words_have(workspace->request.others, shared[i]))
            WORDS_ADD(arena, &command, shared[i]);
    return command;
}

/* wasm-opt takes seconds even when Cargo has nothing to do, so a stamp says which twin its last output belongs to. */
static bool build_with_stellar(const struct contracts *contracts, struct built_contract *contract,
                               struct error *error) {
    const struct workspace *workspace = contracts->twins.workspace;
    struct arena *arena = workspace->arena;
    const char *name = crate_name_of(arena, span_of_text(contract->package->name));
    const char *code = arena_printf(arena, "%s/%s.wasm", contracts->folder, name);
    const char *stamp_path = arena_printf(arena, "%s/%s.stamp", contracts->folder, name);
    uint8_t digest[HASH_SIZE];
    hash_sha256(contract->twin.wasm, digest);
    struct span stamp =
        span_of_text(arena_printf(arena, "%s %s\n", hex_text(arena, SPAN_OF(digest)), contracts->stellar));
    struct span old, printed;
    struct stat status;
    if (stat(code, &status) != 0 || !file_read_raw(arena, stamp_path, stamp.len, &old, error) ||
        !span_equal(old, stamp)) {
        word_list variables = {0};
        tool_work_in(arena, arena_printf(arena, "%s/cargo", contracts->folder), &variables);
        WORDS_ADD(arena, &variables, "STELLAR_NO_UPDATE_CHECK=true");
        if (words_have(workspace->request.others, "--offline"))
            WORDS_ADD(arena, &variables, "CARGO_NET_OFFLINE=true");
        words_append(arena, &variables, contracts->twins.settings.variables);
        if (!file_write(stamp_path, span_of_text(""), error) ||
            !tool_run(arena, variables, stellar_command(contracts, contract->package), &printed, error) ||
            (stat(code, &status) != 0 && !error_set(error, "it did not write %s", code)) ||
            !file_write(stamp_path, stamp, error))
            return false;
    }
    contract->code = code;
    return true;
}

/* Imports. */

/* Cargo lists the sources after "PRODUCT:", with a backslash before a space in a path. */
static bool is_out_of_date(struct arena *arena, const char *path, const struct twin *twin) {
    struct stat status, source;
    if (stat(path, &status) != 0)
        return true;
    const char *list = arena_printf(arena, "%.*s.d", (int)(strlen(twin->product) - strlen(".wasm")), twin->product);
    struct span text;
    word_list sources = {0};
    struct error unknown;
    if (file_read_raw(arena, list, DEBUG_BUILD_LIMIT, &text, &unknown))
        words_split((const char *)text.data, arena, &sources, &unknown);
    for (size_t i = 1; i < sources.len; i++)
        if (stat(sources.items[i], &source) == 0 && source.st_mtime >= status.st_mtime)
            return true;
    return false;
}

static bool deployed_bytes(struct arena *arena, const struct built_contract *contract, struct span *bytes,
                           struct error *error) {
    if (contract_is_optimised(contract))
        return file_read_raw(arena, contract->code, DEBUG_BUILD_LIMIT, bytes, error);
    const struct vm_module *module = vm_decode(arena, contract->twin.wasm, error);
    if (module)
        *bytes = module_strip(arena, module);
    return module;
}

static bool supply_imports(const struct contracts *contracts, const struct built_contract *contract,
                           struct error *error) {
    struct arena *arena = contracts->twins.workspace->arena;
    for (const struct import *import = contracts->imports.items; import < LIST_END(contracts->imports); import++) {
        if (import->contract != contract->package || !is_out_of_date(arena, import->path, &contract->twin))
            continue;
        struct span bytes;
        if (!file_make_folder(arena_text(arena, span_make(import->path, strrchr(import->path, '/') - import->path)),
                              error) ||
            !deployed_bytes(arena, contract, &bytes, error) || !tool_write(arena, import->path, bytes, NULL, error))
            return false;
    }
    return true;
}

/* A package and the members that it is compiled with. `with_imports` adds those that they import, and so on. */
static package_list needed_by(const struct contracts *contracts, const struct package *package, bool with_imports) {
    const struct workspace *workspace = contracts->twins.workspace;
    package_list needed = {0};
    packages_add(workspace->arena, &needed, package);
    for (size_t i = 0; i < needed.len; i++) {
        package_list dependencies = workspace_dependencies(workspace, needed.items[i], false);
        for (size_t j = 0; j < dependencies.len; j++)
            packages_add(workspace->arena, &needed, dependencies.items[j]);
        for (const struct import *import = contracts->imports.items; import < LIST_END(contracts->imports); import++)
            if (with_imports && import->importer == needed.items[i] && import->contract)
                packages_add(workspace->arena, &needed, import->contract);
    }
    return needed;
}

/* Every import comes first. Only where imports form a circle must one be a test's, and then the guess says which. */
static void build_imports(struct contracts *contracts, const struct package *package) {
    package_list compiled = needed_by(contracts, package, false);
    for (const struct import *import = contracts->imports.items; import < LIST_END(contracts->imports); import++)
        if (import->contract && packages_have(compiled, import->importer) &&
            !(import->seems_for_tests && packages_have(needed_by(contracts, import->contract, true), package)))
            contracts_build(contracts, import->contract);
}

const struct built_contract *contracts_build(struct contracts *contracts, const struct package *package) {
    for (size_t i = 0; i < contracts->all.len; i++)
        if (contracts->all.items[i]->package == package)
            return contracts->all.items[i];
    struct arena *arena = contracts->twins.workspace->arena;
    struct built_contract *contract = ARENA_NEW(arena, struct built_contract);
    contract->package = package;
    LIST_PUSH(arena, &contracts->all, contract);
    build_imports(contracts, package);

    struct error error;
    bool ok = twin_build(&contracts->twins, package, &contract->twin, &error);
    contract->code = contract->twin.path;
    if (ok && contracts->stellar && !build_with_stellar(contracts, contract, &error))
        notice(NOTICE_WARNING, "`stellar contract build` could not build %s, so wasm-opt was not run on it: %s",
               package->name, error.message);
    if (!ok || !supply_imports(contracts, contract, &error)) {
        contract->fault = arena_text(arena, span_of_text(error.message));
        notice(NOTICE_WARNING, "%s", contract->fault);
    }
    return contract;
}
