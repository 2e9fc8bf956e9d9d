"""The built-in settings, and figures that leave work out."""

import gzip
import re
import shutil

from support import ROOT, ProfilerTest

VAULT = ROOT / "fixtures/vault.scenario"
(MAINNET,) = (ROOT / "src/ledger").glob("mainnet-*.json")


class BuiltInSettingsTest(ProfilerTest):
    def test_they_are_those_of_the_dated_file(self):
        built_in, given = self.profile("run", VAULT), self.profile("run", VAULT, "--network-settings", MAINNET)
        for step, profile in built_in.items():
            for key in ("cost_types", "fee", "limits"):
                self.assertEqual(profile[key], given[step][key])
            self.assertEqual(profile["settings"], "mainnet's of " + MAINNET.stem.removeprefix("mainnet-"))


class LowerBoundTest(ProfilerTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "fixtures/wasm", self.folder / "wasm")
        lines = (ROOT / "fixtures/accounts.scenario").read_text().splitlines(keepends=True)
        self.write(
            "test.scenario",
            "".join(line for line in lines if line.split()[:2] not in (["auth", "wallet"], ["measure", "owned"])),
        )

    def test_a_check_that_did_not_run_makes_the_figures_lower_bounds(self):
        profiles = self.profile("run", "test.scenario")
        self.assertEqual([step for step, profile in profiles.items() if not profile["complete"]], ["passkey"])

    def test_every_format_says_at_least(self):
        for name in ("a.txt", "a.source.txt", "a.md", "a.xml", "a.folded", "a.speedscope.json", "a.pb.gz"):
            for step in ("passkey", "signed"):
                self.run_profiler("run", "test.scenario", "--only", step, "-o", name)
                content = (self.folder / name).read_bytes()
                content = gzip.decompress(content) if name.endswith(".gz") else content
                self.assertEqual(b"at least" in content, step == "passkey", name)

    def test_a_lower_bound_passes_no_limit_and_is_no_saving(self):
        scenario = (self.folder / "test.scenario").read_text()
        self.write(
            "test.scenario", scenario.replace("passkey   usdc transfer", "passkey usdc transfer --max-cpu 3000000")
        )
        for name in ("text", "markdown", "json", "junit"):
            report = " ".join(self.output(name, "check", "test.scenario", status=3).split())
            self.assertRegex(report, "cannot pass --max-cpu.*stand-in signature.*Limits and prices")
        self.write("test.scenario", scenario)
        baseline = (ROOT / "fixtures/accounts.scenario.baseline").read_text()
        self.write("test.scenario.baseline", re.sub("step owned.*\n", "", baseline))
        steps = self.profile("check", "test.scenario", status=3)["steps"]
        self.assertEqual(
            [(step["name"], step["status"]) for step in steps if not step["complete"]], [("passkey", "incomplete")]
        )
        self.assertIn("at least", self.run_profiler("check", "test.scenario", "--update").stdout)
        self.run_profiler("check", "test.scenario")
