#!/usr/bin/env python3
"""Usage: run.py BUILD_FOLDER RECORDED_CASES [PART...]

Prints the tables of docs/performance.md. The parts are compute, host, process, check and scale; a case's folder in
place of a part is timed alone. $RIVAL names a built `tests/oracle/build rival`, and $ROUNDS says how often the two
sides take turns.
"""

import dataclasses
import os
import pathlib
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable

import inputs
from inputs import FIXTURES, HERE

ROUNDS = int(os.environ.get("ROUNDS", "10"))
RUNS_IN_A_ROUND = 5

Command = list[object]


def output_of(command: Command) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


@dataclasses.dataclass(order=True)
class Usage:
    microseconds: int
    kibibytes: int = 0

    def __str__(self) -> str:
        return f"{self.microseconds / 1000:.2f}"


def least_of(*commands: Command) -> list[Usage]:
    """The commands take turns, so that a busy spell of the machine falls on all alike."""
    rounds = [[Usage(*map(int, output_of(command).split())) for command in commands] for _ in range(ROUNDS)]
    return [min(usages) for usages in zip(*rounds, strict=True)]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" + "|--:" * (len(headings) - 1) + "|")


def compare(name: str, first: Usage, second: Usage) -> float:
    ratio = second.microseconds / first.microseconds
    row(name, first, second, f"{ratio:.1f}")
    return ratio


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
                row(name, "-", "-", f"not in {self.recorded}")

    def whole(self, *command: object, runs: int = RUNS_IN_A_ROUND, status: int = 0) -> Command:
        return [self.build / "bench-usage", runs, status, *command]

    def calls(self, title: str, cases: Iterable[pathlib.Path]) -> None:
        table(title, "Ours, full profile (ms)", "Real host, no profile (ms)", "Ratio")
        ratios = []
        for case in cases:
            sides = [self.build / "bench-timer", case, RUNS_IN_A_ROUND], [self.rival, "bench", case, RUNS_IN_A_ROUND]
            ratios.append(compare(f"{case.parent.name}/{case.name}", *least_of(*sides)))
        row("geometric mean", "", "", f"**{statistics.geometric_mean(ratios):.1f}**")

    def compute(self) -> None:
        recorded = "vm/heavy-fixed-point vm/heavy-recursion vm/heavy-sieve "
        kernels = "kernels/mix kernels/sort kernels/swap kernels/distance kernels/text kernels/machine"
        self.calls("Compute", self.cases(recorded + kernels))
        self.calls("Textbook kernels", self.cases(inputs.textbook(inputs.SEEN)))
        self.calls("Textbook kernels, not tuned for", self.cases(inputs.textbook(inputs.UNSEEN)))

    def host(self) -> None:
        recorded = "objects/heavy-host-calls storage/many-keys auth/random-tree auth/multisig-account "
        self.calls("Host-bound", self.cases(recorded + "kernels/storage kernels/authorise accounts/multisig"))

    def process(self) -> None:
        case = self.folder / "vault/borrow"
        replay = self.profiler, "--tx", case / "tx.b64", "--state", case / "state.json.gz", "-q", "-o"
        folded, html, rival = least_of(
            self.whole(*replay, self.folder / "out.folded"),
            self.whole(*replay, self.folder / "out.html", "--debug", FIXTURES / "wasm"),
            self.whole(self.rival, "answer", case),
        )
        table("vault/borrow, the whole process", "First (ms)", "Second (ms)", "Ratio")
        compare("ours to folded stacks; the real host's answer", folded, rival)
        compare("ours to folded stacks; ours with DWARF to HTML", folded, html)

    def check(self) -> None:
        project = self.folder / "project"
        shutil.copytree(FIXTURES / "wasm", project / "wasm")
        scenario = project / "many.scenario"
        scenario.write_text((FIXTURES / "vault.scenario").read_text() + inputs.measured_steps(96))
        table("100 measured steps", "Time (ms)", "Memory (MB)")
        self.alone("run", self.whole(self.profiler, "run", scenario, runs=1))
        self.alone("check --update", self.whole(self.profiler, "check", scenario, "--update", runs=1))
        self.alone("check", self.whole(self.profiler, "check", scenario, runs=1))

    def alone(self, name: str, command: Command) -> None:
        [usage] = least_of(command)
        row(name, usage, f"{usage.kibibytes / 1024:.1f}")

    def scale(self) -> None:
        table("Growth, the whole process", "Time (ms)", "Memory (MB)")
        report = self.profiler, "--instruction-limit", 400_000_000, "-q", "-o", self.folder / "out.folded"
        kernels = *report, "--wasm", FIXTURES / "wasm/kernels.wasm", "--"
        for times in (1, 10, 100):
            self.alone(f"a call of {4 * times}M CPU", self.whole(*kernels, "sort", "--rounds", 2 * times, runs=1))
        for times in (1, 10):
            code = self.folder / "code.wasm"
            code.write_bytes(inputs.module(12_000 * times))
            self.alone(f"{12 * times} KB of code, all run", self.whole(*report, "--wasm", code, "--fn", "f", runs=1))
        case = self.folder / "vault/borrow"
        for entries in (1_000, 10_000, 100_000):
            state = self.folder / "state.json"
            state.write_text(inputs.ledger(case / "state.json.gz", entries))
            replay = self.whole(*report, "--tx", case / "tx.b64", "--state", state, runs=1)
            self.alone(f"a ledger of {entries:,} entries ({state.stat().st_size / 1e6:.1f} MB)", replay)
        self.alone("400M CPU of recursion", self.whole(*kernels, "branch", "--depth", 40, runs=1, status=1))
        code.write_bytes(inputs.fan_out(40))
        fan_out = self.whole(*report, "--wasm", code, "--fn", "f", runs=1, status=1)
        self.alone("400M CPU, every call path new, no recursion", fan_out)


def main(build: str, recorded: str, *words: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(pathlib.Path(build).resolve(), pathlib.Path(recorded), pathlib.Path(folder))
        parts = {part.__name__: part for part in (bench.compute, bench.host, bench.process, bench.check, bench.scale)}
        for word in words or parts:
            if word in parts:
                parts[word]()
        if cases := [pathlib.Path(word) for word in words if word not in parts]:
            bench.calls("Case", cases)


if __name__ == "__main__":
    main(*sys.argv[1:])
