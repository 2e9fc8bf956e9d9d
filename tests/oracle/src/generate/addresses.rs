//! Steps on addresses and their text.

use super::{Maker, functions::HostFn, ledger::*, values::*};
use stellar_xdr::ScAddress;

impl Maker<'_> {
    pub fn address_step(&mut self, function: &HostFn) {
        let plain = self.any_address();
        let either = if self.dice.chance(50) { muxed(&plain, self.dice.number()) } else { plain.clone() };
        let argument = match function.name {
            "strkey_to_address" | "strkey_to_muxed_address" => {
                let right = if function.name == "strkey_to_address" { plain } else { either };
                let mut strkey = if self.dice.chance(10) { self.odd_address() } else { right }.to_string();
                if self.dice.chance(5) {
                    let seed = stellar_xdr::SignerKey::HashX(super::accounts::public_key(0)).to_string();
                    strkey = self.dice.pick(&[strkey.to_lowercase(), strkey.clone() + "A", strkey + "=", seed]);
                }
                let value = if self.dice.chance(50) { bytes(strkey) } else { string(strkey) };
                if self.dice.chance(10) { self.altered(value) } else { value }
            }
            "muxed_address_to_strkey" => address(&either),
            "get_address_executable" => {
                let owner = if self.dice.chance(50) { self.existing_contract() } else { plain };
                match &owner {
                    ScAddress::Account(id) => self.account(id, Access::Read, 70),
                    _ => _ = self.touch(&instance_key(&owner), Access::Read),
                }
                address(&owner)
            }
            _ => {
                self.call_by_types(function);
                return;
            }
        };
        self.call_with(function.name, [argument]);
    }
}
