"""A panic is put on its own line, though the compiler has merged it with others. The fixture's comments say which."""

import re
import shutil

from support import ROOT, ProfilerTest

SOURCE = "fixtures/failures/src/lib.rs"
TEXT = (ROOT / SOURCE).read_text()
DEBUG = ROOT / "fixtures/wasm/failures.wasm"
BUILDS = {
    "debug": ["--wasm", DEBUG],
    "deployed": ["--wasm", ROOT / "fixtures/deployed/failures.wasm", "--debug", DEBUG],
}

# What a stack may have of the libraries above the line, if the line's own text has the word.
CALLED = {"unwrap": "unwrap", "expect": "expect", "index": "[", "get_unchecked": "get_unchecked"}


def words_of(call):
    function, *values = call.split()
    parameters = re.search(rf"fn {function}\((.*?)\)", TEXT)[1]
    names = [name for name in re.findall(r"(\w+): ", parameters) if name != "env"]
    return ["--", function, *(f"--{name}={value}" for name, value in zip(names, values, strict=True))]


def line_of(call):
    return TEXT[: TEXT.index(f"// fails: {call}\n")].count("\n") + 1


class FailuresTest(ProfilerTest):
    def fail_with(self, build, call):
        return self.profile(*BUILDS[build], *words_of(call), status=1)

    def test_each_panic_has_its_line_and_no_frame_of_another(self):
        calls = re.findall(r"// fails: (.*)", TEXT)
        self.assertGreater(len(calls), 40)
        for build in BUILDS:
            for call in calls:
                with self.subTest(build=build, call=call):
                    profile = self.fail_with(build, call)
                    own = [level.get("file") for level in profile["stack"]].index(SOURCE)
                    self.assertEqual(profile["stack"][own]["line"], line_of(call))
                    self.assertNotIn("merged panics", str(profile["hints"]))
                    text = TEXT.splitlines()[line_of(call) - 1]
                    for level in profile["stack"][:own]:
                        name = level["name"].split("::")[-1]
                        if not name.startswith("[host]"):
                            self.assertIn("_with_error" if name.endswith("_with_error") else CALLED[name], text)

    def test_the_callers_of_a_panic_keep_their_lines(self):
        caller = TEXT[: TEXT.index("let first = share(")].count("\n") + 1
        for build in BUILDS:
            stack = self.fail_with(build, "split 5 1 0")["stack"]
            self.assertEqual([level["line"] for level in stack], [line_of("split 5 1 0"), caller])

    def test_where_the_line_cannot_be_known_each_candidate_is_listed(self):
        test = TEXT[: TEXT.index("if a + b > 50")].count("\n") + 1
        for build in BUILDS:
            for call in "capped 4294967295 1", "capped 40 40":
                (hint,) = self.fail_with(build, call)["hints"]
                self.assertIn(f"may be at {SOURCE}:{test + 1} or {SOURCE}:{test}.", hint)

    def test_without_the_source_a_panic_is_put_on_the_test_that_led_to_it(self):
        shutil.copy(DEBUG, self.folder)
        for call, above in ("guards 10 21 1 1", 1), ("sums 2 2 1 0", 0):
            stack = self.profile("--wasm", DEBUG.name, *words_of(call), status=1)["stack"]
            self.assertEqual([level["line"] for level in stack], [line_of(call) - above])

    def test_of_two_errors_with_one_number_the_one_that_was_raised_is_named(self):
        for build in BUILDS:
            for call, name in {
                "force": "GateError::Shut",
                "fill 0 0": "TankError::Dry",
                "open": "GateError::Shut",
                "drain": "TankError::Dry",
            }.items():
                with self.subTest(build=build, call=call):
                    self.assertRegex(self.fail_with(build, call)["cause"], rf"#1\), {name}$")

    def test_without_the_source_both_are_named(self):
        cause = self.profile("--wasm", ROOT / "fixtures/deployed/failures.wasm", "--", "force", status=1)["cause"]
        self.assertEqual(set(cause.split("#1), ")[1].split(" or ")), {"GateError::Shut", "TankError::Dry"})
