//! A price that anyone may set, in a contract that anyone may upgrade.
#![no_std]

use soroban_sdk::{contract, contractimpl, BytesN, Env};

#[contract]
pub struct Feed;

#[contractimpl]
impl Feed {
    pub fn report(env: Env, price: i128) {
        env.storage().instance().set(&0_u32, &price);
    }

    pub fn price(env: Env) -> i128 {
        env.storage().instance().get(&0_u32).unwrap_or(1)
    }

    #[allow(deprecated)] // the older SDKs have no other way
    pub fn upgrade(env: Env, code: BytesN<32>) {
        env.deployer().update_current_contract_wasm(code);
    }
}
