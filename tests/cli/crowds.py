"""Inputs of any size, for the tests and the benchmark of commands with many calls. Each fills a new folder."""

import json
import pathlib
import random
import shutil
import struct

FIXTURES = pathlib.Path(__file__).resolve().parents[2] / "fixtures"
DEPLOYED, TWIN = FIXTURES / "deployed/dummy_contract.wasm", FIXTURES / "wasm/dummy_contract.wasm"
FUNCTION, ARGUMENTS = "memory_heavy_loop", ["--iterations", "200"]


def renamed(journal: bytes, prefix: str) -> bytes:
    """Its first record has a version, a package, a program and the test's name. The prefix is four bytes long."""
    at = 16
    for _ in range(2):
        at += 4 + (struct.unpack_from(">I", journal, at)[0] + 3) // 4 * 4
    grown = bytearray(journal[: at + 4] + prefix.encode() + journal[at + 4 :])
    for length in 8, at:
        struct.pack_into(">I", grown, length, struct.unpack_from(">I", grown, length)[0] + 4)
    return bytes(grown)


def recording(folder: pathlib.Path, copies: int, original: pathlib.Path = FIXTURES / "recording") -> pathlib.Path:
    """A recording with each test that many times, under other names."""
    shutil.copytree(original, folder, ignore=shutil.ignore_patterns("*.journal"))
    for path in original.glob("*.journal"):
        for copy in range(copies):
            (folder / f"{copy}-{path.name}").write_bytes(renamed(path.read_bytes(), f"{copy:04x}"))
    return folder


def build(folder: pathlib.Path) -> None:
    (folder / "target/wasm32v1-none/release").mkdir(parents=True)
    shutil.copy(TWIN, folder / "target/wasm32v1-none/release/dummy.wasm")


def budget_report(folder: pathlib.Path, count: int) -> pathlib.Path:
    """That many packages have a function over its budget. One build stands for them all, and is known by its size."""
    build(folder)
    (folder / "budget.toml").write_text(f"[functions.{FUNCTION}]\nargs = {json.dumps(ARGUMENTS)}")
    figures = {"CPU Instructions": (900_000, False), "WASM Bytes": (TWIN.stat().st_size, True)}
    rows = [
        {"package": f"p{index}", "function": FUNCTION, "metric": metric, "value": value, "limit": 1, "pass": passed}
        for index in range(count)
        for metric, (value, passed) in figures.items()
    ]
    (folder / "report").write_text(json.dumps(rows))
    return folder / "report"


def test_run(folder: pathlib.Path, case: pathlib.Path, tests: int, calls: int = 1) -> pathlib.Path:
    """That many tests failed a budget macro, and each saved the case that many times."""
    build(folder)
    for test in range(tests):
        call = {"schema": 1, "package": "dummy", "test": f"t{test}", "function": FUNCTION, "code": {}}
        for number in range(calls):
            saved = folder / f"target/cost-calls/dummy/lib.t{test}/{number}"
            saved.mkdir(parents=True)
            (saved / "call.json").write_text(json.dumps(call))
            (saved / "tx.xdr").symlink_to(case / "tx.b64")
            (saved / "state.json").symlink_to(case / "state.json.gz")
    failure = "thread 't{}' panicked at src/cost.rs:9:1:\nCPU instruction cost 480000 exceeded limit 400000\n"
    (folder / "report").write_text("".join(map(failure.format, range(tests))))
    return folder / "report"


def twins(folder: pathlib.Path, count: int) -> pathlib.Path:
    """The fixtures' debug builds, over and over, and last the twin of DEPLOYED."""
    folder.mkdir()
    others = [path.read_bytes() for path in sorted(FIXTURES.glob("wasm/*.wasm")) if path != TWIN]
    for index in range(count - 1):
        (folder / f"{index}.wasm").write_bytes(others[index % len(others)])
    shutil.copy(TWIN, folder / "twin.wasm")
    return folder


def folded(folder: pathlib.Path, stacks: int, functions: int) -> list[pathlib.Path]:
    """Two files with the same stacks, of 3 to 12 frames, and other counts. Each function is the top of as many."""
    folder.mkdir()
    names = [f"contract::module_{index % 97}::function_{index}" for index in range(functions)]
    dice = random.Random(1)
    lines = [["root", *dice.choices(names, k=dice.randint(1, 10)), names[index % functions]] for index in range(stacks)]
    paths = [folder / "before.folded", folder / "after.folded"]
    for path in paths:
        path.write_text("".join(f"{';'.join(line)} {dice.randint(1, 100_000)}\n" for line in lines))
    return paths
