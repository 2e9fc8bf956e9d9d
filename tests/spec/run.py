#!/usr/bin/env python3
"""Usage: run.py RUNNER FOLDER

Runs the WebAssembly spec tests in FOLDER on the interpreter. Needs wabt. out-of-scope.txt says what is left out."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Command = dict[str, Any]

# These keep integer tests of control flow in modules that also use floats.
SECOND_PASS = """address align block br br_if br_table call call_indirect endianness func global if left-to-right
    local_get local_set local_tee loop memory memory_trap return select unreachable unwind""".split()

AS_INTEGERS = [
    (r"f(32|64)\.const +[^ )\n]+", r"i\1.const 0"),
    (r"[if](32|64)\.(convert|trunc|reinterpret)_[if]\1(_[su])?", r"i\1.clz"),
    (r"[if]32\.(convert|trunc|demote)_[if]64(_[su])?", "i32.wrap_i64"),
    (r"[if]64\.(convert|trunc|promote)_[if]32(_[su])?", "i64.extend_i32_u"),
    (r"f(32|64)\.(neg|abs|sqrt|floor)", r"i\1.clz"),
    (r"f(32|64)\.(div|min|max|copysign)", r"i\1.add"),
    (r"f(32|64)\.([lg][te])", r"i\1.\2_s"),
    (r"([ (])f(32|64)\b", r"\1i\2"),
]

# The start of the spec's message for a trap, and the runner's names for it.
TRAPS = {
    "unreachable": ["unreachable"],
    "out of bounds memory": ["memory"],
    "out of bounds table": ["table"],
    "out of bounds": ["memory", "table"],
    "data segment does not fit": ["memory"],
    "elements segment does not fit": ["table"],
    "undefined": ["table"],
    "uninitialized": ["null"],
    "indirect call": ["signature"],
    "integer divide by zero": ["zero"],
    "integer overflow": ["overflow"],
    "call stack exhausted": ["stack"],
}


def read_out_of_scope() -> dict[tuple[str, str], list[range]]:
    left_out: dict[tuple[str, str], list[range]] = {}
    for line in Path(__file__).with_name("out-of-scope.txt").read_text().splitlines():
        if words := line.partition("#")[0].split():
            spans = [[int(end) for end in word.split("-")] for word in words[2:]] or [[0, sys.maxsize]]
            left_out.setdefault((words[0], words[1]), []).extend(range(ends[0], ends[-1] + 1) for ends in spans)
    return left_out


def convert(text: str, folder: Path, *flags: str) -> list[Command]:
    folder.mkdir()
    (folder / "test.wast").write_text(text, encoding="utf-8")
    subprocess.run(["wast2json", *flags, "test.wast"], cwd=folder, check=True)
    commands = json.loads((folder / "test.json").read_text(encoding="utf-8"))["commands"]
    return [c | {"path": folder / c["filename"]} if "filename" in c else c for c in commands]


def uses_floats(module: Path) -> bool:
    text = subprocess.run(["wasm2wat", "--no-check", "--no-debug-names", module], capture_output=True).stdout
    return re.search(rb"f32|f64", re.sub(rb'"(\\.|[^"\\])*"', b"", text)) is not None


def trap_answers(message: str) -> list[str]:
    return next((["trap " + name for name in names] for start, names in TRAPS.items() if message.startswith(start)), [])


def encode(name: str) -> str:
    return "x" + name.encode().hex()


class Script:
    """One file's commands, on one process of the runner."""

    def __init__(self, runner: str, title: str, counts: Counter[str]):
        self.process = subprocess.Popen([runner], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.title, self.counts = title, counts
        self.instances: dict[str | None, str | None] = {}  # by name; the newest under None. None if left out.

    def ask(self, request: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(request, file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def judge(self, command: Command, passed: bool, answer: str) -> None:
        self.counts[command["type"] if passed else "failed"] += 1
        if not passed:
            print(f"{self.title}:{command['line']}: {command['type']} {command.get('text', '')}: got '{answer}'")

    def define(self, command: Command, instance: str | None) -> None:
        self.instances[None] = self.instances[command.get("name")] = instance

    def load(self, command: Command) -> None:
        answer = self.ask(f"load {command['path']}")
        kind = command["type"]
        if kind in ("assert_invalid", "assert_malformed"):
            self.judge(command, answer.startswith("refused"), answer)
        elif uses_floats(command["path"]):
            self.judge(command | {"type": "refused for floats"}, answer.startswith("refused"), answer)
        elif kind == "module":
            self.judge(command, answer.startswith("ok"), answer)
        else:
            self.judge(command, answer in trap_answers(command["text"]), answer)
        if kind == "module":
            self.define(command, answer.split()[1] if answer.startswith("ok") else None)

    def act(self, command: Command) -> None:
        action = command["action"]
        if (instance := self.instances[action.get("module")]) is None:
            return
        arguments = [argument["value"] for argument in action.get("args", [])]
        answer = self.ask(" ".join([action["type"], instance, encode(action["field"]), *arguments]))
        if command["type"] == "action":
            self.judge(command, answer.startswith("ok"), answer)
        elif command["type"] == "assert_return":
            self.judge(command, answer.split() == ["ok", *(value["value"] for value in command["expected"])], answer)
        else:
            self.judge(command, answer in trap_answers(command["text"]), answer)

    def run(self, command: Command, in_scope: bool) -> None:
        linking = command["type"] == "assert_unlinkable" and not trap_answers(command["text"])
        if not in_scope or linking or command.get("module_type") == "text":
            if command["type"] == "module":
                self.define(command, None)
        elif "path" in command:
            self.load(command)
        elif "action" in command:
            self.act(command)
        elif (instance := self.instances[command.get("name")]) is not None:
            self.ask(f"register {instance} {encode(command['as'])}")

    def finish(self) -> None:
        self.process.communicate()
        self.judge({"type": "trace adds up", "line": "end"}, self.process.returncode == 0, "a failed exit")


def new_in_second_pass(original: Command) -> bool:
    """Whether the first pass could not run the command, and the rewrite keeps its meaning."""
    if original["type"] == "module":
        return uses_floats(original["path"])
    return "action" in original and not re.search(r"f32|f64", json.dumps(original))


def main(runner: str, folder: str) -> int:
    left_out = read_out_of_scope()
    counts: dict[str, Counter[str]] = {"first": Counter(), "second": Counter()}

    def run_pass(name: str, test: Path, commands: list[tuple[Command, bool]]) -> None:
        script = Script(runner, f"{name} pass: {test.name}", counts[name])
        for command, wanted in commands:
            script.run(command, wanted and not any(command["line"] in s for s in left_out.get((name, test.stem), [])))
        script.finish()

    for test in sorted(Path(folder).glob("*.wast")):
        with tempfile.TemporaryDirectory() as scratch:
            text = test.read_text(encoding="utf-8")
            first = convert(text, Path(scratch, "first"))
            run_pass("first", test, [(command, True) for command in first])
            if test.stem in SECOND_PASS:
                for pattern, replacement in AS_INTEGERS:
                    text = re.sub(pattern, replacement, text)
                second = convert(text, Path(scratch, "second"), "--no-check")
                run_pass("second", test, list(zip(second, map(new_in_second_pass, first), strict=True)))

    for name, count in counts.items():
        print(f"{name} pass: " + ", ".join(f"{number} {kind}" for kind, number in sorted(count.items())))
    return int(any(count["failed"] or not count["assert_return"] for count in counts.values()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
