/* config.c: finds stellar-cli's folder. */
#include "rpc/config.h"

#include <stdlib.h>

const char *stellar_config_path(struct arena *arena, const char *file) {
    static const struct {
        const char *variable, *folder;
    } homes[] = {{"STELLAR_CONFIG_HOME", ""}, {"XDG_CONFIG_HOME", "/stellar"}, {"HOME", "/.config/stellar"}};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        const char *home = getenv(homes[i].variable);
        if (home && *home)
            return arena_printf(arena, "%s%s/%s", home, homes[i].folder, file);
    }
    return NULL;
}
