//! Cost parameters: mostly the network's, and sometimes others.

use super::Dice;
use rand::Rng;
use soroban_env_host::budget::Budget;
use std::sync::LazyLock;
use stellar_xdr::*;

/// The cost types up to `ComputeSha256Hash` are those that nearly every transaction is charged.
const COMMON_TYPES: usize = ContractCostType::ComputeSha256Hash as usize + 1;

static NETWORK: LazyLock<[Vec<ContractCostParamEntry>; 2]> = LazyLock::new(network_prices);

/// For CPU and for memory. The host shows its own only in a table, whose last four columns they are.
fn network_prices() -> [Vec<ContractCostParamEntry>; 2] {
    let table = format!("{:?}", Budget::default());
    [5, 7].map(|column| {
        let price = |kind: &str| {
            let mut rows = table.lines().map(|line| Vec::from_iter(line.split_whitespace()));
            let row = rows.find(|row| row.first() == Some(&kind)).expect("a row for each type");
            let term = |column: usize| row[column].parse().expect("a number");
            ContractCostParamEntry { ext: ExtensionPoint::V0, const_term: term(column), linear_term: term(column + 1) }
        };
        ContractCostType::VARIANTS_STR.into_iter().map(price).collect()
    })
}

/// Prices stay near the network's, but for one at most, because the limits are all that ends an endless run.
pub fn settings(dice: &mut Dice) -> [ConfigSettingEntry; 2] {
    let mut prices = NETWORK.clone();
    if dice.chance(30) {
        let mut stream = dice.stream();
        for term in prices.iter_mut().flatten().flat_map(|price| [&mut price.const_term, &mut price.linear_term]) {
            *term = *term * stream.gen_range(60..200) / 100 + stream.gen_range(0..3) * stream.gen_range(0..3);
        }
    }
    if dice.chance(15) {
        // With all charges but fuel priced alike, a cut is about as likely to fall on a cheap charge as on a dear one.
        for price in prices.iter_mut().flat_map(|prices| &mut prices[1..]) {
            price.const_term = price.const_term.clamp(300, 1000);
        }
    }
    if dice.chance(10) {
        // Most types cost no memory, and many have no linear term. Here every term shows, and each charge rounds.
        let mut stream = dice.stream();
        for price in prices.iter_mut().flat_map(|prices| &mut prices[1..]) {
            price.const_term += stream.gen_range(1..20);
            price.linear_term += stream.gen_range(50..200);
        }
    }
    if dice.chance(5) {
        let among = if dice.chance(60) { COMMON_TYPES } else { ContractCostType::VARIANTS.len() };
        let price = &mut prices[dice.index(2)][dice.index(among)];
        let term = if dice.chance(50) { &mut price.const_term } else { &mut price.linear_term };
        *term = dice.pick(&[0, 0, 0, 1 << 20, 1 << 58, i64::MAX]);
    }
    let [cpu, memory] = prices.map(|prices| ContractCostParams(super::values::list(prices)));
    [
        ConfigSettingEntry::ContractCostParamsCpuInstructions(cpu),
        ConfigSettingEntry::ContractCostParamsMemoryBytes(memory),
    ]
}
