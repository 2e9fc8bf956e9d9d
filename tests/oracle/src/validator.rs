//! Calls the real host as stellar-core does: enforcing mode, no diagnostics, all live code in the module cache.

use crate::{
    Result,
    case::{Case, Ceiling, MEMORY_LIMIT},
};
use soroban_env_host::{
    Host, HostError, LedgerInfo, ModuleCache, TraceHook,
    budget::Budget,
    e2e_invoke::{self, InvokeHostFunctionResult, TtlLedgerEntryMeta},
    storage::Storage,
};
use std::collections::BTreeMap;
use stellar_xdr::*;

pub const PROTOCOL: u32 = soroban_env_host::meta::INTERFACE_VERSION.protocol;
const SEED: [u8; 32] = [0; 32];

pub fn encode(value: &impl WriteXdr) -> Vec<u8> {
    value.to_xdr(Limits::none()).expect("writing to memory cannot fail")
}

/// A host whose every charge is nothing, for work that a validator does outside transactions.
pub fn free_host() -> Host {
    let budget = Budget::try_from_configs(u64::MAX, MEMORY_LIMIT.into(), Default::default(), Default::default());
    let host = Host::with_storage_and_budget(Storage::default(), budget.expect("no parameter is negative"));
    host.set_ledger_info(LedgerInfo { protocol_version: PROTOCOL, ..Default::default() }).expect("its own protocol");
    host
}

/// One footprint key's entry, as the host takes it.
pub type Slot = (Option<Vec<u8>>, Option<TtlLedgerEntryMeta>);

/// Everything that a validator has at hand before it calls the host.
pub struct Validator {
    pub ceiling: Ceiling,
    cpu_params: ContractCostParams,
    memory_params: ContractCostParams,
    function: Vec<u8>,
    resources: Vec<u8>,
    source: Vec<u8>,
    auth: Vec<Vec<u8>>,
    info: LedgerInfo,
    cache: ModuleCache,
    /// Indexes into the read-write keys.
    pub restored: Vec<u32>,
    /// The read-only keys' first.
    pub slots: Vec<Slot>,
}

pub struct Run {
    pub budget: Budget,
    pub outcome: std::result::Result<InvokeHostFunctionResult, HostError>,
}

impl Validator {
    pub fn new(case: &Case) -> Result<Self> {
        let (transaction, data, state) = (case.transaction()?, case.soroban_data()?, &case.state);
        let [Operation { source_account, body: OperationBody::InvokeHostFunction(operation) }] =
            &transaction.operations[..]
        else {
            return Err("the transaction is not one call of a host function".into());
        };
        let cpu_params = state.setting(|setting| match setting {
            ConfigSettingEntry::ContractCostParamsCpuInstructions(params) => Some(params.clone()),
            _ => None,
        });
        let memory_params = state.setting(|setting| match setting {
            ConfigSettingEntry::ContractCostParamsMemoryBytes(params) => Some(params.clone()),
            _ => None,
        });
        let mut validator = Self {
            ceiling: case.ceiling()?,
            cpu_params: cpu_params.ok_or("the state has no cost parameters for CPU")?,
            memory_params: memory_params.ok_or("the state has no cost parameters for memory")?,
            function: encode(&operation.host_function),
            resources: encode(&data.resources),
            source: encode(&source_account.as_ref().unwrap_or(&transaction.source_account).clone().account_id()),
            auth: operation.auth.iter().map(encode).collect(),
            info: LedgerInfo {
                protocol_version: state.protocol_version,
                sequence_number: state.sequence_number,
                timestamp: state.timestamp,
                network_id: state.network_id.0,
                base_reserve: state.base_reserve,
                min_temp_entry_ttl: state.min_temp_entry_ttl,
                min_persistent_entry_ttl: state.min_persistent_entry_ttl,
                max_entry_ttl: state.max_entry_ttl,
            },
            cache: ModuleCache::new(&free_host())?,
            restored: Vec::new(),
            slots: Vec::new(),
        };
        validator.load_footprint(case)?;
        Ok(validator)
    }

    fn load_footprint(&mut self, case: &Case) -> Result<()> {
        let data = case.soroban_data()?;
        let footprint = &data.resources.footprint;
        let to_restore = match &data.ext {
            SorobanTransactionDataExt::V0 => &[][..],
            SorobanTransactionDataExt::V1(ext) => &ext.archived_soroban_entries[..],
        };
        let ledger: BTreeMap<_, _> = case.state.ledger_entries.iter().map(|item| (item.entry.to_key(), item)).collect();
        let (budget, compiler, now) = (self.budget(), free_host(), self.info.sequence_number);

        let read_only = footprint.read_only.iter().map(|key| (key, None));
        let read_write = footprint.read_write.iter().zip((0u32..).map(Some));
        for (key, write_index) in read_only.chain(read_write) {
            let Some(item) = ledger.get(key) else {
                self.slots.push((None, None));
                continue;
            };
            let mut live_until = item.live_until;
            if live_until.is_some_and(|last| last < now) {
                if matches!(key, LedgerKey::ContractData(key) if key.durability == ContractDataDurability::Temporary) {
                    self.slots.push((None, None));
                    continue;
                }
                let index = write_index.filter(|index| to_restore.contains(index));
                self.restored.push(index.ok_or("an archived entry is not marked for restoring")?);
                live_until = self.info.min_live_until_ledger_checked(ContractDataDurability::Persistent);
            } else if let LedgerEntryData::ContractCode(code) = &item.entry.data {
                self.cache.parse_and_cache_module_simple(&compiler, self.info.protocol_version, &code.code)?;
            }
            let bytes = encode(&item.entry);
            let entry_size_for_rent = e2e_invoke::entry_size_for_rent(&budget, &item.entry, bytes.len() as u32)?;
            let ttl = live_until.map(|live_until_ledger| TtlLedgerEntryMeta { live_until_ledger, entry_size_for_rent });
            self.slots.push((Some(bytes), ttl));
        }
        Ok(())
    }

    fn budget(&self) -> Budget {
        let Ceiling { cpu, memory } = self.ceiling;
        Budget::try_from_configs(cpu.into(), memory.into(), self.cpu_params.clone(), self.memory_params.clone())
            .expect("no cost parameter is negative")
    }

    pub fn run(&self, hook: Option<TraceHook>) -> Run {
        let budget = self.budget();
        let outcome = e2e_invoke::invoke_host_function(
            &budget,
            false,
            &self.function[..],
            &self.resources[..],
            &self.restored,
            &self.source[..],
            self.auth.iter().map(Vec::as_slice),
            self.info.clone(),
            self.slots.iter().map(|(entry, ttl)| (entry.as_deref(), *ttl)),
            &SEED[..],
            &mut Vec::new(),
            hook,
            Some(self.cache.clone()),
        );
        let outcome = outcome.and_then(|done| match &done.encoded_invoke_result {
            Ok(_) => Ok(done),
            Err(error) => Err(error.clone()),
        });
        Run { budget, outcome }
    }
}
