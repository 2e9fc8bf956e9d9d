/* evidence.c: the files, and the commands that take them. */
#include "search/evidence.h"

#include "base/file.h"
#include "base/text.h"
#include "ledger/snapshot.h"
#include "search/script.h"
#include "shell/quote.h"
#include "tx/envelope.h"
#include "world/names.h"

#include <inttypes.h>
#include <stdlib.h>

#define STATE_NAME "start.json.gz"
#define SCENARIO_NAME "growth.scenario"

struct code_file {
    struct sc_address contract;
    const char *path;
};

typedef LIST(struct code_file) code_files;

/* The contracts that the searched call runs, and whose code came from a file. A ledger's copy has no source lines. */
static code_files files_of_code(const struct archive *archive, const struct store *store, struct arena *arena) {
    code_files files = {0};
    struct intern seen = {0};
    for (size_t i = 0; i < archive->trace->nodes.len; i++) {
        const struct trace_node *node = archive->trace->nodes.items[i];
        size_t count = seen.keys.len;
        if (node->kind != TRACE_CONTRACT || !node->call->module ||
            intern_add(&seen, arena, SPAN_OF(node->call->contract)) < count)
            continue;
        for (size_t j = 0; j < store->codes.len; j++) {
            if (!span_equal(store->codes.items[j], node->call->module->bytes))
                continue;
            LIST_PUSH(arena, &files,
                      (struct code_file){address_of_contract((const struct hash *)node->call->contract),
                                         (const char *)store->code_paths.keys.items[j].data});
            break;
        }
    }
    return files;
}

static const char *finish_command(struct buf *command, struct arena *arena) {
    return text_safe(arena, buf_finish(command, arena));
}

bool evidence_save_case(const struct archive *archive, const char *name, struct world *world, struct run *run,
                        struct evidence *evidence, struct error *error) {
    const char *folder = arena_printf(archive->arena, "%s/%s", archive->folder, name);
    if (!envelope_save_case(world, run, folder, error))
        return false;
    struct buf command = {0};
    buf_put_text(&command, PACKAGE_NAME " --tx");
    put_shell_word(&command, arena_printf(&run->arena, "%s/tx.b64", folder));
    buf_put_text(&command, " --state");
    put_shell_word(&command, arena_printf(&run->arena, "%s/state.json.gz", folder));
    code_files files = files_of_code(archive, world->store, &run->arena);
    for (size_t i = 0; i < files.len; i++) {
        buf_put_text(&command, " --debug");
        put_shell_word(&command, files.items[i].path);
    }
    *evidence = (struct evidence){folder, .replay = finish_command(&command, archive->arena)};
    return true;
}

static bool write_file(const char *path, struct span content, struct error *error) {
    return file_is_free(path, error) && file_write(path, content, error);
}

static bool save_state(struct world *world, const char *path, struct error *error) {
    struct buf state = {0}, packed = {0};
    bool ok = names_add_trust_lines(world, error) && snapshot_write(world->ledger, HOST_PROTOCOL, &state, error);
    gzip_put(&packed, buf_span(&state));
    ok = ok && write_file(path, buf_span(&packed), error);
    buf_free(&state);
    buf_free(&packed);
    return ok;
}

/* The code is read from its file again, so that the scenario shows whether a change has mended it. */
static void put_replacements(struct buf *text, const struct archive *archive, struct world *world) {
    code_files files = files_of_code(archive, world->store, world->arena);
    for (size_t i = 0; i < files.len; i++) {
        char *path = realpath(files.items[i].path, NULL);
        if (path) {
            buf_printf(text, "replace %s", names_label(world, world->arena, &files.items[i].contract));
            put_shell_word(text, script_literal(path, world->arena));
            buf_put_byte(text, '\n');
        }
        free(path);
    }
}

bool evidence_save_scenario(const struct archive *archive, struct bench *bench, const struct recipe *recipe,
                            const struct run *broken, struct found_growth *growth, struct error *error) {
    if (broken->result->mock_calls || bench->origin->signers.len || !growth->moves.len)
        return true;
    struct arena arena = {0};
    struct world *world = bench_fork(bench, &arena);
    const char *name = text_file_name(&arena, bench->callee.function->name);
    const char *path = arena_printf(&arena, "%s/" SCENARIO_NAME, growth->evidence.folder);
    struct buf text = {0}, command = {0};
    buf_put_text(&text, "# The next --search writes this file again. To edit it, copy it.\n");
    buf_printf(&text, "# The least number of calls of %s after which %s no longer runs.\nlet calls = %" PRIu64 "\n\n",
               growth->function, name, growth->calls);
    buf_put_text(&text, "state " STATE_NAME "\n");
    put_replacements(&text, archive, world);
    word_list moves = script_recipe(bench, recipe, "$calls", &arena);
    for (size_t i = 0; i < moves.len; i++)
        buf_printf(&text, "%s%s\n", i ? "" : "\n", moves.items[i]);
    buf_printf(&text, "%s\n",
               script_step(world, arena_printf(&arena, "measure %s", name), &bench->callee, &bench->args, &arena));
    bool ok = save_state(world, arena_printf(&arena, "%s/" STATE_NAME, growth->evidence.folder), error) &&
              write_file(path, buf_span(&text), error);
    buf_put_text(&command, PACKAGE_NAME " run");
    put_shell_word(&command, path);
    buf_printf(&command, " --instruction-limit %" PRIu64, bench->ceiling);
    growth->evidence.scenario = ok ? finish_command(&command, archive->arena) : NULL;
    buf_free(&command);
    buf_free(&text);
    arena_free(&arena);
    return ok;
}
