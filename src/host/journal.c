/* journal.c: records steps with their vals, which never change, and converts only those that are kept at the end. */
#include "host/journal.h"

#include "host/convert.h"
#include "host/frame.h"
#include "host/wasm/wasm.h"

enum { HALF = HOST_STEP_LIMIT / 2 };

/* How much of a log's message is kept, and how many of a step's arguments, topics or logged values. */
enum { LOG_BYTES = 1024, LIST_LIMIT = 64 };

/* Vals may share their parts, so that a small one converts to a value larger than any memory. Converting may allocate
 * this much, in the real host's sizes, for all values together and then for each. */
enum { SHARED_ALLOWANCE = 32 << 20, OWN_ALLOWANCE = 1024 };

struct optional_val {
    val v;
    bool is_set;
};

struct record {
    struct host_step step;
    uint64_t number;
    struct hash contract;
    struct optional_val subject, old_value, value;
    struct vals values;
};

struct log {
    uint8_t message[LOG_BYTES];
    val values[LIST_LIMIT];
};

/* A place for a step. Each after the first HALF is used again and again, and so is its room for a log. */
struct place {
    struct record record;
    struct log *log;
};

struct clock {
    struct host_work work;
    uint32_t turn;
};

struct open_step {
    uint64_t number;
    enum host_step_kind kind;
    struct clock start;
};

struct journal {
    LIST(struct place *) places;
    uint64_t count; /* of all steps, kept or not */
    LIST(struct open_step) open;
    uint64_t host_calls;
    struct clock since; /* the start of the next step */
};

void journal_start(struct host *h) {
    h->journal = ARENA_NEW(h->arena, struct journal);
}

/* Time */

static struct clock now(const struct host *h) {
    return (struct clock){{h->budget.cpu, h->budget.memory + h->budget.refunded, h->journal->host_calls}, h->turns};
}

void journal_host_call(struct host *h) {
    h->journal->since = now(h);
    h->journal->host_calls++;
}

void journal_begin(struct host *h) {
    if (h->trace->current->kind != TRACE_HOST_FUNCTION)
        h->journal->since = now(h);
}

/* Adds to a step all that was done since `start`. */
static void end_step(struct host *h, struct host_step *step, struct clock start) {
    struct clock end = h->journal->since = now(h);
    step->work.cpu += end.work.cpu - start.work.cpu;
    step->work.memory += end.work.memory - start.work.memory;
    step->work.host_calls += end.work.host_calls - start.work.host_calls;
    step->last_turn = end.turn;
}

/* Keeping steps */

static struct place *place_of(const struct journal *journal, uint64_t number) {
    return journal->places.items[number < HALF ? number : HALF + number % HALF];
}

/* The first step from `number` on that is still kept. */
static uint64_t next_kept(const struct journal *journal, uint64_t number) {
    return number < HALF || number + HALF >= journal->count ? number : journal->count - HALF;
}

static struct record *add(struct host *h, struct host_step step) {
    struct journal *journal = h->journal;
    if (journal->count < HOST_STEP_LIMIT)
        LIST_PUSH(h->arena, &journal->places, ARENA_NEW(h->arena, struct place));
    step.depth = (uint32_t)journal->open.len;
    step.node = h->trace->current;
    step.turn_before = journal->since.turn;
    struct record *record = &place_of(journal, journal->count)->record;
    *record = (struct record){.step = step, .number = journal->count++};
    if (h->frame && h->frame->contract) {
        record->contract = *h->frame->contract;
        record->step.contract = &record->contract;
    }
    return record;
}

static struct record *add_done(struct host *h, struct host_step step) {
    struct record *record = add(h, step);
    end_step(h, &record->step, h->journal->since);
    return record;
}

static struct optional_val optional(const val *v) {
    return v ? (struct optional_val){*v, true} : (struct optional_val){0};
}

/* A restored entry stays so unless the whole transaction fails. */
static void roll_back(struct journal *journal, uint64_t first, bool restores_too) {
    for (uint64_t number = first; (number = next_kept(journal, number)) < journal->count; number++) {
        struct host_step *step = &place_of(journal, number)->record.step;
        if (step->kind != HOST_STEP_READ && step->kind != HOST_STEP_LOG)
            step->rolled_back = restores_too || step->kind != HOST_STEP_RESTORE;
    }
}

/* Calls and authorisations */

static struct record *open_step(struct host *h, enum host_step_kind kind, val subject) {
    struct journal *journal = h->journal;
    struct record *record = add(h, (struct host_step){.kind = kind});
    record->subject = optional(&subject);
    LIST_PUSH(h->arena, &journal->open, (struct open_step){record->number, kind, journal->since});
    journal->since = now(h);
    return record;
}

static struct open_step close_step(struct host *h, bool failed, const val *result) {
    struct journal *journal = h->journal;
    struct open_step open = journal->open.items[--journal->open.len];
    struct record dropped = {0}, *record = &place_of(journal, open.number)->record;
    if (record->number != open.number)
        record = &dropped;
    record->value = optional(result);
    record->step.failed = failed;
    record->step.error = h->error;
    record->step.failed_at = h->trace->failure.node;
    end_step(h, &record->step, open.start);
    return open;
}

void journal_call(struct host *h, const struct hash *contract, val function, struct vals args) {
    struct record *record = open_step(h, HOST_STEP_CALL, function);
    record->contract = *contract;
    record->step.contract = &record->contract;
    if (args.len) /* the host's own calls have theirs on the stack */
        record->values = (struct vals){arena_copy(h->arena, args.items, args.len * sizeof(val)), args.len};
}

void journal_return(struct host *h, const val *result) {
    struct open_step open;
    do
        open = close_step(h, !result, result);
    while (open.kind != HOST_STEP_CALL);
    if (!result)
        roll_back(h->journal, open.number, false);
}

void journal_auth(struct host *h, val address) {
    journal_begin(h);
    open_step(h, HOST_STEP_AUTH, address);
}

void journal_grant(struct host *h) {
    close_step(h, false, NULL);
}

/* Storage */

static bool is_builtin(const struct host *h) {
    return h->frame && h->frame->contract && !h->frame->wasm;
}

/* The SDK's `get` asks whether a key is there and then gets it, and the asset contract reads an entry once for each
 * thing that it checks. Either is one step. This gives the step of which a read is the rest, or null. */
static struct record *begun_read(struct host *h, const struct host_step *read, struct optional_val key) {
    const struct journal *journal = h->journal;
    struct record *last = journal->count ? &place_of(journal, journal->count - 1)->record : NULL;
    if (!last || last->step.kind != HOST_STEP_READ || last->step.depth != journal->open.len ||
        last->step.entry != read->entry || last->subject.is_set != key.is_set || last->subject.v != key.v)
        return NULL;
    return is_builtin(h) || (last->step.only_asked && last->step.found && !read->only_asked) ? last : NULL;
}

static struct record *add_access(struct host *h, const struct host_step *step, struct optional_val key) {
    struct record *record = step->kind == HOST_STEP_READ ? begun_read(h, step, key) : NULL;
    if (record) {
        record->step.only_asked &= step->only_asked;
        end_step(h, &record->step, h->journal->since);
        return record;
    }
    record = add_done(h, *step);
    record->subject = key;
    return record;
}

static const struct sc_val *data_of(const struct ledger_entry *entry) {
    return entry && entry->data.type == CONTRACT_DATA ? &entry->data.contract_data.val : NULL;
}

/* A restore is no work of the host's. It takes only the turn of the entry's first use, which pays for it. */
static void add_restore(struct host *h, const struct host_step *restore) {
    struct host_step *step = &add(h, *restore)->step;
    step->turn_before = h->turns - 1;
    step->last_turn = h->journal->since.turn = h->turns;
}

void journal_entry(struct host *h, const struct host_step *step) {
    if (step->kind == HOST_STEP_RESTORE) {
        add_restore(h, step);
        return;
    }
    struct host_step *kept = &add_access(h, step, optional(NULL))->step;
    kept->found = step->before.entry;
    if (step->kind == HOST_STEP_WRITE || step->kind == HOST_STEP_DELETE)
        kept->old_value = data_of(step->before.entry);
    if (step->kind != HOST_STEP_EXTEND && !kept->only_asked)
        kept->value = data_of(step->after.entry);
}

void journal_instance_read(struct host *h, val key, const val *value, bool only_asked) {
    if (is_builtin(h))
        return;
    struct host_step step = {
        .kind = HOST_STEP_READ, .entry = h->frame->instance_entry, .found = value, .only_asked = only_asked};
    add_access(h, &step, optional(&key))->value = optional(only_asked ? NULL : value);
}

void journal_instance_change(struct host *h, val key, const val *old_value, const val *value) {
    struct host_step step = {
        .kind = value ? HOST_STEP_WRITE : HOST_STEP_DELETE, .entry = h->frame->instance_entry, .found = old_value};
    struct record *record = add_access(h, &step, optional(&key));
    record->old_value = optional(old_value);
    record->value = optional(value);
}

/* Events and logs */

void journal_event(struct host *h, val topics, val data) {
    struct record *record = add_done(h, (struct host_step){.kind = HOST_STEP_EVENT});
    record->values = object_at(h, topics)->vec;
    record->value = optional(&data);
}

void journal_log(struct host *h, const val *arg) {
    struct record *record = add_done(h, (struct host_step){.kind = HOST_STEP_LOG});
    struct place *place = place_of(h->journal, record->number);
    if (!place->log)
        place->log = arena_alloc(h->arena, sizeof *place->log);

    struct span message = wasm_peek_bytes(h, val_u32(arg[0]), MIN(val_u32(arg[1]), LOG_BYTES));
    span_copy_to(message, place->log->message);
    record->step.message = span_make(place->log->message, message.len);

    struct span vals = wasm_peek_bytes(h, val_u32(arg[2]), MIN(val_u32(arg[3]), LIST_LIMIT) * sizeof(val));
    span_copy_to(vals, place->log->values);
    record->values.items = place->log->values;
    while (record->values.len < vals.len / sizeof(val) && wasm_peek_val(h, &place->log->values[record->values.len]))
        record->values.len++;
}

/* The end. Values are converted by a second host, which has the same objects and a budget that nobody reads. */

struct conversion {
    val v;
    struct sc_val *value;
};

static void run_conversion(struct host *shadow, void *data) {
    struct conversion *conversion = data;
    *conversion->value = convert_to_xdr(shadow, conversion->v);
}

static void convert(struct host *shadow, val v, struct sc_val *value) {
    struct budget *budget = &shadow->budget;
    uint64_t before = budget->memory;
    budget->memory_limit = MAX(SHARED_ALLOWANCE, before + OWN_ALLOWANCE);
    if (host_try(shadow, run_conversion, &(struct conversion){v, value}))
        return;
    budget->memory = MIN(budget->memory, budget->memory_limit);
    *value = (struct sc_val){SCV_SYMBOL, .sym = span_of_text("...")};
    shadow->result->journal.values_cut = true;
}

static void convert_optional(struct host *shadow, struct optional_val from, const struct sc_val **to) {
    if (!from.is_set)
        return;
    struct sc_val *value = arena_alloc(shadow->arena, sizeof *value);
    convert(shadow, from.v, value);
    *to = value;
}

static void convert_record(struct host *shadow, struct record *record) {
    struct host_step *step = &record->step;
    convert_optional(shadow, record->subject, &step->subject);
    convert_optional(shadow, record->old_value, &step->old_value);
    convert_optional(shadow, record->value, &step->value);
    size_t len = MIN(record->values.len, LIST_LIMIT);
    shadow->result->journal.values_cut |= len < record->values.len;
    step->values = (struct sc_vec){arena_alloc(shadow->arena, len * sizeof *step->values.items), len};
    for (size_t i = 0; i < len; i++)
        convert(shadow, record->values.items[i], &step->values.items[i]);
}

/* The first step is the call itself, and after it the last steps matter most, so they have first claim on the
 * allowance. */
static bool convert_records(struct host *h) {
    const struct journal *journal = h->journal;
    struct host_result result = {0};
    struct host shadow = {.trace = trace_new(TRACE_OFF), .arena = h->arena, .objects = h->objects, .result = &result};
    shadow.budget.models[COST_MEM_ALLOC].memory.linear = 1 << 7; /* a unit for each byte */
    for (uint64_t i = 0; i < journal->places.len; i++) {
        uint64_t number = !i ? 0 : i <= HALF ? journal->count - i : journal->places.len - i;
        convert_record(&shadow, &place_of(journal, number)->record);
    }
    trace_free(shadow.trace);
    return result.journal.values_cut;
}

void journal_finish(struct host *h) {
    struct journal *journal = h->journal;
    while (journal->open.len)
        close_step(h, true, NULL);
    if (!h->result->ok)
        roll_back(journal, 0, true);

    struct host_journal *kept = &h->result->journal;
    kept->values_cut = convert_records(h);
    kept->omitted = journal->count - journal->places.len;
    for (uint64_t number = 0; (number = next_kept(journal, number)) < journal->count; number++)
        LIST_PUSH(h->arena, &kept->steps, place_of(journal, number)->record.step);
}
