"""Linear memory is used again from one instance to the next, and none may see what another wrote."""

import struct

from host_call import I64, IMPORTS, PROTOCOL, sized, vector
from support import ProfilerTest

PAGE = 65536
DATA = 16 * PAGE

# Pieces of a function whose parameter is an address, as a U32 val.
AT = b"\x20\x00\x42\x20\x88\xa7"
ONE, ZERO = b"\x41\x01", b"\x41\x00"
AT_DATA = b"\x41\x80\x80\xc0\x00"


def u32(code):
    return code + b"\xad\x42\x20\x86\x42\x04\x84"


WRITES = {
    "store": AT + ONE + b"\x3a\x00\x00",
    "fill": AT + ONE + ONE + b"\xfc\x0b\x00",
    "copy": AT + AT_DATA + ONE + b"\xfc\x0a\x00\x00",
    "host": u32(AT_DATA) + u32(ONE) + b"\x10\x00" + u32(ZERO) + b"\x20\x00" + u32(ONE) + b"\x10\x01\x1a",
}


def contract():
    """Each function grows the memory by a page. It then sets a byte in its own way, or returns it, or both."""
    load = AT + b"\x2d\x00\x00"
    grow = ONE + b"\x40\x00\x1a"
    bodies = {name: grow + write + b"\x42\x02" for name, write in WRITES.items()}
    bodies |= {f"{name}_and_load": grow + write + u32(load) for name, write in WRITES.items()}
    bodies["load"] = grow + u32(load)
    imports = ["bytes_new_from_linear_memory", "bytes_copy_to_linear_memory"]
    names = [b"".join(sized(part.encode()) for part in IMPORTS[name]) for name in imports]
    exports = [sized(name.encode()) + bytes([0, 2 + index]) for index, name in enumerate(bodies)]
    sections = [
        (1, vector(*(b"\x60" + vector(*[I64] * arity) + vector(I64) for arity in (2, 4, 1)))),
        (2, vector(*(name + bytes([0, index]) for index, name in enumerate(names)))),
        (3, vector(*[b"\x02"] * len(bodies))),
        (5, vector(b"\x00\x11")),
        (7, vector(*exports, sized(b"memory") + b"\x02\x00")),
        (10, vector(*(sized(b"\x00" + body + b"\x0b") for body in bodies.values()))),
        (11, vector(b"\x00" + AT_DATA + b"\x0b" + sized(b"\x01"))),
        (0, sized(b"contractenvmetav0") + struct.pack(">III", 0, PROTOCOL, 0)),
    ]
    return b"\0asm\1\0\0\0" + b"".join(bytes([number]) + sized(content) for number, content in sections)


class MemoryTest(ProfilerTest):
    def test_a_call_sees_its_own_writes_and_none_of_the_call_before(self):
        self.write("c.wasm", contract())
        lines, expected = ["deploy c c.wasm"], {}
        for way in WRITES:
            for address in (0, DATA - 5000, DATA - 1, DATA + 1, DATA + 5000, 17 * PAGE - 1, 18 * PAGE - 1):
                tail = f"""-- --arg0 '{{"u32":{address}}}'"""
                lines.append(f"call c {way} {tail}")
                for function, result in (("load", 0), (f"{way}_and_load", 1)):
                    lines.append(f"measure {way}-{function}-{address} c {function} {tail}")
                    expected[f"{way}-{function}-{address}"] = result
        steps = self.profile("run", self.write("s.scenario", "\n".join(lines)))
        self.assertEqual({name: step["result"] for name, step in steps.items()}, expected)
