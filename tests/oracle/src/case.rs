//! A case: one transaction and the ledger that it runs on, as the files `tx.b64` and `state.json.gz`.

use crate::Result;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use std::{fs, io::Read, io::Write, path::Path};
use stellar_xdr::*;

/// The network's, for a state that does not name its own.
pub const MEMORY_LIMIT: u32 = 41_943_040;

/// The limits of a run's budget.
#[derive(Clone, Copy)]
pub struct Ceiling {
    pub cpu: u32,
    pub memory: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub entry: LedgerEntry,
    pub live_until: Option<u32>,
}

/// A ledger snapshot, in the SDK's format.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub protocol_version: u32,
    pub sequence_number: u32,
    pub timestamp: u64,
    pub network_id: Hash,
    pub base_reserve: u32,
    pub min_persistent_entry_ttl: u32,
    pub min_temp_entry_ttl: u32,
    pub max_entry_ttl: u32,
    pub ledger_entries: Vec<Entry>,
}

impl State {
    /// The first setting that `pick` accepts.
    pub fn setting<T>(&self, pick: impl Fn(&ConfigSettingEntry) -> Option<T>) -> Option<T> {
        self.ledger_entries.iter().find_map(|item| match &item.entry.data {
            LedgerEntryData::ConfigSetting(setting) => pick(setting),
            _ => None,
        })
    }

    /// Adds a setting, or replaces the one of its kind.
    pub fn set(&mut self, setting: ConfigSettingEntry) {
        let data = LedgerEntryData::ConfigSetting(setting);
        let key = data.to_key();
        self.ledger_entries.retain(|item| item.entry.to_key() != key);
        let entry = LedgerEntry { last_modified_ledger_seq: 0, data, ext: LedgerEntryExt::V0 };
        self.ledger_entries.push(Entry { entry, live_until: None });
    }
}

#[derive(Clone)]
pub struct Case {
    pub envelope: TransactionEnvelope,
    pub state: State,
}

impl Case {
    pub fn load(folder: &Path) -> Result<Self> {
        let read = |name| fs::read(folder.join(name)).map_err(|error| format!("{name}: {error}"));
        let envelope = TransactionEnvelope::from_xdr_base64(read("tx.b64")?.trim_ascii(), Limits::none())?;
        let mut text = String::new();
        GzDecoder::new(&read("state.json.gz")?[..]).read_to_string(&mut text)?;
        let mut reader = serde_json::Deserializer::from_str(&text);
        reader.disable_recursion_limit();
        Ok(Self { envelope, state: State::deserialize(&mut reader)? })
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        fs::write(folder.join("tx.b64"), self.envelope.to_xdr_base64(Limits::none())? + "\n")?;
        let mut writer = GzEncoder::new(Vec::new(), Compression::best());
        writer.write_all(&serde_json::to_vec(&self.state)?)?;
        Ok(fs::write(folder.join("state.json.gz"), writer.finish()?)?)
    }

    pub fn transaction(&self) -> Result<&Transaction> {
        match &self.envelope {
            TransactionEnvelope::Tx(envelope) => Ok(&envelope.tx),
            TransactionEnvelope::TxFeeBump(envelope) => {
                let FeeBumpTransactionInnerTx::Tx(inner) = &envelope.tx.inner_tx;
                Ok(&inner.tx)
            }
            TransactionEnvelope::TxV0(_) => Err("the transaction predates Soroban".into()),
        }
    }

    pub fn soroban_data(&self) -> Result<&SorobanTransactionData> {
        match &self.transaction()?.ext {
            TransactionExt::V1(data) => Ok(data),
            TransactionExt::V0 => Err("the transaction has no Soroban data".into()),
        }
    }

    pub fn ceiling(&self) -> Result<Ceiling> {
        let memory = self.state.setting(|setting| match setting {
            ConfigSettingEntry::ContractComputeV0(compute) => Some(compute.tx_memory_limit),
            _ => None,
        });
        Ok(Ceiling { cpu: self.soroban_data()?.resources.instructions, memory: memory.unwrap_or(MEMORY_LIMIT) })
    }

    pub fn under(mut self, ceiling: Ceiling) -> Self {
        let transaction = match &mut self.envelope {
            TransactionEnvelope::Tx(envelope) => &mut envelope.tx,
            TransactionEnvelope::TxFeeBump(envelope) => {
                let FeeBumpTransactionInnerTx::Tx(inner) = &mut envelope.tx.inner_tx;
                &mut inner.tx
            }
            TransactionEnvelope::TxV0(_) => return self,
        };
        if let TransactionExt::V1(data) = &mut transaction.ext {
            data.resources.instructions = ceiling.cpu;
        }
        self.state.set(ConfigSettingEntry::ContractComputeV0(ConfigSettingContractComputeV0 {
            ledger_max_instructions: u32::MAX.into(),
            tx_max_instructions: u32::MAX.into(),
            fee_rate_per_instructions_increment: 7,
            tx_memory_limit: ceiling.memory,
        }));
        self
    }
}
