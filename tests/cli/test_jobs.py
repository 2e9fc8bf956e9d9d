"""--jobs changes how long a command takes, and no byte of what it prints or writes."""

import json
import os
import pathlib
import re
import signal
import subprocess
import sys
import time
import unittest

import crowds
from calls import FIXTURES, CallTest
from support import PROFILER

SEARCH = ("run", FIXTURES / "planted/planted.scenario", "--search", "--runs", 600)


needs_proc = unittest.skipUnless(sys.platform == "linux", "it finds the jobs in /proc")


def jobs_of(parent, count):
    """Waits until it has that many."""
    children = pathlib.Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
    while len(found := children.read_text().split()) < count and parent.poll() is None:
        time.sleep(0.001)
    return [int(job) for job in found]


def is_running(process):
    try:
        return pathlib.Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class JobsTest(CallTest):
    def everything(self, jobs, *words, status=0):
        folder = self.folder / f"jobs-{jobs}"
        folder.mkdir(exist_ok=True)
        run = self.run_profiler(*words, "--jobs", jobs, cwd=folder, status=status)
        files = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        return run.stdout, run.stderr, files


class SearchTest(JobsTest):
    def test_any_number_of_jobs_gives_the_same_bytes(self):
        alone = self.everything(1, *SEARCH, "-o", "report.json")
        self.assertGreater(len(alone[2]), 1, "no case was saved")
        self.assertEqual(self.everything(5, *SEARCH, "-o", "report.json"), alone)

    def test_a_job_hands_over_all_that_it_found(self):
        """One chosen step is searched without a job."""
        searches = self.profile(*SEARCH, "--save-case", "cases")["searches"]
        self.assertGreater(len(searches), 1)
        for by_job in searches:
            alone = self.profile(*SEARCH, "--only", by_job["id"], "--save-case", f"cases/{by_job['id']}")
            del by_job["name"], by_job["summary"]
            self.assertEqual({key: alone[key] for key in by_job}, by_job)

    @needs_proc
    def test_an_interrupt_of_the_parent_ends_every_job_with_what_it_has(self):
        words = [PROFILER, *SEARCH[:3], "--runs=1000000000", "--jobs=2", "--format=json", "-o-"]
        with subprocess.Popen(words, cwd=self.folder, stdout=subprocess.PIPE) as parent:
            self.addCleanup(parent.kill)
            jobs_of(parent, 2)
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


class SuiteTest(JobsTest):
    def suite(self, copies):
        self.recording = crowds.recording(self.folder / "recording", copies)
        return "test", "--recording", self.recording

    def same_for_any_jobs(self, *words, status=0):
        alone = self.everything(1, *words, status=status)
        for jobs in 2, 7:
            self.assertEqual(self.everything(jobs, *words, status=status), alone)
        return alone

    def test_every_format_has_the_same_bytes(self):
        words = self.suite(3)
        for extensions in "txt json md xml html", "folded svg speedscope.json pb.gz":
            files = self.same_for_any_jobs(*words, *(f"-oout.{extension}" for extension in extensions.split()))[2]
        self.assertEqual(len(files), 9)

    def test_a_baseline_and_its_verdict_have_the_same_bytes(self):
        words = *self.suite(2), "-oout.json", "-oout.xml", "-oout.html"
        self.same_for_any_jobs(*words, "--update")
        for baseline in self.folder.glob("*/cost.baseline"):
            baseline.write_text(re.sub(r"(cpu\W+\d+)\d", r"\1", baseline.read_text()))
        self.assertIn("regressed", self.same_for_any_jobs(*words, status=3)[0])

    def test_the_first_damaged_test_is_reported_whichever_job_meets_it(self):
        words = self.suite(3)
        for name in "1-5.journal", "1-6.journal", "2-5.journal":
            with (self.recording / name).open("ab") as journal:
                journal.write(b"\xff" * 12)
        self.assertRegex(self.same_for_any_jobs(*words, status=2)[1], r"1-[56].journal is damaged")

    def started(self):
        words = [PROFILER, *self.suite(100), "--jobs=2", "-oout.json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        parent = subprocess.Popen(words, cwd=self.folder, **pipes)
        self.addCleanup(parent.kill)
        jobs = jobs_of(parent, 2)
        self.assertEqual(len(jobs), 2)
        self.files = set(self.folder.iterdir())
        return parent, jobs

    def assert_nothing_is_left(self, jobs):
        deadline = time.monotonic() + 60
        while any(map(is_running, jobs)):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        self.assertEqual(set(self.folder.iterdir()), self.files)

    @needs_proc
    def test_a_job_that_dies_is_an_error(self):
        parent, jobs = self.started()
        os.kill(jobs[1], signal.SIGKILL)
        output, errors = parent.communicate(timeout=300)
        self.assertEqual((parent.returncode, output), (2, ""))
        self.assertRegex(errors, r"\Aerror: a job was ended by signal 9 .*try fewer --jobs\n")
        self.assert_nothing_is_left(jobs)

    @needs_proc
    def test_an_interrupt_leaves_no_job_and_no_output(self):
        parent, jobs = self.started()
        parent.send_signal(signal.SIGINT)
        self.assertEqual(parent.communicate(timeout=300), ("", ""))
        self.assertEqual(parent.returncode, -signal.SIGINT)
        self.assert_nothing_is_left(jobs)
