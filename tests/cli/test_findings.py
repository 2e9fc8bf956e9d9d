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


class Waste(FindingsTest):
    def call(self, call, set_up=(), wasm="waste.wasm"):
        """Each step is `FUNCTION ARGUMENTS` of the contract, or a whole line of a scenario after `!`."""

        def line_of(step, verb):
            function, _, arguments = step.partition(" ")
            return step[1:] if step[0] == "!" else f"{verb} waste {function} -- {arguments}"

        lines = [f"deploy {name} {WASM / wasm}" for name in ("waste", "oracle")]
        lines += [*(line_of(step, "call") for step in set_up), line_of(call, "measure it")]
        return self.profile("run", self.write("waste.scenario", "\n".join(lines)), "--only", "it")

    def check(self, kind, call, line, metrics, words, set_up=()):
        function, _, arguments = call.partition(" ")
        wasteful, fixed = self.call(call, set_up), self.call(f"{function}_fixed {arguments}", set_up)
        return self.assert_saves(kind, wasteful, fixed, line, metrics, words)

    def test_rent_of_field_names(self):
        self.check("rent", "names --to bob", "Key::Order(1)", "fee", "Field names, such as `.*tuple struct.*deleted")

    def test_rent_of_a_long_key(self):
        self.check("rent", f"long_key --name {'n' * 160} --to bob", "Key::Named", "fee", "long key.*deleted")

    def test_rent_of_a_long_value(self):
        self.check("rent", f"blob --to bob --paper {PAPER}", "Key::Paper(1)", "fee", "1,208 of its.*hash.*deleted")

    def test_rent_of_a_list_of_numbers(self):
        wasteful, fixed = self.call("numbers --to bob"), self.call("numbers_fixed --to bob")
        self.assertIn("store its hash", fixed["findings"].pop(0)["message"])  # the next step, for any long Bytes
        self.assert_saves("rent", wasteful, fixed, "Key::Paper(3)", "fee", "tags on a list.*deleted")

    def test_rent_of_a_zero(self):
        self.check("rent", "zero --to bob --amount 0", "storage.set(&key", "fee", "amount of 0.*deleted")

    def test_rent_of_a_growing_list(self):
        visits = [f"list --who guest{i}" for i in range(5)]
        self.check("rent", "list --who bob", "Key::Visitors", "fee", "growing list of 6 items.*deleted", visits)

    def test_rent_of_what_could_be_temporary(self):
        finding = self.check("rent", "brief --id 1", "Key::Quote", "fee", "temporary.*deleted for good")
        self.assertIn(f"would pay {self.call('brief_fixed --id 1')['fee']['rent']:,} for", finding["message"])

    def test_a_balance_is_never_to_be_made_temporary(self):
        profile = self.call("credit --to bob")
        self.assertGreater(profile["fee"]["rent"], profile["fee"]["total"] / 2)
        self.assertEqual(of_kind(profile, "rent"), [])

    def test_rent_of_a_long_extension(self):
        set_up = ["credit --to bob", f"!advance --ledgers {110 * 17280}"]
        wasteful, fixed = (self.call(f"keep --of bob --days {days}", set_up) for days in (170, 40))
        self.assert_saves("rent", wasteful, fixed, "extend_ttl", "fee", "extended by 160 days")

    def test_rent_of_the_code_that_falls_on_one_caller(self):
        def on_day_100(threshold):
            day_99 = [f"!advance --ledgers {99 * 17280}", f"stay --threshold {threshold}"]
            return self.call(f"stay --threshold {threshold}", [*day_99, "!advance --ledgers 17280"])

        self.assert_saves("rent", on_day_100(20), on_day_100(119), "extend_ttl", "fee", "code .* by 100 days")

    def test_a_close_threshold_is_not_blamed_for_a_long_silence(self):
        profile = self.call("stay --threshold 119", [f"!advance --ledgers {100 * 17280}"])
        self.assertGreater(profile["fee"]["rent"], profile["fee"]["total"] / 2)
        self.assertEqual(of_kind(profile, "rent"), [])

    def test_unchanged_value(self):
        self.check("unchanged", "same --rate 4", "Key::Rate", "fee", "value that it had", ["same --rate 4"])
        self.assertEqual(of_kind(self.call("same --rate 5", ["same --rate 4"]), "unchanged"), [])

    def test_the_time_is_unchanged_only_by_chance(self):
        profile = self.call("stamp", ["stamp"])
        self.assertEqual([entry["changed"] for entry in profile["entries"] if entry["access"] == "write"], [False])
        self.assertEqual(of_kind(profile, "unchanged"), [])

    def test_unchanged_in_the_end(self):
        self.check("unchanged", "guard", "Key::Busy", "fee", "changed back")

    def test_unchanged_but_for_one_field(self):
        self.check("unchanged", "field", "Key::Book", "cpu fee", "turn: 0 -> 1", ["open_book --len 400"])

    def test_instance_of_many_small_values(self):
        wasteful, fixed = (self.call("reread_fixed --times 1", [f"set_limits --count {n}"]) for n in (150, 0))
        self.assert_saves("instance", wasteful, fixed, "fn reread_fixed", "cpu", "Book has most")

    def test_reread(self):
        self.check("rewrite", "reread --times 40", "Key::Rate", "cpu", "read 40 times", ["set_limits --count 0"])

    def test_reextend(self):
        self.check("rewrite", "reextend --times 20", "extend_ttl", "cpu", "20 times to extend")

    def test_event_that_is_large(self):
        self.check("event", f"large_event --paper {PAPER}", "Filed", "fee", "1,208 of the")

    def test_events_that_are_many(self):
        self.check("event", "events --players 30", "Scored", "fee", "scored is published 30 times")

    def test_events_near_their_limit(self):
        self.check("event", "events --players 100", "Scored", "fee", r"at \d\d\.\d% of their limit")

    def test_event_of_field_names(self):
        self.check("event", "event_names", "publish", "fee", "Field names")

    def test_event_price_of_a_result(self):
        self.check("event", f"result --paper {PAPER}", "fn result", "fee", "returns 1,208", ["open_book --len 1"])

    def test_reinstantiate_for_each_item(self):
        call = "enter --oracle oracle --assets [1,2,3,4,5]"
        self.check("reinstantiate", call, "oracle.price", "cpu fee", "oracle is entered 5 times")

    def test_reinstantiate_for_a_known_answer(self):
        self.check("reinstantiate", "ask --oracle oracle", "oracle.price(&1) + fee", "cpu", r"price\(1\) is asked 2")

    def test_a_question_after_a_write_is_a_new_one(self):
        profile = self.call("ask_around --oracle oracle --rate 4", ["!call oracle same -- --rate 4"])
        self.assertIs(profile["result"], True)
        self.assertNotIn("is asked", str(profile["findings"]))

    def test_memory(self):
        for call, line in (("price --asset 1", "fn price"), ("ask --oracle oracle", "fn ask")):
            with self.subTest(call):
                wasteful, fixed = self.call(call), self.call(call, wasm="waste_small_stack.wasm")
                self.assert_saves("memory", wasteful, fixed, line, "cpu fee", "=32768: run `.* tune`")

    def test_memory_that_stays_blank(self):
        small = (WASM / "waste_small_stack.wasm").read_bytes()
        one_page = bytes([5, 3, 1, 0, 1])  # the memory section
        self.assertEqual(small.count(one_page), 1)
        large = self.folder / self.write("large.wasm", small.replace(one_page, one_page[:-1] + bytes([40])))
        wasteful, fixed = (self.call("price --asset 1", wasm=wasm) for wasm in (large, "waste_small_stack.wasm"))
        self.assert_saves("memory", wasteful, fixed, "fn price", "cpu fee", "2,555,904 bytes")

    def test_memory_that_is_used_is_left(self):
        (finding,) = of_kind(self.call("buffer"), "memory")
        self.assertRegex(finding["message"], r"uses 20,\d\d\d\..*=65536")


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
