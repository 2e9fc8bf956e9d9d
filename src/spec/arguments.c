/* arguments.c: matches the words of a command line to a function's arguments. value.c reads each value. */
#include "spec/arguments.h"

#include "base/file.h"
#include "base/suggest.h"
#include "base/text.h"
#include "spec/help.h"

#define FILE_SUFFIX "-file-path"

/* What the words say about one argument. */
struct given {
    const char *text; /* null if they say nothing */
    bool is_path;
};

static bool is_flag(const char *word) {
    return span_starts_with(span_of_text(word), "--");
}

static const struct sc_spec_field *find_input(struct sc_spec_fields inputs, struct span name) {
    for (size_t i = 0; i < inputs.len; i++)
        if (span_equal(inputs.items[i].name, name))
            return &inputs.items[i];
    for (size_t i = 0; i < inputs.len; i++)
        if (spec_name_matches(inputs.items[i].name, name))
            return &inputs.items[i];
    /* The token interface has had both names for this argument. */
    bool is_old_name = spec_name_matches(span_of_text("expiration_ledger"), name);
    return is_old_name ? find_input(inputs, span_of_text("live_until_ledger")) : NULL;
}

static const struct sc_spec_field *find_file_input(struct sc_spec_fields inputs, struct span flag) {
    size_t stem = flag.len - MIN(flag.len, strlen(FILE_SUFFIX));
    return span_is(span_slice(flag, stem, flag.len), FILE_SUFFIX) ? find_input(inputs, span_slice(flag, 0, stem))
                                                                  : NULL;
}

/* "deposit takes --from <Address> --amount <i128>" */
static const char *usage(struct arena *arena, const struct sc_spec_function_v0 *function) {
    return arena_printf(arena, "%s takes%s", text_excerpt(arena, function->name),
                        function->inputs.len ? help_arguments(arena, function) : " no arguments");
}

static bool unknown_flag(struct arena *arena, const struct sc_spec_function_v0 *function, struct span flag,
                         struct error *error) {
    struct suggestion best = {.typed = flag, .prefix = "--"};
    for (size_t i = 0; i < function->inputs.len; i++)
        suggest_offer(&best, span_of_text(text_safe(arena, function->inputs.items[i].name)));
    const char *hint = suggest_text(&best);
    return error_set(error, "there is no argument --%s%s %s", text_excerpt(arena, flag), *hint ? hint : ";",
                     usage(arena, function));
}

/* Its value is left out, since that of an option may be a secret. */
static bool misplaced(struct arena *arena, const struct sc_spec_function_v0 *function, const char *word,
                      struct error *error) {
    struct span name = span_make(word, is_flag(word) ? strcspn(word, "=") : 2);
    return error_set(error, "%s is an option of the profiler, so it belongs before the `--`; after it, %s",
                     text_excerpt(arena, name), usage(arena, function));
}

static bool match_words(const struct argument_reader *reader, const struct sc_spec_function_v0 *function,
                        const char *const *words, size_t word_count, struct given *given, struct error *error) {
    struct arena *arena = reader->arena;
    for (size_t i = 0; i < word_count; i++) {
        const char *word = words[i];
        bool is_option = reader->is_option && reader->is_option(word);
        if (!is_flag(word) && is_option)
            return misplaced(arena, function, word, error);
        if (!is_flag(word))
            return error_set(error, "`%s` follows no argument's name; %s", text_excerpt(arena, span_of_text(word)),
                             usage(arena, function));
        struct span flag = span_make(word + 2, strcspn(word + 2, "="));
        const struct sc_spec_field *input = find_input(function->inputs, flag);
        bool is_path = !input;
        if (is_path)
            input = find_file_input(function->inputs, flag);
        if (!input)
            return is_option ? misplaced(arena, function, word, error) : unknown_flag(arena, function, flag, error);

        struct given *slot = &given[input - function->inputs.items];
        if (slot->text)
            return error_set(error, "--%s is given twice", text_safe(arena, input->name));
        slot->is_path = is_path;
        bool is_bool = !is_path && spec_unwrap(&input->type)->type == SC_SPEC_TYPE_BOOL;
        if (word[2 + flag.len])
            slot->text = word + 2 + flag.len + 1;
        else if (i + 1 < word_count && !is_flag(words[i + 1]) && !(is_bool && *words[i + 1] == '-'))
            slot->text = words[++i];
        else if (is_bool)
            slot->text = "true";
        else
            return error_set(error, "--%s needs a value; %s", text_safe(arena, flag), usage(arena, function));
    }
    return true;
}

static bool read_file(const struct argument_reader *reader, const struct sc_spec_type_def *type, const char *name,
                      const char *path, struct sc_val *value, struct error *error) {
    if (reader->folder && *path != '/' && strcmp(path, "-") != 0)
        path = arena_printf(reader->arena, "%s/%s", reader->folder, path);
    const struct sc_spec_type_def *inner = spec_unwrap(type);
    bool raw = inner->type == SC_SPEC_TYPE_BYTES || inner->type == SC_SPEC_TYPE_BYTES_N;
    struct span content;
    if (!(raw ? file_read_raw : file_read_text)(reader->arena, path, ARGUMENT_FILE_LIMIT, &content, error))
        return error_prefix(error, "%s" FILE_SUFFIX, name);
    if (!raw)
        return argument_read(reader, type, name, content, value, error) || error_prefix(error, "%s", file_name(path));
    if (!error_refuse_secrets(&(const char *){(const char *)content.data}, 1, error))
        return error_prefix(error, "%s: %s", file_name(path), name);
    if (inner->type == SC_SPEC_TYPE_BYTES_N && content.len != inner->bytes_n.n)
        return error_set(error, "%s" FILE_SUFFIX ": expected a file of %u raw bytes, but %s has %zu", name,
                         inner->bytes_n.n, file_name(path), content.len);
    *value = (struct sc_val){SCV_BYTES, .bytes = content};
    return true;
}

bool arguments_read(const struct argument_reader *reader, const struct sc_spec_function_v0 *function,
                    const char *const *words, size_t word_count, struct sc_vec *arguments, struct error *error) {
    struct arena *arena = reader->arena;
    struct given *given = ARENA_ARRAY(arena, struct given, function->inputs.len);
    if (!match_words(reader, function, words, word_count, given, error))
        return false;
    *arguments = (struct sc_vec){ARENA_ARRAY(arena, struct sc_val, function->inputs.len), function->inputs.len};
    for (size_t i = 0; i < arguments->len; i++) {
        const struct sc_spec_field *input = &function->inputs.items[i];
        const char *name = arena_printf(arena, "--%s", text_safe(arena, input->name));
        const char *text = given[i].text ? given[i].text : spec_default(&input->type);
        if (!text)
            return error_set(error, "%s is missing; %s", name, usage(arena, function));
        if (!(given[i].is_path
                  ? read_file(reader, &input->type, name, text, &arguments->items[i], error)
                  : argument_read(reader, &input->type, name, span_of_text(text), &arguments->items[i], error)))
            return false;
    }
    return true;
}
