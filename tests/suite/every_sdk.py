"""What test_cargo.py holds of the oldest and the newest SDK, for each one between them. There is no SDK 24.

It compiles each SDK, which is too slow for CI. With no lock file, they take today's dependencies.
Usage: ORACLE=$(tests/oracle/build) PYTHONPATH=tests/cli:tests/suite python3 -m unittest every_sdk
"""

import test_cargo
from support import ProfilerTest

OLDER = """
#[test]
fn mints() {
    use older::testutils::Address as _;
    let env = older::Env::default();
    env.mock_all_auths();
    let admin = older::Address::generate(&env);
    let asset = env.register_stellar_asset_contract_v2(admin.clone()).address();
    older::token::StellarAssetClient::new(&env, &asset).mint(&admin, &1);
    town().bank.audit(&1);
}
"""


class Sdk23(test_cargo.EverySdk, ProfilerTest):
    version, can_upload = "23.5.3", False
    lock = "oldest"  # its host does not compile with today's ed25519-dalek


class Sdk25(test_cargo.EverySdk, ProfilerTest):
    version, can_upload = "25.3.2", False

    def test_two_sdks_in_one_test(self):
        older = 'older = { package = "soroban-sdk", version = "=23.5.3", features = ["testutils"] }'
        self.edit("bank/Cargo.toml", "[dev-dependencies]", f"[dev-dependencies]\n{older}")
        self.edit("bank/src/test.rs", "use super::*;", f"use super::*;\n{OLDER}")
        calls = self.json("-p", "bank", "test::mints")["calls"]
        self.assertEqual(sorted(call["function"] for call in calls), ["__constructor", "audit", "mint", "mint"])
        self.assertEqual(len({call["id"] for call in calls}), len(calls))


class Sdk26(test_cargo.EverySdk, ProfilerTest):
    version, can_upload = "26.1.1", False


class Sdk27(test_cargo.EverySdk, ProfilerTest):
    version, can_upload = "27.0.6", False


class Sdk28(test_cargo.EverySdk, ProfilerTest):
    version = "28.0.0"


class Sdk29(test_cargo.EverySdk, ProfilerTest):
    version = "29.0.1"
