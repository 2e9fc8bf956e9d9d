"""The same inputs give the same bytes: in another run, folder, locale and time zone, and from another compiler's build
if OTHER_PROFILER names one."""

import json
import os
import shutil
import subprocess

from support import PROFILER, ROOT, ProfilerTest

VAULT = "fixtures/vault.scenario"
DUMMY = "fixtures/wasm/dummy_contract.wasm"
FAILED = {"package": "a", "function": "fibonacci", "metric": "CPU Instructions", "value": 9, "pass": False}

# Each command, and the extensions of its outputs.
COMMANDS = (
    (f"run {VAULT}", "txt source.txt json svg html folded speedscope.json pb.gz"),
    (f"run {VAULT} --set lenders=7 --state-out state.json.gz --save-case case", "json"),
    ("run fixtures/accounts.scenario --only multisig", "json"),
    (f"check {VAULT} --update --baseline new.baseline", "txt"),
    (f"check {VAULT} --baseline new.baseline --set lenders=7", "txt json md xml"),
    ("compare 0.json 1.json", "txt json md svg html"),
    (f"--wasm {DUMMY} --fn store_many --sweep count=0..300", "txt json md html"),
    (f"explain report.json --wasm {DUMMY}", "txt json md svg"),
)


class DeterminismTest(ProfilerTest):
    def files_of(self, program, name, **variables):
        folder = self.folder / name
        shutil.copytree(ROOT / "fixtures", folder / "fixtures", ignore=shutil.ignore_patterns("target"))
        for path in folder.rglob("*.rs"):
            os.utime(path, (0, 0))  # a report says so if source is newer than its build
        (folder / "budget.toml").write_text('[functions.fibonacci]\nargs = ["--n", "9"]\n')
        (folder / "report.json").write_text(json.dumps([FAILED]))
        for number, (command, extensions) in enumerate(COMMANDS):
            words = [program, *command.split(), *(f"--output={number}.{each}" for each in extensions.split())]
            run = subprocess.run(words, cwd=folder, env={**os.environ, **variables}, capture_output=True, check=False)
            self.assertIn(run.returncode, (0, 3), run.stderr)
            (folder / f"{number}.printed").write_bytes(run.stdout + run.stderr)
        return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def test_every_output_is_the_same(self):
        first = self.files_of(PROFILER, "a", LC_ALL="C", TZ="UTC")
        other = os.environ.get("OTHER_PROFILER", PROFILER)
        second = self.files_of(other, "b/länger name", LC_ALL="de_DE.UTF-8", TZ="XXX-13:45", MALLOC_PERTURB_="85")
        self.assertEqual(set(first), set(second))
        self.assertEqual([name for name in first if first[name] != second[name]], [])
