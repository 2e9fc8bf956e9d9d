#include "dwarf/doubt.h"
void doubts_add(struct doubts *doubts, const struct pairing *p, uint32_t twin_function) {
    for (size_t id = 0; id < p->deployed.nodes.len; id++) {
        const struct node *node = &p->deployed.nodes.items[id];
        doubts->landmarks += node->is_landmark;
        doubts->unmatched += node->is_landmark && node->partner == NO_NODE;
    }
    (void)twin_function;
}
