//! What every recorded call needs, whichever SDK made it: the name of its test, and XDR to write it in.
//!
//! `recorder/hooks.rs` compiles this file into the SDK, so it uses only `std`.

use std::{env, thread};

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
pub struct Xdr(pub Vec<u8>);

impl Xdr {
    pub fn words(&mut self, words: &[u32]) -> &mut Self {
        for word in words {
            self.raw(&word.to_be_bytes());
        }
        self
    }

    /// Bytes that are XDR already.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn opaque(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.words(&[bytes.len() as u32]).raw(bytes).raw(&[0; 3][..bytes.len().wrapping_neg() % 4])
    }
}
