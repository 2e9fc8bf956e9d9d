#!/usr/bin/env python3
"""Profiles a call on snapshots of 100 MB, and prints the time and the memory. Fails past four times a file's size."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile

PROFILER = pathlib.Path(__file__).resolve().parents[2] / "build/soroban-cost-profiler"
SIZE = 100_000_000
RUNS = 3
CALL = ["--quiet", "--id", "native", "--", "decimals"]


def small_entry(contract, number):
    """Small entries are the costly case, as a snapshot's cost is by the entry."""
    key = {"vec": [{"symbol": "Shares"}, {"u64": str(number)}]}
    data = {"ext": "v0", "contract": contract, "key": key, "durability": "persistent", "val": {"i128": str(number)}}
    return {"entry": {"last_modified_ledger_seq": 1, "data": {"contract_data": data}, "ext": "v0"}, "live_until": 2**21}


def write_large(path, **style):
    subprocess.run([PROFILER, "--state-out", path, *CALL], check=True)
    snapshot = json.loads(path.read_text())
    (instance,) = snapshot["ledger_entries"]
    template = json.dumps(small_entry(instance["entry"]["data"]["contract_data"]["contract"], "@"), **style) + ","
    start, bracket, rest = json.dumps(snapshot, **style).partition("[")
    count = 0
    with path.open("w") as file:
        size = file.write(start + bracket)
        while size < SIZE:
            size += file.write(template.replace("@", str(count)))
            count += 1
        file.write(rest)
    return count


def measure(path):
    """The processor's seconds, and the peak of resident memory in bytes."""
    process = subprocess.Popen([PROFILER, "--state", path, *CALL])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"the profiler failed on {path.name}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name, style in {"indented": {"indent": 2}, "compact": {"separators": (",", ":")}}.items():
            path = pathlib.Path(folder, "large.json")
            count = write_large(path, **style)
            seconds, memory = min(measure(path) for _ in range(RUNS))
            print(f"{name}: {count:,} entries, {seconds:.2f} s, {memory / 1e6:.0f} MB")
            if memory >= 4 * SIZE:
                sys.exit("that is four times the file's size, or more")


if __name__ == "__main__":
    main()
