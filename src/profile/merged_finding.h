/* merged_finding.h: a finding that many calls may have, said once. Plain data, from advice/merge.h. */
#pragma once

#include "profile/profile.h"

struct merged_finding {
    struct profile_finding finding; /* as the call with the largest saving has it, but with no place */
    const char *file;               /* or null */
    uint32_t line;
    const char *id, *function; /* of that call */
    struct saving whole;       /* all of that call's CPU and fee */
    uint64_t calls;            /* that have it */
};

typedef LIST(struct merged_finding) merged_findings;
