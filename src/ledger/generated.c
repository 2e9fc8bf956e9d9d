/* generated.c: the count is big-endian, in the last 8 bytes. */
#include "ledger/generated.h"

enum { NUMBER_AT = sizeof(struct hash) - sizeof(uint64_t) };

uint64_t generated_number(const struct hash *id) {
    static const struct hash zero;
    uint64_t number = 0;
    for (size_t i = NUMBER_AT; i < sizeof id->bytes; i++)
        number = number << 8 | id->bytes[i];
    return memcmp(id, &zero, NUMBER_AT) == 0 ? number : 0;
}

struct hash generated_id(uint64_t number) {
    struct hash id = {0};
    for (size_t i = sizeof id.bytes; i-- > NUMBER_AT; number >>= 8)
        id.bytes[i] = number & UINT8_MAX;
    return id;
}
