//! Records a test's calls from inside soroban-sdk, for `soroban-cost-profiler test`. `sdk.sed` puts in the calls of
//! these functions. Each thread writes a journal, which src/suite/journal.h describes.
//!
//! A test must not notice. Turning a `Val` into XDR is charged to its budget, so a call is written only when the budget
//! is about to be reset or dropped: at the next call in its `Env`, or at that `Env`'s end.

#[path = "../src/journal.rs"]
mod journal;

use std::cell::RefCell;
use std::collections::HashSet;
use std::convert::Infallible;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::panic::Location;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, mem, process, thread};

use journal::Xdr;
use soroban_env_host::storage::SnapshotSource;
use soroban_env_host::xdr::{
    ContractEventBody, ContractExecutable, LedgerEntry, LedgerKey, Limits, ScError, ScErrorCode, ScErrorType, ScVal,
    SorobanAuthorizationEntry, WriteXdr,
};
use soroban_env_host::{
    AddressObject, ContractFunctionSet, Env, EnvBase, Error, Host, HostError, Symbol, TryFromVal, Val, VecObject,
};

const VERSION: u32 = 1;

#[derive(Clone, Copy)]
enum Record {
    Test,
    Entry,
    Native,
    Reached,
    Call,
    Close,
}

type Stored = (Rc<LedgerEntry>, Option<u32>);
type Entries = Vec<(Rc<LedgerKey>, Option<Stored>)>;

/// What native contracts did during a call.
enum Step {
    Enter(&'static str, String),
    Call([Val; 3], bool),
    Leave(Val),
}

enum Target {
    /// The contract, the function and the arguments, and whether it was by `try_`.
    Function([Val; 3], bool),
    NativeConstructor(AddressObject, VecObject),
    WasmConstructor([u8; 32], VecObject),
}

#[derive(Default)]
struct Call {
    opening: Xdr,
    steps: Vec<Step>,
    /// None if the host panicked, as it does at the SDK's limits.
    outcome: Option<Val>,
    /// The addresses whose authorisation was missing or wrong.
    refused: Vec<ScVal>,
}

/// What is kept of one `Env`.
#[derive(Default)]
struct Watched {
    identity: usize,
    number: u32,
    entries: Entries,
    auths: Vec<SorobanAuthorizationEntry>,
    call: Option<Call>,
    running: bool,
    depth: u32,
    last_error: Option<Error>,
    auth_failed: bool,
}

struct Journal {
    file: BufWriter<File>,
    envs: Vec<Watched>,
    env_count: u32,
    call_count: u32,
    reached: HashSet<(&'static str, String)>,
}

thread_local! {
    static JOURNAL: RefCell<Option<Journal>> = RefCell::new(Journal::create());
}

impl Journal {
    fn create() -> Option<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let folder = PathBuf::from(env::var_os("SOROBAN_COST_JOURNALS")?);
        // A test program may have two versions of the SDK.
        let (program, sdk) = (process::id(), env!("CARGO_PKG_VERSION"));
        let path = folder.join(format!("{program}-{sdk}-{}.journal", COUNT.fetch_add(1, Ordering::Relaxed)));
        let file = File::create(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut journal =
            Self { file: BufWriter::new(file), envs: vec![], env_count: 0, call_count: 0, reached: HashSet::new() };
        let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
        let mut body = Xdr::default();
        body.words(&[VERSION]).opaque(package).opaque(journal::program_name()).opaque(journal::test_name());
        journal.write(Record::Test, 0, &body);
        Some(journal)
    }

    fn write(&mut self, record: Record, env: u32, body: &Xdr) {
        let mut whole = Xdr::default();
        whole.words(&[record as u32, env]).opaque(&body.0);
        self.file.write_all(&whole.0).expect("room for the journal of calls");
    }
}

/// An `Env` that was leaked never ends. Any host can read those of its last call's values that are not objects.
impl Drop for Journal {
    fn drop(&mut self) {
        for env in mem::take(&mut self.envs) {
            if let Some(call) = env.call {
                self.write(Record::Call, env.number, &call_record(&Host::default(), call));
            }
        }
    }
}

/// The host may call back, so `body` must not call it.
fn with_journal<T>(body: impl FnOnce(&mut Journal) -> T) -> Option<T> {
    JOURNAL.try_with(|journal| journal.borrow_mut().as_mut().map(body)).ok()?
}

/// Where a host keeps its ledger's header, which is the same for all its clones.
fn identity(host: &Host) -> usize {
    host.with_ledger_info(|info| Ok(std::ptr::from_ref(info) as usize)).unwrap_or_default()
}

fn with_env<T>(host: &Host, body: impl FnOnce(&mut Watched) -> T) -> Option<T> {
    let identity = identity(host);
    with_journal(|journal| journal.envs.iter_mut().rfind(|env| env.identity == identity).map(body))?
}

fn write(host: &Host, record: Record, body: &Xdr) {
    if let Some(env) = with_env(host, |env| env.number) {
        with_journal(|journal| journal.write(record, env, body));
    }
}

// XDR. What cannot be written is left empty, and the profiler says so.

fn bytes(value: &impl WriteXdr) -> Vec<u8> {
    value.to_xdr(Limits::none()).unwrap_or_default()
}

fn value(host: &Host, value: Val) -> Vec<u8> {
    let convert = || ScVal::try_from_val(host, &value).ok();
    // The test's last call may have used up the budget.
    convert()
        .or_else(|| host.budget_cloned().reset().ok().and_then(|()| convert()))
        .map(|v| bytes(&v))
        .unwrap_or_default()
}

fn put_call(out: &mut Xdr, host: &Host, parts: [Val; 3], tried: bool) {
    out.words(&[tried.into()]);
    for part in parts {
        out.opaque(value(host, part));
    }
}

fn entry_record(key: &LedgerKey, stored: Option<&Stored>, is_original: bool) -> Xdr {
    let mut body = Xdr::default();
    body.opaque(bytes(key)).opaque(stored.map(|(entry, _)| bytes(&**entry)).unwrap_or_default());
    body.words(&[stored.and_then(|(_, live_until)| *live_until).unwrap_or_default(), is_original.into()]);
    body
}

// The ledger.

/// An `Env` reads the entries of its snapshot only when it first needs them.
pub struct Source {
    inner: Rc<dyn SnapshotSource>,
    env: u32,
}

impl SnapshotSource for Source {
    fn get(&self, key: &Rc<LedgerKey>) -> Result<Option<Stored>, HostError> {
        let found = self.inner.get(key)?;
        if found.is_some() {
            with_journal(|journal| journal.write(Record::Entry, self.env, &entry_record(key, found.as_ref(), true)));
        }
        Ok(found)
    }
}

pub fn watch(inner: Rc<dyn SnapshotSource>) -> Rc<Source> {
    let env = with_journal(|journal| {
        journal.env_count += 1;
        journal.env_count
    });
    Rc::new(Source { inner, env: env.unwrap_or_default() })
}

pub fn open(host: &Host, source: &Source) {
    let watched = Watched { identity: identity(host), number: source.env, ..Watched::default() };
    with_journal(|journal| journal.envs.push(watched));
}

pub fn close(host: &Host) {
    write_call(host);
    write(host, Record::Close, &Xdr::default());
    let identity = identity(host);
    with_journal(|journal| {
        journal.envs.retain(|env| env.identity != identity);
        journal.file.flush().expect("room for the journal of calls");
    });
}

#[cfg(host_22)]
fn stored_entries(host: &Host) -> Result<Entries, HostError> {
    host.with_mut_storage(|storage| Ok((&storage.map).into_iter().cloned().collect()))
}

#[cfg(not(host_22))]
fn stored_entries(host: &Host) -> Result<Entries, HostError> {
    host.get_stored_entries()
}

/// The host keeps its keys in order and forgets none, and an entry that has not changed keeps its place in memory.
fn write_changes(host: &Host) {
    let now = stored_entries(host).expect("the test's ledger");
    let before = with_env(host, |env| mem::take(&mut env.entries)).unwrap_or_default();
    let (mut next, mut changed) = (0, vec![]);
    for (key, stored) in &now {
        let known = next < before.len() && (Rc::ptr_eq(key, &before[next].0) || *key == before[next].0);
        let same = match (stored, if known { &before[next].1 } else { &None }) {
            (Some(new), Some(old)) => Rc::ptr_eq(&new.0, &old.0) && new.1 == old.1,
            (None, None) => known,
            _ => false,
        };
        next += usize::from(known);
        if !same {
            changed.push(entry_record(key, stored.as_ref(), false));
        }
    }
    // Code comes before the instances that have it.
    for record in changed.iter().rev() {
        write(host, Record::Entry, record);
    }
    with_env(host, |env| env.entries = now);
}

// Calls.

fn write_call(host: &Host) {
    if let Some(call) = with_env(host, |env| if env.running { None } else { env.call.take() }).flatten() {
        write(host, Record::Call, &call_record(host, call));
    }
}

fn call_record(host: &Host, Call { opening: mut body, steps, outcome, refused }: Call) -> Xdr {
    body.words(&[outcome.is_some().into()]).opaque(value(host, outcome.unwrap_or(Val::VOID.into())));
    body.words(&[refused.len() as u32]);
    for address in &refused {
        body.opaque(bytes(address));
    }
    for step in steps {
        match step {
            Step::Enter(contract, function) => _ = body.words(&[0]).opaque(contract).opaque(function),
            Step::Call(parts, tried) => put_call(body.words(&[1]), host, parts, tried),
            Step::Leave(result) => _ = body.words(&[2]).opaque(value(host, result)),
        }
    }
    body
}

fn refused_addresses(host: &Host) -> Vec<ScVal> {
    let log = host.get_diagnostic_events().map(|events| events.0).unwrap_or_default();
    let address = |ContractEventBody::V0(body): ContractEventBody| match (body.topics.get(1), &body.data) {
        (Some(ScVal::Error(ScError::Auth(_))), ScVal::Vec(Some(details))) => {
            details.iter().find(|detail| matches!(detail, ScVal::Address(_))).cloned()
        }
        _ => None,
    };
    log.into_iter().filter_map(|entry| address(entry.event.body)).collect()
}

/// A call of the test's own, until it returns or unwinds.
pub struct Running(Host);

impl Running {
    /// None for a call by a contract, by the SDK's file `sdk`, or inside `as_contract`: no transaction makes those.
    #[track_caller]
    fn begin(host: &Host, sdk: &str, target: Target) -> Option<Self> {
        let place = Location::caller();
        if place.file() == sdk || host.has_frame().ok()? {
            return None;
        }
        let auths = with_env(host, |env| env.auths.clone())?;
        write_call(host);
        write_changes(host);

        let number = with_journal(|journal| {
            journal.call_count += 1;
            journal.call_count
        })?;
        let mut body = Xdr::default();
        body.words(&[number]).opaque(place.file()).words(&[place.line()]);
        let info = host.with_ledger_info(|info| Ok(info.clone())).ok()?;
        body.words(&[info.protocol_version, info.sequence_number]).raw(&info.timestamp.to_be_bytes());
        body.raw(&info.network_id).words(&[info.base_reserve, info.min_persistent_entry_ttl]);
        body.words(&[info.min_temp_entry_ttl, info.max_entry_ttl, auths.len() as u32]);
        for entry in &auths {
            body.opaque(bytes(entry));
        }
        match target {
            Target::Function(parts, tried) => put_call(body.words(&[0]), host, parts, tried),
            Target::NativeConstructor(address, arguments) => {
                body.words(&[1]).opaque(value(host, address.into())).opaque(value(host, arguments.into()));
            }
            Target::WasmConstructor(hash, arguments) => {
                body.words(&[2]).raw(&hash).opaque(value(host, arguments.into()));
            }
        }
        with_env(host, |env| {
            env.call = Some(Call { opening: body, ..Call::default() });
            (env.running, env.auth_failed) = (true, false);
        });
        Some(Self(host.clone()))
    }

    fn end(&self, outcome: Val) {
        let error = Error::try_from(outcome).ok();
        let may_be_auth = error.is_some_and(|error| !error.is_type(ScErrorType::Contract))
            || with_env(&self.0, |env| env.auth_failed) == Some(true);
        let refused = if may_be_auth { refused_addresses(&self.0) } else { vec![] };
        with_env(&self.0, |env| {
            let call = env.call.as_mut().filter(|call| call.outcome.is_none())?;
            (call.outcome, call.refused) = (Some(outcome), refused);
            Some(())
        });
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        with_env(&self.0, |env| env.running = false);
    }
}

fn note(env: &mut Watched, step: impl FnOnce() -> Step) {
    if let Some(call) = env.call.as_mut().filter(|_| env.running && env.depth > 0) {
        call.steps.push(step());
    }
}

fn outcome_of(result: &Result<Val, HostError>) -> Val {
    result.as_ref().map_or_else(|failure| failure.error.into(), |result| *result)
}

/// In place of the host functions `call` and `try_call`.
#[track_caller]
pub fn call(
    host: &Host,
    sdk: &str,
    tried: bool,
    contract: AddressObject,
    function: Symbol,
    arguments: VecObject,
) -> Result<Val, Infallible> {
    let parts = [contract.into(), function.into(), arguments.into()];
    with_env(host, |env| note(env, || Step::Call(parts, tried)));
    let running = Running::begin(host, sdk, Target::Function(parts, tried));
    let result =
        if tried { host.try_call(contract, function, arguments) } else { host.call(contract, function, arguments) };
    if let Some(running) = running {
        running.end(outcome_of(&result));
    }
    result.map_err(|failure| host.escalate_error_to_panic(failing(host, failure)))
}

/// An error is about to become a panic.
pub fn failing(host: &Host, failure: HostError) -> HostError {
    with_env(host, |env| {
        env.last_error = Some(failure.error);
        env.auth_failed |= failure.error.is_type(ScErrorType::Auth);
    });
    failure
}

pub fn authorising(host: &Host, auths: &[SorobanAuthorizationEntry]) {
    with_env(host, |env| env.auths = auths.to_vec());
}

// Constructors.

/// The SDK unwraps a WASM constructor's error itself.
pub struct Constructing(Option<Running>);

impl Drop for Constructing {
    fn drop(&mut self) {
        let failed = Error::from_type_and_code(ScErrorType::Context, ScErrorCode::InvalidAction);
        if let Some(running) = &self.0 {
            running.end(if thread::panicking() { failed.into() } else { Val::VOID.into() });
        }
    }
}

#[track_caller]
pub fn constructing(host: &Host, sdk: &str, executable: &ContractExecutable, arguments: VecObject) -> Constructing {
    let ContractExecutable::Wasm(hash) = executable else { return Constructing(None) };
    Constructing(Running::begin(host, sdk, Target::WasmConstructor(hash.0, arguments)))
}

/// `what` is a contract's address, or the hash that its code was uploaded under.
pub fn native(host: &Host, contract: &str, what: Val) {
    write_call(host);
    write(host, Record::Native, Xdr::default().opaque(contract).opaque(value(host, what)));
}

pub trait Register {
    /// In place of `register_test_contract_with_constructor`.
    #[track_caller]
    fn register_recorded(
        &self,
        sdk: &str,
        contract: &str,
        address: AddressObject,
        functions: Rc<dyn ContractFunctionSet>,
        arguments: VecObject,
    ) -> Result<(), HostError>;
}

impl Register for Host {
    fn register_recorded(
        &self,
        sdk: &str,
        contract: &str,
        address: AddressObject,
        functions: Rc<dyn ContractFunctionSet>,
        arguments: VecObject,
    ) -> Result<(), HostError> {
        native(self, contract, address.into());
        let running = Running::begin(self, sdk, Target::NativeConstructor(address, arguments));
        let result = self.register_test_contract_with_constructor(address, functions, arguments);
        if let Some(running) = running {
            running.end(outcome_of(&result.clone().map(|()| Val::VOID.into())));
        }
        result
    }
}

// Native contracts.

/// A native contract's function, until it returns or unwinds.
struct Frame<'a>(&'a Host, Option<Val>);

impl Drop for Frame<'_> {
    fn drop(&mut self) {
        let trap = Error::from_type_and_code(ScErrorType::WasmVm, ScErrorCode::InvalidAction);
        with_env(self.0, |env| {
            let result = self.1.unwrap_or(env.last_error.take().unwrap_or(trap).into());
            note(env, || Step::Leave(result));
            env.depth -= 1;
        });
    }
}

/// Around each call that the host makes of a native contract. `run` gives None if there is no such function.
pub fn native_call<E>(
    host: &Host,
    contract: &'static str,
    run: impl FnOnce(&str, E, &[Val]) -> Option<Val>,
    function: &str,
    sdk_env: E,
    arguments: &[Val],
) -> Option<Val> {
    if with_journal(|journal| journal.reached.insert((contract, function.to_owned()))) == Some(true) {
        write(host, Record::Reached, Xdr::default().opaque(contract).opaque(function));
    }
    with_env(host, |env| {
        env.depth += 1;
        env.last_error = None;
        note(env, || Step::Enter(contract, function.to_owned()));
    });
    let mut frame = Frame(host, None);
    let result = run(function, sdk_env, arguments);
    let missing = Error::from_type_and_code(ScErrorType::Context, ScErrorCode::MissingValue);
    frame.1 = Some(result.unwrap_or(if function == "__constructor" { Val::VOID.into() } else { missing.into() }));
    result
}
