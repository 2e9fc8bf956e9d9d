/* upload.c: shares an upload's fee among the parts of the module, by what each adds to it.
 *
 * Rent is paid on the entry's bytes and on the memory that parsing the module is charged. The rest of the fee grows
 * with the bytes alone, but for what any upload pays. The module is cut into pieces, each with its bytes, its memory
 * and its stack, and both sums are shared out among them. */
#include "profile/upload.h"

#include "base/text.h"
#include "profile/builder.h"
#include "profile/deployment.h"
#include "profile/fee.h"
#include "profile/ranking.h"
#include "profile/routine.h"
#include "profile/share.h"
#include "vm/instruction.h"

/* A cost model's linear term counts in these parts of a byte. */
enum { PARTS_OF_A_BYTE = 128 };

struct piece {
    uint32_t stack, part;
    struct function_share *function; /* or null */
    uint64_t bytes, parsed;          /* `parsed` in parts of a byte */
};

struct cutter {
    struct builder *builder;
    const struct vm_module *module;
    struct routines routines;
    const struct module *source;
    LIST(struct piece) pieces;
    struct intern part_names; /* numbered as the pieces' parts */
};

static uint64_t parsed(const struct cutter *cutter, enum cost_type type, uint64_t count) {
    return cutter->builder->input->settings->memory[type].linear * count;
}

/* An empty piece, on the frame of a part. */
static struct piece piece_of(struct cutter *cutter, const char *name) {
    struct builder *builder = cutter->builder;
    return (struct piece){.stack = builder_root_work(builder, name),
                          .part = intern_add(&cutter->part_names, builder->scratch, span_of_text(name))};
}

static void add_piece(struct cutter *cutter, struct piece piece) {
    struct piece *last = cutter->pieces.len ? LIST_END(cutter->pieces) - 1 : NULL;
    if (last && last->stack == piece.stack && last->function == piece.function) {
        last->bytes += piece.bytes;
        last->parsed += piece.parsed;
    } else {
        LIST_PUSH(cutter->builder->scratch, &cutter->pieces, piece);
    }
}

/* Functions. */

/* A dependency's file is named from its crate's folder. */
static const char *origin_name(struct arena *arena, const struct source_frame *frame) {
    static const char *const names[] = {
        [ORIGIN_OWN] = "[own code]",          [ORIGIN_MACRO] = "[own code]",
        [ORIGIN_SDK] = "[soroban-sdk]",       [ORIGIN_DEPENDENCY] = "[dependencies]",
        [ORIGIN_STANDARD] = "[Rust library]", [ORIGIN_UNKNOWN] = "[code]",
    };
    if (frame->origin != ORIGIN_DEPENDENCY || !frame->file || *frame->file == '/')
        return names[frame->origin];
    return arena_printf(arena, "[crate %.*s]", (int)strcspn(frame->file, "/"), frame->file);
}

static uint32_t stack_at(struct cutter *cutter, uint32_t stack, const struct location *location) {
    struct routines *routines = &cutter->routines;
    for (uint32_t level = 0; level < location->depth; level++) {
        const struct source_frame *frame = &location->frames[level];
        if (!level || routines_show(routines, frame[-1].origin, frame->origin))
            stack = tables_stack(routines->tables, stack, routines_function(routines, cutter->source, frame),
                                 routines_place(routines, frame, frame->line), level > 0);
    }
    return stack;
}

static uint32_t end_of(const struct vm_module *module, struct span part) {
    return vm_offset_of(module, part) + (uint32_t)part.len;
}

/* The bytes from `start` on are the function's. Its size and its locals go with its first instruction. */
static void cut_function(struct cutter *cutter, uint32_t index, uint32_t start) {
    const struct vm_module *module = cutter->module;
    const struct vm_function *function = &module->functions[index];
    struct module_symbols *symbols = cutter->source->symbols;
    const struct location *location = NULL,
                          *first = symbols_locate(symbols, NULL, vm_offset_of(module, function->code));
    struct piece part = piece_of(cutter, origin_name(cutter->builder->scratch, first->frames)), piece = part;
    piece.parsed = parsed(cutter, COST_PARSE_WASM_FUNCTIONS, 1);
    piece.function = &cutter->builder->upload->functions[index];
    *piece.function =
        (struct function_share){.function = routines_function(&cutter->routines, cutter->source, first->frames),
                                .place = routines_place(&cutter->routines, first->frames, first->frames->decl_line),
                                .is_own = first->frames->origin == ORIGIN_OWN};

    struct vm_reader reader = vm_reader_of(module->bytes, function->code);
    struct vm_instruction in, next;
    for (bool more = vm_read_instruction(&reader, &in); more; in = next) {
        more = vm_read_instruction(&reader, &next);
        const struct location *here = symbols_locate(symbols, NULL, in.offset);
        if (here != location)
            piece.stack = stack_at(cutter, part.stack, location = here);
        piece.bytes = (more ? next.offset : end_of(module, function->code)) - start;
        piece.parsed += parsed(cutter, COST_PARSE_WASM_INSTRUCTIONS, 1 + (in.opcode == VM_BR_TABLE ? in.index : 0));
        add_piece(cutter, piece);
        if (in.opcode == VM_CALL)
            LIST_PUSH(cutter->builder->scratch, &piece.function->calls, (struct direct_call){in.index, piece.stack});
        start += (uint32_t)piece.bytes;
        piece.parsed = 0;
    }
}

static void cut_code(struct cutter *cutter, const struct vm_section *section) {
    const struct vm_module *module = cutter->module;
    uint32_t start = vm_offset_of(module, section->whole);
    for (uint32_t i = module->imported_functions; i < module->function_count; i++) {
        cut_function(cutter, i, start);
        start = end_of(module, module->functions[i].body);
    }
}

/* Other sections. */

static uint64_t parsed_data(const struct cutter *cutter, uint64_t bytes) {
    return parsed(cutter, COST_PARSE_WASM_DATA_SEGMENTS, 1) + parsed(cutter, COST_PARSE_WASM_DATA_SEGMENT_BYTES, bytes);
}

/* What the section adds to the cost inputs of host/wasm/modules.c, where a custom one counts as data. */
static uint64_t parsed_section(const struct cutter *cutter, const struct vm_section *section) {
    const struct vm_module *module = cutter->module;
    uint64_t sum = 0;
    switch (section->id) {
    case VM_SECTION_CUSTOM: return parsed_data(cutter, section->name.len + section->payload.len);
    case VM_SECTION_TYPE: return parsed(cutter, COST_PARSE_WASM_TYPES, module->type_count);
    case VM_SECTION_IMPORT: return parsed(cutter, COST_PARSE_WASM_IMPORTS, module->import_count);
    case VM_SECTION_TABLE: return parsed(cutter, COST_PARSE_WASM_TABLE_ENTRIES, module->table.initial);
    case VM_SECTION_GLOBAL: return parsed(cutter, COST_PARSE_WASM_GLOBALS, module->global_count);
    case VM_SECTION_EXPORT: return parsed(cutter, COST_PARSE_WASM_EXPORTS, module->export_count);
    case VM_SECTION_ELEMENT: return parsed(cutter, COST_PARSE_WASM_ELEM_SEGMENTS, module->element_count);
    case VM_SECTION_DATA:
        for (uint32_t i = 0; i < module->data_count; i++)
            sum += parsed_data(cutter, module->data[i].content.len);
        return sum;
    default: return 0;
    }
}

static void cut_section(struct cutter *cutter, const struct vm_section *section) {
    static const char *const names[] = {"",       "type",  "import",  "function", "table", "memory",    "global",
                                        "export", "start", "element", "code",     "data",  "data count"};
    struct arena *scratch = cutter->builder->scratch;
    const char *name = section->id == VM_SECTION_CUSTOM ? text_excerpt(scratch, section->name) : names[section->id];
    struct piece piece = piece_of(cutter, arena_printf(scratch, "[section %s]", name));
    piece.bytes = section->whole.len;
    piece.parsed = parsed_section(cutter, section);
    add_piece(cutter, piece);
}

/* The last piece has what is left of the entry: its header, and the constant terms of parsing. */
static void cut_entry(struct cutter *cutter, const struct ledger_entry *entry) {
    const struct vm_module *module = cutter->module;
    for (const struct vm_section *section = module->sections.items; section < LIST_END(module->sections); section++) {
        bool has_functions = section->id == VM_SECTION_CODE && module->function_count > module->imported_functions;
        (has_functions ? cut_code : cut_section)(cutter, section);
    }
    struct piece rest = piece_of(cutter, ANY_UPLOAD);
    rest.bytes = xdr_size(&xdr_ledger_entry, entry);
    rest.parsed = (host_rent_size(cutter->builder->input->settings, entry) - rest.bytes) * PARTS_OF_A_BYTE;
    for (const struct piece *piece = cutter->pieces.items; piece < LIST_END(cutter->pieces); piece++) {
        rest.bytes -= MIN(rest.bytes, piece->bytes);
        rest.parsed -= MIN(rest.parsed, piece->parsed);
    }
    add_piece(cutter, rest);
}

/* The shares. */

/* Each piece's share of an amount, by its bytes, with or without its memory. */
static uint64_t *shares_of(struct cutter *cutter, uint64_t amount, bool with_memory) {
    uint64_t *shares = ARENA_ARRAY(cutter->builder->scratch, uint64_t, cutter->pieces.len);
    for (size_t i = 0; i < cutter->pieces.len; i++)
        shares[i] =
            cutter->pieces.items[i].bytes * PARTS_OF_A_BYTE + (with_memory ? cutter->pieces.items[i].parsed : 0);
    share_out(amount, shares, cutter->pieces.len);
    return shares;
}

static void list_parts(struct cutter *cutter, struct code_part *parts) {
    struct builder *builder = cutter->builder;
    ranking ranks = {0};
    for (size_t i = 0; i < cutter->part_names.keys.len; i++) {
        parts[i].name = text_safe(builder->arena, cutter->part_names.keys.items[i]);
        ranking_add_always(&ranks, builder->scratch, i, parts[i].fee);
    }
    ranking_sort(&ranks);
    for (size_t i = 0; i < ranks.len; i++)
        LIST_PUSH(builder->arena, &builder->profile->deployment->parts, parts[ranks.items[i].row]);
}

static void pay(struct cutter *cutter) {
    struct builder *builder = cutter->builder;
    struct profile *profile = builder->profile;
    uint64_t ttl_write = MIN(fee_of_ttl_writes(builder->input->settings, 1), profile->fee.parts[FEE_RENT]);
    uint64_t rent = profile->fee.parts[FEE_RENT] - ttl_write, fixed = ttl_write + profile->fee.parts[FEE_WRITE_ENTRIES];
    uint64_t *rents = shares_of(cutter, rent, true),
             *fees = shares_of(cutter, profile->fee.total - rent - fixed, false);
    uint64_t *written = shares_of(cutter, profile->resources[RESOURCE_WRITE_BYTES].used, false);
    fees[cutter->pieces.len - 1] += fixed;

    for (struct profile_stack *stack = profile->stacks.items; stack < LIST_END(profile->stacks); stack++)
        stack->self.of[METRIC_FEE] = stack->self.of[METRIC_WRITE_BYTES] = 0;
    struct code_part *parts = ARENA_ARRAY(builder->scratch, struct code_part, cutter->part_names.keys.len);
    for (size_t i = 0; i < cutter->pieces.len; i++) {
        const struct piece *piece = &cutter->pieces.items[i];
        struct cost cost = {{[METRIC_FEE] = rents[i] + fees[i], [METRIC_WRITE_BYTES] = written[i]}};
        cost_add(&profile->stacks.items[piece->stack].self, &cost);
        parts[piece->part].bytes += piece->bytes;
        parts[piece->part].fee += cost.of[METRIC_FEE];
        if (piece->function) {
            piece->function->bytes += piece->bytes;
            piece->function->fee += cost.of[METRIC_FEE];
        }
    }
    uint32_t imports = cutter->module->imported_functions;
    for (uint32_t i = 0, part = intern_find(&cutter->part_names, span_of_text("[section import]")); i < imports; i++)
        builder->upload->functions[i] = (struct function_share){PROFILE_NONE, .fee = parts[part].fee / imports};
    list_parts(cutter, parts);
}

void builder_share_upload(struct builder *builder, const struct ledger_entry *entry) {
    const struct profile_input *input = builder->input;
    struct trace_module traced = {.bytes = input->function->wasm};
    memcpy(traced.hash, &entry->data.contract_code.hash, sizeof traced.hash);
    struct cutter cutter = {
        .builder = builder,
        .module = vm_decode(builder->scratch, traced.bytes, &(struct error){{0}}),
        .routines = {.tables = &builder->tables, .symbols = input->symbols, .all_frames = input->view.all_frames},
    };
    builder->upload = ARENA_NEW(builder->scratch, struct upload_shares);
    *builder->upload = (struct upload_shares){
        cutter.module, ARENA_ARRAY(builder->scratch, struct function_share, cutter.module->function_count)};
    cutter.source = routines_module(&cutter.routines, &traced, traced.hash);
    cut_entry(&cutter, entry);
    pay(&cutter);
    for (size_t note = 0; symbols_note(cutter.source->symbols, note); note++)
        builder_assume(builder, symbols_note(cutter.source->symbols, note));
}
