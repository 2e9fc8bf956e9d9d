"""One profile of several contracts: each has its own lines, and the host's work between them has names."""

from calls import FIXTURES, ORACLE, VAULT, CallTest, answer, times_charged

VAULT_SOURCE, ORACLE_SOURCE = "fixtures/vault/src/lib.rs", "fixtures/price-oracle/src/lib.rs"


def files(profile):
    return {line["file"] for line in profile["lines"] if line["self"]["cpu"]}


class BorrowTest(CallTest):
    """`case` has a loan: the vault asks the price oracle five times, and pays with an asset. Its code has no DWARF."""

    def setUp(self):
        super().setUp()
        self.borrow = self.profile("run", FIXTURES / "vault.scenario", "--only", "borrow", "--save-case", "case")

    def test_each_contract_takes_its_lines_from_its_own_debug_build(self):
        for options, sources in [
            ((), set()),
            (("--debug", VAULT), {VAULT_SOURCE}),
            (("--debug", ORACLE), {ORACLE_SOURCE}),
            (("--debug", ORACLE, "--debug", VAULT), {VAULT_SOURCE, ORACLE_SOURCE}),
            (("--debug", "wasm"), {VAULT_SOURCE, ORACLE_SOURCE}),
        ]:
            with self.subTest(options):
                profile = self.replay("case", *options)
                self.assertEqual(files(profile) & {VAULT_SOURCE, ORACLE_SOURCE}, sources)
                self.assertEqual(answer(profile), answer(self.borrow))
        self.assertEqual(profile["lines"], self.borrow["lines"])

    def test_a_callee_is_under_the_call_that_reached_it(self):
        folded = self.output("folded", "--tx", "case/tx.b64", "--state", "case/state.json.gz", "--debug", "wasm")
        stacks = {stack: int(cpu) for stack, cpu in (line.rsplit(" ", 1) for line in folded.splitlines())}
        self.assertEqual(sum(stacks.values()), self.borrow["cpu"])
        for ending in [
            "::require_auth;[host] require_auth;[auth]",
            "OracleClient::price;[host] call;price_oracle::PriceOracle::price;[instantiate]",
            "TokenClient::transfer;[host] call;[asset contract] transfer",
            "TokenClient::transfer;[host] call;[asset contract] transfer;[auth]",
        ]:
            with self.subTest(ending):
                (stack,) = (stack for stack in stacks if stack.endswith(ending))
                self.assertTrue(stack.startswith("root;vault::Vault::borrow;"), stack)


class RelayTest(CallTest):
    def test_a_signature_is_checked_again_only_after_a_rollback(self):
        steps = self.profile("run", FIXTURES / "relay.scenario")
        checks = {name: times_charged(step, "VerifyEd25519Sig") for name, step in steps.items()}
        self.assertEqual(checks, {"signed": 1, "retried": 2})
        self.assertEqual(len(steps["retried"]["events_xdr"]), 1)
