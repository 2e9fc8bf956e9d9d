"""The `build` subcommand, with the real Cargo. Its contracts do without the SDK, so that they compile at once.

Run with tests/cli on PYTHONPATH.
"""

import os
import subprocess

import truth
from support import ProfilerTest

WORKSPACE = """\
[workspace]
resolver = "3"
members = ["first-one", "second", "helper"]

[profile.release]
opt-level = "z"
strip = "symbols"
panic = "abort"
lto = true
"""

PACKAGE = """\
[package]
name = "{name}"
edition = "2021"

[lib]
crate-type = ["{kind}"]

[features]
more = []
"""

CONTRACT = """\
#![no_std]
#![allow(dead_code, unexpected_cfgs)]

#[link_section = "contractenvmetav0"]
static PROTOCOL: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

#[inline(never)]
fn count(turns: u64) -> u64 {
    let mut sum = 0;
    for turn in 0..turns {
        sum ^= core::hint::black_box(turn) * 77;
    }
    sum
}

#[no_mangle]
extern "C" fn NAME() -> u64 {
    core::hint::black_box(count(core::hint::black_box(100)));
    let answer = 1 + 10 * cfg!(flagged) as u64 + 100 * cfg!(feature = "more") as u64;
    answer << 32 | 4
}
"""
HOT_LINE = 16
SOURCE = "first-one/src/lib.rs"
TWIN, RELEASE = "target/debug-twins/first_one.debug.wasm", "target/wasm32v1-none/release/first_one.wasm"
CLEAN = {name: value for name, value in os.environ.items() if "RUSTFLAGS" not in name and name != "CARGO_TARGET_DIR"}


class BuildTest(ProfilerTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve() / "my contracts"
        self.write("Cargo.toml", WORKSPACE)
        for name, kind in ("first-one", "cdylib"), ("second", "cdylib"), ("helper", "lib"):
            self.write(f"{name}/Cargo.toml", PACKAGE.format(name=name, kind=kind))
            self.write(f"{name}/src/lib.rs", CONTRACT.replace("NAME", name.split("-")[0]))

    def build(self, *arguments, cwd="", **variables):
        """The twins that it names."""
        run = self.run_profiler("build", *arguments, cwd=self.folder / cwd, env={**CLEAN, **variables})
        return [os.path.relpath(path, self.folder) for path in run.stdout.splitlines()]

    def release(self, optimise):
        """As `stellar contract build`."""
        command = "cargo rustc --quiet --package first-one --release --target wasm32v1-none --crate-type cdylib"
        subprocess.run(command.split(), cwd=self.folder, env=CLEAN, check=True)
        if optimise:
            subprocess.run([truth.WASM_OPT, RELEASE, *truth.FLAGS, "-o", RELEASE], cwd=self.folder, check=True)

    def call(self, code):
        return self.profile("--wasm", code, "--fn", "first")

    def hottest_line(self):
        row = max(self.call(RELEASE)["lines"], key=lambda row: row["self"]["cpu"])
        return row["file"], row["line"]

    def test_each_contract_gets_a_twin_and_nothing_else_changes(self):
        self.assertEqual(self.build(), [TWIN, "target/debug-twins/second.debug.wasm"])
        self.assertEqual(os.listdir(self.folder / "target"), ["debug-twins"])
        self.assertEqual((self.folder / "Cargo.toml").read_text(), WORKSPACE)

    def test_a_twin_is_the_release_build_with_dwarf(self):
        self.release(optimise=False)
        self.assertEqual(self.build(cwd="first-one/src"), [TWIN])
        self.assertEqual(truth.strip((self.folder / TWIN).read_bytes()), (self.folder / RELEASE).read_bytes())
        self.assertEqual(self.hottest_line(), (SOURCE, HOT_LINE))
        self.assertEqual(self.call(RELEASE)["cpu_inferred"], 0)

    def test_after_an_edit_the_twin_is_stale_until_it_is_built_again(self):
        self.release(optimise=True)
        self.build("-p", "first-one")
        self.assertEqual(self.hottest_line(), (SOURCE, HOT_LINE))
        self.write(SOURCE, "\n" + (self.folder / SOURCE).read_text().replace("* 77", "* 78"))
        self.release(optimise=True)
        stale = (
            f"first_one.debug.wasm looks like a build of another revision: its code differs near {SOURCE}:{HOT_LINE}"
        )
        self.assertIn(stale, self.run_profiler("--wasm", RELEASE, "--fn", "first").stderr)
        self.build("-p", "first-one")
        self.assertEqual(self.hottest_line(), (SOURCE, HOT_LINE + 1))
        self.assertEqual(self.run_profiler("--wasm", RELEASE, "--fn", "first").stderr, "")

    def test_an_edit_that_leaves_the_code_alike_is_told_from_a_touch(self):
        self.release(optimise=True)
        self.build("-p", "first-one")
        (self.folder / SOURCE).touch()
        self.assertEqual(self.run_profiler("--wasm", RELEASE, "--fn", "first").stderr, "")
        self.release(optimise=True)
        self.build("-p", "first-one")
        self.write(SOURCE, (self.folder / SOURCE).read_text() + "// A comment.\n")
        self.build("-p", "first-one")
        stale = f"{SOURCE} has changed since first_one.wasm was built"
        self.assertIn(stale, self.run_profiler("--wasm", RELEASE, "--fn", "first").stderr)

    def test_code_that_differs_is_no_other_revision_if_the_source_is_the_same(self):
        self.release(optimise=True)
        self.build("-p", "first-one")
        times_77, times_78 = b"\x42\xcd\x00\x7e", b"\x42\xce\x00\x7e"
        self.write(RELEASE, (self.folder / RELEASE).read_bytes().replace(times_77, times_78))
        self.assertEqual(self.run_profiler("--wasm", RELEASE, "--fn", "first").stderr, "")
        (self.folder / RELEASE).with_suffix(".d").unlink()
        self.assertIn("another revision", self.run_profiler("--wasm", RELEASE, "--fn", "first").stderr)

    def test_the_users_flags_are_kept_wherever_they_are_set(self):
        for variables, config in [
            ({"RUSTFLAGS": "--cfg flagged"}, ""),
            ({"CARGO_ENCODED_RUSTFLAGS": "--cfg\x1fflagged"}, ""),
            ({"CARGO_BUILD_RUSTFLAGS": "--cfg flagged"}, ""),
            ({}, '[build]\nrustflags = ["--cfg", "flagged"]'),
            ({}, '[target.wasm32v1-none]\nrustflags = ["--cfg", "flagged"]'),
        ]:
            with self.subTest(variables or config):
                self.write(".cargo/config.toml", config)
                self.build("--package=first-one", **variables)
                profile = self.call(TWIN)
                self.assertEqual(profile["result"], 11)
                self.assertNotEqual(profile["lines"], [])

    def test_a_plain_cargo_build_has_a_twin_too(self):
        self.write("first-one/Cargo.toml", PACKAGE.format(name="first-one", kind='lib", "cdylib'))
        command = "cargo build --quiet --package first-one --release --target wasm32v1-none"
        subprocess.run(command.split(), cwd=self.folder, env=CLEAN, check=True)
        self.build("-p", "first-one", "--crate-type", "lib")
        self.assertEqual(self.hottest_line(), (SOURCE, HOT_LINE))

    def test_features_reach_cargo(self):
        self.build("-p", "first-one", "--features", "more")
        self.assertEqual(self.call(TWIN)["result"], 101)

    def test_what_is_missing_is_named(self):
        for arguments, message in [
            (("--target", "wasm32-wasip1-threads"), "run `rustup target add wasm32-wasip1-threads`"),
            (("-p", "secnod"), "no package `secnod`"),
            (("--manifest-path", "helper/Cargo.toml"), "no contract to build"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.refusal("build", *arguments, env=CLEAN))
        self.assertIn("run `build` inside one", self.run_profiler("build", cwd=self.folder.parent, status=2).stderr)

    def test_a_compiler_error_is_shown(self):
        self.write(SOURCE, "fn broken(")
        self.assertIn(f"{SOURCE}:1", self.run_profiler("build", env=CLEAN, status=2).stderr)
