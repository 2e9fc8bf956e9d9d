/* crypto.c: the host functions for hashes and signatures.
 *
 * What each function mirrors in the real host:
 *   digest_of = crypto/mod.rs: sha256_hash_from_bytesobj_input, keccak256_hash_from_bytesobj_input
 *   host_verify_sig_ed25519 = crypto/mod.rs: ed25519_pub_key_from_bytesobj_input, verify_sig_ed25519_internal
 *   read_ecdsa_signature = crypto/mod.rs: ecdsa_signature_from_bytesobj_input
 *   host_recover_key_ecdsa_secp256k1 = crypto/mod.rs: recover_key_ecdsa_secp256k1_internal
 *   host_verify_sig_ecdsa_secp256r1 = crypto/mod.rs: secp256r1_public_key_from_bytesobj_input,
 *       secp256r1_verify_signature
 *   verify_ml_dsa = crypto/ml_dsa.rs: ml_dsa_verifying_key_from_slice, ml_dsa_signature_from_slice,
 *       ml_dsa_verify_with_context */
#include "host/fn/crypto.h"

#include "crypto/ecdsa.h"
#include "crypto/ed25519.h"
#include "crypto/ml_dsa.h"

const uint8_t *crypto_expect_size(struct host *h, struct span bytes, size_t size, const char *what) {
    if (bytes.len != size)
        CRYPTO_REFUSE(h, "%s has %zu bytes, not %zu", what, size, bytes.len);
    return bytes.data;
}

static val digest_of(struct host *h, enum cost_type cost, void (*hash)(struct span, uint8_t[HASH_SIZE]), val bytes) {
    struct span message = object_visit(h, bytes)->bytes;
    charge_list(h, HASH_SIZE, 1);
    budget_charge(h, cost, message.len);
    uint8_t *digest = arena_alloc(h->arena, HASH_SIZE);
    hash(message, digest);
    return object_new_bytes(h, TAG_BYTES, span_make(digest, HASH_SIZE));
}

HOST_FN_IS(compute_hash_sha256, digest_of(h, COST_COMPUTE_SHA256_HASH, hash_sha256, arg[0]))
HOST_FN_IS(compute_hash_keccak256, digest_of(h, COST_COMPUTE_KECCAK256_HASH, hash_keccak256, arg[0]))

static bool signature_matches(const struct host *h, struct span key, struct span message, struct span signature) {
    return key.len == ED25519_PUBLIC_SIZE && signature.len == ED25519_SIG_SIZE &&
           ed25519_verify(h->input->signatures, key.data, message, signature.data);
}

/* The key is decoded, and refused, before the signature is looked at. So a bad key costs less than a bad signature, and
 * needs a test of its own, which takes a fifth of the time. A key that a signature matches can do without. */
val host_verify_sig_ed25519(struct host *h, const val *arg) {
    struct span key = object_visit(h, arg[0])->bytes;
    budget_charge(h, COST_COMPUTE_ED25519_PUB_KEY, 0);
    bool matches = signature_matches(h, key, object_at(h, arg[1])->bytes, object_at(h, arg[2])->bytes);
    if (!matches && !ed25519_key_is_valid(crypto_expect_size(h, key, ED25519_PUBLIC_SIZE, "an ed25519 key")))
        CRYPTO_REFUSE(h, "the ed25519 key is not a point of the curve");
    bytes_of_size(h, object_visit(h, arg[2])->bytes, ED25519_SIG_SIZE, "an ed25519 signature");
    struct span message = object_visit(h, arg[1])->bytes;
    budget_charge(h, COST_VERIFY_ED25519_SIG, message.len);
    if (!matches)
        CRYPTO_REFUSE(h, "the ed25519 signature does not match the key and the message");
    return VAL_VOID;
}

static const uint8_t *read_ecdsa_signature(struct host *h, enum ecdsa_curve curve, val bytes) {
    struct span signature = object_visit(h, bytes)->bytes;
    budget_charge(h, COST_DECODE_ECDSA_CURVE256_SIG, 0);
    if (!ecdsa_signature_is_normal(curve, crypto_expect_size(h, signature, ECDSA_SIG_SIZE, "an ECDSA signature")))
        CRYPTO_REFUSE(h, "an ECDSA signature needs r in range, and s in the lower half of its range");
    return signature.data;
}

val host_recover_key_ecdsa_secp256k1(struct host *h, const val *arg) {
    const uint8_t *signature = read_ecdsa_signature(h, ECDSA_SECP256K1, arg[1]);
    uint32_t recovery_id = val_u32(arg[2]);
    if (recovery_id > ECDSA_MAX_RECOVERY_ID)
        CRYPTO_REFUSE(h, "a recovery id is from 0 to %d, not %u", ECDSA_MAX_RECOVERY_ID, recovery_id);
    struct hash digest = object_hash(h, arg[0], "a digest");
    budget_charge(h, COST_RECOVER_ECDSA_SECP256K1_KEY, 0);
    uint8_t *key = arena_alloc(h->arena, ECDSA_KEY_SIZE);
    if (!ecdsa_secp256k1_recover(digest.bytes, signature, recovery_id, key))
        CRYPTO_REFUSE(h, "no secp256k1 key gives this signature and recovery id");
    return object_new_bytes(h, TAG_BYTES, span_make(key, ECDSA_KEY_SIZE));
}

val host_verify_sig_ecdsa_secp256r1(struct host *h, const val *arg) {
    struct span key = object_visit(h, arg[0])->bytes;
    budget_charge(h, COST_SEC1_DECODE_POINT_UNCOMPRESSED, 0);
    if (!ecdsa_secp256r1_key_is_valid(crypto_expect_size(h, key, ECDSA_KEY_SIZE, "a secp256r1 key")))
        CRYPTO_REFUSE(h, "the secp256r1 key is not an uncompressed point of the curve");
    const uint8_t *signature = read_ecdsa_signature(h, ECDSA_SECP256R1, arg[2]);
    struct hash digest = object_hash(h, arg[1], "a digest");
    budget_charge(h, COST_VERIFY_ECDSA_SECP256R1_SIG, 0);
    if (!ecdsa_secp256r1_verify(key.data, digest.bytes, signature))
        CRYPTO_REFUSE(h, "the secp256r1 signature does not match the key and the digest");
    return VAL_VOID;
}

static val verify_ml_dsa(struct host *h, const struct ml_dsa *set, enum cost_type key_cost,
                         enum cost_type signature_cost, enum cost_type verify_cost, const val *arg) {
    const uint8_t *key = crypto_expect_size(h, object_visit(h, arg[0])->bytes, set->key_size, "this ML-DSA key");
    budget_charge(h, key_cost, 0);
    const uint8_t *signature =
        crypto_expect_size(h, object_visit(h, arg[2])->bytes, set->signature_size, "this ML-DSA signature");
    budget_charge(h, signature_cost, 0);
    if (!ml_dsa_signature_is_valid(set, signature))
        CRYPTO_REFUSE(h, "the ML-DSA signature has a bad hint, or a response that is out of range");
    struct span message = object_visit(h, arg[1])->bytes;
    struct span context = object_visit(h, arg[3])->bytes;
    if (context.len > ML_DSA_MAX_CONTEXT)
        CRYPTO_REFUSE(h, "an ML-DSA context has at most %d bytes, not %zu", ML_DSA_MAX_CONTEXT, context.len);
    budget_charge(h, verify_cost, message.len + context.len);
    if (!ml_dsa_verify(set, key, message, context, signature))
        CRYPTO_REFUSE(h, "the ML-DSA signature does not match the key, the message and the context");
    return VAL_VOID;
}

HOST_FN_IS(verify_sig_ml_dsa_44, verify_ml_dsa(h, &ml_dsa_44, COST_ML_DSA44_DECODE_VERIFYING_KEY,
                                               COST_ML_DSA44_DECODE_SIGNATURE, COST_VERIFY_ML_DSA44_SIG, arg))
HOST_FN_IS(verify_sig_ml_dsa_65, verify_ml_dsa(h, &ml_dsa_65, COST_ML_DSA65_DECODE_VERIFYING_KEY,
                                               COST_ML_DSA65_DECODE_SIGNATURE, COST_VERIFY_ML_DSA65_SIG, arg))
HOST_FN_IS(verify_sig_ml_dsa_87, verify_ml_dsa(h, &ml_dsa_87, COST_ML_DSA87_DECODE_VERIFYING_KEY,
                                               COST_ML_DSA87_DECODE_SIGNATURE, COST_VERIFY_ML_DSA87_SIG, arg))
