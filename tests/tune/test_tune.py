"""`tune` with the real Cargo and the real wasm-opt. Its contracts do without the SDK, so that they compile at once.

Run with tests/cli on PYTHONPATH.
"""

import json
import os
import shutil
import subprocess

from support import ROOT, ProfilerTest

WORKSPACE = """\
[workspace]
resolver = "3"
members = ["*/src/.."]

[profile.release]
opt-level = "z"
overflow-checks = true
panic = "abort"
"""

CONTRACT = """\
#![no_std]
use core::hint::black_box;

#[link_section = "contractenvmetav0"]
static PROTOCOL: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

#[inline(never)]
fn sum<const N: usize>() -> u32 {
    black_box(&mut [1_u32; N]).iter().sum()
}

#[no_mangle]
extern "C" fn run() -> u64 {
    u64::from(answer()) << 32 | 4
}
"""

# The large frame is behind a pointer, and no call reaches it.
FLAT = """
fn answer() -> u32 {
    let choices: [fn() -> u32; 2] = black_box([sum::<300>, sum::<10_000>]);
    choices[black_box(0)]()
}
"""

RECURSIVE = """
#[inline(never)]
fn descend(depth: u32) -> u32 {
    let kept = [depth; 8];
    if depth == 0 { sum::<4>() } else { descend(black_box(&kept)[0] - 1) + black_box(&kept)[1] }
}

fn answer() -> u32 {
    descend(black_box(5))
}
"""

# One level changes its answer, and another does not build.
FICKLE = """
const _: () = assert!(env!("LEVEL").as_bytes()[0] != b's');

fn answer() -> u32 {
    sum::<300>() + u32::from(env!("LEVEL") == "3")
}
"""
TELL_LEVEL = 'fn main() { println!("cargo:rustc-env=LEVEL={}", std::env::var("OPT_LEVEL").unwrap()); }'

PATH = [
    folder
    for folder in os.get_exec_path()
    if not any(shutil.which(tool, path=folder) for tool in ("stellar", "wasm-opt"))
]
CLEAN = {name: value for name, value in os.environ.items() if "RUSTFLAGS" not in name and name != "CARGO_TARGET_DIR"}
CLEAN["PATH"] = os.pathsep.join(PATH)
RELEASE = "target/wasm32v1-none/release"


class TuneTest(ProfilerTest):
    def make(self, **contracts):
        self.folder = self.folder.resolve() / "my $contracts"
        self.write("Cargo.toml", WORKSPACE)
        for name, source in contracts.items():
            self.write(
                f"{name}/Cargo.toml", f'[package]\nname = "{name}"\nedition = "2021"\n[lib]\ncrate-type = ["cdylib"]\n'
            )
            self.write(f"{name}/src/lib.rs", CONTRACT + source)
        self.write(
            "test.scenario",
            "".join(f"deploy {name} {RELEASE}/{name}.wasm\nmeasure {name} {name} run\n" for name in contracts),
        )
        self.cargo("generate-lockfile")

    def cargo(self, *args):
        subprocess.run(["cargo", "--quiet", *args], cwd=self.folder, env=CLEAN, check=True)

    def tune(self, env=CLEAN):
        self.text = self.run_profiler("tune", "test.scenario", "-o", "../tune.json", env=env).stdout
        report = json.loads((self.folder / "../tune.json").read_text())
        return {build["name"]: build for build in report["builds"]}, report["builds"][report["best"]]

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file() and "target" not in path.parts)
        return {path: path.read_bytes() for path in paths}

    def paste(self, lines):
        """Does as the lines say, and gives what the scenario then costs."""
        for block in lines.split("\n\n"):
            heading, body = block.split("\n", 1)
            if heading == "# Cargo.toml":
                settings = dict(line.split(" = ") for line in (WORKSPACE + body).splitlines()[5:] if " = " in line)
                head = WORKSPACE.split("opt-level")[0]
                self.write("Cargo.toml", head + "".join(f"{key} = {value}\n" for key, value in settings.items()))
            else:
                for name in heading.split(" of ")[1].split(", "):
                    self.write(f"{name}/build.rs", body)
        self.cargo("build", "--release", "--target=wasm32v1-none", "--config=profile.release.strip='symbols'")
        return sum(profile["cpu"] for profile in self.profile("run", "test.scenario").values())

    def runs_with_stack(self, contract, size):
        def number(value):
            return bytes([value & 127 | 128, value >> 7 & 127 | 128, value >> 14])

        pointer = b"\x7f\x01\x41" + number(contract["stack_size"])
        code = (self.folder / contract["wasm"]).read_bytes()
        self.assertEqual(code.count(pointer), 1)
        self.write("../lowered.wasm", code.replace(pointer, pointer[:3] + number(size)))
        return ["--wasm", "../lowered.wasm", "--fn", "run"]

    def test_the_pasted_lines_give_the_saving_and_the_stack_is_safe_for_any_input(self):
        self.make(flat=FLAT)
        before = self.files()
        builds, best = self.tune()
        self.assertEqual(self.files(), before)
        self.assertEqual(len(builds), 6)
        self.assertTrue(all(build["same_results"] for build in builds.values()))
        self.assertEqual(best["totals"]["cpu"], min(build["totals"]["cpu"] for build in builds.values()))
        self.assertLess(best["totals"]["cpu"], builds["your own"]["totals"]["cpu"])
        self.assertNotIn("overflow", best["paste"])
        self.assertEqual(self.paste(best["paste"]), best["totals"]["cpu"])

        (contract,) = best["contracts"]
        self.assertIn(contract["stack_bound"], range(40_000, 41_000))
        self.assertEqual(contract["stack_size"], 65536)
        self.run_profiler(*self.runs_with_stack(contract, best["stack_bytes"]))
        self.run_profiler(*self.runs_with_stack(contract, best["stack_bytes"] - 16), status=1)

    def test_recursion_is_named_and_keeps_its_stack(self):
        self.make(flat=FLAT, deep=RECURSIVE)
        _, best = self.tune()
        self.assertIn("it recurses: deep::descend calls deep::descend", self.text)
        self.assertEqual(
            {each["name"]: each["stack_size"] for each in best["contracts"]}, {"flat": 65536, "deep": 1 << 20}
        )
        self.assertEqual(self.paste(best["paste"]), best["totals"]["cpu"])

    def test_a_build_that_fails_or_answers_otherwise_is_a_row_and_is_not_recommended(self):
        self.make(fickle=FICKLE)
        self.write("fickle/build.rs", TELL_LEVEL)
        self.write("../tools/wasm-opt", f'#!/bin/sh\nexec "{ROOT}/tests/lines/wasm-opt" "$@"\n')
        (self.folder / "../tools/wasm-opt").chmod(0o755)
        builds, best = self.tune({**CLEAN, "PATH": f"{self.folder.parent}/tools{os.pathsep}{CLEAN['PATH']}"})
        by_level = {build["settings"]["opt-level"]: build for build in builds.values()}
        self.assertIn("could not build fickle", by_level["s"]["problem"])
        self.assertEqual((by_level["3"]["same_results"], by_level["3"]["problem"]), (False, "fickle ends otherwise"))
        self.assertIn(best["settings"]["opt-level"], "z2")
        optimised = [build["same_results"] for build in builds.values() if build["settings"]["wasm-opt"]]
        self.assertEqual(optimised, [True, True])

    def test_a_scenario_of_other_contracts_is_refused(self):
        self.make(flat=FLAT)
        self.write("test.scenario", "asset usdc\nmeasure name usdc name\n")
        self.assertIn("such as flat.wasm", self.refusal("tune", "test.scenario", env=CLEAN))
