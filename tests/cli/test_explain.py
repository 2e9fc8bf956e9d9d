"""`explain`: the reports of soroban-budget-assert, its budget.toml and its macros."""

import json
import os
from unittest import mock

import dearer
from calls import DUMMY, CallTest, answer

RELEASE = "target/wasm32-unknown-unknown/release"
CONFIG = """\
network = "testnet"
source = "alice"
[margin]
cpu_margin = 1.5
[functions.memory_heavy_loop]
args = ["--iterations", "200"]
cpu_limit = 500_000
[functions.store_many]
args = [{ name = "count", type = "u32", value = 3 }]
[functions.join]
args = ["--head", "01", { name = "tail", type = "bytes", value = "0xa1b2c3d4" }]
[functions.divide]
args = ["--a", "1", "--b", "0"]
"""
TEST_RUN = """\
running 2 tests
test other ... ok
test cost::grows ... \x1b[31mFAILED\x1b[0m

---- cost::grows stdout ----

thread 'cost::grows' (71) panicked at src/cost.rs:9:1:
CPU instruction cost 480000 exceeded limit 400000 - local estimate

test result: FAILED. 1 passed; 1 failed
"""


def row(function, metric="CPU Instructions", **rest):
    return {"package": "dummy-contract", "function": function, "metric": metric, "pass": False, **rest}


class ExplainTest(CallTest):
    def setUp(self):
        super().setUp()
        environment = mock.patch.dict(os.environ, CARGO_TARGET_DIR="", SOROBAN_COST_CALLS="")
        environment.start()
        self.addCleanup(environment.stop)
        self.write("budget.toml", CONFIG)
        self.write(f"{RELEASE}/dummy_contract.wasm", DUMMY.read_bytes())
        self.call = ("-w", DUMMY, "--source", "alice", "--fn", "memory_heavy_loop")
        self.alone = self.profile(*self.call, "--", "--iterations", 200)
        self.failed = row("memory_heavy_loop", value=self.alone["cpu_simulated"], limit=self.alone["cpu"])

    def calls(self, report, *args, status=0):
        text = report if isinstance(report, str) else json.dumps(report, indent=2)
        return self.profile("explain", self.write("report", text), *args, status=status)["calls"]

    def test_each_failed_function_is_profiled_with_its_arguments(self):
        passed = {**row("fibonacci", value=1), "pass": True}
        calls = self.calls([passed, self.failed, row("store_many", "Write Bytes", value=216, limit=9), row("join")])
        self.assertEqual([call["function"] for call in calls], ["memory_heavy_loop", "store_many", "join"])
        self.assertEqual(answer(calls[0]["profile"]), answer(self.alone))
        self.assertEqual((calls[1]["metric"], calls[1]["rows"][0]["exact"]), ("write-bytes", 216))
        self.assertEqual(calls[2]["profile"]["result"], "01a1b2c3d4")

    def test_the_report_says_why_the_exact_figure_is_lower(self):
        self.assertIn("Only the padding is over the limit", self.calls([self.failed])[0]["rows"][0]["reason"])
        text = self.run_profiler("explain", "report", "-o", "flame.svg").stdout
        for part in (f"{self.alone['cpu']:,}", "padded", f"{dearer.SOURCE}:{dearer.line() - 10}"):
            self.assertIn(part, text)
        self.assertIn("<svg", (self.folder / "flame.svg").read_text())

    def test_the_padding_is_not_blamed_for_a_wider_gap(self):
        reason = self.calls([{**self.failed, "value": self.failed["value"] + 1000}])[0]["rows"][0]["reason"]
        self.assertNotIn("Only the padding", reason)
        self.assertIn("1,000 more", reason)

    def test_every_form_of_report_is_read(self):
        value, limit = self.failed["value"], self.failed["limit"]
        regression = {**row("memory_heavy_loop", "cpu_instructions"), "current": value, "max_allowed": limit}
        for report in (
            {"schema_version": 1, "snapshots": [self.failed]},
            {"has_regressions": True, "regressions": [regression]},
            f"[]\n{json.dumps([self.failed])}",
            "\ufeff" + json.dumps([self.failed], indent=1).replace("\n", "\r\n"),
            f"Building package 'dummy-contract'...\n{json.dumps([self.failed], indent=2)}\nError: over budget\n",
            f"dummy-contract::memory_heavy_loop [CPU Instructions] value={value:,} inst. limit={limit:,} inst.\tFAIL\n",
        ):
            with self.subTest(report):
                self.assertEqual(self.calls(report), self.calls([self.failed]))

    def test_the_size_says_which_build_was_measured(self):
        other = self.write("target/wasm32v1-none/small/renamed.wasm", dearer.WASM.read_bytes())
        size = {**row("memory_heavy_loop", "WASM Bytes", value=dearer.WASM.stat().st_size), "pass": True}
        self.assertEqual(self.calls([self.failed, size])[0]["wasm"], other)
        report = self.run_profiler("explain", "report", "--wasm", "wasm/dummy_contract.wasm").stdout
        self.assertIn("it is another build", " ".join(report.split()))

    def test_the_project_is_found_from_a_folder_inside_it(self):
        self.write("contracts/a/report", json.dumps([self.failed]))
        self.assertIn("returned 200", self.run_profiler("explain", "report", cwd=self.folder / "contracts/a").stdout)

    def test_a_failed_simulation_gets_its_cause(self):
        calls = self.calls([row("divide"), row("divide", "Read Bytes")], status=1)
        self.assertEqual(len(calls), 1)
        self.assertIn("DivisionByZero", calls[0]["profile"]["cause"])

    def test_a_call_that_cannot_be_made_hides_no_other(self):
        calls = self.calls([{**self.failed, "package": "absent"}, row("fibonacci"), self.failed], status=2)
        self.assertIn("no absent.wasm", calls[0]["problem"])
        self.assertIn("--n", calls[1]["problem"])
        self.assertTrue(calls[2]["profile"]["ok"])

    def test_nothing_failed(self):
        for report in ([], [{**self.failed, "pass": True}], "test result: ok. 3 passed\n"):
            self.assertEqual(self.calls(report), [])

    def test_what_is_no_report_is_refused(self):
        unjudged = {key: value for key, value in self.failed.items() if key != "pass"}
        for text, message in (
            ("", "neither"),
            ("hello", "neither"),
            ('[{"package": ', "line 1"),
            ('{"a": 1}', "not what"),
            ("[{}]", "[0]: a row"),
            (json.dumps([unjudged]), "--check"),
        ):
            self.assertIn(message, self.refusal("explain", self.write("report", text)))
        self.write("budget.toml", "[functions\n")
        self.assertIn("budget.toml: line 1", self.refusal("explain", self.write("report", json.dumps([self.failed]))))

    def test_a_macros_failure_leads_to_the_calls_that_its_test_saved(self):
        self.assertIn("save_call!", self.calls(TEST_RUN, status=2)[0]["problem"])
        self.run_profiler(*self.call, "--save-case", "case", "--", "--iterations", 200)
        for test in ("cost::grows", "other"):
            folder = f"target/cost-calls/dummy-contract/lib.{test.replace('::', '.')}/1"
            saved = {
                "schema": 1,
                "package": "dummy-contract",
                "test": test,
                "function": "memory_heavy_loop",
                "code": {},
            }
            self.write(f"{folder}/call.json", json.dumps(saved))
            self.write(f"{folder}/tx.xdr", self.saved_envelope("case"))
            self.write(f"{folder}/state.json", (self.folder / "case/state.json.gz").read_bytes())
        (call,) = self.calls(TEST_RUN)
        self.assertEqual((call["name"], call["rows"][0]["limit"]), ("cost::grows: memory_heavy_loop", 400000))
        self.assertEqual(answer(call["profile"]), answer(self.alone))
