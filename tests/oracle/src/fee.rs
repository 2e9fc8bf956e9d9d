//! A case's resources, fee and rent, by the real host's fee functions.

use crate::{
    Result,
    case::Case,
    validator::{Validator, encode},
};
use serde_json::{Value, json};
use soroban_env_host::{e2e_invoke::extract_rent_changes, fees::*};
use std::collections::BTreeMap;
use stellar_xdr::LedgerKey;

/// Stroops, except for the denominators. An argument `NAME=N` replaces one.
const RATES: [(&str, i64); 11] = [
    ("instructions", 3),
    ("disk_read_entry", 781),
    ("write_entry", 1250),
    ("disk_read_1kb", 223),
    ("write_1kb", 437),
    ("historical_1kb", 2029),
    ("event_1kb", 2500),
    ("transaction_1kb", 203),
    ("rent_1kb", 1000),
    ("persistent_denominator", 1215),
    ("temporary_denominator", 2430),
];

fn read_rates(arguments: &[&str]) -> Result<(FeeConfiguration, RentFeeConfiguration)> {
    let mut rates = BTreeMap::from(RATES);
    for argument in arguments {
        let (name, value) = argument.split_once('=').ok_or("a rate is NAME=N")?;
        *rates.get_mut(name).ok_or(format!("the rates are {:?}", RATES.map(|rate| rate.0)))? = value.parse()?;
    }
    let resources = FeeConfiguration {
        fee_per_instruction_increment: rates["instructions"],
        fee_per_disk_read_entry: rates["disk_read_entry"],
        fee_per_write_entry: rates["write_entry"],
        fee_per_disk_read_1kb: rates["disk_read_1kb"],
        fee_per_write_1kb: rates["write_1kb"],
        fee_per_historical_1kb: rates["historical_1kb"],
        fee_per_contract_event_1kb: rates["event_1kb"],
        fee_per_transaction_size_1kb: rates["transaction_1kb"],
    };
    let rent = RentFeeConfiguration {
        fee_per_write_1kb: rates["write_1kb"],
        fee_per_rent_1kb: rates["rent_1kb"],
        fee_per_write_entry: rates["write_entry"],
        persistent_rent_rate_denominator: rates["persistent_denominator"],
        temporary_rent_rate_denominator: rates["temporary_denominator"],
    };
    Ok((resources, rent))
}

/// `used` prices what the run took, and `declared` what the envelope asks for. Both include events and rent.
pub fn fee(case: &Case, rates: &[&str]) -> Result<Value> {
    let (resource_rates, rent_rates) = read_rates(rates)?;
    let declared = &case.soroban_data()?.resources;
    let footprint = &declared.footprint;
    let validator = Validator::new(case)?;
    let run = validator.run(None);

    let mut used = TransactionResources {
        instructions: run.budget.get_cpu_insns_consumed()?.try_into()?,
        disk_read_entries: 0,
        write_entries: footprint.read_write.len() as u32,
        disk_read_bytes: 0,
        write_bytes: 0,
        contract_events_size_bytes: 0,
        transaction_size_bytes: encode(&case.envelope).len() as u32,
    };
    let keys = footprint.read_only.iter().chain(footprint.read_write.iter());
    for (index, (key, (entry, _))) in keys.zip(&validator.slots).enumerate() {
        let restored = validator.restored.iter().any(|&at| at as usize + footprint.read_only.len() == index);
        if restored || !matches!(key, LedgerKey::ContractData(_) | LedgerKey::ContractCode(_)) {
            used.disk_read_entries += 1;
            used.disk_read_bytes += entry.as_ref().map_or(0, Vec::len) as u32;
        }
    }
    let mut rent = 0;
    if let Ok(done) = &run.outcome {
        let written = done.ledger_changes.iter().flat_map(|change| &change.encoded_new_value);
        used.write_bytes = written.map(|entry| entry.len() as u32).sum();
        let emitted = done.encoded_contract_events.iter().chain(&done.encoded_invoke_result);
        used.contract_events_size_bytes = emitted.map(|bytes| bytes.len() as u32).sum();
        rent = compute_rent_fee(&extract_rent_changes(&done.ledger_changes), &rent_rates, case.state.sequence_number);
    }

    let price = |resources: &TransactionResources| {
        let (non_refundable, events) = compute_transaction_resource_fee(resources, &resource_rates);
        json!({"non_refundable": non_refundable, "events": events, "rent": rent, "total": non_refundable + events + rent})
    };
    Ok(json!({
        "resources": {
            "instructions": used.instructions,
            "disk_read_entries": used.disk_read_entries,
            "write_entries": used.write_entries,
            "disk_read_bytes": used.disk_read_bytes,
            "write_bytes": used.write_bytes,
            "contract_events_size_bytes": used.contract_events_size_bytes,
            "transaction_size_bytes": used.transaction_size_bytes,
        },
        "used": price(&used),
        "declared": price(&TransactionResources {
            instructions: declared.instructions,
            disk_read_bytes: declared.disk_read_bytes,
            write_bytes: declared.write_bytes,
            ..used
        }),
    }))
}
