"""Each finding names its line, and a twin that takes its advice saves what it said."""

from support import ROOT, ProfilerTest

WASM = ROOT / "fixtures/wasm"
LIMIT = ("--instruction-limit", 400000000)
PAPER = "ab" * 1200


def totals(profile):
    return {"cpu": profile["cpu"], "fee": profile["fee"]["total"]}


def of_kind(profile, kind):
    return [finding for finding in profile["findings"] if finding["kind"] == kind]


class FindingsTest(ProfilerTest):
    def assert_saves(self, kind, wasteful, fixed, line, metrics, words="."):
        (finding,) = of_kind(wasteful, kind)
        self.assertIn(line, (ROOT / finding["file"]).read_text().splitlines()[finding["line"] - 1])
        self.assertRegex(finding["message"], words)
        for metric in metrics.split():
            measured = totals(wasteful)[metric] - totals(fixed)[metric]
            self.assertGreater(measured, 0, metric)
            self.assertAlmostEqual(finding["saving"][metric], measured, delta=measured / 5, msg=metric)
        self.assertEqual(of_kind(fixed, kind), [])

        savings = [(each["saving"]["fee"], each["saving"]["cpu"]) for each in wasteful["findings"]]
        self.assertEqual(savings, sorted(savings, reverse=True))
        self.assertTrue(finding["saving"]["cpu"] <= finding["cpu"] <= wasteful["cpu"])
        return finding


class Code(FindingsTest):
    def call(self, function, *arguments, deployment=""):
        options = ("--wasm", WASM / "findings.wasm", f"--constructor-args={deployment}", *LIMIT)
        return self.profile(*options, "--fn", function, "--", *arguments)

    def check(self, kind, *arguments, line):
        wasteful, fixed = self.call(kind, *arguments), self.call(f"{kind}_fixed", *arguments)
        self.assert_saves(kind, wasteful, fixed, line, "cpu fee")
        self.assertEqual(fixed["result"], wasteful["result"])
        self.assertEqual({finding["kind"] for finding in wasteful["findings"]} - {"memory"}, {kind})

    def test_plateau(self):
        self.check("plateau", "--n", 400000000, line="u64::from(n) * u64::from(n)")

    def test_tower(self):
        self.check("tower", "--stairs", 22, line="ways(stairs - 1)")

    def test_toothcomb(self):
        self.check("toothcomb", line="bytes.push_back(byte)")

    def test_skipped(self):
        self.check("skipped", "--days", 3650, line="state ^ state")

    def test_rewrite(self):
        self.check("rewrite", "--times", 30, line="storage.set(&Key::Count")

    def test_rewrite_past_the_journals_limit(self):
        self.check("rewrite", "--times", 6000, line="storage.set(&Key::Count")

    def test_instance(self):
        wasteful = self.call("instance", deployment="--terms 16000")
        fixed = self.call("instance", deployment="--terms 16000 --apart")
        self.assert_saves("instance", wasteful, fixed, "instance()", "cpu fee", "Terms has most")


class Vault(ProfilerTest):
    def report(self, step):
        return self.output("text", "run", ROOT / "fixtures/vault.scenario", "--only", step)

    def test_borrow_opens_with_its_oracle(self):
        self.assertRegex(
            self.report("borrow"),
            r"\nFee: [\d,]+ stroops: .*write entries.*\nNearest limit: .* memory bytes\n\n"
            r"reinstantiate at \S+risk.rs:20: save .* stroops .* CPU .*\n  oracle is entered 5 times",
        )

    def test_deposit_opens_with_its_rent(self):
        text = self.report("deposit")
        self.assertRegex(text, r"\nFee: [\d,]+ stroops: 8\d\.\d% rent for persistent Position\(alice\)")
        self.assertRegex(
            text, r"(?s)\nrent at \S+store.rs:112: .*Field names.*\nrent at \S+:129: .*growing list.*Lines"
        )
        self.assertLessEqual(text.count("\n"), 48)

    def test_an_assets_entries_and_events_are_not_the_users_to_change(self):
        self.write("asset.scenario", "asset usdc\ndeploy shop " + str(WASM / "relay.wasm") + "\n")
        self.write("mint.scenario", "include asset.scenario\nmeasure mint usdc mint -- --to shop --amount 5\n")
        profile = self.profile("run", "mint.scenario", "--only", "mint")
        self.assertGreater(profile["fee"]["rent"], 0)
        self.assertEqual(profile["findings"], [])
