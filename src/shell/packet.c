/* packet.c: each piece is its size and its bytes. Both ends are the same program, so nothing is checked. */
#include "shell/packet.h"

#include "base/intern.h"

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

/* Those that this process has sent or received. A fork starts with its parent's, which it then need not send. */
static struct {
    struct arena arena;
    struct intern names;
    LIST(const char *) texts; /* numbered alike; null in the sender */
} known;

void packet_named_text(struct packet *packet, const char *name, const char **text) {
    if (!*text)
        return;
    uint32_t number = intern_add(&known.names, &known.arena, span_of_text(name));
    bool is_new = number == known.texts.len;
    const char *carried = is_new ? *text : NULL;
    packet_text(packet, &carried);
    if (is_new)
        LIST_PUSH(&known.arena, &known.texts, packet->arena ? arena_text(&known.arena, span_of_text(carried)) : NULL);
    *text = packet->arena ? known.texts.items[number] : *text;
}
