/* fuse.c: covers register code with the sequences of sequences.def, so that it runs in as few dispatches as it can.
 * A sequence replaces only the opcode of its first instruction, so a branch into the middle of one still works. */
#include "vm/ir.h"

enum { LONGEST = 4, HASH_BITS = 12 };

_Static_assert(IR_SEQUENCES < UINT8_MAX, "a key has a byte for each opcode");

/* A key has the opcodes in the order of its bytes, each 1 too high, and zeros after the last. */
static const struct sequence {
    union {
        uint8_t ops[LONGEST];
        uint32_t key;
    };
    uint32_t op;
} sequences[] = {
    {{{0}}, 0}, /* what an empty place names */
#define DO(...) 1 + IR_OP(__VA_ARGS__),
#define SEQUENCE(steps) {{{steps}}, IR_SEQUENCES + __LINE__},
#include "vm/sequences.def"
};

/* A hash table of indexes into the sequences. */
static uint16_t places[1 << HASH_BITS];

static uint16_t *place_of(uint32_t key) {
    uint32_t at = key * 0x9e3779b1 >> (32 - HASH_BITS);
    while (UNLIKELY((places[at] != 0) & (sequences[places[at]].key != key)))
        at = (at + 1) % COUNT_OF(places);
    return &places[at];
}

/* It works backwards, so the best way on from each later instruction is known. */
void ir_fuse(struct ir_instruction *code, size_t count) {
    if (!*place_of(sequences[1].key))
        for (size_t i = 1; i < COUNT_OF(sequences); i++)
            *place_of(sequences[i].key) = (uint16_t)i;

    uint32_t ahead = 0, dispatches[LONGEST] = {0}; /* by index modulo LONGEST: to the end, if no branch is taken */
    for (size_t i = count; i--;) {
        ahead = ahead << 8 | (1 + code[i].op);
        uint32_t op = code[i].op, least = dispatches[(i + 1) % LONGEST];
        for (size_t len = 2; len <= LONGEST; len++) {
            uint16_t found = *place_of(ahead & UINT32_MAX >> 8 * (LONGEST - len));
            uint32_t after = dispatches[(i + len) % LONGEST];
            bool better = (found != 0) & (after <= least);
            op = better ? sequences[found].op : op;
            least = better ? after : least;
        }
        code[i].op = op;
        dispatches[i % LONGEST] = 1 + least;
    }
}
