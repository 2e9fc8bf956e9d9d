"""What a validator does around the host: its rules for an envelope, its fees, and extending and restoring entries."""

import base64
import hashlib
import json
import struct

import envelopes
from calls import DUMMY, VAULT, CallTest, answer, assumed, times_charged
from entries import encode
from envelopes import RESTORE, SOURCE, data_key, extend, listed, opaque, simulated, u32_value, words
from rpc_server import PASSPHRASE
from support import ROOT

(MAINNET,) = (ROOT / "src/ledger").glob("mainnet-*.json")
SETTINGS = {name: value for row in json.loads(MAINNET.read_text())["updated_entry"] for name, value in row.items()}
COST, COST_EXT = SETTINGS["contract_ledger_cost_v0"], SETTINGS["contract_ledger_cost_ext_v0"]
ARCHIVAL = SETTINGS["state_archival"]
ACCOUNT = words(0, 0) + SOURCE
MUXED = words(0x100, 0, 7) + SOURCE


def divide_up(dividend, divisor):
    return -(-int(dividend) // int(divisor))


def time_bounds(start, end):
    return words(1) + struct.pack(">QQ", start, end)


def ledger_bounds(start, end, signers=()):
    return words(2, 0, 1, start, end, 0, 0, 0, 0) + listed(signers)


def trust_line(code, issuer):
    return words(1, 0) + SOURCE + words(1) + code + words(0) + issuer


class LedgerTest(CallTest):
    """The state has a contract, which has counted once."""

    def setUp(self):
        super().setUp()
        self.profile("-w", DUMMY, "--state-out", "state.json", "--", "store_many", "--count", 1)
        self.state = json.loads((self.folder / "state.json").read_text())
        self.now = self.state["sequence_number"]
        self.rows = {encode(row["entry"]["data"])[0]: row for row in self.state["ledger_entries"]}
        (self.code,) = (key for key in self.rows if key.startswith(words(7)))
        (self.instance,) = (key for key in self.rows if key.endswith(words(20, 1)))
        (self.stored,) = (key for key in self.rows if key.startswith(words(6)) and key != self.instance)
        self.contract = self.rows[self.instance]["entry"]["data"]["contract_data"]["contract"]
        self.fibonacci = envelopes.invoke(envelopes.call(self.contract, "fibonacci", u32_value(9)))

    def call(self, read_only=(), read_write=(), **parts):
        return simulated(self.fibonacci, [self.instance, self.code, *read_only], read_write, **parts)

    def judge(self, envelope, *args, status=0):
        state = self.write("state.json", json.dumps(self.state))
        return self.profile("--tx", self.write("tx", envelope), "--state", state, *args, status=status)

    def assert_fails(self, envelope, rule, *args):
        profile = self.judge(envelope, *args, status=1)
        self.assertRegex("\n".join(profile["hints"]), f"The network would (refuse|fail) the transaction: .*{rule}")
        self.assertIn("The network would", profile["refusal"])
        return profile

    def settings(self, *rows):
        return "--network-settings", self.write("settings.json", json.dumps({"updated_entry": rows}))

    def all_prices(self):
        rows = ({name: value} for name, value in SETTINGS.items())
        return self.settings(*rows, {"live_soroban_state_size_window": [10**9]})


class AdmissionTest(LedgerTest):
    def keys(self, count, **durability):
        return [data_key(self.contract, u32_value(1000 + i), **durability) for i in range(count)]

    def test_each_rule_is_named_and_the_call_is_still_profiled(self):
        time, two = self.state["timestamp"], self.keys(2)
        accounts = [words(0, 0) + i.to_bytes(32, "big") for i in range(201)]
        broken = {
            "declares 500000000 CPU instructions, and the network allows 400000000": {"instructions": 5 * 10**8},
            "declares 1000000 disk read bytes": {"disk_read_bytes": 10**6},
            "declares 1000000 write bytes": {"write_bytes": 10**6},
            "declares 401 footprint entries": {"read_only": self.keys(399)},
            "declares 201 write entries": {"read_write": self.keys(201)},
            "declares 201 disk read entries": {"read_only": accounts[:199], "read_write": two, "restore": [0, 1]},
            "not sorted: 0 follows 1": {"read_write": two, "restore": [1, 0]},
            "not sorted: 1 follows 1": {"read_write": two, "restore": [1, 1]},
            "key of index 2, and has 2": {"read_write": two, "restore": [2]},
            f"not persistent: temporary 1000 of {self.contract}": {
                "read_write": self.keys(1, persistent=False),
                "restore": [0],
            },
            "not persistent: account G": {"read_write": [ACCOUNT], "restore": [0]},
            "has a key twice": {"read_only": two, "read_write": two},
            "a key of 304 bytes": {"read_only": [data_key(self.contract, words(13) + opaque(bytes(252)))]},
            "for an asset that can have none": {"read_only": [trust_line(b"A\0B\0", bytes(32))]},
            "trust line for its own asset": {"read_only": [trust_line(b"USD\0", SOURCE)]},
            "has a memo": {"memo": words(1) + opaque(b"hello")},
            "has a muxed source": {"source": MUXED},
            "muxed source account": {"own_source": words(1) + MUXED},
            "resource fee, -1, is not": {"resource_fee": -1},
            "more than its whole fee": {"fee": 10**9 - 1},
            "leaves 99 stroops .* must leave 100": {"fee": 10**9 + 99},
            "time bounds start .*txTOO_EARLY": {"bounds": time_bounds(time + 1, 0)},
            "time bounds end .*txTOO_LATE": {"bounds": time_bounds(0, time - 1)},
            "ledger bounds start": {"bounds": ledger_bounds(self.now + 1, 0)},
            "ledger bounds end": {"bounds": ledger_bounds(0, self.now)},
            "extra signer twice": {"bounds": ledger_bounds(0, 0, [words(0) + SOURCE] * 2)},
            "empty payload": {"bounds": ledger_bounds(0, 0, [words(3) + SOURCE + words(0)])},
        }
        result = self.judge(self.call())["result"]
        for rule, parts in broken.items():
            with self.subTest(rule):
                self.assertEqual(self.assert_fails(self.call(**parts), rule)["result"], result)
        self.assert_fails(self.call([words(9) + bytes(32)]), "a key that no contract may touch")

    def test_what_is_just_within_each_rule_passes(self):
        time = self.state["timestamp"]
        for parts in [
            {"instructions": 4 * 10**8, "disk_read_bytes": 200000, "write_bytes": 132096},
            {"read_write": self.keys(200), "restore": range(200)},
            {"read_only": [trust_line(b"USD\0", bytes(32))]},
            {"bounds": time_bounds(time, time)},
            {"bounds": ledger_bounds(self.now, self.now + 1)},
        ]:
            self.assertEqual(self.judge(self.call(**parts))["hints"], [])

    def test_a_fee_bump_pays_for_two_operations_and_may_pay_the_resource_fee(self):
        for inner_fee, least in [(0, 200), (10**9 + 100, 200), (10**9 + 500, 1000)]:
            inner = self.call(fee=inner_fee)
            self.judge(envelopes.fee_bump(inner, 10**9 + least))
            self.assert_fails(envelopes.fee_bump(inner, 10**9 + least - 1), f"fee bump .* must leave {least} ")

    def test_a_simulation_mends_what_it_fills_in_and_nothing_else(self):
        stale = self.call(instructions=5 * 10**8, fee=0, bounds=time_bounds(0, 1))
        for envelope in (stale, envelopes.fee_bump(stale, 0)):
            self.judge(envelope, "--resimulate", "--save-case", f"case{len(envelope)}")
            self.replay(f"case{len(envelope)}")
        self.assert_fails(self.call(memo=words(2, 0, 5)), "memo", "--resimulate")

    def test_bounds_are_not_held_to_a_time_that_is_made_up(self):
        code = bytes.fromhex(self.rows[self.code]["entry"]["data"]["contract_code"]["code"])
        upload = simulated(envelopes.invoke(envelopes.upload(code)), [], [self.code], bounds=time_bounds(0, 1))
        self.assertEqual(self.profile("--tx", self.write("tx", upload))["hints"], [])

    def test_a_ceiling_above_the_networks_is_not_declared_by_a_call_that_fits(self):
        self.judge(self.call(), "--instruction-limit", 10**9)
        self.profile("-w", DUMMY, "--instruction-limit", 10**9, "--save-case", "case", "--", "fibonacci", "--n", 9)
        self.replay("case")

    def test_an_operation_has_rules_of_its_own(self):
        self.assert_fails(simulated(envelopes.invoke(envelopes.upload(bytes(131073)))), "uploads 131073 bytes")
        asset = words(1, 1, 1) + b"a b\0" + words(0) + SOURCE + words(1)
        self.assert_fails(simulated(envelopes.invoke(asset)), "asset whose code is not valid")

    def test_a_frozen_key_is_refused_unless_the_transaction_may_bypass_that(self):
        other = bytes(32)
        for key, envelope in [
            (self.instance, self.call()),
            (ACCOUNT, self.call()),
            (ACCOUNT, self.call(source=words(0) + other, own_source=words(1, 0) + SOURCE)),
            (ACCOUNT, envelopes.fee_bump(self.call(source=words(0) + other))),
        ]:
            frozen = {"frozen_ledger_keys": {"keys": [key.hex()]}}
            self.assert_fails(envelope, "has frozen: .*txFROZEN_KEY_ACCESSED", *self.settings(frozen))
            signed = hashlib.sha256(PASSPHRASE.encode()).digest() + envelope.removesuffix(envelopes.ONE_SIGNATURE)
            bypass = {"freeze_bypass_txs": {"tx_hashes": [hashlib.sha256(signed).hexdigest()]}}
            self.judge(envelope, *self.settings(frozen, bypass))
        self.judge(self.call(), *self.settings({"frozen_ledger_keys": {"keys": [self.stored.hex()]}}))


class FeeTest(LedgerTest):
    def test_the_declared_fee_prices_an_entry_that_is_listed_for_restoring_and_is_live(self):
        plain, listing = (self.judge(self.call([], [self.stored], restore=each))["fee"] for each in ([], [0]))
        self.assertEqual(plain["declared"]["disk_read_entries"], 0)
        self.assertEqual(listing["declared"]["disk_read_entries"], int(COST["fee_disk_read_ledger_entry"]))

    def test_the_declared_fee_prices_the_keys_after_one_that_stops_the_transaction(self):
        envelope = self.call([ACCOUNT], [self.stored])
        live = self.judge(envelope)["fee"]["declared"]
        self.rows[self.instance]["live_until"] = self.now - 1
        stopped = self.judge(envelope, status=1)["fee"]["declared"]
        for part in ("disk_read_entries", "write_entries"):
            self.assertGreater(live[part], 0)
            self.assertEqual(stopped[part], live[part])

    def test_too_small_a_fee_fails_where_the_input_has_the_prices(self):
        prices = self.all_prices()
        fee = self.judge(self.call(), *prices)["fee"]["declared"]
        fixed = fee["total"] - fee["contract_events"] - fee["rent"]
        self.assertEqual(self.judge(self.call(resource_fee=fee["total"]), *prices)["hints"], [])
        for too_small, code in [(fee["total"] - 1, "REFUNDABLE"), (fixed, "REFUNDABLE"), (fixed - 1, "txSOROBAN")]:
            self.assert_fails(self.call(resource_fee=too_small), f"needs {fee['total']} .*{code}", *prices)

    def test_restored_code_is_taken_as_evicted_and_the_other_figure_is_given(self):
        self.rows[self.code]["live_until"] = self.now - 5
        profile = self.judge(simulated(self.fibonacci, [self.instance], [self.code], restore=[0]))
        self.assertGreater(times_charged(profile, "ParseWasmInstructions"), 0)
        self.assertRegex(assumed(profile), r"taken to have been evicted.* takes \d+ CPU instructions")


class UpkeepTest(LedgerTest):
    def rent(self, key, ledgers):
        """Of one entry of data, at the least rate, with the write of its TTL."""
        size = len(encode(self.rows[key]["entry"]["data"])[1]) + 8
        held = divide_up(size * 1000 * ledgers, 1024 * int(ARCHIVAL["persistent_rent_rate_denominator"]))
        return held + int(COST["fee_write_ledger_entry"]) + divide_up(48 * int(COST_EXT["fee_write1_kb"]), 1024)

    def test_an_extension_pays_for_the_ledgers_that_an_entry_gains(self):
        self.rows[self.stored]["live_until"] = self.now + 1000
        self.rows[self.code]["live_until"] = self.now - 1
        absent = data_key(self.contract, u32_value(77))
        envelope = simulated(extend(500000), [self.instance, self.stored, self.code, absent], memo=words(2, 0, 5))
        profile = self.judge(envelope, "--state-out", "after.json")
        self.assertEqual(profile["fee"]["rent"], self.rent(self.stored, 499000))
        self.assertEqual((profile["cpu"], profile["resources"]["disk_read_entries"]), (0, 0))
        self.assertEqual(
            profile["ttls"], [{"key_xdr": base64.b64encode(self.stored).decode(), "live_until": self.now + 500000}]
        )
        self.assertRegex("\n".join(profile["hints"]), "passes over the code .* archived.*\n.* 77 of C.* lacks")
        by_name = {each["name"]: each["self"]["fee"] for each in profile["functions"] if "persistent" in each["name"]}
        self.assertEqual(list(by_name.values()), [profile["fee"]["rent"]])
        self.assertEqual(self.profile("--tx", "tx", "--state", "after.json")["fee"]["rent"], 0)

    def test_a_restoration_pays_for_every_key_and_for_the_bytes_of_those_that_were_archived(self):
        self.rows[self.stored]["live_until"] = self.now - 1
        size = len(encode(self.rows[self.stored]["entry"]["data"])[1]) + 8
        keys = [self.instance, self.stored]
        profile = self.judge(simulated(RESTORE, [], keys, disk_read_bytes=size, write_bytes=size))
        self.assertEqual(profile["fee"]["rent"], self.rent(self.stored, self.state["min_persistent_entry_ttl"]))
        for fee in (profile["fee"], profile["fee"]["declared"]):
            self.assertEqual(fee["disk_read_entries"], 2 * int(COST["fee_disk_read_ledger_entry"]))
            self.assertEqual(fee["write_entries"], 2 * int(COST["fee_write_ledger_entry"]))
        for name in ("disk_read_bytes", "write_bytes"):
            self.assert_fails(simulated(RESTORE, [], keys, **{name: size - 1}), f"bytes, and needs {size}")

    def test_restoring_code_costs_the_rent_that_the_host_charges_for_it(self):
        self.rows[self.code]["live_until"] = self.now - 1
        by_host = self.judge(simulated(self.fibonacci, [self.instance], [self.code], restore=[0]))
        alone = self.judge(simulated(RESTORE, [], [self.code]))
        self.assertEqual((alone["fee"]["rent"], alone["ttls"]), (by_host["fee"]["rent"], by_host["ttls"]))

    def test_one_from_build_only_is_prepared_and_its_case_replays(self):
        self.rows[self.stored]["live_until"] = self.now - 1
        bare = {"fee": 100, "instructions": 0, "disk_read_bytes": 0, "write_bytes": 0, "resource_fee": 0}
        for name, envelope in {
            "restore": simulated(RESTORE, [], [self.stored], **bare),
            "extend": simulated(extend(3000000), [self.instance], **bare),
        }.items():
            profile = self.judge(envelope, "--save-case", name)
            self.assertEqual(profile["fee"]["declared"]["total"], profile["fee"]["total"])
            self.assertEqual(self.replay(name)["fee"], profile["fee"])
            for output in ("text", "html", "svg", "folded", "markdown"):
                self.assertTrue(self.output(output, "--tx", "tx", "--state", "state.json", "--metric", "fee"))

    def test_each_has_rules_for_its_footprint(self):
        most = self.state["max_entry_ttl"] - 1
        self.judge(simulated(extend(most), [self.instance]))
        for rule, envelope in {
            f"the network allows {most}": simulated(extend(most + 1), [self.instance]),
            "no read-write key": simulated(extend(5), [], [self.instance]),
            "has no TTL: account": simulated(extend(5), [ACCOUNT]),
            "no read-only key": simulated(RESTORE, [self.instance]),
            "not persistent": simulated(RESTORE, [], [data_key(self.contract, u32_value(1), persistent=False)]),
        }.items():
            with self.subTest(rule):
                self.assert_fails(envelope, f"{rule}.*_MALFORMED")


class OtherCodeTest(LedgerTest):
    def test_wasm_takes_the_place_of_the_code_that_is_uploaded(self):
        upload = self.write("tx", envelopes.unsimulated(envelopes.upload(VAULT.read_bytes())))
        profile = self.profile("--tx", upload, "--wasm", DUMMY, "--save-case", "case")
        self.assertEqual(profile["result"], self.code[4:].hex())
        self.assertEqual(answer(self.replay("case", "--wasm", DUMMY)), answer(profile))
        self.assertIn("add --resimulate", self.refusal("--tx", "case/tx.b64", "--wasm", VAULT))

    def test_wasm_is_the_code_that_a_contract_is_created_from(self):
        for code_hash in (self.code[4:], bytes(32)):
            creation = self.write("tx", envelopes.unsimulated(envelopes.create(code_hash)))
            self.profile("--tx", creation, status=1)
            profile = self.profile("--tx", creation, "--wasm", DUMMY)
            self.assertIn(self.code[4:], base64.b64decode(profile["writes"][0]["entry_xdr"]))
            self.assertEqual("in place of its own" in assumed(profile), code_hash == bytes(32))

    def test_wasm_is_refused_where_there_is_no_code(self):
        for reason, envelope in {
            "no code of its own": envelopes.unsimulated(words(1, 1, 0, 1)),
            "only extends or restores": simulated(extend(5), [self.instance]),
        }.items():
            self.assertIn(reason, self.refusal("--tx", self.write("tx", envelope), "--wasm", DUMMY))
