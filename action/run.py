"""The GitHub Action: runs `check` or `explain`, and makes a job summary, annotations and flame graphs of the result.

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
from typing import Any

MOST_ANNOTATIONS = 10  # GitHub shows no more for a step
LINES_PER_CALL = 3
SLIGHT = 100  # a line that grew this many times less than another of its step gets no annotation
SUMMARY_LIMIT = 1_000_000  # GitHub refuses a summary of more than 1 MiB
FAILING = ("failed", "over_limit", "regressed")
BAD_INPUT = 2

Json = dict[str, Any]


def given(name: str) -> str:
    return os.environ.get(f"INPUT_{name}", "").strip()


def append(variable: str, content: bytes) -> None:
    with open(os.environ[variable], "ab") as file:
        file.write(content)


def escaped(text: str, more: str = "") -> str:
    return "".join(f"%{ord(character):02X}" if character in "%\r\n" + more else character for character in text)


def annotate(level: str, title: str, message: str, file: str | None = None, line: int | None = None) -> None:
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


def annotate_check(report: Json) -> None:
    """A line that grew in several steps gets one annotation. A step that no line explains gets one of its own."""
    growth: collections.Counter[tuple[str, int]] = collections.Counter()
    messages = collections.defaultdict(list)
    for step in report["steps"]:
        if step["status"] not in FAILING:
            continue
        metric = step["metric"]
        rises = [(line, line["after"][metric] - line["before"][metric]) for line in step["lines"]]
        rises = [(line, rise) for line, rise in rises if rise > 0 and rise >= rises[0][1] // SLIGHT]
        for line, rise in rises:
            place = line["file"], line["line"]
            growth[place] += rise
            messages[place].append(f"{step['name']}: {metric} grew by {rise:,} here, to {line['after'][metric]:,}")
        if not rises or step["status"] != "regressed":
            annotate("error", f"Step {step['name']}", step["message"], report["scenario"], step["line"])
    for place, _ in growth.most_common(MOST_ANNOTATIONS):
        annotate("error", "This line costs more", "\n".join(messages[place]), *place)


def annotate_explanations(report: Json) -> None:
    for call in report["calls"]:
        metric, profile = call["metric"], call["profile"]
        lines = sorted(profile["lines"] if profile else [], key=lambda line: -line["self"][metric])
        for line in lines[:LINES_PER_CALL]:
            if cost := line["self"][metric]:
                message = f"This line has {cost:,} of its {profile['totals'][metric]:,} {metric}"
                annotate("warning", f"{call['name']} is over budget", message, line["file"], line["line"])


def without_options_of_check(arguments: list[str]) -> list[str]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in ("--tolerance", "--baseline", "--update", "--format"):
        parser.add_argument(name, action="store_true" if name == "--update" else "store")
    return parser.parse_known_args(arguments)[1]


def profile(profiler: str, reports: pathlib.Path) -> subprocess.CompletedProcess[str]:
    command, arguments, operand = given("COMMAND"), shlex.split(given("ARGUMENTS")), ["--", given("FILE")]
    if command not in ("check", "explain") or not given("FILE"):
        raise ValueError("`command` is check or explain, and `file` is its scenario or its report")
    if given("TWINS").lower() == "true" and (built := run(profiler, "build")).returncode:
        return built
    outputs = [f"--output={reports / name}" for name in ("summary.md", "report.json")]
    graphs = [f"--output={reports / name}" for name in ("flame.svg", "profile.html")]
    if command == "explain":
        return run(profiler, command, *arguments, *outputs, *graphs, *operand)
    options = [f"--{name.lower()}={given(name)}" for name in ("TOLERANCE", "BASELINE") if given(name)]
    checked = run(profiler, command, *arguments, *options, *outputs, f"--output={reports / 'junit.xml'}", *operand)
    if checked.returncode != BAD_INPUT:
        run(profiler, "run", "--quiet", *without_options_of_check(arguments), *graphs, *operand)
    return checked


def main() -> int:
    temporary = pathlib.Path(os.environ["RUNNER_TEMP"])
    profiler = given("PROFILER") or str(temporary / "soroban-cost-profiler/soroban-cost-profiler")
    profiler = os.path.abspath(profiler) if os.sep in profiler else profiler
    reports = pathlib.Path(tempfile.mkdtemp(prefix="soroban-costs-", dir=temporary))
    try:
        os.chdir(given("WORKING_DIRECTORY") or ".")
        done = profile(profiler, reports)
        status, complaint = done.returncode, done.stderr
    except (OSError, ValueError) as error:
        status, complaint = BAD_INPUT, str(error)
    append("GITHUB_OUTPUT", f"status={status}\nreports={reports}\n".encode())

    is_check = given("COMMAND") == "check"
    if (reports / "report.json").exists():
        summary = (reports / "summary.md").read_bytes()
        append("GITHUB_STEP_SUMMARY", summary[: summary.rfind(b"\n", 0, SUMMARY_LIMIT) + 1])
        report = json.loads((reports / "report.json").read_bytes())
        (annotate_check if is_check else annotate_explanations)(report)
    if status not in (0, 1, 3):
        annotate("error", "The profiler could not do its job", complaint.strip())
    return 0 if status == 1 and not is_check else status


if __name__ == "__main__":
    sys.exit(main())
