/* context.c: the host functions that tell a contract of its surroundings, and the two that exist for tests.
 *
 * What each function mirrors in the real host:
 *   host_* = host.rs: each function of the same name */
#include "host/compare.h"
#include "host/events.h"
#include "host/fn/functions.h"
#include "host/frame.h"
#include "host/journal.h"
#include "host/number.h"
#include "host/storage.h"

/* A validator runs with diagnostics off, so a log costs nothing beyond its dispatch. */
val host_log_from_linear_memory(struct host *h, const val *arg) {
    JOURNAL(h, log, arg);
    return VAL_VOID;
}

val host_obj_cmp(struct host *h, const val *arg) {
    if (!val_is_object(arg[0]) && !val_is_object(arg[1]))
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "obj_cmp needs at least one object");
    return (val)compare_with_object(h, arg[0], arg[1]);
}

val host_contract_event(struct host *h, const val *arg) {
    events_record(h, CONTRACT, arg[0], arg[1]);
    return VAL_VOID;
}

val host_fail_with_error(struct host *h, const val *arg) {
    if (val_minor(arg[0]) != SCE_CONTRACT)
        host_raise(h, SCE_CONTEXT, SCEC_UNEXPECTED_TYPE, "the contract raised an error that only the host may raise");
    host_raise(h, SCE_CONTRACT, val_major(arg[0]), "the contract raised its error %u", val_major(arg[0]));
}

val host_get_ledger_version(struct host *h, const val *arg) {
    h->result->read_protocol = true;
    return val_of_u32(HOST_PROTOCOL);
}

val host_get_ledger_sequence(struct host *h, const val *arg) {
    return val_of_u32(h->input->ledger.sequence_number);
}

val host_get_ledger_timestamp(struct host *h, const val *arg) {
    return number_u64_to_val(h, h->input->ledger.timestamp);
}

val host_get_ledger_network_id(struct host *h, const val *arg) {
    return object_copy_bytes(h, TAG_BYTES, SPAN_OF(h->input->ledger.network_id));
}

val host_get_current_contract_address(struct host *h, const val *arg) {
    return object_new_contract_address(h, frame_contract(h));
}

val host_get_max_live_until_ledger(struct host *h, const val *arg) {
    return val_of_u32(storage_max_live_until(h));
}

val host_dummy0(struct host *h, const val *arg) {
    return VAL_VOID;
}

/* Its protocol has passed, so a module that imports it is refused. */
val host_protocol_gated_dummy(struct host *h, const val *arg) {
    return VAL_VOID;
}
