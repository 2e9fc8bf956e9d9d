"""TTLs that a snapshot lacks, and calls that the network would take but a wallet could not send."""

import base64
import json
import os
from unittest import mock

import envelopes
from calls import DUMMY, FIXTURES, CallTest, answer
from rpc_server import Node, Server

DEPOSIT = ("--id", "vault", "--", "deposit", "--from", "bob", "--amount", "10")
PLEDGE = ("--id", "vault", "--", "pledge", "--from", "bob", "--asset", "usdc", "--amount", "10")
ASK = '{"vec": [{"symbol": "Ask"}, {"address": "alice"}, {"u32": 2}]}'
INNER = f'{{"Call": ["inner", "run", [{{"vec": [{ASK}]}}]]}}'


class EndlessTtlTest(CallTest):
    def setUp(self):
        super().setUp()
        steps = (FIXTURES / "vault.scenario").read_text().partition("measure deposit")[0]
        steps += "call vault list_collateral -- --asset usdc --percent 50\ncall usdc mint -- --to bob --amount 99\n"
        self.play(steps + "advance --ledgers 2000000\nmeasure it usdc decimals\n", "--state-out", "true.json")
        self.true = json.loads((self.folder / "true.json").read_text())
        endless = [{**item, "live_until": 2**32 - 1} for item in self.true["ledger_entries"]]
        self.write("endless.json", json.dumps({**self.true, "ledger_entries": endless}))

    def test_the_fee_is_a_lower_bound_where_a_ttl_matters(self):
        for call in (DEPOSIT, PLEDGE):
            with self.subTest(call[3]):
                true, endless = (self.profile("--state", name, *call) for name in ("true.json", "endless.json"))
                self.assertEqual((true["complete"], endless["complete"]), (True, False))
                self.assertLess(endless["fee"]["total"], true["fee"]["total"])
        self.assertTrue(self.profile("--state", "endless.json", "--id", "usdc", "--", "decimals")["complete"])

    def test_so_is_that_of_an_envelope_that_restores_or_extends(self):
        call = self.profile("--state", "true.json", "--id", "usdc", "--", "decimals")
        (key,), contract = (base64.b64decode(e["key_xdr"]) for e in call["entries"]), call["entries"][0]["contract_id"]
        decimals = envelopes.invoke(envelopes.call(contract, "decimals"))
        for name, envelope, complete in (
            ("restoration", envelopes.simulated(envelopes.RESTORE, read_write=[key]), False),
            ("extension", envelopes.simulated(envelopes.extend(3000000), [key]), False),
            ("call that restores", envelopes.simulated(decimals, read_write=[key], restore=[0]), False),
            ("call", envelopes.simulated(decimals, read_write=[key]), True),
        ):
            with self.subTest(name):
                profile = self.profile("--tx", self.write("tx", envelope), "--state", "endless.json")
                self.assertEqual(profile["complete"], complete)

    def test_so_is_that_of_a_call_on_entries_that_a_server_gives_without_ttls(self):
        self.profile("--state", "true.json", "--save-case", "case", *DEPOSIT)
        bare = [{**item, "live_until": None} for item in self.true["ledger_entries"]]
        server = Server(Node({**self.true, "ledger_entries": bare}))
        self.addCleanup(server.stop)
        with mock.patch.dict(os.environ, no_proxy="*", STELLAR_CONFIG_HOME=str(self.folder)):
            profile = self.profile("--rpc-url", server.url, "--tx", "case/tx.b64")
        self.assertEqual(profile["lower_bounds"], ["fee"])
        self.assertLess(profile["fee"]["total"], self.replay("case")["fee"]["total"])

    def test_a_network_gives_the_true_ones(self):
        self.profile("--state", "true.json", "--save-case", "case", *DEPOSIT)
        true = self.replay("case")
        server = Server(Node(self.true))
        self.addCleanup(server.stop)
        with mock.patch.dict(os.environ, no_proxy="*", STELLAR_CONFIG_HOME=str(self.folder)):
            for call in (DEPOSIT, ("--tx", "case/tx.b64")):
                fetched = self.profile("--state", "endless.json", "--rpc-url", server.url, *call)
                self.assertEqual((answer(fetched), fetched["complete"]), (answer(true), True))


class WalletTest(CallTest):
    def relay(self, steps, *args):
        set_up = "deploy outer wasm/relay.wasm\ndeploy inner wasm/relay.wasm\n"
        return self.play(f"{set_up}measure it outer run -- --steps '[{steps}]'\n", *args)["it"]

    def test_an_authorisation_below_the_top_call_is_pointed_out(self):
        (hint,) = self.relay(INNER, "--save-case", "cases")["hints"]
        self.assertIn("the authorisation of alice is rooted at `run`", hint)
        self.assertEqual(self.replay("cases/it")["hints"], [])
        self.assertEqual(self.relay('{"Ask": ["alice", 1]}, ' + INNER)["hints"], [])

    def test_what_a_custom_accounts_check_asks_for_is_not(self):
        steps = self.profile("run", FIXTURES / "accounts.scenario")
        self.assertEqual(steps["owned"]["hints"], [])

    def test_padding_that_passes_the_limit_is_pointed_out(self):
        call = ("--wasm", DUMMY, "--fn", "compute_heavy_loop", "--", "--iterations", "100000")
        padded = self.profile(*call)["cpu"] * 104 // 100
        for limit, count in ((padded, 0), (padded - 1, 1)):
            compute = {
                "ledger_max_instructions": "600000000",
                "tx_max_instructions": str(limit),
                "fee_rate_per_instructions_increment": "7",
                "tx_memory_limit": 41943040,
            }
            settings = self.write("settings.json", json.dumps({"updated_entry": [{"contract_compute_v0": compute}]}))
            hints = self.profile("--network-settings", settings, *call)["hints"]
            self.assertEqual(len([hint for hint in hints if f"pads its instructions to {padded:,}" in hint]), count)
