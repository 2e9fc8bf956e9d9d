"""Arguments as `stellar contract invoke` takes them. Each function of the fixture checks the values that it gets."""

import base64
import json
import shlex

from host_call import sized, xdr_string
from support import ROOT, ProfilerTest

TYPES = ROOT / "fixtures/wasm/types.wasm"

# From SEP-23: an account, and the same with the id 0.
ACCOUNT = "GA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVSGZ"
MUXED = "MA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJUAAAAAAAAAAAACJUQ"
WIDEST = (1 << 192) + (2 << 128) + (3 << 64) + 4
ORDER = {"owner": ACCOUNT, "legs": [{"side": 5, "price": "Market"}], "expires": None}
TABLE = {"10": {"Between": [1, 2]}, "9": {"Limit": "7"}, "-3": "Market"}


def quoted(value):
    return shlex.quote(json.dumps(value))


def scval(*words):
    """An SCVal in base64, from XDR's words and strings."""
    return base64.b64encode(xdr(*words)).decode()


def xdr(*words):
    return b"".join(xdr_string(item) if isinstance(item, str) else item.to_bytes(4, "big") for item in words)


# A function, its result as stellar-cli prints it, and ways to write its arguments.
CALLS = [
    ("flags", [True, False], ["--on", "--off false --on true", "--on=true", "--on --off=false"]),
    (
        "narrow",
        [2**32 - 1, -(2**31), 2**64 - 1, -(2**63)],
        [f"--a {2**32 - 1} --b {-(2**31)} --c {2**64 - 1} --d {-(2**63)}"],
    ),
    (
        "wide",
        [str(2**128 - 2), str(1 - 2**127)],
        [
            f"--a {2**128 - 2} --b {1 - 2**127}",
            f"--b={1 - 2**127} --a '\"{2**128 - 2}\"'",
            f"--a {2**128 - 2:_} --b {1 - 2**127:_}",
            f"--a {scval(9, *[2**32 - 1] * 3, 2**32 - 2)} --b {scval(10, 2**31, 0, 0, 1)}",
        ],
    ),
    ("widest", [str(WIDEST), "-255"], [f"--a {WIDEST} --b -255", f"--a {WIDEST:#x} --b -0xff"]),
    (
        "times",
        [1800000000, 60],
        [
            "--at 1800000000 --wait 60",
            f"--at {quoted({'timepoint': '1800000000'})} --wait {quoted({'duration': '60'})}",
        ],
    ),
    (
        "words",
        ["a_long_symbol", "[1] café"],
        [
            "--symbol a_long_symbol --string '[1] café'",
            f"--symbol {scval(15, 'a_long_symbol')} --string '[1] café'",
            f"--symbol '\"a_long_symbol\"' --string {quoted('[1] café')}",
        ],
    ),
    (
        "blobs",
        ["3e98", "00001234"],
        ["--any 3e98 --four 1234", "--any '\"3E98\"' --four 00001234", "--any [62,152] --four [0,0,18,52]"],
    ),
    (
        "addresses",
        [ACCOUNT, MUXED],
        [f"--plain {ACCOUNT} --muxed {MUXED}", f"--plain {quoted(ACCOUNT)} --muxed {MUXED}"],
    ),
    ("options", ["yes", None], ["--some '\"yes\"'", "--some yes --none null"]),
    (
        "list",
        [["-1", [2, "two"]]],
        [f"--items {quoted([['-1', [2, 'two']]])}", f"--items {quoted([[-1, {'1': 'two', '0': 2}]])}"],
    ),
    ("table", TABLE, [f"--rows {quoted(TABLE)}"]),
    (
        "record",
        ORDER,
        [f"--order {quoted(ORDER)}", f"--order {quoted(ORDER).replace(': 5', ': ' + json.dumps('Sell'))}"],
    ),
    ("tree", {"children": [{"children": []}] * 2}, [f"--tree {quoted({'children': [{'children': []}] * 2})}"]),
    ("anything", [5], [f"--value {quoted({'vec': [{'u64': '5'}]})}"]),
]


def order_with(**changes):
    return f"record --order {quoted({**ORDER, **changes})}"


def leg_at(price):
    return order_with(legs=[*ORDER["legs"], {"side": 1, "price": price}])


REFUSALS = [
    ("wdie", "no function `wdie`; did you mean wide? It has: "),
    ("wide --a 1", "--b is missing; wide takes --a <u128> --b <i128>"),
    ("wide --a --b 1", "--a needs a value"),
    ("wide 1 2", "`1` follows no argument's name"),
    ("wide --a 1 --b 1 --a-file-path x", "--a is given twice"),
    ("place_order --dry-rnu", "no argument --dry-rnu; did you mean --dry_run?"),
    ("wide --a -1 --b 1", '--a: expected u128 (a whole number from 0 to 2^128-1), found "-1"'),
    ("wide --a 1.5 --b 1", "--a: expected u128"),
    ("wide --a 1,000 --b 1", "--a: expected u128"),
    ("wide --a _1 --b 1", "--a: expected u128"),
    ("wide --a 1_ --b 1", "--a: expected u128"),
    (f"wide --a {scval(3, 7)} --b 1", "--a: expected u128, but this base64 XDR holds 7 (u32)"),
    (f"addresses --plain {scval(3, 7)} --muxed alice", "--plain: expected Address, but this base64 XDR holds 7"),
    (f"list --items {scval(16, 1, 1, 3, 7)}", "--items: expected Vec<(i128, Pair)>, but this base64 XDR holds [7]"),
    ("wide --a '' --b 1", "--a: expected u128"),
    ("flags --on yes", "--on: expected bool (true or false)"),
    ("words --symbol a-b --string x", "--symbol: expected Symbol (up to 32 letters, digits or _)"),
    ("blobs --any abc --four 1", "--any: expected Bytes (pairs of hex digits"),
    ("blobs --any [1,256] --four 1", "--any at [1]: expected a byte (from 0 to 255), found 256"),
    ("blobs --any 00 --four 0000001234", "--four: expected BytesN<4> (up to 8 hex digits"),
    ("blobs --any 00 --four [1,2]", "--four: expected BytesN<4>"),
    (f"addresses --plain {MUXED} --muxed {MUXED}", "--plain: expected Address (G..., C... or a name)"),
    (order_with(owner=ACCOUNT[:-1] + "A"), "--order at owner: "),
    ("record --order {owner:alice}", "not JSON: line 1, column 2: expected a key in double quotes"),
    ("record --order [1,2,3]", '--order: expected Order (JSON such as {"expires":1,"legs":[{'),
    (f"record --order {quoted({'owner': 'alice', 'legs': []})}", 'the field "expires" (Option<u64>) is missing'),
    (order_with(expiers=1), 'Order has no field "expiers"; did you mean expires?'),
    (order_with(legs=[{"side": 2, "price": "Market"}]), "at legs[0].side: expected Side (1 for Buy or 5 for Sell)"),
    (leg_at("market"), 'at legs[1].price: Price has no case "market"; did you mean Market?'),
    (leg_at("Limit"), 'at legs[1].price: expected Price ("Market", {"Limit":"1"} or {"Between":[1,1]})'),
    (leg_at({"Market": 1}), "at legs[1].price: expected Price"),
    (leg_at({"Between": [1, 2, 3]}), "at legs[1].price: expected Price"),
    (leg_at({"Between": [1, -2]}), "--order at legs[1].price.Between[1]: expected u32"),
    (f"list --items {quoted([[1, [2]]])}", "--items at [0][1]: expected Pair"),
    (f"table --rows {quoted({'x': 'Market'})}", "--rows at x: its key: expected i32"),
    (f"table --rows {quoted({'1': 'Market', '01': 'Market'})}", "--rows: the key 1 is there twice"),
    ("anything --value 5", "--value: expected Val (a value in XDR-JSON"),
    (f"anything --value {quoted({'vec': [{'u46': 1}]})}", "--value: vec[0]: "),
    ("list --items " + "[" * 600, "nested more than 512 deep"),
    ("record --order-file-path absent.json", "--order-file-path: absent.json: No such file"),
]


def echo(*spec):
    """A contract whose `f` returns its argument. The spec is in XDR's words and strings."""
    code = bytes.fromhex("0061736d01000000 01060160017e017e 03020100 07050101660000 0a0601040020000b")
    sections = {b"contractenvmetav0": (30).to_bytes(8, "big") + bytes(4), b"contractspecv0": xdr(*spec)}
    return code + b"".join(b"\0" + sized(sized(name) + content) for name, content in sections.items())


class ArgumentsTest(ProfilerTest):
    def call(self, words, status=0):
        return self.profile("--wasm", TYPES, "--", *shlex.split(words), status=status)

    def test_each_type_reaches_the_contract_and_comes_back(self):
        for function, result, forms in CALLS:
            for form in forms:
                with self.subTest(f"{function} {form}"):
                    self.assertEqual(self.call(f"{function} {form}")["result"], result)

    def test_the_fixture_refuses_another_value_with_a_named_error(self):
        self.assertIn("Problem::WrongValue", self.call("flags --on --off", status=1)["cause"])
        for problem in ("9", "Refused"):
            self.assertIn("Problem::Refused", self.call(f"fail --problem {problem}", status=1)["cause"])

    def test_a_wrong_value_names_the_argument_the_place_and_the_shape(self):
        for words, message in REFUSALS:
            with self.subTest(words[:100]):
                self.assertIn(message, self.refusal("--wasm", TYPES, "--", *shlex.split(words)))

    def test_xdr_json_is_held_to_a_fixed_length(self):
        call = "-w", TYPES, "--", "blobs", "--any", "00"
        self.assertIn("BytesN<4>", self.refusal(*call, "--four", '{"bytes":"00"}'))

    def test_a_struct_in_a_result_is_not_taken_for_xdr_json(self):
        lock = 1, "", "", "Lock", 1, "", "duration", 6  # struct Lock { duration: u64 }
        function = 0, "", "f", 1, "", "value", 1001, 2000, "Lock", 4, 0  # fn f(value: Result<Lock, u32>)
        call = "-w", self.write("echo.wasm", echo(*lock, *function)), "--", "f", "--value", '{"duration":5}'
        self.assertEqual(self.profile(*call)["result"], {"duration": 5})

    def test_a_result_with_keys_inside_keys_stays_small(self):
        value = {"string": "x"}
        for _ in range(40):
            value = {"map": [{"key": value, "val": "void"}]}
        profile = self.profile("-w", self.write("echo.wasm", echo()), "--", "f", "--arg0", json.dumps(value))
        self.assertLess(len(json.dumps(profile["result"])), 20_000)

    def test_a_string_takes_any_text(self):
        for text in ("123", "true", "", " a ", '"', "{", "a\\n"):
            self.assertEqual(self.call(f"echo --text={shlex.quote(text)}")["result"], [text, None])
        self.assertEqual(self.call("echo --text null")["result"], [None, None])
        self.assertEqual(self.call("echo --text '\"null\"'")["result"], ["null", None])

    def test_base64_xdr_is_a_string_only_if_it_holds_one_and_has_no_quotes(self):
        string, number = scval(14, "hello"), scval(3, 7)
        for given, text in (string, "hello"), (quoted(string), string), (number, number):
            self.assertEqual(self.call(f"echo --text {given}")["result"], [text, None])

    def test_of_two_types_with_one_name_a_value_has_the_one_that_it_fits(self):
        call = "--wasm", ROOT / "fixtures/wasm/failures.wasm", "--"
        self.assertEqual(self.profile(*call, "set_gate", "--settings", '{"width":3}')["result"], 3)
        self.assertEqual(self.profile(*call, "set_tank", "--settings", '{"litres":"1_0"}')["result"], {"litres": "10"})
        refusal = self.refusal(*call, "set_tank", "--settings", '{"depth":1}')
        for field in "width", "litres":
            self.assertIn(field, refusal)
            self.assertIn(field, self.run_profiler(*call, "set_tank", "--help").stdout)

    def test_a_value_that_differs_between_two_types_of_one_name_is_refused(self):
        narrow, wide = ((1, "", "", "Cap", 1, "", "most", kind) for kind in (4, 6))  # struct Cap { most: u32 or u64 }
        function = 0, "", "f", 1, "", "cap", 2000, "Cap", 0
        call = "-w", self.write("echo.wasm", echo(*narrow, *wide, *function)), "--", "f", "--cap"
        self.assertIn("several types named Cap", self.refusal(*call, '{"most":1}'))
        expected = scval(17, 1, 1, 15, "most", 5, 0, 1)
        for value in '{"most":{"u64":"1"}}', expected:
            self.assertEqual(self.profile(*call, value)["result_xdr"], expected)

    def test_types_of_one_name_that_nest_are_not_tried_for_ever(self):
        chain = 1, "", "", "Link", 1, "", "next", 1000, 2000, "Link"  # struct Link { next: Option<Link> }
        function = 0, "", "f", 1, "", "link", 2000, "Link", 0
        call = "-w", self.write("echo.wasm", echo(*chain, *chain, *function)), "--", "f", "--link"
        self.assertIn("too many types share a name", self.refusal(*call, '{"next":' * 60 + "null" + "}" * 60))

    def test_a_type_that_the_spec_lacks_is_explained(self):
        call = "-w", self.write("echo.wasm", echo(0, "", "f", 1, "", "key", 2000, "Key", 0)), "--", "f"
        self.assertIn(
            "Takes a value in XDR-JSON or base64 XDR, as the contract's spec does not define this type.",
            self.run_profiler(*call, "--help").stdout,
        )
        for value in '{"u32":7}', scval(3, 7):
            self.assertEqual(self.profile(*call, "--key", value)["result"], 7)

    def test_files_hold_raw_bytes_or_text_however_it_was_saved(self):
        self.write("any", b"\x3e\x98")
        self.write("four", b"\0\0\x12\x34")
        self.assertEqual(self.call("blobs --any-file-path any --four-file-path=four")["result"], ["3e98", "00001234"])
        refusal = self.refusal("--wasm", TYPES, "--", "blobs", "--any", "00", "--four-file-path", "any")
        self.assertIn("expected a file of 4 raw bytes, but any has 2", refusal)
        text = json.dumps(ORDER, indent="\t").replace("\n", "\r\n") + "\r\n"
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.write("order", text.encode(encoding))
            self.write("word", "yes\r\n".encode(encoding))
            self.assertEqual(self.call("record --order-file-path order")["result"], ORDER)
            self.assertEqual(self.call("options --some-file-path word")["result"], ["yes", None])

    def test_names_are_addresses_at_any_depth_and_events_have_their_names(self):
        order = quoted({**ORDER, "owner": "alice", "legs": [{"side": 5, "price": {"Limit": "7"}}]})
        report = self.run_profiler("--wasm", TYPES, "--", *shlex.split(f"place-order --order {order}")).stdout
        self.assertIn("Placed {owner: alice, side: Sell, price: Limit(7)}", report)
        self.assertEqual(self.call(f"place-order --order {order} --dry-run")["events"], [])

    def test_the_asset_contract_has_its_names(self):
        for name in ("live-until-ledger", "expiration-ledger"):
            words = f"approve --from alice --spender bob --amount 5 --{name} 1000009"
            report = self.run_profiler("--id", "native", "--", *words.split()).stdout
            self.assertRegex(
                report, r'Approve \{from: alice, spender: bob, asset: "native", amount: 5, live_until_ledger: 1000009\}'
            )
        failed = self.profile("--id", "native", "--", "transfer", "--from=alice", "--to=bob", "--amount=-1", status=1)
        self.assertIn("NegativeAmountError", failed["cause"])

    def test_help_has_the_docs(self):
        listing = self.run_profiler("--wasm", TYPES, "--", "--help").stdout
        self.assertIn("  place_order --order <Order> [--dry_run <bool>] -> u32\n      Announces each leg", listing)
        self.assertNotIn("A dry run", listing)
        page = self.run_profiler("--wasm", TYPES, "--", "place-order", "--help").stdout
        self.assertIn("A dry run only counts them.", page)
        self.assertIn("Trades that are made together", page)
