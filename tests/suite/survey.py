#!/usr/bin/env python3
"""Prices recordings of `test`, has the real host run each complete call, and prints the counts.

Usage: ORACLE=$(tests/oracle/build) PYTHONPATH=tests/cli tests/suite/survey.py RECORDING...
"""

import collections
import json
import os
import pathlib
import subprocess
import sys
import tempfile

from support import PROFILER


def agrees(call: dict, case: pathlib.Path) -> bool:
    """On whether it succeeds, on its CPU, and on the sum of its memory."""
    answer = json.loads(subprocess.run([os.environ["ORACLE"], "answer", case], capture_output=True, check=True).stdout)
    memory = sum(charge["mem"] for charge in answer["cost_types"].values())
    return (answer["ok"], answer["cpu"], memory) == (call["ok"], call["totals"]["cpu"], call["totals"]["memory"])


def survey(recording: object) -> collections.Counter:
    with tempfile.TemporaryDirectory() as cases:
        command = [PROFILER, "test", "--recording", recording, "--save-case", cases, "--format=json", "--output=-"]
        report = json.loads(subprocess.run(command, cwd=cases, capture_output=True, check=False).stdout)
        counts = collections.Counter(f"not priced: {call['reason']}" for call in report["unpriced"])
        for call in report["calls"]:
            if not call["complete"]:
                counts["lower bounds"] += 1
            elif agrees(call, pathlib.Path(cases, call["id"])):
                counts["complete, and the real host agrees"] += 1
            else:
                counts[f"DISAGREES: {call['id']}"] += 1
    return counts


def main() -> None:
    counts = sum((survey(pathlib.Path(recording).resolve()) for recording in sys.argv[1:]), collections.Counter())
    for name, count in [("calls", counts.total()), *counts.most_common()]:
        print(f"{count:7,}  {name}")
    sys.exit(any(name.startswith("DISAGREES") for name in counts))


if __name__ == "__main__":
    main()
