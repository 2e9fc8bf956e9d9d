/* signer.c: fills in a signer's value, or asks its program for one. */
#include "world/signer.h"

#include "base/encoding.h"
#include "base/text.h"
#include "crypto/ed25519.h"
#include "shell/program.h"
#include "world/interface.h"
#include "world/names.h"

bool signer_put_field(struct world *world, struct custom_signer *signer, struct span account, struct span field,
                      struct buf *out, struct error *error) {
    struct hash key;
    if (!names_resolve_account(world, arena_text(world->arena, account), &key, error))
        return false;
    if (span_is(field, "key")) {
        hex_encode(out, SPAN_OF(key));
        return true;
    }
    const struct hash *seed = world_seed(world, &key);
    if (!span_is(field, "signature"))
        return error_set(error, "an account has a .key and a .signature, but no .%.*s", SPAN_ARGS(field));
    if (!signer || !seed)
        return error_set(error, "$%.*s.signature needs a named account, and a place in a custom account's signature",
                         SPAN_ARGS(account));
    LIST_PUSH(world->arena, &signer->slots, (struct signature_slot){out->len, *seed});
    memset(buf_extend(out, 2 * ED25519_SIG_SIZE), '0', 2 * ED25519_SIG_SIZE);
    return true;
}

static bool read_signature(struct world *world, const struct hash *contract_id, struct span text, struct arena *arena,
                           struct sc_val *signature, struct error *error) {
    const struct spec *spec = contract_spec(world, contract_id, error);
    if (!spec)
        return false;
    const struct sc_spec_function_v0 *check = spec_function(spec, span_of_text(CHECK_AUTH));
    if (!check || check->inputs.len != 3)
        return error_set(error, "the contract has no " CHECK_AUTH ", so it is not a custom account");
    struct argument_reader reader = contract_reader(world, spec, arena, NULL);
    return !signature || argument_read(&reader, &check->inputs.items[1].type, "the signature", text, signature, error);
}

bool signer_set(struct world *world, const struct hash *contract_id, const struct custom_signer *signer,
                struct error *error) {
    struct sc_val trial;
    if (!read_signature(world, contract_id, span_of_text(signer->value ? signer->value : ""), world->arena,
                        signer->value ? &trial : NULL, error))
        return false;
    uint32_t index = intern_add(&world->signer_ids, world->arena, SPAN_OF(*contract_id));
    if (index == world->signers.len)
        LIST_PUSH(world->arena, &world->signers, *signer);
    world->signers.items[index] = *signer;
    return true;
}

bool signer_is_set(const struct world *world, const struct hash *contract_id) {
    return intern_find(&world->signer_ids, SPAN_OF(*contract_id)) != INTERN_ABSENT;
}

static struct span fill_slots(struct world *world, const struct custom_signer *signer, const struct hash *payload,
                              struct arena *arena) {
    char *text = arena_text(arena, span_of_text(signer->value));
    for (size_t i = 0; i < signer->slots.len; i++) {
        uint8_t signature[ED25519_SIG_SIZE];
        ed25519_sign(&world->store->signatures, signer->slots.items[i].seed.bytes, SPAN_OF(*payload), signature);
        memcpy(text + signer->slots.items[i].offset, hex_text(arena, SPAN_OF(signature)), 2 * sizeof signature);
    }
    return span_of_text(text);
}

bool signer_sign(struct world *world, const struct hash *contract_id, const struct hash *payload, struct arena *arena,
                 struct sc_val *signature, struct error *error) {
    const struct custom_signer *signer = &world->signers.items[intern_find(&world->signer_ids, SPAN_OF(*contract_id))];
    if (signer->value)
        return read_signature(world, contract_id, fill_slots(world, signer, payload, arena), arena, signature, error);
    struct span input = span_of_text(arena_printf(arena, "%s\n", hex_text(arena, SPAN_OF(*payload)))), output;
    return (program_run(signer->command, signer->folder, input, SIGNER_OUTPUT_LIMIT, arena, &output, error) &&
            read_signature(world, contract_id, text_trim(output), arena, signature, error)) ||
           error_prefix(error, "%s", signer->command.items[0]);
}
