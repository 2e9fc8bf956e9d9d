"""The language of scenarios, and what `run` writes."""

import json

from calls import DUMMY, FIXTURES, VAULT_SET_UP, CallTest, answer

DEPLOY = "deploy dummy wasm/dummy_contract.wasm\n"


class LanguageTest(CallTest):
    def results(self, text, *args):
        return {name: profile["result"] for name, profile in self.play(DEPLOY + text, *args).items()}

    def test_words_are_quoted_as_in_a_shell(self):
        for word, text in [
            ("'a b'", "a b"),
            (r"a\ b#c  # comment", "a b#c"),
            (r'''"it's \"x\""''', 'it\'s "x"'),
            ("'$v'\"${v}s\"", "1 21 2s"),
            ("$v", "1 2"),
            ("$$v", "$v"),
            ("a\\\nb", "ab"),
            ("'$$(echo)'", "$(echo)"),
        ]:
            with self.subTest(word):
                steps = self.results(f"let v = '1 2'\nmeasure m dummy text_length -- --text {word}\n")
                self.assertEqual(steps["m"], len(text))

    def test_arithmetic_is_wide_and_has_precedence(self):
        text = "let n = 7\nmeasure m dummy add -- --a $(( 2 + $n * (n - 10) )) --b $((10_000_000_000 * 10000000000))"
        self.assertEqual(self.results(text)["m"], str(10**20 - 19))

    def test_loops_nest_and_count_from_zero(self):
        text = (
            "repeat 2 as i\nrepeat $((i + 1)) as j\nmeasure s$i$j dummy add -- --a $i --b $j\nend\nend\nrepeat 0\nend"
        )
        self.assertEqual(self.results(text), {"s00": "0", "s10": "1", "s11": "2"})

    def test_let_takes_a_result_and_set_overrides_a_value(self):
        text = "let n = 5\nlet f = call dummy fibonacci -- --n $n\nmeasure m dummy -- add --a $f --b 0\n"
        self.assertEqual(self.results(text)["m"], "5")
        self.assertEqual(self.results(text, "--set", "n=10")["m"], "55")

    def test_advance_moves_ledgers_and_seconds_together(self):
        show = "measure {} dummy add -- --a $((now - 1800000000)) --b $((ledger * 1000))\n"
        text = (
            show.format("a") + "advance --ledgers 10\n" + show.format("b") + "advance --seconds 20\n" + show.format("c")
        )
        self.assertEqual(self.results(text), {"a": "1000000000", "b": "1000010050", "c": "1000014070"})

    def test_seconds_add_up_to_ledgers(self):
        text = "repeat 7\nadvance --seconds 2\nend\nmeasure m dummy add -- --a $ledger --b 0"
        self.assertEqual(self.results(text)["m"], "1000002")

    def test_upload_gives_a_hash_and_replace_keeps_storage(self):
        steps = self.play(
            "upload code wasm/dummy_contract.wasm\n"
            "deploy it wasm/dummy_contract.wasm\n"
            "call it storage_loop -- --iterations 2\n"
            "replace it wasm/price_oracle.wasm\n"
            "call it price --expect-error NoPrice -- --asset it\n"
            "replace it wasm/dummy_contract.wasm\n"
            "measure count it storage_loop -- --iterations 1\n"
            "measure hash it join -- --head $code --tail 00000000\n",
            "--state-out",
            "after.json",
        )
        self.assertEqual(steps["count"]["result"], 3)
        self.assertIn(f'"{steps["hash"]["result"][:64]}"', (self.folder / "after.json").read_text())

    def test_an_expired_entry_is_restored(self):
        call = "dummy storage_loop -- --iterations 1\n"
        steps = self.play(f"{DEPLOY}measure new {call}advance --ledgers 3000000\nmeasure old {call}")
        self.assertEqual(steps["old"]["result"], 2)
        self.assertEqual([step["resources"]["disk_read_entries"] for step in steps.values()], [0, 3])

    def test_a_state_carries_on_with_its_names_and_paths_start_at_the_file(self):
        self.run_profiler("run", self.write("a.scenario", VAULT_SET_UP), "--state-out", "after.json")
        self.write("sub/amount.txt", "300")
        deposit = "measure m vault deposit -- --from alice --amount"
        self.write("sub/b.scenario", f"state ../after.json\n{deposit}-file-path amount.txt")
        self.assertEqual(
            answer(self.profile("run", "sub/b.scenario")["m"]), answer(self.play(f"{VAULT_SET_UP}{deposit} 300")["m"])
        )

    def test_set_up_is_never_in_a_profile_and_another_step_moves_no_figure(self):
        measure = "measure m vault deposit --source bob -- --from alice --amount 5\n"
        other = DEPLOY + "asset gold\ncall gold mint --source bob -- --to carol --amount 1\n"
        self.assertEqual(self.play(VAULT_SET_UP + measure), self.play(other + VAULT_SET_UP + measure))

    def test_a_file_as_people_save_it_gives_the_same_result(self):
        clean = (FIXTURES / "vault.scenario").read_text()
        expected = self.play(clean)
        for name, content in {
            "CRLF": clean.replace("\n", "\r\n"),
            "byte-order mark": "\ufeff" + clean,
            "UTF-16": clean.encode("utf-16"),
            "tabs": clean.replace(" ", "\t"),
            "blank lines": clean.replace("\n", "  \n\n").rstrip(),
            "continued": clean.replace(" -- ", " \\\r\n  -- "),
            "case and tight let": clean.replace("measure ", "MEASURE ").replace(" = ", "="),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.play(content), expected)


class MistakeTest(CallTest):
    def test_an_error_names_the_file_the_line_and_the_word(self):
        for line, message in [
            ("mesure m dummy add", "`mesure` is not a step; did you mean measure?"),
            ("-- --a 1", "to continue the line above"),
            ("call dumy add", "`dumy` is not a contract; did you mean dummy?"),
            ("call dummy ad", "did you mean add?"),
            ("call dummy", "a word is missing after `dummy`"),
            ("call dummy add --a 1", "`--a`"),
            ("call dummy add --sorce bob", "did you mean --source?"),
            ("call dummy add -- --a x --b 1", "--a"),
            ("call dummy negate --source dummy", "`dummy` is not an account"),
            ("call dummy greet -- --name $nobody", "`$nobody` is not set"),
            ("call dummy greet -- --name 'x", "a quote is not closed in `'x`"),
            ("call dummy greet -- --name \u201cx\u201d", "typographic"),
            ("call dummy divide -- --a 1 --b 0", "`divide` failed: "),
            ("call dummy divide --expect-error 7 -- --a 1 --b 1", "succeeded, but error 7 was expected"),
            ("call dummy divide --expect-error 8 -- --a 1 --b 0", "error 8 was expected, but `divide` failed"),
            ("measure a/b dummy negate", "`a/b` cannot name a step"),
            ("measure m dummy negate --max-cup 1", "did you mean --max-cpu?"),
            ("measure m dummy negate --max-cpu 2M", "`2M` is not a whole number"),
            ("let x 1", "= is missing after `x`"),
            ("let x = 1 2", "there is no place for `2`"),
            ("let now = 1", "`now` is built in"),
            ("let x = $((4 / 2))", "at `/ 2))`"),
            ("deploy dummy wasm/dummy_contract.wasm", "`dummy` is deployed already"),
            ("deploy v wasm/vault.wasm", "--admin"),
            ("deploy v absent.wasm", "absent.wasm"),
            ("asset dummy", "`dummy` is a contract already"),
            ("state a.json", "`state` comes once"),
            ("advance 5", "there is no place for `5`"),
            ("advance --ledgers 4294967295", "past the last ledger"),
            ("auth dummy --signature 00", "not a custom account"),
            ("end", "`end` has no `repeat`"),
            ("repeat 2", "`repeat` has no `end`"),
            ("repeat -1\nend", "`-1` is not a whole number"),
        ]:
            with self.subTest(line):
                error = self.play_refusal(f"# a comment\n{DEPLOY}\n{line}\n")
                self.assertTrue(error.startswith("error: test.scenario:4: "), error)
                self.assertIn(message, error)

    def test_a_failed_set_up_call_names_the_line_of_rust(self):
        error = self.play_refusal(DEPLOY + "call dummy panic_after -- --iterations 1")
        self.assertRegex(error, r"at fixtures/dummy-contract/src/lib.rs:\d+ in dummy_contract::")

    def test_an_expected_error_may_be_a_callees(self):
        for error in ("BalanceError", "ContractError::BalanceError", "10", "'#10'"):
            self.play(VAULT_SET_UP + f"measure m vault deposit --expect-error {error} -- --from bob --amount 5")
        self.play(VAULT_SET_UP + "measure m vault deposit --expect-error NoPrice -- --from bob --amount 5", status=1)

    def test_a_mistake_after_a_failed_step_is_still_a_mistake(self):
        failed = DEPLOY + "measure m dummy divide -- --a 1 --b 0\n"
        self.assertIn("cannot write", self.play_refusal(failed, "--state-out", "no/state.json", "-q"))
        self.assertIn("negat", self.refusal("check", self.write("test.scenario", failed + "call dummy negat")))

    def test_a_shortened_address_is_no_name(self):
        self.assertIn("shortened address", self.play_refusal("asset a\ncall a balance -- --id GAYV..XKQM"))

    def test_a_failed_step_is_reported_though_a_later_one_cannot_do_without_it(self):
        text = "measure m vault deposit -- --from alice --amount 5000\ncall vault withdraw -- --from alice"
        self.assertFalse(self.play(VAULT_SET_UP + text, status=1)["m"]["ok"])
        report = self.profile("check", "test.scenario", "--update", status=1)
        self.assertEqual(([step["status"] for step in report["steps"]], report["updated"]), (["failed"], False))
        self.assertIn("test.scenario:6: `withdraw` failed", report["notes"][0])

    def test_a_failed_set_up_call_says_what_it_lacked(self):
        compute = {"ledger_max_instructions": 0, "tx_max_instructions": 10**9, "tx_memory_limit": 10**9}
        entry = {"contract_compute_v0": {**compute, "fee_rate_per_instructions_increment": 7}}
        roomy = "--network-settings", self.write("roomy.json", json.dumps({"updated_entry": [entry]}))
        self.assertIn("far more keys", self.play_refusal(DEPLOY + "call dummy store_many -- --count 900", *roomy))

    def test_names_from_the_command_line_are_checked(self):
        text = DEPLOY + "let users = 1\nmeasure first dummy negate\n"
        self.assertIn("did you mean users?", self.play_refusal(text, "--set", "user=2"))
        self.assertIn("did you mean first?", self.play_refusal(text, "--only", "frist"))
        self.assertIn("`first` is measured twice", self.play_refusal(text + "measure first dummy negate", "-q"))

    def test_a_loop_without_end_is_refused_before_it_is_begun(self):
        fails = "call dummy divide -- --a 1 --b 0\n"
        for loop in [
            f"repeat 99999999999999999999\n{fails}end\n",
            f"repeat 900000\n{fails}{fails}end\n",
            f"repeat 5000\nrepeat 5000\n{fails}end\nend\n",
            "repeat 2\n" * 17 + "end\n" * 17,
            "let x = ab\nrepeat 100\nlet x = $x$x\nend\n",
        ]:
            with self.subTest(loop):
                self.assertIn("the limit of", self.play_refusal(DEPLOY + loop))


class RunTest(CallTest):
    STEPS = (
        DEPLOY + "measure one dummy storage_loop -- --iterations 1\nmeasure two dummy storage_loop -- --iterations 1\n"
    )

    def test_only_runs_the_earlier_steps_and_prints_as_a_single_call_does(self):
        both = self.play(self.STEPS)
        self.assertEqual(both["two"]["result"], 2)
        self.assertEqual(self.play(self.STEPS + "call dummy endless_loop", "--only", "two"), both["two"])

    def test_a_format_that_holds_one_profile_gets_a_file_for_each_step(self):
        self.run_profiler("run", self.write("s", self.STEPS), "-o", "p.folded", "-o", "p.json")
        self.assertEqual({path.name for path in self.folder.glob("p.*")}, {"p.one.folded", "p.two.folded", "p.json"})
        self.assertEqual(list(json.loads((self.folder / "p.json").read_text())), ["one", "two"])
        self.assertIn("--only", self.refusal("run", "s", "--format", "folded", "-o", "-"))

    def test_a_measured_step_that_fails_is_profiled_and_the_rest_run(self):
        steps = self.play(
            self.STEPS.replace("measure two", "measure bad dummy divide -- --a 1 --b 0\nmeasure two"), status=1
        )
        self.assertEqual([step["ok"] for step in steps.values()], [True, False, True])

    def test_every_function_of_the_dummy_contract_ends_as_expected_and_its_case_replays(self):
        steps = self.profile("run", FIXTURES / "dummy.scenario", "--save-case", "cases")
        self.assertEqual(steps["compute"]["result"], 349965000)
        for name, profile in steps.items():
            self.assertEqual(answer(self.replay(f"cases/{name}", status=int(not profile["ok"]))), answer(profile), name)

    def test_a_step_over_its_maximum_gets_a_warning(self):
        peak = self.play(DEPLOY + "measure m dummy negate")["m"]["mem"]
        for most, warnings in [(peak, 0), (peak - 1, 1)]:
            run = self.run_profiler("run", self.write("s", f"{DEPLOY}measure m dummy negate --max-memory {most}"))
            self.assertEqual(run.stderr.count("m is over its --max-memory"), warnings)

    def test_a_file_of_code_is_read_once(self):
        text = "repeat 3 as i\ndeploy c$i /dev/stdin\nmeasure m$i c$i negate\nend"
        run = self.run_profiler("run", self.write("s", text), input=DUMMY.read_bytes(), encoding=None)
        self.assertEqual(run.stdout.count(b"negate) returned true"), 3)

    def test_replace_reaches_a_contract_that_the_scenario_deploys(self):
        text = "deploy it wasm/price_oracle.wasm -- --feeder f\nmeasure m it fibonacci -- --n 10"
        self.assertEqual(self.play(text, "--replace", "it=wasm/dummy_contract.wasm")["m"]["result"], 55)
