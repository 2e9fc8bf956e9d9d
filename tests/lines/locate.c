/* locate.c: prints what src/dwarf finds, for the scripts beside it to judge.
 *
 *     locate frames FILE            each instruction of a debug build: its offset, then NAME|FILE|LINE|ORIGIN for
 *                                   each frame, outermost first
 *     locate views DEPLOYED TWIN    each instruction of each view: the view's number, its twin function, its offset,
 *                                   its offset in the twin, and those of the inlined calls around it, innermost first
 *     locate time DEPLOYED TWIN     the least time of many alignments in milliseconds, then the doubts */
#include "align/align.h"
#include "base/file.h"
#include "symbols/symbols.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FILE_LIMIT = 1 << 26, TIMED_RUNS = 5 };

static struct arena arena;

static const struct vm_module *load(const char *path) {
    struct span bytes;
    struct error error;
    const struct vm_module *module =
        file_read(&arena, path, FILE_LIMIT, &bytes, &error) ? vm_decode(&arena, bytes, &error) : NULL;
    if (!module) {
        fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
    return module;
}

static void print_frames(const char *path) {
    const struct vm_module *module = load(path);
    struct symbols *symbols = symbols_new();
    struct module_symbols *names = symbols_of(symbols, module->bytes, (uint8_t[32]){0});
    for (uint32_t i = module->imported_functions; i < module->function_count; i++) {
        struct vm_reader reader = vm_reader_of(module->bytes, module->functions[i].code);
        for (struct vm_instruction in; vm_read_instruction(&reader, &in);) {
            const struct location *location = symbols_locate(names, NULL, in.offset);
            printf("%u", in.offset);
            for (const struct source_frame *f = location->frames; f < location->frames + location->depth; f++)
                printf("\t%s|%s|%u|%d", f->name, f->file ? f->file : "", f->line, f->origin);
            putchar('\n');
        }
    }
    symbols_free(symbols);
}

static void print_views(const struct vm_module *deployed, const struct vm_module *twin) {
    struct alignment alignment = align(&arena, deployed, twin);
    for (size_t i = 0; i < alignment.views.len; i++) {
        const struct view *view = alignment.views.items[i];
        for (const struct spot *spot = view->spots; spot < view->spots + view->spot_count; spot++) {
            printf("%zu %u %u %u", i, view->twin_function, spot->offset, spot->twin_offset);
            for (const struct inlining *call = spot->inlining; call; call = call->outer)
                printf(" %u", call->offset);
            putchar('\n');
        }
    }
}

static void print_time(const struct vm_module *deployed, const struct vm_module *twin) {
    clock_t least = 0;
    struct doubts doubts;
    for (int run = 0; run < TIMED_RUNS; run++) {
        struct arena scratch = {0};
        clock_t start = clock();
        doubts = align(&scratch, deployed, twin).doubts;
        arena_free(&scratch);
        clock_t taken = clock() - start;
        least = run == 0 ? taken : MIN(least, taken);
    }
    printf("%.2f %zu %zu %zu\n", 1000.0 * least / CLOCKS_PER_SEC, doubts.landmarks, doubts.unmatched,
           doubts.conflicts.len);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "frames") == 0)
        print_frames(argv[2]);
    else if (argc == 4 && strcmp(argv[1], "views") == 0)
        print_views(load(argv[2]), load(argv[3]));
    else if (argc == 4 && strcmp(argv[1], "time") == 0)
        print_time(load(argv[2]), load(argv[3]));
    else
        return 2;
    arena_free(&arena);
    return 0;
}
