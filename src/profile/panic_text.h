/* panic_text.h: finds in Rust source the panics that a branch can lead to.
 *
 * A compiler that merges two panics drops their lines, and keeps only those of the branches to them. For
 * `if x { panic!() }` that is the line of the `if`, so the source has to say where the `panic!` is. */
#pragma once

#include "base/span.h"

/* How a contract stopped. */
enum panic_kind {
    PANIC_TRAP,  /* `panic!`, `assert!`, `unwrap`, overflow and the rest */
    PANIC_ERROR, /* `panic_with_error!` and `assert_with_error!` */
};

enum { PANIC_LIMIT = 8 };

struct panic_text {
    uint32_t line;
    struct span text; /* from the macro's or method's name to its closing bracket */
};

struct panic_texts {
    bool line_computes; /* the branch's own line has arithmetic or an index, which can panic with no word for it */
    size_t count;
    struct panic_text items[PANIC_LIMIT];
};

/* The panics of that kind in the statement that goes on from a line, and directly in its blocks. One that is nested
 * deeper has a branch of its own. */
struct panic_texts panic_texts_from(struct span source, uint32_t line, enum panic_kind kind);

/* Of names such as "Door::Locked or Till::Empty", the one that a panic's text has. Empty unless there is just one. */
struct span panic_text_choose(struct span text, struct span names);
