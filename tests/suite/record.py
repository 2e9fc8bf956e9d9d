#!/usr/bin/env python3
"""Writes fixtures/recording anew from ./workspace, for the tests and the manual, which have no Rust.

Usage: PYTHONPATH=tests/cli tests/suite/record.py
It is committed, so it holds no path of this machine, and names its source from the repository's top.
"""

import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile

from support import PROFILER, ROOT
from test_cargo import VARIABLES, make_workspace


def rustc(*arguments: str) -> str:
    return subprocess.run(["rustc", *arguments], capture_output=True, text=True, check=True).stdout.strip()


def remapping(workspace: pathlib.Path) -> str:
    commit = re.search(r"commit-hash: (\w+)", rustc("-vV"))[1]
    places = {
        workspace: "tests/suite/workspace",
        f"{rustc('--print=sysroot')}/lib/rustlib/src/rust": f"/rustc/{commit}",
    }
    for registry in pathlib.Path(os.environ.get("CARGO_HOME", pathlib.Path.home() / ".cargo")).glob("registry/src/*"):
        places[registry] = "/cargo/registry/src/index-0000000000000000"
    return " ".join(f"--remap-path-prefix={old}={new}" for old, new in places.items())


def main() -> None:
    recording = ROOT / "fixtures/recording"
    with tempfile.TemporaryDirectory() as scratch:
        workspace = pathlib.Path(scratch).resolve() / "town"
        make_workspace(workspace, "newest")
        variables = {**VARIABLES, "CARGO_TARGET_WASM32V1_NONE_RUSTFLAGS": remapping(workspace)}
        subprocess.run([PROFILER, "test"], cwd=workspace, env=variables, check=True)

        made = workspace / "target/cost-tests/recording"
        shutil.rmtree(recording, ignore_errors=True)
        recording.mkdir()
        for number, journal in enumerate(sorted(made.glob("*.journal"), key=pathlib.Path.read_bytes), 1):
            shutil.copy(journal, recording / f"{number}.journal")
        index = json.loads((made / "recording.json").read_text())
        for contract in index["contracts"]:
            contract["code"] = pathlib.Path(shutil.copy(contract["code"], recording)).name
        (recording / "recording.json").write_text(json.dumps(index, indent=2) + "\n")
    for path in recording.iterdir():
        assert not re.search(f"{scratch}|{pathlib.Path.home()}/\\.".encode(), path.read_bytes()), path


if __name__ == "__main__":
    main()
