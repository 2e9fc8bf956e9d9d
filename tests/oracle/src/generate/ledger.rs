//! The ledger that the transaction runs on, and the footprint that it declares.
//!
//! The real host cannot record a footprint without features that change its charges. So each maker names the keys
//! that its step will touch, and puts there what the step should find.

use super::{Maker, dice::List, module::PROTOCOL, values::*};
use crate::{
    case::{Entry, State},
    validator::encode,
};
use rand::seq::SliceRandom;
use sha2::{Digest, Sha256};
use soroban_env_host::{
    DEFAULT_XDR_RW_LIMITS,
    vm::{ParsedModule, VersionedContractCodeCostInputs},
};
use stellar_xdr::*;

pub use ContractDataDurability::{Persistent, Temporary};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
}

pub fn sha256(content: &[u8]) -> Hash {
    Hash(Sha256::digest(content).into())
}

pub fn data_key(contract: &ScAddress, key: ScVal, durability: ContractDataDurability) -> LedgerKey {
    LedgerKey::ContractData(LedgerKeyContractData { contract: contract.clone(), key, durability })
}

pub fn instance_key(contract: &ScAddress) -> LedgerKey {
    data_key(contract, ScVal::LedgerKeyContractInstance, Persistent)
}

pub fn code_key(hash: &Hash) -> LedgerKey {
    LedgerKey::ContractCode(LedgerKeyContractCode { hash: hash.clone() })
}

/// A ledger with no entries yet.
pub fn empty_state(dice: &mut super::Dice) -> State {
    let max_entry_ttl = dice.pick(&[3_110_400, 3_110_400, 600_000, 5000]);
    let min_persistent_entry_ttl = dice.pick(&[4096, 120_960, 10]).min(max_entry_ttl);
    // Near the end of 32 bits an extension overflows, and then so does the life of a new entry.
    let left = max_entry_ttl + min_persistent_entry_ttl;
    let sequence_number = if dice.chance(2) { u32::MAX - dice.between(0, left) } else { dice.between(2, 1 << 26) };
    State {
        protocol_version: PROTOCOL,
        sequence_number,
        timestamp: dice.number(),
        network_id: Hash(dice.array()),
        base_reserve: dice.pick(&[5_000_000, 100, 0]),
        min_persistent_entry_ttl,
        min_temp_entry_ttl: dice.pick(&[16, 720, 1]),
        max_entry_ttl,
        ledger_entries: Vec::new(),
    }
}

impl Maker<'_> {
    /// Puts a key in the footprint, and returns whether it is new there.
    pub fn touch(&mut self, key: &LedgerKey, access: Access) -> bool {
        let known = self.footprint.get(key).copied();
        self.footprint.insert(key.clone(), access.max(known.unwrap_or(access)));
        known.is_none()
    }

    /// Puts an entry in the ledger, unless it has one under that key.
    pub fn provide(&mut self, data: LedgerEntryData) {
        self.entries.entry(data.to_key()).or_insert(data);
    }

    pub fn provide_data(&mut self, key: &LedgerKey, val: ScVal) {
        let LedgerKey::ContractData(LedgerKeyContractData { contract, key, durability }) = key.clone() else {
            panic!("not a key of contract data")
        };
        // A snapshot that was edited by hand can hold what no contract could have stored.
        let val = match self.slip() && self.dice.chance(30) {
            true if self.dice.chance(30) => self.bad_value(),
            true => self.altered(val),
            false => val,
        };
        let ext = ExtensionPoint::V0;
        self.provide(LedgerEntryData::ContractData(ContractDataEntry { ext, contract, key, durability, val }));
    }

    /// The counts of a module that a validator could put in its cache. It may still fail to link or to start.
    fn cost_inputs(&self, wasm: &[u8]) -> Option<ContractCodeCostInputs> {
        let size = VersionedContractCodeCostInputs::V0 { wasm_bytes: wasm.len() };
        ParsedModule::new_with_isolated_engine(&self.host, wasm, size).ok()?;
        ParsedModule::extract_refined_contract_cost_inputs(&self.host, wasm).ok()
    }

    /// Puts code in the ledger and the footprint, with today's cost inputs, older ones or none. Code that the network
    /// could not hold is left out.
    pub fn provide_code(&mut self, wasm: &[u8]) -> Hash {
        let hash = sha256(wasm);
        self.touch(&code_key(&hash), Access::Read);
        if let Some(mut cost_inputs) = self.cost_inputs(wasm).filter(|_| !self.slip()) {
            if self.dice.chance(15) {
                cost_inputs.n_data_segments /= 2;
                cost_inputs.n_data_segment_bytes /= 2;
                cost_inputs.n_instructions /= 2;
            }
            let ext = match self.dice.chance(12) {
                true => ContractCodeEntryExt::V0,
                false => ContractCodeEntryExt::V1(ContractCodeEntryV1 { ext: ExtensionPoint::V0, cost_inputs }),
            };
            let code = wasm.try_into().expect("no bound");
            self.provide(LedgerEntryData::ContractCode(ContractCodeEntry { ext, hash: hash.clone(), code }));
        }
        hash
    }

    /// Puts a contract in the ledger and the footprint, with the instance storage that its steps asked for.
    pub fn provide_instance(&mut self, contract: &ScAddress, executable: ContractExecutable) {
        let storage = self.instance_storage.remove(contract).map(entries);
        self.touch(&instance_key(contract), Access::Read);
        if !self.slip() {
            self.provide_data(
                &instance_key(contract),
                ScVal::ContractInstance(ScContractInstance { executable, storage }),
            );
        }
    }

    /// Adds the keys of a busy contract, which no step uses but every search passes: an enum's cases with an address
    /// or a number, as the SDK makes them.
    pub fn crowd(&mut self, contract: &ScAddress) {
        let (mut list, in_instance) = (List::new(96, 120), self.dice.chance(30));
        while self.dice.again(&mut list) {
            let content = self.dice.pick(&["AddressObject", "U32Val", "Val"]);
            let content = if content == "Val" { self.storage_key() } else { self.typed(content) };
            let key = variant(self.dice.pick(&["Balance", "ReserveData", "Positions"]), Some(content));
            let value = self.value();
            if in_instance {
                self.instance_storage.entry(contract.clone()).or_default().entry(key).or_insert(value);
            } else {
                let key = data_key(contract, key, self.dice.pick(&[Persistent, Temporary]));
                self.touch(&key, Access::Read);
                self.provide_data(&key, value);
            }
        }
    }

    pub fn contract_address(&self, contract_id_preimage: ContractIdPreimage) -> ScAddress {
        let network_id = self.state.network_id.clone();
        let preimage = HashIdPreimage::ContractId(HashIdPreimageContractId { network_id, contract_id_preimage });
        ScAddress::Contract(ContractId(sha256(&encode(&preimage))))
    }

    fn live_until(&mut self, expired: u64) -> u32 {
        let now = self.state.sequence_number;
        if self.dice.chance(expired) {
            return now - self.dice.between(1, 2);
        }
        let most = self.dice.pick(&[self.state.max_entry_ttl - 1, 2000, 20, 0]);
        now.saturating_add(self.dice.between(0, most))
    }

    /// Moves the entries to the state, with their lifetimes, and declares the footprint, where a slip leaves a key
    /// out or makes it read-only.
    pub fn declare(&mut self) -> (LedgerFootprint, SorobanTransactionDataExt) {
        let expired = self.dice.pick(&[0, 0, 0, 5, 40]);
        let mut archived = Vec::new();
        for (key, data) in std::mem::take(&mut self.entries) {
            let rented = matches!(key, LedgerKey::ContractData(_) | LedgerKey::ContractCode(_));
            let live_until = rented.then(|| self.live_until(expired));
            let temporary = matches!(&key, LedgerKey::ContractData(key) if key.durability == Temporary);
            // Marking an entry that is live is allowed, and does nothing.
            if !temporary && live_until.is_some_and(|last| last < self.state.sequence_number || self.dice.chance(1)) {
                archived.push(key);
            }
            let sponsoring_id = SponsorshipDescriptor(Some(super::accounts::account_id(0)));
            let ext = match !rented && self.dice.chance(10) {
                true => {
                    LedgerEntryExt::V1(LedgerEntryExtensionV1 { sponsoring_id, ext: LedgerEntryExtensionV1Ext::V0 })
                }
                false => LedgerEntryExt::V0,
            };
            let entry = LedgerEntry { last_modified_ledger_seq: self.dice.between(0, 1), data, ext };
            // The host could not have written one that nests deeper.
            if entry.to_xdr(DEFAULT_XDR_RW_LIMITS).is_ok() {
                self.state.ledger_entries.push(Entry { entry, live_until });
            }
        }

        let mut keys = Vec::from_iter(std::mem::take(&mut self.footprint));
        keys.shuffle(&mut self.dice.stream());
        let (mut read_only, mut read_write, mut marked) = (Vec::new(), Vec::new(), Vec::new());
        for (key, access) in keys {
            if archived.contains(&key) {
                marked.push(read_write.len() as u32);
                read_write.push(key);
            } else if self.slip() {
                read_only.extend((access == Access::Write && self.dice.chance(60)).then_some(key));
            } else if access == Access::Write || self.dice.chance(10) {
                read_write.push(key);
            } else {
                read_only.push(key);
            }
        }
        if self.slip() && self.dice.chance(30) {
            // A validator would not accept these, but the host has an answer for them.
            let unused = ScAddress::Contract(ContractId(Hash([9; 32])));
            let odd = match self.dice.chance(30) {
                true => vec![LedgerKey::Ttl(LedgerKeyTtl { key_hash: Hash([0; 32]) })],
                false => vec![data_key(&unused, self.bad_value(), Persistent); 2],
            };
            read_only.extend(odd);
        }
        let ext = match marked.is_empty() {
            true => SorobanTransactionDataExt::V0,
            false => SorobanTransactionDataExt::V1(SorobanResourcesExtV0 { archived_soroban_entries: list(marked) }),
        };
        (LedgerFootprint { read_only: list(read_only), read_write: list(read_write) }, ext)
    }
}
