/* main.c: the program's entry: it answers --help and --version, or hands over to a subcommand. */
#include "base/file.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/generate.h"
#include "cli/help.h"
#include "host/host.h"

#include <signal.h>
#include <stdio.h>

static bool generate(struct buf *out, const char *name) {
    static const struct {
        const char *name;
        void (*put)(struct buf *);
    } files[] = {
        {"man", man_put}, {"bash", completion_put_bash}, {"zsh", completion_put_zsh}, {"fish", completion_put_fish}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strcmp(name, files[i].name) == 0)
            files[i].put(out);
    return out->len > 0;
}

static int dispatch(const struct options *options, bool has_words) {
    struct buf text = {0};
    const char *wanted = option_value(options, OPTION_GENERATE);
    if (wanted && !generate(&text, wanted)) {
        console_error("--generate takes %s, not `%s`", option_table[OPTION_GENERATE].value_name, wanted);
        return EXIT_BAD_INPUT;
    }
    if (option_value(options, OPTION_VERSION))
        buf_printf(&text, PACKAGE_STRING " (protocol %d)\n", HOST_PROTOCOL);
    else if (option_value(options, OPTION_HELP_ALL))
        help_put_all(&text);
    else if (option_value(options, OPTION_HELP) && options->command != COMMAND_PROFILE)
        help_put_command(&text, options->command);
    else if (option_value(options, OPTION_HELP) || !has_words)
        help_put_short(&text);
    else if (!wanted)
        return command_run(options);

    struct error error;
    int status = has_words ? EXIT_DONE : EXIT_BAD_INPUT;
    if (!has_words)
        fputs(buf_text(&text), stderr);
    else if (!file_write("-", buf_span(&text), &error))
        status = console_fail(&error);
    buf_free(&text);
    return status;
}

int main(int argc, char **argv) {
    /* A closed pipe or a size limit is then an error that a write returns. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    heap_prepare();
    struct arena arena = {0};
    struct options options;
    struct error error;
    int status = options_parse(&options, &arena, argv + (argc > 0), &error) ? dispatch(&options, argc > 1)
                                                                            : console_fail(&error);
    arena_free(&arena);
    return status;
}
