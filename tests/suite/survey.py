#!/usr/bin/env python3
"""Prices recordings of `test`, has the real host judge each complete call, and prints the counts.

Usage: ORACLE=$(tests/oracle/build) PYTHONPATH=tests/cli tests/suite/survey.py RECORDING...
"""

import collections
import concurrent.futures
import json
import os
import pathlib
import subprocess
import sys
import tempfile

from support import PROFILER

BATCH = 500


def report_of(recording: str, *options: object) -> dict:
    command = [PROFILER, "test", "--recording", recording, "--format=json", "--output=-", *map(str, options)]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def judge(recording: str, calls: list[dict]) -> list[str]:
    """What the real host says of the batches of calls that it does not agree with."""
    with tempfile.TemporaryDirectory() as scratch:
        cases = [pathlib.Path(scratch, call["id"]) for call in calls]
        for call, case in zip(calls, cases):
            profile = report_of(recording, "--only", call["id"], "--save-case", case)
            assert profile["totals"] == call["totals"], call["id"]
            (case / "expected.json").write_text(json.dumps(profile))
        run = subprocess.run([os.environ["ORACLE"], "check", *cases], capture_output=True, text=True, check=False)
    return [run.stdout + run.stderr] if run.returncode else []


def disagreements(recording: str, calls: list[dict]) -> list[str]:
    batches = [calls[start : start + BATCH] for start in range(0, len(calls), BATCH)]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return [text for texts in pool.map(lambda batch: judge(recording, batch), batches) for text in texts]


def main() -> None:
    counts, faults = collections.Counter(), []
    for recording in sys.argv[1:]:
        report = report_of(recording)
        complete = [call for call in report["calls"] if call["complete"]]
        counts.update({"calls": len(report["calls"]) + len(report["unpriced"]), "complete": len(complete)})
        counts.update({"lower bounds": len(report["calls"]) - len(complete), "bugs": len(report["bugs"])})
        counts.update(f"not priced: {call['reason']}" for call in report["unpriced"])
        faults += disagreements(recording, complete)
    for name, count in counts.items():
        print(f"{count:7,}  {name}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
