/* attribution.h: what attribute.c knows of the trace's nodes, which failure.c builds on. */
#pragma once

#include "profile/builder.h"
#include "profile/routine.h"

/* A call of a contract that has WASM. */
struct entry {
    const struct trace_node *node;
    const struct module *module;
    const struct source_frame *source; /* of the user's function, if it was found */
    uint32_t function;
};

/* A stack that is being built. */
struct cursor {
    uint32_t stack;
    enum origin last;          /* of the last frame that was offered to it, shown or not */
    const struct entry *entry; /* the frame that is held back, or null */
};

/* What is known of a node of the trace. */
struct context {
    struct entry *entry;         /* the innermost call that it is or is in */
    struct routine *routine;     /* if it is a WASM node */
    const struct location *call; /* the instruction that led to it, if one did */
    enum placement placement;    /* of its place in the stack */
    struct cursor cursor;        /* for a WASM node, what its frames go on; otherwise what its children go on */
    struct cursor inner;         /* for a WASM node without lines, which has one frame: with that on it */
    bool has_inner;
};

struct attribution {
    struct builder *builder;
    struct routines routines;
    struct context *contexts;
    struct trace_reader reader;
    LIST(struct site *) paid_sites; /* of the node at hand */
    struct numbering work_names;    /* the constant names of the host's work */
    LIST(uint32_t) work_rows;       /* numbered alike */
    struct span panic_text;         /* the source of the panic, if that is known */
};

/* The stack of a WASM node at the first `depth` frames of a location. */
struct cursor attribution_cursor_at(struct attribution *a, const struct trace_node *node,
                                    const struct location *location, uint32_t depth);

/* Adds the frame that was held back, if there is one: at its first line, or at none. */
void attribution_release_entry(struct attribution *a, struct cursor *cursor, bool in_wasm);

/* failure.c. It comes last, as it changes the cursors of the nodes on the way to the failure. */
void attribution_list_failure(struct attribution *a, struct trace_place place);
