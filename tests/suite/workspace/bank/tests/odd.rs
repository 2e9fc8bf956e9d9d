//! Tests that pass, but that a cost gate has to think about. Each runs only with `--ignored`, but for the first.

use std::collections::hash_map::RandomState;
use std::hash::BuildHasher;

use bank::{Bank, BankClient};
use soroban_sdk::testutils::Address as _;
use soroban_sdk::{Address, Env};

fn bank() -> BankClient<'static> {
    let env = Env::default();
    BankClient::new(&env, &env.register(Bank, (Address::generate(&env), Address::generate(&env))))
}

#[test]
fn audits_in_a_thread() {
    std::thread::spawn(|| bank().audit(&2)).join().unwrap();
}

#[test]
#[ignore]
fn audits_at_random() {
    let bank = bank();
    for turn in 0..4 {
        bank.audit(&(RandomState::new().hash_one(turn) as u32 % 200));
    }
}

#[test]
#[ignore]
fn bug_too_dear() {
    bank().stir(&20_000_000);
}

#[test]
#[ignore]
fn bug_overflows() {
    assert_eq!(bank().area(&100_000), 10_000_000_000);
}

#[test]
#[ignore]
fn fails() {
    println!("the audit was {}", bank().audit(&1));
    panic!("as it should");
}

#[test]
#[ignore]
fn aborts() {
    let bank = bank();
    bank.audit(&1);
    std::process::abort();
}
