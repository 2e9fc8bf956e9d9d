"""The trace and the entries: what a call did, in order, and what became of each key (docs/trace.md)."""

import datetime
import json
import re
import struct

from host_call import I64, IMPORTS, PROTOCOL, command_line, sized, vector
from support import ROOT, ProfilerTest

WASM = ROOT / "fixtures/wasm"
VAULT = ROOT / "fixtures/vault.scenario"
LEDGERS_PER_DAY = 17280

LENDING = f"""
asset usdc
deploy oracle {WASM}/price_oracle.wasm -- --feeder feeder
deploy vault {WASM}/vault.wasm -- --admin admin --token usdc --oracle oracle
call usdc mint -- --to alice --amount 20000
call vault deposit -- --from alice --amount 10000
asset gem
call vault list_collateral -- --asset gem --percent 75
call gem mint -- --to bob --amount 1000
call vault pledge -- --from bob --asset gem --amount 1000
"""


def constant(number):
    """`i64.const`, in ten bytes of LEB128."""
    return b"\x42" + bytes(number >> shift & 0x7F | 0x80 for shift in range(0, 63, 7)) + b"\x00"


def u32(number):
    return constant(number << 32 | 4)


def module(imports, body, data=b""):
    """Exports `run()`, which has one local and returns nothing. `imports` are host functions with their arities."""
    types = [b"\x60" + vector(*[I64] * arity) + vector(I64) for arity in range(5)]
    names = [b"".join(sized(part.encode()) for part in IMPORTS[name]) + bytes([0, arity]) for name, arity in imports]
    sections = [
        (1, vector(*types)),
        (2, vector(*names)),
        (3, vector(b"\x00")),
        (5, vector(b"\x00\x01")),
        (7, vector(sized(b"run") + bytes([0, len(imports)]), sized(b"memory") + b"\x02\x00")),
        (10, vector(sized(vector(b"\x01" + I64) + body + constant(2) + b"\x0b"))),
        (11, vector(b"\x00\x41\x00\x0b" + sized(data))),
        (0, sized(b"contractenvmetav0") + struct.pack(">III", 0, PROTOCOL, 0)),
    ]
    return b"\0asm\1\0\0\0" + b"".join(bytes([number]) + sized(content) for number, content in sections)


def of_kind(profile, kind):
    return [step for step in profile["trace"] if step["kind"] == kind]


def entry_named(profile, key):
    (entry,) = (entry for entry in profile["entries"] if entry["key"] == key)
    return entry


class StoryTest(ProfilerTest):
    def last(self, scenario, format_name="json", status=0):
        """The output for the step named `it`."""
        text = self.output(format_name, "run", self.write("a.scenario", scenario), "--only", "it", status=status)
        return json.loads(text) if format_name == "json" else text

    def step_of(self, scenario, name):
        return self.profile("run", scenario, "--only", name)


class Steps(StoryTest):
    def test_calls_have_named_arguments_and_their_results(self):
        profile = self.step_of(VAULT, "borrow")
        top, *inner = of_kind(profile, "call")
        self.assertEqual(top["text"], "vault.borrow(from: bob, amount: 8000)")
        self.assertEqual((top["depth"], top["contract"], top["function"]), (0, "vault", "borrow"))
        self.assertEqual((list(top["args"]), top["result"]), (["from", "amount"], profile["result"]))
        called = [(step["contract"], step["function"], step["depth"]) for step in inner]
        self.assertEqual(called, [("oracle", "price", 1)] * 5 + [("usdc", "transfer", 1)])
        self.assertEqual(inner[-1]["args"]["from"], top["contract_id"])
        source = (ROOT / inner[0]["file"]).read_text().splitlines()
        self.assertIn("oracle.price(", source[inner[0]["line"] - 1])

    def test_the_columns_widen_for_a_large_fee(self):
        mainnet = next(ROOT.glob("src/ledger/mainnet-*.json")).read_text()
        self.write("dear.json", re.sub(r'("fee_write_ledger_entry": ")', r"\g<1>9000000", mainnet))
        lines = self.output("trace", "run", VAULT, "--only", "deposit", "--network-settings", "dear.json").splitlines()
        rows = [match for line in lines[: lines.index("")] if (match := re.match(r" +([\d,]+) +([\d,]+)  ", line))]
        self.assertGreater(max(len(row[2]) for row in rows), len("1,000,000,000"))
        self.assertEqual({row.end(2) for row in rows}, {lines[0].index("fee") + len("fee")})

    def test_a_write_has_its_old_and_new_value_and_shows_what_differs(self):
        profile = self.step_of(VAULT, "borrow")
        write = of_kind(profile, "write")[0]
        self.assertEqual(write["text"], "persistent Position(bob): {principal: 0 -> 8000, ..}")
        self.assertEqual(write["value"], {**write["old_value"], "principal": "8000"})
        self.assertEqual(profile["entries"][write["entry"]]["key"], "persistent Position(bob) of vault")
        texts = [step["text"] for step in of_kind(self.step_of(VAULT, "deposit"), "write")]
        self.assertIn("persistent Lenders: [.., +alice]", texts)

    def test_a_get_is_one_step_though_the_sdk_asks_twice(self):
        profile = self.profile("--wasm", WASM / "findings.wasm", "--fn", "rewrite", "--", "--times", 3)
        told = [(step["kind"], step["value"]) for step in profile["trace"][1:]]
        self.assertEqual(told, [("read", None), ("write", 1), ("read", 1), ("write", 2), ("read", 2), ("write", 3)])
        self.assertEqual([step["total"]["hostcalls"] for step in of_kind(profile, "read")], [1, 2, 2])

    def test_the_call_holds_what_its_steps_and_entries_cost(self):
        for name in ("deposit", "borrow", "reward", "withdraw"):
            profile = self.step_of(VAULT, name)
            top, *rest = profile["trace"]
            for metric in ("hostcalls", "reads", "writes", "read-bytes", "write-bytes", "event-bytes"):
                self.assertEqual(top["total"][metric], profile["totals"][metric], (name, metric))
            for metric, total in top["total"].items():
                self.assertLessEqual(sum(step["total"][metric] for step in rest if step["depth"] == 1), total, metric)
            outside = ("[decode transaction]", "[encode result]", "root")
            functions = {function["name"]: function for function in profile["functions"]}
            around = sum(functions[name]["self" if name == "root" else "total"]["cpu"] for name in outside)
            self.assertEqual(top["total"]["cpu"] + around, profile["cpu"])

    def test_a_custom_accounts_check_is_inside_its_authorisation(self):
        steps = self.step_of(ROOT / "fixtures/accounts.scenario", "multisig")["trace"]
        told = [(step["kind"], step["depth"], step.get("function") or step["text"]) for step in steps[1:3]]
        self.assertEqual(told, [("auth", 1, "multisig"), ("call", 2, "__check_auth")])

    def test_a_contract_that_the_call_creates_has_its_names_too(self):
        words = ("--admin", "ann", "--token", "native", "--oracle", "bea")
        (call,) = of_kind(self.profile("--wasm", WASM / "vault.wasm", "--deploy", "--", *words), "call")
        self.assertEqual((call["function"], list(call["args"])), ("__constructor", ["admin", "token", "oracle"]))

    def test_an_address_goes_by_the_variable_that_holds_it(self):
        scenario = """asset usdc
            call usdc set_admin -- --new_admin CAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABSC4
            let boss = call usdc admin
            measure it usdc balance -- --id $boss
        """
        self.assertEqual(self.last(scenario)["trace"][0]["text"], "usdc.balance(id: $boss)")

    def test_what_a_caught_failure_undid_is_marked(self):
        scenario = ROOT / "fixtures/relay.scenario"
        profile = self.step_of(scenario, "retried")
        self.assertEqual([step.get("rolled_back", False) for step in of_kind(profile, "event")], [True, False])
        (failed,) = (step for step in profile["trace"] if "error" in step)
        self.assertEqual((failed["contract"], failed["error"]), ("inner", {"type": "Contract", "code": 9}))
        text = self.output("trace", "run", scenario, "--only", "retried")
        payments = re.findall(r"write USDC trust line of shop: 0 -> 10(.*)", text)
        self.assertEqual(payments, ["  (rolled back)", ""])

    def test_a_loop_folds_into_its_first_round_with_all_its_cost(self):
        call = ("--wasm", WASM / "findings.wasm", "--fn", "rewrite", "--", "--times", 200)
        text = self.output("trace", *call)
        self.assertLess(len(text.splitlines()), 20)
        rows = re.findall(r"^ +([\d,]+) +[\d,]+ {4}(?:read|write) (.*)", text, re.MULTILINE)
        counts = [int((re.findall(r"the first of (\d+)", row) or [1])[0]) for _, row in rows]
        self.assertEqual(sum(counts), 400)
        steps = self.profile(*call)["trace"][1:]
        self.assertEqual(sum(int(cpu.replace(",", "")) for cpu, _ in rows), sum(s["total"]["cpu"] for s in steps))

    def test_a_long_value_is_cut_in_text_and_whole_in_json(self):
        call = ("--wasm", WASM / "dummy_contract.wasm", "--fn", "text_length", "--", "--text", "\x1b[2J" + "z" * 3000)
        self.assertEqual(self.profile(*call)["trace"][0]["args"]["text"], call[-1])
        text = self.output("trace", *call)
        self.assertNotIn("\x1b", text)
        self.assertLess(max(map(len, text.splitlines())), 250)

    def test_a_log_has_its_message_and_values_and_ignores_what_is_not_there(self):
        data = b"at {}\x1b!!" + struct.pack("<QQ", 7 << 32 | 4, 9 << 32 | 75)  # 7, and a handle that was never given
        logs = [(0, 6, 8, 2), (65530, 100, 65535, 1)]
        body = b"".join(b"".join(map(u32, log)) + b"\x10\x00\x1a" for log in logs)
        self.write("log.wasm", module([("log_from_linear_memory", 4)], body, data))
        steps = of_kind(self.profile("--wasm", "log.wasm", "--fn", "run"), "log")
        self.assertEqual([(step["message"], step["values"]) for step in steps], [("at {}\x1b", [7]), ("", [])])
        self.assertEqual(steps[0]["text"], '"at {}\\x1b", 7')

    def test_a_long_trace_keeps_its_two_ends(self):
        call = command_line(self.folder, "has_contract_data", [7, True], endless=True)
        profile = self.profile(*call, status=1)
        asked = profile["host_functions"][0]["calls"] - 1  # the last ran out of CPU
        self.assertEqual((len(profile["trace"]), profile["trace_gap"]), (10000, 5000))
        self.assertEqual(len(profile["trace"]) + profile["trace_omitted"], 1 + asked)
        self.assertEqual(profile["trace"][0]["error"], profile["error"])
        text = self.output("trace", *call, status=1)
        self.assertIn(f"... {profile['trace_omitted']:,} more steps", text)
        self.assertIn("the first and the last 5,000 steps", text)
        self.assertLess(len(text.splitlines()), 25)

    def test_a_value_too_large_for_any_memory_is_left_out(self):
        double = b"\x20\x00\x20\x00\x10\x01\x21\x00"  # v = vec_push_back(v, v)
        body = b"\x10\x00\x21\x00" + double * 60 + u32(1) + b"\x20\x00" + constant(2) + b"\x10\x02\x1a\x00"
        self.write("big.wasm", module([("vec_new", 0), ("vec_push_back", 2), ("put_contract_data", 3)], body))
        profile = self.profile("--wasm", "big.wasm", "--fn", "run", status=1)
        self.assertEqual([step["value"] for step in of_kind(profile, "write")], ["..."])
        self.assertTrue(any("too large for the trace" in note for note in profile["assumptions"]))


class Failures(StoryTest):
    def test_the_key_behind_an_unwrap_is_named(self):
        call = ("--wasm", WASM / "failures.wasm", "--fn", "stored", "--", "--prices", "{}", "--key")
        (hint,) = self.profile(*call, 1, status=1)["hints"]
        self.assertIn("missing: instance rate of contract", hint)
        self.assertEqual(self.profile(*call, 2, status=1)["hints"], [])

    def test_the_report_ends_with_the_steps_that_led_there(self):
        scenario = LENDING + "measure it vault borrow -- --from bob --amount 80"
        report = self.last(scenario, "text", status=1)
        self.assertIn("missing: persistent Reports(gem) of oracle", report)
        self.assertRegex(
            report, r"oracle\.price\(asset: gem\).*\n.*read persistent Reports\(gem\): none.*\n.*NoPrice\n\Z"
        )
        self.assertLessEqual(max(len(line) for line in report.splitlines() if not line.startswith("note")), 120)
        errors = [step["error"] for step in of_kind(self.last(scenario, status=1), "call")]
        self.assertEqual(errors, [{"type": "Contract", "code": 101, "name": "OracleError::NoPrice"}] * 2)

    def test_of_two_errors_with_one_number_a_step_names_the_one_that_was_raised(self):
        for function, name in (("force", "GateError::Shut"), ("drain", "TankError::Dry")):
            profile = self.profile("--wasm", WASM / "failures.wasm", "--fn", function, status=1)
            self.assertEqual(profile["trace"][0]["error"]["name"], name)

    def test_a_failing_set_up_call_names_its_key_too(self):
        self.write("a.scenario", LENDING + "call vault borrow -- --from bob --amount 80\nmeasure it usdc decimals")
        run = self.run_profiler("run", "a.scenario", status=2)
        self.assertIn("persistent Reports(gem) of oracle", run.stderr)

    def test_a_temporary_entry_that_expired_is_named_with_its_time(self):
        scenario = f"""{LENDING}
            call usdc approve -- --from alice --spender bob --amount 5 --live_until_ledger $((ledger + 20000))
            advance --ledgers {20000 + 3 * LEDGERS_PER_DAY}
            measure it usdc transfer_from -- --spender bob --from alice --to bob --amount 1
        """
        profile = self.last(scenario, status=1)
        entry = entry_named(profile, "temporary Allowance({from: alice, spender: bob}) of usdc")
        self.assertEqual(entry["action"], "expired")
        when = f"expired after ledger {entry['live_until_before']:,}, 3 days ago"
        self.assertEqual(profile["hints"], [f"The last key that it looked for {when}: {entry['key']}."])


class Entries(StoryTest):
    def test_there_is_one_for_each_key_and_they_add_up(self):
        for name in ("deposit", "borrow", "withdraw"):
            profile = self.step_of(VAULT, name)
            entries, fee = profile["entries"], profile["fee"]
            self.assertEqual(len(entries), profile["totals"]["reads"])
            written = sorted(entry["key_xdr"] for entry in entries if entry["access"] == "write")
            self.assertEqual(written, [write["key_xdr"] for write in profile["writes"]])
            self.assertEqual(sum(entry["rent"] for entry in entries), fee["rent"])
            parts = ("rent", "disk_read_entries", "disk_read_bytes", "write_entries", "write_bytes")
            self.assertEqual(sum(entry["fee"] for entry in entries), sum(fee[part] for part in parts))

    def test_a_new_entry_has_its_life_its_date_and_its_line(self):
        profile = self.step_of(VAULT, "deposit")
        entry = entry_named(profile, "persistent Position(alice) of vault")
        told = [entry[key] for key in ("contract", "durability", "access", "action", "changed", "bytes_before")]
        self.assertEqual(told, ["vault", "persistent", "write", "created", True, 0])
        self.assertIn(".set(", (ROOT / entry["file"]).read_text().splitlines()[entry["line"] - 1])
        days = int(entry["lives"].removesuffix(" days"))
        now = datetime.datetime.fromtimestamp(profile["trace"][0]["args"]["deadline"] - 60, datetime.timezone.utc)
        self.assertEqual(entry["expires"], (now + datetime.timedelta(days)).date().isoformat())
        self.assertAlmostEqual(entry["rent_per_year"] * days / 365 / entry["rent"], 1, delta=0.01)

    def test_a_write_of_the_same_value_changes_nothing(self):
        store = "c store_many -- --count 1"
        profile = self.last(f"deploy c {WASM}/dummy_contract.wasm\ncall {store}\nmeasure it {store}")
        entry = entry_named(profile, "persistent 0 of c")
        self.assertEqual((entry["access"], entry["changed"], entry["action"]), ("write", False, "rewritten"))
        self.assertEqual(of_kind(profile, "write")[0]["text"], "persistent 0: 0, unchanged")

    def test_a_restore_is_paid_by_the_entry_under_its_name(self):
        scenario = LENDING + "advance --seconds 31536000\nmeasure it vault deposit -- --from alice --amount 5"
        profile = self.last(scenario)
        code = max(profile["entries"], key=lambda entry: entry["fee"])
        self.assertEqual((code["kind"], code["contract"], code["action"]), ("code", "vault", "restored"))
        dearest = max(profile["functions"], key=lambda function: function["self"]["fee"])
        self.assertEqual((dearest["name"], dearest["self"]["fee"]), (f"[restored] {code['key']}", code["fee"]))
        restored = [index for index, entry in enumerate(profile["entries"]) if entry["restored"]]
        self.assertEqual(sorted(step["entry"] for step in of_kind(profile, "restore")), restored)
        self.assertRegex(self.last(scenario, "text"), rf"{code['fee']:,} .* {code['key']}  restored, lives")
        self.assertRegex(self.last(scenario, "text"), r"\nFee: .* rent for (restored |\d+ entries \(\d+ restored\))")
