//! The recorder: what is kept of a test's call, and how it is written. Two things tell it of calls. Under
//! `soroban-cost-profiler test`, `recorder/hooks.rs` tells it of each, from inside the SDK. Plain `cargo test` has the
//! SDK as it was published, so there the macros tell it of the call that they wrap.
//!
//! It serves every version of the SDK, so it uses only `std`, and takes Stellar's values as XDR. One that could not be
//! turned into XDR is empty, and the profiler says so. src/suite/journal.h describes a journal.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::panic::Location;
use std::path::Path;
use std::{env, thread};

const VERSION: u32 = 1;

const SCV_SYMBOL: u32 = 15;
const SCV_VEC: u32 = 16;
const SCV_ADDRESS: u32 = 18;

/// The XDR of an `ScVal`.
pub type Value = Vec<u8>;

/// The test harness names each test's thread after it.
pub fn test_name() -> String {
    thread::current().name().unwrap_or("unnamed").to_owned()
}

/// A test runs as TARGET/PROFILE/deps/NAME-HASH. Tests of two such programs may have one name.
pub fn program_name() -> String {
    let executable = env::current_exe().expect("the test's own path");
    let name = executable.file_stem().unwrap_or_default().to_string_lossy();
    name.rsplit_once('-').map_or(&*name, |(program, _hash)| program).to_owned()
}

#[derive(Default)]
struct Xdr(Vec<u8>);

impl Xdr {
    fn words(&mut self, words: &[u32]) -> &mut Self {
        for word in words {
            self.raw(&word.to_be_bytes());
        }
        self
    }

    /// Bytes that are XDR already.
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    fn opaque(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.words(&[bytes.len() as u32]).raw(bytes).raw(&[0; 3][..bytes.len().wrapping_neg() % 4])
    }

    fn list(&mut self, items: &[Vec<u8>]) -> &mut Self {
        items.iter().fold(self.words(&[items.len() as u32]), Self::opaque)
    }

    fn invocation(&mut self, Invocation { parts, tried }: &Invocation) -> &mut Self {
        parts.iter().fold(self.words(&[u32::from(*tried)]), Self::opaque)
    }
}

// Calls.

pub struct Invocation<V = Value> {
    /// The contract's address, the function's symbol, and a vector of the arguments.
    pub parts: [V; 3],
    /// It was made by `try_`.
    pub tried: bool,
}

impl Invocation {
    /// From the host's log, whose `data` is a void for no arguments, a lone one as it is, and several as a vector.
    pub fn logged(contract_id: &[u8], function: &str, data: &[u8], arity: usize, tried: bool) -> Self {
        let [mut contract, mut symbol, mut arguments]: [Xdr; 3] = Default::default();
        contract.words(&[SCV_ADDRESS, 1]).raw(contract_id);
        symbol.words(&[SCV_SYMBOL]).opaque(function);
        match arity {
            0 => arguments.words(&[SCV_VEC, 1, 0]),
            1 => arguments.words(&[SCV_VEC, 1, 1]).raw(data),
            _ => arguments.raw(data),
        };
        Self { parts: [contract.0, symbol.0, arguments.0], tried }
    }

    /// An envelope with no Soroban data, as `--build-only` makes, so that the profiler finds its footprint and auth.
    pub fn envelope(&self) -> Vec<u8> {
        let [contract, function, arguments] = &self.parts;
        let mut out = Xdr::default();
        out.words(&[2, 0]).raw(&[0; 32]); // a transaction, whose source is a plain account
        out.words(&[100, 0, 1, 0, 0]); // the fee, the sequence number, no conditions, no memo
        out.words(&[1, 0, 24, 0]); // one operation, with no source, invokes a contract
        out.raw(&contract[4..]).raw(&function[4..]).raw(&arguments[8..]); // without their tags, and the vector's flag
        out.words(&[0, 0, 0]); // no authorisations, no Soroban data, no signatures
        out.0
    }
}

pub enum Target {
    Function(Invocation),
    NativeConstructor {
        address: Value,
        arguments: Value,
    },
    /// It has an address only if the test chose one.
    WasmConstructor {
        address: Option<Value>,
        hash: [u8; 32],
        arguments: Value,
    },
}

/// What native contracts did during a call.
pub enum Step<V = Value> {
    Enter(&'static str, String),
    Call(Invocation<V>),
    Leave(V),
}

pub struct Header {
    pub protocol: u32,
    pub sequence: u32,
    pub timestamp: u64,
    pub network_id: [u8; 32],
    pub base_reserve: u32,
    /// The least for a persistent entry, the least for a temporary one, and the most.
    pub ttls: [u32; 3],
}

/// A call as it begins.
pub struct Call {
    pub place: &'static Location<'static>,
    pub header: Header,
    /// The entries of the last `set_auths`.
    pub auths: Vec<Vec<u8>>,
    pub target: Target,
}

pub struct Ending {
    /// The result or the error. None if the host panicked, as it does at the SDK's limits.
    pub outcome: Option<Value>,
    /// The addresses whose authorisation was missing or wrong.
    pub refused: Vec<Value>,
    pub steps: Vec<Step>,
}

// Journals.

enum Record {
    Test,
    Entry,
    Native,
    Reached,
    Call,
    Close,
}

/// The records of one test's thread. Each names the `Env` that it is of by a number.
pub struct Journal(BufWriter<File>);

impl Journal {
    pub fn create(path: &Path, package: &str) -> Self {
        let file = File::create(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut journal = Self(BufWriter::new(file));
        let mut body = Xdr::default();
        journal.write(
            Record::Test,
            0,
            body.words(&[VERSION]).opaque(package).opaque(program_name()).opaque(test_name()),
        );
        journal
    }

    fn write(&mut self, record: Record, env: u32, body: &Xdr) {
        let mut whole = Xdr::default();
        whole.words(&[record as u32, env]).opaque(&body.0);
        self.0.write_all(&whole.0).expect("room for the journal of calls");
    }

    /// `entry` is empty for one that is gone. An original is from the snapshot that the `Env` began with.
    pub fn entry(&mut self, env: u32, key: &[u8], entry: &[u8], live_until: u32, is_original: bool) {
        self.write(
            Record::Entry,
            env,
            Xdr::default().opaque(key).opaque(entry).words(&[live_until, is_original.into()]),
        );
    }

    /// `what` is the address of the Rust type `contract`, or the hash that it was uploaded under.
    pub fn native(&mut self, env: u32, contract: &str, what: &Value) {
        self.write(Record::Native, env, Xdr::default().opaque(contract).opaque(what));
    }

    pub fn reached(&mut self, env: u32, contract: &str, function: &str) {
        self.write(Record::Reached, env, Xdr::default().opaque(contract).opaque(function));
    }

    pub fn call(&mut self, env: u32, number: u32, call: &Call, ending: &Ending) {
        let Call { place, header, auths, target } = call;
        let mut body = Xdr::default();
        body.words(&[number]).opaque(place.file()).words(&[place.line(), header.protocol, header.sequence]);
        body.raw(&header.timestamp.to_be_bytes()).raw(&header.network_id);
        body.words(&[header.base_reserve]).words(&header.ttls).list(auths);
        match target {
            Target::Function(invocation) => body.words(&[0]).invocation(invocation),
            Target::NativeConstructor { address, arguments } => body.words(&[1]).opaque(address).opaque(arguments),
            Target::WasmConstructor { address: None, hash, arguments } => body.words(&[2]).raw(hash).opaque(arguments),
            Target::WasmConstructor { address: Some(address), hash, arguments } => {
                body.words(&[3]).opaque(address).raw(hash).opaque(arguments)
            }
        };
        body.words(&[ending.outcome.is_some().into()]).opaque(ending.outcome.as_deref().unwrap_or_default());
        body.list(&ending.refused);
        for step in &ending.steps {
            match step {
                Step::Enter(contract, function) => body.words(&[0]).opaque(contract).opaque(function),
                Step::Call(invocation) => body.words(&[1]).invocation(invocation),
                Step::Leave(result) => body.words(&[2]).opaque(result),
            };
        }
        self.write(Record::Call, env, &body);
    }

    pub fn close(&mut self, env: u32) {
        self.write(Record::Close, env, &Xdr::default());
        self.0.flush().expect("room for the journal of calls");
    }
}
