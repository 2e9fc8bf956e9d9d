/* watch.c: finds the plain values among the arguments of the host functions that compare. */
#include "host/wasm/watch.h"

#include "host/number.h"
#include "host/symbol.h"

enum { WATCHED_ITEMS = 8, WATCHED_DEPTH = 2 };

static struct sc_val wide_number(struct number number) {
    return (struct sc_val){SCV_I128, .i128 = {(int64_t)number.words[1], number.words[0]}};
}

static void watch(struct host *h, struct module_watcher *watcher, val v, unsigned depth) {
    enum tag tag = val_tag(v);
    const struct object *object = val_is_object(v) ? object_at(h, v) : NULL;
    struct symbol_text text;
    struct sc_val value = {.type = SCV_VOID};
    if (val_is_symbol(v)) {
        text = symbol_peek(h, v);
        value = (struct sc_val){SCV_SYMBOL, .sym = symbol_span(&text)};
    } else if (!object) {
        if (tag == TAG_U32 || tag == TAG_I32)
            value = (struct sc_val){val_xdr_type(v), .u32 = val_u32(v)};
        else if (tag_is_small_number(tag))
            value = wide_number(number_of_small(v));
    } else if (tag <= TAG_I256) {
        value = wide_number(object->number);
    } else if (tag == TAG_BYTES || tag == TAG_STRING) {
        value = (struct sc_val){val_xdr_type(v), .bytes = object->bytes};
    } else if (tag == TAG_ADDRESS) {
        value = (struct sc_val){SCV_ADDRESS, .address = *object->address};
    } else if (tag == TAG_VEC && depth < WATCHED_DEPTH) {
        for (size_t i = 0; i < MIN(object->vec.len, WATCHED_ITEMS); i++)
            watch(h, watcher, object->vec.items[i], depth + 1);
    } else if (tag == TAG_MAP && depth < WATCHED_DEPTH) {
        for (size_t i = 0; i < MIN(object->map.len, WATCHED_ITEMS); i++)
            watch(h, watcher, object->map.pairs[i].key, depth + 1);
    }
    if (value.type != SCV_VOID)
        watcher->on_compared(watcher, &value);
}

void watch_host_call(struct host *h, struct module_watcher *watcher, const struct host_fn *fn, const val *args) {
    if (fn->run != host_obj_cmp && fn->run != host_map_has && fn->run != host_map_get &&
        fn->run != host_vec_first_index_of && fn->run != host_vec_last_index_of && fn->run != host_vec_binary_search)
        return;
    watch(h, watcher, args[0], 0);
    watch(h, watcher, args[1], 0);
}
