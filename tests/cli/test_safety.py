"""Under default settings nothing is lost, nothing leaks, and input is never misread."""

import json

from calls import DUMMY
from support import ROOT, ProfilerTest

CALL = ("--wasm", DUMMY, "--fn", "store_many")
KEY = "SB" + "XW5QK2" * 9
PHRASE = "orbit velvet maple tiger cloud lemon rocket garden silver piano ocean wisdom"
DEPLOY = f"deploy dummy {DUMMY}\n"
WASM = ROOT / "fixtures/wasm"
UNSIGNED = f"""\
let amount = 1
asset usdc
deploy safe {WASM}/owned_account.wasm -- --owner alice
call usdc mint -- --to safe --amount 100
measure pay usdc transfer -- --from safe --to shop --amount $amount
"""


class OutputTest(ProfilerTest):
    def entries(self, name):
        snapshot = json.loads((self.folder / name).read_text())
        return snapshot.get("ledger", snapshot)["ledger_entries"]

    def test_an_extension_that_names_no_format_is_refused(self):
        for name in ("src/lib.rs", "x.png", ".env"):
            self.write(name, "mine")
            self.assertIn("give --format", self.refusal(*CALL, "-o", name, "--", "--count", 1))
            self.assertEqual((self.folder / name).read_text(), "mine")
        for options in (("-o", "a.txt"), ("-o", "a.log", "--format", "text"), ("-o", "report")):
            self.run_profiler(*CALL, *options, "--", "--count", 1)
            self.assertIn("store_many returned", (self.folder / options[1]).read_text())

    def test_no_output_replaces_a_file_of_a_step_that_did_not_run(self):
        steps = (
            "let stem = later",
            "replace dummy $stem.json --debug debug.json",
            "call dummy f -- --a-file-path a.json",
        )
        self.write("test.scenario", DEPLOY + "measure first dummy store_many -- --count 1\n" + "\n".join(steps))
        for name in ("later.json", "debug.json", "a.json"):
            self.write(name, "mine")
            for option in ("-o", "--state-out"):
                self.assertIn(
                    "would overwrite", self.refusal("run", "test.scenario", "--only", "first", "-q", option, name)
                )
            self.assertEqual((self.folder / name).read_text(), "mine")

    def test_a_state_replaces_only_a_snapshot(self):
        self.write("src/lib.rs", "#![no_std]")
        self.assertIn("not a snapshot", self.refusal(*CALL, "--state-out", "src/lib.rs", "--", "--count", 1))
        self.assertEqual((self.folder / "src/lib.rs").read_text(), "#![no_std]")
        for name in (self.write("empty", ""), "ledger.snap", "ledger.snap", "ledger.gz", "ledger.gz"):
            self.run_profiler(*CALL, "--state-out", name, "--", "--count", 1)

    def test_two_spellings_of_a_new_file_are_one_output(self):
        self.write("folder/other", "")
        for option in ("-o", "--state-out"):
            error = self.refusal(*CALL, "-o", "a.json", option, "folder/../a.json", "--", "--count", 1)
            self.assertIn("two outputs", error)
            self.assertFalse((self.folder / "a.json").exists())

    def test_the_state_does_not_advance_when_another_output_fails(self):
        self.run_profiler(*CALL, "--state-out", "state.json", "--", "--count", 1)
        before = self.entries("state.json")
        self.refusal(*CALL, "--state", "state.json", "--state-out", "state.json", "-o", "no/a.svg", "--", "--count", 3)
        self.assertEqual(self.entries("state.json"), before)

    def test_a_call_that_passed_a_limit_leaves_no_writes(self):
        self.run_profiler(*CALL, "--state-out", "none.json", "--", "--count", 0)
        self.run_profiler(*CALL, "--state-out", "call.json", "--", "--count", 201, status=1)
        self.write(
            "test.scenario",
            DEPLOY + "measure a dummy store_many -- --count 201\nmeasure b dummy store_many -- --count 0",
        )
        self.run_profiler("run", "test.scenario", "--state-out", "all.json", status=1)
        self.run_profiler("run", "test.scenario", "--state-out", "only.json", "--only", "b")
        for name in ("call.json", "all.json", "only.json"):
            self.assertEqual(len(self.entries(name)), len(self.entries("none.json")), name)

    def test_a_test_snapshot_keeps_its_other_sections(self):
        self.run_profiler(*CALL, "--state-out", "bare.json", "--", "--count", 1)
        others = {"generators": {"address": 3, "nonce": 0}, "auth": [[]], "events": [{"failed_call": False}]}
        self.write("test.json", json.dumps({**others, "ledger": json.loads((self.folder / "bare.json").read_text())}))
        self.run_profiler(*CALL, "--state", "test.json", "--state-out", "test.json", "--", "--count", 3)
        after = json.loads((self.folder / "test.json").read_text())
        self.assertEqual({key: after[key] for key in others}, others)
        self.assertEqual(len(self.entries("test.json")), len(self.entries("bare.json")) + 2)


class SecretTest(ProfilerTest):
    def assert_hidden(self, text):
        self.assertNotRegex(text, "XW5QK2|velvet|wisdom")

    def test_no_word_of_the_command_line_is_repeated(self):
        for secret in ([KEY], [KEY[:-1] + "x"], [PHRASE], PHRASE.split(), [f'["{KEY}"]']):
            for before in ((), ("--source",), ("--wasm",), ("--id",), ("--signer",), ("run",), ("--", "--count")):
                if before == ("--signer",) and len(secret) > 1:
                    continue
                with self.subTest(secret=secret, before=before):
                    error = self.refusal(*(() if before == ("run",) else CALL), *before, *secret)
                    self.assertIn("secret", error)
                    self.assert_hidden(error)

    def test_nor_an_argument_that_comes_another_way(self):
        for secret in (KEY, PHRASE, PHRASE.replace(" ", ", "), f'{{"memo": "{PHRASE}"}}', f'seed_phrase = "{PHRASE}"'):
            self.write("value", secret + "\n")
            for words in (
                ("--", "text_length", "--text-file-path", "value"),
                ("--", "byte_at", "--index", 0, "--data-file-path", "value"),
                ("--set", f"text={secret}", "--", "text_length"),
            ):
                with self.subTest(secret=secret, words=words):
                    error = self.refusal("--wasm", DUMMY, *words)
                    self.assertIn("secret", error)
                    self.assert_hidden(error)

    def test_nor_a_mistyped_phrase_as_an_account(self):
        for words in (("--source", PHRASE.replace("maple", "ma ple")), ("-s" + PHRASE,)):
            self.assert_hidden(self.refusal(*CALL, *words, "--", "--count", 1))

    def test_nor_a_name_in_a_budget_report(self):
        for key in ("package", "function"):
            row = {"package": "dummy", "function": "f", "metric": "CPU Instructions", "pass": False, key: KEY}
            self.assert_hidden(self.refusal("explain", self.write("report.json", json.dumps([row])), "--wasm", DUMMY))

    def test_nor_a_file_that_is_given_as_a_profile(self):
        self.assert_hidden(self.refusal("compare", self.write("phrase.txt", PHRASE), "phrase.txt"))

    def test_a_baseline_holds_no_text_that_was_set(self):
        self.write("test.scenario", "let key = none\n" + DEPLOY + "measure a dummy store_many -- --count 1")
        self.run_profiler("check", "test.scenario", "--update", "--set", "key=hunter2")
        self.assertRegex((self.folder / "test.scenario.baseline").read_text(), r"setting \$key [0-9a-f]+\n")

    def test_nor_one_of_a_scenario(self):
        for secret in (KEY, f"'{PHRASE}'"):
            for steps in (
                f"call dummy store_many --source {secret}",
                f"let k = {secret}\ncall dummy store_many -- --count $k",
            ):
                error = self.refusal("run", self.write("test.scenario", DEPLOY + steps))
                self.assertRegex(error, r"test.scenario:\d: .*secret")
                self.assert_hidden(error)

    def test_a_signers_key_stays_out_of_the_baseline_and_the_advice(self):
        self.write("test.scenario", "let key = none\n" + DEPLOY + "measure a dummy store_many -- --count 1")
        self.run_profiler("check", "test.scenario", "--update", f"--set=key={KEY}")
        self.assert_hidden((self.folder / "test.scenario.baseline").read_text())
        self.write("test.scenario", "let key = none\n" + DEPLOY + "measure a dummy store_many -- --count 2")
        self.assert_hidden(self.run_profiler("check", "test.scenario", "--set", f"key={KEY}", status=3).stdout)

    def test_explain_does_without_a_source_that_is_a_key(self):
        row = {"package": "dummy", "function": "store_many", "metric": "CPU Instructions", "value": 9, "pass": False}
        self.write("report.json", json.dumps([{**row, "limit": 920000.0}]))
        for secret in (KEY, PHRASE):
            self.write("budget.toml", f'source = "{secret}"\n[functions.store_many]\nargs = ["--count", "1"]\n')
            report = self.output("json", "explain", "report.json", "--wasm", DUMMY)
            self.assert_hidden(report)
            self.assertEqual(json.loads(report)["calls"][0]["rows"][0]["limit"], 920000)

    def test_a_sentence_is_no_secret(self):
        sentence = "the quick brown fox jumps over the lazy dog and runs away"
        self.assertIn("quick brown", self.refusal(*CALL, "--", "--count", sentence))
        self.assertIn("an array of 12", self.refusal(*CALL, "--", "--count", json.dumps(["alice", "bob"] * 6)))


class GateTest(ProfilerTest):
    def test_a_limit_does_not_hide_a_baseline_that_has_lost_its_steps(self):
        self.write("test.scenario", DEPLOY + "measure a dummy store_many --max-cpu 9000000 -- --count 1")
        self.run_profiler("check", "test.scenario")
        self.write("test.scenario.baseline", "soroban-cost-profiler baseline 2\n")
        self.assertIn("nothing was checked", self.run_profiler("check", "test.scenario", status=3).stdout)

    def test_an_update_spares_a_file_that_only_mentions_a_baseline(self):
        self.write("test.scenario", DEPLOY + "measure a dummy store_many -- --count 1")
        text = "Our notes.\nsoroban-cost-profiler baseline 2\n"
        self.refusal("check", "test.scenario", "--update", "--baseline", self.write("notes.md", text))
        self.assertEqual((self.folder / "notes.md").read_text(), text)

    def test_a_sweep_shows_the_lower_bounds_of_any_step(self):
        self.write("test.scenario", UNSIGNED.replace("call usdc", "measure mint usdc"))
        sweep = ("run", "test.scenario", "--sweep", "amount=1,2")
        report = self.profile(*sweep)
        self.assertEqual([point["complete"] for point in report["points"]], [True, True, False, False])
        self.assertEqual(sum("__check_auth" in line for line in report["assumptions"]), 1)
        text = self.output("text", *sweep, "--only", "pay")
        self.assertRegex(text, r"\Ano network limit is passed.* by the work that was priced")
        self.assertRegex(text, r"\n +2 +at least \d")

    def test_other_prices_do_not_make_an_old_lower_bound_look_new(self):
        self.run_profiler("check", self.write("test.scenario", UNSIGNED), "--update")
        *settings, step = (self.folder / "test.scenario.baseline").read_text().splitlines()[1:]
        totals = dict(figure.split(">=") for figure in step.split()[3:])
        totals["fee"] = int(totals["fee"]) * 2
        lines = [line + "0" if line.startswith("setting prices") else line for line in settings]
        lines += ["step pay", *(f"total {name} {value}" for name, value in totals.items())]
        self.write("test.scenario.baseline", "\n".join(["soroban-cost-profiler baseline 1", *lines]))
        self.assertIn("1 improved", self.run_profiler("check", "test.scenario").stdout)

    def test_explain_shows_a_lower_bound_as_one(self):
        self.run_profiler("run", self.write("test.scenario", UNSIGNED), "--state-out", "state.json")
        row = {"package": "vault", "function": "report", "metric": "CPU Instructions", "value": 9, "pass": False}
        self.write("report.json", json.dumps([row]))
        self.write("budget.toml", '[functions.report]\nargs = ["--asset", "usdc", "--price", "1"]\n')
        options = ("--wasm", WASM / "price_oracle.wasm", "--state", "state.json", "--constructor-args", "--feeder safe")
        report = self.run_profiler("explain", "report.json", *options).stdout
        self.assertRegex(report, r"CPU Instructions +9 +at least \d")
        self.assertRegex(report, r"call\suses\sat\sleast")

    def test_compare_says_once_that_the_settings_differ(self):
        steps = "measure a dummy store_many -- --count 1\nmeasure b dummy store_many -- --count 2"
        run = self.profile("run", self.write("test.scenario", DEPLOY + steps))
        self.write("after.json", json.dumps(run))
        self.write("before.json", json.dumps({name: {**step, "settings": "older"} for name, step in run.items()}))
        (note,) = self.profile("compare", "before.json", "after.json")["notes"]
        self.assertIn("settings were older", note)
        self.assertEqual(self.profile("compare", "after.json", "after.json")["notes"], [])


class InputTest(ProfilerTest):
    def test_a_comma_that_may_group_digits_is_refused(self):
        for values in ("100,1,000", "1,000", "100,1,500", "10, 1,500"):
            self.assertIn("may group the digits", self.refusal(*CALL, "--sweep", f"count={values}"))
        for values in ("1,10,100", "100,10,1", "1, 10, 100"):
            self.assertEqual(len(self.profile(*CALL, "--sweep", f"count={values}")["points"]), 3)

    def test_a_scenarios_flags_are_checked_before_its_first_step(self):
        for flag, message in (
            ("--max-cpus 5", "names no metric"),
            ("--max-cpu 1,000", "whole number"),
            ("--tolerance '2 3'", "such as 2%"),
            ("--max-fee 1 --max-fee 2", "twice"),
        ):
            self.write("test.scenario", f"deploy a missing.wasm\nmeasure b a f {flag}")
            self.assertRegex(self.refusal("run", "test.scenario"), f"test.scenario:2: .*{message}")

    def test_the_start_of_an_address_is_no_name(self):
        for piece in ("GDRX", "GDRXE2", "GBAE", "CCW67", "GAXRT"):
            self.assertIn("cut off", self.refusal(*CALL, "--source", piece, "--", "--count", 1))
        for name in ("GARY", "CATHY", "SCOTT", "gdrx"):
            self.run_profiler(*CALL, "--source", name, "--", "--count", 1)

    def test_a_steps_flag_after_the_arguments_is_told_where_it_belongs(self):
        for flag in ("--max-cpu 5", "--max-fee=5", "--expect-error 7", "--source alice", "--max-price 5"):
            self.write("test.scenario", f"{DEPLOY}measure a dummy store_many -- --count 1 {flag}")
            self.assertEqual("belongs before" in self.refusal("check", "test.scenario"), "price" not in flag)

    def test_the_limit_on_memory_goes_by_either_name(self):
        for name in ("memory", "peak-memory"):
            self.write("test.scenario", f"{DEPLOY}measure a dummy store_many --max-{name} 5 -- --count 1")
            (step,) = self.profile("check", "test.scenario", status=3)["steps"]
            self.assertIn("peak-memory", step["breached"])

    def test_compare_says_first_that_the_calls_did_other_things(self):
        for name, amount in (("a.json", 300), ("b.json", 200)):
            vault = (ROOT / "fixtures/vault.scenario").read_text().replace("wasm/", f"{ROOT}/fixtures/wasm/")
            self.write("test.scenario", vault.replace("--amount 8000", f"--amount {amount}"))
            self.run_profiler("run", "test.scenario", "--only", "borrow", "-o", name)
        lines = self.run_profiler("compare", "a.json", "b.json").stdout.splitlines()
        self.assertIn("it returned 300, and now returns 200", lines[2])
        self.assertIn("The events of borrow differ", lines[4])
        self.assertEqual(self.profile("compare", "a.json", "a.json")["notes"], [])


class IncludeTest(ProfilerTest):
    def test_included_steps_cost_what_they_would_in_place_and_keep_their_own_folder(self):
        self.write("test.scenario", f"include '{ROOT}/fixtures/vault.scenario'\r\n")
        self.assertEqual(
            {
                step: profile["totals"]
                for step, profile in self.profile("run", "test.scenario", "--set", "lenders=2").items()
            },
            {
                step: profile["totals"]
                for step, profile in self.profile("run", ROOT / "fixtures/vault.scenario", "--set", "lenders=2").items()
            },
        )

    def test_errors_name_the_file_and_the_line(self):
        self.write("test.scenario", "# first\ninclude parts/a.scenario\n")
        for content, message in (
            ("\nasset a\ncall b mint", "parts/a.scenario:3: `b` is not a contract"),
            ("include ../test.scenario", "test.scenario:2: parts/a.scenario:1: test.scenario would include itself"),
            ("include nothing", "parts/a.scenario:1: parts/nothing"),
            ("repeat 2", "parts/a.scenario:1: `repeat` has no `end`"),
            ("include $x", "no variable"),
        ):
            self.write("parts/a.scenario", content)
            self.assertIn(message, self.refusal("run", "test.scenario"))

    def test_files_that_multiply_are_refused(self):
        for i in range(12):
            self.write(f"{i}.scenario", f"include {i + 1}.scenario\n" * 10)
        self.write("12.scenario", "")
        self.assertIn("the limit is 1000", self.refusal("run", "0.scenario"))


class FailureTest(ProfilerTest):
    def test_a_failing_set_up_call_has_its_stack(self):
        error = self.refusal("run", self.write("test.scenario", DEPLOY + "call dummy panic_after -- --iterations 2"))
        stack = self.profile("--wasm", DUMMY, "--", "panic_after", "--iterations", 2, status=1)["stack"]
        own = [
            level
            for level in stack
            if level["line"] and level["name"].startswith("dummy_contract::") and "__" not in level["name"]
        ]
        self.assertTrue(own)
        for level in own:
            self.assertIn(f"at {level['file']}:{level['line']} in {level['name']}", error)

    def test_all_frames_leaves_none_out(self):
        self.write(
            "test.scenario", f"include {ROOT}/fixtures/vault.scenario\nmeasure x vault deposit -- --from eve --amount 5"
        )
        options = ("run", "test.scenario", "--only", "x", "--frames", "all")
        text = self.run_profiler(*options, status=1).stdout
        self.assertGreater(len(self.profile(*options, status=1)["stack"]), 6)
        self.assertEqual(text.count("\n  at "), len(self.profile(*options, status=1)["stack"]))
