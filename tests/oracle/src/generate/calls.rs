//! Contracts and the tree of calls between them. Each call site gets a callee that is written for it alone.

use super::{Maker, damage, dice::List, functions::HostFn, ledger::*, program, script::type_of, values::*};
use stellar_xdr::*;

const MAX_CONTRACTS: usize = 6;
const MAX_DEPTH: usize = 5;

/// A contract of the ledger that is made of scripts. Its module stays open until the transaction is complete.
#[derive(Clone)]
pub struct Contract {
    pub address: ScAddress,
    pub module: usize,
}

pub fn invocation(contract: &ScAddress, function: &str, arguments: Vec<ScVal>) -> InvokeContractArgs {
    InvokeContractArgs { contract_address: contract.clone(), function_name: name(function), args: list(arguments) }
}

impl Maker<'_> {
    /// Distinct for distinct numbers, and in no order.
    fn fresh_address(&mut self) -> ScAddress {
        self.addresses_made += 1;
        ScAddress::Contract(ContractId(sha256(&self.addresses_made.to_be_bytes())))
    }

    pub fn new_contract(&mut self) -> usize {
        let contract = Contract { address: self.fresh_address(), module: self.new_module() };
        self.contracts.push(contract);
        self.contracts.len() - 1
    }

    /// A contract of scripts. Only a slip re-enters one that is running.
    pub fn idle_contract(&mut self) -> usize {
        let reenters = self.slip();
        let running =
            |contract: &Contract| self.frames.iter().any(|frame| frame.contract.as_ref() == Some(&contract.address));
        let fitting: Vec<_> =
            (0..self.contracts.len()).filter(|&at| running(&self.contracts[at]) == reenters).collect();
        if fitting.is_empty() || (self.contracts.len() < MAX_CONTRACTS && self.dice.chance(30)) {
            return self.new_contract();
        }
        self.dice.pick(&fitting)
    }

    pub fn existing_contract(&mut self) -> ScAddress {
        match self.dice.below(8) {
            0..3 if !self.scripts.is_empty() => self.current_contract(),
            7 => self.some_asset().contract,
            _ => {
                let index = self.idle_contract();
                self.contracts[index].address.clone()
            }
        }
    }

    /// An account's or a contract's, with nothing added to the ledger for it.
    pub fn any_address(&mut self) -> ScAddress {
        match self.dice.below(5) {
            0 | 1 => self.any_account(),
            2 | 3 if !self.contracts.is_empty() => {
                self.contracts[self.dice.index(self.contracts.len())].address.clone()
            }
            _ => ScAddress::Contract(ContractId(Hash([self.dice.pick(&[0, 7, 255]); 32]))),
        }
    }

    pub fn arguments(&mut self) -> Vec<ScVal> {
        let (mut arguments, mut list) = (Vec::new(), List::new(45, 6));
        while self.dice.again(&mut list) {
            arguments.push(self.value());
        }
        arguments
    }

    /// Writes the function that `call` names into a module.
    pub fn write_function(&mut self, module: usize, call: &InvokeContractArgs, void: bool) {
        self.enter(call);
        self.begin_script(module, call.args.iter().map(type_of).collect());
        self.steps();
        self.end_script(&call.function_name.to_utf8_string_lossy(), void);
        self.leave();
    }

    /// A module of random WASM, which is sometimes damaged.
    pub fn random_code(&mut self, damaged_percent: u64) -> Vec<u8> {
        let module = if self.dice.chance(4) { program::recursion(self.dice) } else { program::module(self.dice) };
        if self.dice.chance(damaged_percent) { damage::damage(self.dice, module) } else { module.bytes() }
    }

    pub fn program_call(&mut self, damaged_percent: u64) -> InvokeContractArgs {
        let (contract, wasm) = (self.fresh_address(), self.random_code(damaged_percent));
        let executable = self.executable_for(&wasm);
        self.provide_instance(&contract, executable);
        invocation(&contract, program::ENTRY, vec![ScVal::Void])
    }

    pub fn script_call(&mut self) -> InvokeContractArgs {
        let index = self.idle_contract();
        let (contract, module) = (self.contracts[index].address.clone(), self.contracts[index].module);
        let function = self.modules[module].fresh_name(self.dice.chance(30));
        let call = invocation(&contract, &function, self.arguments());
        self.write_function(module, &call, false);
        call
    }

    /// A function that tries many single steps, each of which is likely to slip. One transaction then reaches many
    /// errors, though it shows only their charges and not their codes.
    pub fn volley_call(&mut self) -> InvokeContractArgs {
        let [caller, callee] = [self.new_contract(), self.new_contract()].map(|at| self.contracts[at].clone());
        let volley = invocation(&caller.address, "volley", Vec::new());
        self.enter(&volley);
        self.begin_script(caller.module, Vec::new());
        let mut list = List::new(94, 20);
        while self.dice.again(&mut list) {
            let function = self.modules[callee.module].fresh_name(false);
            let shot = invocation(&callee.address, &function, Vec::new());
            self.enter(&shot);
            self.begin_script(callee.module, Vec::new());
            self.mischief = self.dice.pick(&[50, 200]);
            self.step();
            self.mischief = 0;
            self.end_script(&function, false);
            self.leave();
            self.emit_call(shot, "try_call");
        }
        self.end_script("volley", false);
        self.leave();
        self.cpu_limit = self.cpu_limit.max(50_000_000);
        volley
    }

    /// A custom account that authorises a call of itself, as a wallet does to change its signers. Its check is the one
    /// re-entry that the host allows, and both frames use the instance's storage.
    pub fn wallet_call(&mut self) -> InvokeContractArgs {
        let index = self.new_contract();
        let Contract { address: wallet, module } = self.contracts[index].clone();
        let call = invocation(&wallet, "add_signer", Vec::new());
        self.enter(&call);
        self.begin_script(module, Vec::new());
        self.instance_steps();
        self.require(&wallet, None);
        self.call_with("require_auth", [address(&wallet)]);
        self.instance_steps();
        self.end_script("add_signer", false);
        self.leave();
        call
    }

    /// A chain of contracts, each calling the next, to about the limit on frames.
    pub fn chain_call(&mut self) -> InvokeContractArgs {
        let module = self.new_module();
        self.begin_script(module, vec!["VecObject"]);
        let rest = super::script::Local(0);
        let (next, function) = (self.emit("vec_back", &[rest]), self.constant(symbol("next")));
        let (rest, empty) = (self.emit("vec_pop_back", &[rest]), self.emit("vec_new", &[]));
        let arguments = self.emit("vec_push_back", &[empty, rest]);
        let kind = self.dice.pick(&["call", "try_call"]);
        self.call(kind, &[next, function, arguments]);
        self.end_script("next", false);
        let wasm = self.seal(module);
        let executable = ContractExecutable::Wasm(self.provide_code(&wasm));

        let chain: Vec<_> = (0..self.dice.between(98, 101)).map(|_| self.fresh_address()).collect();
        let instance = ScVal::ContractInstance(ScContractInstance { executable, storage: None });
        for contract in &chain {
            self.touch(&instance_key(contract), Access::Read);
            self.provide_data(&instance_key(contract), instance.clone());
        }
        self.cpu_limit = 400_000_000;
        invocation(&chain[0], "next", vec![vector(chain[1..].iter().map(address))])
    }

    /// `call`, or after a slip one of another contract, name or number of arguments.
    pub fn misdirected(&mut self, mut call: InvokeContractArgs) -> InvokeContractArgs {
        if self.slip() {
            match self.dice.below(6) {
                0 => call.contract_address = self.any_address(),
                1 => call.contract_address = self.odd_address(),
                2 => call.function_name = name(self.dice.pick(&["absent", "__check_auth", "__x", "memory", "a b", ""])),
                3 => call.args = list(call.args.iter().skip(1).cloned()),
                4 => call.args = list(call.args.iter().cloned().chain(vec![ScVal::Void; self.dice.pick(&[1, 40])])),
                _ => call.args = list([self.bad_value()].into_iter().chain(call.args.iter().skip(1).cloned())),
            }
        }
        call
    }

    /// Makes the current script call a contract.
    pub fn emit_call(&mut self, call: InvokeContractArgs, kind: &str) {
        self.emit_grants();
        let InvokeContractArgs { contract_address, function_name, args } = self.misdirected(call);
        self.call_with(kind, [address(&contract_address), ScVal::Symbol(function_name), vector(args.to_vec())]);
    }

    pub fn call_step(&mut self, function: &HostFn) {
        if self.frames.len() >= MAX_DEPTH {
            return;
        }
        // What `try_call` runs may fail often, and the transaction still goes on.
        let mischief = self.mischief;
        if function.name == "try_call" && self.dice.chance(50) {
            self.mischief = 100;
        }
        let call = match self.dice.below(12) {
            0..10 => self.script_call(),
            10 => self.program_call(5),
            _ => self.asset_call(),
        };
        self.mischief = mischief;
        self.emit_call(call.clone(), function.name);
        if self.dice.chance(10) {
            self.emit_call(call, "try_call");
        }
    }

    /// Puts the contracts of scripts in the ledger.
    pub fn install_contracts(&mut self) {
        let mut installed = 0;
        while let Some(Contract { address, module }) = self.contracts.get(installed) {
            let (address, module) = (address.clone(), *module);
            let wasm = self.seal(module);
            let executable = self.executable_for(&wasm);
            if self.dice.chance(3) {
                self.crowd(&address);
            }
            self.provide_instance(&address, executable);
            installed += 1;
        }
    }
}
