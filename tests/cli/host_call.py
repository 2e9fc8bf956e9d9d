"""A contract that hands its arguments to one host function, so that the function can be tried from the command line."""

import json
import re
import struct

from support import ROOT

PROTOCOL = 30
I64 = b"\x7e"

# The module and export of each host function.
IMPORTS = {
    name: (module, export)
    for module, export, name in re.findall(
        r'HOST_FN\("(.)", "(.)", (\w+)', (ROOT / "src/host/fn/functions.def").read_text()
    )
}


def sized(data: bytes) -> bytes:
    """After its length, in two bytes of LEB128."""
    return bytes([len(data) & 0x7F | 0x80, len(data) >> 7]) + data


def vector(*items: bytes) -> bytes:
    return bytes([len(items)]) + b"".join(items)


def xdr_string(text: str) -> bytes:
    return struct.pack(">I", len(text)) + text.encode() + bytes(-len(text) % 4)


def contract(function: str, arity: int, endless: bool) -> bytes:
    """Exports `run(a0, a1, ...)`, which calls the function once, or until the budget is spent."""
    call = b"".join(bytes([0x20, index]) for index in range(arity)) + b"\x10\x00"
    body = b"\x03\x40" + call + b"\x1a\x0c\x00\x0b\x00" if endless else call
    zero = bytes(4)  # in the spec: a function's tag, an empty doc, and the type Val
    inputs = b"".join(zero + xdr_string(f"a{index}") + zero for index in range(arity))
    spec = zero + zero + xdr_string("run") + struct.pack(">I", arity) + inputs + struct.pack(">I", 1) + zero
    sections = [
        (1, vector(b"\x60" + vector(*[I64] * arity) + vector(I64))),
        (2, vector(b"".join(sized(name.encode()) for name in IMPORTS[function]) + b"\x00\x00")),
        (3, vector(b"\x00")),
        (7, vector(sized(b"run") + b"\x00\x01")),
        (10, vector(sized(b"\x00" + body + b"\x0b"))),
        (0, sized(b"contractenvmetav0") + struct.pack(">III", 0, PROTOCOL, 0)),
        (0, sized(b"contractspecv0") + spec),
    ]
    return b"\0asm\1\0\0\0" + b"".join(bytes([number]) + sized(content) for number, content in sections)


def sc_val(value):
    """XDR-JSON from the short form of tests/vectors/README.md."""
    if value is None:
        return "void"
    if isinstance(value, bool):
        return {"bool": value}
    if isinstance(value, int):
        return {"u32": value}
    if isinstance(value, list):
        return {"vec": [sc_val(item) for item in value]}
    if isinstance(value, str):
        return {"u256": str(int(value, 16))} if value.startswith("0x") else {"bytes": value}
    return value


def command_line(folder, function: str, arguments: list, endless: bool = False) -> list:
    """Writes the contract into the folder, and gives the profiler's words for calling it."""
    path = folder / f"{function}.wasm"
    path.write_bytes(contract(function, len(arguments), endless))
    words = [f"--a{index}={json.dumps(sc_val(value))}" for index, value in enumerate(arguments)]
    return ["--wasm", path, "--fn", "run", "--", *words]


def read_vectors(path) -> list:
    return [json.loads(line) for line in path.read_text().splitlines() if line and not line.startswith("#")]
