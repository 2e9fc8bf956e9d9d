"""Usage: measure.py BUILD_FOLDER OPTIMISER SCENARIO DEBUG_BUILD...

Optimises the debug builds in one of the ways that truth.py names, plays the scenario, which finds them as
wasm/NAME.wasm, and prints for each how much of the CPU that ran, of all its instructions and of its host calls we put
on the line that wasm-opt's source map gives. Fails unless that is 98% of the CPU, 97% of the instructions and every
host call, in the code that did not run too, or if a twin is taken for stale.
"""

import collections
import dataclasses
import hashlib
import pathlib
import shutil
import subprocess
import sys
import tempfile

import judge
import truth

LEAST_ACCURACY, LEAST_OF_CODE, LEAST_COVERAGE = 0.98, 0.97, 0.85
FREE_OPCODES = {0x00, 0x01, 0x02, 0x03, 0x05, 0x0B}  # unreachable, nop, block, loop, else, end
HOST_FUNCTION = 2  # a kind of node in a trace


class Contract:
    def __init__(self, locate, flags, debug_build, folder):
        self.name = debug_build.name.split(".")[0]
        wasm, places = truth.optimise(debug_build.read_bytes(), flags)
        deployed = folder / "wasm" / f"{self.name}.wasm"
        deployed.write_bytes(wasm)
        shutil.copy(debug_build, folder / "twins")
        self.hash, self.size = hashlib.sha256(wasm).hexdigest(), len(wasm)
        self.verdicts = judge.verdicts(locate, deployed, debug_build, places)
        self.milliseconds = float(subprocess.check_output([locate, "time", deployed, debug_build]).split()[0])
        self.cpu, self.fuel, self.code, self.host_calls, self.call_sites = (judge.Score() for _ in range(5))
        imports = truth.import_count(wasm)
        code = [instruction for _, body in truth.functions(wasm) for instruction in body]
        sites = {offset for offset, opcode, immediates in code if opcode == judge.CALL and immediates[0] < imports}
        paid = {offset for offset, opcode, _ in code if opcode not in FREE_OPCODES}
        for (function, offset), verdict in self.verdicts.items():
            if offset in paid and function != judge.FIRST_VIEW:
                self.code.add(verdict)
            if offset in sites and function != judge.FIRST_VIEW:
                self.call_sites.add(verdict)

    def passes(self):
        return (
            min(self.cpu.accuracy(), self.fuel.accuracy()) >= LEAST_ACCURACY
            and self.code.accuracy() >= LEAST_OF_CODE
            and min(self.cpu.coverage(), self.host_calls.coverage()) >= LEAST_COVERAGE
            and self.host_calls.wrong + self.call_sites.wrong == 0
        )

    def row(self):
        calls = self.host_calls
        return (
            f"| {self.name} | {self.size:,} | {self.cpu.accuracy():.2%} | {self.fuel.accuracy():.2%} "
            f"| {self.code.accuracy():.2%} | {1 - self.cpu.coverage():.1%} "
            f"| {calls.right:,} of {calls.right + calls.wrong:,} "
            f"| {self.call_sites.right} of {self.call_sites.right + self.call_sites.wrong} | {self.milliseconds:.1f} |"
        )


@dataclasses.dataclass
class Node:
    contract: Contract | None = None  # the innermost that is running
    function: int | None = None  # of its twin, in a WASM node
    caller: judge.Verdict = judge.Verdict(judge.IN_CALLER, frozenset({judge.IN_CALLER}))

    def verdict_at(self, offset):
        """With the callers' line where the instruction has none of its own."""
        if self.function is None:
            return self.caller
        ours, expected = self.contract.verdicts.get((self.function, offset), (judge.UNPLACED, ()))
        lines = frozenset().union(*({line} if line else self.caller.expected for line in expected))
        return judge.Verdict(ours or self.caller.ours, lines)


def score_trace(rows, contracts):
    nodes = collections.defaultdict(Node)
    for fields in map(str.split, rows):
        number, parent, kind, offset, calls, cpu = map(int, fields[:6])
        node = nodes[number] = Node(nodes[parent].contract, None, nodes[parent].verdict_at(offset))
        if fields[6:] and fields[6] not in contracts:
            node.contract = None
        elif fields[6:]:
            node.contract, node.function = contracts[fields[6]], int(fields[7])
            for place, paid in (map(int, pair.split(":")) for pair in fields[8:]):
                for score in node.contract.cpu, node.contract.fuel:
                    score.add(node.verdict_at(place), paid)
        elif node.contract:
            node.contract.cpu.add(node.caller, cpu)
            node.contract.host_calls.add(node.caller, calls * (kind == HOST_FUNCTION))


def main(build, flags, scenario, *debug_builds):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for part in "wasm", "twins":
            (folder / part).mkdir()
        contracts = [Contract(build / "locate", flags, path, folder) for path in debug_builds]
        traces = subprocess.check_output([build / "costs", shutil.copy(scenario, folder), folder / "twins"], text=True)
    for trace in traces.split("\n\n"):
        score_trace(trace.strip().splitlines(), {contract.hash: contract for contract in contracts})
    print("| Contract | Bytes | CPU right | WASM alone | All code | Not judged | Host calls right | Their sites | ms |")
    print("\n".join(contract.row() for contract in contracts))
    return not all(contract.passes() for contract in contracts)


if __name__ == "__main__":
    build, *paths = (pathlib.Path(argument).absolute() for argument in [sys.argv[1], *sys.argv[3:]])
    sys.exit(main(build, truth.OPTIMISERS[sys.argv[2]], *paths))
