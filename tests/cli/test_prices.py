"""The built-in settings, and figures that leave work out."""

import gzip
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
