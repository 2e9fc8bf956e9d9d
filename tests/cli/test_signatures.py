"""Who signs a prepared call, what that costs, and what the report admits to."""

import base64
import binascii
import json

from calls import FIXTURES, VAULT_SET_UP, CallTest, answer, assumed, times_charged

ED25519, P256 = "VerifyEd25519Sig", "VerifyEcdsaSecp256r1Sig"
ANNS_SIGNATURE = '[{"public_key": "$ann.key", "signature": "$ann.signature"}]'
ACCOUNT = "deploy account wasm/ed25519_account.wasm -- --signers '[\"$ann.key\"]'\n"
PAY = "asset usdc\ncall usdc mint -- --to {0} --amount 9\nmeasure pay usdc transfer -- --from {0} --to bob --amount 1\n"


def strkey(letter, key):
    body = bytes([(ord(letter) - ord("A")) << 3]) + key
    return base64.b32encode(body + binascii.crc_hqx(body, 0).to_bytes(2, "little")).decode()


class AccountTest(CallTest):
    def report(self, who, *flags):
        """A call that needs the authorisation of `who`, and nothing else of theirs."""
        text = f"deploy oracle wasm/price_oracle.wasm -- --feeder {who}\n"
        return self.play(f"{text}measure m oracle report {' '.join(flags)} -- --asset oracle --price 1")["m"]

    def test_the_first_account_to_authorise_is_the_source_and_signs_nothing(self):
        self.assertEqual(times_charged(self.report("alice"), ED25519), 0)
        self.assertEqual(answer(self.report("alice")), answer(self.report("alice", "--source alice")))

    def test_any_other_named_account_really_signs_and_uses_a_nonce(self):
        signed = self.report("alice", "--source bob")
        self.assertEqual(times_charged(signed, ED25519), 1)
        self.assertEqual(len(signed["writes"]), len(self.report("alice")["writes"]) + 1)
        self.assertNotIn("stand-in", assumed(signed))

    def test_an_account_with_no_key_gets_a_stand_in_at_the_true_cost(self):
        stranger = strkey("G", bytes(range(32)))
        stand_in, real = self.report(stranger, "--source bob"), self.report("alice", "--source bob")
        self.assertEqual(stand_in["cost_types"][ED25519], real["cost_types"][ED25519])
        self.assertEqual((stand_in["cpu"], stand_in["mem"]), (real["cpu"], real["mem"]))
        self.assertIn(f"{stranger} has a stand-in signature", assumed(stand_in))

    def test_an_account_of_several_signers_gets_the_fewest_signatures_that_reach_its_threshold(self):
        stranger = strkey("G", bytes(32))
        call = ("--id", "native", "-s", "bob", "--", "transfer", "--from", stranger, "--to", "bob", "--amount", 1)
        self.profile("--state-out", "state.json", *call)
        state = json.loads((self.folder / "state.json").read_text())
        accounts = (row["entry"]["data"].get("account", {}) for row in state["ledger_entries"])
        (account,) = (account for account in accounts if account.get("account_id") == stranger)
        account["signers"] = [{"key": strkey("G", bytes([weight]) * 32), "weight": weight} for weight in (1, 2, 3)]
        for threshold, signatures in [(3, 1), (4, 2), (7, 4)]:
            account["thresholds"] = f"0100{threshold:02x}00"
            profile = self.profile("--state", self.write("state.json", json.dumps(state)), *call)
            self.assertEqual(times_charged(profile, ED25519), signatures)

    def test_an_account_that_the_ledger_lacks_is_stood_in_for_before_the_call_needs_it(self):
        stranger = strkey("G", bytes(32))
        text = f"""deploy vault wasm/vault.wasm -- --admin admin --token native --oracle oracle
                   measure m vault deposit -- --from {stranger} --amount 5"""
        self.assertIn(f"The ledger has no account {stranger}", assumed(self.play(text)["m"]))

    def test_an_address_with_neither_key_nor_code_gets_a_stand_in_contract(self):
        generated = strkey("C", bytes(31) + b"\1")
        notes = assumed(self.report(generated))
        self.assertIn(f"{generated} has neither a key nor code", notes)
        self.assertNotIn("For source lines", notes)

    def test_the_stand_in_contract_does_not_take_the_lines_of_a_custom_account(self):
        text = f"deploy oracle wasm/price_oracle.wasm -- --feeder {strkey('C', bytes(32))}\n"
        text += "measure m oracle report -- --asset oracle --price 1"
        notes = assumed(self.play(text, "--debug", FIXTURES / "recording/wallet.debug.wasm")["m"])
        self.assertIn("neither a key nor code", notes)
        self.assertNotRegex(notes, "aligning.*wallet|another revision")

    def test_two_accounts_authorise_one_call(self):
        text = "call oracle report -- --asset usdc --price 1\nmeasure m vault assume_debt {} -- --from alice --to bob"
        for flags, signatures in [("", 1), ("--source carol", 2)]:
            self.assertEqual(times_charged(self.play(VAULT_SET_UP + text.format(flags))["m"], ED25519), signatures)

    def test_authorisation_need_not_be_rooted_at_the_top_call(self):
        text = VAULT_SET_UP + "measure m vault donate {} -- --from alice --amount 1"
        for flags, signatures in [("", 0), ("--source bob", 1)]:
            self.assertEqual(times_charged(self.play(text.format(flags))["m"], ED25519), signatures)

    def test_one_signature_covers_a_tree_of_calls(self):
        profile = self.play(VAULT_SET_UP + "measure m vault deposit --source bob -- --from alice --amount 1")["m"]
        self.assertEqual(times_charged(profile, ED25519), 1)

    def test_a_call_can_be_signed_again_on_the_state_that_it_left(self):
        self.run_profiler("run", self.write("s", VAULT_SET_UP), "--state-out", "state.json")
        call = ("--id", "vault", "--source", "bob", "--", "deposit", "--from", "alice", "--amount", 1)
        for _ in range(2):
            self.assertTrue(self.profile("--state", "state.json", "--state-out", "state.json", *call)["ok"])

    def test_a_contract_with_no_check_cannot_authorise(self):
        text = "deploy dummy wasm/dummy_contract.wasm\n" + PAY.format("dummy")
        self.assertEqual(self.play(text, status=1)["pay"]["error"]["type"], "Auth")


class CustomAccountTest(CallTest):
    def test_each_kind_of_account_runs_its_own_check(self):
        steps = self.profile("run", FIXTURES / "accounts.scenario")
        charged = {name: (times_charged(step, ED25519), times_charged(step, P256)) for name, step in steps.items()}
        self.assertEqual(
            charged, {"as_source": (0, 0), "signed": (1, 0), "multisig": (2, 0), "passkey": (0, 1), "owned": (0, 1)}
        )
        self.assertIn("fixtures/passkey-wallet/src/lib.rs", {line["file"] for line in steps["passkey"]["lines"]})
        self.assertNotIn("stand-in", "".join(map(assumed, steps.values())))

    def test_what_a_check_writes_is_in_the_footprint(self):
        text = f"{ACCOUNT}auth account --signature '{ANNS_SIGNATURE}'\n{PAY.format('account')}"
        self.assertEqual(self.play(text + "measure count account authorised")["count"]["result"], 1)

    def test_whoever_a_check_asks_signs_too(self):
        owned = "deploy {0} wasm/owned_account.wasm -- --owner {1}\nauth {0} --signature null\n".format
        chain = self.play(owned("inner", "alice") + owned("outer", "inner") + PAY.format("outer"))["pay"]
        self.assertEqual(times_charged(chain, ED25519), 1)
        circle = self.play(owned("a", "b") + owned("b", "c") + owned("c", "a") + PAY.format("a"), status=1)["pay"]
        self.assertEqual(circle["error"]["type"], "Auth")

    def test_the_command_line_says_how_to_sign_too(self):
        in_file = self.play(f"{ACCOUNT}auth account --signature '{ANNS_SIGNATURE}'\n{PAY.format('account')}")
        self.assertEqual(self.play(ACCOUNT + PAY.format("account"), "--auth", f"account={ANNS_SIGNATURE}"), in_file)

    def test_a_check_that_was_not_run_is_admitted(self):
        profile = self.play(ACCOUNT + PAY.format("account"))["pay"]
        self.assertEqual(times_charged(profile, ED25519), 0)
        self.assertIn("account is a custom account with a stand-in signature", assumed(profile))

    def test_a_wrong_signature_fails_inside_the_check(self):
        forged = ANNS_SIGNATURE.replace("ann.signature", "ben.signature")
        profile = self.play(ACCOUNT + PAY.format("account"), "--auth", f"account={forged}", status=1)["pay"]
        self.assertEqual(profile["error"], {"type": "Auth", "code": "InvalidAction"})
        self.assertIn("fixtures/ed25519-account/src/lib.rs", {level["file"] for level in profile["stack"]})

    def test_a_signer_that_fails_is_named(self):
        for signer, message in [
            ("./absent", "./absent: it cannot be run"),
            ("false", "false: it exited with status 1"),
            ("echo 5", "echo: "),
            ("yes", "more than the limit"),
        ]:
            with self.subTest(signer):
                error = self.play_refusal(ACCOUNT + PAY.format("account"), "--signer", f"account={signer}")
                self.assertIn("test.scenario:4: signing for account: ", error)
                self.assertIn(message, error)
