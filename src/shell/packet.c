/* packet.c: each piece is its size and its bytes. Both ends are the same program, so nothing is checked. */
#include "shell/packet.h"

#define ABSENT SIZE_MAX

void *packet_bytes(struct packet *packet, const void *data, size_t size) {
    if (!packet->arena) {
        size_t header = data ? size : ABSENT;
        buf_put(&packet->packed, SPAN_OF(header));
        buf_put(&packet->packed, span_make(data, data ? size : 0));
        return (void *)data;
    }
    memcpy(&size, packet->rest.data, sizeof size);
    void *copy = size == ABSENT ? NULL : arena_copy(packet->arena, packet->rest.data + sizeof size, size);
    packet->rest = span_slice(packet->rest, sizeof size + (copy ? size : 0), packet->rest.len);
    return copy;
}
