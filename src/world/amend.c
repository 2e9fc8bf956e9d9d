/* amend.c: applies amendments. */
#include "world/amend.h"

#include "world/code.h"
#include "world/interface.h"
#include "world/names.h"
#include "world/signer.h"

struct signature_text {
    struct world *world;
    struct custom_signer *signer;
};

static bool append_field(void *data, struct span name, struct buf *out, struct error *error) {
    const struct signature_text *text = data;
    struct span account, field;
    if (!word_split_field(name, &account, &field))
        return error_set(error, "$%.*s means nothing here: write $%.*s.key or $%.*s.signature", SPAN_ARGS(name),
                         SPAN_ARGS(name), SPAN_ARGS(name));
    return signer_put_field(text->world, text->signer, account, field, out, error);
}

static bool apply(struct world *world, const struct amendment *amendment, struct error *error) {
    struct hash id;
    if (!names_resolve_contract(world, amendment->contract, &id, error))
        return false;
    if (amendment->kind == AMEND_CODE) {
        assume(world->arena, &world->assumptions, "%s runs the code of --replace in place of its own.",
               amendment->contract);
        return deploy_replacement(world, &id, amendment->value, error);
    }
    struct custom_signer signer = {0};
    if (amendment->kind == AMEND_SIGNER)
        return words_split(amendment->value, world->arena, &signer.command, error) &&
               (signer.command.len || error_set(error, "the command is missing")) &&
               signer_set(world, &id, &signer, error);
    struct buf value = {0};
    struct variables fields = {append_field, &(struct signature_text){world, &signer}};
    bool ok = word_substitute(amendment->value, &fields, &value, error);
    signer.value = (const char *)buf_finish(&value, world->arena).data;
    return ok && signer_set(world, &id, &signer, error);
}

static bool is_ready(struct world *world, const struct amendment *amendment) {
    struct hash id;
    struct error not_yet;
    const struct sc_contract_instance *instance = NULL;
    return names_resolve_contract(world, amendment->contract, &id, &not_yet) &&
           contract_find(world, &id, &instance, &not_yet) && instance &&
           (amendment->kind == AMEND_CODE || !ledger_is_native(world->ledger, instance));
}

static bool amend(struct world *world, amendment_list *amendments, bool all, struct error *error) {
    for (size_t i = 0; i < amendments->len; i++) {
        struct amendment *amendment = &amendments->items[i];
        if (amendment->applied || !(all || is_ready(world, amendment)))
            continue;
        amendment->applied = true;
        if (!apply(world, amendment, error))
            return error_prefix(error, "--%s %s", amendment->option, amendment->contract);
    }
    return true;
}

bool amend_existing(struct world *world, amendment_list *amendments, struct error *error) {
    return amend(world, amendments, false, error);
}

bool amend_all(struct world *world, amendment_list *amendments, struct error *error) {
    return amend(world, amendments, true, error);
}
