"""A workspace for `tune`, with a stand-in for Cargo that writes small modules."""

import inspect
import os
import sys

MANIFEST = '[profile.release]\nopt-level = "z"\nlto = true\ncodegen-units = 1\n'
BUILT = "target/wasm32v1-none/release/one.wasm"


def number(value):
    """In four bytes."""
    return bytes([value & 127 | 128, value >> 7 & 127 | 128, value >> 14 & 127 | 128, value >> 21])


def module(stack=1 << 20, frame=16, waste=0):
    """Its `run` has a frame, wastes some instructions, and returns nothing."""

    def section(kind, content):
        return bytes([kind]) + number(len(content)) + content

    body = b"\0\x23\0\x41" + number(frame) + b"\x6b\x1a" + b"\x42\0\x50\x1a" * waste + b"\x42\x02\x0b"
    return b"\0asm\1\0\0\0" + b"".join(
        [
            section(1, b"\1\x60\0\1\x7e"),
            section(3, b"\1\0"),
            section(5, b"\1\0" + number(stack // 65536 + 1)),
            section(6, b"\1\x7f\1\x41" + number(stack) + b"\x0b"),
            section(7, b"\2\3run\0\0\6memory\2\0"),
            section(10, b"\1" + number(len(body)) + body),
            section(0, b"\x11contractenvmetav0" + bytes(7) + b"\x17" + bytes(4)),
        ]
    )


CARGO = """
import json, os, re, sys
root = os.getcwd()
if sys.argv[1] == "metadata":
    targets = [dict(name="one", kind=["cdylib"])]
    package = dict(name="one", id="one", manifest_path=root + "/Cargo.toml", targets=targets)
    print(json.dumps(dict(
        workspace_root=root, target_directory=root + "/target", packages=[package], workspace_default_members=["one"]
    )))
    sys.exit()
if sys.argv[1] == "tree":
    sys.exit()
plan = json.load(open("plan.json"))
asked = {"stack": int(size) for size in re.findall("stack-size=([0-9]+)", " ".join(sys.argv))}
build = {"waste": 50, **asked, **plan.get("all", {}), **plan.get(os.environ.get("CARGO_PROFILE_RELEASE_OPT_LEVEL"), {})}
open("one.wasm", "wb").write(module(**build))
print(json.dumps(dict(filenames=[root + "/one.wasm"])))
"""


def make_workspace(folder):
    """Returns the environment to run in. `plan.json` has the module's shape for "all" builds, and for a level."""
    (folder / "Cargo.toml").write_text(MANIFEST)
    tools = {
        "cargo": f"#!{sys.executable} -BS\n{inspect.getsource(number)}{inspect.getsource(module)}{CARGO}",
        "rustc": "#!/bin/sh\necho /\n",
    }
    tools.update(dict.fromkeys(["stellar", "wasm-opt"], "#!/bin/sh\nexit 1\n"))
    (folder / "tools").mkdir()
    for name, script in tools.items():
        (folder / "tools" / name).write_text(script)
        (folder / "tools" / name).chmod(0o755)
    env = {name: value for name, value in os.environ.items() if not name.startswith(("CARGO", "RUST"))}
    return {**env, "PATH": f"{folder}/tools{os.pathsep}{os.environ['PATH']}", "CARGO_HOME": str(folder / "home")}
