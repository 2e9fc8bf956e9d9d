"""`tune` with a stand-in for Cargo, which writes small modules. tests/tune has the real one."""

import json

from small_workspace import BUILT, make_workspace, module
from support import ProfilerTest


class TuneTest(ProfilerTest):
    def setUp(self):
        super().setUp()
        self.env = make_workspace(self.folder)
        self.write("test.scenario", f"deploy one {BUILT}\nmeasure one one run\n")

    def tune(self, plan):
        self.write("plan.json", json.dumps(plan))
        report = json.loads(self.output("json", "tune", "test.scenario", env=self.env))
        self.builds, self.notes = report["builds"], " ".join(report["notes"])
        return report["builds"][report["best"]]

    def test_the_stack_is_above_the_bound_and_hides_no_rustflags(self):
        best = self.tune({"all": {"frame": 40_000}})
        self.assertEqual((best["settings"]["stack-size"], best["stack_bytes"]), (65536, 40_000))
        self.assertIn("cargo:rustc-link-arg=-zstack-size=65536", best["paste"])
        self.assertNotIn("rustflags", best["paste"])

    def test_a_build_that_outgrows_the_users_stack_is_not_recommended(self):
        best = self.tune({"all": {"stack": 32768}, "3": {"frame": 40_000, "waste": 0}})
        self.assertEqual(best["name"], "your own")
        self.assertEqual(self.builds[-1]["problem"], "one may need more stack than it has")

    def test_a_stack_that_is_outgrown_already_is_named(self):
        self.tune({"all": {"stack": 32768, "frame": 40_000}})
        self.assertIn("one may overflow its stack of 32,768 bytes. Set -zstack-size=65536.", self.notes)

    def test_no_build_claims_a_stack_that_the_users_flag_overrides(self):
        best = self.tune({"all": {"stack": 1 << 18}, "3": {"waste": 0}})
        self.assertEqual(best["paste"], "# Cargo.toml\n[profile.release]\nopt-level = 3\n")
        self.assertIn("-zstack-size=32768 would do", self.notes)

    def test_a_profile_in_cargos_configuration_is_the_users_own(self):
        self.write("home/config.toml", "[profile.release]\nopt-level = 2\n")
        self.write(".cargo/config.toml", "[profile.release]\nopt-level = 3\n")
        best = self.tune({"z": {"waste": 0}})
        self.assertEqual([build["settings"]["opt-level"] for build in self.builds], list("33zs2"))
        self.assertIn('/.cargo/config.toml\n[profile.release]\nopt-level = "z"\n', best["paste"])

    def test_a_profile_in_the_environment_is_the_users_own(self):
        self.env["CARGO_PROFILE_RELEASE_OPT_LEVEL"] = "s"
        self.tune({})
        self.assertEqual([build["settings"]["opt-level"] for build in self.builds], list("ssz23"))
        self.assertIn("CARGO_PROFILE_RELEASE_OPT_LEVEL is set", self.notes)

    def test_an_earlier_release_in_a_scenario_stays_as_it_is(self):
        for old in "releases/one.wasm", "one.v1.wasm":
            self.write(old, module(waste=500))
            self.write("test.scenario", f"deploy one '{BUILT}'\ndeploy old {old}\nmeasure old old run\n")
            self.tune({})
            self.assertEqual(len({build["totals"]["cpu"] for build in self.builds}), 1)

    def test_a_workspace_that_does_not_build_is_refused_with_the_cause(self):
        run = self.run_profiler("tune", "test.scenario", env=self.env, status=2)
        self.assertIn("could be built: Cargo could not build one", run.stderr)
