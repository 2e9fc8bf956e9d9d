/* outside.c: the targets that read what other programs and servers say, and the files that those programs keep.
 * The linker takes program_run and http_post from here, so a fuzzer starts no program and opens no socket. */
#include "fuzz.h"

#include "base/encoding.h"
#include "base/text.h"
#include "cargo/tests.h"
#include "profile/panic_text.h"
#include "rpc/config.h"
#include "rpc/http.h"
#include "shell/program.h"
#include "symbols/provenance.h"
#include "tune/settings.h"
#include "world/aliases.h"

/* What is still to be said, in parts. */
static struct span answers;

void fuzz_answer_with(struct span parts) {
    answers = parts;
}

bool program_run(word_list command, const char *folder, struct span input, size_t limit, struct arena *arena,
                 struct span *output, struct error *error) {
    (void)command, (void)folder, (void)input;
    *output = arena_span(arena, fuzz_take_until(&answers, PART_END));
    return (output->len && output->len <= limit) || error_set(error, "it exited with status 1");
}

/* Bytes between these marks are sent in base64, so that the fuzzer changes XDR and not its encoding. */
#define XDR_START "<<<<"
#define XDR_END ">>>>"

enum { TOO_LONG_TO_RETRY = 3600 };

bool http_post(struct http *http, struct span request, struct arena *arena, struct http_reply *reply,
               struct error *error) {
    (void)http, (void)request, (void)error;
    struct buf body = {0};
    for (struct span rest = fuzz_take_until(&answers, PART_END); rest.len;) {
        buf_put(&body, fuzz_take_until(&rest, XDR_START));
        base64_put(&body, fuzz_take_until(&rest, XDR_END));
    }
    *reply = (struct http_reply){200, TOO_LONG_TO_RETRY, buf_finish(&body, arena)};
    return true;
}

void http_close(struct http *http) {
    (void)http;
}

/* A server's replies, in turn, about a past transaction or a call of the present. */
void fuzz_server(struct attempt attempt) {
#define SERVER "--rpc-url=http://server.invalid/secret-path", "--instruction-limit=4000000"
    fuzz_answer_with(attempt.bytes);
    fuzz_command(attempt.arena, attempt.choice % 4 ? COMMAND_LINE(SERVER, "--tx-hash",
                                                                  hex_text(attempt.arena, SPAN_OF((struct hash){0})))
                                                   : COMMAND_LINE(SERVER, "--id=native", "--", "decimals"));
}

/* stellar-cli's files. */

static void read_network(struct attempt attempt) {
    struct endpoint endpoint = {0};
    fuzz_file(".config/stellar/network/name.toml", fuzz_take_until(&attempt.bytes, PART_END));
    if (!endpoint_complete(&endpoint, "name", attempt.arena, &(struct error){0}))
        return;
    const char *quote = endpoint_quote(&endpoint, attempt.arena, attempt.bytes);
    expect(strcmp(quote, text_safe(attempt.arena, span_of_text(quote))) == 0, "a server cannot drive a terminal");
}

static void read_name(struct attempt attempt) {
    fuzz_file(".config/stellar/contract-ids/name.json", fuzz_take_until(&attempt.bytes, PART_END));
    fuzz_file(".config/stellar/identity/name.toml", attempt.bytes);
    struct store store = {.remote = &(struct remote){0}};
    struct world world = {.arena = attempt.arena, .store = &store, .ledger = ledger_new(attempt.arena)};
    alias_resolve(&world, span_of_text("name"), &(struct sc_address){0}, &(bool){false}, &(struct error){0});
}

static void read_defaults(struct attempt attempt) {
    fuzz_file(".config/stellar/config.toml", attempt.bytes);
    const char *hint = stellar_network_hint(attempt.arena);
    expect(strcmp(hint, text_safe(attempt.arena, span_of_text(hint))) == 0, "a hint cannot drive a terminal");
}

void fuzz_stellar(struct attempt attempt) {
    static fuzz_target *const readers[] = {read_network, read_name, read_defaults};
    readers[attempt.choice % COUNT_OF(readers)](attempt);
}

/* A Cargo workspace. */

/* The parts are what `cargo metadata` prints, rustc's version and its folder of libraries, and Cargo's messages. */
static void read_metadata(struct attempt attempt) {
    struct arena *arena = attempt.arena;
    struct cargo_request request = {.whole_workspace = attempt.bytes.len % 2};
    struct workspace workspace;
    WORDS_ADD(arena, &request.features, "a/fast, slow");
    fuzz_answer_with(attempt.bytes);
    if (!workspace_open(&workspace, arena, &request, "test", &(struct error){0}))
        return;
    for (size_t i = 0; i < workspace.members.len; i++) {
        workspace_dependencies(&workspace, workspace.members.items[i], true);
        workspace_features(&workspace, workspace.members.items[i]);
    }
    workspace_contract(&workspace, span_of_text("a"));
    tests_compile(&(struct tests){.arena = arena}, &(bool){false}, &(struct error){0});
    tool_show_errors(attempt.bytes);
}

/* A file of Rust is searched for the code that it imports, and for its panics. */
static void read_rust(struct attempt attempt) {
    struct arena *arena = attempt.arena;
    const struct package package = {"a", "a", .folder = "package", .is_contract = true}, *member = &package;
    package_list members = {&member, 1, 1};
    fuzz_file("package/src/lib.rs", attempt.bytes);
    imports_find(&(struct workspace){arena, .request.target_dir = "/target", .root = "", members, members});
    for (uint32_t line = 0; line < 8; line++) {
        struct panic_texts texts = panic_texts_from(attempt.bytes, line, line % 2 ? PANIC_TRAP : PANIC_ERROR);
        for (size_t i = 0; i < texts.count; i++)
            panic_text_choose(texts.items[i].text, span_of_text("Denied"));
    }
}

/* Cargo's list of a build's sources, and then our record of them. */
static void read_sources(struct attempt attempt) {
    struct provenance provenance;
    fuzz_file("deployed.d", fuzz_take_until(&attempt.bytes, PART_END));
    expect(provenance_open(&provenance, attempt.arena, "deployed.wasm"), "the build is there");
    fuzz_file(provenance.record,
              span_of_text(arena_printf(attempt.arena, "%s\n%.*s", provenance.identity, SPAN_ARGS(attempt.bytes))));
    provenance_open(&provenance, attempt.arena, "deployed.wasm");
    provenance_change(&provenance, "package/src/lib.rs");
}

/* A manifest, and a file of Cargo's configuration. */
static void read_profiles(struct attempt attempt) {
    fuzz_file("package/Cargo.toml", fuzz_take_until(&attempt.bytes, PART_END));
    fuzz_file(".cargo/config.toml", attempt.bytes);
    settings_read(&(struct workspace){attempt.arena, .request.profile = "small", .root = "package"},
                  &(struct tune_settings){0}, &(struct settings_origin){0}, &(struct error){0});
}

void fuzz_cargo(struct attempt attempt) {
    static fuzz_target *const readers[] = {read_metadata, read_rust, read_sources, read_profiles};
    readers[attempt.choice % COUNT_OF(readers)](attempt);
}
