/* deployment.h: what a profile gains if its transaction uploads code or creates a contract. Plain data, as the rest of
 * a profile is. */
#pragma once

#include "profile/story.h"

/* The frame of what an upload pays whatever the code. Every upload has it, also in a saved profile. */
#define ANY_UPLOAD "[any upload]"

/* The code of one origin, or another section of the module. */
struct code_part {
    const char *name; /* of its frame: "[soroban-sdk]", "[section data]" */
    uint64_t bytes, fee;
};

struct profile_deployment {
    uint32_t bytes;                    /* of the code */
    uint32_t code_entry;               /* among the profile's entries */
    struct profile_fee upload, create; /* all zeros for a transaction that is not in the profile */
    LIST(struct code_part) parts;      /* dearest first; only of an upload */
};

/* Whether the deployment leaves the entry for its owner to pay rent on: the code, and the persistent entries it made.
 */
bool deployment_keeps(const struct profile *profile, size_t entry);
uint64_t deployment_rent_per_year(const struct profile *profile);

/* Adds an upload that passed to the profile of the creation that followed it, which then points into it. Costs add up.
 * Limits hold for each transaction alone, so a resource is that of the one that uses more. */
void profile_join(struct profile *create, const struct profile *upload, struct arena *arena);
