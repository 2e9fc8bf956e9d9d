"""`build` with the words of `stellar contract build`, and with a member that does not compile; `test` with
an SDK that it cannot record. These contracts do without the real SDK, so that they compile at once.

Run with tests/cli and tests/lines on PYTHONPATH.
"""

import test_build
from support import ProfilerTest
from test_build import CLEAN, SOURCE, TWIN

SECOND = "target/debug-twins/second.debug.wasm"


class MembersTest(ProfilerTest):
    def setUp(self):
        super().setUp()
        self.write("Cargo.toml", test_build.WORKSPACE)
        for name, kind in ("first-one", "cdylib"), ("second", "cdylib"), ("helper", "lib"):
            self.write(f"{name}/Cargo.toml", test_build.PACKAGE.format(name=name, kind=kind))
            self.write(f"{name}/src/lib.rs", test_build.CONTRACT.replace("NAME", name.split("-")[0]))

    def test_a_member_that_fails_does_not_stop_the_others(self):
        self.write(SOURCE, "fn broken(")
        run = self.run_profiler("build", env=CLEAN, status=2)
        self.assertTrue((self.folder / SECOND).exists())
        self.assertIn("1 of 2 contracts were built. These were not: first-one", run.stderr)

    def test_the_flags_of_stellar_cli_are_passed_over(self):
        flags = "--meta a=b --optimize --out-dir out --optimize false --optimize=true --meta=c=d --no-cache -f x"
        self.run_profiler("build", *flags.split(), "--package", "first-one", "--features", "more", env=CLEAN)
        self.assertEqual(self.profile("--wasm", TWIN, "--fn", "first")["result"], 101)
        self.assertFalse((self.folder / "out").exists() or (self.folder / SECOND).exists())

    def test_an_sdk_that_cannot_be_recorded_is_named(self):
        manifest = self.folder / "second/Cargo.toml"
        sdk = '[dev-dependencies]\nsoroban-sdk = { path = "../sdk", features = ["testutils"] }\n'
        manifest.write_text(manifest.read_text() + sdk)
        for file in "lib.rs", "env.rs", "testutils.rs":
            self.write(f"sdk/src/{file}", "")
        for version in "21.7.0", "99.0.0":
            self.write(
                "sdk/Cargo.toml", f'[package]\nname = "soroban-sdk"\nversion = "{version}"\n[features]\ntestutils = []'
            )
            run = self.run_profiler("test", "-p", "second", env=CLEAN, status=2)
            self.assertIn(f"cannot record calls with soroban-sdk {version}; it records 22 to 30", run.stderr)
