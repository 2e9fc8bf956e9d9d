//! Deploys price feeds. It compiles only once the feed's WASM has been built.
#![no_std]

use soroban_sdk::{contract, contractimpl, Address, BytesN, Env};

mod feed {
    soroban_sdk::contractimport!(file = "../target/wasm32v1-none/release/price_feed.wasm");
}

#[contract]
pub struct Factory;

#[contractimpl]
impl Factory {
    #[allow(deprecated)] // the older SDKs have no other way
    pub fn create(env: Env, code: BytesN<32>, price: i128) -> Address {
        let address = env.deployer().with_current_contract([7; 32]).deploy_v2(code, ());
        feed::Client::new(&env, &address).report(&price);
        address
    }
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn deploys_and_upgrades() {
        let env = Env::default();
        let code = env.deployer().upload_contract_wasm(feed::WASM);
        let feed = feed::Client::new(&env, &FactoryClient::new(&env, &env.register(Factory, ())).create(&code, &5));
        feed.upgrade(&code);
        assert_eq!(feed.price(), 5);
    }

    #[test]
    fn registers_wasm() {
        let env = Env::default();
        assert_eq!(feed::Client::new(&env, &env.register(feed::WASM, ())).price(), 1);
    }
}
