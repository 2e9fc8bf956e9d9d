/* identity.c: an identity has a public key, a secret key, or a seed phrase that its key is derived from (SEP-5). */
#include "rpc/identity.h"

#include "base/text.h"
#include "crypto/ed25519.h"
#include "crypto/hash.h"
#include "rpc/config.h"
#include "xdr/strkey.h"

#include <ctype.h>

enum { PHRASE_ROUNDS = 2048, PURPOSE = 44, STELLAR_COIN = 148 };
#define HARDENED UINT32_C(0x80000000)

/* Its words with one space between them. */
static struct span tidy(struct span phrase, struct arena *arena) {
    uint8_t *words = arena_alloc(arena, phrase.len);
    size_t len = 0;
    for (size_t i = 0; i < phrase.len; i++)
        if (!isspace(phrase.data[i]) || (len && words[len - 1] != ' '))
            words[len++] = isspace(phrase.data[i]) ? ' ' : phrase.data[i];
    return text_trim(span_make(words, len));
}

/* BIP-39 stretches the phrase, and SLIP-10 goes from there down the path m/44'/148'/account'. */
static struct hash seed_of_phrase(struct span phrase, uint32_t account) {
    uint8_t stretched[HASH_SHA512_SIZE], node[HASH_SHA512_SIZE]; /* a node is a key, then a chain code */
    hash_pbkdf2_sha512(phrase, span_of_text("mnemonic"), PHRASE_ROUNDS, stretched);
    hash_hmac_sha512(span_of_text("ed25519 seed"), SPAN_OF(stretched), node);
    const uint32_t path[] = {PURPOSE, STELLAR_COIN, account};
    for (size_t i = 0; i < COUNT_OF(path); i++) {
        uint8_t message[1 + HASH_SIZE + sizeof *path] = {0};
        memcpy(message + 1, node, HASH_SIZE);
        for (size_t byte = 0; byte < sizeof *path; byte++)
            message[1 + HASH_SIZE + byte] = (uint8_t)((path[i] | HARDENED) >> (24 - 8 * byte));
        hash_hmac_sha512(span_make(node + HASH_SIZE, HASH_SIZE), SPAN_OF(message), node);
    }
    struct hash seed;
    memcpy(&seed, node, sizeof seed);
    return seed;
}

static bool seed_of(const struct json *file, struct arena *arena, struct hash *seed) {
    const struct json *index = json_get(file, "hd_path");
    struct span phrase = tidy(json_text(json_get(file, "seed_phrase")), arena);
    uint64_t account = 0;
    if (!phrase.len)
        return strkey_to_seed(json_text(json_get(file, "secret_key")), seed);
    if (index && (!json_to_u64(index, &account) || account >= HARDENED))
        return false;
    *seed = seed_of_phrase(phrase, (uint32_t)account);
    return true;
}

/* One that is kept in a keychain or a hardware wallet may have its public key beside it. */
static bool address_of(const struct json *file, struct arena *arena, struct sc_address *address) {
    struct hash seed;
    if (!seed_of(file, arena, &seed))
        return strkey_to_address(json_text(json_get(file, "public_key")), address) ||
               strkey_to_address(json_text(json_get(file, "muxed_account")), address);
    *address = (struct sc_address){.type = SC_ADDRESS_TYPE_ACCOUNT};
    ed25519_public_key(seed.bytes, address->account_id.bytes);
    return true;
}

bool identity_address(const char *path, struct sc_address *address, struct error *error) {
    struct arena arena = {0};
    const struct json *file = stellar_config_read(&arena, path, error);
    bool ok = file && (address_of(file, &arena, address) || error_set(error, "%s has no key that can be read", path));
    arena_free(&arena);
    return ok;
}
