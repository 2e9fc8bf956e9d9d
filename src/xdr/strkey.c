/* strkey.c: a strkey is the base32 of a version byte, a payload and a checksum. */
#include "xdr/strkey.h"

#include "base/encoding.h"

enum { SIGNED_PAYLOAD_LIMIT = 64, PAYLOAD_LIMIT = 32 + 4 + SIGNED_PAYLOAD_LIMIT, CHECKSUM_SIZE = 2 };

/* The version is the first letter, in the top five bits. */
struct raw_key {
    size_t len; /* of the payload */
    uint8_t bytes[1 + PAYLOAD_LIMIT + CHECKSUM_SIZE];
};

/* Where each kind of address has its hash in the payload. A muxed one has its id after that. */
static const struct {
    uint8_t letter, hash_at, len;
} address_kinds[] = {
    [SC_ADDRESS_TYPE_ACCOUNT] = {'G', 0, 32},        [SC_ADDRESS_TYPE_CONTRACT] = {'C', 0, 32},
    [SC_ADDRESS_TYPE_MUXED_ACCOUNT] = {'M', 0, 40},  [SC_ADDRESS_TYPE_CLAIMABLE_BALANCE] = {'B', 1, 33},
    [SC_ADDRESS_TYPE_LIQUIDITY_POOL] = {'L', 0, 32}, [SC_ADDRESS_TYPE_MUXED_CONTRACT] = {'W', 0, 40},
};

static const char signer_letters[] = "GTXP"; /* by signer_key_type */

static bool is_muxed(enum sc_address_type type) {
    return type == SC_ADDRESS_TYPE_MUXED_ACCOUNT || type == SC_ADDRESS_TYPE_MUXED_CONTRACT;
}

/* CRC-16/XMODEM, a byte at a time. */
static uint16_t checksum(const struct raw_key *key) {
    unsigned crc = 0;
    for (size_t i = 0; i < 1 + key->len; i++) {
        unsigned top = (crc >> 8 ^ key->bytes[i]) & 0xff;
        top ^= top >> 4;
        crc = crc << 8 ^ top << 12 ^ top << 5 ^ top;
    }
    return (uint16_t)crc;
}

static struct strkey encode(char letter, struct raw_key *key) {
    key->bytes[0] = (uint8_t)((letter - 'A') << 3);
    uint16_t crc = checksum(key);
    key->bytes[1 + key->len] = (uint8_t)crc;
    key->bytes[2 + key->len] = (uint8_t)(crc >> 8);
    struct strkey text;
    base32_encode(span_make(key->bytes, 1 + key->len + CHECKSUM_SIZE), text.text);
    return text;
}

static bool decode(struct span text, struct raw_key *key) {
    size_t len = sizeof key->bytes;
    if (!base32_decode(text, key->bytes, &len) || len < 1 + CHECKSUM_SIZE || key->bytes[0] & 7)
        return false;
    key->len = len - 1 - CHECKSUM_SIZE;
    return checksum(key) == (key->bytes[len - 2] | key->bytes[len - 1] << 8);
}

struct strkey strkey_of_address(const struct sc_address *address) {
    struct raw_key key = {.len = address_kinds[address->type].len};
    uint8_t *hash = key.bytes + 1 + address_kinds[address->type].hash_at;
    memcpy(hash, is_muxed(address->type) ? &address->muxed_account.ed25519 : &address->account_id, 32);
    for (int i = 0; is_muxed(address->type) && i < 8; i++)
        hash[32 + i] = (uint8_t)(address->muxed_account.id >> (56 - 8 * i));
    return encode(address_kinds[address->type].letter, &key);
}

struct strkey strkey_of_account(const struct hash *account_id) {
    return strkey_of_address(&(struct sc_address){.type = SC_ADDRESS_TYPE_ACCOUNT, .account_id = *account_id});
}

struct strkey strkey_of_contract(const struct hash *contract_id) {
    return strkey_of_address(&(struct sc_address){.type = SC_ADDRESS_TYPE_CONTRACT, .contract_id = *contract_id});
}

bool strkey_to_address(struct span text, struct sc_address *address) {
    struct raw_key key;
    if (!decode(text, &key))
        return false;
    for (size_t type = 0; type < COUNT_OF(address_kinds); type++) {
        if (text.data[0] != address_kinds[type].letter || key.len != address_kinds[type].len)
            continue;
        const uint8_t *hash = key.bytes + 1 + address_kinds[type].hash_at;
        memset(address, 0, sizeof *address);
        address->type = type;
        memcpy(is_muxed(type) ? &address->muxed_account.ed25519 : &address->account_id, hash, 32);
        for (int i = 0; is_muxed(type) && i < 8; i++)
            address->muxed_account.id = address->muxed_account.id << 8 | hash[32 + i];
        return !address_kinds[type].hash_at || key.bytes[1] == 0; /* a claimable balance's version */
    }
    return false;
}

struct strkey strkey_of_signer(const struct signer_key *key) {
    struct raw_key raw = {.len = 32};
    memcpy(raw.bytes + 1, &key->ed25519, 32);
    if (key->type == SIGNER_KEY_TYPE_ED25519_SIGNED_PAYLOAD) {
        struct span payload = key->ed25519_signed_payload.payload;
        raw.bytes[1 + 35] = (uint8_t)payload.len;
        span_copy_to(payload, raw.bytes + 1 + 36);
        raw.len = 36 + (payload.len + 3) / 4 * 4;
    }
    return encode(signer_letters[key->type], &raw);
}

bool strkey_to_signer(struct arena *arena, struct span text, struct signer_key *key) {
    struct raw_key raw = {0};
    const char *letter = decode(text, &raw) ? strchr(signer_letters, text.data[0]) : NULL;
    if (!letter)
        return false;
    *key = (struct signer_key){.type = (enum signer_key_type)(letter - signer_letters)};
    memcpy(&key->ed25519, raw.bytes + 1, 32);
    if (key->type == SIGNER_KEY_TYPE_ED25519_SIGNED_PAYLOAD) {
        size_t len = MIN(raw.bytes[1 + 35], SIGNED_PAYLOAD_LIMIT);
        key->ed25519_signed_payload.payload = arena_span(arena, span_make(raw.bytes + 1 + 36, len));
    }
    /* Any wrong length or padding shows as a difference here. */
    return span_is(text, strkey_of_signer(key).text);
}

bool strkey_to_seed(struct span text, struct hash *seed) {
    struct raw_key key;
    if (!decode(text, &key) || text.data[0] != 'S' || key.len != sizeof *seed)
        return false;
    memcpy(seed, key.bytes + 1, sizeof *seed);
    return true;
}

bool strkey_resembles(struct span text) {
    for (size_t i = 0; i < text.len; i++)
        if (!(text.data[i] >= 'A' && text.data[i] <= 'Z') && !(text.data[i] >= '0' && text.data[i] <= '9'))
            return false;
    return text.len >= 40;
}
