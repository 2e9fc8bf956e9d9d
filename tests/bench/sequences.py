#!/usr/bin/env python3
"""Usage: tests/bench/sequences.py BUILD_FOLDER [CASE...] > new.def

Chooses the sequences that save most dispatches in the benchmark's cases, and in any more that are named. Each case
weighs the same, and a stretch of code weighs the square root of its count, so that what is common to many loops wins
over what one hot loop happens to do.
"""

import collections
import itertools
import pathlib
import re
import subprocess
import sys
import tempfile

import inputs

BEST, LIKELY_PAIRS, MORE = 120, 150, 450
AT_A_TIME, LONGEST = 10, 4
LEAVES = re.compile(r"DO\(PLAIN, (JUMP|TAKE|TABLE|CALL|RETURN|UNREACHABLE|BULK)")
HEADER = """\
/* sequences.def: runs of instructions that are common in Rust contracts, and so share one dispatch, which costs more
 * than most instructions do. Any list gives the same results. tests/bench/sequences.py wrote this one.
 *
 * The second part gains less than the first, and Clang takes time in the square of their number to compile them.
 * Sanitizers are slow to compile too. So both get only the first part, and tests/vm/sequences.c runs the whole list
 * under sanitizers. */"""

Ops = tuple[str, ...]


def read_stretches(program: pathlib.Path, case: pathlib.Path) -> dict[Ops, int]:
    lines = subprocess.check_output([program, case, "1"], text=True).splitlines()[1:]
    return {tuple(re.findall(r"DO\(.*?\)", line)): int(line.split()[0]) for line in lines}


def cover(ops: Ops, chosen: set[Ops]) -> list[Ops]:
    """The fewest pieces that make up a stretch, as fuse.c finds them."""
    best: list[list[Ops]] = [[] for _ in range(len(ops) + 1)]
    for start in reversed(range(len(ops))):
        pieces = (ops[start : start + length] for length in range(LONGEST, 0, -1))
        fitting = (piece for piece in pieces if len(piece) == 1 or piece in chosen)
        best[start] = min(([piece, *best[start + len(piece)]] for piece in fitting), key=len)
    return best[0]


def likely_pairs(weights: dict[Ops, float]) -> set[Ops]:
    """Pairs of common instructions, seen together or not: code that is unlike the cases depends on these."""
    shares: dict[str, float] = collections.defaultdict(float)
    for ops, weight in weights.items():
        for op in ops:
            shares[op] += weight
    pairs = [(first, second) for first in shares for second in shares if not LEAVES.match(first)]
    return set(sorted(pairs, key=lambda pair: -shares[pair[0]] * shares[pair[1]])[:LIKELY_PAIRS])


def weigh(cases: list[dict[Ops, int]]) -> dict[Ops, float]:
    weights: dict[Ops, float] = collections.defaultdict(float)
    for stretches in cases:
        total = sum(count**0.5 * len(ops) for ops, count in stretches.items())
        for ops, count in stretches.items():
            weights[ops] += count**0.5 / total
    return weights


def extend(chosen: set[Ops], weights: dict[Ops, float], count: int) -> set[Ops]:
    for _ in range(count // AT_A_TIME):
        savings: dict[Ops, float] = collections.defaultdict(float)
        for ops, weight in weights.items():
            pieces = cover(ops, chosen)
            for first, second in itertools.pairwise(pieces):
                if len(first + second) <= LONGEST and not LEAVES.match(first[-1]):
                    savings[first + second] += weight
        chosen = chosen.union(sorted(savings, key=savings.__getitem__)[-AT_A_TIME:])
    return chosen


def rows(sequences: set[Ops]) -> str:
    return "\n".join(f"SEQUENCE({' '.join(sequence)})" for sequence in sorted(sequences))


def main(build: pathlib.Path, *cases: pathlib.Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        inputs.save_cases(build / "soroban-cost-profiler", folder)
        own = [*sorted(folder.glob("kernels/*")), folder / "vault/borrow", folder / "accounts/passkey"]
        own += [folder / case for case in inputs.textbook(inputs.SEEN).split()]
        weights = weigh([read_stretches(build / "bench-stretches", case) for case in (*own, *cases)])
    best = extend(set(), weights, BEST)
    rest = extend(best | likely_pairs(weights), weights, MORE) - best
    print(
        HEADER,
        rows(best),
        "#if defined(ALL_SEQUENCES) || (!defined(__clang__) && !defined(SANITIZED))",
        rows(rest),
        "#endif",
        sep="\n",
    )


if __name__ == "__main__":
    main(*map(pathlib.Path, sys.argv[1:]))
