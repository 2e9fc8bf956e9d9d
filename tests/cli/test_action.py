"""The script of the GitHub Action, run as a runner would run it."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
from unittest import mock

import dearer
from calls import DUMMY
from dearer_case import PLACE, SCENARIO, DearerTest
from support import PROFILER, ROOT


def commands_in(log):
    """The lines that a runner would obey."""
    obeyed = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", log)
    return [line for line in obeyed.splitlines() if line]


class ActionTest(DearerTest):
    def act(self, status=0, **inputs):
        inputs = {"file": "test.scenario", "working_directory": self.folder.name, **inputs}
        environment = {
            **os.environ,
            "INPUT_PROFILER": str(PROFILER),
            **{f"INPUT_{name.upper()}": value for name, value in inputs.items()},
            "GITHUB_WORKSPACE": self.folder.parent.resolve(),
            "GITHUB_OUTPUT": self.folder / self.write("output", ""),
            "GITHUB_STEP_SUMMARY": self.folder / self.write("summary", ""),
            "RUNNER_TEMP": self.folder,
        }
        script = [sys.executable, "-I", ROOT / "action/run.py"]
        run = subprocess.run(
            script, cwd=self.folder.parent, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual((run.returncode, run.stderr), (status, ""), run.stdout)
        outputs = dict(line.split("=", 1) for line in (self.folder / "output").read_text().splitlines())
        self.assertEqual(set(outputs), {"status", "reports"})
        self.reports = {path.name for path in pathlib.Path(outputs["reports"]).iterdir()}
        self.summary = (self.folder / "summary").read_text()
        commands = commands_in(run.stdout)
        self.notices = [command for command in commands if command.startswith("::notice ")]
        return [command for command in commands if command not in self.notices]

    def test_a_pass_has_a_summary_and_flame_graphs_but_no_annotation(self):
        self.update()
        self.assertEqual(self.act(arguments="--tolerance 1%"), [])
        self.assertIn("3 unchanged", self.summary)
        self.assertLessEqual({"flame.memory.svg", "profile.storage.html", "junit.xml", "report.json"}, self.reports)

    def test_the_line_that_grew_is_annotated_from_the_top_of_the_repository(self):
        self.update()
        self.use_dearer()
        (annotation,) = [line for line in self.act(status=3) if ".rs" in line]
        place = f"file={self.folder.name}/{dearer.SOURCE},line={dearer.line()}"
        self.assertRegex(annotation, rf"^::error title=[^,]*,{place}::memory: cpu grew by")
        self.assertIn(PLACE, self.summary)
        self.act(tolerance="200%")

    def test_a_breached_limit_is_annotated_in_the_scenario(self):
        self.write("test.scenario", SCENARIO.replace("storage_loop", "storage_loop --max-cpu 5"))
        (annotation,) = self.act(status=3)
        self.assertIn("/test.scenario,line=4::CPU is", annotation)

    def test_a_step_that_the_run_lacks_is_an_error(self):
        self.update()
        self.write("test.scenario", SCENARIO.replace("measure entries", "call"))
        (annotation,) = self.act(status=3)
        self.assertRegex(annotation, r"^::error title=Step entries::\w")

    def test_a_run_that_held_nothing_is_an_error(self):
        self.update()
        baseline = self.folder / "test.scenario.baseline"
        self.write(baseline.name, baseline.read_text().split("\n\n")[0] + "\n")
        (annotation,) = self.act(status=3)
        self.assertRegex(annotation, "^::error title=`check` failed::")

    def test_an_assumption_is_noted_once_for_all_its_steps(self):
        steps = "".join(f"measure {name} usdc mint -- --to alice --amount 1\n" for name in ("first", "second"))
        self.write("test.scenario", "asset usdc\n" + steps)
        self.update()
        self.assertEqual(self.act(), [])
        self.assertIn("%0AIn: first, second", "".join(self.notices))

    def test_many_failing_steps_leave_room_for_the_line_that_grew(self):
        steps = "".join(f"measure over{n} dummy add --max-cpu 5 -- --a {n} --b 1\n" for n in range(12))
        self.update()
        self.write("test.scenario", SCENARIO.replace("measure memory", steps + "measure memory"))
        self.use_dearer()
        annotations = self.act(status=3)
        self.assertEqual(len(annotations), 10)
        self.assertIn(f"{dearer.SOURCE},line={dearer.line()}::", annotations[0])
        for number in range(12):
            self.assertRegex("\n".join(annotations), rf"Step over{number}\b")

    def test_twins_are_built_with_the_options_that_are_given(self):
        self.update()
        cargo = self.folder / self.write("bin/cargo", '#!/bin/sh\necho "cargo got $*" >&2; exit 1\n')
        cargo.chmod(0o755)
        with mock.patch.dict(os.environ, PATH=f"{cargo.parent}:{os.environ['PATH']}", CARGO=str(cargo)):
            (annotation,) = self.act(status=2, twins="--manifest-path 'a b/Cargo.toml'")
            self.assertRegex(annotation, "cargo got .*a b/Cargo.toml")
            self.act(status=2, twins="True")
            self.act(twins="false")

    def test_the_cache_key_follows_homebrews_libraries(self):
        tools = self.folder / "bin"
        brew = self.folder / self.write(
            "bin/brew", '#!/bin/sh\n[ "$3" = nettle ] && echo "$3 $NETTLE" || echo "$3 1"\n'
        )
        brew.chmod(0o755)
        for name in ("bash", "cat", "dirname", "find", "git", "sort", "uname", "xargs"):
            (tools / name).symlink_to(shutil.which(name))
        keys = [
            subprocess.check_output([ROOT / "action/install", "key"], env={"PATH": str(tools), "NETTLE": version})
            for version in ("3.10", "3.10", "4.0")
        ]
        self.assertRegex(keys[0], rb"\Akey=[\w-]+\n\Z")
        self.assertEqual([key == keys[0] for key in keys], [True, True, False])

    def test_explain_annotates_the_dearest_lines(self):
        self.write("budget.toml", '[functions.memory_heavy_loop]\nargs = ["--iterations", "200"]\n')
        row = {"package": "a", "function": "memory_heavy_loop", "metric": "CPU Instructions", "value": 9, "pass": False}
        annotations = self.act(
            command="explain", file=self.write("r.json", json.dumps([row])), arguments=f"-w '{DUMMY}'"
        )
        self.assertRegex(annotations[0], rf"^::warning title=a%3A%3Amemory_heavy_loop .*line={dearer.line() - 10}::")
        self.assertIn("flame.svg", self.reports)
        self.assertIn("padded", self.summary)

    def test_inputs_stay_text(self):
        self.update()
        for name in ("command", "file", "working_directory", "tolerance", "baseline", "arguments", "twins"):
            for text in ("$(touch ran); `touch ran`", "x\n::warning::obeyed\n'"):
                with self.subTest(name):
                    (command,) = self.act(status=2, **{name: text})
                    self.assertTrue(command.startswith("::error title=The profiler could not"), command)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_contracts_text_stays_text(self):
        hostile = "::warning::obeyed, 100%0A"
        self.use(DUMMY, (ROOT / dearer.SOURCE).read_text().replace(dearer.BEFORE, hostile + "\n"))
        self.update()
        commands = self.act(status=3, arguments="--set turns=300")
        self.assertIn(f"`{hostile}`", self.summary)
        self.assertEqual({command.split()[0] for command in commands}, {"::error"})

    def test_no_expression_is_part_of_a_script(self):
        action = (ROOT / "action.yml").read_text()
        scripts = re.findall(r"^      run: (.*(?:\n        .*)*)", action, re.MULTILINE)
        self.assertEqual([script for script in scripts if "${{" in script or "action/" not in script], [])
        self.assertEqual(len(scripts), action.count("shell: bash"))
