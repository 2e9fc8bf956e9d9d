/* completion.c: the scripts with which bash, zsh and fish complete subcommands, options and their values. */
#include "cli/generate.h"
#include "cli/help.h"

#define FUNCTION "_soroban_cost_profiler"
#define NAMES PACKAGE_NAME " stellar-cost-profiler"

static bool is_offered(enum option_id id, enum command_id command) {
    return option_is_for(id, command) && command_table[command].operands != RAW_WORDS;
}

static void put_subcommands(struct buf *out) {
    for (enum command_id id = COMMAND_PROFILE + 1; id < COMMAND_COUNT; id++)
        buf_printf(out, "%s%s", id == COMMAND_PROFILE + 1 ? "" : " ", command_table[id].name);
}

/* A help text up to its first stop, inside single quotes. `special` characters get a backslash. */
static void put_gist(struct buf *out, const char *help, const char *special) {
    for (; *help && !(strchr(".;:", *help) && help[1] == ' '); help++) {
        if (*help == '\'')
            buf_put_text(out, "'\\''");
        else
            buf_printf(out, "%s%c", strchr(special, *help) ? "\\" : "", *help);
    }
}

/* How a shell is told to complete each kind of value. Choices go between the last two. */
struct completers {
    const char *text, *file, *folder, *before_choices, *after_choices;
};

static void put_completer(struct buf *out, const struct option_info *option, const struct completers *shell) {
    if (option_has_choices(option)) {
        buf_put_text(out, shell->before_choices);
        help_put_choices(out, option, " ");
        buf_put_text(out, shell->after_choices);
    } else if (option->kind != VALUE_NONE) {
        bool is_file = option->kind == VALUE_FILE, is_folder = option->kind == VALUE_FOLDER;
        buf_put_text(out, is_file ? shell->file : is_folder ? shell->folder : shell->text);
    }
}

/* The pattern of a `case` for the second word. Commands are walked backwards, so that the one for all comes last. */
static const char *pattern_of(enum command_id command) {
    return command == COMMAND_PROFILE ? "*" : command_table[command].name;
}

void completion_put_bash(struct buf *out) {
    static const struct completers bash = {"compopt +o default", ":", "compopt +o default -o dirnames", "words='", "'"};
    buf_put_text(out, "# shellcheck shell=bash\n" FUNCTION "() {\n"
                      "    local word=$2 before=$3 words=\n"
                      "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                      "    [[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" == *' -- '* ]] && return\n"
                      "    case $before in\n");
    for (const struct option_info *option = option_table; option < option_table + OPTION_COUNT; option++) {
        if (option->kind == VALUE_NONE)
            continue;
        buf_printf(out, "    --%s", option->name);
        if (option->letter)
            buf_printf(out, " | -%c", option->letter);
        buf_put_text(out, ") ");
        put_completer(out, option, &bash);
        buf_put_text(out, " ;;\n");
    }
    buf_put_text(out, "    *)\n        [[ $COMP_CWORD == 1 ]] && words='");
    put_subcommands(out);
    buf_put_text(out, "'\n        [[ $word == -* ]] && case ${COMP_WORDS[1]} in\n");
    for (enum command_id command = COMMAND_COUNT; command-- > 0;) {
        buf_printf(out, "        %s) words='", pattern_of(command));
        for (enum option_id id = 0; id < OPTION_COUNT; id++)
            if (is_offered(id, command))
                buf_printf(out, " --%s", option_table[id].name);
        buf_put_text(out, "' ;;\n");
    }
    buf_put_text(out, "        esac\n        ;;\n    esac\n"
                      "    IFS=$'\\n' read -r -d '' -a COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                      "    return 0\n}\n"
                      "complete -o default -F " FUNCTION " " NAMES "\n");
}

static void put_zsh_option(struct buf *out, const struct option_info *option) {
    static const struct completers zsh = {" ", "_files", "_files -/", "(", ")"};
    bool has_value = option->kind != VALUE_NONE;
    buf_printf(out, " \\\n        '%s'", option->traits & REPEATS ? "*" : "");
    if (option->letter)
        buf_printf(out, "{-%c%s,", option->letter, has_value ? "+" : "");
    buf_printf(out, "--%s%s%s'[", option->name, has_value ? "=" : "", option->letter ? "}" : "");
    put_gist(out, option->help, "[]\\");
    buf_printf(out, "]%s", has_value ? ":value:" : "");
    put_completer(out, option, &zsh);
    buf_put_byte(out, '\'');
}

void completion_put_zsh(struct buf *out) {
    buf_put_text(out, "#compdef " NAMES "\ncase $words[2] in\n");
    for (enum command_id command = COMMAND_COUNT; command-- > 0;) {
        buf_printf(out, "%s)\n    _arguments -S", pattern_of(command));
        for (enum option_id id = 0; id < OPTION_COUNT; id++)
            if (is_offered(id, command))
                put_zsh_option(out, &option_table[id]);
        buf_put_text(out, " \\\n        '1:subcommand:(");
        put_subcommands(out);
        buf_printf(out, ")'%s\n    ;;\n", command == COMMAND_PROFILE ? "" : " '*:file:_files'");
    }
    buf_put_text(out, "esac\n");
}

static void put_fish_condition(struct buf *out, enum command_id command) {
    buf_put_text(out, "complete -c " PACKAGE_NAME " -n '");
    if (command == COMMAND_PROFILE) {
        buf_put_text(out, "not __fish_seen_subcommand_from ");
        put_subcommands(out);
    } else {
        buf_printf(out, "__fish_seen_subcommand_from %s", command_table[command].name);
    }
    buf_put_byte(out, '\'');
}

static void put_fish_gist(struct buf *out, const char *help) {
    buf_put_text(out, " -d '");
    put_gist(out, help, "\\");
    buf_put_text(out, "'\n");
}

void completion_put_fish(struct buf *out) {
    static const struct completers fish = {" -x", " -r -F", " -x -a '(__fish_complete_directories)'", " -x -a '", "'"};
    for (enum command_id command = 0; command < COMMAND_COUNT; command++) {
        if (command != COMMAND_PROFILE) {
            buf_printf(out, "complete -c " PACKAGE_NAME " -n '__fish_is_nth_token 1' -f -a %s",
                       command_table[command].name);
            put_fish_gist(out, command_table[command].help);
        }
        for (enum option_id id = 0; id < OPTION_COUNT; id++) {
            const struct option_info *option = &option_table[id];
            if (!is_offered(id, command))
                continue;
            put_fish_condition(out, command);
            buf_printf(out, " -l %s", option->name);
            if (option->letter)
                buf_printf(out, " -s %c", option->letter);
            put_completer(out, option, &fish);
            put_fish_gist(out, option->help);
        }
    }
}
