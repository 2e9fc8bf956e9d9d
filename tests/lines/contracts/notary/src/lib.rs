//! Keeps a register of documents. It parses, hashes and signs in WASM, which takes it near the limit on size.
#![no_std]

extern crate alloc;

use alloc::{format, vec};
use k256::ecdsa::signature::hazmat::PrehashVerifier;
use k256::ecdsa::{Signature, VerifyingKey};
use miniz_oxide::inflate::decompress_to_vec;
use num_bigint::BigUint;
use roxmltree::{Document, Node};
use sha3::{Digest, Keccak256};
use soroban_sdk::{
    contract, contracterror, contractevent, contractimpl, contracttype, Address, Bytes, BytesN,
    Env, Map, String, Vec,
};

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    NotXml = 1,
    Unknown = 2,
    NotKey = 3,
}

#[contracttype]
enum Key {
    Record(BytesN<32>),
    Shelf(Address),
}

#[contracttype]
pub struct Record {
    owner: Address,
    fields: Map<String, u64>,
    filed: u64,
}

#[contractevent]
struct Filed {
    #[topic]
    owner: Address,
    digest: BytesN<32>,
}

#[contract]
pub struct Notary;

#[contractimpl]
impl Notary {
    /// Files an XML document under the hash of its outline, with the weight of each field.
    pub fn file(env: Env, owner: Address, document: String) -> Result<BytesN<32>, Error> {
        owner.require_auth();
        let mut text = vec![0; document.len() as usize];
        document.copy_into_slice(&mut text);
        let text = core::str::from_utf8(&text).map_err(|_| Error::NotXml)?;
        let tree = Document::parse(text).map_err(|_| Error::NotXml)?;
        let mut fields = Map::new(&env);
        for field in tree.root_element().children().filter(Node::is_element) {
            let name = String::from_str(&env, field.tag_name().name());
            fields.set(name, weigh(field));
        }
        let digest = BytesN::from_array(&env, &keccak(format!("{tree:?}").as_bytes()));
        let record = Record {
            owner: owner.clone(),
            fields,
            filed: env.ledger().timestamp(),
        };
        let storage = env.storage().persistent();
        storage.set(&Key::Record(digest.clone()), &record);
        let mut shelf = shelf(&env, &owner);
        shelf.push_back(digest.clone());
        storage.set(&Key::Shelf(owner.clone()), &shelf);
        let event = Filed { owner, digest };
        event.publish(&env);
        Ok(event.digest)
    }

    pub fn record(env: Env, digest: BytesN<32>) -> Result<Record, Error> {
        let key = Key::Record(digest);
        env.storage().persistent().get(&key).ok_or(Error::Unknown)
    }

    /// The root of a Merkle tree over an owner's documents.
    pub fn root(env: Env, owner: Address) -> BytesN<32> {
        let mut level: vec::Vec<_> = shelf(&env, &owner).iter().map(|d| d.to_array()).collect();
        level.sort_unstable();
        while level.len() > 1 {
            level = level.chunks(2).map(|two| keccak(&two.concat())).collect();
        }
        BytesN::from_array(&env, &level[0])
    }

    /// A document that was compressed with DEFLATE.
    pub fn unpack(env: Env, packed: Bytes) -> Option<Bytes> {
        let plain = decompress_to_vec(&packed.to_alloc_vec()).ok()?;
        Some(Bytes::from_slice(&env, &plain))
    }

    /// Opens an RSA seal whose exponent is 65537.
    pub fn unseal(env: Env, seal: Bytes, modulus: Bytes) -> Bytes {
        let seal = BigUint::from_bytes_be(&seal.to_alloc_vec());
        let modulus = BigUint::from_bytes_be(&modulus.to_alloc_vec());
        let opened = seal.modpow(&BigUint::from(65537u32), &modulus);
        Bytes::from_slice(&env, &opened.to_bytes_be())
    }

    /// Whether a secp256k1 key signed a digest.
    pub fn witnessed(key: Bytes, digest: BytesN<32>, signature: BytesN<64>) -> Result<bool, Error> {
        let key = VerifyingKey::from_sec1_bytes(&key.to_alloc_vec()).map_err(|_| Error::NotKey)?;
        let signature = Signature::from_slice(&signature.to_array());
        Ok(signature.is_ok_and(|s| key.verify_prehash(&digest.to_array(), &s).is_ok()))
    }
}

fn weigh(node: Node) -> u64 {
    match node.text().filter(|_| node.is_text()) {
        Some(text) => text.parse().unwrap_or(text.chars().count() as u64),
        None => node.children().map(weigh).sum(),
    }
}

fn keccak(bytes: &[u8]) -> [u8; 32] {
    Keccak256::digest(bytes).into()
}

fn shelf(env: &Env, owner: &Address) -> Vec<BytesN<32>> {
    let key = Key::Shelf(owner.clone());
    let shelf = env.storage().persistent().get(&key);
    shelf.unwrap_or_else(|| Vec::new(env))
}
