#!/usr/bin/env python3
"""Usage: tests/modules/record.py ORACLE

Assembles modules.txt with wat2wasm, and writes each module and the real host's answers to answers.jsonl.
The profiler only builds the transactions.
"""

import json
import pathlib
import re
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "cli"))

from modules import ANSWERS, STAGES, gist  # noqa: E402
from support import PROFILER  # noqa: E402

META = "000000000000001e00000000"


def expand(fields: str) -> str:
    fields = re.sub(r"<(\d+) ([^>]*)>", lambda copies: " ".join([copies[2]] * int(copies[1])), fields)
    return re.sub(r"\(f\b(?!\w)(.*)\)", r'(func (export "f") (result i64) \1 (i64.const 2))', fields)


def assemble(fields: str) -> bytes:
    changes = dict(re.findall(r"@(\w+)=(\w*)", fields))
    text = f"(module {expand(fields.partition('@')[0])})"
    command = ["wat2wasm", "--enable-all", "--no-check", "--output=-", "-"]
    wasm = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
    meta = bytes.fromhex(changes.pop("meta", META))
    for old, new in changes.items():
        assert wasm.count(bytes.fromhex(old)) == 1, f"{old} is not in {wasm.hex()} once"
        wasm = wasm.replace(bytes.fromhex(old), bytes.fromhex(new))
    section = b"\x11contractenvmetav0" + meta
    return wasm + bytes([0, len(section)]) + section if meta else wasm


def judge(oracle: str, stage: str, wasm: bytes) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        command = [PROFILER, *STAGES[stage](wasm, pathlib.Path(folder)), "--save-case", folder]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        assert run.returncode in (0, 1), run.stderr
        return gist(json.loads(subprocess.check_output([oracle, "answer", folder])))


def main(oracle: str) -> None:
    text = re.sub(r"\n +", " ", (HERE / "modules.txt").read_text())
    lines = []
    for name, fields in re.findall(r"^([\w-]+):(.*)", text, re.MULTILINE):
        wasm = assemble(fields)
        stages = STAGES if '"f"' in expand(fields) else ["upload"]
        answers = {stage: judge(oracle, stage, wasm) for stage in stages}
        lines.append(json.dumps({"name": name, "answers": answers, "wasm": wasm.hex()}) + "\n")
    ANSWERS.write_text("".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
