"""Code that wasm-opt optimised takes its lines from a debug twin, and from no other build."""

import os
import random
import re
import resource
import shutil

from calls import DUMMY, FIXTURES, ORACLE, VAULT, CallTest, answer, assumed
from support import needs_address_limit

DEPLOYED = FIXTURES / "deployed"
SOURCE = "fixtures/dummy-contract/src/lib.rs"
HINT = "For source lines, run `soroban-cost-profiler build`"

# An `i32.const` and an operation.
MINUS_TWO, MINUS_THREE, TIMES_MINUS_TWO = b"\x41\x7e\x6a", b"\x41\x7d\x6a", b"\x41\x7e\x6c"
BELOW_TWO, BELOW_THREE = b"\x41\x02\x49", b"\x41\x03\x49"


def line_of(text):
    lines = (FIXTURES.parent / SOURCE).read_text().splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if text in line)
    return number


def host_calls_by_line(profile):
    calls = {(row["file"], row["line"]): row["self"]["hostcalls"] for row in profile["lines"]}
    return {place: count for place, count in calls.items() if count}


class VaultTest(CallTest):
    """Plays the vault's scenario on optimised code."""

    def setUp(self):
        super().setUp()
        shutil.copytree(DEPLOYED, self.folder / "optimised/wasm")
        self.scenario = shutil.copy(FIXTURES / "vault.scenario", self.folder / "optimised")

    def test_a_twin_changes_no_total(self):
        bare, with_twins = self.profile("run", self.scenario), self.profile("run", self.scenario, "--debug", "wasm")
        for step, profile in with_twins.items():
            self.assertEqual(bare[step]["lines"], [])
            self.assertNotEqual(profile["lines"], [])
            self.assertEqual(answer(profile), answer(bare[step]))
            for key in "totals", "fee", "resources", "host_functions":
                self.assertEqual(profile[key], bare[step][key], key)

    def test_host_calls_are_on_the_lines_that_the_debug_build_itself_gives(self):
        exact = self.profile("run", FIXTURES / "vault.scenario")
        for step, profile in self.profile("run", self.scenario, "--debug", "wasm").items():
            self.assertLess(profile["cpu"], exact[step]["cpu"])
            self.assertEqual(host_calls_by_line(profile), host_calls_by_line(exact[step]), step)

    def test_each_contract_finds_its_twin_by_content(self):
        self.write("builds/deep/down/vault.wasm", ORACLE.read_bytes())
        self.write("builds/price_oracle.wasm", VAULT.read_bytes())
        self.write("builds/damaged.wasm", VAULT.read_bytes()[:5000])
        self.write("builds/release.wasm", (DEPLOYED / "vault.wasm").read_bytes())
        self.profile("run", self.scenario, "--only", "borrow", "--save-case", "case")
        expected = self.profile("run", self.scenario, "--only", "borrow", "--debug", VAULT, "--debug", ORACLE)
        self.assertEqual(self.replay("case", "--debug", "builds")["lines"], expected["lines"])

    def test_the_twin_of_one_contract_is_not_held_against_another(self):
        run = self.run_profiler("run", self.scenario, "--only", "borrow", "--debug", VAULT)
        self.assertIn("fixtures/vault/src/", run.stdout)
        self.assertIn(HINT, run.stdout)
        self.assertNotIn("No lines were taken", run.stdout + run.stderr)


class DummyTest(CallTest):
    def setUp(self):
        super().setUp()
        self.code = self.write("target/wasm32v1-none/release/a.wasm", (DEPLOYED / DUMMY.name).read_bytes())

    def call(self, *options, function="storage_loop"):
        return "--wasm", self.code, "--fn", function, *options, "--", "--iterations", 3

    def warning(self, *options):
        """The one warning, which the profile has too; and the profile."""
        printed = self.run_profiler(*self.call("--quiet", "--output", "profile.svg", *options)).stderr
        (warning,) = (line.removeprefix("warning: ") for line in printed.splitlines() if line.startswith("warning: "))
        profile = self.profile(*self.call(*options))
        self.assertIn(warning, profile["assumptions"])
        return warning, profile

    def edited_twin(self, old, new):
        """A twin as another revision would give it."""
        wasm = DUMMY.read_bytes()
        self.assertIn(old, wasm)
        return self.write("old.wasm", wasm.replace(old, new, 1))

    def test_a_function_that_was_inlined_gets_its_frame_back(self):
        self.assertIn("root;storage_loop;[host] get_contract_data ", self.output("folded", *self.call()))
        self.assertIn(
            "::storage_loop;dummy_contract::load;soroban_sdk::storage::Persistent::get;[host] get_contract_data ",
            self.output("folded", *self.call("--debug", DUMMY)),
        )

    def test_the_report_says_how_much_is_inferred(self):
        profile = self.profile(*self.call("--debug", DUMMY))
        in_host = sum(function["cpu"] for function in profile["host_functions"])
        self.assertGreaterEqual(profile["cpu_inferred"], in_host + profile["cost_types"]["WasmInsnExec"]["cpu"])
        self.assertEqual(profile["cpu_unplaced"], 0)
        self.assertIn(f"{profile['cpu_inferred'] / profile['cpu']:.1%} of the CPU is placed", assumed(profile))
        self.code = DUMMY
        self.assertEqual(self.profile(*self.call())["cpu_inferred"], 0)

    def test_a_call_that_the_twin_lacks_is_put_on_no_line(self):
        put_contract_data, another = b"\x01l\x01_\x00", b"\x01l\x01z\x00"
        warning, profile = self.warning("--debug", self.edited_twin(put_contract_data, another))
        (put,) = (function for function in profile["host_functions"] if function["name"] == "put_contract_data")
        self.assertIn("another revision", warning)
        self.assertGreaterEqual(profile["cpu_unplaced"], put["cpu"])
        self.assertIn(f"{profile['cpu_unplaced'] / profile['cpu']:.1%} could not be placed", assumed(profile))
        self.assertNotIn((SOURCE, line_of(".set(&key")), host_calls_by_line(profile))

    def test_a_failure_has_its_line(self):
        stack = self.profile(*self.call("--debug", DUMMY, function="panic_after"), status=1)["stack"]
        self.assertIn((SOURCE, line_of("gave up")), [(frame["file"], frame["line"]) for frame in stack])

    def test_twins_are_found_where_build_leaves_them(self):
        expected = self.profile(*self.call("--debug", DUMMY))["lines"]
        self.write("target/debug-twins/a.debug.wasm", DUMMY.read_bytes())
        self.assertEqual(self.profile(*self.call())["lines"], expected)
        self.assertNotIn(self.folder.name, self.output("json", *self.call()))
        self.code = self.folder / self.code
        self.assertIn(SOURCE, self.run_profiler(*self.call(), cwd="/").stdout)
        self.code = DEPLOYED / DUMMY.name
        self.assertEqual(self.profile(*self.call())["lines"], expected)
        elsewhere = {**os.environ, "CARGO_TARGET_DIR": str(self.folder / "target")}
        self.assertIn(SOURCE, self.run_profiler(*self.call(), cwd="/", env=elsewhere).stdout)

    def test_without_a_twin_functions_are_told_by_their_host_calls(self):
        self.assertRegex(
            self.output("folded", *self.call()),
            r"root;storage_loop;func\[\d+\] \(put_contract_data\);\[host\] put_contract_data \d+",
        )
        run = self.run_profiler(*self.call())
        self.assertRegex(run.stdout, r"func\[\d+\] \(put_contract_data\)")
        self.assertIn(HINT, run.stdout)
        self.assertEqual(run.stderr, "")

    def test_a_build_that_does_not_fit_is_refused_by_name(self):
        for twin, reason in [
            (lambda: "wasm/vault.wasm", "a build of another contract"),
            (lambda: self.write("release.wasm", (DEPLOYED / DUMMY.name).read_bytes()), "it has no DWARF"),
            (lambda: self.edited_twin(b"\x06negate\x00", b"\x06invert\x00"), "revision (it lacks the function negate)"),
            (lambda: self.edited_twin(b"hello", b"howdy"), "its constant data differs"),
        ]:
            with self.subTest(reason):
                warning, profile = self.warning("--debug", path := twin())
                self.assertIn(f"No lines were taken from {path}: ", warning)
                self.assertIn(reason, warning)
                self.assertEqual(profile["lines"], [])

    def test_a_sibling_with_like_functions_is_not_called_another_revision(self):
        sibling = DUMMY.read_bytes().replace(b"\x06negate\x00", b"\x06invert\x00", 1)
        self.write("target/debug-twins/b.debug.wasm", sibling)
        self.assertEqual(self.run_profiler(*self.call()).stderr, "")
        self.write("target/debug-twins/a.debug.wasm", sibling)
        self.assertIn("a.debug.wasm: it is a build of another revision", self.warning()[0])

    def test_a_twin_with_a_small_edit_is_flagged_near_that_line(self):
        for old, new, text in [
            (MINUS_TWO, MINUS_THREE, "fibonacci(n - 2)"),
            (MINUS_TWO, TIMES_MINUS_TWO, "fibonacci(n - 2)"),
            (BELOW_TWO, BELOW_THREE, "if n < 2"),
        ]:
            with self.subTest(new):
                warning, profile = self.warning("--debug", self.edited_twin(old, new))
                self.assertIn("old.wasm looks like a build of another revision", warning)
                self.assertAlmostEqual(int(re.search(rf"{SOURCE}:(\d+)", warning)[1]), line_of(text), delta=1)
                self.assertNotEqual(profile["lines"], [])

    def test_of_two_revisions_the_one_that_fits_is_taken(self):
        self.edited_twin(MINUS_TWO, MINUS_THREE)
        self.write("right.wasm", DUMMY.read_bytes())
        run = self.run_profiler(*self.call("--debug", "old.wasm", "--debug", "right.wasm"))
        self.assertIn("its debug twin, right.wasm", run.stdout)
        self.assertEqual(run.stderr, "")

    def test_damaged_dwarf_costs_at_most_the_lines(self):
        wasm, expected = DUMMY.read_bytes(), answer(self.profile(*self.call()))
        start, end = wasm.index(b".debug_abbrev"), wasm.rindex(b"\x04name")
        chance = random.Random(7)
        for _ in range(20):
            damaged = bytearray(wasm)
            for _ in range(30):
                damaged[chance.randrange(start, end)] = chance.randrange(256)
            self.write("twins/a.wasm", damaged)
            self.assertEqual(answer(self.profile(*self.call("--debug", "twins"))), expected)

    def test_the_advice_to_build_names_the_contract_and_is_only_for_the_users_own(self):
        self.assertIn(f"a.wasm has no debug twin. {HINT}", assumed(self.profile(*self.call("--save-case", "case"))))
        self.assertNotIn(HINT, assumed(self.replay("case")))
        self.write("target/debug-twins/vault.debug.wasm", VAULT.read_bytes())
        self.write("target/wasm32v1-none/release/a.d", f"a.wasm: {SOURCE}\n")
        self.assertIn(HINT, assumed(self.profile(*self.call())))
        self.code = self.write("vendored.wasm", (DEPLOYED / DUMMY.name).read_bytes())
        self.assertNotIn(HINT, assumed(self.profile(*self.call())))

    @needs_address_limit
    def test_a_folder_of_twins_is_not_kept_in_memory(self):
        padding = b"\x00\x80\x80\x80\x02\x00" + bytes((4 << 20) - 1)  # a custom section
        for number in range(40):
            self.write(f"twins/{number}.wasm", (DUMMY if number % 2 else VAULT).read_bytes() + padding)
        run = self.run_profiler(
            *self.call("--debug", "twins"), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (100 << 20,) * 2)
        )
        self.assertIn(SOURCE, run.stdout)


class BuildTest(CallTest):
    """What needs Rust is in tests/lines/test_build.py."""

    def test_a_missing_cargo_is_explained(self):
        self.assertIn("https://rustup.rs", self.refusal("build", env={"PATH": str(self.folder)}))
