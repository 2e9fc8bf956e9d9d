//! A custom account, whose signature is a number that takes some work to check.
#![no_std]

use soroban_sdk::auth::{Context, CustomAccountInterface};
use soroban_sdk::crypto::Hash;
use soroban_sdk::{contract, contracterror, contractimpl, Env, Vec};

#[contracterror]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    WrongCode = 1,
}

#[contract]
pub struct Wallet;

#[contractimpl]
impl CustomAccountInterface for Wallet {
    type Signature = u32;
    type Error = Error;

    #[allow(non_snake_case)]
    fn __check_auth(env: Env, payload: Hash<32>, code: u32, _contexts: Vec<Context>) -> Result<(), Error> {
        env.crypto().keccak256(&payload.into());
        (code == 1234).then_some(()).ok_or(Error::WrongCode)
    }
}
