"""Usage: measure.py BUILD_FOLDER SCENARIO DEBUG_BUILD...

Optimises the debug builds as `stellar contract build` does, plays the scenario, which finds them as wasm/NAME.wasm, and
prints for each how much of the CPU that ran, and how many host calls, we put on the line that wasm-opt's source map
gives. Fails unless that is 98% of the CPU and every host call, in the code that did not run too.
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

LEAST_ACCURACY, LEAST_COVERAGE = 0.98, 0.85
HOST_FUNCTION = 2  # a kind of node in a trace


class Contract:
    def __init__(self, locate, debug_build, folder):
        self.name = debug_build.name.split(".")[0]
        wasm, places = truth.optimise(debug_build.read_bytes())
        deployed = folder / "wasm" / f"{self.name}.wasm"
        deployed.write_bytes(wasm)
        shutil.copy(debug_build, folder / "twins")
        self.hash, self.size = hashlib.sha256(wasm).hexdigest(), len(wasm)
        self.verdicts = judge.verdicts(locate, deployed, debug_build, places)
        self.milliseconds = float(subprocess.check_output([locate, "time", deployed, debug_build]).split()[0])
        self.cpu, self.fuel, self.host_calls, self.call_sites = (judge.Score() for _ in range(4))
        imports = truth.import_count(wasm)
        code = (instruction for _, body in truth.functions(wasm) for instruction in body)
        sites = {offset for offset, opcode, immediates in code if opcode == judge.CALL and immediates[0] < imports}
        for (function, offset), verdict in self.verdicts.items():
            if offset in sites and function != judge.FIRST_VIEW:
                self.call_sites.add(verdict)

    def passes(self):
        return (
            min(self.cpu.accuracy(), self.fuel.accuracy()) >= LEAST_ACCURACY
            and self.cpu.coverage() >= LEAST_COVERAGE
            and self.host_calls.wrong + self.host_calls.unknown + self.call_sites.wrong == 0
        )

    def row(self):
        calls = self.host_calls
        return (
            f"| {self.name} | {self.size:,} | {self.cpu.accuracy():.2%} | {self.fuel.accuracy():.2%} "
            f"| {1 - self.cpu.coverage():.1%} | {calls.right:,} of {calls.right + calls.wrong + calls.unknown:,} "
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
        if fields[6:]:
            node.contract, node.function = contracts[fields[6]], int(fields[7])
            for place, paid in (map(int, pair.split(":")) for pair in fields[8:]):
                for score in node.contract.cpu, node.contract.fuel:
                    score.add(node.verdict_at(place), paid)
        elif node.contract:
            node.contract.cpu.add(node.caller, cpu)
            node.contract.host_calls.add(node.caller, calls * (kind == HOST_FUNCTION))


def main(build, scenario, *debug_builds):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for part in "wasm", "twins":
            (folder / part).mkdir()
        contracts = [Contract(build / "locate", path, folder) for path in debug_builds]
        traces = subprocess.check_output([build / "costs", shutil.copy(scenario, folder), folder / "twins"], text=True)
    for trace in traces.split("\n\n"):
        score_trace(trace.strip().splitlines(), {contract.hash: contract for contract in contracts})
    print("| Contract | Bytes | CPU right | WASM alone | Not judged | Host calls right | Their sites | ms |")
    print("\n".join(contract.row() for contract in contracts))
    return not all(contract.passes() for contract in contracts)


if __name__ == "__main__":
    sys.exit(main(*(pathlib.Path(argument).absolute() for argument in sys.argv[1:])))
