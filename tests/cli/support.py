"""What the tests of the command line share."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROFILER = pathlib.Path(os.environ.get("PROFILER", ROOT / "build/soroban-cost-profiler")).resolve()


class ProfilerTest(unittest.TestCase):
    """Runs the profiler in a folder of the test's own, `self.folder`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def run_profiler(self, *args, status=0, **options):
        options = {"cwd": self.folder, "capture_output": True, "encoding": "utf-8", "timeout": 300, **options}
        run = subprocess.run([PROFILER, *map(str, args)], check=False, **options)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def profile(self, *args, status=0):
        return json.loads(self.run_profiler("--format", "json", "--output", "-", *args, status=status).stdout)
