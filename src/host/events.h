/* events.h: the events that contracts and the host emit. They stay vals until the transaction ends. */
#pragma once

#include "host/object.h"

struct recorded_event {
    enum contract_event_type type;
    val contract; /* its id as bytes */
    val topics, data;
    const struct trace_node *node;
    uint32_t turn;
    bool rolled_back;
};

/* An event of the running contract. */
void events_record(struct host *h, enum contract_event_type type, val topics, val data);

/* Takes back all but the first `count`. */
void events_roll_back(struct host *h, size_t count);

/* Converts every event to XDR values, even those taken back, and puts the others in the result. */
void events_convert(struct host *h);

/* Serialises the result's events. */
void events_encode(struct host *h);
