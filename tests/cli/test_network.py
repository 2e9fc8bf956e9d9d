"""--rpc-url, --network and --tx-hash, against a server that each test starts on loopback."""

import base64
import gzip
import hashlib
import json
import os
import socket
import urllib.parse
from unittest import mock

import envelopes
from calls import DUMMY, FIXTURES, VAULT, CallTest, answer, assumed, times_charged
from entries import encode, number
from rpc_server import APPLICATION_ORDER, HANG_UP, PASSPHRASE, STALL, TX_SET_HASH, Node, Reply, Server
from support import ROOT

SCENARIO = FIXTURES / "vault.scenario"
DEBUG = ("--debug", FIXTURES / "wasm")
DECIMALS = ("--id", "native", "--", "decimals")
SECRET = "s3cr3t-t0ken"
EMPTY = {"sequence_number": 1000000, "timestamp": 1800000000, "ledger_entries": []}
DICE = bytes.fromhex(
    "0061736d 01000000"
    "01 0a 02 60017e017e 6000017e"  # two types
    "02 07 01 0170 0130 0000"  # it imports prng_bytes_new
    "03 02 01 01  07 05 01 0166 0001"  # and exports f,
    "0a 0d 01 0b 00 42848080808001 1000 0b"  # which returns 8 random bytes
    "00 1e 11 636f6e7472616374656e766d6574617630 00000000 0000001e 00000000"  # contractenvmetav0
)


def cpu_by_line(profile):
    return {(line["file"], line["line"]): (line["hits"], line["self"]["cpu"]) for line in profile["lines"]}


class NetworkTest(CallTest):
    def setUp(self):
        super().setUp()
        environment = mock.patch.dict(os.environ, no_proxy="*", STELLAR_CONFIG_HOME=str(self.folder))
        environment.start()
        self.addCleanup(environment.stop)
        self.server = Server(Node(EMPTY))
        self.addCleanup(self.server.stop)
        self.rpc = ("--rpc-url", self.server.url)

    def serve(self, case):
        """Gives the server the state of a saved case."""
        self.snapshot = json.loads(gzip.decompress((self.folder / case / "state.json.gz").read_bytes()))
        self.node = self.server.node = Node(self.snapshot)

    def serve_step(self, step):
        """The server gets the state before a step of the vault's scenario. Returns that step's profile."""
        profile = self.profile("run", SCENARIO, "--only", step, "--save-case", "case")
        self.serve("case")
        return profile

    def data(self, symbol):
        """The served entries of contracts whose keys have that name."""
        every = (item["entry"]["data"] for item in self.snapshot["ledger_entries"])
        return [data for data in every if f'"{symbol}"' in json.dumps(data.get("contract_data", {}).get("key"))]

    def set_code(self, **changes):
        """Changes every served entry of code."""
        for key, entry in self.node.entries.items():
            if key.startswith(envelopes.words(7)):
                vars(entry).update(changes)

    def borrow_call(self):
        position = self.data("Position")[0]["contract_data"]
        bob = position["key"]["vec"][1]["address"]
        return ("--id", position["contract"], *DEBUG, "--", "borrow", "--from", bob, "--amount", 8000)


class FetchTest(NetworkTest):
    def test_one_call_costs_the_same_on_the_same_lines_by_every_route(self):
        by_scenario = self.serve_step("borrow")
        routes = {
            "--tx": self.replay("case", *DEBUG),
            "--tx and RPC": self.profile("--tx", "case/tx.b64", *self.rpc, *DEBUG),
            "--fn and RPC": self.profile(*self.rpc, *self.borrow_call()),
        }
        digest = self.node.include(self.saved_envelope("case"), by_scenario)
        routes["--tx-hash"] = self.profile("--tx-hash", digest, *self.rpc, *DEBUG)
        self.assertGreater(len(cpu_by_line(by_scenario)), 30)
        for route, profile in routes.items():
            with self.subTest(route):
                self.assertEqual(cpu_by_line(profile), cpu_by_line(by_scenario))
                self.assertEqual(answer(profile), answer(by_scenario))
                self.assertEqual(profile["fee"]["rent"], by_scenario["fee"]["rent"])

    def test_each_key_is_asked_for_once_over_one_connection_and_a_saved_case_needs_no_server(self):
        self.serve_step("borrow")
        fetched = self.profile(*self.rpc, "--save-case", "fetched", *self.borrow_call())
        keys = [key for batch in self.server.batches() for key in batch]
        self.assertEqual(len(keys), len(set(keys)))
        self.assertEqual(len({request["client"] for request in self.server.requests}), 1)
        self.assertIn(f"as of ledger {self.node.sequence}", assumed(fetched))
        self.server.requests.clear()
        offline = self.replay("fetched", *DEBUG)
        self.assertEqual((answer(offline), offline["fee"]["total"]), (answer(fetched), fetched["fee"]["total"]))
        self.assertEqual(self.server.requests, [])

    def test_a_scenario_runs_on_a_network_as_it_does_alone(self):
        alone, fetching = (self.profile("run", SCENARIO, *options) for options in ((), self.rpc))
        self.assertEqual(list(map(answer, fetching.values())), list(map(answer, alone.values())))

    def test_a_wide_footprint_is_fetched_in_batches_that_the_server_takes(self):
        call = ("--wasm", DUMMY, "--save-case", "case", "--", "store_many", "--count", 300)
        expected = self.profile(*call, status=1)
        self.serve("case")
        self.assertEqual(answer(self.profile("--tx", "case/tx.b64", *self.rpc, status=1)), answer(expected))
        self.assertEqual([len(batch) for batch in self.server.batches()[1:]], [200, 102])

    def test_settings_are_the_networks_unless_a_file_has_them(self):
        compute = {
            "ledger_max_instructions": 10**9,
            "tx_max_instructions": 10**8,
            "fee_rate_per_instructions_increment": 10000,
            "tx_memory_limit": 2**25,
        }
        self.server.node.put({"config_setting": {"contract_compute_v0": compute}})
        profile = self.profile(*self.rpc, *DECIMALS)
        self.assertEqual(profile["fee"]["instructions"], profile["cpu"])
        dearer = {"contract_compute_v0": {**compute, "fee_rate_per_instructions_increment": 30000}}
        settings = self.write("settings.json", json.dumps({"updated_entry": [dearer]}))
        profile = self.profile(*self.rpc, "--network-settings", settings, *DECIMALS)
        self.assertEqual(profile["fee"]["instructions"], 3 * profile["cpu"])

    def test_a_state_wins_over_the_server_which_fills_its_gaps(self):
        expected = self.serve_step("borrow")
        (position,) = self.data("Position")
        items = [item for item in self.snapshot["ledger_entries"] if item["entry"]["data"] is position]
        state = self.write("state.json", json.dumps({**self.snapshot, "ledger_entries": items}))
        self.node.put({"contract_data": {**position["contract_data"], "val": "void"}}, 2**21)
        self.assertEqual(answer(self.profile("--state", state, *self.rpc, *self.borrow_call())), answer(expected))

    def test_an_archived_entry_is_restored(self):
        live = self.serve_step("borrow")
        self.node.put(self.data("Position")[0], live_until=0)
        restored = self.profile(*self.rpc, *self.borrow_call())
        self.assertEqual(restored["resources"]["disk_read_entries"], live["resources"]["disk_read_entries"] + 1)
        self.assertGreater(restored["fee"]["rent"], live["fee"]["rent"])

    def test_code_that_has_expired_and_is_not_evicted_is_still_cached(self):
        self.serve_step("borrow")
        self.set_code(live_until=0)
        evicted = self.profile(*self.rpc, *self.borrow_call())
        self.set_code(live_until=self.node.sequence)
        cached = self.profile(*self.rpc, *self.borrow_call())
        self.assertGreater(times_charged(evicted, "ParseWasmInstructions"), 0)
        self.assertEqual(times_charged(cached, "ParseWasmInstructions"), 0)
        self.assertIn(f"takes {cached['cpu']} CPU instructions", assumed(evicted))
        self.assertEqual(cached["fee"]["rent"], evicted["fee"]["rent"])

    def test_a_key_that_the_network_has_frozen_is_refused(self):
        self.serve_step("borrow")
        self.node.put({"config_setting": {"frozen_ledger_keys": {"keys": [encode(self.data("Position")[0])[0].hex()]}}})
        self.assertIn("frozen: persistent Position", self.profile(*self.rpc, *self.borrow_call(), status=1)["hints"][0])

    def test_a_key_that_is_too_large_to_have_an_entry_is_not_asked_for(self):
        self.serve_step("borrow")
        contract = self.data("Position")[0]["contract_data"]["contract"]
        key = envelopes.data_key(contract, envelopes.words(13) + envelopes.opaque(bytes(20000)))
        envelope = self.write("tx", envelopes.simulated(envelopes.extend(5), [key]))
        self.assertIn("a key of 20052 bytes", str(self.profile("--tx", envelope, *self.rpc, status=1)["hints"]))

    def test_settings_that_the_server_did_not_give_are_not_called_the_networks(self):
        self.assertRegex(assumed(self.profile(*self.rpc, *DECIMALS)), "mainnet's of .*, as the server gave none")
        self.serve_step("borrow")
        self.assertIn("server gave, and otherwise mainnet's", assumed(self.profile(*self.rpc, *DECIMALS)))

    def test_an_absent_contract_is_named(self):
        self.serve_step("borrow")
        call = self.borrow_call()
        self.node.entries.clear()
        self.assertIn(f"has no contract {call[1]}", self.refusal(*self.rpc, *call))


class PastTest(NetworkTest):
    def include(self, step):
        self.expected = self.serve_step(step)
        self.digest = self.node.include(self.saved_envelope("case"), self.expected)
        self.record = self.node.transactions[self.digest]

    def replayed(self, *options, status=0):
        return self.profile("--tx-hash", self.digest, *self.rpc, *options, status=status)

    def test_the_real_hosts_answers_are_reproduced(self):
        cases = sorted((ROOT / "tests/cases/sdk").iterdir())
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case.name):
                self.serve(case)
                expected = json.loads((case / "expected.json").read_text())
                self.digest = self.node.include(self.saved_envelope(case), expected)
                profile = self.replayed(status=int(not expected["ok"]))
                self.assertRegex(profile["verdict"], "^reproduced: .* equal the network's figures")
                self.assertEqual(answer(profile), answer(expected))

    def test_what_it_wrote_is_taken_as_it_was_before_and_the_report_opens_with_the_verdict(self):
        self.include("withdraw")
        self.node.entries.pop(encode(self.data("Balance")[0])[0])
        self.digest = f"0x{self.digest.upper()}"
        self.assertEqual(answer(self.replayed("--save-case", "past")), answer(self.expected))
        self.assertEqual(answer(self.replay("past")), answer(self.expected))
        report = self.run_profiler("--tx-hash", self.digest, *self.rpc).stdout
        self.assertTrue(report.startswith("reproduced: the transaction succeeded as it did in ledger 1005040"), report)

    def test_an_entry_that_it_restored_is_taken_as_archived(self):
        self.serve_step("borrow")
        self.node.put(self.data("Position")[0], live_until=0)
        expected = self.profile(*self.rpc, "--save-case", "case", *self.borrow_call())
        self.digest = self.node.include(self.saved_envelope("case"), expected)
        profile = self.replayed()
        self.assertEqual((answer(profile), profile["fee"]["rent"]), (answer(expected), expected["fee"]["rent"]))

    def test_one_that_failed_restored_what_it_lists_though_no_record_says_so(self):
        self.serve_step("borrow")
        self.set_code(live_until=0)
        failed = self.profile(*self.rpc, "--save-case", "case", *self.borrow_call()[:-1], 0, status=1)
        self.digest = self.node.include(self.saved_envelope("case"), failed)
        for live_until in (0, 2**21):
            self.set_code(live_until=live_until)
            profile = self.replayed(status=1)
            self.assertEqual((answer(profile), profile["fee"]), (answer(failed), failed["fee"]))

    def test_the_networks_figure_tells_whether_restored_code_had_been_evicted(self):
        for evicted in (True, False):
            self.serve_step("borrow")
            self.set_code(live_until=0 if evicted else self.node.sequence)
            expected = self.profile(*self.rpc, "--save-case", "case", *self.borrow_call())
            self.digest = self.node.include(self.saved_envelope("case"), expected)
            self.assertEqual(answer(self.replayed()), answer(expected))

    def test_code_from_the_same_ledger_is_parsed_unless_the_networks_figure_says_otherwise(self):
        self.include("borrow")
        self.set_code(modified=self.record["ledger"])
        self.assertEqual(answer(self.replayed()), answer(self.expected))
        del self.record["diagnosticEventsXdr"]
        self.assertGreater(times_charged(self.replayed(), "ParseWasmInstructions"), 0)

    def test_fees_are_compared_where_the_node_records_them(self):
        expected = self.serve_step("deposit")
        fee = expected["fee"]["declared"]
        fixed, refundable = fee["total"] - fee["contract_events"] - fee["rent"], fee["contract_events"] + fee["rent"]
        for verdict, fees in {
            "^reproduced: .* memory and fees equal": (fixed, refundable, fee["rent"]),
            f"^not .* non-refundable fee was 5 on the network, and {fixed} here": (5, refundable, fee["rent"]),
            "^not .* the refundable fee was 5": (fixed, 5, fee["rent"]),
            "^not .* the rent was 5": (fixed, refundable, 5),
        }.items():
            self.serve("case")
            self.digest = self.node.include(self.saved_envelope("case"), expected, fees=fees)
            self.assertRegex(self.replayed()["verdict"], verdict)

    def test_ttls_are_compared(self):
        expected = self.serve_step("deposit")
        ttls = [{**ttl, "live_until": ttl["live_until"] + 1} for ttl in expected["ttls"]]
        self.digest = self.node.include(self.saved_envelope("case"), {**expected, "ttls": ttls})
        self.assertRegex(self.replayed()["verdict"], r"^not reproduced: the TTL of .* ran to ledger \d+ on the network")

    def test_an_extension_and_a_restoration_are_reproduced(self):
        self.serve_step("borrow")
        key, _ = encode(self.data("Position")[0])
        for operation, live_until, envelope in [
            (25, 2**21, envelopes.simulated(envelopes.extend(3000000), [key])),
            (26, 0, envelopes.simulated(envelopes.RESTORE, [], [key])),
        ]:
            self.node.entries[key].live_until = live_until
            expected = self.profile("--tx", self.write("tx", envelope), *self.rpc)
            self.assertGreater(expected["fee"]["rent"], 0)
            self.digest = self.node.include(envelope, expected, operation=operation)
            profile = self.replayed()
            self.assertEqual((profile["verdict"][:11], profile["fee"]), ("reproduced:", expected["fee"]))
        self.node.entries[key].live_until = 0
        short = envelopes.simulated(envelopes.RESTORE, [], [key], write_bytes=1)
        self.digest = self.node.include(short, {**expected, "ok": False, "error": {"type": None}}, operation=26)
        self.assertRegex(self.replayed(status=1)["verdict"], "^reproduced: the transaction exceeded its resources")

    def test_an_entry_that_it_only_read_and_that_has_changed_is_blamed_until_a_state_has_it(self):
        self.include("borrow")
        changed = self.data("Reports")[0]["contract_data"]
        self.node.put({"contract_data": {**changed, "val": "void"}}, 2**21)
        verdict = self.replayed(status=1)["verdict"]
        self.assertIn("not reproduced: the transaction succeeded on the network, and trapped here.", verdict)
        self.assertRegex(verdict, r"have changed since.*: \w+ Reports\(C[^;]*$")
        self.assertRegex(self.replayed("--state", "case/state.json.gz")["verdict"], "^reproduced")

    def test_any_difference_from_the_record_is_told(self):
        expected = self.serve_step("borrow")
        first, *others = expected["writes"]
        altered = bytearray(base64.b64decode(first["entry_xdr"]))
        altered[-21] ^= 1  # the last byte of a trust line's limit is before its flags and two extensions
        differences = {
            f"CPU instructions were {expected['cpu'] + 1} on the network": {"cpu": expected["cpu"] + 1},
            "bytes of memory were 5 on the network": {"mem": 5},
            "the call returned 9 on the network": {"result_xdr": base64.b64encode(envelopes.u32_value(9))},
            "the events are not the network's": {"events_xdr": []},
            "wrote something else to": {"writes": [{**first, "entry_xdr": base64.b64encode(altered)}, *others]},
        }
        for message, changes in differences.items():
            with self.subTest(message):
                self.serve("case")
                self.digest = self.node.include(self.saved_envelope("case"), {**expected, **changes})
                self.assertRegex(self.replayed()["verdict"], f"^not reproduced: .*{message}")

    def test_another_protocol_is_blamed_for_other_figures(self):
        expected = self.serve_step("deposit")
        self.node.protocol = 29
        self.digest = self.node.include(self.saved_envelope("case"), {**expected, "cpu": 5})
        self.assertRegex(self.replayed()["verdict"], "^not reproduced: the outcome is the same, but .* protocol 29")

    def test_a_node_without_diagnostics_or_headers_still_serves(self):
        self.include("borrow")
        del self.record["diagnosticEventsXdr"]
        self.node.headers.clear()
        self.assertRegex(self.replayed()["verdict"], "^reproduced: .* no figures of CPU and memory")

    def test_a_failure_is_reproduced_with_its_cause_also_in_a_fee_bump(self):
        self.serve_step("borrow")
        envelope = envelopes.declaring(self.saved_envelope("case"), instructions=1000000)
        failed = self.profile("--tx", self.write("short", envelope), *self.rpc, status=1)
        self.digest = self.node.include(envelopes.fee_bump(envelope), failed, failure=-3)
        self.assertRegex(self.replayed(status=1)["verdict"], "^reproduced: the transaction exceeded its resources")
        self.assertIn("--resimulate altered the run", self.replayed("--resimulate")["verdict"])

    def test_a_contracts_error_must_be_the_networks(self):
        self.serve_step("borrow")
        failed = self.profile(*self.rpc, "--save-case", "case", *self.borrow_call()[:-1], 0, status=1)
        self.digest = self.node.include(self.saved_envelope("case"), failed)
        self.assertRegex(self.replayed(status=1)["verdict"], "^reproduced: the transaction trapped")
        self.node.include(self.saved_envelope("case"), {**failed, "error": {"type": "Contract", "code": 99}})
        self.assertRegex(self.replayed(status=1)["verdict"], "^not reproduced: the error was .*#99")

    def test_a_debug_build_of_the_same_code_alters_nothing(self):
        self.include("borrow")
        profile = self.replayed("--wasm", VAULT)
        self.assertRegex(profile["verdict"], "^reproduced")
        self.assertTrue(profile["lines"])

    def test_random_numbers_are_the_networks(self):
        seed = hashlib.sha256(TX_SET_HASH + number(APPLICATION_ORDER - 1)).hexdigest()
        expected = self.profile("--wasm", self.write("dice.wasm", DICE), "--fn=f", "--seed", seed, "--save-case=case")
        self.serve("case")
        self.digest = self.node.include(self.saved_envelope("case"), expected)
        profile = self.replayed()
        self.assertRegex(profile["verdict"], "^reproduced")
        self.assertIn(f"--seed {seed}", assumed(profile))
        self.node.headers.clear()
        self.assertRegex(self.replayed()["verdict"], "^not reproduced: .* draws random numbers")

    def test_a_transaction_that_cannot_be_had_is_refused(self):
        self.assertIn("not in ledgers 879040 to 999999", self.refusal("--tx-hash", "ab" * 32, *self.rpc))
        self.assertIn("64 hex digits", self.refusal("--tx-hash", "ab", *self.rpc))
        self.assertIn("needs a server", self.refusal("--tx-hash", "ab" * 32))
        self.include("deposit")
        for key in ("envelopeXdr", "resultMetaXdr"):
            with mock.patch.dict(self.record, {key: self.record[key][:40]}):
                self.assertIn("getTransaction: ", self.refusal("--tx-hash", self.digest, *self.rpc))


class ServerTest(NetworkTest):
    def refused(self, *faults, options=()):
        self.server.requests.clear()
        self.server.faults = list(faults)
        return self.refusal(*self.rpc, *options, *DECIMALS)

    def test_trouble_that_may_pass_is_tried_again_but_not_for_ever(self):
        self.server.faults = [STALL, Reply.of(error={"code": -32001, "message": "slow"}), HANG_UP]
        self.assertEqual(self.profile(*self.rpc, "--rpc-timeout=1", *DECIMALS)["result"], 7)
        message = self.refused(Reply(429), *[Reply(503)] * 9)
        self.assertEqual(message, f"error: {self.server.host}: getNetwork, tried 4 times: HTTP status 503\n")
        self.assertEqual(len(self.server.requests), 4)

    def test_other_trouble_is_named_at_once(self):
        faults = {
            "a wait of 3600 seconds": Reply(429, headers={"Retry-After": 3600}),
            "give it with --rpc-header": Reply(401),
            "redirections are not followed": Reply(307, headers={"Location": self.server.url}),
            "check that the URL is that of a Stellar RPC server": Reply(body="<html>"),
            r"error -32601: no \x1b[2J": Reply.of(error={"code": -32601, "message": "no \033[2J"}),
            'the reply has no "passphrase"': Reply.of(result={}),
        }
        for message, fault in faults.items():
            with self.subTest(message):
                self.assertIn(message, self.refused(fault))
                self.assertEqual(len(self.server.requests), 1)

    def test_a_faulty_entry_is_never_taken_for_an_absent_one(self):
        network = Reply.of(result={"passphrase": PASSPHRASE})
        stray = base64.b64encode(envelopes.words(7, 0) + bytes(32) + envelopes.words(0)).decode()
        faults = {
            'no list "entries"': {},
            '"xdr"': {"entries": [{"xdr": "AAAA", "lastModifiedLedgerSeq": 1}]},
            "not asked for": {"entries": [{"xdr": stray, "lastModifiedLedgerSeq": 1}]},
        }
        for message, result in faults.items():
            self.assertRegex(self.refused(network, Reply.of(result=result)), f"getLedgerEntries: .*{message}")

    def test_a_port_where_nothing_listens_is_named(self):
        with socket.socket() as silent:
            silent.bind(("127.0.0.1", 0))
            host = f"127.0.0.1:{silent.getsockname()[1]}"
            self.assertRegex(self.refusal("--rpc-url", f"http://{host}", *DECIMALS), f"^error: {host}: .*connect")

    def test_a_secret_is_sent_and_never_shown(self):
        header = f"Authorization: Bearer {SECRET}"
        run = self.run_profiler(*self.rpc, "--rpc-header", header, "--save-case=case", "-o", "a.json", *DECIMALS)
        self.assertEqual({r["headers"]["Authorization"] for r in self.server.requests}, {f"Bearer {SECRET}"})
        shown = [run.stdout, run.stderr, (self.folder / "a.json").read_text()]
        echo = Reply.of(error={"code": -32600, "message": f"{SECRET} is no key"})
        shown.append(self.refused(echo, options=("--rpc-header", header)))
        self.assertIn("* is no key", shown[-1])
        for words in ([SECRET], ["X-Key:", SECRET], [f"X-Key: {SECRET}\r\nMore: 1"]):
            shown.append(self.refused(options=("--rpc-header", *words)))
        shown.append(self.refused(options=(f"--rpc-headr=X-Key: {SECRET}",)))
        self.server.faults = [echo]
        shown.append(self.refusal("--rpc-url", f"http://me:{SECRET}@{self.server.host}/{SECRET}", *DECIMALS))
        self.assertNotIn(SECRET, "".join(shown))

    def test_a_secret_is_hidden_in_whatever_form_the_server_repeats_it(self):
        host, long = self.server.host, "k7Qz/9fXw+2LmB4t"
        basic = base64.b64encode(b"me:p@5").decode()
        for options, echo in [
            ((f"--rpc-url=http://me:p%405@{host}",), "p@5"),
            ((f"--rpc-url=http://me:p%405@{host}",), basic),
            ((f"--rpc-url=http://{host}/?key=ab12",), "ab12"),
            ((f"--rpc-url=http://{host}/{urllib.parse.quote(long, safe='')}",), long),
            ((*self.rpc, f"--rpc-header=Authorization: Basic {basic}"), "p@5"),
            ((*self.rpc, f"--rpc-header=X-Key: {long}"), urllib.parse.quote(long, safe="")),
            ((*self.rpc, f"--rpc-header=X-Key: {long}"), long.upper()),
            ((*self.rpc, f"--rpc-header=X-Key: {long}"), long[:10]),
        ]:
            with self.subTest(echo):
                self.server.faults = [Reply.of(error={"code": -32600, "message": f"bad <{echo}>"})]
                self.assertRegex(self.refusal(*options, *DECIMALS), r"bad <\*+>")
        self.assertNotIn(host, self.refusal("--rpc-url", f"http://{host}/password@{host}", *DECIMALS))

    def test_a_network_is_one_of_stellar_clis_files_however_it_was_saved(self):
        lines = [
            f'rpc_url = "{self.server.url}"',
            f'rpc_headers = [["X-Key", "{SECRET}"]]',
            f'network_passphrase = "{PASSPHRASE}"',
        ]
        self.write("network/mine.toml", "\r\n\r\n".join(lines).encode("utf-8-sig"))
        self.assertEqual(self.profile("--network", "mine", *DECIMALS)["result"], 7)
        self.assertEqual(self.server.requests[-1]["headers"]["X-Key"], SECRET)
        self.profile("--network", "mine", *self.rpc, *DECIMALS)
        self.assertNotIn("X-Key", self.server.requests[-1]["headers"])

    def test_a_server_on_another_network_is_refused(self):
        self.write("network/other.toml", f'rpc_url = "{self.server.url}"\nnetwork_passphrase = "Other"\n')
        self.assertIn(f'on the network "{PASSPHRASE}", and not on "Other"', self.refusal("-n", "other", *DECIMALS))
        self.assertIn('not on "Third"', self.refused(options=("--network-passphrase", "Third")))

    def test_bad_options_are_refused_before_any_request(self):
        self.write("network/bare.toml", 'network_passphrase = "Bare"')
        refusals = {
            "`absent` is not among": ("--network", "absent"),
            "has no RPC server of its own": ("--network", "bare"),
            "a URL goes in --rpc-url": ("--network", self.server.url),
            "starts with https:// or http://": ("--rpc-url", self.server.host),
            "not a number of seconds": (*self.rpc, "--rpc-timeout", 0),
            "--rpc-header needs a server": ("--rpc-header", "A: b"),
        }
        for message, options in refusals.items():
            self.assertIn(message, self.refusal(*options, *DECIMALS))
        self.assertEqual(self.server.requests, [])
