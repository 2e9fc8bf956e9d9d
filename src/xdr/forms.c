/* forms.c: the types that XDR-JSON writes as one string. */
#include "base/encoding.h"
#include "xdr/number.h"
#include "xdr/schema.h"
#include "xdr/strkey.h"

/* Strings */

static const char escaped_bytes[] = "\\\0\n\r\t", escape_letters[] = "\\0nrt";

void xdr_put_escaped(struct json_writer *out, struct span bytes) {
    struct buf text = {0};
    for (size_t i = 0; i < bytes.len; i++) {
        uint8_t byte = bytes.data[i];
        const char *special = memchr(escaped_bytes, byte, sizeof escaped_bytes - 1);
        if (special)
            buf_printf(&text, "\\%c", escape_letters[special - escaped_bytes]);
        else if (byte < ' ' || byte > '~')
            buf_printf(&text, "\\x%02x", byte);
        else
            buf_put_byte(&text, byte);
    }
    json_put_string(out, buf_span(&text));
    buf_free(&text);
}

bool xdr_unescape(struct arena *arena, struct span text, struct span *bytes) {
    uint8_t *data = arena_alloc(arena, text.len);
    size_t len = 0;
    for (size_t at = 0; at < text.len; len++) {
        struct span rest = span_slice(text, at, text.len);
        data[len] = text.data[at++];
        if (data[len] != '\\')
            continue;
        const char *letter = rest.len > 1 ? memchr(escape_letters, rest.data[1], sizeof escape_letters - 1) : NULL;
        if (letter)
            data[len] = escaped_bytes[letter - escape_letters];
        else if (rest.len < 4 || rest.data[1] != 'x' || !hex_decode_exact(span_slice(rest, 2, 4), &data[len], 1))
            return false;
        at += letter ? 1 : 3;
    }
    *bytes = span_make(data, len);
    return true;
}

/* Asset codes lose their padding, but a long one keeps five bytes so that it cannot be taken for a short one. */

static bool parse_asset_code(const struct xdr_type *type, struct arena *arena, struct span text, void *value) {
    struct span code;
    if (!xdr_unescape(arena, text, &code) || code.len > type->size)
        return false;
    span_copy_to(code, value);
    return true;
}

static void put_asset_code(const struct xdr_type *type, const void *value, struct json_writer *out) {
    struct span code = span_make(value, type->size);
    while (code.len > (type->size == 4 ? 0 : 5) && !code.data[code.len - 1])
        code.len--;
    xdr_put_escaped(out, code);
}

const struct xdr_form xdr_form_asset_code = {"an asset code", parse_asset_code, put_asset_code, 0};

/* Wide integers. The variant is an sc_val_type. */

static bool parse_number(const struct xdr_type *type, struct arena *arena, struct span text, void *value) {
    (void)arena;
    struct sc_val number;
    if (!number_parse(text, type->form->variant, &number))
        return false;
    memcpy(value, &number.u256, type->size);
    return true;
}

static void put_number(const struct xdr_type *type, const void *value, struct json_writer *out) {
    struct sc_val number = {.type = type->form->variant};
    memcpy(&number.u256, value, type->size);
    json_put_text(out, number_format(&number).text);
}

const struct xdr_form xdr_form_u128 = {"a u128", parse_number, put_number, SCV_U128};
const struct xdr_form xdr_form_i128 = {"an i128", parse_number, put_number, SCV_I128};
const struct xdr_form xdr_form_u256 = {"a u256", parse_number, put_number, SCV_U256};
const struct xdr_form xdr_form_i256 = {"an i256", parse_number, put_number, SCV_I256};

/* Addresses */

static bool parse_address(const struct xdr_type *type, struct arena *arena, struct span text, void *value) {
    (void)type, (void)arena;
    return strkey_to_address(text, value);
}

static void put_address(const struct xdr_type *type, const void *value, struct json_writer *out) {
    (void)type;
    json_put_text(out, strkey_of_address(value).text);
}

const struct xdr_form xdr_form_address = {"an address with a right checksum", parse_address, put_address, 0};

/* The hash of one kind of address. The variant is an sc_address_type. */

static bool parse_id(const struct xdr_type *type, struct arena *arena, struct span text, void *value) {
    (void)arena;
    struct sc_address address;
    if (!strkey_to_address(text, &address) || (int)address.type != type->form->variant)
        return false;
    *(struct hash *)value = address.account_id;
    return true;
}

static void put_id(const struct xdr_type *type, const void *value, struct json_writer *out) {
    put_address(type, &(struct sc_address){.type = type->form->variant, .account_id = *(const struct hash *)value},
                out);
}

const struct xdr_form xdr_form_account = {"an account, G...", parse_id, put_id, SC_ADDRESS_TYPE_ACCOUNT};
const struct xdr_form xdr_form_contract = {"a contract, C...", parse_id, put_id, SC_ADDRESS_TYPE_CONTRACT};
const struct xdr_form xdr_form_pool = {"a liquidity pool, L...", parse_id, put_id, SC_ADDRESS_TYPE_LIQUIDITY_POOL};
const struct xdr_form xdr_form_balance = {"a claimable balance, B...", parse_id, put_id,
                                          SC_ADDRESS_TYPE_CLAIMABLE_BALANCE};

/* Sources of transactions */

static bool parse_muxed(const struct xdr_type *type, struct arena *arena, struct span text, void *value) {
    struct muxed_account *account = value;
    struct sc_address address;
    if (!parse_address(type, arena, text, &address))
        return false;
    if (address.type == SC_ADDRESS_TYPE_ACCOUNT)
        *account = (struct muxed_account){.type = KEY_TYPE_ED25519, .ed25519 = address.account_id};
    else if (address.type == SC_ADDRESS_TYPE_MUXED_ACCOUNT)
        *account = (struct muxed_account){.type = KEY_TYPE_MUXED_ED25519, .med25519 = address.muxed_account};
    else
        return false;
    return true;
}

static void put_muxed(const struct xdr_type *type, const void *value, struct json_writer *out) {
    const struct muxed_account *account = value;
    if (account->type == KEY_TYPE_ED25519)
        json_put_text(out, strkey_of_account(&account->ed25519).text);
    else
        put_address(
            type, &(struct sc_address){.type = SC_ADDRESS_TYPE_MUXED_ACCOUNT, .muxed_account = account->med25519}, out);
}

const struct xdr_form xdr_form_muxed_account = {"an account, G... or M...", parse_muxed, put_muxed, 0};

/* Signers */

static bool parse_signer(const struct xdr_type *type, struct arena *arena, struct span text, void *value) {
    (void)type;
    return strkey_to_signer(arena, text, value);
}

static void put_signer(const struct xdr_type *type, const void *value, struct json_writer *out) {
    (void)type;
    json_put_text(out, strkey_of_signer(value).text);
}

const struct xdr_form xdr_form_signer = {"a signer, G..., T..., X... or P...", parse_signer, put_signer, 0};
