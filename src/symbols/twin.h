/* twin.h: picks, among the builds on offer, the one that describes a module, and says why it refused the others. */
#pragma once

#include "align/align.h"
#include "symbols/offers.h"

struct refusal {
    const struct offer *offer;
    const char *reason; /* to follow "No lines were taken from FILE: " */
    bool is_revision;   /* it is this contract with other code or data */
};

struct twin {
    struct offer *offer;               /* null if none fits */
    const struct alignment *alignment; /* null if its code is the module's own */
    LIST(struct refusal) refusals;     /* if none fits: those that the user is likely to have meant */
    struct arena arena;                /* of the alignment, for the caller to free */
};

/* `path` is that of the module's file, or null. It never decides which offer is taken. */
struct twin twin_find(struct offers *offers, const struct vm_module *module, const char *path);
