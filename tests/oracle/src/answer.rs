//! What a host made of a case, in the form of `expected.json`, and how two answers differ.

use crate::validator::Run;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use stellar_xdr::{ContractCostType, ScError};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub iterations: u64,
    pub inputs: Option<u64>,
    pub cpu: u64,
    pub mem: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Write {
    key_xdr: String,
    entry_xdr: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ttl {
    key_xdr: String,
    live_until: u32,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub ok: bool,
    pub result_xdr: Option<String>,
    pub error: Value,
    pub cpu: u64,
    pub mem: u64,
    pub cost_types: BTreeMap<String, Figures>,
    pub events_xdr: Vec<String>,
    pub writes: Vec<Write>,
    pub ttls: Vec<Ttl>,
}

fn base64(bytes: &Vec<u8>) -> String {
    BASE64_STANDARD.encode(bytes)
}

fn describe(error: soroban_env_host::Error) -> Value {
    use ScError::*;
    match ScError::try_from(error) {
        Ok(Contract(code)) => json!({"type": "Contract", "code": code}),
        Ok(
            error @ (WasmVm(code) | Context(code) | Storage(code) | Object(code) | Crypto(code) | Events(code)
            | Budget(code) | Value(code) | Auth(code)),
        ) => json!({"type": error.name(), "code": code.name()}),
        Err(_) => json!({"type": "Unknown", "code": error.get_code()}),
    }
}

impl Answer {
    pub fn of(run: &Run) -> Self {
        let budget = &run.budget;
        let mut answer = Self {
            cpu: budget.get_cpu_insns_consumed().expect("the run is over"),
            mem: budget.get_mem_bytes_consumed().expect("the run is over"),
            ..Self::default()
        };
        for kind in ContractCostType::variants() {
            let tracker = budget.get_tracker(kind).expect("the run is over");
            if tracker.iterations > 0 {
                let figures = Figures {
                    iterations: tracker.iterations,
                    inputs: tracker.inputs,
                    cpu: tracker.cpu,
                    mem: tracker.mem,
                };
                answer.cost_types.insert(kind.name().into(), figures);
            }
        }
        let done = match &run.outcome {
            Ok(done) => done,
            Err(error) => return Self { error: describe(error.error), ..answer },
        };
        answer.ok = true;
        answer.result_xdr = done.encoded_invoke_result.as_ref().ok().map(base64);
        answer.events_xdr = done.encoded_contract_events.iter().map(base64).collect();
        for change in &done.ledger_changes {
            let key_xdr = base64(&change.encoded_key);
            if let Some(ttl) = &change.ttl_change
                && ttl.new_live_until_ledger > ttl.old_live_until_ledger
            {
                answer.ttls.push(Ttl { key_xdr: key_xdr.clone(), live_until: ttl.new_live_until_ledger });
            }
            if !change.read_only {
                answer.writes.push(Write { key_xdr, entry_xdr: change.encoded_new_value.as_ref().map(base64) });
            }
        }
        answer.sorted()
    }

    pub fn sorted(mut self) -> Self {
        self.writes.sort();
        self.ttls.sort();
        self
    }

    /// The text of `expected.json`: a line for each key.
    pub fn to_text(&self) -> String {
        let Value::Object(keys) = json!(self) else { unreachable!("a struct is an object") };
        let lines: Vec<_> = keys.iter().map(|(key, value)| format!("  \"{key}\": {value}")).collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }

    /// A line for each figure or text in which `ours` is not this answer.
    pub fn differences(&self, ours: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        compare("", &json!(self), &json!(ours), &mut lines);
        lines
    }
}

fn compare(path: &str, real: &Value, ours: &Value, lines: &mut Vec<String>) {
    match (real, ours) {
        _ if real == ours => {}
        (Value::Object(left), Value::Object(right)) if path.is_empty() || path == ".cost_types" => {
            for key in left.keys().chain(right.keys()).collect::<BTreeSet<_>>() {
                compare(&format!("{path}.{key}"), &real[key], &ours[key], lines);
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for index in 0..left.len() {
                compare(&format!("{path}[{index}]"), &real[index], &ours[index], lines);
            }
        }
        _ => lines.push(format!("{}: real {:.400}, ours {:.400}", &path[1..], real.to_string(), ours.to_string())),
    }
}
