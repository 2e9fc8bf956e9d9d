"""Holds an alignment against wasm-opt's source map. What counts is the innermost line of the user's own code."""

import bisect
import collections
import subprocess

import symbolizer
import truth

CALL, ORIGIN_OWN = 0x10, 0
FREE_OPCODES = {0x01, 0x02, 0x0B}  # nop, block and end cost nothing
IN_CALLER = None  # an instruction with no line of the user's takes its caller's


class Twin:
    def __init__(self, locate, path):
        wasm = path.read_bytes()
        self.imports = truth.import_count(wasm)
        self.starts, self.calls = [], collections.defaultdict(list)
        for start, body in truth.functions(wasm):
            self.starts.append(start)
            for offset, opcode, immediates in body:
                if opcode == CALL:
                    self.calls[immediates[0]].append(offset)
        self.lines = {
            offset: next(((f, line) for _, f, line, origin in frames[::-1] if origin == ORIGIN_OWN and line), IN_CALLER)
            for offset, frames in symbolizer.our_frames(locate, path).items()
        }

    def function_at(self, offset):
        return self.imports + bisect.bisect_right(self.starts, offset) - 1

    def line_of(self, offsets):
        """Of an instruction and the inlined calls around it, innermost first."""
        return next(filter(None, map(self.lines.get, offsets)), IN_CALLER)

    def true_lines(self, offset, function, depth=8):
        """The lines that an instruction of the twin has once wasm-opt has inlined it into `function`. The map does
        not say through which call, so any will do; mostly there is one. Empty if it is no part of that function."""
        if self.function_at(offset) == function:
            return {self.lines.get(offset)}
        calls = self.calls[self.function_at(offset)] if depth else []
        outer = set().union(*(self.true_lines(call, function, depth - 1) for call in calls))
        return {self.lines[offset]} if outer and self.lines.get(offset) else outer


def verdicts(locate, deployed, twin_path, places):
    """For each (twin function, deployed offset): our line, and whether the map agrees, or None if it cannot say.
    It has nothing for code that wasm-opt made up or shared out, and for code that two functions had in common it
    knows only one."""
    twin = Twin(locate, twin_path)
    rows = subprocess.run([locate, "views", deployed, twin_path], capture_output=True, text=True, check=True).stdout
    found = {}
    for row in rows.splitlines():
        _, function, offset, *origins = map(int, row.split())
        ours, expected = twin.line_of(origins), twin.true_lines(places[offset], function) if offset in places else None
        found[function, offset] = ours, (origins[0] != 0 and ours in expected) if expected else None
    return found
