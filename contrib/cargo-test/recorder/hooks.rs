//! Tells the recorder of a test's calls from inside soroban-sdk, for `soroban-cost-profiler test`. `sdk.sed` puts in the
//! calls of these functions. Each thread has a journal.
//!
//! A test must not notice. Turning a `Val` into XDR is charged to its budget, so a call is written only when the budget
//! is about to be reset or dropped: at the next call in its `Env`, or at that `Env`'s end.

#[path = "../src/recorder.rs"]
mod recorder;

use std::cell::RefCell;
use std::collections::HashSet;
use std::convert::Infallible;
use std::panic::Location;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, mem, process, thread};

use recorder::{Call, Ending, Header, Invocation, Journal, Step, Target, Value};
use soroban_env_host::storage::SnapshotSource;
use soroban_env_host::xdr::{
    ContractEventBody, ContractExecutable, LedgerEntry, LedgerKey, Limits, ScError, ScErrorCode, ScErrorType, ScVal,
    SorobanAuthorizationEntry, WriteXdr,
};
use soroban_env_host::{
    AddressObject, ContractFunctionSet, Env, EnvBase, Error, Host, HostError, Symbol, TryFromVal, Val, VecObject,
};

type Stored = (Rc<LedgerEntry>, Option<u32>);
type Entries = Vec<(Rc<LedgerKey>, Option<Stored>)>;

/// A call that is not written yet, with its ending as the host has it.
struct Pending {
    number: u32,
    call: Call,
    outcome: Option<Val>,
    refused: Vec<Value>,
    steps: Vec<Step<Val>>,
}

/// What is kept of one `Env`.
#[derive(Default)]
struct Watched {
    identity: usize,
    number: u32,
    entries: Entries,
    auths: Vec<SorobanAuthorizationEntry>,
    call: Option<Pending>,
    running: bool,
    depth: u32,
    last_error: Option<Error>,
    auth_failed: bool,
    /// The native function that ended last does not exist.
    was_missing: bool,
}

struct Test {
    journal: Journal,
    envs: Vec<Watched>,
    env_count: u32,
    call_count: u32,
    reached: HashSet<(&'static str, String)>,
}

thread_local! {
    static TEST: RefCell<Option<Test>> = RefCell::new(Test::begin());
}

impl Test {
    fn begin() -> Option<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let folder = PathBuf::from(env::var_os("SOROBAN_COST_JOURNALS")?);
        // A test program may have two versions of the SDK.
        let (program, sdk) = (process::id(), env!("CARGO_PKG_VERSION"));
        let path = folder.join(format!("{program}-{sdk}-{}.journal", COUNT.fetch_add(1, Ordering::Relaxed)));
        let journal = Journal::create(&path, &env::var("CARGO_PKG_NAME").unwrap_or_default());
        Some(Self { journal, envs: vec![], env_count: 0, call_count: 0, reached: HashSet::new() })
    }
}

/// An `Env` that was leaked never ends. Any host can read those of its last call's values that are not objects.
impl Drop for Test {
    fn drop(&mut self) {
        for env in mem::take(&mut self.envs) {
            if let Some(pending) = env.call {
                self.journal.call(env.number, pending.number, &pending.call, &ending(&Host::default(), &pending));
            }
        }
    }
}

/// The host may call back, so `body` must not call it.
fn with_test<T>(body: impl FnOnce(&mut Test) -> T) -> Option<T> {
    TEST.try_with(|test| test.borrow_mut().as_mut().map(body)).ok()?
}

/// Where a host keeps its ledger's header, which is the same for all its clones.
fn identity(host: &Host) -> usize {
    host.with_ledger_info(|info| Ok(std::ptr::from_ref(info) as usize)).unwrap_or_default()
}

fn with_env<T>(host: &Host, body: impl FnOnce(&mut Watched) -> T) -> Option<T> {
    let identity = identity(host);
    with_test(|test| test.envs.iter_mut().rfind(|env| env.identity == identity).map(body))?
}

fn write(host: &Host, record: impl FnOnce(&mut Journal, u32)) {
    if let Some(env) = with_env(host, |env| env.number) {
        with_test(|test| record(&mut test.journal, env));
    }
}

// XDR.

fn bytes(value: &impl WriteXdr) -> Vec<u8> {
    value.to_xdr(Limits::none()).unwrap_or_default()
}

fn value(host: &Host, value: Val) -> Value {
    let convert = || ScVal::try_from_val(host, &value).ok();
    // The test's last call may have used up the budget.
    convert()
        .or_else(|| host.budget_cloned().reset().ok().and_then(|()| convert()))
        .map(|v| bytes(&v))
        .unwrap_or_default()
}

fn invocation(host: &Host, made: &Invocation<Val>) -> Invocation {
    Invocation { parts: made.parts.map(|part| value(host, part)), tried: made.tried }
}

fn put_entry(journal: &mut Journal, env: u32, key: &LedgerKey, stored: Option<&Stored>, is_original: bool) {
    let entry = stored.map(|(entry, _)| bytes(&**entry)).unwrap_or_default();
    let live_until = stored.and_then(|(_, live_until)| *live_until).unwrap_or_default();
    journal.entry(env, &bytes(key), &entry, live_until, is_original);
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
            with_test(|test| put_entry(&mut test.journal, self.env, key, found.as_ref(), true));
        }
        Ok(found)
    }
}

pub fn watch(inner: Rc<dyn SnapshotSource>) -> Rc<Source> {
    let env = with_test(|test| {
        test.env_count += 1;
        test.env_count
    });
    Rc::new(Source { inner, env: env.unwrap_or_default() })
}

pub fn open(host: &Host, source: &Source) {
    let watched = Watched { identity: identity(host), number: source.env, ..Watched::default() };
    with_test(|test| test.envs.push(watched));
}

pub fn close(host: &Host) {
    write_call(host);
    write(host, Journal::close);
    let identity = identity(host);
    with_test(|test| test.envs.retain(|env| env.identity != identity));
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
            changed.push((key, stored));
        }
    }
    // Code comes before the instances that have it.
    for (key, stored) in changed.into_iter().rev() {
        write(host, |journal, env| put_entry(journal, env, key, stored.as_ref(), false));
    }
    with_env(host, |env| env.entries = now);
}

// Calls.

fn write_call(host: &Host) {
    if let Some(pending) = with_env(host, |env| if env.running { None } else { env.call.take() }).flatten() {
        let ending = ending(host, &pending);
        write(host, |journal, env| journal.call(env, pending.number, &pending.call, &ending));
    }
}

fn ending(host: &Host, pending: &Pending) -> Ending {
    let step = |step: &Step<Val>| match step {
        Step::Enter(contract, function) => Step::Enter(contract, function.clone()),
        Step::Call(made) => Step::Call(invocation(host, made)),
        Step::Leave(result) => Step::Leave(value(host, *result)),
    };
    Ending {
        outcome: pending.outcome.map(|outcome| value(host, outcome)),
        refused: pending.refused.clone(),
        steps: pending.steps.iter().map(step).collect(),
    }
}

fn header(host: &Host) -> Option<Header> {
    let info = host.with_ledger_info(|info| Ok(info.clone())).ok()?;
    Some(Header {
        protocol: info.protocol_version,
        sequence: info.sequence_number,
        timestamp: info.timestamp,
        network_id: info.network_id,
        base_reserve: info.base_reserve,
        ttls: [info.min_persistent_entry_ttl, info.min_temp_entry_ttl, info.max_entry_ttl],
    })
}

fn refused_addresses(host: &Host) -> Vec<Value> {
    let log = host.get_diagnostic_events().map(|events| events.0).unwrap_or_default();
    let address = |ContractEventBody::V0(body): ContractEventBody| match (body.topics.get(1), &body.data) {
        (Some(ScVal::Error(ScError::Auth(_))), ScVal::Vec(Some(details))) => {
            details.iter().find(|detail| matches!(detail, ScVal::Address(_))).map(bytes)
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
    fn begin(host: &Host, sdk: &str, target: impl FnOnce() -> Target) -> Option<Self> {
        let place = Location::caller();
        if place.file() == sdk || host.has_frame().ok()? {
            return None;
        }
        let auths = with_env(host, |env| env.auths.iter().map(bytes).collect())?;
        write_call(host);
        write_changes(host);

        let number = with_test(|test| {
            test.call_count += 1;
            test.call_count
        })?;
        let call = Call { place, header: header(host)?, auths, target: target() };
        with_env(host, |env| {
            env.call = Some(Pending { number, call, outcome: None, refused: vec![], steps: vec![] });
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

fn note(env: &mut Watched, step: impl FnOnce() -> Step<Val>) {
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
    let made = || Invocation { parts: [contract.into(), function.into(), arguments.into()], tried };
    with_env(host, |env| note(env, || Step::Call(made())));
    let running = Running::begin(host, sdk, || Target::Function(invocation(host, &made())));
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
pub fn constructing(
    host: &Host,
    sdk: &str,
    address: Option<Val>,
    executable: &ContractExecutable,
    arguments: VecObject,
) -> Constructing {
    let ContractExecutable::Wasm(hash) = executable else { return Constructing(None) };
    Constructing(Running::begin(host, sdk, || Target::WasmConstructor {
        address: address.map(|address| value(host, address)),
        hash: hash.0,
        arguments: value(host, arguments.into()),
    }))
}

/// `what` is a contract's address, or the hash that its code was uploaded under.
pub fn native(host: &Host, contract: &str, what: Val) {
    write_call(host);
    let what = value(host, what);
    write(host, |journal, env| journal.native(env, contract, &what));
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
        let running = Running::begin(self, sdk, || Target::NativeConstructor {
            address: value(self, address.into()),
            arguments: value(self, arguments.into()),
        });
        let result = self.register_test_contract_with_constructor(address, functions, arguments);
        if let Some(running) = running {
            running.end(outcome_of(&result.clone().map(|()| Val::VOID.into())));
            // A type with no constructor leaves no steps.
            with_env(self, |env| env.call.as_mut().filter(|_| env.was_missing).map(|call| call.steps.clear()));
        }
        result
    }
}

// Native contracts.

/// A native contract's function, until it returns or unwinds.
struct Frame<'a> {
    host: &'a Host,
    result: Option<Val>,
    is_missing: bool,
}

impl Drop for Frame<'_> {
    fn drop(&mut self) {
        let trap = Error::from_type_and_code(ScErrorType::WasmVm, ScErrorCode::InvalidAction);
        with_env(self.host, |env| {
            let result = self.result.unwrap_or(env.last_error.take().unwrap_or(trap).into());
            note(env, || Step::Leave(result));
            env.was_missing = self.is_missing;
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
    if with_test(|test| test.reached.insert((contract, function.to_owned()))) == Some(true) {
        write(host, |journal, env| journal.reached(env, contract, function));
    }
    with_env(host, |env| {
        env.depth += 1;
        env.last_error = None;
        note(env, || Step::Enter(contract, function.to_owned()));
    });
    let mut frame = Frame { host, result: None, is_missing: false };
    let result = run(function, sdk_env, arguments);
    let missing = Error::from_type_and_code(ScErrorType::Context, ScErrorCode::MissingValue);
    frame.is_missing = result.is_none();
    frame.result = Some(result.unwrap_or(if function == "__constructor" { Val::VOID.into() } else { missing.into() }));
    result
}
