//! Takes in a payment as it is made, from a payer who has approved its address.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{contract, contractimpl, Address, Env};

#[contract]
pub struct Escrow;

#[contractimpl]
impl Escrow {
    pub fn __constructor(env: Env, token: Address, payer: Address, price: u32, count: u32) {
        let (own, amount) = (env.current_contract_address(), price as usize * count as usize);
        assert!((count as usize).checked_mul(1000).is_some());
        TokenClient::new(&env, &token).transfer_from(&own, &payer, &own, &(amount as i128));
        assert!(!env.storage().instance().has(&0_u32));
        env.storage().instance().set(&0_u32, &token);
    }

    pub fn protocol(env: Env) -> u32 {
        #[allow(deprecated)]
        env.ledger().protocol_version()
    }

    pub fn guess(env: Env, side: u32) -> bool {
        env.prng().gen::<u64>() == (side as usize * side as usize) as u64
    }

    pub fn release(env: Env, to: Address, amount: i128) {
        to.require_auth();
        let own = env.current_contract_address();
        TokenClient::new(&env, &env.storage().instance().get(&0_u32).unwrap()).transfer(&own, &to, &amount);
    }
}
