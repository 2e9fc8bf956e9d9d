/* fuzz.c: libFuzzer's entry, which hands each input to the target that FUZZ_TARGET names. */
#include "fuzz.h"

#include "base/file.h"
#include "cli/command.h"

#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct {
    const char *name;
    fuzz_target *run;
} targets[] = {
    {"xdr", fuzz_xdr},           {"json", fuzz_json},
    {"spec", fuzz_spec},         {"baseline", fuzz_baseline},
    {"profile", fuzz_profile},   {"budget", fuzz_budget},
    {"upload", fuzz_upload},     {"wasm", fuzz_wasm},
    {"dwarf", fuzz_dwarf},       {"alignment", fuzz_alignment},
    {"contract", fuzz_contract}, {"transaction", fuzz_transaction},
    {"scenario", fuzz_scenario}, {"recording", fuzz_recording},
    {"server", fuzz_server},     {"stellar", fuzz_stellar},
    {"cargo", fuzz_cargo},
};

void expect(bool holds, const char *property) {
    if (!holds) {
        __sanitizer_report_error_summary(property); /* stderr is closed */
        abort();
    }
}

struct span fuzz_take_until(struct span *bytes, const char *mark) {
    struct span all = *bytes;
    size_t end = 0;
    while (end < all.len && !(all.data[end] == (uint8_t)*mark && span_starts_with(span_slice(all, end, all.len), mark)))
        end++;
    *bytes = span_slice(all, MIN(end + strlen(mark), all.len), all.len);
    return span_slice(all, 0, end);
}

const char *fuzz_file(const char *name, struct span content) {
    FILE *file = fopen(name, "wb");
    expect(file && (!content.len || fwrite(content.data, content.len, 1, file)) && !fclose(file), "a file is written");
    return name;
}

struct span fuzz_load(struct arena *arena, const char *name) {
    struct span content;
    struct error error;
    expect(file_read(arena, name, 1 << 24, &content, &error), error.message);
    return content;
}

void fuzz_command(struct arena *arena, const char *const *words) {
    struct options options;
    struct error error;
    expect(options_parse(&options, arena, (char *const *)words, &error), error.message);
    command_run(&options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *name = getenv("FUZZ_TARGET");
    size_t index = 0;
    while (index < COUNT_OF(targets) && !(name && strcmp(name, targets[index].name) == 0))
        index++;
    expect(index < COUNT_OF(targets), "FUZZ_TARGET names a target");
    struct arena arena = {0};
    if (size)
        targets[index].run((struct attempt){&arena, data[0], span_make(data + 1, size - 1)});
    fuzz_answer_with((struct span){0});
    arena_free(&arena);
    return 0;
}
