"""A copy of the dummy contract, with its source, that a test can swap for the dearer one."""

import shutil

import dearer
from calls import DUMMY
from support import ROOT, ProfilerTest

SCENARIO = """\
let     turns = 200
deploy  dummy dummy.wasm
measure memory dummy memory_heavy_loop -- --iterations $turns
measure storage dummy storage_loop -- --iterations 5
measure entries dummy store_many -- --count 3
"""
PLACE = f"{dearer.SOURCE}:{dearer.line()}"


class DearerTest(ProfilerTest):
    def setUp(self):
        super().setUp()
        self.write("test.scenario", SCENARIO)
        self.use_original()

    def use(self, wasm, source):
        self.write(dearer.SOURCE, source)
        shutil.copyfile(wasm, self.folder / "dummy.wasm")

    def use_original(self):
        self.use(DUMMY, (ROOT / dearer.SOURCE).read_bytes())

    def use_dearer(self):
        self.use(dearer.WASM, dearer.source())

    def update(self, *args, status=0):
        return self.run_profiler("check", "test.scenario", "--update", *args, status=status)
