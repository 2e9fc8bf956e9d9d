"""The parts of run.py that take whole commands to many calls. Each runs under `ulimit -v` of 2 GB.

$RECORDING names a suite's recording, to take the place of the small one of the fixtures.
"""

import json
import os
import pathlib
import resource
import subprocess
import sys
import time

import inputs
from inputs import FIXTURES, HERE
from tables import row, table

sys.path.append(str(HERE.parent / "cli"))
import crowds  # noqa: E402
import small_workspace  # noqa: E402

RUNS = 3
SUITE_CALLS = 10_000


def limit_address_space() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def megabytes(*paths: pathlib.Path) -> float:
    return sum(path.stat().st_size for path in paths) / 2**20


class Commands:
    def __init__(self, build: pathlib.Path, folder: pathlib.Path):
        self.build, self.folder, self.profiler = build, folder, build / "soroban-cost-profiler"
        self.env = {**os.environ, "CARGO_TARGET_DIR": "", "SOROBAN_COST_CALLS": ""}

    def place(self) -> pathlib.Path:
        """A path that is not taken."""
        return self.folder / f"commands-{len(list(self.folder.iterdir()))}"

    def run(self, *words: object) -> bytes:
        return subprocess.check_output([self.profiler, *map(str, words)], cwd=self.folder)

    def usage(self, *words: object, **options: object) -> tuple[float, float, float]:
        """The least seconds of the clock and of the processors, and the megabytes of the largest process."""
        command = [self.build / "bench-usage", "1", "0", self.profiler, *map(str, words)]
        options = {"cwd": self.folder, "env": self.env, "preexec_fn": limit_address_space, **options}
        runs = []
        for _ in range(RUNS):
            start = time.perf_counter()
            microseconds, kibibytes = map(int, subprocess.check_output(command, **options).split())
            runs.append((time.perf_counter() - start, microseconds / 1e6, kibibytes / 1024))
        elapsed, processor, memory = zip(*runs, strict=True)
        return min(elapsed), min(processor), max(memory)

    def show(self, name: str, *words: object, **options: object) -> None:
        _, seconds, memory = self.usage(*words, **options)
        row(name, f"{seconds:.3f}", f"{memory:.1f}")

    def suite(self, least: int) -> tuple[str, tuple[object, ...]]:
        """Its name, and the words that price a suite with at least that many calls."""
        original = pathlib.Path(os.environ.get("RECORDING", FIXTURES / "recording")).resolve()
        calls = len(json.loads(self.run("test", "--recording", original, "--format=json", "-o-"))["calls"])
        copies = -(-least // calls)
        words = "test", "--recording", crowds.recording(self.place(), copies, original)
        return f"test of {copies * calls:,} calls", words

    def saved_calls(self, count: int) -> pathlib.Path:
        case = self.place()
        self.run("--wasm", crowds.TWIN, "--save-case", case, "--fn", crowds.FUNCTION, "--", *crowds.ARGUMENTS)
        return crowds.test_run(self.place(), case, count)

    def memory(self) -> None:
        table("Memory, the whole process", "Time (s)", "Memory (MB)")
        report = crowds.budget_report(self.place(), 1000)
        for extension in "txt md json html svg folded speedscope.json pb.gz".split():
            words = "explain", report, "-q", "-o", f"out.{extension}"
            self.show(f"explain of 1,000 calls, to .{extension}", *words, cwd=report.parent)
        twins = crowds.twins(self.place(), 1000)
        words = "--wasm", crowds.DEPLOYED, "--debug", twins, "--fn", crowds.FUNCTION, "--", *crowds.ARGUMENTS
        self.show(f"--debug on 1,000 twins ({megabytes(*twins.iterdir()):.0f} MB)", *words)

        table("compare, the whole process", "Input (MB)", "Time (s)", "Memory (MB)", "Times the input")
        scenario, saved = self.place().with_suffix(".scenario"), self.place().with_suffix(".json")
        scenario.write_text(inputs.borrowing(235))
        self.run("run", scenario, "-q", "-o", saved)
        pairs = {"the JSON of two runs": [saved, saved]}
        for functions in 1_000, 10_000, 100_000:
            pairs[f"100,000 stacks of {functions:,} functions"] = crowds.folded(self.place(), 100_000, functions)
        for name, paths in pairs.items():
            _, seconds, memory = self.usage("compare", *paths)
            row(
                name, f"{megabytes(*paths):.0f}", f"{seconds:.3f}", f"{memory:.1f}", f"{memory / megabytes(*paths):.1f}"
            )

    def jobs(self) -> None:
        name, suite = self.suite(SUITE_CALLS)
        search = "run", FIXTURES / "vault.scenario", "--search", "--runs", 4000, "--save-case", self.place()
        commands = {
            name: suite,
            f"{name}, with a baseline": (*suite, "--update", "--baseline", self.place().with_suffix(".baseline")),
            "--search of four calls": search,
        }
        table("Jobs", "Elapsed (s)", "Processor (s)", "Largest process (MB)")
        for name, words in commands.items():
            for jobs in 1, 2:
                elapsed, seconds, memory = self.usage(*words, "--jobs", jobs)
                row(f"{name}, --jobs {jobs}", f"{elapsed:.2f}", f"{seconds:.2f}", f"{memory:.1f}")

    def tenfold(self) -> None:
        table("Ten times the size, on one core", "Time (s)", "Memory (MB)")
        for measure in self.test, self.search, self.sweep, self.explain, self.explain_saved, self.deploy, self.tune:
            for factor in 1, 10:
                measure(factor)

    def test(self, factor: int) -> None:
        name, words = self.suite(2_500 * factor)
        self.show(f"{name}, to JSON and HTML", *words, "--jobs=1", "-oout.json", "-oout.html")

    def search(self, factor: int) -> None:
        words = "run", FIXTURES / "vault.scenario", "--only=borrow", "--search", "--save-case", self.place()
        self.show(f"--search of vault/borrow, --runs {5_000 * factor:,}", *words, "--runs", 5_000 * factor)

    def sweep(self, factor: int) -> None:
        values = ",".join(str(1 + index) for index in range(100 * factor))
        words = "--wasm", crowds.TWIN, "--fn=add", "--sweep", f"a={values}", "-oout.html", "--", "--b=1"
        self.show(f"--sweep of {100 * factor:,} values", *words)

    def explain(self, factor: int) -> None:
        report = crowds.budget_report(self.place(), 100 * factor)
        self.show(f"explain of {100 * factor:,} functions", "explain", report, cwd=report.parent)

    def explain_saved(self, factor: int) -> None:
        report = self.saved_calls(100 * factor)
        self.show(f"explain of {100 * factor:,} tests", "explain", report, cwd=report.parent)

    def deploy(self, factor: int) -> None:
        code = self.place()
        code.write_bytes(inputs.module(12_000 * factor))
        self.show(f"--deploy of {12 * factor} KB, to HTML", "--wasm", code, "--deploy", "-oout.html")

    def tune(self, factor: int) -> None:
        """A stand-in for Cargo builds one small contract, so that the time is that of the calls."""
        folder = self.place()
        folder.mkdir()
        env = small_workspace.make_workspace(folder)
        (folder / "plan.json").write_text("{}")
        (folder / "scenario").write_text(f"{inputs.borrowing(100 * factor)}deploy one {small_workspace.BUILT}\n")
        self.show(f"tune of {100 * factor:,} steps, less Cargo", "tune", "scenario", cwd=folder, env=env)
