//! The helper with the real SDK, on natively registered contracts and mocked auth.

use std::collections::BTreeSet;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use price_oracle::{PriceOracle, PriceOracleClient};
use serde_json::{json, Value};
use soroban_cost_profiler::{assert_cost, last_saved, save_call};
use soroban_sdk::testutils::{Address as _, EnvTestConfig, MockAuth, MockAuthInvoke};
use soroban_sdk::token::StellarAssetClient;
use soroban_sdk::{vec, Address, Env, IntoVal, String as Text};
use vault::{Vault, VaultClient};

const VAULT: &str = "../../fixtures/wasm/vault.wasm";
const ORACLE: &str = "../../fixtures/wasm/price_oracle.wasm";

mod types {
    soroban_sdk::contractimport!(file = "../../fixtures/wasm/types.wasm");
}

struct Market {
    env: Env,
    vault: VaultClient<'static>,
    oracle: PriceOracleClient<'static>,
    usdc: StellarAssetClient<'static>,
    alice: Address,
}

fn new_env() -> Env {
    Env::new_with_config(EnvTestConfig { capture_snapshot_at_drop: false })
}

fn new_asset(env: &Env, holder: &Address) -> StellarAssetClient<'static> {
    let asset = StellarAssetClient::new(env, &env.register_stellar_asset_contract_v2(Address::generate(env)).address());
    asset.mint(holder, &1000);
    asset
}

fn market() -> Market {
    let env = new_env();
    env.mock_all_auths();
    let (admin, alice) = (Address::generate(&env), Address::generate(&env));
    let usdc = new_asset(&env, &alice);
    let oracle = PriceOracleClient::new(&env, &env.register(PriceOracle, (&admin,)));
    let vault = VaultClient::new(&env, &env.register(Vault, (&admin, &usdc.address, &oracle.address)));
    Market { env, vault, oracle, usdc, alice }
}

/// With a lender's cash in the vault, and collateral of Alice's.
fn lending_market() -> Market {
    let m = market();
    let gem = new_asset(&m.env, &m.alice).address;
    m.vault.deposit(&m.alice, &1000, &None);
    m.vault.list_collateral(&gem, &75);
    m.vault.pledge(&m.alice, &gem, &1000);
    m.oracle.report(&gem, &10_000_000);
    m.oracle.report(&m.usdc.address, &10_000_000);
    m
}

fn profiler(arguments: &[&str]) -> Value {
    let (options, call) = arguments.split_at(arguments.iter().take_while(|&&word| word != "--").count());
    let mut command = Command::new(env::var_os("SOROBAN_COST_PROFILER").expect("the profiler's path"));
    let output = command.args(options).args(["--format=json", "--output=-"]).args(call).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

fn saved_file(name: &str) -> String {
    last_saved().unwrap().join(name).display().to_string()
}

fn saved_json(name: &str) -> Value {
    serde_json::from_slice(&fs::read(saved_file(name)).unwrap()).unwrap()
}

fn profile_saved(options: &[&str]) -> Value {
    profiler(&[&["--tx", &saved_file("tx.xdr"), "--state", &saved_file("state.json")], options].concat())
}

fn panic_of<T>(body: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(body)).err().expect("a panic").downcast().unwrap()
}

#[test]
fn the_ledger_is_saved_as_it_was_before_the_call() {
    let m = market();
    m.vault.deposit(&m.alice, &700, &None);
    assert_eq!(save_call!(m.vault.withdraw(&m.alice)), 700);
    assert_eq!(profile_saved(&["--wasm", VAULT])["result"], "700");

    let call = saved_json("call.json");
    assert_eq!(call["test"], "the_ledger_is_saved_as_it_was_before_the_call");
    assert_eq!((&call["function"], &call["ok"], &call["file"]), (&json!("withdraw"), &json!(true), &json!(file!())));
    assert_eq!(call["contract"], m.vault.address.to_string().to_string());
}

#[test]
fn what_the_arguments_change_is_in_the_ledger() {
    let m = market();
    let mint = |amount| {
        m.usdc.mint(&m.alice, &amount);
        amount
    };
    save_call!(m.vault.deposit(&m.alice, &mint(5000), &Some(9),));
    assert_eq!(profile_saved(&["--wasm", VAULT])["result"], "5000");
}

#[test]
fn a_lone_vector_is_not_taken_for_several_arguments() {
    let env = new_env();
    env.cost_estimate().disable_resource_limits(); // the fixture has its DWARF, which makes it too large to upload
    let client = types::Client::new(&env, &env.register(types::WASM, ()));
    save_call!(client.list(&vec![&env, (-1, types::Pair(2, soroban_sdk::symbol_short!("two")))]));
    assert_eq!(profile_saved(&[])["result"], json!([["-1", [2, "two"]]]));
    save_call!(client.echo(&Some(Text::from_str(&env, "hi")), &None));
    assert_eq!(profile_saved(&[])["result"], json!(["hi", null]));
    let asset = market().usdc;
    save_call!(asset.decimals());
    assert_eq!(profile_saved(&[])["result"], 7);
    assert!(last_saved().unwrap().ends_with("vault.a_lone_vector_is_not_taken_for_several_arguments/3"));
}

#[test]
fn a_call_that_panics_is_saved() {
    let m = market();
    assert!(panic_of(|| save_call!(m.vault.withdraw(&m.alice))).contains("Error(Contract, #7)"));
    assert_eq!(saved_json("call.json")["ok"], false);
    assert!(profile_saved(&["--wasm", VAULT])["cause"].as_str().unwrap().contains("NotEnoughShares"));
}

#[test]
fn an_account_that_mock_auths_registered_is_a_funded_one() {
    let m = market();
    let arguments = (&m.usdc.address, 5_i128).into_val(&m.env);
    let invoke = MockAuthInvoke { contract: &m.oracle.address, fn_name: "report", args: arguments, sub_invokes: &[] };
    let feeder = &m.env.auths()[0].0;
    m.env.mock_auths(&[MockAuth { address: feeder, invoke: &invoke }]);
    save_call!(m.oracle.report(&m.usdc.address, &5));
    let profile = profile_saved(&["--wasm", ORACLE]);
    assert_eq!(profile["ok"], true, "{}", profile["cause"]);
    assert!(profile["assumptions"].to_string().contains("funded account"));
    assert_eq!(profile["complete"], true);
}

#[test]
fn a_call_that_fails_after_inner_calls_succeed_is_a_failure() {
    let m = lending_market();
    assert!(save_call!(m.vault.try_borrow(&m.alice, &900)).is_err());
    assert_eq!(saved_json("call.json")["ok"], false);
}

#[test]
fn saving_costs_the_test_nothing() {
    let (plain, saving) = (market(), market());
    plain.vault.deposit(&plain.alice, &5, &None);
    save_call!(saving.vault.deposit(&saving.alice, &5, &None));
    let cpu = |m: &Market| m.env.cost_estimate().budget().cpu_instruction_cost();
    assert_eq!(cpu(&saving), cpu(&plain));
    assert_eq!(saving.env.auths().len(), 1);
}

#[test]
fn a_saved_call_costs_what_the_same_call_by_name_does() {
    let m = market();
    save_call!(m.vault.deposit(&m.alice, &500, &None));
    let (id, alice) = (m.vault.address.to_string().to_string(), m.alice.to_string().to_string());
    let state = saved_file("state.json");
    let by_name =
        profiler(&["--state", &state, "--id", &id, "--wasm", VAULT, "--", "deposit", "--from", &alice, "--amount=500"]);
    let saved = profile_saved(&["--wasm", VAULT]);
    assert!(saved["lines"].as_array().unwrap().len() > 10);
    assert_eq!((&saved["cpu"], &saved["lines"]), (&by_name["cpu"], &by_name["lines"]));
}

#[test]
fn a_saved_call_spends_the_fuel_of_a_scenarios_on_the_same_lines() {
    let m = market();
    save_call!(m.vault.deposit(&m.alice, &500, &None));
    let scenario = saved_file("same.scenario");
    let [vault, oracle] = [VAULT, ORACLE].map(|path| fs::canonicalize(path).unwrap());
    let steps = format!(
        "asset usdc
         deploy oracle {oracle:?} -- --feeder admin
         deploy vault {vault:?} -- --admin admin --token usdc --oracle oracle
         call usdc mint -- --to alice --amount 1000
         measure deposit vault deposit -- --from alice --amount 500"
    );
    fs::write(&scenario, steps).unwrap();

    // The host's work differs a little, as the contracts have other addresses and the token another name.
    let wasm_work = |profile: Value| {
        let hits = |line: &Value| format!("{}:{} {}", line["file"], line["line"], line["hits"]);
        let lines: BTreeSet<_> = profile["lines"].as_array().unwrap().iter().map(hits).collect();
        (profile["cost_types"]["WasmInsnExec"]["cpu"].as_u64().unwrap(), lines)
    };
    assert_eq!(
        wasm_work(profile_saved(&["--wasm", VAULT])),
        wasm_work(profiler(&["run", &scenario, "--only=deposit"]))
    );
}

#[test]
fn a_limit_holds_to_the_unit_and_its_breach_names_the_lines() {
    let borrow = |limit: u64| {
        let m = lending_market();
        assert_cost!(m.vault.borrow(&m.alice, &80), [m.vault.address => VAULT, m.oracle.address => ORACLE], cpu <= limit)
    };
    assert_eq!(borrow(10_000_000), 80);
    let cpu = saved_json("profile.json")["cpu"].as_u64().unwrap();
    borrow(cpu);
    let message = panic_of(|| borrow(cpu - 1));
    assert!(message.starts_with(&format!("`borrow` used {cpu} cpu, which is over its limit of {}", cpu - 1)));
    assert!(message.contains("fixtures/vault/src/risk.rs:"), "{message}");
}

#[test]
fn the_lines_are_ranked_by_the_metric_that_was_passed() {
    let m = market();
    let message = panic_of(
        || assert_cost!(m.vault.deposit(&m.alice, &5, &None), [m.vault.address => VAULT], memory <= 1 << 30, write_bytes <= 9),
    );
    assert!(message.contains("write_bytes, which is over its limit of 9") && !message.contains("memory, which"));
    assert!(message.contains(".set(") && !message.contains("math.rs"), "{message}");
}

#[test]
fn an_assertion_never_passes_on_a_call_that_went_another_way() {
    let m = lending_market();
    let vault = &m.vault;
    let message = panic_of(|| assert_cost!(vault.borrow(&m.alice, &80), [vault.address => VAULT], cpu <= 1 << 30));
    assert!(message.contains(&m.oracle.address.to_string().to_string()), "{message}");
    let message = panic_of(|| assert_cost!(vault.position(&m.alice), [vault.address => "absent.wasm"]));
    assert!(message.contains("absent.wasm"), "{message}");
    let message = panic_of(|| assert_cost!(vault.position(&m.alice), [vault.address => VAULT], gas <= 1));
    assert!(message.starts_with("`gas` is not a metric"), "{message}");
    assert!(assert_cost!(vault.try_borrow(&m.alice, &0), [vault.address => VAULT], cpu <= 1 << 30).is_err());
}

#[test]
fn a_lower_bound_passes_no_assertion() {
    let m = market();
    m.env.cost_estimate().disable_resource_limits(); // the fixture has its DWARF
    let safe = m.env.register(&include_bytes!("../../../fixtures/wasm/owned_account.wasm")[..], (&m.alice,));
    m.usdc.mint(&safe, &10);
    let message = panic_of(|| assert_cost!(m.usdc.burn(&safe, &1), [], cpu <= 1 << 30));
    assert!(message.starts_with("`burn` has only a lower bound") && message.contains("__check_auth"), "{message}");
    assert_cost!(m.usdc.burn(&safe, &1), [], auth [safe => "null"], cpu <= 1 << 30);
}

#[test]
fn the_sdk_carries_on_from_the_state_that_the_profiler_writes() {
    let m = market();
    save_call!(m.vault.deposit(&m.alice, &500, &None));
    let after = saved_file("after.json");
    let profile = profile_saved(&["--wasm", VAULT, "--state-out", &after]);
    let account = profile["events"][0]["body"]["v0"]["topics"][1]["address"].as_str().unwrap(); // that stands for Alice

    let mut env = Env::from_ledger_snapshot_file(Path::new(&after));
    env.set_config(EnvTestConfig { capture_snapshot_at_drop: false });
    env.mock_all_auths();
    let vault = Address::from_str(&env, &m.vault.address.to_string().to_string());
    assert_eq!(VaultClient::new(&env, &vault).withdraw(&Address::from_str(&env, account)), 500);
}

#[test]
fn the_sdk_loads_the_state_of_a_scenario() {
    let after = format!("{}/scenario.json", env!("CARGO_TARGET_TMPDIR"));
    let steps = profiler(&["run", "../../fixtures/vault.scenario", "--state-out", &after]);
    let transfer = &steps["borrow"]["events"][0];
    let mut env = Env::from_ledger_snapshot_file(&after);
    env.set_config(EnvTestConfig { capture_snapshot_at_drop: false });
    let address = |strkey: &Value| Address::from_str(&env, strkey.as_str().unwrap());
    let usdc = StellarAssetClient::new(&env, &address(&transfer["contract_id"]));
    assert_eq!(usdc.balance(&address(&transfer["body"]["v0"]["topics"][2]["address"])), 8000);
}
