"""Usage: symbolizer.py LOCATE DEBUG_BUILD...

Checks that for every instruction we give the inline chain, files, lines and names that llvm-symbolizer gives.
"""

import json
import pathlib
import posixpath
import re
import subprocess
import sys

import truth


def symbolize(path):
    """For the offset of each instruction, llvm-symbolizer's (name, file, line) of each frame, outermost first."""
    wasm = pathlib.Path(path).read_bytes()
    start = truth.code_start(wasm)
    offsets = [offset for _, body in truth.functions(wasm) for offset, _, _ in body]
    answers = subprocess.run(
        ["llvm-symbolizer", "--output-style=JSON", "--no-demangle", f"--obj={path}"],
        input="".join(f"{offset - start}\n" for offset in offsets),
        capture_output=True,
        text=True,
        check=True,
    ).stdout.splitlines()
    return {
        offset: [
            (f["FunctionName"], posixpath.normpath(f["FileName"]), f["Line"]) for f in json.loads(answer)["Symbol"]
        ][::-1]
        for offset, answer in zip(offsets, answers, strict=True)
    }


def our_frames(locate, path):
    """For the offset of each instruction, our (name, file, line, origin) of each frame."""
    rows = subprocess.run([locate, "frames", path], capture_output=True, text=True, check=True).stdout.splitlines()
    return {
        int(offset): [
            (name, file, int(line), int(origin)) for name, file, line, origin in (f.rsplit("|", 3) for f in frames)
        ]
        for offset, *frames in (row.split("\t") for row in rows)
    }


def is_name_of(name, symbol):
    """Whether the name is demangled, and each word of it is in the symbol."""
    if not symbol.startswith(("_ZN", "_R")):
        return symbol in name
    words = set(re.findall(r"[A-Za-z]\w{2,}", name))
    unspelled = r"closure|shim|mut|dyn|for|const|unsafe|extern|true|false|bool|char|str|[iu](size|\d+)"
    return name != symbol and all(word in symbol or re.fullmatch(unspelled, word) for word in words)


def is_same(ours, theirs):
    """Where there is no line, the file of the table's row means nothing, and we give the function's."""
    return len(ours) == len(theirs) and all(
        line == their_line and (line == 0 or their_file.endswith(file) and file != "") and is_name_of(name, symbol)
        for (name, file, line, _), (symbol, their_file, their_line) in zip(ours, theirs, strict=True)
    )


def main(locate, *paths):
    wrong = 0
    for path in paths:
        ours, theirs = our_frames(locate, path), symbolize(path)
        different = [offset for offset in theirs if not is_same(ours[offset], theirs[offset])]
        for offset in different[:3]:
            print(f"at {offset}:\n  ours   {ours[offset]}\n  theirs {theirs[offset]}")
        print(f"{path}: {len(theirs) - len(different)} of {len(theirs)} instructions agree")
        wrong += len(different)
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
