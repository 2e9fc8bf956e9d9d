"""What the tests of the command line share."""

import json
import os
import pathlib
import resource
import subprocess
import sys
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROFILER = pathlib.Path(os.environ.get("PROFILER", ROOT / "build/soroban-cost-profiler")).resolve()
IS_SANITIZED = b"__asan_init" in PROFILER.read_bytes()

slow = unittest.skipIf(IS_SANITIZED, "it takes minutes under the sanitizers, and shorter tests run the same code")
needs_address_limit = unittest.skipIf(
    sys.platform != "linux" or IS_SANITIZED,
    "only Linux limits the address space, and AddressSanitizer reserves terabytes of it",
)


def limit_address_space():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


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
        return json.loads(self.output("json", *args, status=status))

    def output(self, format_name, *args, **options):
        """What the profiler prints in a format."""
        end = args.index("--") if "--" in args else len(args)
        return self.run_profiler(*args[:end], "--format", format_name, "--output", "-", *args[end:], **options).stdout

    def refusal(self, *args, **options):
        """The one line that bad usage or input is refused with."""
        run = self.run_profiler(*args, status=2, **options)
        self.assertEqual(run.stdout, "")
        self.assertRegex(run.stderr, r"\Aerror: .*\n\Z")
        return run.stderr

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name
