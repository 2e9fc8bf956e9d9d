"""The dummy contract with one line made dearer, and all that follows it moved down by ten lines.

Its build is committed. After a change to the contract, run this file to make it again, which needs Rust.
"""

import pathlib
import shutil
import subprocess
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
SOURCE = "fixtures/dummy-contract/src/lib.rs"
WASM = ROOT / "tests/stored/dearer.wasm"
BEFORE = "            numbers.push_back(i);\n"
AFTER = "            numbers.push_back(i + env.ledger().sequence());\n"
COMMENTS = "            // This only moves the code.\n" * 10


def source() -> str:
    return (ROOT / SOURCE).read_text(encoding="utf-8").replace(BEFORE, COMMENTS + AFTER)


def line() -> int:
    return source().splitlines(keepends=True).index(AFTER) + 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        shutil.copytree(ROOT / "fixtures", folder / "fixtures", ignore=shutil.ignore_patterns("deployed", "target"))
        (folder / SOURCE).write_text(source(), encoding="utf-8")
        subprocess.run([folder / "fixtures/build", "dummy-contract"], check=True)
        shutil.copyfile(folder / "fixtures/wasm/dummy_contract.wasm", WASM)
