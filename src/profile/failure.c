/* failure.c: the stack at which a run failed. It is that of the trace's place, but for a panic, whose instruction may
 * stand for several lines. */
#include "profile/attribution.h"
#include "profile/panic.h"

/* A panic: the WASM calls in the failing contract, innermost first, from which there was no return. */
struct panic {
    enum panic_kind kind;
    LIST(struct trace_place) calls;
};

static struct panic panic_at(struct attribution *a, struct trace_place place) {
    struct panic panic = {PANIC_TRAP, {0}};
    const struct trace_cause *cause = place.node->kind == TRACE_WASM ? trace_cause_at(place.node, place.offset) : NULL;
    if (place.node->kind == TRACE_HOST_FUNCTION && strcmp(place.node->name, "fail_with_error") == 0) {
        panic.kind = PANIC_ERROR;
        place = (struct trace_place){place.node->parent, place.node->offset};
    } else if (!cause || !cause->is_trap) {
        return panic;
    }
    for (; place.node->kind == TRACE_WASM; place = (struct trace_place){place.node->parent, place.node->offset}) {
        /* The library's function that starts a panic may be any other's, since the linker keeps one of those alike. */
        bool is_doomed =
            place.node->parent->kind == TRACE_WASM && trace_cause_at(place.node->parent, place.node->offset);
        const struct source_frame *frame = routine_locate(a->contexts[place.node->id].routine, place.offset)->frames;
        if (is_doomed && panic_is_machinery(frame))
            panic.calls.len = 0;
        else
            LIST_PUSH(a->builder->scratch, &panic.calls, place);
    }
    return panic;
}

static void hint_at_candidates(struct attribution *a, panic_sites sites) {
    struct buf places = {0};
    size_t count = 0;
    for (size_t i = 0; i < sites.len; i++) {
        const struct source_frame *frame = panic_own_frame(&sites.items[i].location);
        if (frame && frame->file)
            buf_printf(&places, "%s%s:%u", count++ ? " or " : "", frame->file, frame->line);
    }
    if (count > 1)
        LIST_PUSH(a->builder->arena, &a->builder->profile->hints,
                  arena_printf(a->builder->arena, "The compiler merged panics, so this one may be at %s.",
                               buf_text(&places)));
    buf_free(&places);
}

/* Builds the stack anew, from the outside in, with each merged call at the line that the way to it shows. */
static uint32_t stack_of_panic(struct attribution *a, struct panic panic) {
    struct cursor cursor = a->contexts[LIST_END(panic.calls)[-1].node->id].cursor;
    for (size_t i = panic.calls.len; i--;) {
        struct trace_place call = panic.calls.items[i];
        struct context *context = &a->contexts[call.node->id];
        const struct location *location = routine_locate(context->routine, call.offset);
        const struct trace_cause *cause = trace_cause_at(call.node, call.offset);
        if (cause && !location->forwards) {
            panic_sites sites = panic_locate(&a->routines, context->routine, call.offset, cause, panic.kind);
            location = &sites.items[0].location;
            hint_at_candidates(a, sites);
            if (sites.len == 1 && sites.items[0].text.len)
                a->panic_text = sites.items[0].text;
        }
        context->cursor = cursor;
        cursor = attribution_cursor_at(a, call.node, location, location->depth - (location->forwards && i));
    }
    attribution_release_entry(a, &cursor, true);
    return cursor.stack;
}

static uint32_t stack_of_failure(struct attribution *a, struct trace_place place) {
    struct builder *builder = a->builder;
    const struct routine *routine = a->contexts[place.node->id].routine;
    uint32_t stack = builder->stack_of[place.node->id];
    struct panic panic = panic_at(a, place);
    if (panic.calls.len && panic.kind == PANIC_ERROR) {
        uint32_t host_function = builder->profile->stacks.items[stack].function;
        return tables_stack(&builder->tables, stack_of_panic(a, panic), host_function, NO_PLACE, false);
    }
    if (panic.calls.len)
        return stack_of_panic(a, panic);
    if (routine) {
        const struct location *location = routine_locate(routine, MAX(place.offset, routine->code->steps[0].offset));
        struct cursor cursor = attribution_cursor_at(a, place.node, location, location->depth);
        attribution_release_entry(a, &cursor, true);
        return cursor.stack;
    }
    bool has_returned = place.node->kind == TRACE_CONTRACT && place.node->call->module; /* with an error */
    return has_returned ? builder->profile->stacks.items[stack].parent : stack;
}

/* Several error enums may have one number. The answer lists all their names, and the panic's source may tell which. */
static void narrow_error_name(struct attribution *a) {
    const char *names = a->builder->input->error_name, *cause = a->builder->profile->cause;
    struct span name = names ? panic_text_choose(a->panic_text, span_of_text(names)) : (struct span){0};
    const char *listed = name.len ? strstr(cause, names) : NULL;
    if (listed)
        a->builder->profile->cause = arena_printf(a->builder->arena, "%.*s%.*s%s", (int)(listed - cause), cause,
                                                  SPAN_ARGS(name), listed + strlen(names));
}

void attribution_list_failure(struct attribution *a, struct trace_place place) {
    struct builder *builder = a->builder;
    uint32_t stack = builder->failure_stack = stack_of_failure(a, place);
    narrow_error_name(a);
    for (; stack != PROFILE_ROOT; stack = builder->profile->stacks.items[stack].parent) {
        const struct profile_stack *level = &builder->profile->stacks.items[stack];
        LIST_PUSH(builder->arena, &builder->profile->failure,
                  (struct profile_level){level->function,
                                         level->place.line ? level->place
                                                           : builder->profile->functions.items[level->function].place});
    }
}
