"""Reads and runs the ```console blocks of the README and the manual.

In a block, a line that starts with `$ ` is a shell command, which a final backslash continues. The lines after it are
what it prints on stdout and stderr together. A line of `...` stands for any lines, and `...` inside a line for any
text. A command must exit with 0 unless the next one is `echo $?`.

The commands of one page run in one scratch folder, which has the repository's `fixtures`, and the profiler both on the
PATH and in `build`. A block whose info string is `LANGUAGE file=NAME` is first saved there as NAME.
"""

import dataclasses
import os
import re
import shutil
import subprocess

from support import PROFILER, ROOT

BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
SHOW_STATUS = "echo $?"


@dataclasses.dataclass
class Example:
    line: int
    command: str
    output: str
    status: int = 0


def examples_in(block, first_line):
    examples = []
    for match in COMMAND.finditer(block):
        command, output = match.groups()
        if command == SHOW_STATUS:
            examples[-1].status = int(output)
        else:
            examples.append(Example(first_line + block.count("\n", 0, match.start()), command, output))
    return examples


def matches(expected, printed):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.rstrip().split("..."))) + r"\n"
        for line in expected.splitlines()
    )
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in printed.splitlines())) is not None


def run_example(example, folder):
    environment = {**os.environ, "PATH": f"{folder / 'build'}:{os.environ['PATH']}", "STELLAR_CONFIG_HOME": "none"}
    return subprocess.run(
        ["bash", "-c", example.command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
        check=False,
    )


def run_page(page, folder):
    """Yields each example of the page with its run. The folder must be new."""
    shutil.copytree(ROOT / "fixtures", folder / "fixtures", ignore=shutil.ignore_patterns("target"))
    (folder / "build").mkdir()
    (folder / "build/soroban-cost-profiler").symlink_to(PROFILER)
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        info, body = block.groups()
        if saved := re.search(r"\bfile=(\S+)", info):
            (folder / saved[1]).write_text(body, encoding="utf-8")
        elif info == "console":
            assert body.startswith("$ "), f"{page.name}: a console block starts with a command"
            for example in examples_in(body, text.count("\n", 0, block.start(2)) + 1):
                yield example, run_example(example, folder)


def loosened(text):
    """A pattern for the text with any figures, gauges and spacing."""
    parts = re.split(r"(\s*[<+-]?\d(?:[\d,.]*\d)?|\s+#[#.]{9}|\s+)", text)
    return "".join(
        re.escape(part) if i % 2 == 0 else r" *[<+-]?\d(?:[\d,.]*\d)?" if part[-1].isdigit() else r"[ #.]+?"
        for i, part in enumerate(parts)
    )


def refreshed(expected, printed):
    """The expected text with today's figures, or None if more than its figures has changed."""
    pattern, template = "", ""
    for line in expected.splitlines():
        if line.strip() == "...":
            pattern, template = pattern + r"(?:.*\n)*?", template + line + "\n"
            continue
        pieces = re.sub(r" [#.]{10} ", " ########## ", line).split("...")
        pattern += ".*?".join(f"({loosened(piece)})" for piece in pieces) + r"\n"
        template += "...".join("{}" for _ in pieces) + "\n"
    found = re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in printed.splitlines()))
    return found and template.format(*found.groups())
