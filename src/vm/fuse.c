/* fuse.c: covers register code with the sequences of sequences.def, so that it runs in as few dispatches as it can.
 * A sequence replaces only the opcode of its first instruction, so a branch into the middle of one still works. */
#include "vm/ir.h"

enum { LONGEST = 4, HASH_BITS = 12 };

/* A key has the opcodes in order, each 1 too high, and zeros after the last. */
static const struct sequence {
    union {
        uint16_t ops[LONGEST];
        uint64_t key;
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

static uint16_t *place_of(uint64_t key) {
    uint64_t at = key * 0x9e3779b97f4a7c15 >> (64 - HASH_BITS);
    while (UNLIKELY((places[at] != 0) & (sequences[places[at]].key != key)))
        at = (at + 1) % COUNT_OF(places);
    return &places[at];
}

/* It works backwards, so the best way on from each later instruction is known. */
void ir_fuse(struct ir_instruction *code, size_t count) {
    if (!*place_of(sequences[1].key)) /* the first call fills the table */
        for (size_t i = 1; i < COUNT_OF(sequences); i++)
            *place_of(sequences[i].key) = (uint16_t)i;

    uint64_t ahead = 0;
    uint32_t dispatches[LONGEST] = {0}; /* by index modulo LONGEST: to the end, if no branch is taken */
    for (size_t i = count; i--;) {
        ahead = ahead << 16 | (1 + code[i].op);
        uint32_t op = code[i].op, least = dispatches[(i + 1) % LONGEST];
        for (size_t len = 2; len <= LONGEST; len++) {
            uint16_t found = *place_of(ahead & UINT64_MAX >> 16 * (LONGEST - len));
            uint32_t after = dispatches[(i + len) % LONGEST];
            /* No branch here: which way it would go cannot be predicted. */
            bool better = (found != 0) & (after <= least);
            op = better ? sequences[found].op : op;
            least = better ? after : least;
        }
        code[i].op = (uint16_t)op;
        dispatches[i % LONGEST] = 1 + least;
    }
}
