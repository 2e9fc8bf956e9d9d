"""The GitHub Action: runs `test`, `check` or `explain`, and makes a job summary, annotations and flame graphs.

Inputs come in the environment, and no shell is run. Names and messages from a contract reach the log only while
workflow commands are stopped, or escaped inside one.
"""

from __future__ import annotations

import argparse
import collections
import json
import os
import pathlib
import secrets
import shlex
import subprocess
import sys
import tempfile
from typing import Any, NamedTuple

MOST_ANNOTATIONS = 10  # of each level: GitHub drops the rest of a step's
ANNOTATION_LIMIT = 4096  # GitHub cuts off the end of a longer message
LINES_PER_CALL = 3
SLIGHT = 100  # a line that grew this many times less than another of its step gets no annotation
SUMMARY_LIMIT = 1_000_000  # GitHub refuses a summary of more than 1 MiB
BAD_INPUT = 2

Json = dict[str, Any]


class Note(NamedTuple):
    title: str
    message: str
    file: str | None = None
    line: int | None = None


def given(name: str) -> str:
    return os.environ.get(f"INPUT_{name}", "").strip()


def append(variable: str, content: bytes) -> None:
    with open(os.environ[variable], "ab") as file:
        file.write(content)


def escaped(text: str, more: str = "") -> str:
    return "".join(f"%{ord(character):02X}" if character in "%\r\n" + more else character for character in text)


def fitted(notes: list[Note], room: int) -> list[Note]:
    """Where there are too many, the last one that fits lists those that do not."""
    if len(notes) <= room:
        return notes
    rest = notes[room - 1 :]
    return [*notes[: room - 1], Note(f"{len(rest)} more", "\n".join(f"{n.title}: {n.message}" for n in rest))]


def annotate(level: str, notes: list[Note]) -> None:
    for title, message, file, line in fitted(notes, MOST_ANNOTATIONS):
        properties = {"title": title}
        if file and line:
            properties |= {"file": os.path.relpath(file, os.environ["GITHUB_WORKSPACE"]), "line": str(line)}
        listed = ",".join(f"{name}={escaped(value, ':,')}" for name, value in properties.items())
        print(f"::{level} {listed}::{escaped(message)}", flush=True)


def run(*command: str | pathlib.Path) -> subprocess.CompletedProcess[str]:
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        done = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace", check=False)
        print(done.stderr, flush=True)
    finally:
        print(f"::{token}::", flush=True)
    return done


def remarks(calls: list[Json], verdict: str) -> list[Note]:
    """On calls that tests made. Those that a loop repeated get one."""
    notes = (
        Note(f"{c['contract']}::{c['function']} {verdict}", c["reason"], c.get("file"), c.get("line")) for c in calls
    )
    return list(dict.fromkeys(notes))


def faults(report: Json) -> list[Note]:
    """A line that grew in several steps gets one annotation. A step that no line explains gets one of its own."""
    growth: collections.Counter[tuple[str, int]] = collections.Counter()
    messages = collections.defaultdict(list)
    others = (
        [] if report.get("tests_passed", True) else [Note("Some tests failed", "This step's log has their output.")]
    )
    others += remarks(report.get("bugs", []), "would fail on the network")
    for step in report.get("steps") or []:
        if not step["message"]:  # only a step that fails has one
            continue
        metric = step["metric"]
        rises = [(line, line["after"][metric] - line["before"][metric]) for line in step["lines"]]
        rises = [(line, rise) for line, rise in rises if rise > 0 and rise >= rises[0][1] // SLIGHT]
        for line, rise in rises:
            place = line["file"], line["line"]
            growth[place] += rise
            messages[place].append(f"{step['name']}: {metric} grew by {rise:,} here, to {line['after'][metric]:,}")
        if not rises or step["status"] != "regressed":
            others.append(Note(f"Step {step['name']}", step["message"], report.get("scenario"), step.get("line")))
    lines = [Note("This line costs more", "\n".join(messages[place]), *place) for place, _ in growth.most_common()]

    # Each kind is sure of half of the room, and may have what the other leaves.
    others = fitted(others, max(MOST_ANNOTATIONS // 2, MOST_ANNOTATIONS - len(lines)))
    return lines[: MOST_ANNOTATIONS - len(others)] + others


def assumptions(report: Json) -> list[Note]:
    """One for each, however many steps rest on it."""
    steps = collections.defaultdict(list)
    for step in report.get("steps") or []:
        for assumption in step.get("assumptions", []):
            steps[assumption].append(step["name"])
    return [Note("Assumed", f"{text}\nIn: {', '.join(names)}") for text, names in steps.items()]


def dearest_lines(report: Json) -> list[Note]:
    notes = []
    for call in report["calls"]:
        metric, profile = call["metric"], call["profile"]
        lines = sorted(profile["lines"] if profile else [], key=lambda line: -line["self"][metric])
        for line in lines[:LINES_PER_CALL]:
            if cost := line["self"][metric]:
                message = f"This line has {cost:,} of its {profile['totals'][metric]:,} {metric}"
                notes.append(Note(f"{call['name']} is over budget", message, line["file"], line["line"]))
    return notes


def without_options_of_check(arguments: list[str]) -> list[str]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in ("--tolerance", "--baseline", "--hold", "--update", "--format"):
        parser.add_argument(name, action="store_true" if name == "--update" else "store")
    return parser.parse_known_args(arguments)[1]


def twin_arguments() -> list[str] | None:
    """None where no twins are wanted."""
    twins = given("TWINS")
    if twins.lower() in ("", "false"):
        return None
    if twins.lower() == "true":
        return []
    if not twins.startswith("-"):
        raise ValueError("`twins` is true, false, or the options of your build, such as --features mainnet")
    return shlex.split(twins)


def profile(profiler: str, command: str, reports: pathlib.Path) -> subprocess.CompletedProcess[str]:
    def outputs(*names: str) -> list[str]:
        return [f"--output={reports / name}" for name in names]

    if command not in ("test", "check", "explain") or (command == "test") == bool(given("FILE")):
        raise ValueError("`command` is test with no `file`, check with a scenario, or explain with a report")
    arguments, operand, twins = shlex.split(given("ARGUMENTS")), ["--", given("FILE")], twin_arguments()
    tables, graphs = outputs("summary.md", "report.json"), outputs("flame.svg", "profile.html")
    gate = [f"--{name.lower()}={given(name)}" for name in ("TOLERANCE", "BASELINE") if given(name)]
    if command == "test":  # It builds its own twins. The arguments come last, since they may have a --.
        return run(profiler, command, *gate, *tables, *graphs, *outputs("junit.xml"), *(twins or []), *arguments)
    if twins is not None and (built := run(profiler, "build", *twins)).returncode:
        return built
    if command == "explain":
        return run(profiler, command, *arguments, *tables, *graphs, *operand)
    checked = run(profiler, command, *arguments, *gate, *tables, *outputs("junit.xml"), *operand)
    if checked.returncode != BAD_INPUT:
        run(profiler, "run", "--quiet", *without_options_of_check(arguments), *graphs, *operand)
    return checked


def main() -> int:
    temporary = pathlib.Path(os.environ["RUNNER_TEMP"])
    profiler = given("PROFILER") or str(temporary / "soroban-cost-profiler/soroban-cost-profiler")
    profiler = os.path.abspath(profiler) if os.sep in profiler else profiler
    command = given("COMMAND") or ("check" if given("FILE") else "test")
    reports = pathlib.Path(tempfile.mkdtemp(prefix="soroban-costs-", dir=temporary))
    try:
        os.chdir(given("WORKING_DIRECTORY") or ".")
        done = profile(profiler, command, reports)
        status, complaint = done.returncode, done.stderr.strip()[-ANNOTATION_LIMIT:]
    except (OSError, ValueError) as error:
        status, complaint = BAD_INPUT, str(error)
    append("GITHUB_OUTPUT", f"status={status}\nreports={reports}\n".encode())
    if command == "explain" and status == 1:  # A call that fails is what it was asked about.
        status = 0

    errors = [] if status in (0, 1, 3) else [Note("The profiler could not do its job", complaint)]
    if (reports / "report.json").exists():
        summary = (reports / "summary.md").read_bytes()
        append("GITHUB_STEP_SUMMARY", summary[: summary.rfind(b"\n", 0, SUMMARY_LIMIT) + 1])
        report = json.loads((reports / "report.json").read_bytes())
        unpriced = remarks(report.get("unpriced", []), "has no price")
        annotate("warning", dearest_lines(report) if command == "explain" else unpriced)
        annotate("notice", assumptions(report))
        errors += faults(report) if status else []
    if status:
        annotate("error", errors or [Note(f"`{command}` failed", "The job's summary and this step's log say why.")])
    return status


if __name__ == "__main__":
    sys.exit(main())
