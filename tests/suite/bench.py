#!/usr/bin/env python3
"""Times `test` against plain `cargo test`, both compiled already, on thousands of deposits in ./workspace.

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
    t.asset.mint(&t.alice, &{calls});
    for _ in 0..{calls} {{
        t.bank.deposit(&t.alice, &1);
    }}
}}
"""
SHAPES = {"many": (100, 100), "short": (1, 1000)}

# The peak of the profiler alone, which its children's would hide.
PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); print(resource.getrusage(-1).ru_maxrss)"


def seconds(command: list[str], folder: pathlib.Path, variables: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(scratch) / "town"
        make_workspace(folder, "newest")
        with (folder / "bank/src/test.rs").open("a") as source:
            for shape, (tests, calls) in SHAPES.items():
                source.writelines(TEST.format(name=f"{shape}_{test}", calls=calls) for test in range(tests))
        ours, theirs = [str(PROFILER), "test", "-p", "bank"], ["cargo", "test", "-p", "bank", "--tests"]
        plain = {**VARIABLES, "CARGO_TARGET_DIR": str(CACHE / "plain")}
        seconds([*ours, "overdraws"], folder, VARIABLES)
        seconds([*theirs, "overdraws"], folder, plain)

        print("| Tests | Calls in each | `cargo test`, s | `test`, s | Ratio | Recording, MB | Peak memory, MB |")
        print("|--:|--:|--:|--:|--:|--:|--:|")
        for shape, (tests, calls) in SHAPES.items():
            before = seconds([*theirs, f"bench_{shape}"], folder, plain)
            after = seconds([*ours, f"bench_{shape}"], folder, VARIABLES)
            recording = folder / "target/cost-tests/recording"
            size = sum(path.stat().st_size for path in recording.iterdir())
            replay = [
                "python3",
                "-c",
                PEAK,
                PROFILER,
                "test",
                "--recording",
                recording,
                "--quiet",
                "--output=costs.json",
            ]
            peak = int(subprocess.run(replay, cwd=folder, capture_output=True, text=True, check=True).stdout)
            print(
                f"| {tests} | {calls:,} | {before:.1f} | {after:.1f} | {after / before:.2f} | {size / 1e6:.1f} "
                f"| {peak / 1024:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
