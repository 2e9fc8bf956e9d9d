"""Usage: truth.py DEBUG_BUILD DEPLOYED

Optimises a debug build as `stellar contract build` does, and asks wasm-opt where each instruction came from.

wasm-opt is given a source map in which an instruction's "line" is its own offset. Keeping that map makes it write a few
instructions more, so its output is compared with the plain one, which is what gets deployed.
"""

import itertools
import json
import pathlib
import subprocess
import sys
import tempfile

WASM_OPT = pathlib.Path(__file__).resolve().with_name("wasm-opt")
FLAGS = "-Oz --converge --mvp-features --enable-mutable-globals --enable-sign-ext --enable-bulk-memory".split()
OPTIMISERS = {"stellar": FLAGS, "Oz": ["-Oz"], "O3": ["-O3"], "strip": ["--strip-producers"]}
BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
IMPORT_SECTION, CODE_SECTION = 2, 10
BR_TABLE, PREFIX = 0x0E, 0xFC

# How many LEB128 numbers follow an opcode.
IMMEDIATES = {
    **dict.fromkeys([0x02, 0x03, 0x04, 0x0C, 0x0D, 0x10, *range(0x20, 0x25), *range(0x3F, 0x43)], 1),
    **dict.fromkeys([0x11, *range(0x28, 0x3F)], 2),
}
PREFIXED_IMMEDIATES = {8: 2, 9: 1, 10: 2, 11: 1}


def leb(wasm, at):
    value = shift = 0
    while True:
        value |= (wasm[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if wasm[at - 1] < 0x80:
            return value, at


def sections(wasm):
    """Yields the id, the name, and the offsets of the header, the payload and the end of each section."""
    start = 8
    while start < len(wasm):
        size, payload = leb(wasm, start + 1)
        length, name = leb(wasm, payload) if wasm[start] == 0 else (0, payload)
        yield wasm[start], wasm[name : name + length].decode(), start, payload, payload + size
        start = payload + size


def code_start(wasm):
    return next(payload for kind, _, _, payload, _ in sections(wasm) if kind == CODE_SECTION)


def import_count(wasm):
    """A contract imports only functions."""
    return sum(leb(wasm, payload)[0] for kind, _, _, payload, _ in sections(wasm) if kind == IMPORT_SECTION)


def strip(wasm):
    kept = (s for s in sections(wasm) if s[0] != 0 or s[1].startswith("contract"))
    return wasm[:8] + b"".join(wasm[start:end] for _, _, start, _, end in kept)


def functions(wasm):
    """Yields, for each function, the offset of its body and a list of (offset, opcode, immediates)."""
    count, at = leb(wasm, code_start(wasm))
    for _ in range(count):
        size, body = leb(wasm, at)
        groups, at = leb(wasm, body)
        for _ in range(groups):
            at = leb(wasm, at)[1] + 1
        instructions = []
        while at < body + size:
            offset, opcode, at = at, wasm[at], at + 1
            wanted, immediates = IMMEDIATES.get(opcode, 0), []
            if opcode in (BR_TABLE, PREFIX):
                first, at = leb(wasm, at)
                wanted, immediates = first + 1 if opcode == BR_TABLE else PREFIXED_IMMEDIATES.get(first, 0), [first]
            for _ in range(wanted):
                value, at = leb(wasm, at)
                immediates.append(value)
            instructions.append((offset, opcode, tuple(immediates)))
        yield body, instructions


def vlq(number):
    bits, text = number << 1, ""
    while bits > 31:
        text, bits = text + BASE64[bits & 31 | 32], bits >> 5
    return text + BASE64[bits]


def read_map(mappings):
    """The "line" at each offset where a mapping starts; None where one only ends."""
    lines, totals = {}, [0] * 5
    for segment in mappings.split(","):
        field = bits = shift = 0
        for digit in map(BASE64.index, segment):
            bits, shift = bits | (digit & 31) << shift, shift + 5
            if digit < 32:
                totals[field] += -(bits >> 1) if bits & 1 else bits >> 1
                field, bits, shift = field + 1, 0, 0
        lines[totals[0]] = totals[2] if field > 1 else None
    return lines


def common(a, b, folder):
    """The pairs of indexes at which diff(1) finds two lists equal."""
    for name, items in ("a", a), ("b", b):
        (folder / name).write_text("".join(f"{item}\n" for item in items))
    formats = ["--old-line-format=a", "--new-line-format=b", "--unchanged-line-format=="]
    marks = subprocess.run(["diff", *formats, "a", "b"], cwd=folder, capture_output=True, text=True, check=False).stdout
    i = j = 0
    for mark in marks:
        if mark == "=":
            yield i, j
        i, j = i + (mark != "b"), j + (mark != "a")


def optimise(debug_build, flags=FLAGS):
    """The bytes to deploy, and for the offset of each instruction that the map places, its offset in `debug_build`."""
    offsets = [offset for _, body in functions(debug_build) for offset, _, _ in body]
    steps = (vlq(offset - before) for before, offset in itertools.pairwise([0, *offsets]))
    source_map = {"version": 3, "sources": ["twin"], "names": [], "mappings": ",".join(f"{s}A{s}A" for s in steps)}
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        (folder / "in.wasm").write_bytes(strip(debug_build))
        (folder / "in.map").write_text(json.dumps(source_map, separators=(",", ":")))
        for more in ["-o", "plain.wasm"], ["-o", "mapped.wasm", "-ism", "in.map", "-osm", "out.map"]:
            subprocess.run([WASM_OPT, "in.wasm", *flags, *more], cwd=folder, check=True)
        deployed = (folder / "plain.wasm").read_bytes()
        lines = read_map(json.loads((folder / "out.map").read_text())["mappings"])
        plain, mapped = (
            [instruction for _, body in functions(wasm) for instruction in body]
            for wasm in (deployed, (folder / "mapped.wasm").read_bytes())
        )
        pairs = common([i[1:] for i in plain], [i[1:] for i in mapped], folder)
        return deployed, {plain[i][0]: lines[mapped[j][0]] for i, j in pairs if lines.get(mapped[j][0])}


if __name__ == "__main__":
    source, output = map(pathlib.Path, sys.argv[1:])
    output.write_bytes(optimise(source.read_bytes())[0])
