/* packet.h: carries plain data from one fork of the program to another. One function both packs a type and unpacks it:
 * it names each pointer in it, from the outside in.
 *
 *     step = packet_bytes(packet, step, sizeof *step);
 *     packet_text(packet, &step->name);
 *     PACKET_LIST(packet, step->rows);
 */
#pragma once

#include "base/buf.h"

struct packet {
    struct arena *arena; /* to unpack into; null while it is being packed */
    struct buf packed;
    struct span rest; /* that is still to be unpacked */
};

/* Packs the bytes and returns `data`, or else returns their unpacked copy. Null stays null. */
void *packet_bytes(struct packet *packet, const void *data, size_t size);

static inline void packet_text(struct packet *packet, const char **text) {
    *text = packet_bytes(packet, *text, *text && !packet->arena ? strlen(*text) + 1 : 0);
}

/* For a long text that is the same whenever it has that name. A process sends it once, and the receiver keeps it. */
void packet_named_text(struct packet *packet, const char *name, const char **text);

#define PACKET_LIST(packet, list)                                                                                      \
    ((list).items = packet_bytes(packet, (list).items, ((list).capacity = (list).len) * sizeof *(list).items))
