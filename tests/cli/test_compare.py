"""`compare`: of folded stacks, of JSON profiles and of whole runs."""

import json
import random
from xml.etree import ElementTree

import dearer
from calls import DUMMY
from dearer_case import PLACE, DearerTest
from support import ProfilerTest


def rises(rows, key="name", metric="cpu"):
    return {row[key]: row["after"][metric] - row["before"][metric] for row in rows}


class FoldedTest(ProfilerTest):
    def compare(self, before, after, *args):
        return self.profile("compare", self.write("a.folded", before), self.write("b.folded", after), *args)

    def test_costs_are_summed_by_their_last_frame(self):
        report = self.compare(
            "root;a 10\nroot;a;b 5\nroot;c;b 5\nroot;gone 7\n",
            "root;a 10\nroot;a;b 30\nroot;<T as U>::new 3\nroot;a;[host] vec_len 2\n",
        )
        self.assertEqual((report["before"]["cpu"], report["after"]["cpu"]), (27, 45))
        self.assertEqual(list(rises(report["functions"]).items()), [("b", 20), ("<T as U>::new", 3), ("gone", -7)])
        self.assertEqual(rises(report["host_functions"]), {"vec_len": 2})
        text = self.run_profiler("compare", "a.folded", "b.folded").stdout
        self.assertRegex(text, r"\+20 +10 +30 +b\n +-7 +7 +0 +gone\n +\+3 ")

    def test_the_way_that_a_file_was_saved_means_nothing(self):
        report = self.compare("[a];b 5\n[a];b 5\n", "\ufeff# stacks\r\n\r\n [a]; b \t10 \r\n".encode("utf-16-le"))
        self.assertEqual((report["after"]["cpu"], report["functions"]), (10, []))

    def test_the_metric_says_what_the_counts_are(self):
        self.assertEqual(rises(self.compare("a 1", "a 2", "--metric", "fee")["functions"], metric="fee"), {"a": 1})

    def test_what_is_no_profile_is_refused(self):
        self.write("a", "a 1\n")
        for content, message in (
            ("a 1\nb\n", "b: line 2: `b` is not a folded stack"),
            ("a 1.5\n", "line 1"),
            ("a -1\n", "line 1"),
            (f"a {2**62}\nb {2**62}\n", "add up to more"),
            ('{"schema": 1', "line 1"),
            ("[]", "not a profile"),
            ('{"schema": 2}', "a later release"),
            ('{"schema": 1, "functions": [], "stacks": [{}, {"parent": 1}]}', ".stacks[1]: `parent`"),
        ):
            self.assertIn(message, self.refusal("compare", "a", self.write("b", content)))
        self.assertIn("missing", self.refusal("compare", "a", "missing"))


class ProfilesTest(DearerTest):
    def setUp(self):
        super().setUp()
        for name in ("before", "after"):
            self.run_profiler("run", "test.scenario", "-q", "-o", f"{name}.json", "-o", f"{name}.folded")
            self.use_dearer()

    def test_runs_are_compared_step_by_step(self):
        steps = self.profile("compare", "before.json", "after.json")["steps"]
        self.assertEqual([step["name"] for step in steps], ["memory", "storage", "entries"])
        self.assertEqual(steps[0]["lines"][0]["line"], dearer.line())
        self.assertEqual([step["lines"] for step in steps[1:]], [[], []])
        self.assertIn(f"`{PLACE}`", self.output("markdown", "compare", "before.json", "after.json"))

    def test_json_says_that_a_call_failed(self):
        for name, divisor, status in [("a.json", 1, 0), ("b.json", 0, 1)]:
            self.run_profiler("-w", DUMMY, "-o", name, "--", "divide", "--a", 1, "--b", divisor, status=status)
        self.assertIn("In b.json, divide failed", self.profile("compare", "a.json", "b.json")["notes"][0])

    def test_a_profile_is_set_against_folded_stacks_on_their_terms(self):
        self.assertIn("choose with --only", self.refusal("compare", "before.json", "after.memory.folded"))
        mixed = self.profile("compare", "before.json", "after.memory.folded", "--only", "memory")
        self.assertEqual({**mixed, "notes": []}, self.profile("compare", "before.memory.folded", "after.memory.folded"))
        self.assertIn("did you mean memory?", self.refusal("compare", "before.json", "after.json", "--only", "memry"))

    def test_each_step_gets_a_differential_flame_graph(self):
        self.run_profiler("compare", "before.json", "after.json", "-o", "change.svg", "-o", "change.html")
        self.assertEqual(len(list(self.folder.glob("change.*"))), 6)
        self.assertIn(
            "get_ledger_sequence", "".join(ElementTree.parse(self.folder / "change.memory.svg").getroot().itertext())
        )


class MovedLinesTest(ProfilerTest):
    """Made-up programs: each is a list of (function, source, cost), a line each, where a cost of 0 is a comment."""

    def save(self, name, program, has_source):
        names = list(dict.fromkeys(function for function, _, _ in program))
        first = {function: line for line, (function, _, _) in reversed(list(enumerate(program, 1)))}
        stacks = [
            {"parent": 0, "function": names.index(function), "file": "a.rs", "line": line, "self": {"cpu": cost}}
            for line, (function, _, cost) in enumerate(program, 1)
            if cost
        ]
        source = {"file": "a.rs", "state": "read", "text": "\n".join(text for _, text, _ in program)}
        profile = {
            "schema": 1,
            "functions": [{"name": each, "kind": "own", "file": "a.rs", "line": first[each]} for each in names],
            "stacks": [{}, *stacks],
            "sources": [source] if has_source else [],
        }
        return self.write(name, json.dumps(profile))

    def changed(self, before, after, has_source=True):
        report = self.profile("compare", self.save("a", before, has_source), self.save("b", after, has_source))
        return rises(report["lines"], "line")

    def test_one_line_that_grew_is_found_among_lines_that_moved(self):
        for seed in range(60):
            chance = random.Random(seed)
            before = [
                (f"f{i // 8}", chance.choice(["}", f"step{i}();"]), chance.choice([4, 8, 40, 900 + i]))
                for i in range(24)
            ]
            after, grown = list(before), chance.randrange(24)
            after[grown] = dearer_line = (after[grown][0], "edited();", after[grown][2] + 5000)
            at = chance.randrange(24)
            after[at:at] = [(after[at][0], "// a comment", 0)] * 10
            with self.subTest(seed):
                self.assertEqual(self.changed(before, after, seed % 2), {after.index(dearer_line) + 1: 5000})

    def test_lines_that_were_reordered_extracted_or_renamed_have_not_changed(self):
        before = [("f", "a();", 1000), ("f", "b();", 2000), ("f", "c();", 3000), ("g", "d();", 4000)]
        after = [("h", "d();", 4000), ("part", "b();", 2000), ("f", "c();", 3000), ("f", "a();", 1000)]
        self.assertEqual(self.changed(before, after), {})
        self.assertEqual(self.changed(before, after, has_source=False), {})

    def test_a_line_that_now_costs_what_its_neighbour_did_is_not_taken_for_it(self):
        before, after = [("f", "a();", 8), ("f", "b();", 16)], [("f", "a();", 16), ("f", "b();", 24)]
        self.assertEqual(self.changed(before, after), {1: 8, 2: 8})
        self.assertEqual(self.changed(before, after, has_source=False), {1: 8, 2: 8})

    def test_a_new_line_and_one_that_is_gone_are_told_apart(self):
        before = [("f", "a();", 10), ("f", "b();", 20), ("f", "c();", 30)]
        after = [("f", "b();", 20), ("f", "c();", 30), ("f", "d();", 70)]
        self.assertEqual(self.changed(before, after), {3: 70, 1: -10})
