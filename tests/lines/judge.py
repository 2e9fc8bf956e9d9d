"""Holds an alignment against wasm-opt's source map. What counts is the innermost line of the user's own code."""

import bisect
import collections
import subprocess

import symbolizer
import truth

CALL, ORIGIN_OWN = 0x10, 0
IN_CALLER = None  # an instruction with no line of the user's takes its caller's
FIRST_VIEW = 0  # in place of a twin function, where the call does not tell which: an indirect one
MAX_INLINING = 12


class Twin:
    """A debug build, with its instructions by offset."""

    def __init__(self, locate, path):
        wasm = path.read_bytes()
        self.imports = truth.import_count(wasm)
        self.starts, self.calls, self.callee = [], collections.defaultdict(list), {}
        self.copies = {}  # the offsets of an instruction's like in each function with the same opcodes as its own
        by_shape = collections.defaultdict(list)
        for start, body in truth.functions(wasm):
            self.starts.append(start)
            by_shape[tuple(opcode for _, opcode, _ in body)].append([offset for offset, _, _ in body])
            for offset, opcode, immediates in body:
                if opcode == CALL:
                    self.calls[immediates[0]].append(offset)
                    self.callee[offset] = immediates[0]
        for bodies in by_shape.values():
            for offsets in zip(*bodies, strict=True):
                self.copies.update(dict.fromkeys(offsets, offsets))
        self.lines = {
            offset: next(((f, line) for _, f, line, origin in frames[::-1] if origin == ORIGIN_OWN and line), IN_CALLER)
            for offset, frames in symbolizer.our_frames(locate, path).items()
        }

    def function_at(self, offset):
        return self.imports + bisect.bisect_right(self.starts, offset) - 1

    def line_of(self, offsets):
        """Of an instruction and the inlined calls around it, innermost first."""
        return next(filter(None, map(self.lines.get, offsets)), IN_CALLER)

    def lines_within(self, offset, function, inlined, depth=MAX_INLINING):
        """The lines that an instruction has once wasm-opt has inlined it into `function`. The map does not say through
        which of the `inlined` calls, so any will do; mostly there is one. Empty if it is no part of that function."""
        if self.function_at(offset) == function:
            return {self.lines.get(offset)}
        calls = [call for call in self.calls[self.function_at(offset)] if depth and call in inlined]
        outer = set().union(*(self.lines_within(call, function, inlined, depth - 1) for call in calls))
        return {self.lines[offset]} if outer and self.lines.get(offset) else outer

    def true_lines(self, offset, function, inlined):
        """Of functions that wasm-opt merged, the map knows only one. The others have its opcodes."""
        return self.lines_within(offset, function, inlined) or set().union(
            *(self.lines_within(copy, function, inlined) for copy in self.copies.get(offset, ()))
        )


Verdict = collections.namedtuple("Verdict", "ours expected")
UNPLACED = ("", 0)


def verdicts(locate, deployed, twin_path, places):
    """For each (twin function, deployed offset): our line, and the set of lines that the map allows. The set is empty
    where the map cannot say, as for code that wasm-opt made up."""
    twin = Twin(locate, twin_path)
    calls = (
        offset for _, body in truth.functions(deployed.read_bytes()) for offset, opcode, _ in body if opcode == CALL
    )
    inlined = twin.callee.keys() - {places.get(offset) for offset in calls}
    rows = subprocess.run([locate, "views", deployed, twin_path], capture_output=True, text=True, check=True).stdout
    found = {}
    for row in rows.splitlines():
        _, function, offset, *origins = map(int, row.split())
        expected = twin.true_lines(places[offset], function, inlined) if offset in places else set()
        found[function, offset] = Verdict(twin.line_of(origins) if origins[0] else UNPLACED, expected)
        found.setdefault((FIRST_VIEW, offset), found[function, offset])
    return found


class Score:
    """Amounts that are on the right line, on a wrong one, and that the map cannot judge."""

    def __init__(self):
        self.right = self.wrong = self.unknown = 0

    def add(self, verdict, amount=1):
        if verdict.ours in verdict.expected:
            self.right += amount
        elif verdict.expected or verdict.ours == UNPLACED:
            self.wrong += amount
        else:
            self.unknown += amount

    def accuracy(self):
        return self.right / max(self.right + self.wrong, 1)

    def coverage(self):
        return (self.right + self.wrong) / max(self.right + self.wrong + self.unknown, 1)
