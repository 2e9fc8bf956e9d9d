"""Flags, help, outputs and exit codes, and how the program behaves on a terminal and when it cannot write."""

import json
import os
import pty
import resource
import signal
import subprocess

from calls import DUMMY, CallTest
from support import PROFILER, ROOT

CALL = ("--wasm", DUMMY, "--fn", "compute_heavy_loop")
ARGUMENTS = ("--", "--iterations", 100)
ENDLESS = ("--wasm", DUMMY, "--fn", "endless_loop")
FOR_EVER = (*ENDLESS, "--instruction-limit", 10**18)

# (import "p" "0" (func $prng_bytes_new ...)) (func (export "roll") (result i64) (call $prng_bytes_new (U32Val 1)))
DICE = (
    bytes.fromhex("0061736d01000000 010a0260017e017e6000017e 020701017001300000 03020101 07080104726f6c6c0001")
    + bytes.fromhex("0a0c010a00428480808010 10000b 001e11")
    + b"contractenvmetav0"
    + bytes.fromhex("00000000 00000016 00000000")
)


class HelpTest(CallTest):
    def test_the_help_fits_a_screen_and_starts_with_examples(self):
        lines = self.run_profiler("--help").stdout.splitlines()
        self.assertEqual(lines[0], "Examples:")
        self.assertLessEqual(len(lines), 24)
        self.assertLessEqual(max(map(len, lines)), 80)

    def test_no_words_get_the_help_and_a_failure(self):
        self.assertEqual(self.run_profiler(status=2).stderr, self.run_profiler("-h").stdout)

    def test_a_subcommand_lists_its_own_options(self):
        text = self.run_profiler("run", "--help").stdout
        self.assertIn("--only NAME", text)
        self.assertNotIn("--tx FILE", text)
        self.assertEqual(self.run_profiler("help", "run").stdout, text)

    def test_the_manual_has_every_option(self):
        words = self.run_profiler("--help-all").stdout.split("Usage:")[1].splitlines()
        options = {line[6:].split()[0] for line in words if line[6:8] == "--"}
        manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
        self.assertIn("--save-case", options)
        self.assertEqual({name for name in options if f"{name} " not in manual and f"{name}`" not in manual}, set())

    def test_the_version_names_the_protocol(self):
        self.assertRegex(self.run_profiler("--version").stdout, r"^soroban-cost-profiler [\d.]+ \(protocol 30\)$")

    def test_a_contract_lists_its_functions_without_being_deployed(self):
        self.assertIn("list_collateral", self.run_profiler("-w", "wasm/vault.wasm", "--", "--help").stdout)
        self.assertIn("--amount", self.run_profiler("-w", "wasm/vault.wasm", "--", "deposit", "--help").stdout)


class UsageTest(CallTest):
    def test_bad_usage_gets_one_line_that_says_what_to_do(self):
        for args, message in [
            (("--wsam", DUMMY), "did you mean --wasm?"),
            (("-wasm", DUMMY), "did you mean --wasm?"),
            (("rnu", "x"), "did you mean run?"),
            ((DUMMY,), "a contract follows --wasm"),
            (("--wasm",), "--wasm needs a value"),
            (("--wasm", "--fn", "add"), "--wasm needs a value"),
            (("--wasm", ""), "--wasm needs a value"),
            (("--fn", "add"), "give --wasm, --id or --tx"),
            (("--wasm", DUMMY), "name a function with --fn; the contract has: "),
            (("--wasm", DUMMY, "--fn", "fibonaci"), "did you mean fibonacci?"),
            (("--wasm", DUMMY, "--fn", "nothing_like_it"), "memory_heavy_loop"),
            ((*CALL, "--iterations", 5), "a function's arguments go after --"),
            ((*CALL, "--fn", "add"), "--fn is given twice"),
            ((*CALL, "--quiet=yes"), "--quiet takes no value"),
            ((*CALL, "--only", "x"), "--only belongs to a subcommand"),
            ((*CALL, "--metric", "memroy"), "did you mean memory?"),
            ((*CALL, "--format", "jsno"), "did you mean json?"),
            ((*CALL, "--frames", "some"), "neither own nor all"),
            ((*CALL, "--seed", "12"), "not 32 bytes in hex"),
            ((*CALL, "--instruction-limit", 0), "at least 1"),
            ((*CALL, "--instruction-limit", "1e6"), "not a whole number"),
            ((*CALL, "--replace", "x"), "--replace takes CONTRACT=FILE"),
            ((*CALL, "--resimulate"), "--resimulate needs a transaction"),
            ((*CALL, "-o", "a.json", "-o", "a.json"), "two outputs go to a.json"),
            ((*CALL, "--state", "-", "--network-settings", "-"), "two inputs come from stdin"),
            (("run",), "a file is missing"),
            (("run", "a", "b"), "`b` is one word too many"),
            (("run", "a", "--fn", "f"), "`run` does not take --fn"),
        ]:
            with self.subTest(args):
                self.assertIn(message, self.refusal(*args))

    def test_a_bad_file_is_named(self):
        self.write("text", "hello\n")
        self.write("cut.wasm", DUMMY.read_bytes()[:2000])
        self.write("cut.json", '{"ledger_entries": [')
        for args, message in [
            (("--wasm", "absent.wasm", "--fn", "f"), "absent.wasm: "),
            (("--wasm", "wasm", "--fn", "f"), "wasm: "),
            (("--wasm", "text", "--fn", "f"), "text: not a WASM file"),
            (("--wasm", "cut.wasm", "--fn", "f"), "cut.wasm: "),
            (("--tx", "text"), "text: not the envelope of a Soroban transaction"),
            ((*CALL, "--state", "cut.json", *ARGUMENTS), "cut.json"),
            ((*CALL, "--debug", "absent", *ARGUMENTS), "--debug: absent"),
            (("run", DUMMY), "not a scenario"),
        ]:
            with self.subTest(args):
                self.assertIn(message, self.refusal(*args))

    def test_every_way_to_write_a_call_gives_the_same_bytes(self):
        expected = self.run_profiler(*CALL, *ARGUMENTS).stdout
        self.assertIn("returned 34650", expected)
        for args in [
            (f"--wasm={DUMMY}", "--fn=compute_heavy_loop", "--", "--iterations=100"),
            (f"-w{DUMMY}", "--", "compute_heavy_loop", "--iterations", 100),
            ("-w", DUMMY, "--fn", "compute-heavy-loop", "--seed", "0x" + "0" * 64, *ARGUMENTS),
        ]:
            self.assertEqual(self.run_profiler(*args, env={"LC_ALL": "de_DE.UTF-8"}).stdout, expected)

    def test_the_seed_decides_random_numbers(self):
        self.write("dice.wasm", DICE)
        zeros, ones = (self.profile("-w", "dice.wasm", "--fn", "roll", "--seed", digit * 64) for digit in "01")
        self.assertEqual(self.profile("-w", "dice.wasm", "--fn", "roll"), zeros)
        self.assertNotEqual(zeros["result"], ones["result"])


class FailureTest(CallTest):
    def test_a_failed_call_still_writes_its_profile(self):
        run = self.run_profiler("-w", DUMMY, "-qo", "out.json", "--", "divide", "--a", 1, "--b", 0, status=1)
        self.assertEqual(run.stdout, "")
        self.assertRegex(run.stderr, r"^error: divide failed: .*DivisionByZero")
        self.assertEqual(json.loads((self.folder / "out.json").read_text())["error"], {"type": "Contract", "code": 7})

    def test_the_ceiling_stops_an_endless_loop(self):
        for args, ceiling in [((), 100_000_000), (("--instruction-limit", "2_000_000"), 2_000_000)]:
            profile = self.profile(*ENDLESS, *args, status=1)
            self.assertEqual(profile["error"], {"type": "Budget", "code": "ExceededLimit"})
            self.assertAlmostEqual(profile["cpu"], ceiling, delta=1000)

    def test_a_call_that_passes_a_network_limit_fails_though_the_host_is_content(self):
        profile = self.profile(
            "-w", DUMMY, "--instruction-limit", 4 * 10**8, "--", "store_many", "--count", 201, status=1
        )
        self.assertTrue(profile["ok"])
        self.assertEqual(
            [(row["resource"], row["used"]) for row in profile["limits_exceeded"]], [("write_entries", 201)]
        )

    def test_a_call_runs_past_the_footprint_limit_but_not_for_ever(self):
        for count, ok, used in [(450, True, 452), (100_000, False, 801)]:
            profile = self.profile("-w", DUMMY, "--", "store_many", "--count", count, status=1)
            (row,) = (row for row in profile["limits_exceeded"] if row["resource"] == "ledger_entries")
            self.assertEqual(
                (profile["ok"], row["used"], row["file"]), (ok, used, "fixtures/dummy-contract/src/lib.rs")
            )
        report = self.run_profiler("-w", DUMMY, "--", "store_many", "--count", 100_000, status=1).stdout
        self.assertIn("footprint entries, at least 801 of 400", report)


class OutputTest(CallTest):
    def files(self):
        return {path.name for path in self.folder.iterdir()} - {"wasm"}

    def test_extensions_choose_formats_and_the_report_is_printed_beside_them(self):
        run = self.run_profiler(*CALL, "-o", "a.folded", "-o", "a.json", "-o", "a.speedscope.json", *ARGUMENTS)
        self.assertEqual(run.stdout, self.run_profiler(*CALL, *ARGUMENTS).stdout)
        self.assertTrue((self.folder / "a.folded").read_text().startswith("root"))
        self.assertEqual(json.loads((self.folder / "a.json").read_text())["schema"], 1)
        self.assertIn("$schema", json.loads((self.folder / "a.speedscope.json").read_text()))

    def test_a_format_with_no_output_goes_to_a_file_of_its_own(self):
        run = self.run_profiler(*CALL, "--format", "folded", "-q", *ARGUMENTS)
        self.assertEqual((run.stdout, run.stderr, self.files()), ("", "", {"profile.folded"}))

    def test_each_metric_adds_up_on_stdout(self):
        call = ("-w", DUMMY, "--", "storage_loop", "--iterations", 3)
        profile = self.profile(*call)
        calls = sum(function["calls"] for function in profile["host_functions"])
        for metric, total in {"cpu": profile["cpu"], "memory": profile["mem_allocated"], "hostcalls": calls}.items():
            lines = self.run_profiler("--format", "folded", "-o", "-", "--metric", metric, *call).stdout.splitlines()
            self.assertEqual(sum(int(line.rsplit(" ", 1)[1]) for line in lines), total, metric)

    def test_all_frames_open_up_the_sdk(self):
        call = ("-w", DUMMY, "--format=folded", "-o-", "--", "storage_loop", "--iterations", 1)
        own, every = (self.run_profiler("--frames", frames, *call).stdout for frames in ("own", "all"))
        self.assertEqual(own, self.run_profiler(*call).stdout)
        self.assertNotIn("storage::Storage::set", own)
        self.assertIn("storage::Storage::set", every)

    def test_an_input_is_never_overwritten(self):
        self.write("code.wasm", DUMMY.read_bytes())
        self.write("number", "1")
        call = "-w", "code.wasm", "--fn", "add"
        arguments = "--", "--a-file-path", "number", "--b", 1
        self.profile(*call, "--state-out", "state.json", "--save-case", "case", *arguments)
        self.write("s", "state state.json\ndeploy d code.wasm\nmeasure m d negate")
        self.run_profiler("check", "s", "--update")
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        for words in [
            (*call, "-o", "./code.wasm", *arguments),
            (*call, "-o", "number", *arguments),
            (*call, "--state-out", "code.wasm", *arguments),
            (*call, "--state", "state.json", "--state-out", "state.json", "-o", "code.wasm", *arguments),
            ("explain", self.write("report", "[]"), "--wasm", "code.wasm", "--format=text", "-o", "code.wasm"),
            ("run", "s", "-o", "state.json"),
            ("run", "s", "--format=text", "-o", "code.wasm"),
            ("check", "s", "--update", "--format=text", "-o", "s.baseline"),
            ("--tx", "case/tx.b64", "--state", "state.json", "--save-case", "case"),
        ]:
            with self.subTest(words):
                self.assertIn("would overwrite an input", self.refusal(*words))
                self.assertEqual({path: path.read_bytes() for path in before}, before)
        self.run_profiler("run", "s", "--state-out", "state.json")

    def test_an_output_that_cannot_be_written_is_refused(self):
        self.assertIn("no/a.json: cannot write", self.refusal(*CALL, "-o", "no/a.json", *ARGUMENTS))

    def test_a_full_disk_leaves_the_old_output_whole(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        for option in ("--output", "--state-out"):
            self.write("a.json", "old")
            self.assertIn(
                "cannot write", self.refusal(*CALL, "-q", option, "a.json", *ARGUMENTS, preexec_fn=limit_files)
            )
            self.assertEqual(((self.folder / "a.json").read_text(), self.files()), ("old", {"a.json"}))

    def test_a_closed_pipe_is_an_error_after_the_files_are_written(self):
        reader, writer = os.pipe()
        os.close(reader)
        streams = {"capture_output": False, "stdout": writer, "stderr": subprocess.PIPE}
        run = self.run_profiler(*CALL, "-o", "a.json", *ARGUMENTS, status=2, **streams)
        os.close(writer)
        self.assertIn("stdout: cannot write", run.stderr)
        self.assertTrue(json.loads((self.folder / "a.json").read_text())["ok"])


class TerminalTest(CallTest):
    def start(self, *args, **environment):
        screen, device = pty.openpty()
        command = [PROFILER, *map(str, args)]
        environment = {"TERM": "xterm", **environment}
        # A job in the background ignores Ctrl-C, and so would its children, unless it has a handler.
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        process = subprocess.Popen(command, cwd=self.folder, stdout=device, stderr=device, env=environment)
        os.close(device)
        self.addCleanup(os.close, screen)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process, screen

    def read(self, screen, until=None):
        shown = b""
        try:
            while not (until and until in shown) and (piece := os.read(screen, 4096)):
                shown += piece
        except OSError:  # how Linux says that the other end has closed
            pass
        return shown

    def test_colour_is_for_a_terminal_that_wants_it(self):
        for args in [(*CALL, *ARGUMENTS), ("--wsam",)]:
            self.assertIn(b"\033[0m", self.read(self.start(*args)[1]))
            self.assertNotIn(b"\033[0m", self.read(self.start(*args, NO_COLOR="1")[1]))
            self.assertNotIn(b"\033", self.read(self.start(*args, TERM="dumb")[1]))
        self.assertNotIn("\033", self.run_profiler(*CALL, *ARGUMENTS, env={"TERM": "xterm"}).stdout)

    def test_long_work_shows_progress_and_ctrl_c_leaves_the_old_output(self):
        self.write("a.json", "old")
        process, screen = self.start(*FOR_EVER, "-o", "a.json")
        self.assertRegex(self.read(screen, until=b"call"), rb"\ds  running the call")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual((self.folder / "a.json").read_text(), "old")

    def test_a_misspelt_option_does_not_show_its_value(self):
        self.assertNotIn("SECRET", self.refusal("-rpc-header=X-Key: SECRET"))

    def test_a_word_cannot_drive_the_terminal(self):
        self.assertNotIn("\033", self.refusal("--wasm", "\033[2J\n.wasm", "--fn", "f"))
