"""Which contract --fn calls: a new one, one of the ledger's, or one that a test registered natively."""

import gzip
import hashlib
import json

from calls import DUMMY, ORACLE, VAULT, VAULT_SET_UP, CallTest, answer, assumed
from rpc_server import PASSPHRASE

COUNT = ("--", "storage_loop", "--iterations", 1)
DEPOSIT = ("--", "deposit", "--from", "alice", "--amount", 100)


class TargetTest(CallTest):
    def save_state(self, text, name="state.json"):
        self.run_profiler("run", self.write("set-up.scenario", text), "--state-out", name)
        return json.loads((self.folder / name).read_text())

    def save_native_state(self, text):
        """As a test's snapshot has it: no code, and the hash of none. Returns the contracts' addresses."""
        state, addresses = self.save_state(text), []
        state["ledger_entries"] = [
            row for row in state["ledger_entries"] if "contract_code" not in row["entry"]["data"]
        ]
        for row in state["ledger_entries"]:
            data = row["entry"]["data"].get("contract_data", {})
            if data.get("key") == "ledger_key_contract_instance":
                instance = data["val"]["contract_instance"]
                if instance["executable"] != "stellar_asset":
                    instance["executable"] = {"wasm": hashlib.sha256().hexdigest()}
                    addresses.append(data["contract"])
        self.write("native.json", json.dumps({"generators": {}, "auth": [], "ledger": state, "events": []}))
        return addresses

    def test_a_constructor_gets_its_arguments_and_is_not_profiled(self):
        call = ("-w", ORACLE, "--", "report", "--asset", "native", "--price", 1)
        profile = self.profile("--constructor-args", "--feeder 'alice'", *call)
        self.assertTrue(profile["ok"])
        self.assertNotIn("__constructor", " ".join(function["name"] for function in profile["functions"]))
        self.assertRegex(self.refusal(*call), "--constructor-args: .*--feeder")
        self.assertIn("no constructor", self.refusal("-w", DUMMY, "--constructor-args", "--a 1", *COUNT))

    def test_a_call_carries_on_from_the_state_that_the_last_one_left(self):
        self.profile("-w", DUMMY, "--state-out", "state.json", *COUNT)
        self.assertEqual(self.profile("-w", DUMMY, "--state", "state.json", *COUNT)["result"], 2)

    def test_other_code_on_that_state_says_that_it_starts_empty(self):
        self.profile("-w", DUMMY, "--state-out", "state.json", *COUNT)
        rebuilt = "-w", DUMMY.parents[1] / "deployed" / DUMMY.name, "--state", "state.json"
        self.assertIn("with empty storage", assumed(self.profile(*rebuilt, *COUNT)))
        self.assertEqual(self.profile(*rebuilt, "--id", "contract", *COUNT)["result"], 2)

    def test_id_calls_a_contract_of_the_ledger_as_a_scenario_would(self):
        self.save_state(VAULT_SET_UP)
        expected = self.play(VAULT_SET_UP + "measure m vault deposit -- --from alice --amount 100")["m"]
        by_id = ("--state", "state.json", "--id", "vault")
        self.assertEqual(answer(self.profile(*by_id, *DEPOSIT)), answer(expected))
        self.assertEqual(self.profile(*by_id, "--debug", "wasm", *DEPOSIT)["lines"], expected["lines"])
        self.assertEqual(self.profile(*by_id, "--wasm", VAULT, *DEPOSIT)["lines"], expected["lines"])
        self.assertIn("--id: `valt` is not a contract", self.refusal("--state", "state.json", "--id", "valt", *DEPOSIT))

    def test_an_asset_is_called_by_its_name(self):
        self.save_state(VAULT_SET_UP)
        self.assertEqual(
            self.profile("--state", "state.json", "--id", "usdc", "--", "balance", "--id", "alice")["result"], "1000"
        )
        self.assertTrue(
            self.profile("--id", "native", "--", "transfer", "--from", "a", "--to", "b", "--amount", 1)["ok"]
        )

    def test_a_saved_account_still_trusts_every_asset(self):
        entries = self.save_state("asset gold\nlet key = $dan.key")["ledger_entries"]
        (line,) = (data for row in entries if (data := row["entry"]["data"].get("trustline")))
        self.profile("--state", "state.json", "--id", "gold", "--", "mint", "--to", line["account_id"], "--amount", 1)

    def test_a_state_is_gzipped_if_its_name_says_so(self):
        for name in ("state.json", "state.json.gz"):
            self.profile("-w", DUMMY, "--state-out", name, *COUNT)
        packed = (self.folder / "state.json.gz").read_bytes()
        self.assertEqual(gzip.decompress(packed), (self.folder / "state.json").read_bytes())

    def test_wasm_with_id_replaces_the_code_and_says_so(self):
        self.save_state(VAULT_SET_UP)
        profile = self.profile("--state", "state.json", "--id", "oracle", "-w", DUMMY, *COUNT)
        self.assertIn("oracle runs the code of --wasm", assumed(profile))

    def test_the_one_native_contract_takes_the_code(self):
        self.save_native_state("deploy it wasm/dummy_contract.wasm\ncall it storage_loop -- --iterations 4")
        self.assertEqual(self.profile("--state", "native.json", "-w", DUMMY, *COUNT)["result"], 5)

    def test_several_native_contracts_are_listed_and_bound_one_by_one(self):
        addresses = self.save_native_state(VAULT_SET_UP + "call oracle report -- --asset usdc --price 1")
        error = self.refusal("--state", "native.json", "-w", VAULT, *DEPOSIT)
        self.assertEqual([address in error for address in addresses], [True, True])
        call = ("--state", "native.json", "--id", "vault", "-w", VAULT)
        words = ("--", "assume_debt", "--from", "alice", "--to", "bob")
        self.assertRegex(self.run_profiler(*call, *words, status=1).stdout, r"--replace C\w{55}=FILE")
        self.assertTrue(self.profile(*call, "--replace", f"oracle={ORACLE}", *words)["ok"])

    def test_an_alias_of_stellar_cli_names_a_contract(self):
        (address,) = self.save_native_state("deploy it wasm/dummy_contract.wasm")
        self.write("config/contract-ids/mine.json", json.dumps({"ids": {PASSPHRASE: address}}))
        call = ("--state", "native.json", "--id", "mine", "-w", DUMMY, *COUNT)
        self.assertIn("returned 1", self.run_profiler(*call, env={"STELLAR_CONFIG_HOME": "config"}).stdout)
