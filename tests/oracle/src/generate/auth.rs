//! Authorisation. While the call tree is written, each `require_auth` adds a node to the tree that would satisfy it.
//! The trees then become signed entries or grants of an invoker, with a slip here and there.

use super::{Maker, accounts, calls::invocation, dice::List, functions::HostFn, ledger::*, script::Local, values::*};
use crate::validator::encode;
use stellar_xdr::*;

/// An index into `Plan::nodes`.
pub type Grant = usize;

struct Node {
    function: SorobanAuthorizedFunction,
    children: Vec<Grant>,
}

/// A call or a creation that will be in progress when the current step runs.
pub struct Frame {
    /// None for a creation.
    pub contract: Option<ScAddress>,
    call: InvokeContractArgs,
    /// What each address authorised here.
    matched: Vec<(ScAddress, Grant)>,
    /// What this contract must grant before its next call.
    to_grant: Vec<Grant>,
}

/// What a custom account's `__check_auth` expects.
#[derive(Clone)]
struct CustomAccount {
    address: ScAddress,
    key: Option<usize>,
    delegates: Vec<ScAddress>,
}

#[derive(Default)]
pub struct Plan {
    nodes: Vec<Node>,
    roots: Vec<(ScAddress, Grant)>,
    custom_accounts: Vec<CustomAccount>,
}

const MAX_ENTRIES: usize = 12;

fn executable_value(executable: &ContractExecutable) -> ScVal {
    match executable {
        ContractExecutable::Wasm(hash) => variant("Wasm", Some(bytes(hash))),
        ContractExecutable::StellarAsset => variant("StellarAsset", None),
        ContractExecutable::ExternalRef(to) => {
            let fields = [("owner", address(&to.executable_owner)), ("tag", ScVal::String(to.tag.clone()))];
            variant("ExternalRef", Some(record(fields)))
        }
    }
}

/// A tree as `authorize_as_curr_contract` takes it.
fn invoker_entry(tree: &SorobanAuthorizedInvocation) -> ScVal {
    let (preimage, executable, arguments) = match &tree.function {
        SorobanAuthorizedFunction::ContractFn(call) => {
            let context = record([
                ("args", vector(call.args.to_vec())),
                ("contract", address(&call.contract_address)),
                ("fn_name", ScVal::Symbol(call.function_name.clone())),
            ]);
            let children = vector(tree.sub_invocations.iter().map(invoker_entry));
            return variant("Contract", Some(record([("context", context), ("sub_invocations", children)])));
        }
        SorobanAuthorizedFunction::CreateContractHostFn(new) => {
            (&new.contract_id_preimage, &new.executable, Vec::new())
        }
        SorobanAuthorizedFunction::CreateContractV2HostFn(new) => {
            (&new.contract_id_preimage, &new.executable, new.constructor_args.to_vec())
        }
    };
    let salt = match preimage {
        ContractIdPreimage::Address(from) => ("salt", bytes(&from.salt)),
        ContractIdPreimage::Asset(_) => ("salt", ScVal::Void),
    };
    let executable = ("executable", executable_value(executable));
    if arguments.is_empty() {
        return variant("CreateContractHostFn", Some(record([executable, salt])));
    }
    variant("CreateContractWithCtorHostFn", Some(record([("constructor_args", vector(arguments)), executable, salt])))
}

impl Maker<'_> {
    pub fn enter(&mut self, call: &InvokeContractArgs) {
        let contract = Some(call.contract_address.clone());
        self.frames.push(Frame { contract, call: call.clone(), matched: Vec::new(), to_grant: Vec::new() });
    }

    /// Enters a creation that `deployer` must authorise, and that `name_creation` describes later.
    pub fn enter_creation(&mut self, deployer: &ScAddress) -> Grant {
        self.enter(&InvokeContractArgs::default());
        self.frames.last_mut().expect("just entered").contract = None;
        self.require(deployer, None)
    }

    pub fn name_creation(&mut self, grant: Grant, creation: &CreateContractArgsV2) {
        let CreateContractArgsV2 { contract_id_preimage, executable, constructor_args } = creation.clone();
        self.plan.nodes[grant].function = match constructor_args.is_empty() && self.dice.chance(40) {
            true => {
                SorobanAuthorizedFunction::CreateContractHostFn(CreateContractArgs { contract_id_preimage, executable })
            }
            false => SorobanAuthorizedFunction::CreateContractV2HostFn(creation.clone()),
        };
    }

    pub fn leave(&mut self) {
        self.frames.pop();
    }

    pub fn current_contract(&self) -> ScAddress {
        self.frames.iter().rev().find_map(|frame| frame.contract.clone()).expect("a contract is running")
    }

    /// Someone who can authorise: an account, a contract that is running, or a custom account.
    pub fn signer(&mut self) -> ScAddress {
        let running: Vec<_> = self.frames.iter().filter_map(|frame| frame.contract.clone()).collect();
        let earlier: Vec<_> = self.plan.roots.iter().map(|(address, _)| address.clone()).collect();
        match self.dice.below(20) {
            4..9 if !earlier.is_empty() => self.dice.pick(&earlier),
            9..14 if running.len() > 1 => self.dice.pick(&running[..running.len() - 1]),
            14..18 => {
                let index = self.idle_contract();
                self.contracts[index].address.clone()
            }
            18 if !running.is_empty() => self.current_contract(),
            _ => self.any_account(),
        }
    }

    /// Notes that the current frame asks `signer` to authorise it, with its own arguments or with others.
    pub fn require(&mut self, signer: &ScAddress, arguments: Option<Vec<ScVal>>) -> Grant {
        let (current, callers) = self.frames.split_last_mut().expect("a frame is open");
        let mut call = current.call.clone();
        call.args = arguments.map_or(call.args, list);
        let grant = self.plan.nodes.len();
        self.plan.nodes.push(Node { function: SorobanAuthorizedFunction::ContractFn(call), children: Vec::new() });

        // The direct invoker needs no tree.
        if callers.last().is_some_and(|caller| caller.contract.as_ref() == Some(signer)) {
            return grant;
        }
        let parent = callers.iter().rev().find_map(|frame| frame.matched.iter().rfind(|(who, _)| who == signer));
        if let Some(&(_, parent)) = parent {
            self.plan.nodes[parent].children.push(grant);
        } else if let Some(invoker) = callers.iter_mut().rfind(|frame| frame.contract.as_ref() == Some(signer)) {
            invoker.to_grant.push(grant);
        } else {
            self.plan.roots.push((signer.clone(), grant));
        }
        current.matched.push((signer.clone(), grant));
        grant
    }

    fn tree(&mut self, grant: Grant) -> SorobanAuthorizedInvocation {
        let mut function = self.plan.nodes[grant].function.clone();
        let mut children: Vec<_> =
            self.plan.nodes[grant].children.clone().into_iter().map(|at| self.tree(at)).collect();
        if self.slip() {
            match &mut function {
                SorobanAuthorizedFunction::ContractFn(call) => match self.dice.below(5) {
                    0 => call.contract_address = self.any_address(),
                    1 => call.contract_address = self.odd_address(),
                    2 => call.function_name = name(self.dice.pick(&["other", "another_function", "a b"])),
                    3 => call.args = list([self.bad_value()]),
                    _ => call.args = list(call.args.to_vec().into_iter().map(|argument| self.altered(argument))),
                },
                SorobanAuthorizedFunction::CreateContractHostFn(new) => {
                    new.executable = ContractExecutable::StellarAsset
                }
                SorobanAuthorizedFunction::CreateContractV2HostFn(new) => match self.dice.chance(50) {
                    true => new.contract_id_preimage = ContractIdPreimage::Asset(Asset::Native),
                    false => new.constructor_args = list(self.arguments()),
                },
            }
        }
        // Order among siblings is free, and so are branches that nothing uses.
        match self.dice.below(12) {
            9 => children.reverse(),
            10 => children.extend(children.first().cloned()),
            8 if self.dice.chance(40) => children.insert(0, self.spare_creation()),
            11 if self.slip() => _ = children.pop(),
            11 => children.insert(0, SorobanAuthorizedInvocation { function: function.clone(), ..Default::default() }),
            _ => {}
        }
        SorobanAuthorizedInvocation { function, sub_invocations: list(children) }
    }

    /// A creation that nothing asks for, and that the host may refuse to describe or to grant.
    fn spare_creation(&mut self) -> SorobanAuthorizedInvocation {
        let from = ContractIdPreimageFromAddress { address: self.any_address(), salt: Uint256([0; 32]) };
        let reference = ContractExecutableExternalRef { executable_owner: self.any_address(), tag: text("tag") };
        let creation = CreateContractArgsV2 {
            contract_id_preimage: match self.dice.chance(10) {
                true => ContractIdPreimage::Asset(Asset::Native),
                false => ContractIdPreimage::Address(from),
            },
            executable: match self.dice.below(10) {
                0..6 => ContractExecutable::Wasm(Hash([1; 32])),
                6..9 => ContractExecutable::ExternalRef(reference),
                _ => ContractExecutable::StellarAsset,
            },
            constructor_args: list(if self.dice.chance(10) { vec![self.bad_value()] } else { self.arguments() }),
        };
        let function = SorobanAuthorizedFunction::CreateContractV2HostFn(creation);
        SorobanAuthorizedInvocation { function, ..Default::default() }
    }

    /// Grants a chain of calls, to about the limit of depth. As a constant it would nest too deep, so a loop makes it.
    fn deep_grant(&mut self) {
        let function = SorobanAuthorizedFunction::ContractFn(invocation(&self.any_address(), "deep", Vec::new()));
        let leaf = self.constant(invoker_entry(&SorobanAuthorizedInvocation { function, ..Default::default() }));
        let (none, content, field) = (self.emit("vec_new", &[]), self.u32(1), self.constant(symbol("sub_invocations")));
        let (fields, depth) = (self.emit("vec_get", &[leaf, content]), self.dice.between(98, 102));
        let trees = self.iterate(none, depth, |maker, children, _| {
            let fields = maker.emit("map_put", &[fields, field, children]);
            let tree = maker.emit("vec_put", &[leaf, content, fields]);
            maker.emit("vec_push_back", &[none, tree])
        });
        self.call("authorize_as_curr_contract", &[trees]);
        self.hide_from(leaf);
    }

    /// Makes the current script grant what the call that it is about to make will need from it.
    pub fn emit_grants(&mut self) {
        let grants = self.frames.last_mut().map(|frame| std::mem::take(&mut frame.to_grant)).unwrap_or_default();
        if !grants.is_empty() && !self.slip() {
            let trees = vector(grants.into_iter().map(|grant| invoker_entry(&self.tree(grant))));
            self.call_with("authorize_as_curr_contract", [trees]);
        }
    }

    pub fn auth_step(&mut self, function: &HostFn) {
        match function.name {
            "require_auth" | "require_auth_for_args" => {
                let signer = self.signer();
                let arguments = (function.parameters.len() == 2).then(|| self.arguments());
                self.require(&signer, arguments.clone());
                self.call_with(function.name, [address(&signer)].into_iter().chain(arguments.map(vector)));
            }
            "authorize_as_curr_contract" if self.dice.chance(5) => self.deep_grant(),
            "authorize_as_curr_contract" => {
                // Grants that nothing may use. Those that are needed come from `emit_grants`.
                let trees: Vec<_> = (0..self.plan.nodes.len().min(3)).map(|grant| self.tree(grant)).collect();
                let spare = self.dice.chance(40).then(|| self.spare_creation());
                let mut trees = vector(trees.iter().chain(&spare).map(invoker_entry));
                if self.dice.chance(20) {
                    trees = self.altered(trees);
                }
                self.call_with(function.name, [trees]);
            }
            _ if self.dice.chance(10) => _ = self.call_by_types(function),
            _ => self.call_step(super::functions::named("call")),
        }
    }

    /// Gives a contract of scripts its `__check_auth`, the first time that it must sign.
    fn custom_account(&mut self, account: &ScAddress, depth: u32) -> Option<CustomAccount> {
        if let Some(known) = self.plan.custom_accounts.iter().find(|known| known.address == *account) {
            return Some(known.clone());
        }
        let module = self.contracts.iter().find(|contract| contract.address == *account)?.module;
        let key = self.dice.chance(40).then(|| self.dice.index(accounts::KEYS.len()));
        let (mut delegates, mut list) = (Vec::new(), List::new(if depth < 3 { 40 } else { 0 }, 3));
        while self.dice.again(&mut list) {
            let index = self.dice.chance(40).then(|| self.new_contract());
            delegates
                .push(index.map(|index| self.contracts[index].address.clone()).unwrap_or_else(|| self.any_account()));
        }
        delegates.sort();
        delegates.dedup();
        let custom = CustomAccount { address: account.clone(), key, delegates };
        self.plan.custom_accounts.push(custom.clone());
        if !self.slip() {
            self.write_check(module, &custom);
        }
        Some(custom)
    }

    fn write_check(&mut self, module: usize, custom: &CustomAccount) {
        let (payload, signature, contexts) = (Local(0), Local(1), Local(2));
        self.enter(&invocation(&custom.address, "__check_auth", Vec::new()));
        self.begin_script(module, vec!["BytesObject", "Val", "VecObject"]);
        if let Some(key) = custom.key {
            let key = self.constant(bytes(accounts::public_key(key)));
            self.call("verify_sig_ed25519", &[key, payload, signature]);
        }
        if self.dice.chance(50) {
            // An event shows what the check was given.
            let signers = self.call("get_delegated_signers_for_current_auth_check", &[]);
            let topics = self.emit("vec_push_back", &[signers, payload]);
            self.call("contract_event", &[topics, contexts]);
        }
        for delegate in custom.delegates.iter().rev() {
            for _ in 0..if self.slip() { 2 } else { 1 } {
                self.call_with("delegate_account_auth", [address(delegate)]);
            }
        }
        if self.dice.chance(40) {
            self.instance_steps();
        }
        if self.dice.chance(40) {
            self.steps();
        }
        self.end_script("__check_auth", true);
        self.leave();
    }

    /// A signer's signature, with those of its delegates.
    fn signature(&mut self, signer: &ScAddress, payload: &[u8], depth: u32) -> SorobanDelegateSignature {
        let (signature, mut delegates) = match (signer, self.custom_account(signer, depth)) {
            (ScAddress::Account(id), _) => (self.account_signature(id, payload), Vec::new()),
            (_, Some(CustomAccount { key: Some(key), delegates, .. })) => (accounts::sign(key, payload), delegates),
            (_, Some(custom)) => (self.value(), custom.delegates),
            _ => (ScVal::Void, Vec::new()),
        };
        if self.slip() {
            match self.dice.below(4) {
                0 => delegates.reverse(),
                1 => _ = delegates.pop(),
                2 => delegates.push(self.odd_address()),
                _ => delegates.push(self.any_account()),
            }
        }
        SorobanDelegateSignature {
            address: signer.clone(),
            signature: if self.slip() && self.dice.chance(30) { self.bad_value() } else { self.nearly(signature) },
            nested_delegates: list(delegates.iter().map(|delegate| self.signature(delegate, payload, depth + 1))),
        }
    }

    fn credentials(&mut self, signer: ScAddress, invocation: SorobanAuthorizedInvocation) -> SorobanCredentials {
        if signer == ScAddress::Account(accounts::account_id(0)) && !self.dice.chance(30) {
            return SorobanCredentials::SourceAccount;
        }
        let (now, longest) = (self.state.sequence_number, self.state.max_entry_ttl);
        let signature_expiration_ledger = match self.slip() {
            true => self.dice.pick(&[now - 1, now.saturating_add(longest), 0]),
            false => now.saturating_add(self.dice.pick(&[100, 0, longest - 1])),
        };
        let nonce = if self.slip() { 0 } else { (self.dice.bits() ^ self.footprint.len() as u64) as i64 };
        let nonce_key = data_key(&signer, ScVal::LedgerKeyNonce(ScNonceKey { nonce }), Temporary);
        self.touch(&nonce_key, Access::Write);
        if self.slip() {
            self.provide_data(&nonce_key, ScVal::Void);
        }

        let delegating = self.custom_account(&signer, 0).is_some_and(|custom| !custom.delegates.is_empty());
        let version = if delegating && !self.slip() { 2 } else { self.dice.below(3) };
        let network_id = self.state.network_id.clone();
        let preimage = if (version == 0) != self.slip() {
            let fields =
                HashIdPreimageSorobanAuthorization { network_id, nonce, signature_expiration_ledger, invocation };
            HashIdPreimage::SorobanAuthorization(fields)
        } else {
            HashIdPreimage::SorobanAuthorizationWithAddress(HashIdPreimageSorobanAuthorizationWithAddress {
                network_id,
                nonce,
                signature_expiration_ledger,
                address: signer.clone(),
                invocation,
            })
        };
        let SorobanDelegateSignature { address, signature, nested_delegates: mut delegates } =
            self.signature(&signer, &sha256(&encode(&preimage)).0, 0);
        if delegates.is_empty() && self.dice.chance(2) {
            // A chain of delegates that nothing uses, to about the limit of depth.
            for _ in 0..self.dice.between(97, 101) {
                let (address, signature) = (signer.clone(), ScVal::Void);
                delegates = list([SorobanDelegateSignature { address, signature, nested_delegates: delegates }]);
            }
        }
        let address = if self.slip() && self.dice.chance(30) { self.odd_address() } else { address };
        let address_credentials = SorobanAddressCredentials { address, nonce, signature_expiration_ledger, signature };
        match version {
            0 => SorobanCredentials::Address(address_credentials),
            1 => SorobanCredentials::AddressV2(address_credentials),
            _ => SorobanCredentials::AddressWithDelegates(SorobanAddressCredentialsWithDelegates {
                address_credentials,
                delegates,
            }),
        }
    }

    /// The transaction's entries. Writing a custom account's check can add more roots.
    pub fn auth_entries(&mut self) -> Vec<SorobanAuthorizationEntry> {
        let mut entries = Vec::new();
        for index in 0..MAX_ENTRIES {
            let Some((signer, grant)) = self.plan.roots.get(index).cloned() else { break };
            for _ in 0..if self.slip() { self.dice.pick(&[0, 2]) } else { 1 } {
                let root_invocation = self.tree(grant);
                let credentials = self.credentials(signer.clone(), root_invocation.clone());
                entries.push(SorobanAuthorizationEntry { credentials, root_invocation });
            }
        }
        if self.dice.chance(15) {
            entries.reverse();
        }
        entries
    }
}
