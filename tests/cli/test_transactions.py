"""--tx, --resimulate and --save-case."""

import base64
import gzip
import json

import envelopes
from calls import DUMMY, VAULT, VAULT_SET_UP, CallTest, answer, assumed, times_charged


class TransactionTest(CallTest):
    """`case` has a deposit that alice signed and bob sent."""

    def setUp(self):
        super().setUp()
        text = VAULT_SET_UP + "measure m vault deposit --source bob -- --from alice --amount 100"
        self.deposit = self.play(text, "--only", "m", "--save-case", "case")
        self.envelope = self.saved_envelope("case")

    def options(self, envelope, state="case/state.json.gz"):
        return "--tx", self.write("tx", envelope), "--state", state

    def report(self, envelope, *args, status=1):
        return self.run_profiler(*self.options(envelope), *args, status=status).stdout

    def test_a_saved_case_replays_with_the_same_cost_on_the_same_lines(self):
        for args in [("--debug", VAULT), ("--wasm", VAULT)]:
            replayed = self.replay("case", *args)
            self.assertEqual(answer(replayed), answer(self.deposit))
            self.assertEqual((replayed["lines"], replayed["fee"]), (self.deposit["lines"], self.deposit["fee"]))

    def test_an_envelope_may_come_in_any_usual_form(self):
        text = base64.b64encode(self.envelope).decode()
        for name, content in {
            "binary": self.envelope,
            "wrapped": base64.encodebytes(self.envelope).replace(b"\n", b"\r\n"),
            "byte-order mark": f"\ufeff {text}\n\n",
            "UTF-16": f"{text}\r\n".encode("utf-16"),
            "quoted": f'"{text}"\n',
            "hex": f"0x{self.envelope.hex().upper()}\r\n",
            "spaced hex": self.envelope.hex(" "),
            "wrapped hex": self.envelope.hex("\n", -30),
            "fee bump": envelopes.fee_bump(self.envelope),
        }.items():
            with self.subTest(name):
                self.assertEqual(answer(self.profile(*self.options(content))), answer(self.deposit))
        for inline in (text, self.envelope.hex()):
            self.assertEqual(
                answer(self.profile("--tx", inline, "--state", "case/state.json.gz")), answer(self.deposit)
            )
        piped = self.run_profiler("--tx", "-", "--state", "case/state.json.gz", "--format=json", "-o-", input=text)
        self.assertEqual(answer(json.loads(piped.stdout)), answer(self.deposit))

    def test_a_damaged_envelope_is_refused(self):
        for content in [b"", self.envelope[:-5], self.envelope + bytes(4), "AAAA!"]:
            self.assertIn("tx: not the envelope", self.refusal(*self.options(content)))
        self.assertIn("--tx: not the envelope", self.refusal("--tx", base64.b64encode(self.envelope[:300]).decode()))
        self.assertIn("goes in --tx-hash", self.refusal("--tx", "ab" * 32))

    def test_too_few_instructions_are_named_with_the_number_needed(self):
        needed = self.deposit["cpu"]
        self.report(envelopes.declaring(self.envelope, instructions=needed), status=0)
        short = envelopes.declaring(self.envelope, instructions=needed - 1)
        self.assertIn(f"declares {needed - 1} instructions, and needs {needed}", self.report(short))
        self.report(short, "--instruction-limit", needed, status=0)
        self.report(short, "--resimulate", status=0)

    def test_too_few_bytes_are_named(self):
        for name in ("disk_read_bytes", "write_bytes"):
            needed = self.deposit["resources"][name]
            self.assertEqual(envelopes.declared(self.envelope)[name], needed)
            report = self.report(envelopes.declaring(self.envelope, **{name: needed - 1}))
            self.assertIn(f"declares {needed - 1} {name.replace('_', ' ')}, and needs {needed}", report)

    def test_too_small_a_fee_is_pointed_out(self):
        self.assertIn(
            "resource fee of 5 stroops", self.report(envelopes.declaring(self.envelope, resource_fee=5), status=0)
        )

    def test_a_key_that_the_footprint_lacks_is_decoded(self):
        lacking = self.envelope.replace(b"Position", b"Positiom")
        self.assertRegex(self.report(lacking), r"lacks the read-write key: persistent Position\(G")
        self.assertEqual(answer(self.profile(*self.options(lacking), "--resimulate")), answer(self.deposit))

    def test_a_state_that_lacks_the_contract_is_named(self):
        self.assertIn("--state", self.run_profiler("--tx", "case/tx.b64", status=1).stdout)

    def test_a_signature_is_really_checked(self):
        at = self.envelope.index(b"signature") + 30
        forged = self.envelope[:at] + bytes([self.envelope[at] ^ 1]) + self.envelope[at + 1 :]
        self.assertEqual(self.profile(*self.options(forged), status=1)["error"]["type"], "Auth")

    def test_a_transaction_takes_no_call(self):
        self.assertIn("takes no --fn", self.refusal(*self.options(self.envelope), "--fn", "deposit"))
        self.assertIn("needs --resimulate", self.refusal(*self.options(self.envelope), "--source", "alice"))

    def test_another_source_changes_who_signs(self):
        self.play(VAULT_SET_UP + "measure m vault deposit -- --from alice --amount 100", "--save-case", "own")
        self.assertEqual(times_charged(self.replay("own/m"), "VerifyEd25519Sig"), 0)
        relayed = self.replay("own/m", "--resimulate", "--source", "bob")
        self.assertEqual(times_charged(relayed, "VerifyEd25519Sig"), 1)
        self.assertIn("has a stand-in signature", assumed(relayed))

    def test_a_signer_that_becomes_the_source_signs_nothing(self):
        self.assertEqual(times_charged(self.replay("case", "--resimulate", "--source", "alice"), "VerifyEd25519Sig"), 0)

    def test_an_archived_entry_is_not_said_to_be_missing(self):
        state = json.loads(gzip.decompress((self.folder / "case/state.json.gz").read_bytes()))
        state["sequence_number"] += 3_000_000
        report = self.run_profiler(*self.options(self.envelope, self.write("late", json.dumps(state))), status=1).stdout
        self.assertRegex(report, "The .* is archived; --resimulate")
        self.assertNotIn("lacks", report)

    def test_resimulating_keeps_the_signatures_that_still_fit(self):
        self.assertEqual(answer(self.replay("case", "--resimulate", "--source", "carol")), answer(self.deposit))


class UnsimulatedTest(CallTest):
    def setUp(self):
        super().setUp()
        self.count = self.profile("-w", DUMMY, "--state-out", "state.json", "--", "fibonacci", "--n", 9)
        rows = json.loads((self.folder / "state.json").read_text())["ledger_entries"]
        (self.contract,) = (data["contract"] for row in rows if (data := row["entry"]["data"].get("contract_data")))

    def test_an_envelope_from_build_only_is_prepared_like_a_call(self):
        envelope = envelopes.unsimulated(envelopes.call(self.contract, "fibonacci", envelopes.u32_value(9)))
        for content in (envelope, envelopes.fee_bump(envelope)):
            self.assertEqual(
                answer(self.profile("--tx", self.write("tx", content), "--state", "state.json")), answer(self.count)
            )

    def test_an_argument_of_a_simulated_envelope_can_be_swept(self):
        self.profile("-w", DUMMY, "--save-case", "case", "--", "fibonacci", "--n", 3)
        swept = self.replay("case", "--debug", DUMMY, "--sweep", "n=3,9")
        called = self.profile("-w", DUMMY, "--sweep", "n=3,9", "--", "fibonacci")
        self.assertEqual({**swept, "assumptions": []}, {**called, "assumptions": []})
        upload = self.write("tx", envelopes.unsimulated(envelopes.upload(b"")))
        self.assertIn("no argument to set or sweep", self.refusal("--tx", upload, "--sweep", "n=3,9"))

    def test_an_upload_is_profiled(self):
        rows = json.loads((self.folder / "state.json").read_text())["ledger_entries"]
        (code,) = (data for row in rows if (data := row["entry"]["data"].get("contract_code")))
        profile = self.profile(
            "--tx", self.write("tx", envelopes.unsimulated(envelopes.upload(bytes.fromhex(code["code"]))))
        )
        self.assertEqual(profile["result"], code["hash"])

    def test_resimulate_with_replace_says_what_other_code_would_have_cost(self):
        self.profile("-w", DUMMY, "--save-case", "case", "--", "fibonacci", "--n", 9)
        self.write("fixed.wasm", DUMMY.read_bytes() + b"\0\5\4note")
        expected = self.profile("-w", "fixed.wasm", "--", "fibonacci", "--n", 9)
        replace = ("--replace", f"{self.contract}=fixed.wasm")
        profile = self.replay("case", "--resimulate", *replace)
        self.assertEqual(answer(profile), answer(expected))
        self.assertNotEqual(profile["cpu"], self.count["cpu"])
        self.assertIn("runs the code of --replace", assumed(profile))
        stale = self.run_profiler("--tx", "case/tx.b64", "--state", "case/state.json.gz", *replace, status=1)
        self.assertIn("--resimulate", stale.stdout)
