"""The Action with no scenario, which runs `test`."""

import json
import shutil

import test_action
from support import ROOT, ProfilerTest


class SuiteActionTest(ProfilerTest):
    act = test_action.ActionTest.act

    def setUp(self):
        super().setUp()
        self.recording = shutil.copytree(ROOT / "fixtures/recording", self.folder / "recording")

    def test_it_reports_a_suite_that_has_no_baseline(self):
        commands = self.act(file="", arguments="--recording recording")
        self.assertEqual([command for command in commands if command.startswith("::error")], [])
        self.assertIn("| `deposit` |", self.summary)
        self.assertLessEqual({"report.json", "flame.svg", "profile.html", "junit.xml"}, self.reports)

    def test_a_call_that_ends_otherwise_is_an_error_on_its_line(self):
        index = json.loads((self.recording / "recording.json").read_text())
        next(row for row in index["contracts"] if row["name"] == "price-feed")["code"] = "wallet.debug.wasm"
        (self.recording / "recording.json").write_text(json.dumps(index))
        commands = self.act(status=1, file="", arguments="--recording recording")
        self.assertRegex("\n".join(commands), r"::error .*worth.*file=.*bank/src/test.rs,line=\d+::It returned 210")

    def test_a_cost_that_grew_is_an_error(self):
        self.run_profiler("test", "--recording", "recording", "--update")
        baseline = self.folder / "cost.baseline"
        baseline.write_text(baseline.read_text().replace("audits/bank::audit | cpu=1", "audits/bank::audit | cpu="))
        self.assertIn(
            "audit::CPU grew by 1,000,000", "\n".join(self.act(status=3, file="", arguments="--recording recording"))
        )
