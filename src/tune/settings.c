/* settings.c: Cargo takes a profile's key from the environment, else from the nearest of its configuration files that
 * has it, else from the manifest. */
#include "tune/settings.h"

#include "base/file.h"
#include "base/toml.h"

#include <ctype.h>
#include <unistd.h>

enum { FILE_LIMIT = 4 << 20, MOST_INHERITANCE = 8 };

struct layer {
    const char *name;
    const struct json *profiles;
};

struct reading {
    struct arena *arena;
    LIST(struct layer) layers; /* the strongest first */
    size_t strongest;          /* of those that gave a value */
    const char *variable;
};

const char *settings_variable(const char *profile, const char *key, struct arena *arena) {
    char *variable = arena_printf(arena, "CARGO_PROFILE_%s_%s", profile, key);
    for (char *at = variable; *at; at++)
        *at = *at == '-' ? '_' : (char)toupper((uint8_t)*at);
    return variable;
}

static bool add_layer(struct reading *reading, const char *path, const char *name, struct error *error) {
    struct span text;
    if (!file_read_text(reading->arena, path, FILE_LIMIT, &text, error))
        return false;
    const struct json *tables = toml_parse(reading->arena, text, error);
    LIST_PUSH(reading->arena, &reading->layers, (struct layer){name, json_get(tables, "profile")});
    return tables || error_prefix(error, "%s", path);
}

/* Of the two names, Cargo prefers the older. */
static bool add_configuration(struct reading *reading, const char *folder, struct error *error) {
    const char *path = arena_printf(reading->arena, "%s/config", folder);
    if (access(path, F_OK) != 0)
        path = arena_printf(reading->arena, "%s.toml", path);
    return access(path, F_OK) != 0 || add_layer(reading, path, path, error);
}

static const char *value_in(struct reading *reading, const char *profile, const char *key) {
    const char *variable = settings_variable(profile, key, reading->arena);
    if (variable_or(variable, NULL))
        return variable_or(reading->variable = variable, NULL);
    for (size_t i = 0; i < reading->layers.len; i++) {
        const struct json *value = json_get(json_get(reading->layers.items[i].profiles, profile), key);
        if (!value)
            continue;
        reading->strongest = MIN(reading->strongest, i);
        return json_is(value, JSON_TRUE)    ? "true"
               : json_is(value, JSON_FALSE) ? "false"
                                            : arena_text(reading->arena, value->text);
    }
    return NULL;
}

static const char *setting(struct reading *reading, const char *profile, const char *key, const char *in_release,
                           const char *in_dev) {
    for (int i = 0; profile && i < MOST_INHERITANCE; i++) {
        const char *value = value_in(reading, profile, key);
        if (value || strcmp(profile, "dev") == 0)
            return value ? value : in_dev;
        profile = value_in(reading, profile, "inherits");
    }
    return in_release;
}

bool settings_read(const struct workspace *workspace, struct tune_settings *own, struct settings_origin *origin,
                   struct error *error) {
    struct arena *arena = workspace->arena;
    struct reading reading = {.arena = arena};
    const char *here = tool_folder(arena, ".", error), *profile = workspace->request.profile;
    if (!here)
        return false;
    for (size_t end = strlen(here) + 1; end--;)
        if ((!here[end] || here[end] == '/') &&
            !add_configuration(&reading, arena_printf(arena, "%.*s/.cargo", (int)end, here), error))
            return false;
    const char *home = variable_or("CARGO_HOME", arena_printf(arena, "%s/.cargo", variable_or("HOME", "")));
    if (!add_configuration(&reading, home, error) ||
        !add_layer(&reading, arena_printf(arena, "%s/Cargo.toml", workspace->root), "Cargo.toml", error))
        return false;
    reading.strongest = reading.layers.len - 1;
    *own = (struct tune_settings){0};
    own->opt_level = setting(&reading, profile, "opt-level", "3", "0");
    own->lto = setting(&reading, profile, "lto", "false", "false");
    own->codegen_units = setting(&reading, profile, "codegen-units", "16", "256");
    *origin = (struct settings_origin){reading.layers.items[reading.strongest].name, reading.variable};
    return true;
}
