/* limit_place.c: finds the line to blame for a limit. */
#include "profile/limit_place.h"

struct place profile_place_of_limit(const struct profile *profile, enum resource id) {
    struct place place = profile->resources[id].place;
    for (enum metric metric = 0; !place.line && metric < METRIC_COUNT; metric++) {
        uint64_t most = 0;
        for (size_t i = 0; metric_table[metric].resource == id && i < profile->lines.len; i++)
            if (profile->lines.items[i].self.of[metric] > most) {
                most = profile->lines.items[i].self.of[metric];
                place = profile->lines.items[i].place;
            }
    }
    return place;
}
