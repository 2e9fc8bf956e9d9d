/* instance.c: what an asset's contract keeps in its instance: the asset, its administrator and its names.
 *
 * What each function mirrors in the real host:
 *   instance_asset* = asset/asset_info.rs: read_asset_info, read_asset
 *   instance_metadata, store_metadata = asset/metadata.rs: read_name, read_symbol, set_metadata
 *   instance_*admin = asset/admin.rs: read_administrator, write_administrator
 *   is_issuer = asset/event.rs: is_issuer
 *   issuer_has_flag = asset/balance.rs: is_asset_issuer_flag_set
 *   instance_create = asset/contract.rs: init_asset */
#include "host/asset/token.h"
#include "host/frame.h"
#include "host/serialize.h"

#define KEY_ADMIN "Admin"
#define KEY_ASSET "AssetInfo"
#define KEY_METADATA "METADATA"

static const char *const asset_cases[] = {"Native", "AlphaNum4", "AlphaNum12"};

enum { ASSET_CODE, ASSET_ISSUER, ASSET_FIELDS };
static const char *const asset_fields[ASSET_FIELDS] = {"asset_code", "issuer"};
static const char *const metadata_fields[METADATA_FIELDS] = {"decimal", "name", "symbol"};

enum { SHORT_CODE_SIZE = 4, LONG_CODE_SIZE = 12, STRKEY_LENGTH = 56 };

static size_t code_size(enum asset_type type) {
    return type == ASSET_TYPE_CREDIT_ALPHANUM4 ? SHORT_CODE_SIZE : LONG_CODE_SIZE;
}

/* Reading */

/* To seven days, and at most once a day. */
void instance_extend(struct host *h) {
    HOST_CALL(h, extend_current_contract_instance_and_code_ttl, val_of_u32(6 * LEDGERS_PER_DAY),
              val_of_u32(7 * LEDGERS_PER_DAY));
}

struct asset_info instance_asset_info(struct host *h) {
    val stored = HOST_CALL(h, get_contract_data, typed_new_case(h, KEY_ASSET), STORAGE_INSTANCE);
    struct asset_info info = {.type = typed_read_case(h, stored, COUNT_OF(asset_cases), asset_cases)};
    if (info.type != ASSET_TYPE_NATIVE) {
        val field[ASSET_FIELDS];
        typed_read_struct(h, typed_read_content(h, stored), ASSET_FIELDS, asset_fields, field);
        info.code = object_expect(h, field[ASSET_CODE], TAG_STRING);
        info.issuer = typed_expect_bytes(h, field[ASSET_ISSUER], sizeof(struct hash));
    }
    return info;
}

static struct hash read_issuer(struct host *h, const struct asset_info *info) {
    return object_hash(h, info->issuer, "the issuer");
}

static struct span read_code(struct host *h, const struct asset_info *info) {
    uint32_t len = val_u32(HOST_CALL(h, string_len, info->code));
    if (len != code_size(info->type))
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_SIZE, "the asset's stored code has %u bytes, and should have %zu", len,
                   code_size(info->type));
    return typed_copy_out(h, info->code);
}

struct asset instance_asset(struct host *h) {
    struct asset_info info = instance_asset_info(h);
    struct asset asset = {.type = info.type};
    if (info.type == ASSET_TYPE_NATIVE)
        return asset;
    bool is_short = info.type == ASSET_TYPE_CREDIT_ALPHANUM4;
    *(is_short ? &asset.alpha_num4.issuer : &asset.alpha_num12.issuer) = read_issuer(h, &info);
    span_copy_to(read_code(h, &info), is_short ? asset.alpha_num4.asset_code : asset.alpha_num12.asset_code);
    charge_copy(h, SIZE_HASH);
    return asset;
}

bool is_issuer(struct host *h, val holder) {
    struct asset_info info = instance_asset_info(h);
    if (info.type == ASSET_TYPE_NATIVE)
        return false;
    struct hash issuer = read_issuer(h, &info);
    return compare_vals(h, account_address(h, &issuer), holder) == 0;
}

bool issuer_has_flag(struct host *h, enum account_flags flag) {
    struct asset_info info = instance_asset_info(h);
    if (info.type == ASSET_TYPE_NATIVE)
        return false;
    struct hash issuer = read_issuer(h, &info);
    return account_load(h, &issuer)->flags & flag;
}

val instance_metadata(struct host *h, size_t field) {
    val stored = HOST_CALL(h, get_contract_data, symbol_of(h, KEY_METADATA), STORAGE_INSTANCE);
    val fields[METADATA_FIELDS];
    typed_read_struct(h, stored, METADATA_FIELDS, metadata_fields, fields);
    object_expect(h, fields[METADATA_DECIMALS], TAG_U32);
    object_expect(h, fields[METADATA_NAME], TAG_STRING);
    object_expect(h, fields[METADATA_SYMBOL], TAG_STRING);
    return fields[field];
}

val instance_admin(struct host *h) {
    val admin = HOST_CALL(h, get_contract_data, typed_new_case(h, KEY_ADMIN), STORAGE_INSTANCE);
    return object_expect(h, admin, TAG_ADDRESS);
}

/* Writing */

void instance_set_admin(struct host *h, val admin) {
    HOST_CALL(h, put_contract_data, typed_new_case(h, KEY_ADMIN), admin, STORAGE_INSTANCE);
}

static struct span padded_code(const struct asset *asset) {
    bool is_short = asset->type == ASSET_TYPE_CREDIT_ALPHANUM4;
    return is_short ? SPAN_OF(asset->alpha_num4.asset_code) : SPAN_OF(asset->alpha_num12.asset_code);
}

static struct span unpadded(struct span code) {
    while (code.len && !code.data[code.len - 1])
        code.len--;
    return code;
}

static void check_code(struct host *h, struct span padded) {
    struct span code = unpadded(padded);
    size_t shortest = padded.len == SHORT_CODE_SIZE ? 1 : SHORT_CODE_SIZE + 1;
    bool is_valid = code.len >= shortest;
    for (size_t i = 0; i < code.len; i++) {
        uint8_t c = code.data[i], lower = c | 0x20;
        is_valid &= (c >= '0' && c <= '9') || (lower >= 'a' && lower <= 'z');
    }
    if (!is_valid)
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "an asset's code of this type is %zu to %zu letters and digits",
                   shortest, padded.len);
}

static void check_own_id(struct host *h, const struct asset *asset) {
    const struct hash *own = frame_contract(h);
    charge_copy(h, SIZE_ASSET);
    struct hash_id_preimage preimage = {.type = ENVELOPE_TYPE_CONTRACT_ID};
    preimage.contract_id = (struct hash_id_preimage_contract_id){
        object_hash(h, HOST_CALL(h, get_ledger_network_id, 0), "the network's id"),
        {.type = CONTRACT_ID_PREIMAGE_FROM_ASSET, .from_asset = *asset},
    };
    struct hash expected = serialize_and_hash(h, &xdr_hash_id_preimage, &preimage);
    if (!hash_equal(own, &expected))
        host_raise(h, SCE_CONTEXT, SCEC_INTERNAL_ERROR, "this asset's contract is %s, and no other",
                   strkey_of_contract(&expected).text);
}

static void store_issued_asset(struct host *h, const struct asset *asset) {
    const struct hash *issuer = asset_issuer(asset);
    instance_set_admin(h, account_address(h, issuer));
    val field[ASSET_FIELDS];
    field[ASSET_CODE] = object_copy_bytes(h, TAG_STRING, padded_code(asset));
    charge_copy(h, SIZE_HASH);
    field[ASSET_ISSUER] = typed_expect_bytes(h, object_copy_bytes(h, TAG_BYTES, SPAN_OF(*issuer)), sizeof *issuer);
    val key = typed_new_case(h, KEY_ASSET);
    val name = symbol_of(h, asset_cases[asset->type]);
    val info = typed_new_variant(h, name, map_new_fields(h, ASSET_FIELDS, asset_fields, field));
    HOST_CALL(h, put_contract_data, key, info, STORAGE_INSTANCE);
}

/* The name is "CODE:ISSUER", as in SEP-11. */
static void name_issued_asset(struct host *h, const struct asset_info *info, val *metadata) {
    struct span padded = read_code(h, info), code = unpadded(padded);
    charge_alloc(h, 4 * padded.len + 1 + 2 * STRKEY_LENGTH); /* room for escapes, and the issuer twice */
    metadata[METADATA_SYMBOL] = object_copy_bytes(h, TAG_STRING, code);
    struct hash issuer = read_issuer(h, info);
    const char *name = arena_printf(h->arena, "%.*s:%s", SPAN_ARGS(code), strkey_of_account(&issuer).text);
    metadata[METADATA_NAME] = object_copy_bytes(h, TAG_STRING, span_of_text(name));
}

static void store_metadata(struct host *h) {
    struct asset_info info = instance_asset_info(h);
    val metadata[METADATA_FIELDS] = {[METADATA_DECIMALS] = val_of_u32(ASSET_DECIMALS)};
    if (info.type == ASSET_TYPE_NATIVE)
        metadata[METADATA_NAME] = metadata[METADATA_SYMBOL] = object_copy_bytes(h, TAG_STRING, span_of_text("native"));
    else
        name_issued_asset(h, &info, metadata);
    val stored = map_new_fields(h, METADATA_FIELDS, metadata_fields, metadata);
    HOST_CALL(h, put_contract_data, symbol_of(h, KEY_METADATA), stored, STORAGE_INSTANCE);
}

void instance_create(struct host *h, val asset_xdr) {
    if (HOST_CALL(h, has_contract_data, typed_new_case(h, KEY_ASSET), STORAGE_INSTANCE) == TAG_TRUE)
        host_raise(h, SCE_CONTRACT, BUILTIN_ALREADY_INITIALIZED, "the asset's contract is set up already");
    struct asset asset;
    deserialize(h, &xdr_asset, object_visit(h, asset_xdr)->bytes, &asset);
    if (asset.type != ASSET_TYPE_NATIVE)
        check_code(h, padded_code(&asset));
    check_own_id(h, &asset);

    if (asset.type == ASSET_TYPE_NATIVE) {
        val key = typed_new_case(h, KEY_ASSET);
        HOST_CALL(h, put_contract_data, key, typed_new_case(h, asset_cases[asset.type]), STORAGE_INSTANCE);
    } else {
        store_issued_asset(h, &asset);
    }
    store_metadata(h);
}
