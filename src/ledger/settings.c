/* settings.c: a file of settings is a ConfigUpgradeSet. */
#include "ledger/settings.h"

#include "base/file.h"
#include "base/text.h"

static bool parse(struct arena *arena, struct span text, struct config_upgrade_set *set, struct error *error) {
    if (!span_starts_with(text_trim(text), "{"))
        return xdr_read_base64(&xdr_config_upgrade_set, arena, text, set, error) ||
               error_prefix(error, "expected what `stellar network settings` prints, as JSON or XDR");
    const struct json *json = json_parse(arena, text, error), *culprit;
    if (!json)
        return false;
    if (!json_get(json, "updated_entry"))
        return error_set(error, "it has no \"updated_entry\"; expected what `stellar network settings` prints");
    return xdr_from_json(&xdr_config_upgrade_set, arena, json, set, &culprit, error) ||
           error_prefix(error, "line %zu", json_line(text, culprit));
}

bool settings_put(struct ledger *ledger, const struct config_setting_entry *setting, struct error *error) {
    if (!settings_apply(&ledger->settings, setting, error))
        return false;
    ledger_put(ledger, &(struct ledger_entry){.data = {.type = CONFIG_SETTING, .config_setting = *setting}}, 0);
    if (setting->config_setting_id == CONFIG_SETTING_STATE_ARCHIVAL && !ledger->is_a_tests)
        ledger_take_network_ttls(ledger);
    return true;
}

static bool apply(struct ledger *ledger, struct arena *arena, struct span text, struct error *error) {
    struct config_upgrade_set set = {0};
    bool ok = parse(arena, text, &set, error);
    for (size_t i = 0; ok && i < set.updated_entry.len; i++)
        ok = settings_put(ledger, &set.updated_entry.items[i], error);
    return ok;
}

bool settings_load(struct ledger *ledger, const char *path, struct error *error) {
    struct arena arena = {0};
    struct span text;
    bool ok = file_read_text(&arena, path, SETTINGS_SIZE_LIMIT, &text, error) &&
              (apply(ledger, &arena, text, error) || error_prefix(error, "%s", file_name(path)));
    arena_free(&arena);
    return ok;
}
