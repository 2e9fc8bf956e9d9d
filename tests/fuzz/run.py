#!/usr/bin/env python3
"""Runs libFuzzer on each target, from seeds that it makes of the fixtures and from the inputs in `found`."""

import argparse
import base64
import concurrent.futures
import gzip
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import outside

HERE = pathlib.Path(__file__).resolve().parent
FIXTURES = HERE.parents[1] / "fixtures"
TARGETS = """contract upload transaction scenario recording budget server stellar cargo dwarf alignment wasm
baseline profile spec json xdr""".split()

SMALL_SCENARIO = """\
let turns = 3
deploy dummy deployed.wasm --debug twin.wasm
measure memory dummy memory_heavy_loop --max-cpu 900000 -- --iterations $turns
"""
SCENARIO = """\
let n = $((2 * (3 + 4) % 5))  # a comment
asset usdc
deploy dummy deployed.wasm
upload code deployed.wasm
repeat 2 as i
  call usdc mint --source relayer -- --to user$i --amount "1${i}0"
end
let sum = call dummy add -- --a $n --b -1
advance --seconds 60
replace dummy deployed.wasm
call dummy divide --expect-error DivisionByZero -- --a $sum --b 0
measure pay usdc transfer --tolerance 2% -- --from user1 --to shop --amount 1
"""
INCLUDED = "let n = $((n + 1))\nasset a$n\nrepeat 1\n  measure m$n a$n decimals\nend\n"
CONFIG = """\
source = 'alice'
when = 1979-05-27T07:32:00Z
[[a.b]]
c = \"\"\"\\u00e9\"\"\"
[functions.f]
args = ["--n", 0x1_0, 1e3, { name = "count", type = "u32", value = 3 }]
"""
BUDGET_ROW = {"package": "dummy", "function": "fibonacci", "metric": "CPU Instructions", "value": 5, "limit": 4}
BUDGET_REPORTS = [
    json.dumps([{**BUDGET_ROW, "pass": False}, {**BUDGET_ROW, "metric": "WASM Bytes", "pass": True}]),
    json.dumps({"schema_version": 1, "snapshots": [{**BUDGET_ROW, "pass": False}]}),
    json.dumps({"has_regressions": True, "regressions": [{**BUDGET_ROW, "current": 5, "max_allowed": 4}]}),
    "dummy::fibonacci [CPU Instructions] value=1,005 inst. limit=4 inst.\tFAIL\n",
    "---- cost::grows stdout ----\nthread 'cost::grows' (71) panicked at src/cost.rs:9:1:\n"
    "CPU instruction cost 480000 exceeded limit 400000 - local estimate\n",
]
BUDGET_CONFIG = 'source = "alice"\n[functions.fibonacci]\nargs = [{ name = "n", type = "u32", value = 3 }]'
SAVED_CALL = json.dumps({"schema": 1, "package": "dummy", "test": "cost::grows", "function": "f", "code": {}})
VALUES = ["", "1\n-2\n--a\n3", '{"vec": [{"u32": 1}]}', '[["1", [2, "x"]]]', '{"1": {"Node": [null, true]}}']
SYMBOLS = ["_ZN4core3ptr8drop$LT$T$GT$17h0123456789abcdefE", "_RINvMs_NtCs1_4core3fmtINtB5_3ArgRShE3newKj2_FUKCaEuEB7_"]


def sections(wasm: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each section's name, which is empty unless it is a custom one, and the whole of it."""
    start = 8
    while start < len(wasm):
        at, size, shift = start + 1, 0, 0
        while shift == 0 or wasm[at - 1] > 127:
            size, at, shift = size | (wasm[at] & 127) << shift, at + 1, shift + 7
        yield b"" if wasm[start] else wasm[at + 1 : at + 1 + wasm[at]], wasm[start : at + size]
        start = at + size


def debug_build(name: str) -> bytes:
    return (FIXTURES / f"wasm/{name}.wasm").read_bytes()


def stripped(name: str) -> bytes:
    wasm = debug_build(name)
    return wasm[:8] + b"".join(whole for label, whole in sections(wasm) if not label.startswith((b".debug", b"name")))


def spec_of(name: str) -> bytes:
    return dict(sections(debug_build(name)))[b"contractspecv0"].partition(b"contractspecv0")[2]


def fill(folder: pathlib.Path, profiler: pathlib.Path) -> dict[str, list[tuple[int, bytes | str]]]:
    """Writes the files that the targets read, and returns each target's seeds, as a choice and the rest."""

    def output(*words: str) -> bytes:
        return subprocess.run([profiler, *words], cwd=folder, capture_output=True, check=True).stdout

    deployed = (FIXTURES / "deployed/dummy_contract.wasm").read_bytes()
    (folder / "deployed.wasm").write_bytes(deployed)
    (folder / "twin.wasm").write_bytes(debug_build("dummy_contract"))
    (folder / "small.scenario").write_text(SMALL_SCENARIO)
    (folder / "wasm").mkdir()
    for name in ("relay", "ed25519_account", "owned_account"):
        (folder / f"wasm/{name}.wasm").write_bytes(stripped(name))
    recording = FIXTURES / "recording"
    shutil.copytree(recording, folder / "recording", ignore=shutil.ignore_patterns("*.journal"))
    shutil.copy(recording / "5.journal", folder / "sound.journal")
    shutil.copy(recording / "recording.json", folder / "sound.json")
    output("run", "small.scenario", "-o", "small.json", "-o", "small.folded")
    output("check", "small.scenario", "--update", "--baseline", "small.baseline")
    saved, built = folder / "target/cost-calls/package/test/1", folder / "target/wasm32v1-none/release"
    built.mkdir(parents=True)
    (built / "dummy.wasm").write_bytes(deployed)
    output("run", "small.scenario", "--only", "memory", "--save-case", str(saved))
    (saved / "tx.b64").rename(saved / "tx.xdr")
    (saved / "state.json.gz").rename(saved / "state.json")

    cases = sorted((HERE.parent / "cases").glob("*/*"))
    envelopes = [base64.b64decode((case / "tx.b64").read_text()) for case in cases]
    states = [json.loads(gzip.decompress((case / "state.json.gz").read_bytes())) for case in cases]
    texts = [json.dumps(state, separators=(",", ":")).encode() for state in states]
    entries = [item["entry"] for state in states for item in state["ledger_entries"]]
    settings = [entry["data"]["config_setting"] for entry in entries if "config_setting" in entry["data"]][:5]
    answers = (HERE.parent / "modules/answers.jsonl").read_text().splitlines()
    modules = [(0, wasm) for line in answers if len(wasm := bytes.fromhex(json.loads(line)["wasm"])) < 2000]
    accounts = (FIXTURES / "accounts.scenario").read_text()
    types = spec_of("types")
    return {
        **outside.seeds(folder),
        "xdr": [(0, envelope) for envelope in envelopes] + [(1, types), *((n, bytes(200)) for n in range(2, 7))],
        "json": [(0, json.dumps(entry)) for entry in entries]
        + [(1, CONFIG), *((2, text) for text in texts)]
        + [(3, json.dumps({"updated_entry": settings}))],
        "spec": [(n, types + values.encode()) for n in range(30) for values in VALUES],
        "baseline": [(0, (folder / "small.baseline").read_bytes())]
        + [(0, (HERE.parent / "stored/version-1.baseline").read_bytes())]
        + [(1, (folder / "small.baseline.detail").read_bytes())],
        "profile": [(0, (folder / name).read_bytes()) for name in ("small.json", "small.folded")],
        "budget": [(0, outside.parts(report, BUDGET_CONFIG, SAVED_CALL)) for report in BUDGET_REPORTS],
        "upload": [*modules, (0, deployed), (0, stripped("findings")), (0, debug_build("relay"))],
        "wasm": [*modules, (4, deployed), (1, stripped("kernels"))],
        "dwarf": [(0, debug_build("owned_account")), (0, debug_build("relay")), *((0, name) for name in SYMBOLS)],
        "alignment": [(0, deployed), (1, stripped("dummy_contract"))],
        "contract": modules + [(n, wasm) for wasm in (deployed, stripped("findings")) for n in range(20)],
        "transaction": [(n, envelope + text) for envelope, text in zip(envelopes, texts, strict=True) for n in (0, 1)],
        "recording": [(0, (recording / "recording.json").read_bytes())]
        + [(1, journal.read_bytes()) for journal in sorted(recording.glob("*.journal"))],
        "scenario": [(0, SCENARIO), (0, (FIXTURES / "relay.scenario").read_text())]
        + [(0, outside.parts("let n = 1\nrepeat 2\n  include included\nend\ninclude ./included", INCLUDED))]
        + [(0, "\n".join(accounts.splitlines()[:6]) + "\nmeasure m usdc burn -- --from multisig --amount 0")],
    }


def fuzz(target: str, options: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        seeds, corpus = folder / "seeds", options.build / "corpus" / target if options.seconds else folder / "corpus"
        seeds.mkdir()
        corpus.mkdir(parents=True, exist_ok=True)
        for number, (choice, rest) in enumerate(fill(folder, options.build / "soroban-cost-profiler")[target]):
            (seeds / str(number)).write_bytes(bytes([choice]) + (rest.encode() if isinstance(rest, str) else rest))
        length = f"-max_total_time={options.seconds}" if options.seconds else f"-runs={options.runs}"
        run = subprocess.run(
            [options.build / "fuzz", length, f"-seed={options.seed}", "-timeout=20", "-close_fd_mask=3"]
            + [f"-artifact_prefix={options.build}/{target}-", corpus, seeds, *HERE.glob(f"found/{target}")],
            cwd=folder,
            env={
                "PATH": os.environ["PATH"],
                "FUZZ_TARGET": target,
                "HOME": name,
                "UBSAN_OPTIONS": "print_stacktrace=1",
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            check=False,
        )
    lines = run.stderr.splitlines()
    progress = [line for line in lines if re.match(r"#\d+\t", line)]
    fault = [line for line in lines if not re.match(r"#\d+\t|INFO|\tNEW_FUNC| +#\d\d|$", line)]
    print(f"{target}:", *progress[-1:], *("\n" + line for line in fault if run.returncode), flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda path: pathlib.Path(path).resolve(), help="a build with sanitizers")
    parser.add_argument("targets", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--runs", type=int, default=2000, help="for each target, seeds included")
    parser.add_argument("--seconds", type=int, help="in place of --runs; keeps what it learns in BUILD/corpus")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_intermixed_args()
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(lambda target: fuzz(target, options), options.targets))) else 1


if __name__ == "__main__":
    sys.exit(main())
