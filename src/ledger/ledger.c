/* ledger.c: a slot for each encoded key. A look-up falls through an overlay to its base. */
#include "ledger/ledger.h"

#include "crypto/hash.h"
#include "host/host.h"
#include "ledger/built_in.h"

#include <stdlib.h>

struct ledger_slot {
    struct ledger_item item;
    const struct ledger_parser *parser; /* if the entry is only promised so far */
    struct span source;
};

struct ledger *ledger_new(struct arena *arena) {
    struct ledger *ledger = ARENA_NEW(arena, struct ledger);
    ledger->arena = arena;
    ledger->settings = *built_in_settings();
    ledger->settings_name = arena_printf(arena, "mainnet's of %s", mainnet_date);
    ledger->info = (struct ledger_info){
        .protocol_version = HOST_PROTOCOL,
        .sequence_number = 1000000,
        .timestamp = 1800000000,
        .base_reserve = 5000000,
    };
    ledger_take_network_ttls(ledger);
    hash_sha256(span_of_text("Public Global Stellar Network ; September 2015"), ledger->info.network_id.bytes);
    return ledger;
}

struct ledger *ledger_overlay(struct arena *arena, struct ledger *base) {
    struct ledger *ledger = ARENA_NEW(arena, struct ledger);
    *ledger = (struct ledger){.arena = arena,
                              .info = base->info,
                              .settings = base->settings,
                              .settings_name = base->settings_name,
                              .is_a_tests = base->is_a_tests,
                              .has_endless_ttls = base->has_endless_ttls,
                              .base = base};
    return ledger;
}

void ledger_take_network_ttls(struct ledger *ledger) {
    ledger->info.min_persistent_entry_ttl = ledger->settings.ttls.min_persistent;
    ledger->info.min_temp_entry_ttl = ledger->settings.ttls.min_temporary;
    ledger->info.max_entry_ttl = ledger->settings.ttls.max;
}

/* A slot, and the arena of the layer that has it. */
struct found {
    struct ledger_slot *slot;
    struct arena *arena;
};

static struct ledger *layer_under(const struct ledger *ledger) {
    return ledger->lens ? NULL : ledger->base;
}

static struct found find_encoded(const struct ledger *ledger, struct span key) {
    for (; ledger; ledger = layer_under(ledger)) {
        uint32_t number = intern_find(&ledger->keys, key);
        if (number != INTERN_ABSENT)
            return (struct found){&ledger->slots.items[number], ledger->arena};
    }
    return (struct found){0};
}

static bool report_damage(const struct ledger_parser *parser, struct span message, struct arena *arena,
                          struct ledger_entry *entry, struct error *error) {
    (void)parser, (void)arena, (void)entry;
    return error_set(error, "%.*s", SPAN_ARGS(message));
}

/* What a lens cannot read is reported when the entry is asked for, as a snapshot's damage is. */
static void look_through(struct ledger *layer, const struct ledger_key *key, struct span encoded) {
    static const struct ledger_parser damage = {report_damage};
    struct error error;
    if (!layer->lens->show(layer->lens, key, &error))
        ledger_promise(layer, encoded, 0, &damage, arena_span(layer->arena, span_of_text(error.message)));
}

static struct found find(struct ledger *ledger, const struct ledger_key *key) {
    struct buf encoded = {0};
    xdr_write(&xdr_ledger_key, key, &encoded);
    struct found found = find_encoded(ledger, buf_span(&encoded));
    while (layer_under(ledger))
        ledger = ledger->base;
    if (!found.slot && ledger->lens) {
        look_through(ledger, key, buf_span(&encoded));
        found = find_encoded(ledger, buf_span(&encoded));
    }
    buf_free(&encoded);
    return found;
}

static struct ledger_item item_of(struct arena *arena, const struct ledger_entry *entry, uint32_t live_until) {
    struct ledger_entry *copy = ARENA_NEW(arena, struct ledger_entry);
    xdr_copy(&xdr_ledger_entry, arena, entry, copy);
    bool has_ttl = entry_has_ttl(entry->data.type);
    return (struct ledger_item){copy, xdr_encode(&xdr_ledger_entry, arena, entry), has_ttl ? live_until : 0};
}

static bool read_slot(const struct ledger_slot *slot, struct arena *arena, struct ledger_item *item,
                      struct error *error) {
    if (!slot || !slot->parser) {
        *item = slot ? slot->item : (struct ledger_item){0};
        return true;
    }
    struct arena scratch = {0};
    struct ledger_entry entry;
    bool ok = slot->parser->parse(slot->parser, slot->source, &scratch, &entry, error);
    if (ok)
        *item = item_of(arena, &entry, slot->item.live_until);
    arena_free(&scratch);
    return ok;
}

bool ledger_get(struct ledger *ledger, const struct ledger_key *key, struct ledger_item *item, struct error *error) {
    struct found found = find(ledger, key);
    if (!read_slot(found.slot, found.arena, item, error))
        return false;
    if (found.slot)
        *found.slot = (struct ledger_slot){.item = *item};
    return true;
}

bool ledger_peek(struct ledger *ledger, const struct ledger_key *key, struct arena *scratch, struct ledger_item *item,
                 struct error *error) {
    return read_slot(find(ledger, key).slot, scratch, item, error);
}

bool ledger_knows(struct ledger *ledger, const struct ledger_key *key) {
    return find(ledger, key).slot;
}

static struct ledger_slot *own_slot(struct ledger *ledger, struct span key) {
    uint32_t number = intern_add(&ledger->keys, ledger->arena, key);
    if (number == ledger->slots.len)
        LIST_PUSH(ledger->arena, &ledger->slots, (struct ledger_slot){0});
    return &ledger->slots.items[number];
}

static void set(struct ledger *ledger, const struct ledger_key *key, struct ledger_item item) {
    struct buf encoded = {0};
    xdr_write(&xdr_ledger_key, key, &encoded);
    *own_slot(ledger, buf_span(&encoded)) = (struct ledger_slot){.item = item};
    buf_free(&encoded);
}

void ledger_put(struct ledger *ledger, const struct ledger_entry *entry, uint32_t live_until) {
    struct ledger_key key = ledger_key_of(&entry->data);
    set(ledger, &key, item_of(ledger->arena, entry, live_until));
}

struct ledger *ledger_copy_overlay(struct arena *arena, const struct ledger *overlay) {
    struct ledger *copy = ledger_overlay(arena, overlay->base);
    copy->info = overlay->info;
    for (size_t i = 0; i < overlay->slots.len; i++) {
        struct ledger_slot slot = overlay->slots.items[i];
        if (slot.item.entry)
            slot.item = item_of(arena, slot.item.entry, slot.item.live_until);
        *own_slot(copy, overlay->keys.keys.items[i]) = slot;
    }
    return copy;
}

void ledger_delete(struct ledger *ledger, const struct ledger_key *key) {
    set(ledger, key, (struct ledger_item){0});
}

bool ledger_promise(struct ledger *ledger, struct span key_xdr, uint32_t live_until, const struct ledger_parser *parser,
                    struct span source) {
    struct ledger_slot *slot = own_slot(ledger, key_xdr);
    bool is_new = slot->parser != parser;
    *slot = (struct ledger_slot){.item.live_until = live_until, .parser = parser, .source = source};
    return is_new;
}

struct key_list {
    struct arena *arena;
    size_t size; /* if not 0, only keys of this encoded size are wanted */
    LIST(struct ledger_key) keys;
};

/* Adds the keys that `layer` and those under it brought in, and that have entries as seen from `top`. */
static void list_keys(const struct ledger *top, const struct ledger *layer, struct key_list *list) {
    if (layer->lens)
        layer->lens->show_all(layer->lens);
    else if (layer->base)
        list_keys(top, layer->base, list);
    for (size_t i = 0; i < layer->keys.keys.len; i++) {
        struct span encoded = layer->keys.keys.items[i];
        if ((list->size && encoded.len != list->size) || find_encoded(layer_under(layer), encoded).slot)
            continue;
        const struct ledger_slot *slot = find_encoded(top, encoded).slot;
        struct ledger_key key;
        if ((slot->parser || slot->item.entry) && xdr_decode(&xdr_ledger_key, list->arena, encoded, &key) == XDR_OK)
            LIST_PUSH(list->arena, &list->keys, key);
    }
}

static int compare_keys(const void *a, const void *b) {
    return xdr_compare(&xdr_ledger_key, a, b);
}

struct ledger_keys ledger_all_keys(const struct ledger *ledger, struct arena *arena) {
    struct key_list list = {.arena = arena};
    list_keys(ledger, ledger, &list);
    if (list.keys.len)
        qsort(list.keys.items, list.keys.len, sizeof *list.keys.items, compare_keys);
    return (struct ledger_keys){list.keys.items, list.keys.len};
}

/* For a native contract, older SDKs store empty code, and newer ones a label. */
bool ledger_is_native(struct ledger *ledger, const struct sc_contract_instance *instance) {
    if (instance->executable.type != CONTRACT_EXECUTABLE_WASM)
        return false;
    static const struct hash of_nothing = {"\xe3\xb0\xc4\x42\x98\xfc\x1c\x14\x9a\xfb\xf4\xc8\x99\x6f\xb9\x24"
                                           "\x27\xae\x41\xe4\x64\x9b\x93\x4c\xa4\x95\x99\x1b\x78\x52\xb8\x55"};
    struct ledger_key key = ledger_key_of_code(&instance->executable.wasm_hash);
    struct ledger_item code;
    struct error left_for_a_run;
    return hash_equal(&key.contract_code.hash, &of_nothing) ||
           (ledger_get(ledger, &key, &code, &left_for_a_run) && code.entry &&
            span_starts_with(code.entry->data.contract_code.code, "test_contract_"));
}

static bool is_native(struct ledger *ledger, const struct ledger_key *key, struct arena *scratch, bool *native,
                      struct error *error) {
    struct ledger_item instance;
    if (!ledger_peek(ledger, key, scratch, &instance, error))
        return false;
    const struct sc_val *value = &instance.entry->data.contract_data.val;
    *native = value->type == SCV_CONTRACT_INSTANCE && ledger_is_native(ledger, &value->instance);
    return true;
}

static int compare_ids(const void *a, const void *b) {
    return memcmp(a, b, sizeof(struct hash));
}

bool ledger_native_contracts(struct ledger *ledger, struct arena *arena, struct contract_ids *ids,
                             struct error *error) {
    struct ledger_key sample = ledger_key_of_instance(&(struct hash){0});
    struct key_list list = {.arena = arena, .size = xdr_size(&xdr_ledger_key, &sample)};
    list_keys(ledger, ledger, &list);
    *ids = (struct contract_ids){ARENA_ARRAY(arena, struct hash, list.keys.len), 0};
    bool ok = true;
    for (size_t i = 0; ok && i < list.keys.len; i++) {
        const struct ledger_key *key = &list.keys.items[i];
        if (key->type != CONTRACT_DATA || key->contract_data.key.type != SCV_LEDGER_KEY_CONTRACT_INSTANCE)
            continue;
        struct arena scratch = {0};
        bool native = false;
        ok = is_native(ledger, key, &scratch, &native, error);
        if (native)
            ids->items[ids->len++] = key->contract_data.contract.contract_id;
        arena_free(&scratch);
    }
    qsort(ids->items, ids->len, sizeof *ids->items, compare_ids);
    return ok;
}
