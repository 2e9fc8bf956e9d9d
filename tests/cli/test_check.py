"""`check`: baselines, limits, tolerances and its four formats."""

import concurrent.futures
import re
import shutil
from xml.etree import ElementTree

import dearer
from calls import DUMMY
from dearer_case import PLACE, SCENARIO, DearerTest
from support import ROOT

CHECK = ("check", "test.scenario")
PLACES = re.compile(r"[\w/-]+\.rs:\d+")


class CheckTest(DearerTest):
    def setUp(self):
        super().setUp()
        self.update()
        self.baseline = self.folder / "test.scenario.baseline"
        self.detail = self.folder / "test.scenario.baseline.detail"

    def steps(self, *args, status=0):
        report = self.profile(*CHECK, *args, status=status)
        self.assertEqual(report["ok"], status == 0)
        return {step["name"]: step for step in report["steps"]}

    def statuses(self, *args, status=0):
        return {name: step["status"] for name, step in self.steps(*args, status=status).items()}

    def text(self, *args, status=0):
        return self.run_profiler(*CHECK, *args, status=status).stdout

    def measure(self, flags, function="memory_heavy_loop -- --iterations $turns"):
        name, arguments = function.split(" ", 1)
        self.write(
            "test.scenario", re.sub("measure memory .*", f"measure memory dummy {name} {flags} {arguments}", SCENARIO)
        )


class LinesTest(CheckTest):
    def test_a_dearer_line_is_named_alone_though_the_rest_moved_down(self):
        self.use_dearer()
        for name in ("text", "markdown", "junit"):
            with self.subTest(name):
                report = self.output(name, *CHECK, status=3)
                self.assertEqual(set(PLACES.findall(report)), {PLACE})
                for part in (dearer.AFTER.strip(), "DummyContract::memory_heavy_loop", "get_ledger_sequence"):
                    self.assertIn(part, report)

    def test_steps_that_only_pay_for_larger_code_are_summed_up(self):
        self.use_dearer()
        text = self.text(status=3)
        self.assertEqual(re.findall(r"^(\w+): regressed", text, re.MULTILINE), ["memory", "storage"])
        self.assertIn("In 2 steps, no contract code changed", text)

    def test_it_is_named_without_the_source_too(self):
        (self.folder / dearer.SOURCE).unlink()
        self.update()
        self.use_dearer()
        (self.folder / dearer.SOURCE).unlink()
        self.assertEqual(set(PLACES.findall(self.text(status=3))), {PLACE})

    def test_source_of_another_build_is_refused(self):
        shutil.copyfile(dearer.WASM, self.folder / "dummy.wasm")
        self.assertIn("build it again", self.run_profiler(*CHECK, status=2).stderr)

    def test_a_baseline_without_lines_does_not_make_every_line_new(self):
        self.use(ROOT / "fixtures/deployed/dummy_contract.wasm", "")
        self.assertIn("No step has source lines", self.update().stdout)
        text = self.text("--set", "turns=300", "--debug", DUMMY, status=3)
        self.assertEqual(PLACES.findall(text), [])
        self.assertRegex(text, r"(?s)Only one of the two runs had source lines.*200 -> 300 +vec_push_back")

    def test_the_figures_are_those_of_the_profiles(self):
        before = self.profile("run", "test.scenario", "--only", "memory")
        self.use_dearer()
        after = self.profile("run", "test.scenario", "--only", "memory")
        step = self.steps(status=3)["memory"]
        self.assertEqual(step["before"], {**before["totals"], "peak-memory": before["mem"]})
        self.assertEqual(step["after"], {**after["totals"], "peak-memory": after["mem"]})
        self.assertIn("cpu", step["regressed"])
        for side, profile, line in (("before", before, dearer.line() - 10), ("after", after, dearer.line())):
            self.assertEqual([step["lines"][0][side]], [row["self"] for row in profile["lines"] if row["line"] == line])

    def test_lines_that_grew_come_largest_first(self):
        lines = self.steps("--set", "turns=300", status=3)["memory"]["lines"]
        rises = [line["after"]["cpu"] - line["before"]["cpu"] for line in lines]
        self.assertGreater(len(rises), 1)
        self.assertEqual(rises, sorted(rises, reverse=True))
        self.assertEqual((lines[0]["count_before"], lines[0]["count_after"]), (200, 300))

    def test_code_that_moved_leaves_the_baseline_as_it_was(self):
        def lines_of_store_many():
            return re.findall(r"line \+\d+ .*", self.detail.read_text().split("memory_heavy_loop")[0])

        before = lines_of_store_many()
        self.use_dearer()
        self.update()
        self.assertTrue(before)
        self.assertEqual(lines_of_store_many(), before)


class VerdictTest(CheckTest):
    def test_nothing_changed(self):
        self.assertEqual(set(self.statuses().values()), {"unchanged"})

    def test_an_improvement_and_a_new_step_are_reported_and_pass(self):
        self.write("test.scenario", SCENARIO.replace("200", "100") + "measure more dummy store_many -- --count 1\n")
        expected = {"memory": "improved", "storage": "unchanged", "more": "new", "entries": "unchanged"}
        self.assertEqual(self.statuses(), expected)
        for name, status in expected.items():
            self.assertRegex(self.text(), rf"{name} +{status}")

    def test_a_step_that_was_renamed_or_deleted_fails_until_an_update(self):
        for edit in ("measure stored", "call"):
            self.write("test.scenario", SCENARIO.replace("measure entries", edit))
            self.assertEqual(self.statuses(status=3)["entries"], "missing")
            self.assertIn("removed or renamed", self.text(status=3))
        self.update()
        self.assertNotIn("entries", self.statuses())

    def test_a_run_that_held_nothing_to_anything_fails(self):
        self.write("test.scenario", SCENARIO + "measure more dummy store_many -- --count 1\n")
        self.assertIn("nothing was checked", self.text("--only", "more", status=3))
        self.baseline.write_text(self.baseline.read_text().split("\nstep ")[0])
        for name in ("text", "markdown", "json", "junit"):
            self.assertIn("nothing was checked", self.output(name, *CHECK, status=3))

    def test_a_verdict_runs_to_the_networks_limit(self):
        self.measure("", "compute_heavy_loop -- --iterations 200000")
        self.run_profiler("run", "test.scenario", status=1)
        self.update()
        self.assertGreater(self.steps()["memory"]["after"]["cpu"], 100_000_000)
        self.assertEqual(self.statuses("--instruction-limit", "100000000", status=1)["memory"], "failed")
        self.measure("--expect-error Budget", "compute_heavy_loop -- --iterations 200000")
        self.assertIn("did not fail as expected", self.run_profiler("run", "test.scenario", status=1).stdout)
        self.run_profiler("run", "test.scenario", "--instruction-limit", "100000000")

    def test_other_prices_are_said_first_and_no_line_is_blamed_for_them(self):
        (mainnet,) = (ROOT / "src/ledger").glob("mainnet-*.json")
        for old, new, lines_of_more_turns in (
            ('increment": "', 'increment": "9', True),
            ('term": "', 'term": "1', False),
        ):
            dearer_settings = ("--network-settings", self.write("settings.json", mainnet.read_text().replace(old, new)))
            text = self.text(*dearer_settings, status=3)
            self.assertIn("other settings", text.splitlines()[2])
            self.assertEqual(PLACES.findall(text), [])
            self.assertFalse(any(step["lines"] for step in self.steps(*dearer_settings, status=3).values()))
            text = self.text(*dearer_settings, "--set", "turns=300", status=3)
            self.assertEqual(bool(PLACES.findall(text)), lines_of_more_turns)

    def test_what_is_paid_for_or_limited_is_held_to_the_unit_and_the_rest_on_request(self):
        text = self.baseline.read_text()
        totals = re.findall(r" (\S+)=([1-9]\d*)", text.split("step memory")[0])
        self.assertGreaterEqual(len(totals), 9)
        for name, figure in totals:
            self.baseline.write_text(text.replace(f" {name}={figure}", f" {name}={int(figure) - 1}", 1))
            explains = name in ("memory", "hostcalls", "read-bytes", "skipped")
            self.assertEqual(
                self.steps(status=0 if explains else 3)["entries"]["regressed"], [] if explains else [name]
            )
            self.assertEqual(self.steps("--hold", f"writes,{name}", status=3)["entries"]["regressed"], [name])
            self.text("--hold", "cpu" if name == "fee" else "fee")
        self.assertIn("did you mean", self.refusal(*CHECK, "--hold", "cpu,fe"))

    def test_a_tolerance_is_inclusive(self):
        cpu = self.steps()["memory"]["after"]["cpu"]
        text = self.baseline.read_text()
        least = -(-cpu * 1000 // 1025)
        for before, tolerance, status in (
            (cpu - 1000, "1_000", 0),
            (cpu - 1001, "1000", 3),
            (least, "2.5%", 0),
            (least - 1, " 2.5 %", 3),
        ):
            self.baseline.write_text(text.replace(f" cpu={cpu}", f" cpu={before}"))
            found = self.statuses("--tolerance", tolerance, status=status)["memory"]
            self.assertEqual(found, "regressed" if status else "tolerated")

    def test_a_steps_tolerance_overrides_the_commands(self):
        self.measure("--tolerance 5%")
        self.text("--set", "turns=201")
        self.measure("--tolerance 0")
        self.text("--set", "turns=201", "--tolerance", "50%", status=3)

    def test_a_tolerance_that_could_mean_two_things_is_refused(self):
        for tolerance in ("0.1", "-1", "%", "1,000", "2%%", "1e3", "99999999999999999999"):
            self.assertIn("such as 2%", self.refusal(*CHECK, f"--tolerance={tolerance}"))
        self.measure("--tolerance lots")
        self.assertIn("test.scenario:3", self.refusal(*CHECK))

    def test_a_limit_holds_to_the_unit_and_its_breach_names_the_dearest_lines(self):
        after = self.steps()["memory"]["after"]
        for flag, total in (("cpu", "cpu"), ("memory", "peak-memory"), ("hostcalls", "hostcalls")):
            self.measure(f"--max-{flag} {after[total]}")
            self.text()
            self.measure(f"--max-{flag} {after[total] - 1}")
            self.assertEqual(self.steps("--tolerance", "9%", status=3)["memory"]["breached"], {total: after[total] - 1})
            self.assertIn(dearer.BEFORE.strip(), self.text(status=3))
        self.update(status=3)

    def test_a_call_that_fails_is_no_improvement_and_is_never_recorded(self):
        text = self.baseline.read_text()
        self.measure("", "divide -- --a 1 --b 0")
        self.assertEqual(self.statuses(status=1)["memory"], "failed")
        self.assertIn("DivisionByZero", self.update(status=1).stdout)
        self.assertEqual(self.baseline.read_text(), text)

    def test_without_a_baseline_only_limits_can_pass(self):
        self.baseline.unlink()
        self.assertIn("check test.scenario --update", self.refusal(*CHECK))
        self.measure("--max-cpu 9000000")
        self.assertIn("only the limits were checked", self.text())
        self.measure("--max-cpu 9")
        self.text(status=3)
        self.assertFalse(self.baseline.exists())

    def test_a_misspelt_baseline_passes_nothing(self):
        self.measure("--max-cpu 100000000")
        self.assertIn("typo does not exist", self.refusal(*CHECK, "--baseline", "typo"))

    def test_other_settings_are_pointed_out(self):
        notes = self.profile(*CHECK, "--set", "turns=200", "--seed", "11" * 32)["notes"]
        self.assertEqual([re.search(r"settings: (\S+)", note)[1] for note in notes], ["seed", "$turns"])

    def test_the_command_that_is_advised_accepts_the_change(self):
        command = self.text("--set", "turns=300", status=3).splitlines()[-1].split()
        self.run_profiler(*command[1:])
        self.text("--set", "turns=300")

    def test_junit_has_a_case_for_each_step(self):
        self.write("test.scenario", SCENARIO.replace("200", "300").replace("measure entries", "call"))
        run = self.run_profiler(*CHECK, "-q", "-o", "costs.xml", status=3)
        self.assertIn("memory: CPU grew by", run.stderr)
        suite = ElementTree.parse(self.folder / "costs.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped")], ["3", "2", "0"])
        cases = {case.get("name"): case[0].tag for case in suite}
        self.assertEqual(cases, {"memory": "failure", "storage": "system-out", "entries": "failure"})

    def test_source_stays_text(self):
        hostile = "</failure><img src=x> `a` | [b](c) \\| \x1b[31m"
        self.use(DUMMY, (ROOT / dearer.SOURCE).read_text().replace(dearer.BEFORE, hostile + "\n"))
        self.update()
        reports = {name: self.output(name, *CHECK, "--set", "turns=300", status=3) for name in ("markdown", "junit")}
        self.assertIn(r"&lt;/failure>&lt;img src=x> \`a\` \| \[b\](c) \\\| \\x1b", reports["markdown"])
        self.assertIn("</failure><img", ElementTree.fromstring(reports["junit"]).find(".//failure").text)
        self.assertNotIn("\x1b", self.text("--set", "turns=300", status=3))

    def test_outputs_that_make_no_sense_are_refused(self):
        for path in (self.baseline, self.detail):
            self.assertIn("would overwrite", self.refusal(*CHECK, "--format", "text", "-o", path))
        self.assertIn("it has text, json, markdown, junit", self.refusal(*CHECK, "-o", "flame.svg"))


class BaselineTest(CheckTest):
    def test_version_1_is_read_for_ever(self):
        stored = ROOT / "tests/stored/version-1.baseline"
        step = self.steps("--baseline", stored, "--set", "turns=300", "--metric", "hostcalls", status=3)["memory"]
        self.assertEqual((step["before"]["cpu"], step["before"]["peak-memory"]), (903798, 1411090))
        self.assertEqual((step["lines"][0]["before"]["cpu"], step["lines"][0]["count_before"]), (472688, 200))
        self.assertEqual(step["host_functions"][0]["before"]["cpu"], 414800)

    def test_it_is_sorted_whatever_the_order_of_the_steps(self):
        text = self.baseline.read_text()
        self.assertEqual(re.findall(r"^step (\w+)", text, re.MULTILINE), ["entries", "memory", "storage"])

    def test_an_editors_changes_mean_nothing(self):
        text = self.baseline.read_text()
        self.baseline.write_bytes(("\ufeff\n" + text.replace(" | ", "\t|  ").replace("\n", " \r\n\r\n")).encode())
        self.assertEqual(set(self.statuses().values()), {"unchanged"})
        self.update("--only", "storage")
        self.assertEqual(self.baseline.read_text(), text)

    def test_only_updates_one_step(self):
        self.write("test.scenario", SCENARIO.replace("200", "300").replace("5", "6"))
        self.update("--only", "memory")
        statuses = self.statuses(status=3)
        self.assertEqual(statuses, {"memory": "unchanged", "storage": "regressed", "entries": "unchanged"})
        self.assertIn("would mix", self.refusal(*CHECK, "--update", "--only", "memory", "--set", "turns=1"))

    def test_damage_is_named_by_its_line_and_an_update_mends_it(self):
        text = self.baseline.read_text()
        for old, new, message in (
            ("step memory", "<<<<<<< HEAD\nstep memory", "a merge left a conflict"),
            ("step memory", "step entries", "there twice"),
            (" fee=", " fea=", "has no total of `fee`"),
            (" cpu=", " cpu=-", "not a figure"),
            (" | ", " ", "figures are missing"),
            (text, "", "starts with"),
        ):
            with self.subTest(message):
                self.baseline.write_text(text.replace(old, new, 1))
                self.assertRegex(self.refusal(*CHECK), rf"test.scenario.baseline:\d+: .*{message}")
                self.update()
                self.assertEqual(self.baseline.read_text(), text)

    def test_an_update_overwrites_neither_a_later_version_nor_another_file(self):
        for text, message in (("soroban-cost-profiler baseline 3\n", "install a newer"), ("notes\n", "starts with")):
            self.baseline.write_text(text)
            self.assertIn(message, self.refusal(*CHECK, "--update"))
            self.assertEqual(self.baseline.read_text(), text)

    def test_code_that_is_older_than_its_source_fails_but_a_new_time_does_not(self):
        text, source = self.baseline.read_text(), (ROOT / dearer.SOURCE).read_text()
        self.write(dearer.SOURCE, source.replace("\n", "\r\n"))
        self.text()
        self.write(dearer.SOURCE, source + "// An edit.\n")
        for more in ((), ("--update",)):
            error = self.run_profiler(*CHECK, *more, status=2).stderr
            self.assertIn(f"{dearer.SOURCE} has changed since dummy.wasm was built", error)
        self.assertEqual(self.baseline.read_text(), text)

    def test_a_step_is_one_line_and_a_later_metric_needs_no_new_version(self):
        text = self.baseline.read_text()
        self.assertEqual(
            len([line for line in text.splitlines() if line and line.split()[0] not in ("#", "setting")]), 4
        )
        self.baseline.write_text(text.replace(" fee=", " heat=7 fee="))
        self.detail.write_text(self.detail.read_text().replace(" skipped\n", " heat\n"))
        self.assertEqual(set(self.statuses().values()), {"unchanged"})
        self.assertIn(dearer.BEFORE.strip(), self.text("--set", "turns=300", status=3))

    def test_detail_that_is_missing_damaged_or_of_other_figures_names_no_line(self):
        text, detail = self.baseline.read_text(), self.detail.read_text()
        self.update("--set", "turns=100")
        other = self.detail.read_text()
        self.baseline.write_text(text)
        for content in ("", other, detail.replace("function ", "<<<<<<< ", 1), detail.replace("costs ", "costs 999")):
            self.detail.write_text(content)
            report = self.text("--set", "turns=300", status=3)
            self.assertEqual(PLACES.findall(report), [])
            self.assertIn("No line is named", report)

    def test_updates_of_single_steps_at_once_lose_none(self):
        names = [f"step{i}" for i in range(8)]
        self.write(
            "test.scenario", SCENARIO + "".join(f"measure {name} dummy store_many -- --count 1\n" for name in names)
        )
        with concurrent.futures.ThreadPoolExecutor(len(names)) as pool:
            list(pool.map(lambda name: self.update("--only", name), names))
        self.assertEqual(set(self.statuses().values()), {"unchanged"})
        written = self.detail.read_text()
        self.update()
        self.assertEqual(self.detail.read_text(), written)
