"""--search finds the planted faults, raises no alarm on sound code, and what it reports can be repeated."""

import json
import shlex
import signal
import subprocess
import time

from calls import FIXTURES, CallTest
from support import PROFILER, slow

CLUB = ("run", FIXTURES / "club/club.scenario", "--only", "pay_out")
PLANTED = FIXTURES / "planted/planted.scenario"
CONTRACT = ("--wasm", "wasm/planted.wasm", "--constructor-args", "--admin admin")
QUOTE = (*CONTRACT, "--fn", "quote")
HARMLESS = ("--", "--kind", "1", "--size", "10")


def line_of(fixture, text):
    lines = (FIXTURES / fixture / "src/lib.rs").read_text().splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if text in line)
    return number


def exceeded(profile):
    return [limit["resource"] for limit in profile["limits_exceeded"]]


class SearchTest(CallTest):
    def search(self, *args):
        end = args.index("--") if "--" in args else len(args)
        return self.profile(*args[:end], "--search", *args[end:])

    def planted(self, step, *args):
        return self.search("run", PLANTED, "--only", step, *args)

    def again(self, command, *args, status=1):
        """Runs a command that the report printed."""
        return self.profile(*shlex.split(command)[1:], *args, status=status)

    def assert_least(self, growth):
        """The scenario and the case break as the report says, and with one call fewer nothing does."""
        at = growth["breaks_at"]
        (broken,) = self.again(growth["scenario"]).values()
        self.assertEqual(exceeded(broken)[0], at["resource"])
        self.assertEqual(broken["cpu"], growth["points"][-1]["totals"]["cpu"])
        self.assertEqual(self.again(growth["replay"])["cpu"], broken["cpu"])
        (fitting,) = self.again(growth["scenario"], "--set", f"calls={at['value'] - 1}", status=0).values()
        self.assertEqual(exceeded(fitting), [])


@slow
class OtherCallsTest(SearchTest):
    def test_strangers_who_pay_their_dues_break_the_pay_out(self):
        found = self.search(*CLUB)
        (growth,) = found["grows_with"]
        self.assertEqual((growth["contract"], growth["function"], growth["anyone"]), ("club", "join", True))
        self.assertEqual(growth["per_call"]["writes"], 1)
        at = growth["breaks_at"]
        self.assertEqual((at["resource"], at["value"]), ("write_entries", found["limits"]["write_entries"] + 1 - 3))
        self.assertEqual(at["line"], line_of("club", "set(&Key::Owed(member)"))
        self.assert_least(growth)

    def test_the_fee_is_close_to_that_of_the_calls(self):
        (growth,) = self.search(*CLUB)["grows_with"]
        scenario = self.folder / growth["case"] / "growth.scenario"
        scenario.write_text(scenario.read_text().replace("call club join", "measure join$i club join"))
        steps = self.again(growth["scenario"])
        fees = sum(profile["fee"]["total"] for name, profile in steps.items() if name != "pay_out")
        self.assertAlmostEqual(growth["fee"] / fees, 1, delta=0.02)

    def test_a_stranger_registers_and_then_fills_the_inbox_that_is_read(self):
        (growth,) = self.planted("unread")["grows_with"]
        self.assertEqual((growth["function"], growth["anyone"]), ("send", True))
        self.assertRegex("\n".join(growth["steps"]), r"(?s)register.*send .*--to alice")
        self.assert_least(growth)

    def test_growth_that_only_the_admin_can_cause_says_so(self):
        (growth,) = self.planted("total")["grows_with"]
        self.assertEqual((growth["function"], growth["anyone"], growth["signer"]), ("open_market", False, "admin"))
        self.assertEqual(growth["breaks_at"]["resource"], "ledger_entries")
        self.assert_least(growth)

    def test_bids_that_must_leap(self):
        (growth,) = self.planted("settle")["grows_with"]
        self.assertEqual((growth["function"], growth["breaks_at"]["resource"]), ("bid", "write_entries"))
        self.assert_least(growth)

    def test_a_call_that_counts_once_in_an_hour(self):
        (growth,) = self.planted("hours")["grows_with"]
        self.assertEqual((growth["function"], growth["anyone"]), ("tick", True))
        self.assertIn("  advance --seconds 3600", growth["steps"])
        self.assert_least(growth)

    def test_with_no_call_to_copy_the_arguments_are_made_up(self):
        (growth,) = self.search(*CONTRACT, "--fn", "unread", "--", "--owner", "ann")["grows_with"]
        self.assertEqual((growth["function"], growth["anyone"]), ("send", True))
        self.assert_least(growth)

    def test_two_calls_keep_their_cases_apart(self):
        words = ("--wasm", FIXTURES / "wasm/planted.wasm", "--constructor-args=--admin=ann", "--runs=1000")
        found = self.search(*words, "--", "quote", "--kind=1", "--size=10")
        self.assertEqual(found["worst"]["case"], "cost-search/quote/worst")

    def test_a_list_with_a_cap_is_no_alarm(self):
        found = self.planted("poll")
        (growth,) = found["grows_with"]
        self.assertEqual((growth["breaks_at"], growth["end"], growth["calls"]), (None, "refused", 19))
        self.assertFalse((self.folder / "cost-search").exists())

    def test_a_call_that_meets_its_own_cap_is_no_alarm(self):
        (growth,) = self.search(*CONTRACT, "--fn", "sit", "--runs", "1000", "--", "--user", "ann")["grows_with"]
        self.assertEqual((growth["end"], growth["calls"]), ("refused", 20))

    def test_a_scenario_that_a_search_wrote_can_be_searched(self):
        (growth,) = self.search(*CLUB)["grows_with"]
        found = self.search(*shlex.split(growth["scenario"])[1:], "--set", "calls=150", "--only", "pay_out",
                            "--save-case", "second", "--runs", "1000")  # fmt: skip
        self.assertEqual(found["grows_with"][0]["breaks_at"]["value"], growth["breaks_at"]["value"] - 150)


class ArgumentsTest(SearchTest):
    def test_constants_are_learnt_and_the_input_is_the_least_that_breaks(self):
        worst = self.search(*QUOTE, *HARMLESS)["worst"]
        self.assertEqual(worst["args"]["kind"], "52019")
        self.assertEqual(worst["line"], line_of("planted", "all.push_back(round)"))
        for command in worst["repeat"], worst["replay"]:
            repeated = self.again(command)
            self.assertEqual((repeated["cpu"], exceeded(repeated)), (worst["totals"]["cpu"], exceeded(worst)))
        self.run_profiler(*QUOTE, "--", "--kind", "52019", "--size", int(worst["args"]["size"]) - 1)

    @slow
    def test_a_path_behind_a_case_a_text_and_a_scaled_number(self):
        for seed in range(3):
            with self.subTest(seed):
                worst = self.planted("render", "--seed", f"{seed:064x}")["worst"]
                job = json.loads(worst["args"]["job"])
                self.assertEqual((job["quality"], job["passes"][0]["Named"][0]), (900_000_000, "exhaustive"))
                (repeated,) = self.play(f"deploy planted wasm/planted.wasm -- --admin admin\n{worst['repeat']}\n",
                                        status=1).values()  # fmt: skip
                self.assertEqual(exceeded(repeated), exceeded(worst))

    @slow
    def test_two_lists_grow_and_shrink_together(self):
        found = self.planted("award", "--runs", "2000")
        lengths = [len(json.loads(text)) for text in found["worst"]["args"].values()]
        self.assertEqual(exceeded(found["worst"]), ["write_entries"])
        self.assertEqual(lengths[0], lengths[1])
        self.assertEqual(found["worst"]["resources"]["write_entries"], found["limits"]["write_entries"] + 1)

    def test_a_bounded_batch_is_filled_and_is_no_alarm(self):
        found = self.planted("sum", "--runs", "1500", "--metric", "reads")
        self.assertEqual(len(set(json.loads(found["worst"]["args"]["users"]))), 16)
        self.assertEqual((found["worst"]["ok"], exceeded(found["worst"]), found["grows_with"]), (True, [], []))

    def test_each_type_is_varied_and_the_worst_is_text_that_the_command_line_takes(self):
        """Most of these functions refuse all values but one, so they have no dearer input."""
        order = '{"owner": "ann", "legs": [{"side": 1, "price": "Market"}], "expires": null}'
        calls = {
            "echo": ("--text", "it's $1"),
            "place_order": ("--order", order),
            "list": ("--items", '[[1, [2, "a"]]]'),
            "tree": ("--tree", '{"children": []}'),
            "table": ("--rows", '{"1": {"Limit": 2}}'),
            "blobs": ("--any", "00", "--four", "00000000"),
            "widest": ("--a", "1", "--b", "1"),
            "words": ("--symbol", "a", "--string", "a"),
            "anything": ("--value", '{"u32": 1}'),
        }
        repeated = []
        for name, arguments in calls.items():
            worst = self.search("--wasm", "wasm/types.wasm", "--fn", name, "--runs", "200", "--", *arguments)["worst"]
            if worst["repeat"]:
                with self.subTest(name):
                    profile = self.again(worst["repeat"], status=len(exceeded(worst)) > 0)
                    self.assertEqual(profile["resources"], worst["resources"])
                repeated.append(name)
        self.assertIn("place_order", repeated)

    def test_it_starts_from_a_transaction(self):
        self.run_profiler(*QUOTE, "--save-case", "case", *HARMLESS)
        worst = self.search("--tx", "case/tx.b64", "--state", "case/state.json.gz")["worst"]
        self.assertEqual(self.again(worst["repeat"])["cpu"], worst["totals"]["cpu"])
        self.assertNotEqual(exceeded(worst), [])

    def test_it_gets_past_a_start_that_fails(self):
        found = self.search(*CONTRACT, "--fn", "sum", "--runs", "300", "--", "--users", json.dumps(["ann"] * 17))
        self.assertEqual((found["start"]["ok"], found["worst"]["ok"]), (False, True))


@slow
class HeldOutTest(SearchTest):
    def test_faults_that_were_written_apart_from_the_search(self):
        found = {}
        for search in self.search("run", FIXTURES / "held-out/held-out.scenario", "--runs", "4000")["searches"]:
            broken = [growth for growth in search["grows_with"] if growth["breaks_at"]]
            found[search["id"]] = exceeded(search["worst"]) + [
                (growth["function"], growth["anyone"], growth["breaks_at"]["resource"]) for growth in broken
            ]
        expected = {
            "tally": [("vote", True, "ledger_entries")],
            "settle": [("request", True, "write_entries")],
            "announce": [("watch", True, "events_and_result_size_bytes")],
            "vested": ["instructions"],
            "derive": ["instructions"],
            "mean_score": [],
            "share_of": [],
            "power": [],
        }
        self.assertEqual(found, expected)


class SuiteTest(SearchTest):
    TEST = ("test", "--recording", FIXTURES / "recording")

    def test_one_function_of_a_suite(self):
        found = self.search(*self.TEST, "--only", "bank::audit", "--runs", "40")
        self.assertEqual((found["contract"], exceeded(found["worst"])), ("bank", ["instructions"]))
        self.assertEqual(self.again(found["worst"]["repeat"])["cpu"], found["worst"]["totals"]["cpu"])

    def test_each_function_is_searched_from_its_dearest_call(self):
        functions = self.profile(*self.TEST)["functions"]
        dearest = {row["dearest"] for row in functions if row["contract"] == "bank" and row["calls"] > row["failed"]
                   and row["function"] != "__constructor"}  # fmt: skip
        searches = self.search(*self.TEST, "--runs", "1")["searches"]
        self.assertEqual({found["id"] for found in searches if found["contract"] == "bank"}, dearest)

    def test_a_call_that_the_tests_did_not_make(self):
        self.assertIn(
            "no call bank::test::audits@99", self.refusal(*self.TEST, "--search", "--only", "bank::test::audits@99")
        )


class CommandTest(SearchTest):
    def test_it_repeats_exactly_and_keeps_to_its_runs(self):
        for runs in 1, 7, 400:
            first = self.planted("sum", "--runs", runs)
            self.assertEqual(first, self.planted("sum", "--runs", runs))
            self.assertLessEqual(first["runs"], runs)
        self.assertNotEqual(first["worst"], self.planted("sum", "--runs", 400, "--seed", "1" * 64)["worst"])

    def test_every_step_is_searched_and_the_worst_come_first(self):
        steps = ("sum planted sum -- --users []", "quote planted quote -- --kind 1 --size 1", "total planted total",
                 "settle planted settle")  # fmt: skip
        text = "deploy planted wasm/planted.wasm -- --admin admin\n" + "".join(f"measure {step}\n" for step in steps)
        searches = self.search("run", self.write("all.scenario", text), "--runs", "2000")["searches"]
        self.assertEqual([found["id"] for found in searches], ["settle", "total", "quote", "sum"])

    def test_it_says_how_much_it_reached_and_never_that_a_call_is_safe(self):
        few, many = (self.search(*QUOTE, "--runs", runs, *HARMLESS)["coverage"] for runs in (1, 500))
        self.assertTrue(0 < few["reached"] < many["reached"] <= many["instructions"])
        text = self.output("text", "run", PLANTED, "--only", "poll", "--search")
        self.assertRegex(text, r"reached \d+\.\d% of")
        self.assertNotIn("safe", text)

    def test_an_interrupt_gives_the_best_so_far(self):
        command = [PROFILER, "run", PLANTED, "--only", "sum", "--search", "--runs", "4000000000"]
        command += ["--save-case", "found", "--format", "json", "-o", "-"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as search:
            time.sleep(2)
            search.send_signal(signal.SIGINT)
            found = json.load(search.stdout)
        self.assertEqual((search.returncode, found["interrupted"]), (0, True))
        self.assertEqual(self.again(found["worst"]["replay"], status=0)["cpu"], found["worst"]["totals"]["cpu"])

    def test_a_default_folder_that_cannot_be_written_costs_only_its_files(self):
        self.write("cost-search", "a file")
        run = self.run_profiler(*CLUB, "--search", "--runs", "2000")
        self.assertIn("After 198 more calls", run.stdout)
        self.assertIn("--save-case", run.stderr)
        self.assertIn("cost-search", self.refusal(*CLUB, "--search", "--runs", "2000", "--save-case", "cost-search"))

    def test_options_that_do_not_go_with_it(self):
        self.assertIn("needs --search", self.refusal(*CLUB, "--runs", "5"))
        self.assertIn("--runs", self.refusal(*CLUB, "--search", "--runs", "0"))
        self.assertIn("no --sweep", self.refusal(*CLUB, "--search", "--sweep", "a=1..2"))
        self.assertIn("no --state-out", self.refusal(*CLUB, "--search", "--state-out", "state.json"))
        self.assertIn(
            "nothing to search", self.refusal("run", self.write("empty.scenario", "asset usdc\n"), "--search")
        )
