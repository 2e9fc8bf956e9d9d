"""--deploy, and a scenario's measured uploads and deployments. With $ORACLE set, the real host judges the cases."""

import collections
import json
import os
import subprocess

from calls import DUMMY, FIXTURES, VAULT, CallTest, assumed

ARGUMENTS = ("--", "--admin", "admin", "--token", "native", "--oracle", "native")
DEPLOYED = FIXTURES / "deployed/vault.wasm"


def with_section(wasm, name, size):
    """The size of a section may be padded to five bytes."""
    body = bytes([len(name)]) + name.encode() + bytes(size)
    return wasm + b"\0" + bytes(len(body) >> 7 * i & 127 | 128 * (i < 4) for i in range(5)) + body


def function(profile, name):
    return next(row for row in profile["functions"] if row["name"] == name)


def without_declared(fee):
    return {part: stroops for part, stroops in fee.items() if part != "declared"}


class DeploymentTest(CallTest):
    def deploy(self, wasm, *args, **options):
        return self.profile("--wasm", wasm, "--deploy", *args, **options)


class TransactionsTest(DeploymentTest):
    def judge(self, case, profile):
        self.write(f"{case}/expected.json", json.dumps(profile))
        subprocess.run([os.environ["ORACLE"], "check", self.folder / case], check=True, capture_output=True)
        real = json.loads(subprocess.check_output([os.environ["ORACLE"], "fee", self.folder / case]))["used"]
        self.assertEqual((profile["fee"]["total"], profile["fee"]["rent"]), (real["total"], real["rent"]))

    def test_the_profile_is_the_sum_of_two_real_transactions(self):
        for args in (VAULT, *ARGUMENTS), (DEPLOYED, "--source", "admin", *ARGUMENTS), (DUMMY,):
            with self.subTest(args):
                both = self.deploy(args[0], "--save-case", "case", *args[1:])
                halves = {name: self.replay(f"case/{name}") for name in ("upload", "create")}
                for name, half in halves.items():
                    self.assertEqual(both["deploy"][name], without_declared(half["fee"]))
                    if "ORACLE" in os.environ:
                        self.judge(f"case/{name}", half)
                for metric, total in both["totals"].items():
                    self.assertEqual(total, sum(half["totals"][metric] for half in halves.values()), metric)
                    for table in "stacks", "functions", "timeline":
                        self.assertEqual(sum(row["self"].get(metric, 0) for row in both[table]), total, table)
                for key, used in both["resources"].items():
                    self.assertEqual(used, max(half["resources"][key] for half in halves.values()), key)
                self.assertEqual(both["cpu"], sum(row["cpu"] for row in both["cost_types"].values()))
                self.assertEqual(both["fee"]["total"], both["totals"]["fee"])
                self.assertEqual(both["fee"]["rent"], sum(entry["rent"] for entry in both["entries"]))

    def test_the_constructor_has_its_lines_and_its_steps(self):
        profile = self.deploy(VAULT, *ARGUMENTS)
        self.assertTrue(any(line["total"]["cpu"] and line["hits"] for line in profile["lines"]))
        self.assertIn("__constructor", [step.get("function") for step in profile["trace"]])

    def test_the_source_deploys_and_needs_no_signature_of_its_own(self):
        other, own = (self.deploy(VAULT, *source, *ARGUMENTS) for source in ((), ("--source", "admin")))
        self.assertLess(own["deploy"]["create"]["total"], other["deploy"]["create"]["total"])
        self.assertIn("only of the deployer", other["hints"][0])
        self.assertEqual(own["hints"], [])

    def test_a_saved_state_has_the_contract_and_its_code_is_not_uploaded_again(self):
        first = self.deploy(DUMMY, "--state-out", "state.json")
        call = self.profile("--state", "state.json", "--id", "contract", "--", "fibonacci", "--n", "10")
        self.assertEqual(call["result"], 55)
        second = self.deploy(DUMMY, "--state", "state.json")
        self.assertEqual(second["deploy"]["upload"]["total"], 0)
        self.assertEqual(second["deploy"]["rent_per_year"], first["deploy"]["rent_per_year"])
        self.assertNotEqual(second["result"], first["result"])
        self.assertIn("it is not uploaded", assumed(second))

    def test_a_creation_that_fails_still_has_its_upload(self):
        scenario = "measure d deploy vault wasm/vault.wasm -- --admin vault --token native --oracle native\n"
        profile = self.play(scenario + "call vault total\n", status=1)["d"]
        self.assertEqual((profile["ok"], profile["fee"]["rent"]), (False, profile["deploy"]["upload"]["rent"]))
        self.assertGreater(profile["fee"]["rent"], 0)

    def test_a_contract_that_is_no_account_cannot_authorise_its_own_constructor(self):
        profile = self.deploy(VAULT, "--", "--admin", "contract", *ARGUMENTS[3:], status=1)
        self.assertIn("has not authorised __constructor", profile["cause"])
        self.assertTrue(profile["complete"])
        refusal = self.play_refusal("deploy vault wasm/vault.wasm -- --admin vault --token native --oracle native\n")
        self.assertRegex(refusal, r"has not authorised __constructor .*, at fixtures/vault/src/lib.rs:\d+")

    def test_code_past_the_limit_is_shared_out_and_not_created(self):
        wasm = self.write("large.wasm", with_section(DEPLOYED.read_bytes(), "ballast", 131072))
        profile = self.deploy(wasm, *ARGUMENTS, status=1)
        self.assertIn("max_contract_code_entry_size_bytes", json.dumps(profile["limits_exceeded"]))
        self.assertEqual(profile["deploy"]["create"]["total"], 0)
        self.assertIn("no contract was created", assumed(profile))
        self.assertGreater(function(profile, "[section ballast]")["self"]["write-bytes"], 131072)

    def test_every_format_shows_the_rent(self):
        for name in "text", "markdown", "folded", "speedscope", "svg", "html":
            with self.subTest(name):
                metric = ("--metric", "fee") if name in ("folded", "speedscope") else ()
                self.assertIn("[Rust library]", self.output(name, "--wasm", VAULT, "--deploy", *metric, *ARGUMENTS))
        for name in "source", "trace", "junit", "pprof":
            self.run_profiler("--wasm", VAULT, "--deploy", "--format", name, "-o", name, *ARGUMENTS)
            self.assertGreater((self.folder / name).stat().st_size, 500)

    def test_bad_input_is_explained(self):
        for args, message in (
            (("--wasm", "wasm/floats.wasm"), r"no floating point, and .* at fixtures/floats/src/lib.rs:\d+"),
            ((), "give it with --wasm"),
            (("--wasm", DUMMY, "--fn", "f"), "takes no --fn"),
            (("--wasm", DUMMY, "--", "--n", "1"), "no constructor to take `--n`"),
            (("--wasm", VAULT), "--admin"),
            (("--wasm", VAULT, *ARGUMENTS, "--format", "json"), "before"),
            (("--wasm", VAULT, "--constructor-args", "--admin a", *ARGUMENTS), "not in both"),
        ):
            with self.subTest(message):
                self.assertRegex(self.refusal("--deploy", *args), message)


class SharesTest(DeploymentTest):
    def test_a_section_pays_what_it_adds(self):
        before = self.deploy(DEPLOYED, *ARGUMENTS)
        after = self.deploy(self.write("more.wasm", with_section(DEPLOYED.read_bytes(), "notes", 5000)), *ARGUMENTS)
        added = after["deploy"]["upload"]["total"] - before["deploy"]["upload"]["total"]
        self.assertAlmostEqual(function(after, "[section notes]")["self"]["fee"] / added, 1, delta=0.002)

    def test_the_parts_add_up_and_the_fixed_one_does_not_depend_on_the_code(self):
        fixed = []
        for wasm, arguments in (DEPLOYED, ARGUMENTS), (DUMMY, ()), (FIXTURES / "wasm/kernels.wasm", ()):
            profile = self.deploy(wasm, *arguments)
            parts = profile["deploy"]["parts"]
            self.assertEqual(sum(part["fee"] for part in parts), profile["deploy"]["upload"]["total"])
            self.assertEqual(sum(part["bytes"] for part in parts), profile["resources"]["write_bytes"])
            fixed.append(function(profile, "[any upload]")["self"]["fee"])
        self.assertAlmostEqual(max(fixed) / min(fixed), 1, delta=0.002)

    def test_deployed_bytes_get_lines_from_the_twin(self):
        bare, placed = (self.deploy(DEPLOYED, *debug, *ARGUMENTS) for debug in ((), ("--debug", VAULT)))
        self.assertEqual(bare["deploy"]["upload"], placed["deploy"]["upload"])
        self.assertEqual(placed["deploy"]["bytes"], DEPLOYED.stat().st_size)
        self.assertGreater(function(bare, "deposit")["self"]["fee"], 0)
        by_file = collections.Counter()
        for line in placed["lines"]:
            by_file[line["file"]] += line["self"]["fee"]
        self.assertGreater(by_file["fixtures/vault/src/store.rs"], placed["fee"]["total"] / 10)


class UpkeepTest(DeploymentTest):
    def test_a_years_rent_is_at_the_rate_that_the_deployment_paid(self):
        profile = self.deploy(VAULT, *ARGUMENTS)
        kept = [entry for entry in profile["entries"] if entry["durability"] == "persistent"]
        self.assertEqual(len(kept), 2)
        self.assertEqual(profile["deploy"]["rent_per_year"], sum(entry["rent_per_year"] for entry in kept))
        paid = sum(entry["rent"] for entry in kept)
        self.assertAlmostEqual(profile["deploy"]["rent_per_year"] / paid, 365 / 120, delta=0.001)


class ScenarioTest(DeploymentTest):
    DEPLOY = "deploy vault wasm/vault.wasm {} " + " ".join(ARGUMENTS) + "\n"
    CALL = "measure m vault deposit -- --from alice --amount 5 --deadline $now\n"

    def test_a_measured_deployment_leaves_what_a_plain_one_does(self):
        plain = self.play(self.DEPLOY.format("") + self.CALL)
        measured = self.play("measure d " + self.DEPLOY.format("") + self.CALL)
        only = self.play("measure d " + self.DEPLOY.format("") + self.CALL, "--only", "m")
        self.assertEqual(measured["m"]["totals"], plain["m"]["totals"])
        self.assertEqual(only["totals"], plain["m"]["totals"])
        self.assertEqual(measured["d"]["deploy"]["upload"], self.deploy(VAULT, *ARGUMENTS)["deploy"]["upload"])

    def test_an_upload_is_measured_alone(self):
        steps = self.play("measure u upload hash wasm/vault.wasm\nlet x = $hash\nmeasure d " + self.DEPLOY.format(""))
        self.assertEqual(steps["u"]["fee"]["total"], steps["u"]["deploy"]["upload"]["total"])
        self.assertEqual(steps["d"]["fee"]["total"], steps["d"]["deploy"]["create"]["total"])

    def test_a_contract_may_still_be_named_deploy(self):
        steps = self.play("deploy deploy wasm/dummy_contract.wasm\nmeasure m deploy fibonacci -- --n 10\n")
        self.assertEqual(steps["m"]["result"], 55)
        self.assertIn("measure NAME upload VARIABLE FILE", self.play_refusal("measure m upload wasm/vault.wasm\n"))

    def test_check_holds_a_deployment_to_its_limit_and_its_baseline(self):
        fee = self.deploy(VAULT, *ARGUMENTS)["fee"]["total"]
        for most, status in (fee, 0), (fee - 1, 3):
            scenario = self.write("max.scenario", "measure d " + self.DEPLOY.format(f"--max-fee {most}"))
            self.run_profiler("check", scenario, status=status)

        scenario = self.write("grown.scenario", "measure code upload hash code.wasm\n")
        self.write("code.wasm", DEPLOYED.read_bytes())
        self.run_profiler("check", scenario, "--update")
        self.run_profiler("check", scenario)
        self.write("code.wasm", with_section(DEPLOYED.read_bytes(), "notes", 100))
        self.assertIn("[section notes]", self.run_profiler("check", scenario, status=3).stdout)

    def test_a_deployment_that_grew_is_explained_by_its_fee(self):
        for name in "bloat_less_generic", "bloat":
            self.run_profiler("--wasm", f"wasm/{name}.wasm", "--deploy", "-o", f"{name}.json")
        files = "bloat_less_generic.json", "bloat.json"
        self.assertEqual(
            self.output("text", "compare", *files), self.output("text", "compare", *files, "--metric", "fee")
        )
        self.assertRegex(self.output("text", "compare", *files), r"\n +\+[\d,]+ .* fixtures/bloat/src/lib.rs:\d+")
