"""--jobs changes how long a search takes, and no byte of what it prints or writes."""

import json
import pathlib
import signal
import subprocess
import sys
import time
import unittest

from calls import FIXTURES, CallTest
from support import PROFILER

SEARCH = ("run", FIXTURES / "planted/planted.scenario", "--search", "--runs", 600)


class JobsTest(CallTest):
    def everything(self, jobs):
        folder = self.folder / str(jobs)
        folder.mkdir()
        run = self.run_profiler(*SEARCH, "--jobs", jobs, "-o", "report.json", cwd=folder)
        files = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        return run.stdout, run.stderr, files

    def test_any_number_of_jobs_gives_the_same_bytes(self):
        alone = self.everything(1)
        self.assertGreater(len(alone[2]), 1, "no case was saved")
        self.assertEqual(self.everything(5), alone)

    def test_a_job_hands_over_all_that_it_found(self):
        """One chosen step is searched without a job."""
        searches = self.profile(*SEARCH, "--save-case", "cases")["searches"]
        self.assertGreater(len(searches), 1)
        for by_job in searches:
            alone = self.profile(*SEARCH, "--only", by_job["id"], "--save-case", f"cases/{by_job['id']}")
            self.assertEqual({key: alone[key] for key in by_job}, by_job)

    @unittest.skipUnless(sys.platform == "linux", "it finds the jobs in /proc")
    def test_an_interrupt_of_the_parent_ends_every_job_with_what_it_has(self):
        words = [PROFILER, *SEARCH[:3], "--runs=1000000000", "--jobs=2", "--format=json", "-o-"]
        with subprocess.Popen(words, cwd=self.folder, stdout=subprocess.PIPE) as parent:
            self.addCleanup(parent.kill)
            children = pathlib.Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
            while len(children.read_text().split()) < 2 and parent.poll() is None:
                time.sleep(0.01)
            parent.send_signal(signal.SIGINT)
            report = json.loads(parent.communicate(timeout=300)[0])
        self.assertTrue(report["interrupted"])
        self.assertGreaterEqual(len(report["searches"]), 2)

    def test_the_first_failure_is_reported_whichever_job_ends_first(self):
        self.write("file", "")
        refusals = {self.refusal(*SEARCH, "--save-case", "file/cases", "--jobs", jobs) for jobs in (1, 5)}
        self.assertEqual(len(refusals), 1)
        self.assertIn("file/cases", refusals.pop())

    def test_no_jobs_are_refused(self):
        self.assertIn("--jobs: it must be at least 1", self.refusal(*SEARCH, "--jobs", 0))
