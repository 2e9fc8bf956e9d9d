"""`test` on a stored recording of tests/suite/workspace. tests/suite/test_cargo.py records it with the real Cargo."""

import json
import shutil
import statistics
import xml.etree.ElementTree as ET

from support import ROOT, ProfilerTest

RECORDING = ROOT / "fixtures/recording"
TEST = "test", "--recording", RECORDING


class SuiteTest(ProfilerTest):
    def row(self, report, name):
        return next(row for row in report["functions"] if f"{row['contract']}::{row['function']}" == name)

    def copy(self):
        return shutil.copytree(RECORDING, self.folder / "recording")

    def edit_index(self, folder, contract, **changes):
        index = json.loads((folder / "recording.json").read_text())
        next(row for row in index["contracts"] if row["name"] == contract).update(changes)
        (folder / "recording.json").write_text(json.dumps(index))

    def test_a_row_sums_up_its_calls_that_succeeded(self):
        report = self.profile(*TEST)
        self.assertGreater(len(report["functions"]), 10)
        for row in report["functions"]:
            calls = [c for c in report["calls"] if (c["contract"], c["function"]) == (row["contract"], row["function"])]
            cpu = [call["totals"]["cpu"] for call in calls if call["ok"]]
            self.assertEqual((row["calls"], row["failed"]), (len(calls), len(calls) - len(cpu)))
            self.assertEqual(
                [row[key]["cpu"] for key in ("min", "median", "max")], [min(cpu), int(statistics.median(cpu)), max(cpu)]
            )

    def test_only_opens_the_dearest_call_by_the_metric(self):
        for metric in "cpu", "fee":
            row = self.row(self.profile(*TEST, "--metric", metric), "bank::deposit")
            profile = self.profile(*TEST, "--only", "bank::deposit", "--metric", metric)
            self.assertEqual(profile["totals"][metric], row["max"][metric])
            self.assertEqual(profile, self.profile(*TEST, "--only", row["dearest"], "--metric", metric))

    def test_a_saved_case_replays_with_the_same_figures(self):
        profile = self.profile(*TEST, "--only", "factory::create", "--save-case", "case")
        state = next((self.folder / "case").glob("state.*"))
        self.assertEqual(self.profile("--tx", "case/tx.b64", "--state", state)["totals"], profile["totals"])

    def test_a_contract_goes_by_its_package(self):
        for call in "bank::area", "bank::__constructor":
            self.assertIn(
                "instance of bank", [entry["key"] for entry in self.profile(*TEST, "--only", call)["entries"]]
            )

    def test_an_argument_can_be_set(self):
        self.assertEqual(self.profile(*TEST, "--only", "bank::audit", "--set", "rounds=7")["result"], 7)

    def test_a_call_through_a_mock_is_a_lower_bound(self):
        profile = self.profile(*TEST, "--only", "bank::lend")
        self.assertEqual((profile["ok"], profile["complete"], len(profile["events"])), (True, False, 2))
        self.assertRegex(self.run_profiler(*TEST).stdout, r"\n  lend +1 +>=[\d,]+ +>=")

    def test_a_call_that_differs_is_no_plain_figure(self):
        call = next(call for call in self.profile(*TEST)["unpriced"] if call["function"] == "draw")
        self.assertFalse(self.profile(*TEST, "--only", call["id"], status=1)["complete"])

    def test_other_code_that_ends_otherwise_is_reported_first(self):
        folder = self.copy()
        self.edit_index(folder, "price-feed", code="wallet.debug.wasm")
        run = self.run_profiler("test", "--recording", folder, "-o", "costs.xml", "-o", "costs.json", status=1)
        self.assertRegex(run.stdout, r"\A.*\n\n\d+ calls would not do on the network what they do in the tests\n")
        report = json.loads((self.folder / "costs.json").read_text())
        bugs = {bug["id"] for bug in report["bugs"]}
        self.assertFalse(report["ok"] or bugs & {call["id"] for call in report["calls"]})
        self.assertEqual(len(ET.parse(self.folder / "costs.xml").findall(".//failure")), len(bugs))

    def test_a_contract_that_did_not_build_is_answered_like_a_mock(self):
        folder = self.copy()
        self.edit_index(folder, "price-feed", code=None, fault="Cargo could not build price-feed")
        report = self.profile("test", "--recording", folder)
        self.assertIn("could not build", next(c["reason"] for c in report["unpriced"] if c["function"] == "report"))
        self.assertEqual([c["complete"] for c in report["calls"] if c["function"] == "worth"], [False] * 3)

    def test_the_merged_stacks_add_up_to_the_calls(self):
        folded = self.output("folded", *TEST).splitlines()
        total = sum(call["totals"]["cpu"] for call in self.profile(*TEST)["calls"])
        self.assertEqual(sum(int(line.rpartition(" ")[2]) for line in folded), total)

    def test_every_format_is_written_in_one_run(self):
        names = [
            f"costs.{end}" for end in ("md", "json", "svg", "html", "xml", "pb.gz", "speedscope.json", "source.txt")
        ]
        self.run_profiler(*TEST, "--update", *(f"--output={name}" for name in names))
        self.assertIn("bank::audit", (self.folder / "costs.svg").read_text())
        self.assertIn("| `deposit` |", (self.folder / "costs.md").read_text())

    def test_the_baseline_holds_each_tests_calls_of_each_function(self):
        self.run_profiler(*TEST, "--update")
        report = self.profile(*TEST)
        self.assertEqual({step["status"] for step in report["steps"]}, {"unchanged"})
        cpu = sum(
            c["totals"]["cpu"] for c in report["calls"] if (c["test"], c["function"]) == ("test::audits", "audit")
        )
        baseline = self.folder / "cost.baseline"
        step = f"step bank::test::audits/bank::audit | cpu={cpu} "
        self.assertIn(step, baseline.read_text())
        self.assertIn("step bank::(deploy) |", baseline.read_text())
        baseline.write_text(baseline.read_text().replace(step, step.replace(str(cpu), str(cpu - 1))))
        self.assertIn("bank::test::audits/bank::audit", self.run_profiler(*TEST, status=3).stdout)
        self.run_profiler(*TEST, "--tolerance", "1")

    def test_an_update_keeps_the_steps_of_a_contract_that_did_not_build(self):
        folder = self.copy()
        self.edit_index(folder, "price-feed", code=None, fault="Cargo could not build price-feed")
        update = "test", "--recording", folder, "--update"
        for _ in range(2):  # it has no steps yet
            self.run_profiler(*update)
        self.run_profiler(*TEST, "--update")
        before = {path: path.read_bytes() for path in self.folder.glob("cost.baseline*")}
        self.assertIn("steps of price-feed, which did not build", self.refusal(*update))
        self.assertEqual({path: path.read_bytes() for path in before}, before)

    def test_a_journal_that_is_cut_short_gives_its_whole_records(self):
        folder = self.copy()
        whole = len(self.profile(*TEST)["calls"])
        for journal in folder.glob("*.journal"):
            journal.write_bytes(journal.read_bytes()[:-13])
        self.assertIn(len(self.profile("test", "--recording", folder)["calls"]), range(whole // 2, whole))

    def test_what_is_wrong_is_named(self):
        folder = self.copy()
        with (folder / "1.journal").open("ab") as journal:
            journal.write(b"\xff" * 12)
        for arguments, message in [
            ((*TEST, "--only", "bank::depsit"), "did you mean bank::deposit?"),
            ((*TEST, "--only", "bank::test::audits@99"), "made no call"),
            ((*TEST, "--only", "bank::test::Stranger::break_down"), "is a mock"),
            ((*TEST, "--sweep", "rounds=1..9"), "choose it with --only"),
            ((*TEST, "--only", "bank::audit", "--update"), "has no baseline"),
            ((*TEST, "audits"), "takes no FILTER"),
            ((*TEST, "-p", "bank"), "takes no FILTER"),
            (("test", "--recording", folder), "1.journal is damaged"),
            (("test", "--recording", self.folder), "recording.json"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(*arguments))
