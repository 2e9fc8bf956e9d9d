/* stretches.c: with timer.c, a program that shows sequences.py what the interpreter runs. It takes the place of the
 * library's loop and fuses nothing. At its end it prints each stretch of instructions that ran with no jump between:
 *
 *     COUNT DO(KIND, NAME, FORM) DO(KIND, NAME, FORM)... */
#include "base/buf.h"
#include "vm/ir.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const names[] = {
#define FORM(kind, name, form) "DO(" #kind ", " #name ", " #form ")",
#include "vm/ir.def"
};

static struct arena arena;
static struct intern stretches;
static LIST(uint64_t) counts;

static void observe(const struct ir_instruction *pc) {
    static const struct ir_instruction *next;
    static struct buf ops;
    if (pc != next && ops.len) {
        uint32_t index = intern_add(&stretches, &arena, buf_span(&ops));
        if (index == counts.len)
            LIST_PUSH(&arena, &counts, 0);
        counts.items[index]++;
        ops.len = 0;
    }
    buf_put(&ops, SPAN_OF(pc->op));
    next = pc + 1;
}

__attribute__((destructor)) static void print_stretches(void) {
    for (size_t i = 0; i < counts.len; i++) {
        printf("%" PRIu64, counts.items[i]);
        for (size_t j = 0; j < stretches.keys.items[i].len; j += sizeof(uint16_t)) {
            uint16_t op;
            memcpy(&op, stretches.keys.items[i].data + j, sizeof op);
            printf(" %s", names[op]);
        }
        putchar('\n');
    }
}

void ir_fuse(struct ir_instruction *code, size_t count) {
    (void)code, (void)count;
}

#define OBSERVE observe
#include "vm/run.c" /* NOLINT(bugprone-suspicious-include) */
