#!/usr/bin/env python3
"""Times a transaction that spends the network's whole CPU limit on one host function for cryptography.

Usage: PROFILER=build/soroban-cost-profiler tests/bench/curves.py [PART-OF-A-NAME]
"""

import json
import pathlib
import resource
import subprocess
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "cli"))
from host_call import command_line, read_vectors
from support import PROFILER, ROOT
from test_crypto import poseidon_arguments

CPU_LIMIT = 400_000_000
# Double-and-add is at its slowest on this, which is below the order of both curves.
DENSE_SCALAR = hex(2**253 - 1)


def workloads() -> dict:
    """For each function, the first vector that it accepts, and then the shapes that make most work for their price."""
    found = {}
    for path in sorted((ROOT / "tests/vectors").glob("*.txt")):
        for _, function, arguments, result in read_vectors(path):
            if result not in ("InvalidInput", "UnexpectedSize"):
                found.setdefault(function, poseidon_arguments(*arguments) if "poseidon" in function else arguments)
    loads = {(function, ""): arguments for function, arguments in found.items()}
    loads["bn254_g1_is_on_curve", ""] = found["bn254_g1_add"][:1]
    for group in ("bls12_381_g1", "bls12_381_g2", "bn254_g1"):
        point = found[f"{group}_add"][0]
        loads[f"{group}_mul", ""] = [point, DENSE_SCALAR]
        loads[f"{group}_msm", ""] = [[point], [DENSE_SCALAR]]
        loads[f"{group}_msm", "x 100"] = [[point] * 100, [DENSE_SCALAR] * 100]
    for curve in ("bls12_381", "bn254"):
        function = f"{curve}_multi_pairing_check"
        loads[function, ""] = [points[:1] for points in found[function]]
        loads[function, "x 20"] = [points[:1] * 20 for points in found[function]]
        loads[f"{curve}_fr_add", ""] = loads[f"{curve}_fr_mul", ""] = [DENSE_SCALAR, DENSE_SCALAR]
        loads[f"{curve}_fr_pow", ""] = [DENSE_SCALAR, {"u64": str(2**64 - 1)}]
        loads[f"{curve}_fr_inv", ""] = [DENSE_SCALAR]
    return loads


def profile(*words) -> tuple[dict, float]:
    """The profile of a call that runs out of budget, and the seconds of user time that it took."""
    start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    run = subprocess.run([PROFILER, "--format=json", "--output=-", *words], capture_output=True, text=True, check=False)
    if run.returncode != 1 or json.loads(run.stdout)["error"]["type"] != "Budget":
        sys.exit(run.stderr or "the call did not run out of budget")
    return json.loads(run.stdout), resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start


def main() -> None:
    print(f"{'host function':<42}{'calls':>8}{'CPU':>12}{'--tx':>8}{'--fn':>8}")
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for (function, shape), arguments in sorted(workloads().items()):
            if not all(part in function for part in sys.argv[1:]):
                continue
            words = command_line(folder, function, arguments, endless=True)
            _, by_call = profile(f"--instruction-limit={CPU_LIMIT}", "--save-case", folder, *words)
            report, by_transaction = profile("--tx", folder / "tx.b64", "--state", folder / "state.json.gz")
            calls = report["host_functions"][0]["calls"]
            print(f"{function + ' ' + shape:<42}{calls:>8}{report['cpu']:>12}{by_transaction:>8.2f}{by_call:>8.2f}")


if __name__ == "__main__":
    main()
