/* events.c: recording events, and turning them into XDR.
 *
 * What each function mirrors in the real host:
 *   events_record = events/mod.rs: record_contract_event; events/internal.rs: record
 *   events_convert = events/internal.rs: externalize, to_xdr
 *   events_encode = e2e_invoke.rs: encode_contract_events */
#include "host/events.h"

#include "host/convert.h"
#include "host/frame.h"
#include "host/journal.h"
#include "host/serialize.h"

/* The real host keeps the contract's id as an object of bytes, and so pays to make one here and to read it at the end.
 */
void events_record(struct host *h, enum contract_event_type type, val topics, val data) {
    val contract = object_copy_bytes(h, TAG_BYTES, SPAN_OF(*frame_contract(h)));
    charge_list(h, 1, SIZE_RECORDED_EVENT);
    LIST_PUSH(h->arena, &h->events,
              (struct recorded_event){type, contract, topics, data, h->trace->current, ++h->turns, false});
    JOURNAL(h, event, topics, data);
}

void events_roll_back(struct host *h, size_t count) {
    for (size_t i = count; i < h->events.len; i++)
        h->events.items[i].rolled_back = true;
}

void events_convert(struct host *h) {
    for (size_t i = 0; i < h->events.len; i++) {
        const struct recorded_event *recorded = &h->events.items[i];
        struct contract_event event = {.type = recorded->type};
        event.body.topics = convert_vals_to_xdr(h, object_visit(h, recorded->topics)->vec);
        event.body.data = convert_to_xdr(h, recorded->data);
        struct hash contract = object_hash(h, recorded->contract, "a contract's id");
        event.contract_id = arena_copy(h->arena, &contract, sizeof contract);
        charge_list(h, 1, SIZE_EVENT);
        if (!recorded->rolled_back)
            LIST_PUSH(h->arena, &h->result->events,
                      (struct host_event){.event = event, .node = recorded->node, .turn = recorded->turn});
    }
}

void events_encode(struct host *h) {
    for (size_t i = 0; i < h->result->events.len; i++) {
        struct host_event *event = &h->result->events.items[i];
        event->xdr = serialize(h, &xdr_contract_event, &event->event);
    }
    charge_list(h, h->result->events.len, SIZE_LIST);
}
