//! Steps on contract data in the three durabilities, and on lifetimes.

use super::{Maker, dice::List, functions::HostFn, ledger::*, script::Local, values::*};
use soroban_env_host::StorageType;
use stellar_xdr::ScVal;

impl Maker<'_> {
    pub fn storage_step(&mut self, function: &HostFn) {
        let name = function.name;
        if !name.contains("contract_data") {
            return self.instance_ttl_step(function);
        }
        let kinds = [StorageType::Persistent, StorageType::Temporary, StorageType::Instance];
        let extends = name.starts_with("extend");
        let choices = if extends && !self.slip() { 2 } else { 3 };
        let kind = self.dice.pick(&kinds[..choices]);
        let writes = name.starts_with("put") || name.starts_with("del");
        let must_exist = (extends || name.starts_with("get")) && !self.slip();
        let key = self.stored_key(kind, if writes { Access::Write } else { Access::Read }, must_exist);

        let mut arguments = vec![self.constant(key.clone())];
        if name.starts_with("put") {
            let value = match key {
                ScVal::ExecutableTag(_) if !self.slip() => {
                    let hash = bytes(self.idle_code());
                    let hash = self.nearly(hash);
                    self.constant(hash)
                }
                _ if self.dice.chance(2) => {
                    let (depth, maps) = (self.dice.between(95, 101), self.dice.chance(50));
                    let deep = self.deep_value(depth, maps);
                    self.hide_from(deep);
                    deep
                }
                _ => self.of_type("Val"),
            };
            arguments.push(value);
        }
        let kind = if self.slip() { self.dice.pick(&[3, 1 << 32, u64::MAX]) } else { kind as u64 };
        arguments.push(self.raw(kind));
        if extends {
            arguments.extend(self.extension(name.ends_with("v2")));
        }
        self.call(name, &arguments);
    }

    /// Reads and writes one key of the instance's storage, in any order.
    pub fn instance_steps(&mut self) {
        let (contract, key) = (self.current_contract(), symbol("signers"));
        self.touch(&instance_key(&contract), Access::Write);
        self.instance_storage.entry(contract).or_default().insert(key.clone(), ScVal::Void);
        let mut list = List::new(60, 3);
        while self.dice.again(&mut list) {
            let (key, kind) = (self.constant(key.clone()), self.raw(StorageType::Instance as u64));
            match self.dice.chance(50).then(|| self.of_type("Val")) {
                Some(value) => self.call("put_contract_data", &[key, value, kind]),
                None => self.call("get_contract_data", &[key, kind]),
            };
        }
    }

    /// A key of the current contract, often one that another step used. It is in the footprint, and maybe in the ledger.
    fn stored_key(&mut self, kind: StorageType, access: Access, must_exist: bool) -> ScVal {
        let key = match self.dice.below(20) {
            0..10 if !self.storage_keys.is_empty() => self.dice.pick(&self.storage_keys),
            19 => self.typed("ExecutableTagObject"),
            18 if self.slip() => return vector([self.typed("MuxedAddressObject")]),
            18 if self.slip() => return self.value(),
            17 if self.slip() => self.buried(ScVal::Void),
            _ => self.storage_key(),
        };
        self.storage_keys.push(key.clone());
        let contract = self.current_contract();
        let is_tag = matches!(key, ScVal::ExecutableTag(_));
        let value =
            (must_exist || self.dice.chance(50)).then(|| if is_tag { bytes(self.idle_code()) } else { self.value() });
        if kind == StorageType::Instance {
            self.touch(&instance_key(&contract), access);
            let storage = self.instance_storage.entry(contract).or_default();
            storage.extend(value.filter(|_| !is_tag).map(|value| (key.clone(), value)));
        } else {
            let entry =
                data_key(&contract, key.clone(), if kind == StorageType::Temporary { Temporary } else { Persistent });
            self.touch(&entry, access);
            value.into_iter().for_each(|value| self.provide_data(&entry, value));
        }
        key
    }

    fn ledgers(&mut self) -> u32 {
        let most = self.state.max_entry_ttl;
        match self.dice.below(12) {
            0..4 => self.dice.between(0, 30),
            4..7 => self.dice.between(0, 3000),
            7..10 => self.dice.between(0, most - 1),
            10 => most + 1 - self.dice.between(0, 3),
            _ => u32::MAX - self.dice.pick(&[0, self.state.sequence_number]),
        }
    }

    /// The threshold and the target; or in the second version the target, the least and the most extension.
    fn extension(&mut self, second_version: bool) -> Vec<Local> {
        let mut range = [self.ledgers(), self.ledgers()];
        if !self.slip() {
            range.sort();
        }
        let target = second_version.then(|| self.ledgers());
        target.into_iter().chain(range).map(|ledgers| self.u32(ledgers)).collect()
    }

    fn instance_ttl_step(&mut self, function: &HostFn) {
        let mut arguments = Vec::new();
        if function.parameters[0].1 == "AddressObject" {
            let contract = if self.slip() { self.any_address() } else { self.existing_contract() };
            self.touch(&instance_key(&contract), Access::Read);
            arguments.push(self.constant(address(&contract)));
        }
        let second_version = function.name.ends_with("v2");
        if second_version {
            let scope = if self.slip() { 3 } else { self.dice.below(3) };
            arguments.push(self.raw(scope));
        }
        arguments.extend(self.extension(second_version));
        self.call(function.name, &arguments);
    }
}
