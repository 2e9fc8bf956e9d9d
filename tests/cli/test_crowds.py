"""Commands with many calls or stacks hold few of them in memory, and say the same as if they held all."""

import json
import os
import resource

import crowds
from support import ProfilerTest, needs_address_limit, slow


def limit_data():
    resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))


class CrowdTest(ProfilerTest):
    def explain(self, report, *words, **options):
        env = {**os.environ, "CARGO_TARGET_DIR": "", "SOROBAN_COST_CALLS": "", **options.pop("env", {})}
        return self.run_profiler("explain", report.name, *words, cwd=report.parent, env=env, **options).stdout

    def test_a_long_report_is_the_same_with_no_room_for_temporary_files(self):
        report = crowds.budget_report(self.folder / "project", 100)
        (self.folder / "temporary").mkdir()
        spooled, held = (
            self.explain(report, "--format=json", "-o-", env={"TMPDIR": str(self.folder / name)})
            for name in ("temporary", "absent")
        )
        self.assertGreater(len(held), 6 << 20)
        self.assertTrue(spooled == held)
        self.assertEqual(len(json.loads(spooled)["calls"]), 100)
        self.assertEqual(list((self.folder / "temporary").iterdir()), [])

    @slow
    @needs_address_limit
    def test_a_thousand_calls_are_explained_in_64_mb(self):
        report = crowds.budget_report(self.folder / "project", 1000)
        self.assertIn("1000 calls are over budget", self.explain(report, "-oout.json", preexec_fn=limit_data))
        self.assertGreater((report.parent / "out.json").stat().st_size, 64 << 20)

    @slow
    @needs_address_limit
    def test_so_are_a_thousand_saved_calls_with_a_ledger_each(self):
        call = "--wasm", crowds.TWIN, "--save-case", "case", "--fn", crowds.FUNCTION, "--", *crowds.ARGUMENTS
        self.run_profiler(*call)
        report = crowds.test_run(self.folder / "project", self.folder / "case", tests=250, calls=4)
        self.assertIn("1000 calls are over budget", self.explain(report, preexec_fn=limit_data))

    def test_large_folded_files_compare_as_small_ones_do(self):
        odd = "root 5\nroot;a;[host] vec_new 7\nroot (at least);a 3\nroot;a;never 0\n"
        paths = crowds.folded(self.folder / "stacks", 300, 40)
        paths[1].write_text(paths[1].read_text() + odd)
        self.run_profiler("--wasm", crowds.TWIN, "-ocall.json", "--fn", crowds.FUNCTION, "--", *crowds.ARGUMENTS)
        pairs = paths, ["call.json", paths[1]], [paths[1], "call.json"]
        small = [self.profile("compare", *pair) for pair in pairs]
        self.assertGreater(len(small[0]["functions"]), 40)
        paths[1].write_text(paths[1].read_text() + "# a comment\n" * 100_000)
        self.assertEqual([self.profile("compare", *pair) for pair in pairs], small)
