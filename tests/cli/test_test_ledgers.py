"""A ledger that a test made is priced as the network's. With $ORACLE set, the real host judges the saved cases."""

import base64
import binascii
import hashlib
import json
import os
import subprocess

from calls import DUMMY, VAULT_SET_UP, CallTest, answer, assumed, times_charged

NETWORK_TTLS = {"min_persistent_entry_ttl": 2073600, "min_temp_entry_ttl": 17280, "max_entry_ttl": 3110400}
SDK_TTLS = {"min_persistent_entry_ttl": 4096, "min_temp_entry_ttl": 16, "max_entry_ttl": 6312000}
NEW_ENV = {
    "protocol_version": 30,
    "sequence_number": 0,
    "timestamp": 0,
    "network_id": "00" * 32,
    "base_reserve": 0,
    **SDK_TTLS,
    "ledger_entries": [],
}
STORE = ("--wasm", DUMMY, "--fn", "store_many", "--", "--count", "5")
KEPT = "stay contracts"


def generated(number):
    payload = bytes([2 << 3]) + number.to_bytes(32, "big")
    return base64.b32encode(payload + binascii.crc_hqx(payload, 0).to_bytes(2, "little")).decode()


ANN, BEN, CY = map(generated, (1, 2, 3))
LENDING = VAULT_SET_UP + "".join(
    f"call usdc mint -- --to {who} --amount 1000\ncall vault deposit -- --from {who} --amount 600\n"
    for who in (ANN, BEN)
)
LENDING += f"call usdc approve -- --from {ANN} --spender {BEN} --amount 50 --expiration_ledger 1000100\n"


def contract_data(state):
    return [(item, data) for item in state["ledger_entries"] if (data := item["entry"]["data"].get("contract_data"))]


def native_contract(address):
    """One with no storage. Its code's hash is that of no bytes."""
    instance = {"executable": {"wasm": hashlib.sha256().hexdigest()}, "storage": None}
    data = {"ext": "v0", "contract": address, "key": "ledger_key_contract_instance", "durability": "persistent"}
    entry = {"last_modified_ledger_seq": 0, "data": {"contract_data": {**data, "val": {"contract_instance": instance}}}}
    return {"entry": {**entry, "ext": "v0"}, "live_until": 1004095}


class TestLedgerTest(CallTest):
    def state(self, state):
        return ("--state", self.write("state.json", json.dumps(state)))

    def saved(self, name="after.json"):
        return json.loads((self.folder / name).read_text())

    def left_by_a_test(self, steps):
        """The ledger after these steps, with the TTLs of the SDK, and with no code at a generated address."""
        self.play(steps + "measure decimals usdc decimals\n", "--state-out", "made.json")
        state = self.saved("made.json")
        (self.folder / "made.json").unlink()
        for item, data in contract_data(state):
            if data["contract"] in (ANN, BEN, CY) and data["key"] == "ledger_key_contract_instance":
                state["ledger_entries"].remove(item)
        for item in state["ledger_entries"]:
            if item["live_until"] == state["sequence_number"] + NETWORK_TTLS["min_persistent_entry_ttl"] - 1:
                item["live_until"] = state["sequence_number"] + SDK_TTLS["min_persistent_entry_ttl"] - 1
        return {**state, **SDK_TTLS}

    def judged(self, *args):
        """A call's profile, once its case has been replayed."""
        profile = self.profile("--save-case", "case", *args)
        self.assertEqual(answer(self.replay("case")), answer(profile))
        if "ORACLE" in os.environ:
            self.write("case/expected.json", json.dumps(profile))
            subprocess.run([os.environ["ORACLE"], "check", self.folder / "case"], check=True, capture_output=True)
        return profile


class RentTest(TestLedgerTest):
    def test_each_mark_of_a_test_brings_the_networks_rent(self):
        rent = self.profile(*STORE)["fee"]["rent"]
        own = {**NEW_ENV, "sequence_number": 100, "network_id": "07" * 32, "max_entry_ttl": 9000}
        states = {
            "a new Env": NEW_ENV,
            "its own TTLs": {**own, "network_id": "00" * 32},
            "its own network": {**own, **SDK_TTLS},
            "a test snapshot": {"generators": {"address": 0, "nonce": 0}, "ledger": own},
        }
        for name, state in states.items():
            with self.subTest(name):
                self.assertAlmostEqual(self.profile(*self.state(state), *STORE)["fee"]["rent"], rent, delta=5)
        self.assertLess(self.profile(*self.state(own), *STORE)["fee"]["rent"], rent / 20)

    def test_a_case_keeps_its_own_ttls(self):
        self.judged(*self.state(NEW_ENV), *STORE)
        case = json.loads(subprocess.check_output(["gzip", "-dc", self.folder / "case/state.json.gz"]))
        profile = self.profile("--tx", "case/tx.b64", *self.state({**case, **SDK_TTLS}))
        self.assertEqual({ttl["live_until"] for ttl in profile["ttls"]}, {4095})

    def test_an_entry_has_had_the_networks_lifetime(self):
        lifetimes = [  # the test's least TTL and ledger, and an entry's end in the test and on the network
            ("persistent", 4096, 0, 4095, 2073599),
            ("persistent", 4096, 3000, 5095, 2074599),
            ("persistent", 4096, 10000, 4095, 2073599),  # archived only in the test
            ("persistent", 4096, 3000000, 4095, 2073599),  # archived in both
            ("persistent", 4096, 0, 2500000, 2500000),
            ("persistent", 4096, 0, 6311999, 3110399),
            ("persistent", 5000000, 0, 4999999, 2073599),
            ("temporary", 16, 0, 15, 17279),
            ("temporary", 16, 100, 15, 15),  # the test may count on its being gone
            ("temporary", 999999, 50000, 999998, 999998),  # or on its being there
        ]
        for durability, least, now, end, expected in lifetimes:
            with self.subTest(durability=durability, least=least, now=now, end=end):
                data = {"ext": "v0", "contract": ANN, "key": {"u32": 77}, "durability": durability, "val": "void"}
                entry = {"last_modified_ledger_seq": 0, "data": {"contract_data": data}, "ext": "v0"}
                state = {**NEW_ENV, "min_persistent_entry_ttl": least, "min_temp_entry_ttl": least}
                state.update(sequence_number=now, ledger_entries=[{"entry": entry, "live_until": end}])
                self.profile(*self.state(state), "--state-out", "state.json", *STORE)
                after = self.saved("state.json")
                self.assertEqual(after, after | NETWORK_TTLS)
                ends = [item["live_until"] for item, data in contract_data(after) if data["key"] == {"u32": 77}]
                self.assertEqual(ends, [expected])


class GeneratedAddressTest(TestLedgerTest):
    def setUp(self):
        super().setUp()
        self.ledger = self.left_by_a_test(LENDING)

    def call(self, contract, words):
        return (*self.state(self.ledger), "--id", contract, "--", *words.split())

    def test_a_payout_costs_what_a_named_accounts_does(self):
        steps = LENDING.replace(ANN, "ann").replace(BEN, "ben") + "measure it vault withdraw -- --from ann\n"
        named = self.play(steps)["it"]
        profile = self.judged(*self.call("vault", f"withdraw --from {ANN}"))
        self.assertEqual((profile["result"], profile["complete"]), (named["result"], True))
        self.assertEqual(profile["fee"]["rent"], named["fee"]["rent"])
        self.assertAlmostEqual(profile["cpu"], named["cpu"], delta=named["cpu"] / 100)  # keys sort otherwise
        self.assertEqual(self.judged(*self.call("usdc", f"transfer --from {ANN} --to {CY} --amount 400"))["ttls"], [])

    def test_a_relayed_call_has_a_real_signature_and_finds_the_allowance(self):
        words = f"transfer_from --spender {BEN} --from {ANN} --to {CY} --amount 50"
        profile = self.judged("--source", "relayer", *self.call("usdc", words))
        self.assertEqual(times_charged(profile, "VerifyEd25519Sig"), 1)
        self.assertNotIn("stand-in", assumed(profile))

    def test_a_generated_address_can_be_the_source(self):
        profile = self.judged("--source", BEN, *self.call("usdc", f"transfer --from {ANN} --to {BEN} --amount 1"))
        self.assertEqual(times_charged(profile, "VerifyEd25519Sig"), 1)

    def test_a_call_that_fails_in_a_test_fails_alike_with_accounts(self):
        profile = self.profile(*self.call("usdc", f"transfer --from {ANN} --to {CY} --amount 401"), status=1)
        self.assertEqual(profile["error"], {"type": "Contract", "code": 10})
        self.assertNotIn(KEPT, assumed(profile))

    def test_a_map_of_addresses_is_sorted_again(self):
        rows = [{"key": {"address": generated(number)}, "val": {"u32": number}} for number in range(1, 9)]
        steps = json.dumps([{"Try": ["usdc", "no_such_function", [{"map": rows}]]}])
        profile = self.judged(*self.state(self.ledger), "--wasm", "wasm/relay.wasm", "--", "run", "--steps", steps)
        self.assertNotIn(KEPT, assumed(profile))

    def test_a_call_that_would_end_otherwise_keeps_its_contracts(self):
        profile = self.profile(*self.call("usdc", f"mint --to {CY} --amount {2**70}"))
        self.assertIn(KEPT, assumed(profile))
        self.assertGreater(profile["fee"]["rent"], 0)

    def test_a_balance_keeps_its_flags_and_is_cut_to_64_bits(self):
        for _, data in contract_data(self.ledger):
            if data["key"] == {"vec": [{"symbol": "Balance"}, {"address": ANN}]}:
                data["val"]["map"][0]["val"] = {"i128": str(2**100)}
            if data["key"] == {"vec": [{"symbol": "Balance"}, {"address": BEN}]}:
                data["val"]["map"][1]["val"] = {"bool": False}
        paid = self.judged(*self.call("usdc", f"transfer --from {ANN} --to {CY} --amount {10**15}"))
        frozen = self.profile(*self.call("usdc", f"authorized --id {BEN}"))
        self.assertIs(frozen["result"], False)
        self.assertNotIn(KEPT, assumed(paid) + assumed(frozen))

    def test_lumens_move_to_the_account(self):
        self.ledger = self.left_by_a_test(LENDING + f"call native transfer -- --from bob --to {ANN} --amount 70\n")
        self.ledger["base_reserve"] = 0
        profile = self.profile(*self.call("native", f"balance --id {ANN}"))
        self.assertEqual(profile["result"], "70")
        self.assertNotIn(KEPT, assumed(profile))

    def test_an_address_that_mock_auths_registered_is_an_account_too(self):
        plain = self.profile(*self.call("vault", f"withdraw --from {ANN}"))
        self.ledger["ledger_entries"].append(native_contract(ANN))
        self.assertEqual(answer(self.profile(*self.call("vault", f"withdraw --from {ANN}"))), answer(plain))

    def test_an_envelope_with_no_footprint_is_rewritten_and_one_with_a_footprint_is_not(self):
        self.play(LENDING + f"measure it usdc mint -- --to {CY} --amount 5\n", "--only=it", "--save-case=old")
        envelope = ("--tx", "old/tx.b64", *self.state(self.ledger))
        self.assertGreater(self.profile(*envelope)["fee"]["rent"], 0)
        self.assertEqual(self.judged(*envelope, "--resimulate")["fee"]["rent"], 0)

    def test_a_saved_state_carries_on_as_a_scenario_does(self):
        self.ledger["ledger_entries"].append(native_contract(generated(9)))
        first = f"measure first usdc transfer -- --from {ANN} --to {CY} --amount 30\n"
        second = f"measure second vault deposit --source relayer -- --from {CY} --amount 30\n"
        third = f"measure third usdc balance -- --id {BEN}\n"
        whole = self.play(first + second + third, *self.state(self.ledger))
        self.play(first, *self.state(self.ledger), "--state-out", "after.json")
        self.assertNotIn(ANN, json.dumps(self.saved()))
        self.assertIn(generated(9), json.dumps(self.saved()))
        rest = self.play(second + third, "--state", "after.json")
        self.assertEqual(answer(rest["second"]), answer(whole["second"]))
        self.assertEqual(rest["third"]["result"], "400")
        self.assertNotIn("stand-in", assumed(rest["second"]))
