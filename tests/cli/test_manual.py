"""Runs the ```console blocks of the README and the manual.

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

from support import PROFILER, ROOT, ProfilerTest

BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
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


class ManualTest(ProfilerTest):
    def check_example(self, example, folder):
        environment = {**os.environ, "PATH": f"{folder / 'build'}:{os.environ['PATH']}", "STELLAR_CONFIG_HOME": "none"}
        run = subprocess.run(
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
        self.assertTrue(matches(example.output, run.stdout), f"`{example.command}` printed:\n{run.stdout}")
        self.assertEqual(run.returncode, example.status, run.stdout)

    def check_page(self, page):
        folder = self.folder / page.name
        shutil.copytree(ROOT / "fixtures", folder / "fixtures", ignore=shutil.ignore_patterns("target"))
        (folder / "build").mkdir()
        (folder / "build/soroban-cost-profiler").symlink_to(PROFILER)
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            info, body = block.groups()
            if saved := re.search(r"\bfile=(\S+)", info):
                (folder / saved[1]).write_text(body, encoding="utf-8")
            elif info == "console":
                self.assertTrue(body.startswith("$ "), f"{page.name}: a console block starts with a command")
                for example in examples_in(body, text.count("\n", 0, block.start(2)) + 1):
                    with self.subTest(f"{page.name}:{example.line}"):
                        self.check_example(example, folder)

    def test_examples_print_what_the_manual_shows(self):
        for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]):
            self.check_page(page)

    def test_only_dots_stand_for_other_output(self):
        self.assertTrue(matches("a\n...\nd ... f\n", "a\nb\nc\nd e f\n"))
        self.assertTrue(matches("a\n...\n", "a\n"))
        self.assertFalse(matches("a\n", "a\nb\n"))
        self.assertFalse(matches("a...c\n", "a\nc\n"))
        self.assertFalse(matches("", "a\n"))
