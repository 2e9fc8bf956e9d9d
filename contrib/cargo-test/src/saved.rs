//! The folder of a saved call: `state.json`, `tx.xdr` and `call.json`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::recorder::{program_name, test_name, Invocation};

thread_local! {
    /// The folders that this thread's test has saved.
    static FOLDERS: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
}

/// The folder of the call that this test saved last.
pub fn last_saved() -> Option<PathBuf> {
    FOLDERS.with_borrow(|folders| folders.last().cloned())
}

/// A test runs as TARGET/PROFILE/deps/PROGRAM.
fn test_folder(package: &str) -> PathBuf {
    let executable = env::current_exe().expect("the test's own path");
    let target = executable.ancestors().nth(3).expect("cargo's target folder");
    let calls = env::var_os("SOROBAN_COST_CALLS").map_or_else(|| target.join("cost-calls"), PathBuf::from);
    calls.join(package).join(format!("{}.{}", program_name(), test_name().replace("::", ".")))
}

fn write_file(path: PathBuf, content: impl AsRef<[u8]>) {
    fs::write(&path, content).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
}

pub struct SavedCall {
    package: &'static str,
    file: &'static str,
    line: u32,
    contract: String,
    folder: PathBuf,
    pub(crate) code: BTreeMap<String, PathBuf>,
    pub(crate) function: String,
    pub(crate) failed: bool,
}

impl SavedCall {
    /// Makes the call's folder. A test's first call clears what its last run saved.
    pub fn new(package: &'static str, file: &'static str, line: u32, contract: String) -> Self {
        let test = test_folder(package);
        let number = FOLDERS.with_borrow(Vec::len) + 1;
        if number == 1 && test.exists() {
            fs::remove_dir_all(&test).unwrap_or_else(|error| panic!("{}: {error}", test.display()));
        }
        let folder = test.join(number.to_string());
        fs::create_dir_all(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
        FOLDERS.with_borrow_mut(|folders| folders.push(folder.clone()));
        Self { package, file, line, contract, folder, code: BTreeMap::new(), function: String::new(), failed: false }
    }

    pub fn add_code(&mut self, contract: String, wasm: impl AsRef<Path>) {
        self.code.insert(contract, env::current_dir().expect("the current folder").join(wasm));
    }

    pub fn state_path(&self) -> PathBuf {
        self.folder.join("state.json")
    }

    pub(crate) fn envelope_path(&self) -> PathBuf {
        self.folder.join("tx.xdr")
    }

    pub(crate) fn profile_path(&self) -> PathBuf {
        self.folder.join("profile.json")
    }

    /// The profiler's arguments for this call.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let files = [("--tx", self.envelope_path()), ("--state", self.state_path())];
        let files = files.iter().map(|(flag, path)| format!("{flag}={}", path.display()));
        files.chain(self.code.iter().map(|(id, wasm)| format!("--replace={id}={}", wasm.display()))).collect()
    }

    /// Writes the call that the host logged. False if it is not the one that the client's `method` makes.
    pub fn write(&mut self, method: &str, id: &[u8], function: &[u8], data: &[u8], arity: usize, failed: bool) -> bool {
        self.function = String::from_utf8_lossy(function).into_owned();
        self.failed = failed;
        let method = method.trim_start_matches("r#");
        let tried = method.strip_prefix("try_") == Some(&self.function);
        if method != self.function && !tried {
            return false;
        }
        write_file(self.envelope_path(), Invocation::logged(id, &self.function, data, arity, tried).envelope());
        let call = serde_json::json!({
            "schema": 1,
            "package": self.package,
            "test": test_name(),
            "file": self.file,
            "line": self.line,
            "contract": self.contract,
            "function": self.function,
            "ok": !failed,
            "code": self.code,
        });
        write_file(self.folder.join("call.json"), format!("{call:#}\n"));
        println!("To profile this call: soroban-cost-profiler {}", self.command_line());
        true
    }

    /// The arguments for a shell, with what is left to fill in.
    fn command_line(&self) -> String {
        let mut words: Vec<_> = self.arguments().iter().map(|word| quoted(word)).collect();
        if self.code.is_empty() {
            words.push("--wasm CONTRACT.wasm".to_owned());
        }
        words.join(" ")
    }
}

fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
