//! Steps on hashes and signatures.

use super::{Maker, functions::HostFn, values::*};
use curve25519_dalek::{EdwardsPoint, Scalar, constants::EIGHT_TORSION};
use ml_dsa::{ExpandedSigningKey, MlDsa44, MlDsa65, MlDsa87, MlDsaParams};
use p256::ecdsa::signature::hazmat::PrehashSigner;
use sha2::{Digest, Sha512};
use stellar_xdr::ScVal;

impl Maker<'_> {
    pub fn crypto_step(&mut self, function: &HostFn) {
        self.cpu_limit = self.cpu_limit.max(100_000_000);
        let arguments = match function.name {
            "compute_hash_sha256" | "compute_hash_keccak256" => {
                let length = self.dice.length() + self.dice.pick(&[0, 0, 54, 134]);
                vec![bytes(self.dice.bytes(length))]
            }
            "verify_sig_ed25519" => self.ed25519(),
            "recover_key_ecdsa_secp256k1" => self.secp256k1(),
            "verify_sig_ecdsa_secp256r1" => self.secp256r1(),
            "verify_sig_ml_dsa_44" => self.ml_dsa::<MlDsa44>(),
            "verify_sig_ml_dsa_65" => self.ml_dsa::<MlDsa65>(),
            "verify_sig_ml_dsa_87" => self.ml_dsa::<MlDsa87>(),
            name => self.curve_arguments(name),
        };
        self.call_with(function.name, arguments);
    }

    /// Now and then, one of `kinds` faults that changing bytes at random would not hit.
    pub fn flaw(&mut self, kinds: u64) -> Option<u64> {
        (self.slip() || self.dice.chance(6)).then(|| self.dice.below(kinds))
    }

    /// A point and the logarithm of its part of prime order. It may have a part of small order too, or only that.
    fn edwards_point(&mut self) -> (Scalar, [u8; 32]) {
        let flaw = self.flaw(6);
        let log = if flaw >= Some(4) { Scalar::ZERO } else { Scalar::from_bytes_mod_order(self.dice.array()) };
        let torsion = EIGHT_TORSION[if flaw.is_some() { self.dice.index(8) } else { 0 }];
        let mut encoded = (EdwardsPoint::mul_base(&log) + torsion).compress().0;
        if flaw == Some(5) {
            // A y of p or more.
            encoded = [0xff; 32];
            encoded[0] -= self.dice.below(19) as u8;
            encoded[31] = self.dice.pick(&[0x7f, 0xff]);
        }
        (log, encoded)
    }

    fn ed25519(&mut self) -> Vec<ScVal> {
        let ((secret, key), (nonce, r), message) = (self.edwards_point(), self.edwards_point(), self.blob());
        let challenge = Scalar::from_bytes_mod_order_wide(&Sha512::digest([&r, &key, &message[..]].concat()).into());
        let mut s = (nonce + challenge * secret).to_bytes();
        if self.flaw(1).is_some() {
            // S + L
            let mut carry = 1;
            for (byte, order) in s.iter_mut().zip((-Scalar::ONE).to_bytes()) {
                carry += u16::from(*byte) + u16::from(order);
                (*byte, carry) = (carry as u8, carry >> 8);
            }
        }
        vec![bytes(key), bytes(message), bytes([r, s].concat())]
    }

    fn digest(&mut self) -> [u8; 32] {
        if self.dice.chance(15) { [self.dice.pick(&[0, 0xff]); 32] } else { self.dice.array() }
    }

    /// From r, the lower s and the higher s.
    fn ecdsa_signature(&mut self, r: &[u8], low: &[u8], high: &[u8]) -> ScVal {
        let mut small = [0; 32];
        small[31] = self.dice.below(8) as u8;
        bytes(match self.flaw(5) {
            None => [r, low].concat(),
            Some(0) => [r, high].concat(),
            Some(1) => [&small, low].concat(),
            Some(2) => [r, &small].concat(),
            Some(3) => [&[0xff; 32], low].concat(),
            Some(_) => [r, &[0xff; 32]].concat(),
        })
    }

    fn secret_key(&mut self) -> [u8; 32] {
        let mut secret = if self.dice.chance(15) { [0; 32] } else { self.dice.array() };
        secret[0] &= 0x7f;
        secret[31] |= 1;
        secret
    }

    fn secp256k1(&mut self) -> Vec<ScVal> {
        let key = k256::ecdsa::SigningKey::from_slice(&self.secret_key()).expect("in range");
        let digest = self.digest();
        let (signature, id) = key.sign_prehash_recoverable(&digest).expect("a digest");
        let (r, s) = signature.split_scalars();
        let id = self.flaw(12).unwrap_or(id.to_byte().into());
        let signature = self.ecdsa_signature(&r.to_bytes(), &s.to_bytes(), &(-s).to_bytes());
        vec![bytes(digest), signature, ScVal::U32(id as u32)]
    }

    fn secp256r1(&mut self) -> Vec<ScVal> {
        let key = p256::ecdsa::SigningKey::from_slice(&self.secret_key()).expect("in range");
        let digest = self.digest();
        let signature: p256::ecdsa::Signature = key.sign_prehash(&digest).expect("a digest");
        let (r, s) = signature.normalize_s().unwrap_or(signature).split_scalars();
        let flaw = self.flaw(4);
        let mut public = key.verifying_key().to_encoded_point(flaw == Some(0)).as_bytes().to_vec();
        match flaw {
            Some(1) => public[0] = self.dice.below(8) as u8,
            Some(2) => public[1..].fill(self.dice.pick(&[0, 0xff])),
            Some(3) => public[64] ^= 1,
            _ => {}
        }
        vec![bytes(public), bytes(digest), self.ecdsa_signature(&r.to_bytes(), &s.to_bytes(), &(-s).to_bytes())]
    }

    fn ml_dsa<P: MlDsaParams>(&mut self) -> Vec<ScVal> {
        let key = ExpandedSigningKey::<P>::from_seed(&self.dice.array::<32>().into());
        let length = self.dice.pick(&[0, 1, 20, 255]);
        let (message, mut context) = (self.blob(), self.dice.bytes(length));
        let mut signature = key.sign_deterministic(&message, &context).expect("a short context").encode().to_vec();
        // The hints are at the end, and the response starts within the first 64 bytes.
        let last = signature.len() - 1;
        match self.flaw(5) {
            Some(0) => context.resize(256, 0),
            Some(1) => signature[last - self.dice.index(8)] = self.dice.below(90) as u8,
            Some(2) => signature[last - self.dice.index(85)] ^= 1 << self.dice.below(8),
            Some(3) => signature.copy_within(last - 55..last - 54, last - 54),
            Some(_) => signature[64..70].fill(self.dice.pick(&[0, 0xff])),
            None => {}
        }
        vec![bytes(key.verifying_key().encode()), bytes(message), bytes(signature), bytes(context)]
    }
}
