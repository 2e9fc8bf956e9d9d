"""Which source files are read, and when one counts as changed since a build."""

import os
import shutil
import subprocess
import time
import unittest

from calls import DUMMY, FIXTURES, CallTest, assumed

SOURCE = "fixtures/dummy-contract/src/lib.rs"
TEXT = (FIXTURES.parent / SOURCE).read_text()
SAME_SHAPE = TEXT.replace("fibonacci(n - 2)", "fibonacci(n - 3)")
DEPLOYED = (FIXTURES / "deployed" / DUMMY.name).read_bytes()
RELEASE, TWIN = "target/wasm32v1-none/release/a.wasm", "target/debug-twins/a.debug.wasm"


class SourceTest(CallTest):
    """Has its own cache, and gives each file that it writes a later time than the last."""

    def setUp(self):
        super().setUp()
        self.outside = self.folder.resolve()
        self.folder = self.outside / "my project"
        self.variables = {**os.environ, "XDG_CACHE_HOME": str(self.outside / "cache")}
        self.clock = int(time.time()) - 1000
        self.write("Cargo.toml", "")

    def write(self, name, content):
        super().write(name, content)
        self.touch(name)
        return name

    def touch(self, name):
        self.clock += 10
        os.utime(self.folder / name, (self.clock, self.clock))

    def run_profiler(self, *args, **options):
        return super().run_profiler(*args, **{"env": self.variables, **options})

    def call(self, code, *options):
        return "--wasm", code, "--fn", "fibonacci", *options, "--", "--n", 3

    def states(self, code, *options):
        return [source["state"] for source in self.profile(*self.call(code, *options))["sources"]]


class ReachTest(SourceTest):
    def build_naming(self, path):
        """A build whose DWARF has another path, of the same length, for its source."""
        old = "dummy-contract/src"  # below `fixtures`
        return self.write("a.wasm", DUMMY.read_bytes().replace(old.encode(), path.ljust(len(old), "/").encode()))

    def test_a_path_that_leaves_the_workspace_is_not_read_unless_its_folder_is_named(self):
        self.write("../other/lib.rs", TEXT)
        for path in "../../other", "../other":
            with self.subTest(path):
                self.assertEqual(self.states(self.build_naming(path)), ["missing"])
                self.assertEqual(self.states("a.wasm", "--debug", "../other"), ["read"])

    def test_a_link_is_followed_only_to_rust_source_in_the_workspace(self):
        self.write("a.wasm", DUMMY.read_bytes())
        link = self.folder / SOURCE
        link.parent.mkdir(parents=True)
        for target, state in ("../secret.rs", "missing"), (".env", "missing"), ("shared/lib.rs", "read"):
            with self.subTest(target):
                link.unlink(missing_ok=True)
                link.symlink_to(self.folder / self.write(target, TEXT))
                self.assertEqual(self.states("a.wasm"), [state])

    def test_a_linked_folder_leads_nowhere_else(self):
        self.write(f"../other/{SOURCE}", TEXT)
        (self.folder / "fixtures").symlink_to("../other/fixtures")
        self.assertEqual(self.states(self.write("a.wasm", DUMMY.read_bytes())), ["missing"])

    def test_the_home_folder_is_no_workspace(self):
        self.write(SOURCE, TEXT)
        self.write("a.wasm", DUMMY.read_bytes())
        self.variables["HOME"] = str(self.folder)
        self.assertEqual(self.states("a.wasm"), ["read"])
        (self.folder / "Cargo.toml").unlink()
        self.assertEqual(self.states("a.wasm"), ["missing"])


class ChangeTest(SourceTest):
    def setUp(self):
        super().setUp()
        self.write(SOURCE, TEXT)

    def release(self, *more_sources):
        """As Cargo leaves it."""
        paths = (str(self.folder / path).replace(" ", "\\ ") for path in (RELEASE, SOURCE, *more_sources))
        self.write(RELEASE.replace(".wasm", ".d"), f"{next(paths)}: {' '.join(paths)}\n")
        return self.write(RELEASE, DEPLOYED)

    def git(self, *words):
        date = f"{self.clock} +0000"
        variables = {**self.variables, "GIT_COMMITTER_DATE": date, "GIT_CONFIG_GLOBAL": os.devnull}
        command = "git", "-c", "user.name=a", "-c", "user.email=a@example.com", *words
        subprocess.run(command, cwd=self.folder, env=variables, check=True, capture_output=True)

    def assert_stale(self, code, source=SOURCE):
        self.assertIn(f"{source} has changed since a.wasm was built", assumed(self.profile(*self.call(code))))

    def assert_current(self, code):
        self.assertEqual(self.run_profiler(*self.call(code)).stderr, "")
        self.assertNotIn("newer", self.states(code))

    def test_content_decides_and_not_time(self):
        for build in self.release, lambda: self.write("a.wasm", DUMMY.read_bytes()):
            self.write(SOURCE, TEXT)
            self.assert_current(code := build())
            self.write(SOURCE, "\ufeff" + TEXT.replace("\n", "\r\n"))
            self.assert_current(code)
            self.write(SOURCE, SAME_SHAPE)
            self.assert_stale(code)
            self.write(SOURCE, TEXT)
            self.assert_current(code)

    def test_a_new_build_clears_it(self):
        self.assert_current(self.release())
        self.write(SOURCE, TEXT + "// A comment.\n")
        self.assert_stale(RELEASE)
        self.assert_current(self.release())

    def test_a_file_with_no_code_counts(self):
        self.assert_current(self.release(self.write("src/constants.rs", "const FEE: u32 = 3;")))
        self.write("src/constants.rs", "const FEE: u32 = 4;")
        self.assert_stale(RELEASE, "src/constants.rs")

    def test_a_debug_build_is_held_to_its_source_at_first_sight(self):
        for edit in "\n" + TEXT, TEXT.replace("fibonacci(n - 1)", "twelve + fibonacci(n - 1)"), TEXT[:900]:
            self.write(SOURCE, edit)
            self.assert_stale(self.write("a.wasm", DUMMY.read_bytes()))
            self.assertEqual(self.states("a.wasm"), ["newer"])

    def test_a_twin_alone_can_be_out_of_date(self):
        self.write(TWIN, DUMMY.read_bytes())
        self.assert_current(self.release())
        self.write(SOURCE, SAME_SHAPE)
        notes = assumed(self.profile(*self.call(self.release())))
        self.assertIn(f"a.debug.wasm is older than {SOURCE}", notes)
        self.assertNotIn("has changed since", notes)
        self.assertEqual(self.states(RELEASE), ["newer"])

    def test_a_twin_that_was_built_again_shows_that_the_contract_was_not(self):
        self.release()
        self.write(SOURCE, SAME_SHAPE)
        self.write(TWIN, DUMMY.read_bytes().replace(b"\x41\x7e\x6a", b"\x41\x7d\x6a", 1))
        self.assert_stale(RELEASE)

    def test_old_code_outside_cargos_folder_may_be_kept_on_purpose(self):
        self.write("a.wasm", DEPLOYED)
        self.write(SOURCE, SAME_SHAPE)
        self.write(TWIN, DUMMY.read_bytes().replace(b"\x41\x7e\x6a", b"\x41\x7d\x6a", 1))
        self.assertNotIn("has changed since", assumed(self.profile(*self.call("a.wasm"))))

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_git_tells_an_edit_from_a_touch_at_first_sight(self):
        self.git("init")
        self.git("add", SOURCE)
        self.git("commit", "-m", "First")
        self.release()
        self.touch(SOURCE)
        self.assert_current(RELEASE)
        self.release()
        self.write(SOURCE, SAME_SHAPE)
        self.assert_stale(RELEASE)
        self.git("commit", "-am", "Second")
        self.assert_stale(RELEASE)

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_a_fresh_clone_is_current(self):
        self.write("a.wasm", DUMMY.read_bytes())
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "First")
        self.clock += 100
        self.git("clone", "-c", "core.autocrlf=true", ".", "../clone")
        self.folder = self.outside / "clone"
        os.utime(self.folder / "a.wasm", (self.clock - 50,) * 2)
        self.assertIn(b"\r\n", (self.folder / SOURCE).read_bytes())
        self.assert_current("a.wasm")
