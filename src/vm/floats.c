/* floats.c: a search by breadth from the functions with floats to their callers. */
#include "vm/floats.h"

#include "vm/instruction.h"

vm_float_uses vm_find_floats(struct arena *arena, const struct vm_module *module) {
    vm_float_uses uses = {0};
    vm_float_uses *calls = ARENA_ARRAY(arena, vm_float_uses, module->function_count); /* by callee */
    bool *is_listed = ARENA_ARRAY(arena, bool, module->function_count);
    for (uint32_t function = module->imported_functions; function < module->function_count; function++) {
        struct vm_reader reader = vm_reader_of(module->bytes, module->functions[function].code);
        for (struct vm_instruction in; !is_listed[function] && vm_read_instruction(&reader, &in);) {
            is_listed[function] = in.opcode == VM_FLOAT;
            if (in.opcode == VM_FLOAT)
                LIST_PUSH(arena, &uses, (struct vm_float_use){function, in.offset, false});
            else if (in.opcode == VM_CALL && in.index < module->function_count)
                LIST_PUSH(arena, &calls[in.index], (struct vm_float_use){function, in.offset, true});
        }
    }
    for (size_t i = 0; i < uses.len; i++) {
        vm_float_uses callers = calls[uses.items[i].function];
        for (const struct vm_float_use *call = callers.items; call != LIST_END(callers); call++) {
            if (!is_listed[call->function])
                LIST_PUSH(arena, &uses, *call);
            is_listed[call->function] = true;
        }
    }
    return uses;
}
