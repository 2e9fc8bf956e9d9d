#!/usr/bin/env python3
"""Usage: run.py BUILD_FOLDER RECORDED_CASES [PART...]

Prints the tables of docs/performance.md. The parts are compute, host, process, many, memory, jobs, scale and tenfold;
a case's folder in place of a part is timed alone. $RIVAL names a built `tests/oracle/build rival`, and $ROUNDS says how
often the sides take turns. $RELEASE names the profiler of an earlier release, to set beside the whole process.
"""

import dataclasses
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable

import inputs
from commands import Commands
from inputs import FIXTURES, HERE
from tables import row, table

ROUNDS = int(os.environ.get("ROUNDS", "10"))
RUNS_IN_A_ROUND = 8
LONG_ROUNDS = min(ROUNDS, 3)
PROCESS_ROUNDS = 4 * ROUNDS

# The modes of timer.c.
MODES = {
    "warm": "Full profile",
    "unseen": "With new signatures",
    "cold": "Full profile, cold",
    "totals": "Totals only",
    "search": "As a search",
    "stray": "As a search, with discovery",
}
REALISTIC = "warm", "cold", "totals", "search", "stray"

Command = list[object]


def output_of(command: Command) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


@dataclasses.dataclass(order=True)
class Usage:
    microseconds: int
    kibibytes: int = 0

    def __str__(self) -> str:
        return f"{self.microseconds / 1000:.2f}"


def least_of(*commands: Command, count: int = ROUNDS) -> list[Usage]:
    """The commands take turns, so that a busy spell of the machine falls on all alike."""
    rounds = [[Usage(*map(int, output_of(command).split())) for command in commands] for _ in range(count)]
    return [min(usages) for usages in zip(*rounds, strict=True)]


def times(ratio: float) -> str:
    return f"{ratio:.1f}\N{MULTIPLICATION SIGN}"


class Bench:
    def __init__(self, build: pathlib.Path, recorded: pathlib.Path, folder: pathlib.Path):
        self.build, self.recorded, self.folder = build, recorded, folder
        self.profiler = build / "soroban-cost-profiler"
        self.rival = os.environ.get("RIVAL") or output_of([HERE.parent / "oracle/build", "rival"]).strip()
        inputs.save_cases(self.profiler, folder)

    def cases(self, names: str) -> Iterable[pathlib.Path]:
        for name in names.split():
            found = [top / name for top in (self.folder, self.recorded) if (top / name).is_dir()]
            yield from found
            if not found:
                row(name, f"not in {self.recorded}")

    def whole(self, *command: object, runs: int = RUNS_IN_A_ROUND, status: int = 0) -> Command:
        return [self.build / "bench-usage", runs, status, *command]

    def calls(self, title: str, cases: Iterable[pathlib.Path], modes: Iterable[str] = ("warm", "cold")) -> None:
        table(f"{title} (ms)", "Real host", *(MODES[mode] for mode in modes))
        ratios = []
        for case in cases:
            ours = [[self.build / "bench-timer", case, RUNS_IN_A_ROUND, mode] for mode in modes]
            real, *usages = least_of([self.rival, "bench", case, RUNS_IN_A_ROUND], *ours)
            ratios.append([real.microseconds / usage.microseconds for usage in usages])
            cells = (f"{usage}, {times(ratio)}" for usage, ratio in zip(usages, ratios[-1], strict=True))
            row(f"{case.parent.name}/{case.name}", real, *cells)
        if len(ratios) > 1:
            means = map(statistics.geometric_mean, zip(*ratios, strict=True))
            row("geometric mean", "", *(f"**{times(mean)}**" for mean in means))

    def compute(self) -> None:
        recorded = "vm/heavy-fixed-point vm/heavy-recursion vm/heavy-sieve "
        kernels = "kernels/mix kernels/sort kernels/swap kernels/distance kernels/text kernels/machine"
        self.calls("Compute", self.cases(recorded + kernels))
        self.calls("Textbook kernels", self.cases(inputs.textbook(inputs.SEEN)))
        self.calls("Textbook kernels, not tuned for", self.cases(inputs.textbook(inputs.UNSEEN)))

    def host(self) -> None:
        recorded = "objects/heavy-host-calls storage/many-keys auth/random-tree auth/multisig-account "
        saved = "kernels/storage kernels/authorise accounts/multisig"
        self.calls("Host-bound", self.cases(recorded + saved), ("warm", "unseen", "cold", "totals"))
        self.calls("A realistic call", self.cases("vault/borrow"), REALISTIC)

    def process(self) -> None:
        case = self.folder / "vault/borrow"
        replay = "--tx", case / "tx.b64", "--state", case / "state.json.gz", "-q", "-o"
        small = "--wasm", FIXTURES / "wasm/dummy_contract.wasm", "--fn", "compute_heavy_loop", "--", "--iterations", 10
        twins = "--debug", FIXTURES / "wasm"
        jobs = {
            "vault/borrow, to folded stacks": (*replay, self.folder / "out.folded"),
            "vault/borrow, with source lines, to HTML": (*replay, self.folder / "out.html", *twins),
            "A small call by `--wasm`, with source lines, to text": small,
        }
        programs = [self.profiler, *filter(None, [os.environ.get("RELEASE")])]
        table("The whole process (ms)", *("The profiler", "The earlier release")[: len(programs)], "Real host")
        real = least_of(self.whole(self.rival, "answer", case), count=PROCESS_ROUNDS)
        for name, words in jobs.items():
            usages = least_of(*(self.whole(program, *words) for program in programs), count=PROCESS_ROUNDS)
            row(name, *usages, real.pop() if real else "")

    def alone(self, name: str, *command: object, status: int = 0, count: int = ROUNDS) -> None:
        [usage] = least_of(self.whole(*command, runs=1, status=status), count=count)
        row(name, usage, f"{usage.kibibytes / 1024:.1f}")

    def many(self) -> None:
        def long(name: str, *words: object) -> None:
            self.alone(name, self.profiler, *words, count=LONG_ROUNDS)

        table("Many calls, the whole process", "Time (ms)", "Memory (MB)")
        scenario = self.folder / "many.scenario"
        for steps in (1_000, 10_000):
            scenario.write_text(inputs.borrowing(steps))
            baseline = "--baseline", self.folder / f"{steps}.baseline"
            long(f"check --update of {steps:,} steps", "check", scenario, *baseline, "--update")
            long(f"check of {steps:,} steps", "check", scenario, *baseline)

    def scale(self) -> None:
        table("Growth, the whole process", "Time (ms)", "Memory (MB)")
        report = self.profiler, "--instruction-limit", 400_000_000, "-q", "-o", self.folder / "out.folded"
        kernels = *report, "--wasm", FIXTURES / "wasm/kernels.wasm", "--"
        for factor in (1, 10, 100):
            self.alone(f"a call of {4 * factor}M CPU", *kernels, "sort", "--rounds", 2 * factor)
        code = self.folder / "code.wasm"
        for size in (12, 120):
            code.write_bytes(inputs.module(1000 * size))
            self.alone(f"{size} KB of code, all run", *report, "--wasm", code, "--fn", "f")
            self.alone(f"--deploy of {size} KB", *report, "--wasm", code, "--deploy")
        case = self.folder / "vault/borrow"
        for entries in (1_000, 10_000, 100_000):
            state = self.folder / "state.json"
            state.write_text(inputs.ledger(case / "state.json.gz", entries))
            name = f"a ledger of {entries:,} entries ({state.stat().st_size / 1e6:.1f} MB)"
            self.alone(name, *report, "--tx", case / "tx.b64", "--state", state)
        trace = self.profiler, "--format", "trace", "-o", self.folder / "trace.txt", *report[1:3], *kernels[-3:]
        for rounds in (10, 100):
            self.alone(f"--format trace of {50 * rounds:,} writes", *trace, "storage", "--keys", 50, "--rounds", rounds)
        self.alone("400M CPU of recursion", *kernels, "branch", "--depth", 40, status=1)
        code.write_bytes(inputs.fan_out(40))
        self.alone("400M CPU, every call path new, no recursion", *report, "--wasm", code, "--fn", "f", status=1)


def main(build: str, recorded: str, *words: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(pathlib.Path(build).resolve(), pathlib.Path(recorded), pathlib.Path(folder))
        commands = Commands(bench.build, bench.folder)
        methods = bench.compute, bench.host, bench.process, bench.many
        methods += commands.memory, commands.jobs, bench.scale, commands.tenfold
        parts = {part.__name__: part for part in methods}
        for word in words or parts:
            if word in parts:
                parts[word]()
        if cases := [pathlib.Path(word) for word in words if word not in parts]:
            bench.calls("Case", cases, REALISTIC)


if __name__ == "__main__":
    main(*sys.argv[1:])
