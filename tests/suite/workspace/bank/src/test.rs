extern crate std;

use price_feed::{Feed, FeedClient};
use soroban_sdk::testutils::{Address as _, Ledger, MockAuth, MockAuthInvoke};
use soroban_sdk::token::StellarAssetClient;
use soroban_sdk::xdr::{SorobanAuthorizationEntry, SorobanCredentials};
use soroban_sdk::{panic_with_error, IntoVal};
use wallet::Wallet;

use super::*;

struct Town {
    env: Env,
    bank: BankClient<'static>,
    asset: StellarAssetClient<'static>,
    alice: Address,
}

fn town_with(feed: impl FnOnce(&Env) -> Address) -> Town {
    let env = Env::default();
    env.mock_all_auths();
    let asset = env.register_stellar_asset_contract_v2(Address::generate(&env)).address();
    let bank = BankClient::new(&env, &env.register(Bank, (&asset, feed(&env))));
    let (asset, alice) = (StellarAssetClient::new(&env, &asset), Address::generate(&env));
    asset.mint(&alice, &1000);
    Town { env, bank, asset, alice }
}

fn town() -> Town {
    town_with(|env| env.register(Feed, ()))
}

#[test]
fn deposits_and_withdraws() {
    let t = town();
    assert_eq!(t.bank.deposit(&t.alice, &300), 300);
    assert_eq!(t.bank.try_withdraw(&t.alice, &100), Err(Ok(Error::TooEarly)));
    t.env.ledger().set_timestamp(5000);
    t.env.ledger().set_sequence_number(1000);
    assert_eq!(t.bank.withdraw(&t.alice, &100), t.alice);
    assert_eq!(t.bank.balance(&t.alice), 200);
}

#[test]
#[should_panic(expected = "Error(Contract, #1)")]
fn overdraws() {
    let t = town();
    t.env.ledger().set_timestamp(5000);
    t.bank.withdraw(&t.alice, &1);
}

#[test]
#[should_panic]
fn is_built_wrongly() {
    let env = Env::default();
    let same = Address::generate(&env);
    env.register(Bank, (&same, &same));
}

#[test]
fn keeps_two_ledgers_apart() {
    let (one, other) = (town(), town());
    one.bank.deposit(&one.alice, &1);
    other.bank.deposit(&other.alice, &20);
    assert_eq!((one.bank.balance(&one.alice), other.bank.balance(&other.alice)), (1, 20));
}

#[test]
fn starts_from_a_snapshot() {
    let t = town();
    t.bank.deposit(&t.alice, &40);
    let env = Env::from_ledger_snapshot(t.env.to_ledger_snapshot());
    let here =
        |address: &Address| Address::from_str(&env, &std::format!("{}", soroban_sdk::xdr::ScAddress::from(address)));
    assert_eq!(TokenClient::new(&env, &here(&t.asset.address)).balance(&here(&t.bank.address)), 40);
}

#[test]
fn sees_state_that_was_set_directly() {
    let mut feed = None;
    let t = town_with(|env| feed.insert(FeedClient::new(env, &env.register(Feed, ()))).address.clone());
    t.env.as_contract(&t.bank.address, || t.env.storage().persistent().set(&Key::Deposit(t.alice.clone()), &70_i128));
    feed.unwrap().report(&3);
    assert_eq!(t.bank.worth(&t.alice), 210);
}

#[test]
fn needs_authorisation() {
    let t = town();
    t.env.set_auths(&[]);
    assert!(t.bank.try_deposit(&t.alice, &5).is_err());
}

fn with_deposit_auth<T>(t: &Town, from: &Address, body: impl FnOnce(MockAuth) -> T) -> T {
    let args = (from, &t.bank.address, 5_i128).into_val(&t.env);
    let transfer = MockAuthInvoke { contract: &t.asset.address, fn_name: "transfer", args, sub_invokes: &[] };
    let args = (from, 5_i128).into_val(&t.env);
    let invoke = MockAuthInvoke { contract: &t.bank.address, fn_name: "deposit", args, sub_invokes: &[transfer] };
    body(MockAuth { address: from, invoke: &invoke })
}

#[test]
fn mocks_one_authorisation() {
    let t = town();
    with_deposit_auth(&t, &t.alice, |auth| t.bank.mock_auths(&[auth]).deposit(&t.alice, &5));
}

#[test]
fn signs_for_a_wallet() {
    let t = town();
    let wallet = t.env.register(Wallet, ());
    t.asset.mint(&wallet, &5);
    let mut entry = with_deposit_auth(&t, &wallet, |auth| SorobanAuthorizationEntry::from(auth));
    let SorobanCredentials::Address(credentials) = &mut entry.credentials else { panic!() };
    credentials.signature = 1234_u32.into();
    credentials.signature_expiration_ledger = 100;
    t.bank.set_auths(&[entry]).deposit(&wallet, &5);
}

#[test]
fn audits() {
    let t = town();
    for rounds in [1, 20, 5] {
        t.bank.audit(&rounds);
    }
    t.bank.stir(&10);
    t.bank.area(&10);
}

#[test]
fn draws() {
    let t = town();
    assert_ne!(t.bank.draw(), t.bank.draw());
}

#[test]
fn peeks() {
    assert!(town().bank.peek());
}

/// In the bank's own crate, and yet not in its WASM.
#[contract]
struct Stranger;

#[contractimpl]
impl Stranger {
    pub fn break_down(env: Env) {
        env.storage().instance().set(&0_u32, &());
    }

    pub fn price(env: Env) -> i128 {
        if env.storage().instance().has(&0_u32) {
            panic_with_error!(&env, Error::TooEarly);
        }
        4
    }

    pub fn borrowed(env: Env, token: Address, lender: Address, amount: i128) {
        TokenClient::new(&env, &token).transfer(&env.current_contract_address(), &lender, &amount);
    }
}

#[test]
fn trusts_a_mock() {
    let mut feed = None;
    let t = town_with(|env| feed.insert(StrangerClient::new(env, &env.register(Stranger, ()))).address.clone());
    let feed = feed.unwrap();
    t.bank.deposit(&t.alice, &10);
    assert_eq!(t.bank.worth(&t.alice), 40);
    t.bank.lend(&feed.address, &10);
    feed.break_down();
    assert_eq!(t.bank.worth(&t.alice), 0);
}

#[test]
fn signs_for_a_contract() {
    let t = town();
    let holder = t.env.register(Feed, ());
    t.asset.mint(&holder, &5);
    t.bank.deposit(&holder, &5);
}
