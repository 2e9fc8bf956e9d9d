"""The interpreter accepts, charges and stops as the network's does, in a small address space."""

import json

from modules import ANSWERS, STAGES, gist
from support import ROOT, ProfilerTest, limit_address_space, needs_address_limit

KERNELS = ROOT / "fixtures/wasm/kernels.wasm"
MODULES = {module["name"]: module for module in map(json.loads, ANSWERS.read_text().splitlines())}


class InterpreterTest(ProfilerTest):
    def check(self, name: str, stage: str, **options) -> None:
        expected = MODULES[name]["answers"][stage]
        arguments = STAGES[stage](bytes.fromhex(MODULES[name]["wasm"]), self.folder)
        run = self.run_profiler(*arguments, "--format=json", "-o", "-", status=int(bool(expected["error"])), **options)
        self.assertEqual(gist(json.loads(run.stdout)), expected)

    def test_modules_get_the_real_hosts_answers(self):
        for name, module in MODULES.items():
            for stage in module["answers"]:
                with self.subTest(module=name, stage=stage):
                    self.check(name, stage)

    def test_the_ceiling_passes_a_call_that_just_fits_and_stops_the_next(self):
        call = ["--wasm", KERNELS, "--fn", "mix", "--", "--rounds", 100]
        cpu = self.profile(*call)["cpu"]
        self.assertEqual(self.profile("--instruction-limit", cpu, *call)["cpu"], cpu)
        for ceiling in (cpu - 1, cpu * 3 // 4):
            stopped = self.profile("--instruction-limit", ceiling, *call, status=1)
            self.assertEqual(stopped["error"], {"type": "Budget", "code": "ExceededLimit"})
        self.assertEqual(stopped["stack"][0]["file"], "fixtures/kernels/src/compute.rs")

    @needs_address_limit
    def test_it_runs_in_2_gb_of_address_space(self):
        for name in ("grow-to-nearly-the-budget", "grow-past-4-gib", "values-overflow", "calls-too-deep"):
            self.check(name, "call", preexec_fn=limit_address_space)
        self.check("memory-of-4-gib", "upload", preexec_fn=limit_address_space)
        call = ["--wasm", KERNELS, "--fn", "branch", "--instruction-limit", 400_000_000, "--", "--depth", 40]
        run = self.run_profiler(*call, status=1, preexec_fn=limit_address_space)
        self.assertIn("CPU", run.stdout)
