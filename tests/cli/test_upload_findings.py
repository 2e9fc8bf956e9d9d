"""The findings of --deploy. `bloat` has each fault, and `bloat_less_KIND` is the same contract with one mended."""

from calls import FIXTURES, CallTest

SOURCE = (FIXTURES / "bloat/src/lib.rs").read_text().splitlines()
LINES = {"docs": "#[contractimpl]", "formatting": "format_args!", "generic": "fn smooth", "large": "pub fn migrate"}


class UploadFindingsTest(CallTest):
    def deploy(self, wasm):
        return self.profile("--wasm", wasm, "--deploy")

    def test_each_finding_has_its_line_and_saves_what_it_says(self):
        wasteful = self.deploy("wasm/bloat.wasm")
        findings = {finding["kind"]: finding for finding in wasteful["findings"]}
        for kind, line in LINES.items():
            with self.subTest(kind):
                fixed = self.deploy(f"wasm/bloat_less_{kind}.wasm")
                saved = wasteful["fee"]["total"] - fixed["fee"]["total"]
                self.assertAlmostEqual(findings[kind]["saving"]["fee"] / saved, 1, delta=0.2)
                self.assertIn(line, SOURCE[findings[kind]["line"] - 1])
                self.assertNotIn(kind, [finding["kind"] for finding in fixed["findings"]])

    def test_the_findings_of_both_transactions_are_ranked_together(self):
        savings = [finding["saving"]["fee"] for finding in self.deploy("wasm/bloat.wasm")["findings"]]
        self.assertEqual(savings, sorted(savings, reverse=True))

    def test_a_call_gets_none_of_them(self):
        call = self.profile("--wasm", "wasm/bloat.wasm", "--", "label", "--number", "7")
        self.assertFalse(LINES.keys() & {finding["kind"] for finding in call["findings"]})

    def test_the_mended_code_gives_the_same_results(self):
        calls = {"formatting": ("label", "--number", "42"), "generic": ("week", "--prices", "[90, 100, 400, 110]")}
        for kind, call in calls.items():
            before, after = (
                self.profile("--wasm", f"wasm/bloat{name}.wasm", "--", *call) for name in ("", f"_less_{kind}")
            )
            self.assertEqual(before["result"], after["result"])
