/* twin.h: picks, among the builds on offer, the one that describes a module, and says why it refused the others. */
#pragma once

#include "align/align.h"
#include "symbols/offers.h"

struct refusal {
    const struct offer *offer;
    const char *reason; /* to follow "was not used: " */
};

struct twin {
    struct offer *offer;               /* null if none fits */
    const struct alignment *alignment; /* null if its code is the module's own */
    LIST(struct refusal) refusals;     /* if none fits: those that the user is likely to have meant */
};

struct twin twin_find(struct offers *offers, const struct vm_module *module);
