"""Usage: check.py PREFIX

Uses an installation as its user would: the program, the plugin's link, the man page, and the Tab key in three shells.
"""

import os
import pathlib
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PREFIX = pathlib.Path(sys.argv.pop(1)).resolve()
SHARE = PREFIX / "share"
ENVIRONMENT = {"PATH": f"{PREFIX}/bin:{os.environ['PATH']}", "TERM": "xterm", "LC_ALL": "C.UTF-8"}

# What is typed after the program's name, and what the line then becomes.
COMPLETIONS = {
    "comp": "compare",
    "--met": "--metric",
    "--metric write-": "--metric write-bytes",
    "--metric=write-": "--metric=write-bytes",
    "--frames a": "--frames all",
    "-w cont": "-w contract.wasm",
    "run a.scen": "run a.scenario",
    "run a.scenario --onl": "run a.scenario --only",
    "--onl": "--onl",
    "--fn cont": "--fn cont",
}


class InstalledTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(ROOT / "fixtures/wasm/dummy_contract.wasm", self.folder / "contract.wasm")
        (self.folder / "a.scenario").touch()
        self.options = {"cwd": self.folder, "env": {**ENVIRONMENT, "HOME": str(self.folder)}}

    def printed(self, *command):
        run = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False, **self.options)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertRegex(run.stderr, r"\A(wrote .*\n)?\Z")
        return run.stdout

    def test_both_names_profile_a_call(self):
        for program in ("soroban-cost-profiler", "stellar-cost-profiler"):
            report = self.printed(program, "-w", "contract.wasm", "-o", "r.html", "--", "add", "--a", "2", "--b", "3")
            self.assertRegex(report, r"(?s)add returned 5.*src/lib\.rs:\d+")
            self.assertIn("Reset Zoom", (self.folder / "r.html").read_text(encoding="utf-8"))

    def test_the_man_page_has_every_option(self):
        page = self.printed("man", "--warnings", "-M", SHARE / "man", "soroban-cost-profiler")
        options = set(re.findall(r"--[a-z-]+", self.printed("soroban-cost-profiler", "--help-all")))
        self.assertGreater(len(options), 20)
        self.assertEqual(options - set(re.findall(r"--[a-z-]+", page)), set())

    def check_shell(self, shell, set_up):
        """Types each line with a Tab, then puts `echo` before it, to see what it has become."""
        terminal, its_end = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_end)
        self.addCleanup(os.close, terminal)
        with subprocess.Popen(["setsid", "--ctty", *shell], **streams, **self.options) as process:
            os.close(its_end)
            try:
                self.converse(terminal, f"{set_up}\n", "")
                for typed, line in COMPLETIONS.items():
                    became = self.converse(terminal, f"soroban-cost-profiler {typed}\t", "\x01")
                    self.assertEqual(became.removeprefix("soroban-cost-profiler").rstrip("=").strip(), line)
            finally:
                process.kill()

    def converse(self, terminal, keys, go_home):
        os.write(terminal, f"{keys}{go_home}echo BE''GIN \x05 E''ND\n".encode())
        heard = b""
        while not (found := re.search(rb"BEGIN (.*?) ?END", heard)):
            self.assertTrue(select.select([terminal], [], [], 30)[0], heard)
            heard += os.read(terminal, 65536)
        return found[1].decode()

    def test_bash_completes(self):
        self.check_shell(["bash", "--norc"], f"source {SHARE}/bash-completion/completions/soroban-cost-profiler.bash")

    def test_zsh_completes(self):
        set_up = f"bindkey -e; fpath+={SHARE}/zsh/site-functions; autoload compinit; compinit -u -D"
        self.check_shell(["zsh", "--no-rcs"], set_up)

    def test_fish_completes(self):
        script = f"source {SHARE}/fish/vendor_completions.d/soroban-cost-profiler.fish; complete -C $argv[1]"
        for typed, line in COMPLETIONS.items():
            offers = self.printed("fish", "-c", script, "--", f"soroban-cost-profiler {typed}").splitlines()
            words = [offer.split("\t")[0] for offer in offers]
            self.assertEqual(words[:1], [] if typed == line else line.split()[-1:], typed)


if __name__ == "__main__":
    unittest.main()
