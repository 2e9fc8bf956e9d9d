"""`tune` with a stand-in for Cargo, which writes small modules. tests/tune has the real one."""

import inspect
import json
import os
import sys

from support import ProfilerTest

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
plan = json.load(open("plan.json"))
asked = {"stack": int(size) for size in re.findall("stack-size=([0-9]+)", " ".join(sys.argv))}
build = {"waste": 50, **asked, **plan.get("all", {}), **plan.get(os.environ.get("CARGO_PROFILE_RELEASE_OPT_LEVEL"), {})}
open("one.wasm", "wb").write(module(**build))
print(json.dumps(dict(filenames=[root + "/one.wasm"])))
"""


class TuneTest(ProfilerTest):
    def setUp(self):
        super().setUp()
        self.write("Cargo.toml", MANIFEST)
        self.write("test.scenario", f"deploy one {BUILT}\nmeasure one one run\n")
        tools = {
            "cargo": f"#!{sys.executable} -BS\n{inspect.getsource(number)}{inspect.getsource(module)}{CARGO}",
            "rustc": "#!/bin/sh\necho /\n",
        }
        tools.update(dict.fromkeys(["stellar", "wasm-opt"], "#!/bin/sh\nexit 1\n"))
        for name, script in tools.items():
            (self.folder / self.write(f"tools/{name}", script)).chmod(0o755)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("CARGO", "RUST"))}
        self.env.update(
            PATH=f"{self.folder}/tools{os.pathsep}{os.environ['PATH']}",
            CARGO_HOME=str(self.folder / "home"),
        )

    def tune(self, plan):
        """`plan` has the module's shape for "all" builds, and for a level."""
        self.write("plan.json", json.dumps(plan))
        report = json.loads(self.output("json", "tune", "test.scenario", env=self.env))
        self.builds, self.notes = report["builds"], " ".join(report["notes"])
        return report["builds"][report["best"]]

    def test_the_stack_is_above_the_bound_and_hides_no_rustflags(self):
        best = self.tune({"all": {"frame": 40_000}})
        self.assertEqual((best["settings"]["stack-size"], best["stack_bytes"]), (65536, 40_000))
        self.assertIn("cargo:rustc-link-arg=-zstack-size=65536", best["paste"])
        self.assertNotIn("rustflags", best["paste"])

    def test_a_build_that_outgrows_the_users_stack_is_not_recommended(self):
        best = self.tune({"all": {"stack": 32768}, "3": {"frame": 40_000, "waste": 0}})
        self.assertEqual(best["name"], "your own")
        self.assertEqual(self.builds[-1]["problem"], "one may need more stack than it has")

    def test_a_stack_that_is_outgrown_already_is_named(self):
        self.tune({"all": {"stack": 32768, "frame": 40_000}})
        self.assertIn("one may overflow its stack of 32,768 bytes. Set -zstack-size=65536.", self.notes)

    def test_no_build_claims_a_stack_that_the_users_flag_overrides(self):
        best = self.tune({"all": {"stack": 1 << 18}, "3": {"waste": 0}})
        self.assertEqual(best["paste"], "# Cargo.toml\n[profile.release]\nopt-level = 3\n")
        self.assertIn("-zstack-size=32768 would do", self.notes)

    def test_a_profile_in_cargos_configuration_is_the_users_own(self):
        self.write("home/config.toml", "[profile.release]\nopt-level = 2\n")
        self.write(".cargo/config.toml", "[profile.release]\nopt-level = 3\n")
        best = self.tune({"z": {"waste": 0}})
        self.assertEqual([build["settings"]["opt-level"] for build in self.builds], list("33zs2"))
        self.assertIn('/.cargo/config.toml\n[profile.release]\nopt-level = "z"\n', best["paste"])

    def test_a_profile_in_the_environment_is_the_users_own(self):
        self.env["CARGO_PROFILE_RELEASE_OPT_LEVEL"] = "s"
        self.tune({})
        self.assertEqual([build["settings"]["opt-level"] for build in self.builds], list("ssz23"))
        self.assertIn("CARGO_PROFILE_RELEASE_OPT_LEVEL is set", self.notes)

    def test_an_earlier_release_in_a_scenario_stays_as_it_is(self):
        for old in "releases/one.wasm", "one.v1.wasm":
            self.write(old, module(waste=500))
            self.write("test.scenario", f"deploy one '{BUILT}'\ndeploy old {old}\nmeasure old old run\n")
            self.tune({})
            self.assertEqual(len({build["totals"]["cpu"] for build in self.builds}), 1)

    def test_a_workspace_that_does_not_build_is_refused_with_the_cause(self):
        run = self.run_profiler("tune", "test.scenario", env=self.env, status=2)
        self.assertIn("could be built: Cargo could not build one", run.stderr)
