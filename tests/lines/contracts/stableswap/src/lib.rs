//! A pool of three like assets, whose cost is nearly all arithmetic.
#![no_std]

mod fixed;
mod wide;

use soroban_sdk::{contract, contractimpl, contracttype, symbol_short, Address, Env, Vec};
use wide::mul_div;

const COINS: u128 = 3;

#[contracttype]
pub struct Pool {
    reserves: Vec<u128>,
    amplification: u128,
    fee: u32,
}

#[contract]
pub struct Stableswap;

#[contractimpl]
impl Stableswap {
    pub fn __constructor(env: Env, reserves: Vec<u128>, amplification: u128, fee: u32) {
        let pool = Pool {
            reserves,
            amplification,
            fee,
        };
        save(&env, &pool);
    }

    pub fn swap(env: Env, trader: Address, sell: u32, buy: u32, amount: u128) -> u128 {
        trader.require_auth();
        let mut pool = load(&env);
        let mut reserves = [0, 1, 2].map(|i| pool.reserves.get_unchecked(i));
        let depth = invariant(&reserves, pool.amplification);
        reserves[sell as usize] += amount;
        let left = solve(&reserves, buy as usize, depth, pool.amplification);
        let gross = reserves[buy as usize] - left;
        let net = gross - mul_div(gross, pool.fee.into(), 10_000);
        reserves[buy as usize] -= net;
        pool.reserves = Vec::from_array(&env, reserves);
        save(&env, &pool);
        net
    }

    /// The weighted geometric mean of the reserves. The weights are percentages.
    pub fn mean(env: Env, weights: Vec<u32>) -> i128 {
        let mut sum = 0;
        for (reserve, weight) in load(&env).reserves.iter().zip(weights) {
            sum += fixed::ln(reserve as i128) * i128::from(weight) / 100;
        }
        fixed::exp(sum)
    }

    /// The standard deviation of a walk that starts at `seed`.
    pub fn volatility(mut seed: u64, steps: u32) -> u128 {
        let (mut sum, mut squares) = (0u128, 0u128);
        for _ in 0..steps {
            seed ^= seed << 13;
            seed ^= seed >> 7;
            seed ^= seed << 17;
            let price = u128::from(seed % 1_000_003);
            sum += price;
            squares += price * price;
        }
        let mean = sum / u128::from(steps);
        wide::sqrt(squares / u128::from(steps) - mean * mean)
    }
}

fn invariant(reserves: &[u128; 3], amplification: u128) -> u128 {
    let sum: u128 = reserves.iter().sum();
    let leverage = amplification * COINS;
    let mut depth = sum;
    loop {
        let mut product = depth;
        for reserve in reserves {
            product = mul_div(product, depth, reserve * COINS);
        }
        let above = leverage * sum + product * COINS;
        let below = (leverage - 1) * depth + (COINS + 1) * product;
        let next = mul_div(above, depth, below);
        if next.abs_diff(depth) <= 1 {
            return next;
        }
        depth = next;
    }
}

/// The reserve of one coin that keeps the invariant.
fn solve(reserves: &[u128; 3], coin: usize, depth: u128, amplification: u128) -> u128 {
    let leverage = amplification * COINS;
    let (mut product, mut sum) = (depth, depth / leverage);
    for (_, reserve) in reserves.iter().enumerate().filter(|(i, _)| *i != coin) {
        sum += reserve;
        product = mul_div(product, depth, reserve * COINS);
    }
    let mut y = depth;
    loop {
        let slope = 2 * y + sum - depth;
        let next = mul_div(y, y, slope) + mul_div(product, depth, slope * leverage * COINS);
        if next.abs_diff(y) <= 2 {
            return next;
        }
        y = next;
    }
}

fn load(env: &Env) -> Pool {
    let storage = env.storage().instance();
    storage.get(&symbol_short!("pool")).unwrap()
}

fn save(env: &Env, pool: &Pool) {
    env.storage().instance().set(&symbol_short!("pool"), pool);
}
