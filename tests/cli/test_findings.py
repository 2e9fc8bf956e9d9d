"""Each kind of finding names its line, and the fix that it suggests pays."""

from support import ROOT, ProfilerTest

SOURCE = "fixtures/findings/src/lib.rs"
WASM = ROOT / "fixtures/wasm/findings.wasm"


class Findings(ProfilerTest):
    def call(self, function, *arguments, deployment=""):
        return self.profile("--wasm", WASM, f"--constructor-args={deployment}", "--fn", function, "--", *arguments)

    def assert_fixed(self, kind, wasteful, fixed, line, times_cheaper):
        finding = next(finding for finding in wasteful["findings"] if finding["kind"] == kind)
        self.assertEqual(finding["file"], SOURCE)
        self.assertIn(line, (ROOT / SOURCE).read_text().splitlines()[finding["line"] - 1])
        self.assertTrue(0 < finding["cpu"] <= wasteful["cpu"])
        costs = [finding["cpu"] for finding in wasteful["findings"]]
        self.assertEqual(costs, sorted(costs, reverse=True))

        self.assertEqual(fixed["findings"], [])
        self.assertEqual(fixed["result"], wasteful["result"])
        self.assertGreater(wasteful["cpu"], times_cheaper * fixed["cpu"])

    def check(self, kind, *arguments, line, times_cheaper):
        self.assert_fixed(
            kind, self.call(kind, *arguments), self.call(f"{kind}_fixed", *arguments), line, times_cheaper
        )

    def test_plateau(self):
        self.check("plateau", "--n", 400000000, line="u64::from(n) * u64::from(n)", times_cheaper=5)

    def test_tower(self):
        self.check("tower", "--stairs", 22, line="ways(stairs - 1)", times_cheaper=10)

    def test_toothcomb(self):
        self.check("toothcomb", line="bytes.push_back(byte)", times_cheaper=2)

    def test_skipped(self):
        self.check("skipped", "--days", 3650, line="state ^ state", times_cheaper=2)

    def test_rewrite(self):
        self.check("rewrite", "--times", 30, line="storage.set(&Key::Count", times_cheaper=2)

    def test_instance(self):
        wasteful = self.call("instance", deployment="--terms 16000")
        fixed = self.call("instance", deployment="--terms 16000 --apart")
        self.assert_fixed("instance", wasteful, fixed, line="instance()", times_cheaper=2)
        self.assertGreater(wasteful["fee"]["total"], 2 * fixed["fee"]["total"])

    def test_a_lean_contract_gets_none(self):
        steps = self.profile("run", ROOT / "fixtures/vault.scenario")
        self.assertEqual(
            {name: steps[name]["findings"] for name in ("deposit", "withdraw")}, {"deposit": [], "withdraw": []}
        )
