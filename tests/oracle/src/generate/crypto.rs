//! Steps on hashes, signatures and curves.

use super::{Maker, accounts, functions::HostFn, values::*};

impl Maker<'_> {
    pub fn crypto_step(&mut self, function: &HostFn) {
        match function.name {
            "verify_sig_ed25519" => {
                let (key, message) = (self.dice.index(accounts::KEYS.len()), self.blob());
                let values = [bytes(accounts::public_key(key)), bytes(&message), accounts::sign(key, &message)];
                self.call_with(function.name, values);
            }
            _ => _ = self.call_by_types(function),
        }
    }
}
