//! Makes a random transaction, and the ledger that it needs, from dice.
//!
//! The first error ends a run, so the makers aim at valid steps and go wrong only by a `slip`, whose rate differs from
//! one transaction to the next. To cover a new host function, give it a case in the maker of its topic.

mod accounts;
mod addresses;
mod asset;
mod auth;
mod calls;
mod crypto;
mod curves;
mod damage;
mod dice;
mod functions;
mod ledger;
mod lifecycle;
mod module;
mod objects;
mod prices;
mod program;
mod script;
mod storage;
mod values;

use crate::{
    case::{Case, State},
    validator::free_host,
};
pub use dice::Dice;
use dice::List;
pub use functions::HOST_FUNCTIONS;
use functions::HostFn;
use soroban_env_host::Host;
use std::collections::BTreeMap;
use stellar_xdr::*;
use values::list;

/// Which host functions a topic has, and the maker of a step that calls one.
type Topic = (fn(&HostFn) -> bool, fn(&mut Maker, &HostFn));

fn is_storage(function: &HostFn) -> bool {
    function.name.contains("contract_data") || function.name.contains("ttl")
}

/// Those with the most to cover are here twice.
const TOPICS: [Topic; 16] = [
    (|function| function.module == "vec", |maker, function| maker.vec_step(function)),
    (|function| function.module == "map", |maker, function| maker.map_step(function)),
    (|function| function.module == "buf", |maker, function| maker.buf_step(function)),
    (|function| function.module == "int", |maker, function| maker.int_step(function)),
    (|function| function.module == "int", |maker, function| maker.int_step(function)),
    (|function| function.module == "context", |maker, function| maker.context_step(function)),
    (|function| function.module == "prng", |maker, function| maker.prng_step(function)),
    (|function| function.module == "test", |maker, function| maker.test_step(function)),
    (|function| function.module == "crypto", |maker, function| maker.crypto_step(function)),
    (is_storage, |maker, function| maker.storage_step(function)),
    (is_storage, |maker, function| maker.storage_step(function)),
    (|function| function.module == "ledger" && !is_storage(function), |maker, function| maker.lifecycle_step(function)),
    (|function| function.name.contains("auth"), |maker, function| maker.auth_step(function)),
    (
        |function| function.module == "address" && !function.name.contains("auth"),
        |maker, function| maker.address_step(function),
    ),
    (|function| function.module == "call", |maker, function| maker.asset_step(function)),
    (|function| function.module == "call", |maker, function| maker.call_step(function)),
];

/// One transaction in the making. Each file of this folder adds the methods of its topic.
struct Maker<'a> {
    dice: &'a mut Dice,
    /// Per mille of a slip.
    mischief: u64,
    /// The topics that most steps come from.
    theme: Vec<Topic>,
    steps_left: usize,
    /// A maker of dear steps raises it.
    cpu_limit: u32,
    /// Makes small values, and counts modules.
    host: Host,

    state: State,
    entries: BTreeMap<LedgerKey, LedgerEntryData>,
    footprint: BTreeMap<LedgerKey, ledger::Access>,
    instance_storage: BTreeMap<ScAddress, BTreeMap<ScVal, ScVal>>,
    storage_keys: Vec<ScVal>,
    tokens: Vec<asset::Token>,

    addresses_made: u32,
    contracts: Vec<calls::Contract>,
    modules: Vec<script::Scripts>,
    /// The functions being written, and the calls that will be in progress. The innermost is last.
    scripts: Vec<script::Script>,
    frames: Vec<auth::Frame>,
    plan: auth::Plan,
}

impl Maker<'_> {
    /// Whether to get this one thing wrong.
    fn slip(&mut self) -> bool {
        self.dice.per_mille(self.mischief)
    }

    /// Adds steps to the function that is being written.
    fn steps(&mut self) {
        let mut list = List::new(if self.scripts.len() == 1 { 90 } else { 70 }, 30);
        while self.steps_left > 0 && self.dice.again(&mut list) {
            self.steps_left -= 1;
            self.step();
        }
    }

    fn step(&mut self) {
        let (has, step) = if self.dice.chance(10) { self.dice.pick(&TOPICS) } else { self.dice.pick(&self.theme) };
        let function = self.dice.pick(&HOST_FUNCTIONS.iter().filter(|function| has(function)).collect::<Vec<_>>());
        step(self, function);
    }

    fn host_function(&mut self) -> HostFunction {
        let call = match self.dice.below(1000) {
            0..540 => self.script_call(),
            540..560 => self.wallet_call(),
            560..680 => self.volley_call(),
            680..760 => self.asset_call(),
            760..860 => self.program_call(0),
            860..890 => self.program_call(100),
            890..891 => self.chain_call(),
            891..930 => return self.creating_function(),
            _ => {
                let wasm = self.random_code(90);
                self.expect_upload(&wasm);
                return HostFunction::UploadContractWasm(wasm.try_into().expect("no bound"));
            }
        };
        HostFunction::InvokeContract(self.misdirected(call))
    }

    /// The source account is named by the transaction or by its operation, plain or muxed, inside a fee bump or not.
    fn envelope(&mut self, operation: InvokeHostFunctionOp, data: SorobanTransactionData) -> TransactionEnvelope {
        let (ed25519, other) = (accounts::public_key(0), MuxedAccount::Ed25519(accounts::public_key(1)));
        let source = match self.dice.chance(10) {
            true => MuxedAccount::MuxedEd25519(MuxedAccountMed25519 { id: 5, ed25519 }),
            false => MuxedAccount::Ed25519(ed25519),
        };
        let (source_account, own) = if self.dice.chance(10) { (other.clone(), Some(source)) } else { (source, None) };
        let operations = list([Operation { source_account: own, body: OperationBody::InvokeHostFunction(operation) }]);
        let tx =
            Transaction { source_account, fee: 100, operations, ext: TransactionExt::V1(data), ..Default::default() };
        let envelope = TransactionV1Envelope { tx, signatures: VecM::default() };
        if !self.dice.chance(5) {
            return TransactionEnvelope::Tx(envelope);
        }
        let tx = FeeBumpTransaction {
            fee_source: other,
            fee: 200,
            inner_tx: FeeBumpTransactionInnerTx::Tx(envelope),
            ..Default::default()
        };
        TransactionEnvelope::TxFeeBump(FeeBumpTransactionEnvelope { tx, signatures: VecM::default() })
    }
}

/// One of the cases, under other cost parameters.
pub fn repriced(dice: &mut Dice, cases: &[Case]) -> Case {
    let mut case = cases[dice.index(cases.len())].clone();
    prices::settings(dice).into_iter().for_each(|setting| case.state.set(setting));
    case
}

pub fn case(dice: &mut Dice) -> Case {
    let settings = prices::settings(dice);
    let mut maker = Maker {
        mischief: dice.pick(&[0, 0, 4, 15, 50]),
        theme: (0..dice.between(1, 3)).map(|_| dice.pick(&TOPICS)).collect(),
        steps_left: 40,
        cpu_limit: 25_000_000,
        host: free_host(),
        state: ledger::empty_state(dice),
        entries: BTreeMap::new(),
        footprint: BTreeMap::new(),
        instance_storage: BTreeMap::new(),
        storage_keys: Vec::new(),
        tokens: Vec::new(),
        addresses_made: 0,
        contracts: Vec::new(),
        modules: Vec::new(),
        scripts: Vec::new(),
        frames: Vec::new(),
        plan: auth::Plan::default(),
        dice,
    };
    if maker.dice.chance(35) {
        maker.theme.extend(TOPICS.last());
    }
    let host_function = maker.host_function();
    let auth = list(maker.auth_entries());
    maker.install_contracts();
    let (footprint, ext) = maker.declare();
    let resources =
        SorobanResources { footprint, instructions: maker.cpu_limit, disk_read_bytes: 200_000, write_bytes: 132_096 };
    let data = SorobanTransactionData { ext, resources, resource_fee: 0 };
    let envelope = maker.envelope(InvokeHostFunctionOp { host_function, auth }, data);
    settings.into_iter().for_each(|setting| maker.state.set(setting));
    Case { envelope, state: maker.state }
}
