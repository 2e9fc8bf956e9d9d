/* pool.c: gathers plain values, up to a number of each kind. */
#include "search/pool.h"

#include "host/symbol.h"
#include "world/names.h"
#include "xdr/number.h"

enum { POOL_SIZE = 256, TEXT_LENGTH_LIMIT = 128, ITEMS_TAKEN = 64 };

static void add_key(struct pool *pool, struct intern *table, struct span key) {
    if (table->keys.len < POOL_SIZE)
        intern_add(table, pool->arena, key);
}

static void add_address(struct pool *pool, const struct sc_address *address) {
    if (address->type > SC_ADDRESS_TYPE_CONTRACT)
        return;
    add_key(pool, &pool->addresses, SPAN_OF(address->account_id));
    if (pool->address_values.len < pool->addresses.keys.len)
        LIST_PUSH(pool->arena, &pool->address_values, *address);
}

static void add_map(struct pool *pool, const struct sc_map *map) {
    for (size_t i = 0; map && i < MIN(map->len, ITEMS_TAKEN); i++) {
        pool_add(pool, &map->items[i].key);
        pool_add(pool, &map->items[i].val);
    }
}

void pool_add(struct pool *pool, const struct sc_val *value) {
    if (number_has_type(value->type)) {
        wide number = number_get(value);
        add_key(pool, &pool->numbers, SPAN_OF(number));
    } else if (value->type >= SCV_BYTES && value->type <= SCV_SYMBOL && value->bytes.len <= TEXT_LENGTH_LIMIT) {
        add_key(pool, &pool->texts, value->bytes);
    } else if (value->type == SCV_ADDRESS) {
        add_address(pool, &value->address);
    } else if (value->type == SCV_MAP || value->type == SCV_CONTRACT_INSTANCE) {
        add_map(pool, value->type == SCV_MAP ? value->map : value->instance.storage);
    }
    for (size_t i = 0; value->type == SCV_VEC && value->vec && i < MIN(value->vec->len, ITEMS_TAKEN); i++)
        pool_add(pool, &value->vec->items[i]);
}

void pool_add_entries(struct pool *pool, const struct host_result *result) {
    for (const struct host_entry *at = result->entries.items; at < LIST_END(result->entries); at++) {
        if (at->key->type != CONTRACT_DATA || !at->before.entry)
            continue;
        add_address(pool, &at->key->contract_data.contract);
        pool_add(pool, &at->key->contract_data.key);
        pool_add(pool, &at->before.entry->data.contract_data.val);
    }
}

void pool_add_word(struct pool *pool, uint64_t word) {
    if (val_tag(word) != TAG_SYMBOL_SMALL || !val_is_well_formed(word))
        return;
    struct symbol_text text = symbol_peek(NULL, word);
    add_key(pool, &pool->texts, symbol_span(&text));
}

static void on_compared(struct module_watcher *watcher, const struct sc_val *value) {
    pool_add((struct pool *)watcher, value);
}

void pool_open(struct pool *pool, struct arena *arena, const struct world *world) {
    *pool = (struct pool){{on_compared}, module_cache_watched(&pool->watcher), .arena = arena};
    for (size_t i = 0, accounts = 0; i < world->named.len; i++)
        if (world->named.items[i].kind != NAME_ACCOUNT || accounts++ < ITEMS_TAKEN)
            add_address(pool, &world->named.items[i].address);
}

void pool_close(struct pool *pool) {
    module_cache_free(pool->watched);
}

/* Half the draws are of the newest values, which the latest comparisons brought. */
static struct span draw(const struct intern *table, struct bench *bench) {
    size_t count = table->keys.len;
    return table->keys.items[count - 1 - bench_roll(bench, bench_roll(bench, 2) ? count : MIN(count, 8))];
}

wide pool_number(const struct pool *pool, struct bench *bench) {
    wide number = 1;
    if (pool->numbers.keys.len)
        span_copy_to(draw(&pool->numbers, bench), &number);
    return number;
}

struct span pool_text(const struct pool *pool, struct bench *bench) {
    return pool->texts.keys.len ? draw(&pool->texts, bench) : span_of_text("a");
}

/* If the name is taken for something else, the account is one that the ledger lacks. */
struct sc_address new_account(struct world *world, const char *name) {
    const struct named *named = names_declare(world, NAME_ACCOUNT, span_of_text(name), &(struct error){0});
    return named ? named->address : address_of_account(&(struct hash){0});
}
