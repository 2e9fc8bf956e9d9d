//! Keeps deposits of one asset, values them by a feed, and lends them for the length of a call.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{contract, contractclient, contracterror, contractimpl, contracttype, Address, Bytes, Env};

#[contracttype]
pub enum Key {
    Token,
    Feed,
    Deposit(Address),
}

#[contracterror]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    NotEnough = 1,
    TooEarly = 2,
    NotRepaid = 3,
}

#[contractclient(name = "PriceClient")]
pub trait Price {
    fn price() -> i128;
}

#[contractclient(name = "BorrowerClient")]
pub trait Borrower {
    fn borrowed(token: Address, lender: Address, amount: i128);
}

#[contract]
pub struct Bank;

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

#[contractimpl]
impl Bank {
    pub fn __constructor(env: Env, token: Address, feed: Address) {
        assert!(token != feed);
        env.storage().instance().set(&Key::Token, &token);
        env.storage().instance().set(&Key::Feed, &feed);
    }

    pub fn deposit(env: Env, from: Address, amount: i128) -> i128 {
        from.require_auth();
        let bank = env.current_contract_address();
        token(&env).transfer(&from, &bank, &amount);
        let total = Self::balance(env.clone(), from.clone()) + amount;
        env.storage().persistent().set(&Key::Deposit(from), &total);
        total
    }

    pub fn withdraw(env: Env, to: Address, amount: i128) -> Result<Address, Error> {
        to.require_auth();
        if env.ledger().timestamp() < 1000 {
            return Err(Error::TooEarly);
        }
        let left = Self::balance(env.clone(), to.clone()) - amount;
        if left < 0 {
            return Err(Error::NotEnough);
        }
        env.storage().persistent().set(&Key::Deposit(to.clone()), &left);
        token(&env).transfer(&env.current_contract_address(), &to, &amount);
        Ok(to)
    }

    pub fn balance(env: Env, of: Address) -> i128 {
        env.storage().persistent().get(&Key::Deposit(of)).unwrap_or(0)
    }

    /// A feed that fails makes a deposit worth nothing.
    pub fn worth(env: Env, of: Address) -> i128 {
        let feed = PriceClient::new(&env, &env.storage().instance().get(&Key::Feed).unwrap());
        Self::balance(env, of) * feed.try_price().map_or(0, Result::unwrap)
    }

    pub fn lend(env: Env, borrower: Address, amount: i128) -> Result<(), Error> {
        let (token, bank) = (token(&env), env.current_contract_address());
        let before = token.balance(&bank);
        token.transfer(&bank, &borrower, &amount);
        BorrowerClient::new(&env, &borrower).borrowed(&token.address, &bank, &amount);
        (token.balance(&bank) >= before).then_some(()).ok_or(Error::NotRepaid)
    }

    pub fn audit(env: Env, rounds: u32) -> u32 {
        for round in 0..rounds {
            env.crypto().sha256(&Bytes::from_array(&env, &round.to_be_bytes()));
        }
        rounds
    }

    /// The compiler's work is free in a native test.
    pub fn stir(turns: u32) -> u32 {
        (0..turns).fold(1, |state: u32, turn| state.wrapping_mul(31) ^ turn)
    }

    /// A `usize` has 32 bits in WASM.
    pub fn area(side: u32) -> u64 {
        (side as usize * side as usize) as u64
    }

    pub fn draw(env: Env) -> u64 {
        env.prng().gen()
    }

    pub fn close(env: Env) {
        env.storage().instance().remove(&Key::Token);
    }
}

#[cfg(test)]
#[contractimpl]
impl Bank {
    pub fn peek(env: Env) -> bool {
        env.storage().instance().has(&Key::Token)
    }
}

#[cfg(test)]
mod test;
