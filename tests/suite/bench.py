#!/usr/bin/env python3
"""Times `test` against plain `cargo test`, both compiled already, on thousands of calls in ./workspace.

Usage: PYTHONPATH=tests/cli tests/suite/bench.py
"""

import pathlib
import subprocess
import tempfile
import time

from support import PROFILER
from test_cargo import CACHE, VARIABLES, make_workspace

TEST = """
#[test]
fn bench_{name}() {{
    let t = town();
    let feed = FeedClient::new(&t.env, &t.env.register(Feed, ()));
    t.asset.mint(&t.alice, &{calls});
    for turn in 0..{calls} {{
        {call};
    }}
}}
"""
# Each deposit leaves a nonce in the ledger, and the SDK's own time for a call grows with the ledger.
CALLS = {"deposit": "t.bank.deposit(&t.alice, &(turn % 2))", "report": "feed.report(&turn)"}
SHAPES = [("deposit", 100, 100), ("deposit", 1, 1000), ("report", 1, 1000), ("report", 1, 10_000)]
ROUNDS = 3

# The peak of the profiler alone, which its children's would hide.
PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); print(resource.getrusage(-1).ru_maxrss)"


def seconds(command: list[str], folder: pathlib.Path, variables: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=True)
    return time.perf_counter() - start


def row(number: int, folder: pathlib.Path) -> list[str]:
    """The two commands take turns, and each time is the least of its rounds."""
    chosen = ["-p", "bank", f"bench_{number}_"]
    recording = folder / "target/cost-tests/recording"
    replay = [str(PROFILER), "test", "--recording", str(recording), "--quiet", "--output=costs.json"]
    runs = [
        (["cargo", "test", "--tests", *chosen], {**VARIABLES, "CARGO_TARGET_DIR": str(CACHE / "plain")}),
        ([str(PROFILER), "test", *chosen], VARIABLES),
        (replay, VARIABLES),
    ]
    rounds = [[seconds(command, folder, variables) for command, variables in runs] for _ in range(ROUNDS)]
    theirs, ours, replayed = map(min, zip(*rounds, strict=True))
    size = sum(path.stat().st_size for path in recording.iterdir()) / 1e6
    peak = int(subprocess.check_output(["python3", "-c", PEAK, *replay], cwd=folder)) / 1024
    return [f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}", f"{replayed:.2f}", f"{size:.1f}", f"{peak:.0f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(scratch) / "town"
        make_workspace(folder, "newest")
        with (folder / "bank/src/test.rs").open("a") as source:
            for number, (function, tests, calls) in enumerate(SHAPES):
                source.writelines(
                    TEST.format(name=f"{number}_{test}", calls=calls, call=CALLS[function]) for test in range(tests)
                )
        print(
            "| Tests | Calls in each | `cargo test`, s | `test`, s | Ratio | Replay, s | Recording, MB | Memory, MB |"
        )
        print("|--:|--:|--:|--:|--:|--:|--:|--:|")
        for number, (function, tests, calls) in enumerate(SHAPES):
            print("|", " | ".join([str(tests), f"{calls:,} of `{function}`", *row(number, folder)]), "|", flush=True)


if __name__ == "__main__":
    main()
