/* frame.c: pushing and popping frames, and the instance storage that each has.
 *
 * What each function mirrors in the real host:
 *   frame_run = host/frame.rs: with_frame_and_initial_mem_charge, push_context, pop_context
 *   frame_contract = host/frame.rs: get_current_contract_id_internal
 *   load_storage = host/frame.rs: maybe_init_instance_storage; storage.rs: from_instance_xdr
 *   frame_save_storage = host/frame.rs: persist_instance_storage
 *   reload_earlier_frames = host/frame.rs: maybe_reload_instance_storage_on_frame_pop */
#include "host/frame.h"

#include "host/auth/auth.h"
#include "host/contract.h"
#include "host/convert.h"
#include "host/events.h"
#include "host/map.h"

const struct hash *frame_contract(struct host *h) {
    charge_copy(h, SIZE_HASH);
    return h->frame->contract;
}

static void load_storage(struct host *h, struct frame *frame, const struct sc_map *stored) {
    size_t len = stored ? stored->len : 0;
    if (stored)
        charge_fallible_list(h, len, SIZE_MAP_ENTRY);
    struct val_pair *pairs = arena_alloc(h->arena, len * sizeof *pairs);
    for (size_t i = 0; i < len; i++) {
        pairs[i].key = convert_stored_to_val(h, &stored->items[i].key);
        pairs[i].value = convert_stored_to_val(h, &stored->items[i].val);
    }
    frame->storage = map_of_pairs(h, pairs, len, 0);
    frame->storage_loaded = true;
    frame->storage_written = NULL;
}

struct val_map *frame_storage(struct host *h, bool to_change) {
    struct frame *frame = h->frame;
    if (!frame->storage_loaded)
        load_storage(h, frame, frame->instance->storage);
    if (to_change) {
        frame->storage_written = h->trace->current;
        frame->storage_turn = ++h->turns;
    }
    return &frame->storage;
}

bool frame_save_storage(struct host *h) {
    struct frame *frame = h->frame;
    if (!frame->storage_written)
        return false;
    struct trace_node *outer = trace_enter(h->trace, "save instance");
    struct sc_map *storage = convert_storage_to_xdr(h, &frame->storage);
    struct storage_key key = contract_instance_key(h, frame_contract(h));
    key.is_quiet = true; /* each change to it was a step */
    contract_store_instance(h, &key, NULL, storage);
    storage_credit_last_write(h, frame->storage_written, frame->storage_turn);
    trace_resume(h->trace, outer);
    return true;
}

/* A contract that was entered again has changed the storage under its earlier frames. */
static void reload_earlier_frames(struct host *h) {
    for (struct frame *frame = h->frame->caller; frame; frame = frame->caller) {
        if (frame->contract && hash_equal(frame->contract, h->frame->contract)) {
            struct storage_key key = contract_instance_key(h, frame->contract);
            load_storage(h, frame, contract_instance(h, &key)->storage);
        }
    }
}

struct activation {
    val (*body)(struct host *, void *);
    void *data;
    val result;
};

/* Saving the instance can fail, and that must roll the frame back, so it is done inside the catch. A contract may
 * not pass off an error as the host's by returning it. */
static void activate(struct host *h, void *data) {
    struct activation *activation = data;
    val result = activation->result = activation->body(h, activation->data);
    if (val_tag(result) == TAG_ERROR && val_minor(result) == SCE_CONTRACT)
        host_raise(h, SCE_CONTRACT, val_major(result), "the contract returned its error %u", val_major(result));
    if (val_tag(result) == TAG_ERROR)
        host_raise(h, SCE_CONTEXT, SCEC_INVALID_ACTION, "the contract returned an error that only the host may raise");
    if (frame_save_storage(h))
        reload_earlier_frames(h);
}

val frame_run(struct host *h, struct frame *frame, val (*body)(struct host *, void *), void *data) {
    frame->caller = h->frame;
    frame->depth = h->frame ? h->frame->depth + 1 : 0;
    if (frame->depth == HOST_DEPTH_LIMIT)
        host_raise(h, SCE_CONTEXT, SCEC_EXCEEDED_LIMIT, "contract calls nest more than %d deep", HOST_DEPTH_LIMIT - 1);
    const struct auth_snapshot *auth = auth_push_frame(h, frame);
    size_t storage = storage_checkpoint(h), events = h->events.len;
    charge_list(h, 1, SIZE_FRAME);

    struct activation activation = {body, data, VAL_VOID};
    h->frame = frame;
    bool ok = host_try(h, activate, &activation);
    h->frame = frame->caller;

    if (!ok) {
        storage_roll_back(h, storage);
        events_roll_back(h, events);
    }
    auth_pop_frame(h, ok ? NULL : auth);
    budget_refund(h, frame->linear_memory);
    if (!ok)
        host_raise_again(h);
    return activation.result;
}
