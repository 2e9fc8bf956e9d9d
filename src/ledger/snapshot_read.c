/* snapshot_read.c: one pass over a snapshot checks its syntax and finds each entry's key. The rest of an entry is
 * parsed only if the ledger is asked for it. Each form is told by its shape, never by the protocol version. */
#include "base/file.h"
#include "ledger/generated.h"
#include "ledger/snapshot.h"

#include <inttypes.h>

enum { SDK_MAX_ENTRY_TTL = 6312000 }; /* in a new Env */

/* What the ledger needs to parse an entry later. */
struct snapshot {
    struct ledger_parser parser;
    const char *name;
    struct span text;
};

struct loader {
    struct snapshot *snapshot;
    struct ledger *ledger;
    struct json_reader reader;
    struct arena scratch; /* for one entry */
    struct buf key_xdr;
    struct json *header; /* the last member that has been read, linked to those before it */
    bool has_entries;
    bool has_marks_of_a_test;
    uint32_t latest_live_until;
    struct error *error;
};

/* An element of "ledger_entries", as far as the pass reads it. */
struct listing {
    struct span source; /* of its entry */
    struct json *key;   /* the entry's data, without what is not in its key */
    const struct json *live_until;
};

/* The members of an entry that make up its key. A setting is read whole. */
static const char *const key_members[][3] = {
    [ACCOUNT] = {"account_id"},
    [TRUSTLINE] = {"account_id", "asset"},
    [OFFER] = {"seller_id", "offer_id"},
    [DATA] = {"account_id", "data_name"},
    [CLAIMABLE_BALANCE] = {"balance_id"},
    [LIQUIDITY_POOL] = {"liquidity_pool_id"},
    [CONTRACT_DATA] = {"contract", "key", "durability"},
    [CONTRACT_CODE] = {"hash"},
    [TTL] = {"key_hash"},
};

static bool place_error(const struct snapshot *snapshot, const uint8_t *at, struct error *error) {
    return error_prefix(error, "%s: line %zu", snapshot->name,
                        json_line(snapshot->text, &(struct json){.source.data = at}));
}

static bool convert(const struct snapshot *snapshot, const struct xdr_type *type, struct arena *arena,
                    const struct json *json, void *value, struct error *error) {
    const struct json *culprit;
    return xdr_from_json(type, arena, json, value, &culprit, error) ||
           place_error(snapshot, culprit->source.data, error);
}

static bool parse_entry(const struct ledger_parser *parser, struct span source, struct arena *arena,
                        struct ledger_entry *entry, struct error *error) {
    const struct json *json = json_parse(arena, source, error);
    return json && convert((const struct snapshot *)parser, &xdr_ledger_entry, arena, json, entry, error);
}

/* The pass over one element */

/* Enters an object, as a node with no members yet. */
static struct json *open_object(struct json_reader *reader, struct span key, bool *more) {
    struct json *object = ARENA_NEW(reader->arena, struct json);
    json_peek(reader);
    *object = (struct json){.kind = JSON_OBJECT, .key = key, .source.data = reader->at};
    *more = json_open(reader, JSON_OBJECT);
    return object;
}

static bool is_key_member(enum ledger_entry_type type, struct span name) {
    for (size_t i = 0; i < COUNT_OF(key_members[type]) && key_members[type][i]; i++)
        if (span_is(name, key_members[type][i]))
            return true;
    return false;
}

static struct json *scan_key_members(struct json_reader *reader, struct span kind) {
    int32_t type = TTL;
    while (type >= 0 && !span_is(kind, xdr_enum_name(&xdr_ledger_entry_type, type)))
        type--;
    bool more;
    struct json *object = open_object(reader, kind, &more), **link = &object->first;
    for (; more; more = json_next(reader, JSON_OBJECT)) {
        struct span name = json_read_key(reader);
        if (type < 0 || !is_key_member(type, name)) {
            json_skip(reader);
        } else if ((*link = json_read(reader))) {
            (*link)->key = name;
            link = &(*link)->next;
            object->len++;
        }
    }
    return object;
}

static struct json *scan_data(struct json_reader *reader) {
    bool more;
    struct json *data = open_object(reader, span_of_text("data"), &more);
    for (; more; more = json_next(reader, JSON_OBJECT), data->len++)
        data->first = scan_key_members(reader, json_read_key(reader));
    return data;
}

static void scan_entry(struct json_reader *reader, struct listing *listing) {
    json_peek(reader);
    const uint8_t *start = reader->at;
    for (bool more = json_open(reader, JSON_OBJECT); more; more = json_next(reader, JSON_OBJECT)) {
        if (span_is(json_read_key(reader), "data"))
            listing->key = scan_data(reader);
        else
            json_skip(reader);
    }
    listing->source = span_make(start, (size_t)(reader->at - start));
}

/* {"entry": ENTRY, "live_until": TTL}, or up to SDK 23 [KEY, [ENTRY, TTL]]. False if it is neither. */
static bool scan_listing(struct json_reader *reader, struct listing *listing) {
    if (json_peek(reader) == JSON_OBJECT) {
        for (bool more = json_open(reader, JSON_OBJECT); more; more = json_next(reader, JSON_OBJECT)) {
            struct span name = json_read_key(reader);
            if (span_is(name, "entry"))
                scan_entry(reader, listing);
            else if (span_is(name, "live_until"))
                listing->live_until = json_read(reader);
            else
                return false;
        }
        return true;
    }
    if (json_peek(reader) != JSON_ARRAY || !json_open(reader, JSON_ARRAY))
        return false;
    json_skip(reader);
    if (!json_next(reader, JSON_ARRAY) || !json_open(reader, JSON_ARRAY))
        return false;
    scan_entry(reader, listing);
    if (!json_next(reader, JSON_ARRAY))
        return false;
    listing->live_until = json_read(reader);
    bool inner_ends = !json_next(reader, JSON_ARRAY);
    return inner_ends && !json_next(reader, JSON_ARRAY);
}

/* Loading */

static bool syntax_error(struct loader *loader) {
    json_finish(&loader->reader, loader->error);
    return error_prefix(loader->error, "%s", loader->snapshot->name);
}

static bool fail_at(struct loader *loader, const uint8_t *at, const char *message) {
    error_set(loader->error, "%s", message);
    return place_error(loader->snapshot, at, loader->error);
}

static bool load_setting(struct loader *loader, struct span source, struct ledger_key *key) {
    struct ledger_entry entry;
    if (!parse_entry(&loader->snapshot->parser, source, &loader->scratch, &entry, loader->error))
        return false;
    *key = ledger_key_of(&entry.data);
    return settings_apply(&loader->ledger->settings, &entry.data.config_setting, loader->error) ||
           place_error(loader->snapshot, source.data, loader->error);
}

static bool load_live_until(struct loader *loader, const struct json *json, uint32_t *live_until) {
    *live_until = ENDLESS_TTL;
    if (json && json->kind != JSON_NULL &&
        !xdr_from_json(&xdr_u32, &loader->scratch, json, live_until, NULL, loader->error)) {
        error_prefix(loader->error, "live_until");
        return place_error(loader->snapshot, json->source.data, loader->error);
    }
    if (*live_until == ENDLESS_TTL)
        loader->ledger->has_endless_ttls = true;
    else
        loader->latest_live_until = MAX(loader->latest_live_until, *live_until);
    return true;
}

static bool load_entry(struct loader *loader) {
    struct listing listing = {0};
    json_peek(&loader->reader);
    const uint8_t *start = loader->reader.at;
    bool shaped = scan_listing(&loader->reader, &listing);
    if (loader->reader.fault)
        return syntax_error(loader);
    if (!shaped || !listing.key)
        return fail_at(loader, start,
                       "expected {\"entry\": {\"data\": ...}, \"live_until\": ...} or [KEY, [ENTRY, LIVE_UNTIL]]");

    struct ledger_key key;
    if (json_get(listing.key, "config_setting")
            ? !load_setting(loader, listing.source, &key)
            : !convert(loader->snapshot, &xdr_ledger_key, &loader->scratch, listing.key, &key, loader->error))
        return false;
    if (key.type == CONTRACT_DATA && key.contract_data.contract.type == SC_ADDRESS_TYPE_CONTRACT)
        loader->has_marks_of_a_test |= generated_number(&key.contract_data.contract.contract_id) != 0;
    uint32_t live_until = 0;
    if (entry_has_ttl(key.type) && !load_live_until(loader, listing.live_until, &live_until))
        return false;
    loader->key_xdr.len = 0;
    if (!xdr_write_metered(&xdr_ledger_key, &key, &loader->key_xdr, NULL, NULL))
        return fail_at(loader, start, "this entry's key is too deep or too long for XDR");
    return ledger_promise(loader->ledger, buf_span(&loader->key_xdr), live_until, &loader->snapshot->parser,
                          listing.source) ||
           fail_at(loader, start, "an earlier entry has the same key; remove one of the two");
}

static bool load_entries(struct loader *loader) {
    struct json_reader *reader = &loader->reader;
    loader->has_entries = true;
    reader->arena = &loader->scratch;
    bool ok = true;
    for (bool more = json_open(reader, JSON_ARRAY); more; more = ok && json_next(reader, JSON_ARRAY)) {
        ok = load_entry(loader);
        arena_free(&loader->scratch);
    }
    reader->arena = loader->ledger->arena;
    return ok;
}

/* A test snapshot has a bare one under "ledger". */
static bool load_members(struct loader *loader) {
    struct json_reader *reader = &loader->reader;
    for (bool more = json_open(reader, JSON_OBJECT); more; more = json_next(reader, JSON_OBJECT)) {
        struct span name = json_read_key(reader);
        enum json_kind kind = json_peek(reader);
        struct json *member;
        loader->has_marks_of_a_test |= span_is(name, "generators");
        if (span_is(name, "ledger") || span_is(name, "ledger_entries")) {
            if (!(span_is(name, "ledger") ? load_members(loader) : load_entries(loader)))
                return false;
        } else if (kind == JSON_ARRAY || kind == JSON_OBJECT) {
            json_skip(reader);
        } else if ((member = json_read(reader))) {
            member->key = name;
            member->next = loader->header;
            loader->header = member;
        }
    }
    return true;
}

static bool load_header(struct loader *loader) {
    const struct json header = {.kind = JSON_OBJECT, .first = loader->header};
    for (const struct snapshot_field *field = snapshot_header; field->name; field++) {
        const struct json *json = json_get(&header, field->name);
        void *value = (uint8_t *)&loader->ledger->info + field->offset;
        if (!json)
            return error_set(loader->error, "%s: \"%s\" is missing", loader->snapshot->name, field->name);
        if (json_get(&(struct json){.kind = JSON_OBJECT, .first = json->next}, field->name))
            return fail_at(loader, json->source.data,
                           arena_printf(&loader->scratch, "\"%s\" is there twice", field->name));
        if (!xdr_from_json(field->type, &loader->scratch, json, value, NULL, loader->error)) {
            error_prefix(loader->error, "%s", field->name);
            return place_error(loader->snapshot, json->source.data, loader->error);
        }
    }
    return true;
}

/* A saved case has the cost parameters. It is replayed as it is, wherever its entries came from. */
static bool is_a_tests(const struct loader *loader) {
    const struct ledger *ledger = loader->ledger;
    return !(ledger->settings.given >> CONFIG_SETTING_CONTRACT_COST_PARAMS_CPU_INSTRUCTIONS & 1) &&
           (loader->has_marks_of_a_test || hash_equal(&ledger->info.network_id, &(struct hash){0}) ||
            ledger->info.max_entry_ttl == SDK_MAX_ENTRY_TTL);
}

static void check_ttls(const struct loader *loader, struct snapshot_warnings *warnings) {
    struct arena *arena = loader->ledger->arena;
    struct ledger_info *info = &loader->ledger->info;
    const struct network_ttls *ttls = &loader->ledger->settings.ttls;
    const char *name = loader->snapshot->name;
    if (!info->max_entry_ttl || !info->min_persistent_entry_ttl || !info->min_temp_entry_ttl) {
        info->max_entry_ttl = info->max_entry_ttl ? info->max_entry_ttl : ttls->max;
        info->min_persistent_entry_ttl =
            info->min_persistent_entry_ttl ? info->min_persistent_entry_ttl : ttls->min_persistent;
        info->min_temp_entry_ttl = info->min_temp_entry_ttl ? info->min_temp_entry_ttl : ttls->min_temporary;
        LIST_PUSH(arena, &warnings->lines,
                  arena_printf(arena,
                               "%s has TTL settings of 0, as an older `stellar snapshot create` wrote them, so the "
                               "network's are used%s",
                               name, info->timestamp ? "" : "; its timestamp is 0 too, and stays so"));
    }
    if (!loader->ledger->is_a_tests &&
        loader->latest_live_until > (uint64_t)info->sequence_number + info->max_entry_ttl)
        LIST_PUSH(arena, &warnings->lines,
                  arena_printf(arena,
                               "%s has entries that live until ledger %" PRIu32
                               ", which is longer than a network allows, so rent and TTL extensions will be unreal",
                               name, loader->latest_live_until));
}

static bool load(struct loader *loader) {
    const char *name = loader->snapshot->name;
    if (json_peek(&loader->reader) != JSON_OBJECT)
        return error_set(loader->error, "%s: it is %s; expected a ledger snapshot, which is a JSON object", name,
                         loader->reader.at == loader->reader.end ? "empty" : "another kind of file");
    if (!load_members(loader))
        return false;
    if (!json_finish(&loader->reader, loader->error))
        return error_prefix(loader->error, "%s", name);
    if (!loader->has_entries)
        return error_set(loader->error,
                         "%s: it has no \"ledger_entries\", so it is not a ledger snapshot or a test snapshot", name);
    return load_header(loader);
}

bool snapshot_parse(struct ledger *ledger, const char *name, struct span text, struct snapshot_warnings *warnings,
                    struct error *error) {
    struct snapshot *snapshot = ARENA_NEW(ledger->arena, struct snapshot);
    *snapshot = (struct snapshot){{parse_entry}, arena_text(ledger->arena, span_of_text(name)), text};
    struct loader loader = {
        .snapshot = snapshot, .ledger = ledger, .reader = json_reader_of(ledger->arena, text), .error = error};
    bool ok = load(&loader);
    if (ok) {
        ledger->is_a_tests = is_a_tests(&loader);
        check_ttls(&loader, warnings);
    }
    arena_free(&loader.scratch);
    buf_free(&loader.key_xdr);
    return ok;
}

bool snapshot_load(struct ledger *ledger, const char *path, struct snapshot_warnings *warnings, struct error *error) {
    struct span text;
    return file_read_text(ledger->arena, path, SNAPSHOT_SIZE_LIMIT, &text, error) &&
           snapshot_parse(ledger, file_name(path), text, warnings, error);
}
