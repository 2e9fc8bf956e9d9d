"""`test` with the real Cargo, on ./workspace with the oldest and the newest SDK. The real host judges every call.

Run with tests/cli on PYTHONPATH. ORACLE is the path of tests/oracle's program.
"""

import hashlib
import json
import os
import pathlib
import re
import shutil
import signal
import subprocess
import tempfile
import time

import survey
from support import PROFILER, ROOT, ProfilerTest

HERE = ROOT / "tests/suite"
CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME", pathlib.Path.home() / ".cache")) / "soroban-cost-profiler/suite"
NO_STELLAR = os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("stellar", path=folder))
VARIABLES = {**os.environ, "PATH": NO_STELLAR, "CARGO_PROFILE_DEV_DEBUG": "0", "CARGO_INCREMENTAL": "0"}
VARIABLES.pop("CARGO_TARGET_DIR", None)
VARIABLES["SOROBAN_COST_PROFILER"] = str(PROFILER)
BANK = "bank/src/lib.rs"


def make_workspace(folder, lock, version=None):
    """A copy of the workspace with one of ./locks or with none, for that lock's SDK or for another version.

    Its builds are kept from one run to the next.
    """
    shutil.copytree(HERE / "workspace", folder, copy_function=shutil.copy)
    if lock:
        locked = pathlib.Path(shutil.copy(HERE / "locks" / f"{lock}.lock", folder / "Cargo.lock")).read_text()
        version = version or re.search(r'name = "soroban-sdk"\nversion = "(.*)"', locked)[1]
    manifest = folder / "Cargo.toml"
    manifest.write_text(re.sub(r'soroban-sdk = ".*"', f'soroban-sdk = "={version}"', manifest.read_text()))
    for ours in "cost-tests", "debug-twins":
        (CACHE / ours).mkdir(parents=True, exist_ok=True)
        (folder / "target" / ours).mkdir(parents=True)
        (folder / "target" / ours / "cargo").symlink_to(CACHE / ours)


def line_of(file, text):
    lines = (HERE / "workspace" / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def users_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.relative_to(folder).parts[0] != "target")
    return {path: path.read_bytes() for path in files}


class EverySdk:
    """What must hold with any SDK."""

    lock = version = None
    can_upload = True

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.workspace = pathlib.Path(scratch.name).resolve() / "my town"
        make_workspace(cls.workspace, cls.lock, cls.version)
        cls.files = users_files(cls.workspace)
        command = [PROFILER, "test", "--format=json", "--output=-"]
        run = subprocess.run(command, cwd=cls.workspace, env=VARIABLES, capture_output=True, text=True, check=False)
        assert run.returncode == 0, run.stderr
        cls.report = json.loads(run.stdout)
        cls.files_after = users_files(cls.workspace)
        cls.recording = shutil.copytree(
            cls.workspace / "target/cost-tests/recording", cls.workspace.parent / "recording"
        )

    def command(self, *args, **options):
        return self.run_profiler("test", *args, **{"cwd": self.workspace, "env": VARIABLES, **options})

    def json(self, *args, **options):
        return json.loads(self.command("--format=json", "--output=-", *args, **options).stdout)

    def edit(self, file, old, new):
        path = self.workspace / file
        text = path.read_text()
        self.addCleanup(path.write_text, text)
        self.assertIn(old, text)
        path.write_text(text.replace(old, new))

    def add_escrow(self):
        """It uses the macros, and leaves the lock file out of date. Gives the options that choose it."""
        if not (self.workspace / "escrow").exists():
            shutil.copytree(HERE / "escrow", self.workspace / "escrow", copy_function=shutil.copy)
            (self.workspace.parent / "helper").symlink_to(ROOT / "contrib/cargo-test")
        self.edit("Cargo.toml", '"bank", ', '"bank", "escrow", ')
        return ["-p", "escrow", *(["--features=upload"] if self.can_upload else [])]

    def calls(self, test):
        calls = [call for call in self.report["calls"] if call["test"].endswith(test) and call["contract"] != "asset"]
        return [call for call in calls if call["function"] != "__constructor"]

    def outcomes(self, test):
        return [(call["function"], call["ok"], call["complete"]) for call in self.calls(test)]

    def test_no_file_of_the_users_changes(self):
        self.assertEqual(self.files_after, self.files)
        made = {path.name for path in (self.workspace / "target").iterdir()}
        self.assertEqual(made, {"cost-tests", "debug-twins", "wasm32v1-none"})

    def test_the_real_host_agrees_on_every_complete_call(self):
        complete = sum(call["complete"] for call in self.report["calls"])
        self.assertGreater(complete, 50)
        self.assertEqual(survey.survey(self.recording)["complete, and the real host agrees"], complete)

    def test_what_is_not_priced_has_its_reason(self):
        unpriced = {(call["function"], call["reason"].split(",")[0]) for call in self.report["unpriced"]}
        self.assertEqual(
            unpriced,
            {
                ("break_down", "The contract is a mock"),
                ("draw", "It draws random numbers"),
                ("peek", "The function is not in the contract's WASM"),
            },
        )
        self.assertEqual(self.report["uncalled"], [{"contract": "bank", "function": "close"}])

    def test_calls_end_as_in_their_tests(self):
        for test, outcomes in {
            "deposits_and_withdraws": [("deposit", 1, 1), ("withdraw", 0, 1), ("withdraw", 1, 1), ("balance", 1, 1)],
            "overdraws": [("withdraw", 0, 1)],
            "keeps_two_ledgers_apart": [("deposit", 1, 1)] * 2 + [("balance", 1, 1)] * 2,
            "sees_state_that_was_set_directly": [("report", 1, 1), ("worth", 1, 1)],
            "needs_authorisation": [("deposit", 0, 1)],
            "mocks_one_authorisation": [("deposit", 1, 1)],
            "signs_for_a_wallet": [("deposit", 1, 1)],
            "signs_for_a_contract": [("deposit", 1, 0)],
            "trusts_a_mock": [("deposit", 1, 1), ("worth", 1, 0), ("lend", 1, 0), ("worth", 1, 0)],
            "deploys_and_upgrades": [("create", 1, 1), ("upgrade", 1, 1), ("price", 1, 1)],
            "registers_wasm": [("price", 1, 1)],
            "unnamed": [("audit", 1, 1)],
        }.items():
            with self.subTest(test):
                self.assertEqual(self.outcomes(test), outcomes)

    def test_an_env_that_starts_from_a_snapshot_has_its_entries(self):
        calls = [call for call in self.report["calls"] if call["test"] == "test::starts_from_a_snapshot"]
        self.assertEqual(self.json("--recording", self.recording, "--only", calls[-1]["id"])["result"], "40")

    def test_a_constructor_is_a_call(self):
        row = next(row for row in self.report["functions"] if row["function"] == "__constructor")
        self.assertEqual((row["contract"], row["failed"]), ("bank", 1))

    def test_a_call_has_its_place_in_the_test(self):
        call = self.calls("overdraws")[0]
        self.assertEqual((call["file"], call["line"]), ("bank/src/test.rs", line_of(call["file"], "alice, &1);")))

    def test_imported_wasm_is_its_packages(self):
        self.assertEqual([call["contract"] for call in self.calls("registers_wasm")], ["price-feed"])

    def test_what_passes_natively_and_fails_on_the_network_comes_first(self):
        text = self.command("bug_", "--", "--ignored", status=1).stdout
        self.assertRegex(text, r"(?s)\A[^\n]*\n+2 calls would not do .*bank::area.*bank::stir")
        report = self.json("bug_", "--", "--ignored", status=1)
        self.assertEqual([call["function"] for call in report["unpriced"]], ["area", "stir"])
        self.assertIn(f"{BANK}:{line_of(BANK, 'side as usize')}", report["bugs"][0]["reason"])
        self.assertNotIn("area", [row["function"] for row in report["functions"]])

    def test_a_lock_file_that_is_out_of_date_stays_so(self):
        escrow = self.add_escrow()
        before = users_files(self.workspace)
        self.assertRegex(self.command(*escrow).stderr, "Cargo.lock is (out of date|missing)")
        self.assertEqual(users_files(self.workspace), before)
        self.assertIn("--locked", self.command(*escrow, "--locked", status=2).stderr)

    def test_a_constructor_has_what_the_test_gave_its_address(self):
        report = self.json(*self.add_escrow())
        self.assertEqual(report["unpriced"], [])
        made = {call["test"]: call["ok"] for call in report["calls"] if call["function"] == "__constructor"}
        self.assertEqual(made, {"is_funded_natively": True, "is_funded_as_wasm": True, "holds_a_budget": True})
        released = [call["test"] for call in report["calls"] if call["function"] == "release"]
        self.assertEqual(released, ["holds_a_budget"] + ["is_uploaded_natively"] * self.can_upload)
        counts = survey.survey(self.workspace / "target/cost-tests/recording")
        self.assertEqual(counts, {"complete, and the real host agrees": len(report["calls"])})

    def test_a_trap_is_a_bug_in_a_constructor_and_after_a_random_draw(self):
        text = " ".join(self.command(*self.add_escrow(), "bug_", "--", "--ignored", status=1).stdout.split())
        places = [("__constructor", "price as usize"), ("__constructor", "checked_mul"), ("guess", "side as usize")]
        self.assertEqual(
            re.findall(r"escrow::(\w+), called at .*? at escrow/src/lib.rs:(\d+)", text),
            [(function, str(line_of("../escrow/src/lib.rs", code))) for function, code in places],
        )

    def test_the_macros_give_the_same_figures(self):
        saved = self.folder / "saved"
        report = self.json(*self.add_escrow(), "holds", env={**VARIABLES, "SOROBAN_COST_CALLS": str(saved)})
        profile = json.loads((saved / "escrow/escrow.holds_a_budget/1/profile.json").read_text())
        self.assertEqual(profile["totals"], report["calls"][-1]["totals"])


class OldestTest(EverySdk, ProfilerTest):
    lock = "oldest"
    can_upload = False

    def baseline(self):
        for name in "cost.baseline", "cost.baseline.detail":
            self.addCleanup((self.workspace / name).unlink, missing_ok=True)
        return self.workspace / "cost.baseline"

    def test_a_failing_test_is_shown_and_its_run_is_not_reused(self):
        for _ in range(2):
            run = self.command("fails", "--only=bank::audit", "--", "--ignored")
            self.assertIn("the audit was 1", run.stderr)
        self.assertFalse(self.json("fails", "--", "--ignored", status=1)["tests_passed"])

    def test_a_test_that_aborts_leaves_the_baseline_alone(self):
        baseline = self.baseline()
        self.command("aborts", "--update", "--", "--ignored", status=1)
        self.assertFalse(baseline.exists())

    def interrupt(self, *args, by):
        """Stops a run in the middle of a test, as a terminal does: the signal goes to all its processes."""
        waiting = self.workspace / "target/waiting"
        command = [PROFILER, "test", *args, "--", "--ignored", "waits"]
        options = {"cwd": self.workspace, "env": VARIABLES, "stderr": subprocess.PIPE, "start_new_session": True}
        # A background job inherits SIG_IGN.
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with subprocess.Popen(command, **options) as run:
            while not waiting.exists():
                self.assertIsNone(run.poll())
                time.sleep(0.05)
            os.killpg(run.pid, by)
            waiting.unlink()
            run.communicate()
        self.assertNotEqual(run.returncode, 0)

    def test_ctrl_c_leaves_nothing_that_a_later_run_trusts(self):
        escrow = self.add_escrow()
        before = users_files(self.workspace)
        for by in signal.SIGINT, signal.SIGKILL:
            self.command(*escrow)
            self.interrupt(*escrow, "--update", "-o", "costs.json", by=by)
            self.assertEqual(users_files(self.workspace), before)
            self.command("--recording", "target/cost-tests/recording", status=2)
        self.assertIn("test result", self.command(*escrow, "--only=escrow::release").stderr)

    def test_a_lock_file_that_is_right_again_is_used(self):
        manifest = (self.workspace / "Cargo.toml").read_text()
        self.command(*self.add_escrow())
        (self.workspace / "Cargo.toml").write_text(manifest)
        (kept,) = (self.workspace / "target/cost-tests").glob("Cargo.*.lock")
        kept.write_text(f"# Cargo keeps this line, as it would a newer version.\n{kept.read_text()}")
        self.assertNotIn("Cargo.lock", self.command("audits").stderr)

    def test_what_only_a_test_can_do_is_no_bug(self):
        report = self.json(*self.add_escrow(), "odd_", "--", "--ignored")
        self.assertEqual(
            [(call["test"], call["reason"].split(",")[0]) for call in report["unpriced"]],
            [
                ("odd_is_archived", "The test's SDK stopped it at an archived entry"),
                ("odd_is_made_twice", "The test registers it over another contract"),
                ("odd_reads_the_protocol", "It reads the protocol's version"),
            ],
        )
        self.assertRegex(report["notes"][0], r"neither priced nor tried as WASM: escrow::guess\.")

    def test_a_missing_lock_file_stays_missing_and_its_versions_hold(self):
        lock = self.workspace / "Cargo.lock"
        self.addCleanup(lock.write_bytes, lock.read_bytes())
        kept = self.workspace / f"target/cost-tests/Cargo.{hashlib.sha256().hexdigest()[:16]}.lock"
        self.addCleanup(kept.unlink)
        lock.rename(kept)  # as an earlier run would have left it, and so nothing is compiled again
        run = self.command("audits")
        self.assertIn("Cargo.lock is missing", run.stderr)
        self.assertNotIn("Compiling soroban", run.stderr)
        self.assertFalse(lock.exists())

    def test_only_runs_the_tests_again_after_a_change(self):
        self.command("audits")
        run = self.command("audits", "--only=bank::audit", "--format=json", "--output=-")
        self.assertNotIn("test result", run.stderr)
        self.assertEqual(json.loads(run.stdout)["result"], 20)
        self.edit("bank/src/test.rs", "[1, 20, 5]", "[1, 20, 25]")
        self.assertEqual(self.json("audits", "--only=bank::audit")["result"], 25)

    def test_a_baseline_holds_and_a_growth_names_its_line(self):
        baseline = self.baseline()
        self.assertEqual(self.command("--update").stdout.count("wasm-opt"), 1)
        whole = baseline.read_text()
        self.assertIn("without wasm-opt", whole)
        self.command()
        self.command("audits", "--update")
        self.assertIn("only some", self.command("--recording=target/cost-tests/recording", "--update", status=2).stderr)
        self.assertEqual(baseline.read_text(), whole)
        self.edit(BANK, "env.crypto().sha256(", "env.crypto().keccak256(")
        self.assertIn(f"{BANK}:{line_of(BANK, 'sha256')}", self.command("-p", "bank", status=3).stdout)

    def test_a_call_that_is_no_longer_made_fails_the_gate(self):
        self.baseline()
        self.command("audits", "--update")
        self.edit("bank/src/test.rs", "    t.bank.stir(&10);\n", "")
        steps = self.json("audits", status=3)["steps"]
        self.assertEqual(
            [step["name"] for step in steps if step["status"] == "missing"], ["bank::test::audits/bank::stir"]
        )

    def test_random_input_does_not_make_the_gate_flake(self):
        baseline = self.baseline()
        arguments = "audits", "--", "--include-ignored"
        self.assertIn("random input", self.command("--update", *arguments).stdout)
        self.assertNotIn("audits_at_random", baseline.read_text())
        # As if it had drawn the same in each run of the update.
        step = next(line for line in baseline.read_text().splitlines() if "test::audits/bank::audit" in line)
        baseline.write_text(baseline.read_text() + step.replace("test::audits", "odd::audits_at_random") + "\n")
        self.assertIn("held to no baseline: bank::odd::audits_at_random", self.command(*arguments).stdout)

    def test_a_run_of_some_tests_leaves_the_steps_that_threads_share(self):
        baseline = self.baseline()
        tests = """
            #[test] fn second() { std::thread::spawn(|| bank().audit(&3)).join().unwrap(); }
            fn work(n: u32) {
                let thread = std::thread::Builder::new().name("named".into());
                thread.spawn(move || bank().audit(&n)).unwrap().join().unwrap();
            }
            #[test] fn named_in_a_thread() { work(4) }
            #[test] fn third() { work(5) }
        """
        self.edit("bank/tests/odd.rs", "fn bank()", tests + "fn bank()")
        self.command("-p", "bank", "--update")
        whole = baseline.read_text()
        for thread in "unnamed", "named":
            self.assertIn(f"bank::odd::{thread}/bank::audit", whole)
        report = self.json("-p", "bank", "in_a_thread")
        self.assertEqual([step["name"] for step in report["steps"]], ["bank::(deploy)"])
        self.assertIn("bank::odd::named, bank::odd::unnamed", str(report["notes"]))
        self.command("-p", "bank", "in_a_thread", "--update")
        self.assertEqual(baseline.read_text(), whole)

    def test_a_mock_is_not_its_package_whatever_its_name(self):
        """The second has only a function that the WASM has too."""
        mocks = """
            #[cfg(test)] #[contract] pub struct Oracle;
            #[cfg(test)] #[contractimpl] impl Oracle { pub fn ask() -> i128 { 4 } }
            #[cfg(test)] mod fakes {
                use soroban_sdk::*;
                #[contract] pub struct Fixed;
                #[contractimpl] impl Fixed { pub fn price() -> i128 { 4 } }
                #[test] fn asks() {
                    let env = Env::default();
                    crate::OracleClient::new(&env, &env.register(crate::Oracle, ())).ask();
                    FixedClient::new(&env, &env.register(Fixed, ())).price();
                }
            }
        """
        self.edit("feed/src/lib.rs", "#[contract]", mocks + "#[contract]")
        reasons = {call["function"]: call["reason"] for call in self.json("-p", "price-feed")["unpriced"]}
        for function in "ask", "price":
            self.assertIn("is a mock", reasons[function])

    def test_a_contract_that_leaves_no_name_is_known_by_its_functions(self):
        source = """#![no_std]
            use soroban_sdk::*;
            #[contract] pub struct Latest;
            #[contractimpl] impl Latest { pub fn rest() {} }
            #[cfg(test)] #[contract] pub struct Other;
            #[cfg(test)] #[contractimpl] impl Other { pub fn ask() {} }
            #[test] fn rests() {
                let env = Env::default();
                LatestClient::new(&env, &env.register(Latest, ())).rest();
                OtherClient::new(&env, &env.register(Other, ())).ask();
            }
        """
        self.edit("wallet/src/lib.rs", (self.workspace / "wallet/src/lib.rs").read_text(), source)
        report = self.json("-p", "wallet")
        self.assertNotIn(b"Latest", (self.workspace / "target/debug-twins/wallet.debug.wasm").read_bytes())
        self.assertIn(("wallet", "rest"), [(call["contract"], call["function"]) for call in report["calls"]])
        self.assertIn("is a mock", next(call["reason"] for call in report["unpriced"] if call["function"] == "ask"))

    def test_an_import_is_built_first_whatever_its_file_is_called(self):
        line = 'soroban_sdk::contractimport!(file = "../target/wasm32v1-none/release/price_feed.wasm");'
        module = self.workspace / "factory/src/test_feed.rs"
        module.write_text(line)
        self.addCleanup(module.unlink)
        self.edit("factory/src/lib.rs", f"mod feed {{\n    {line}\n}}", "mod test_feed;\nuse test_feed as feed;")
        shutil.rmtree(self.workspace / "target/wasm32v1-none")
        self.assertEqual(self.json("-p", "factory")["unpriced"], [])

    def test_a_contracts_tests_may_import_its_importer(self):
        line = 'soroban_sdk::contractimport!(file = "../target/wasm32v1-none/release/factory.wasm");'
        self.edit("feed/src/lib.rs", "#[contract]", f"#[cfg(test)] mod factory {{ {line} }} #[contract]")
        self.edit("factory/src/lib.rs", "[7; 32]", "[8; 32]")
        shutil.rmtree(self.workspace / "target/wasm32v1-none")
        self.assertEqual(self.json("-p", "price-feed", "-p", "factory")["unpriced"], [])

    def test_an_edit_reaches_the_tests_that_import_the_wasm(self):
        self.command("-p", "factory")
        self.edit("feed/src/lib.rs", "unwrap_or(1)", "unwrap_or(2)")
        self.assertIn("left: 2", self.command("-p", "factory", status=1).stderr)

    def test_tests_that_do_not_compile_or_make_no_call_are_errors(self):
        self.assertIn("no test called a contract", self.command("-p", "wallet", status=2).stderr)
        self.edit("bank/tests/odd.rs", "fn fails()", "fn fails(")
        self.assertIn("bank/tests/odd.rs:", self.command("-p", "bank", status=2).stderr)

    def test_stellar_cli_builds_the_bytes_where_it_is_installed(self):
        """The stand-in gives its package the twin's bytes, once for each twin."""
        script = """#!/bin/sh
            [ "$1" != --version ] || exec echo stellar 28.0.0
            echo "$*" >>"$0.log"
            while [ "$1" != --out-dir ]; do shift; done
            cp target/debug-twins/bank.debug.wasm "$2/bank.wasm"
        """
        (self.folder / self.write("stellar", script)).chmod(0o755)
        variables = {**VARIABLES, "PATH": f"{self.folder}{os.pathsep}{NO_STELLAR}"}
        for _ in range(2):
            notes = self.json("-p", "bank", "in_a_thread", env=variables)["notes"]
            self.assertNotIn("wasm-opt", str(notes))
        self.assertRegex((self.folder / "stellar.log").read_text(), r"\Acontract build .* --package bank .*\n\Z")
        self.assertEqual(str(self.report["notes"]).count("wasm-opt was not run"), 1)


class NewestTest(EverySdk, ProfilerTest):
    lock = "newest"
