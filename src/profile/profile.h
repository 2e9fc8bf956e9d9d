/* profile.h: what one transaction cost, by source stack. It is plain data, and all that a format may read.
 *
 * - Per metric, the `self` costs of the stacks add up to `total`, to the unit. So do those of the frames, of the
 *   functions and of the timeline.
 * - Tables refer to each other by index, and PROFILE_NONE stands for no row.
 * - Every string but a file's text is one line of valid UTF-8 with no control character, so it is safe on a terminal.
 *   A format still escapes what its own syntax needs. */
#pragma once

#include "base/arena.h"
#include "profile/metric.h"

#define PROFILE_NONE UINT32_MAX

/* Index 0 of `functions`, `stacks` and `frames`. */
enum { PROFILE_ROOT = 0 };

/* A larger file of Rust is not read, so its lines have no text. */
enum { SOURCE_SIZE_LIMIT = 4 << 20 };

/* Whose work a function is. */
enum work_kind {
    WORK_OWN,     /* the contract's own code, and any WASM that has no debug info */
    WORK_SDK,     /* the SDK, the standard library, other dependencies and generated code */
    WORK_HOST,    /* a host function: "[host] vec_push_back" */
    WORK_BUILTIN, /* the root and the rest of the host's work: "[instantiate]", built-in contracts */
    WORK_KIND_COUNT
};

/* "own", "sdk", "host" and "builtin". */
extern const char *const work_kind_names[WORK_KIND_COUNT];

/* A place in the source. Without one, `file` is PROFILE_NONE. Line 0 is an unknown line. */
struct place {
    uint32_t file, line;
};

#define NO_PLACE ((struct place){PROFILE_NONE, 0})

enum file_state {
    FILE_UNREAD, /* it is not the user's, or no output asked for it */
    FILE_READ,
    FILE_NEWER, /* read, but changed after the build, so lines may have moved */
    FILE_MISSING,
    FILE_STATE_COUNT
};

/* "unread", "read", "newer" and "missing". */
extern const char *const file_state_names[FILE_STATE_COUNT];

struct profile_file {
    const char *path; /* as reports print it */
    bool own;
    enum file_state state;
    const char *text; /* or null. Clean like any string, but with "\n" after each line, and with tabs. */
};

/* `total` counts a stack once, however often the function or the line is on it. */
struct profile_function {
    const char *name;
    enum work_kind kind;
    struct place place; /* of its definition */
    uint64_t calls;
    struct cost self, total;
};

/* A line of the user's own source. `self` is all cost for which it is the innermost line of theirs. */
struct profile_line {
    struct place place;
    uint32_t function;
    uint64_t hits; /* the most times that one of its instructions ran */
    struct cost self, total;
};

/* A stack with its lines: `parent`, and on top of it `function`, which is at `place`. So the place of a stack that has
 * children is that of a call. A parent comes before its children. */
struct profile_stack {
    uint32_t parent, function;
    struct place place;
    bool inlined; /* the compiler put the function inside its caller */
    uint32_t frame;
    struct cost self;
};

/* A box of a flame graph: all the stacks that have the same functions, whatever their lines. Frames are in preorder,
 * with siblings in order of name, so a frame's descendants are those after it and before `end`. */
struct profile_frame {
    uint32_t parent, function;
    uint32_t depth, end;
    struct place place; /* the function's line under which most CPU was spent here */
    struct cost self, total;
};

/* A stretch of the run that was spent in one frame. */
struct profile_segment {
    uint32_t frame, stack; /* `stack` is the one of the frame's that ran then */
    struct cost cost;
};

/* What was charged under one of the host's cost types. */
struct profile_charge {
    const char *cost_type;
    bool has_inputs;
    uint64_t iterations, inputs, cpu, mem;
};

typedef LIST(struct profile_charge) profile_charges;

/* A host function's own work: that of the contracts that it calls is not included. */
struct profile_host_function {
    const char *name; /* "put_contract_data" */
    uint64_t calls, cpu, mem;
    profile_charges charges;
};

struct profile_resource {
    uint64_t used;
    uint64_t limit;     /* 0 where the network has none */
    uint64_t needed;    /* 0 within the limit. Else `used`, or more if the run was stopped before it could use that. */
    struct place place; /* the user's line that passed the limit */
};

enum fee_part {
    FEE_INSTRUCTIONS,
    FEE_DISK_READ_ENTRIES,
    FEE_WRITE_ENTRIES,
    FEE_DISK_READ_BYTES,
    FEE_WRITE_BYTES,
    FEE_HISTORY,
    FEE_BANDWIDTH,
    FEE_EVENTS,
    FEE_RENT,
    FEE_PART_COUNT
};

/* The JSON key and the label of each part. */
extern const struct resource_info fee_part_table[FEE_PART_COUNT];

/* The resource fee, in stroops. */
struct profile_fee {
    uint64_t total, parts[FEE_PART_COUNT];
};

struct saving {
    uint64_t cpu, fee; /* `fee` includes the price of `cpu` */
};

struct profile_finding {
    const char *kind;    /* one of advice/patterns.def */
    const char *subject; /* with the kind, it tells one finding from another, and is the same in every call */
    struct place place;
    uint64_t cpu;         /* that the pattern takes */
    struct saving saving; /* on this call, if the advice is taken */
    bool saves_at_most;   /* it is all that there is to gain, and the change decides how much of it is gained */
    bool may_be_chance;   /* it may come of this call's values, such as an amount of 0, and not of the code */
    const char *message;  /* what happens, and what to change */
};

/* One level of the stack where a call failed. */
struct profile_level {
    uint32_t function;
    struct place place;
};

struct profile_write {
    const char *key_xdr, *entry_xdr; /* a null entry is absent */
};

struct profile_ttl {
    const char *key_xdr;
    uint32_t live_until;
};

/* The host's answer. XDR is in base64, and writes and TTLs are sorted by that text of their keys. */
struct profile_answer {
    bool ok;
    const char *result_xdr; /* null after a failure */
    const char *error_type; /* null after a success, or "Budget", "Contract"... */
    const char *error_code; /* "ExceededLimit"; null for a contract's own error, which has a number */
    uint32_t error_number;
    uint64_t cpu, mem; /* `mem` is the peak; the sum of all memory charges is the total of METRIC_MEMORY */
    profile_charges charges;
    LIST(const char *) events_xdr;
    LIST(struct profile_write) writes;
    LIST(struct profile_ttl) ttls;
};

/* A contract's value in two forms: one line for people, and valid JSON. Both are null where there is no value. */
struct profile_value {
    const char *text, *json;
};

/* Work that the network would charge for, and that was not priced. */
struct gap {
    const char *text; /* what is left out, and how to add it */
    bool is_only_fee; /* the other figures are exact */
};

struct profile {
    const char *title;         /* what was called */
    const char *settings_name; /* where limits and prices come from */
    bool has_all_frames;       /* --frames all */
    const char *verdict;       /* null, or a line that reports open with */
    struct profile_answer answer;
    struct profile_value result;
    LIST(struct profile_value) events;
    const char *refusal;                /* null, or the rule by which a validator would fail the transaction */
    const char *cause;                  /* of a failure, in words; else null */
    LIST(const char *) hints;           /* what to do about it */
    LIST(struct profile_level) failure; /* where it stopped, innermost first, without the root */

    struct cost total;
    struct profile_resource resources[RESOURCE_COUNT];
    uint64_t simulated_instructions;       /* what an RPC simulation would declare, with its padding */
    struct profile_fee fee;                /* of what was used */
    struct profile_fee declared_fee;       /* of what the envelope declares */
    struct profile_deployment *deployment; /* deployment.h; null but for an upload or a creation */
    uint64_t inferred_cpu;                 /* placed on lines by aligning deployed code with a debug build */
    uint64_t unplaced_cpu;                 /* of code that matched nothing in its debug build */

    LIST(struct profile_file) files;
    LIST(struct profile_function) functions;
    LIST(struct profile_line) lines; /* by path, then line */
    LIST(struct profile_stack) stacks;
    LIST(struct profile_frame) frames;
    LIST(struct profile_segment) timeline;             /* in time order; empty unless the trace has one */
    LIST(struct profile_host_function) host_functions; /* most CPU first */
    LIST(struct profile_finding) findings;             /* from src/advice; the largest saving first */
    LIST(struct profile_entry) entries;                /* story.h; one for each key of the footprint, in its order */
    LIST(struct profile_step) trace;                   /* story.h; only with NEED_JOURNAL, or after a failure */
    uint64_t trace_omitted;                            /* how many steps a long trace lacks */
    size_t trace_gap;                                  /* before which of its steps */
    struct {
        uint64_t persistent, temporary;
    } rent_rate; /* in stroops, for a KiB and a day */
    LIST(const char *) assumptions;
    LIST(struct gap) gaps; /* each is among the assumptions too */
};

struct trace;
struct host_function;
struct host_result;
struct network_settings;
struct symbols;
struct spec;
struct hash;
struct sc_address;

/* How the caller knows contracts and addresses. Each function may be null, and gives null for what it does not know. */
struct profile_names {
    const struct spec *(*spec)(void *context, const struct hash *contract);
    const char *(*address)(void *context, const struct sc_address *address);
    void *context;
};

/* The parts of a profile that are dear to make, and that only some outputs show. */
enum profile_need {
    NEED_TIMELINE = 1,
    NEED_SOURCES = 2, /* the text of the user's files */
    NEED_JOURNAL = 4, /* every step, with its values */
};

/* How much of a run its profile shows. */
struct profile_view {
    unsigned needs;
    bool all_frames; /* --frames all */
    bool only_costs; /* a call that succeeds gets its stacks, and no frames, events, entries, steps or findings */
};

struct profile_input {
    const struct trace *trace;
    const struct host_function *function; /* what the transaction does; may be null */
    const struct host_result *result;
    const struct network_settings *settings;
    uint32_t ledger_sequence;
    uint64_t ledger_time;
    uint64_t cpu_limit;     /* that the run had */
    uint32_t envelope_size; /* in XDR, with signatures */

    struct symbols *symbols;
    struct routine_cache *routines; /* or null, if no other profile is to come */
    struct profile_view view;

    /* The caller's words. The profile keeps clean copies. */
    const char *title, *settings_name;
    struct profile_names names;
    const char *error_name; /* null, or the name that the contract's spec gives to its error */
    struct profile_value result_value;
    const struct profile_value *events; /* one for each event of the result */
    size_t event_count;
    const char *const *assumptions;
    size_t assumption_count;
    const struct gap *gaps;
    size_t gap_count;
    const char *const *hints; /* about a failure */
    size_t hint_count;
};

/* Keeps what one profile has found out about the code for the next, which must have the same symbols. */
struct routine_cache *routine_cache_new(struct arena *arena);

/* Never fails. The profile lives in the arena, and points to nothing of the input. */
struct profile *profile_build(const struct profile_input *input, struct arena *arena);

/* For a call that a higher ceiling let run past the network's limit on CPU: takes the line that passed the limit from
 * the profile of the same call, stopped there. */
void profile_place_cpu_limit(struct profile *profile, const struct profile *stopped);

/* The cause of a failed call, and the innermost of the user's lines that it stopped on. */
const char *profile_failure_line(const struct profile *profile, struct arena *arena);

static inline bool profile_is_complete(const struct profile *profile) {
    return !profile->gaps.len;
}

/* Null if the metric's figures are exact. Otherwise they are lower bounds, and this is why. */
const char *profile_gap(const struct profile *profile, enum metric metric);

/* What goes before one of the metric's totals: "at least " or nothing. */
static inline const char *profile_bound(const struct profile *profile, enum metric metric) {
    return profile_gap(profile, metric) ? "at least " : "";
}

/* The same, followed by the functions of the user's that led there. */
const char *profile_failure_stack(const struct profile *profile, struct arena *arena);

/* Whether the call succeeded within every network limit. */
bool profile_passed(const struct profile *profile);
