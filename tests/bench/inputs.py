"""What the benchmark runs: cases, and inputs of a chosen size for its measures of growth."""

import gzip
import json
import pathlib
import subprocess

HERE = pathlib.Path(__file__).resolve().parent
FIXTURES = HERE.parent.parent / "fixtures"

# sequences.py learns from the first of these, and never sees the second.
SEEN = "sha", "crc", "matrix", "btree", "bubble"
UNSEEN = "queens", "paths", "modpow", "strings", "gcd"
LEVELS = {"small": "z", "fast": "3"}

LOCAL_GET, I64_CONST, I64_MUL, I64_XOR, CALL, DROP, END = 0x20, 0x42, 0x7E, 0x85, 0x10, 0x1A, 0x0B
VOID, PROTOCOL = 2, 23


def save_cases(profiler: pathlib.Path, folder: pathlib.Path) -> None:
    """Saves a case as FOLDER/SCENARIO/STEP for each measured step, and as FOLDER/LEVEL/NAME for textbook.rs."""
    for scenario in (HERE / "kernels.scenario", FIXTURES / "vault.scenario", FIXTURES / "accounts.scenario"):
        subprocess.check_output([profiler, "run", scenario, "--save-case", folder / scenario.stem])
    for name, level in LEVELS.items():
        wasm = folder / f"{name}.wasm"
        flags = f"--edition 2024 --target wasm32v1-none --crate-type cdylib -Copt-level={level} -Coverflow-checks -Clto"
        subprocess.check_call(["rustc", *flags.split(), "-Cstrip=symbols", HERE / "textbook.rs", "-o", wasm])
        for function in SEEN + UNSEEN:
            call = "--wasm", wasm, "--fn", function, "--instruction-limit=400000000"
            subprocess.check_output([profiler, *call, "--save-case", folder / name / function])


def textbook(functions: tuple[str, ...]) -> str:
    return " ".join(f"{level}/{function}" for function in functions for level in LEVELS)


def number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def sized(content: bytes) -> bytes:
    return number(len(content)) + content


def section(kind: int, items: list[bytes]) -> bytes:
    return bytes([kind]) + sized(number(len(items)) + b"".join(items))


def call(function: int) -> bytes:
    return bytes([CALL]) + number(function) + bytes([DROP])


def contract(bodies: list[bytes]) -> bytes:
    """Each function has one local, takes nothing and returns void. The first is exported as `f`."""
    sections = [
        b"\0" + sized(sized(b"contractenvmetav0") + PROTOCOL.to_bytes(8, "big") + bytes(4)),
        section(1, [b"\x60\0\x01\x7e"]),
        section(3, [b"\0"] * len(bodies)),
        section(7, [sized(b"f") + b"\0\0"]),
        section(10, [sized(b"\x01\x01\x7e" + body + bytes([I64_CONST, VOID, END])) for body in bodies]),
    ]
    return b"\0asm\x01\0\0\0" + b"".join(sections)


def module(size: int) -> bytes:
    """A contract of about `size` bytes, in which every instruction runs once."""
    body = bytes([LOCAL_GET, 0, *[I64_CONST, 31, I64_MUL, LOCAL_GET, 0, I64_XOR] * 31, DROP])
    count = size // 200
    return contract([b"".join(call(1 + index) for index in range(count)), *[body] * count])


def fan_out(depth: int) -> bytes:
    """Each function calls the next from two places, so paths double at each level and there is nothing to fold."""
    return contract([*(2 * call(1 + index) for index in range(depth)), b""])


def ledger(state: pathlib.Path, count: int) -> str:
    """The state, with `count` more entries that no call touches."""
    snapshot = json.loads(gzip.decompress(state.read_bytes()))
    model = next(item for item in snapshot["ledger_entries"] if "contract_data" in item["entry"]["data"])
    for index in range(count):
        key = {"vec": [{"symbol": "Balance"}, {"u32": index}]}
        data = {**model["entry"]["data"]["contract_data"], "key": key, "val": {"i128": str(index)}}
        snapshot["ledger_entries"].append({**model, "entry": {**model["entry"], "data": {"contract_data": data}}})
    return json.dumps(snapshot)


def borrowing(count: int) -> str:
    """fixtures/vault.scenario, which may lie anywhere, with that many more measured steps."""
    scenario = (FIXTURES / "vault.scenario").read_text().replace(" wasm/", f" '{FIXTURES}'/wasm/")
    return f"""{scenario}
call gem0 mint -- --to bob --amount {count}
call vault pledge -- --from bob --asset gem0 --amount {count}
repeat {count} as i
  measure borrow$i vault borrow -- --from bob --amount 1
end
"""
