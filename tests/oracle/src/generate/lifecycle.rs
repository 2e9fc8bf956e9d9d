//! Uploads, creation with constructors, upgrades and executable references.

use super::{Maker, calls::invocation, functions::HostFn, ledger::*, values::*};
use crate::validator::encode;
use stellar_xdr::*;

impl Maker<'_> {
    /// The hash of code in the ledger that does nothing.
    pub fn idle_code(&mut self) -> Hash {
        let module = self.new_module();
        let wasm = self.seal(module);
        self.provide_code(&wasm)
    }

    fn reference_to(&mut self, hash: Hash) -> ContractExecutable {
        // The hash is in the tag, so that no two references share an entry.
        let tag = text(&hash.0[..self.dice.pick(&[4, 32])]);
        let executable_owner = self.any_address();
        let key = data_key(&executable_owner, ScVal::ExecutableTag(tag.clone()), Persistent);
        self.touch(&key, Access::Read);
        if !self.slip() {
            self.provide_data(&key, bytes(hash));
        }
        ContractExecutable::ExternalRef(ContractExecutableExternalRef { executable_owner, tag })
    }

    /// Puts code in the ledger, and returns its hash or a reference to that.
    pub fn executable_for(&mut self, wasm: &[u8]) -> ContractExecutable {
        let hash = self.provide_code(wasm);
        if self.dice.chance(10) { self.reference_to(hash) } else { ContractExecutable::Wasm(hash) }
    }

    /// Makes room for an upload. The ledger may have the code already.
    pub fn expect_upload(&mut self, wasm: &[u8]) -> Hash {
        if self.dice.chance(25) {
            self.provide_code(wasm);
        }
        let hash = sha256(wasm);
        self.touch(&code_key(&hash), Access::Write);
        hash
    }

    /// Code that is in the ledger, or that the current script uploads first.
    fn deployable(&mut self, module: usize, by_reference: bool) -> ContractExecutable {
        let wasm = self.seal(module);
        let hash = if !self.scripts.is_empty() && self.dice.chance(20) {
            self.call_with("upload_wasm", [bytes(&wasm)]);
            self.expect_upload(&wasm)
        } else {
            self.provide_code(&wasm)
        };
        if by_reference { self.reference_to(hash) } else { ContractExecutable::Wasm(hash) }
    }

    /// A contract to create, and a call that it then answers.
    pub fn creation(&mut self, with_arguments: bool, by_reference: bool) -> (CreateContractArgsV2, InvokeContractArgs) {
        let own = !self.scripts.is_empty() && self.dice.chance(40);
        let deployer = if own { self.current_contract() } else { self.signer() };
        let salt = Uint256(self.dice.array());
        let preimage = ContractIdPreimage::Address(ContractIdPreimageFromAddress { address: deployer.clone(), salt });
        let contract = self.contract_address(preimage.clone());
        self.touch(&instance_key(&contract), Access::Write);
        if self.slip() {
            self.provide_instance(&contract, ContractExecutable::StellarAsset);
        }

        let arguments = if with_arguments { self.arguments() } else { Vec::new() };
        let module = self.new_module();
        // What is authorised names the code's hash, which is known only when the constructor is written.
        let grant = self.enter_creation(&deployer);
        if (!arguments.is_empty() || self.dice.chance(60)) && !self.slip() {
            self.write_function(module, &invocation(&contract, "__constructor", arguments.clone()), true);
        }
        self.leave();
        let later = invocation(&contract, "later", Vec::new());
        self.write_function(module, &later, false);
        let executable = self.deployable(module, by_reference);
        let creation =
            CreateContractArgsV2 { contract_id_preimage: preimage, executable, constructor_args: list(arguments) };
        self.name_creation(grant, &creation);
        (creation, later)
    }

    /// The parameters that name an executable.
    fn executable_values(executable: ContractExecutable) -> Vec<ScVal> {
        match executable {
            ContractExecutable::Wasm(hash) => vec![bytes(hash)],
            ContractExecutable::ExternalRef(to) => vec![address(&to.executable_owner), ScVal::ExecutableTag(to.tag)],
            ContractExecutable::StellarAsset => Vec::new(),
        }
    }

    pub fn lifecycle_step(&mut self, function: &HostFn) {
        let name = function.name;
        let by_reference = name.contains("_ref");
        match name {
            "create_contract" | "create_contract_with_constructor" | "create_external_ref_contract" => {
                let with_arguments = name != "create_contract";
                let (creation, later) = self.creation(with_arguments, by_reference);
                let ContractIdPreimage::Address(from) = creation.contract_id_preimage else { unreachable!() };
                let mut values = vec![address(&from.address)];
                values.extend(Self::executable_values(creation.executable));
                values.push(bytes(from.salt));
                values.extend(with_arguments.then(|| vector(creation.constructor_args.to_vec())));
                self.call_with(name, values);
                self.emit_call(later, "call");
            }
            "update_current_contract_wasm" | "update_current_contract_executable_ref" => {
                let (contract, module) = (self.current_contract(), self.new_module());
                self.touch(&instance_key(&contract), Access::Write);
                // The first function of the old code, so that a repeated call finds the new one.
                self.write_function(module, &invocation(&contract, "f1", Vec::new()), false);
                let executable = self.deployable(module, by_reference);
                self.call_with(name, Self::executable_values(executable));
            }
            "upload_wasm" => {
                let wasm = self.random_code(25);
                self.expect_upload(&wasm);
                self.call_with(name, [bytes(wasm)]);
            }
            "create_asset_contract" => {
                let (asset, contract) = self.new_asset();
                self.call_with(name, [bytes(encode(&asset))]);
                let query = self.dice.pick(&["name", "symbol", "admin", "decimals"]);
                self.emit_call(invocation(&contract, query, Vec::new()), "try_call");
            }
            "get_asset_contract_id" => {
                let (asset, _) = self.new_asset();
                self.call_with(name, [bytes(encode(&asset))]);
            }
            "get_contract_id" => {
                let values = [address(&self.any_address()), bytes(self.dice.bytes(32))];
                self.call_with(name, values);
            }
            _ => _ = self.call_by_types(function),
        }
    }

    /// A transaction that creates a contract.
    pub fn creating_function(&mut self) -> HostFunction {
        let (first_version, by_reference) = (self.dice.chance(25), self.dice.chance(25));
        let mut creation = if self.dice.chance(25) {
            let contract_id_preimage = ContractIdPreimage::Asset(self.new_asset().0);
            let constructor_args = list(self.slip().then_some(ScVal::Void));
            CreateContractArgsV2 {
                contract_id_preimage,
                executable: ContractExecutable::StellarAsset,
                constructor_args,
            }
        } else {
            self.creation(!first_version, by_reference).0
        };
        if self.slip() {
            let deployer = ContractIdPreimageFromAddress { address: self.odd_address(), salt: Uint256([0; 32]) };
            match self.dice.below(4) {
                0 => creation.executable = ContractExecutable::StellarAsset,
                1 => creation.contract_id_preimage = ContractIdPreimage::Asset(Asset::Native),
                2 => creation.contract_id_preimage = ContractIdPreimage::Address(deployer),
                _ => creation.constructor_args = list([self.bad_value()]),
            }
        }
        let CreateContractArgsV2 { contract_id_preimage, executable, .. } = creation.clone();
        match first_version {
            true => HostFunction::CreateContract(CreateContractArgs { contract_id_preimage, executable }),
            false => HostFunction::CreateContractV2(creation),
        }
    }
}
