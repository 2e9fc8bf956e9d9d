use escrow::{Escrow, EscrowClient};
use soroban_cost_profiler::assert_cost;
use soroban_sdk::testutils::{Address as _, Ledger, Register};
use soroban_sdk::token::{StellarAssetClient, TokenClient};
use soroban_sdk::{Address, Env};

const PATH: &str = "../target/wasm32v1-none/release/escrow.wasm";

mod built {
    soroban_sdk::contractimport!(file = "../target/wasm32v1-none/release/escrow.wasm");
}

/// An asset, and one who holds it and lets `spender` take it.
fn approve(env: &Env, spender: &Address) -> (Address, Address) {
    env.mock_all_auths();
    let (token, payer) =
        (env.register_stellar_asset_contract_v2(Address::generate(env)).address(), Address::generate(env));
    StellarAssetClient::new(env, &token).mint(&payer, &(1 << 40));
    TokenClient::new(env, &token).approve(&payer, spender, &(1 << 40), &100);
    (token, payer)
}

fn fund(contract: impl Register, price: u32, count: u32) -> (EscrowClient<'static>, Address) {
    let env = Env::default();
    let address = Address::generate(&env);
    let (token, payer) = approve(&env, &address);
    (EscrowClient::new(&env, &env.register_at(&address, contract, (token, &payer, price, count))), payer)
}

#[test]
fn is_funded_natively() {
    fund(Escrow, 5, 2);
}

#[test]
fn is_funded_as_wasm() {
    fund(built::WASM, 5, 2);
}

#[test]
fn holds_a_budget() {
    let (escrow, payer) = fund(Escrow, 5, 2);
    assert_cost!(escrow.release(&payer, &3), [escrow.address => PATH], cpu <= 2_000_000);
}

#[test]
#[cfg(feature = "upload")]
fn is_uploaded_natively() {
    let env = Env::default();
    let deployer = env.deployer().with_address(Address::generate(&env), [1; 32]);
    let (token, payer) = approve(&env, &deployer.deployed_address());
    #[allow(deprecated)] // SDK 28 has no other way
    let address = deployer.deploy_v2(env.upload(Escrow), (token, &payer, 5_u32, 2_u32));
    EscrowClient::new(&env, &address).release(&payer, &3);
}

#[test]
#[ignore]
fn bug_overflows() {
    fund(Escrow, 100_000, 100_000);
}

#[test]
#[ignore]
fn bug_overflows_elsewhere() {
    fund(Escrow, 1, 10_000_000);
}

#[test]
#[ignore]
fn bug_overflows_whatever_is_drawn() {
    fund(Escrow, 5, 2).0.guess(&100_000);
}

#[test]
#[ignore]
#[should_panic]
fn odd_is_made_twice() {
    let (escrow, payer) = fund(Escrow, 5, 2);
    let (token, _) = approve(&escrow.env, &escrow.address);
    escrow.env.register_at(&escrow.address, Escrow, (token, payer, 0_u32, 0_u32));
}

#[test]
#[ignore]
fn odd_reads_the_protocol() {
    fund(Escrow, 5, 2).0.protocol();
}

#[test]
#[ignore]
#[should_panic(expected = "archived")]
fn odd_is_archived() {
    let (escrow, payer) = fund(Escrow, 5, 2);
    escrow.env.ledger().set_sequence_number(5000);
    escrow.release(&payer, &3);
}

#[test]
#[ignore]
fn odd_is_called_by_no_transaction() {
    let (escrow, payer) = fund(Escrow, 5, 2);
    let asset = approve(&escrow.env, &payer).0;
    escrow.env.as_contract(&asset, || escrow.guess(&1));
}

#[test]
#[ignore]
fn waits() {
    fund(Escrow, 5, 2);
    std::fs::write("../target/waiting", "").unwrap();
    std::thread::park_timeout(std::time::Duration::from_secs(100));
}
