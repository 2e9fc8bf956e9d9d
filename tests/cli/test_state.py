"""Snapshots: every form of one ledger gives the same profile, and a damaged one names its fault."""

import copy
import gzip
import json
import random
import subprocess
import tempfile

from support import PROFILER, ROOT, ProfilerTest

BORROW = ("--id", "vault", "--", "borrow", "--from", "bob", "--amount", "10")
KEY_MEMBERS = ("account_id", "asset", "contract", "key", "durability", "hash")
WIDE_MEMBERS = ("u64", "i64", "balance", "limit", "seq_num", "nonce")


def with_old_numbers(value, name=None):
    """As up to SDK 22: 128-bit integers in two parts, and 64-bit ones bare."""
    if isinstance(value, dict):
        return {key: with_old_numbers(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [with_old_numbers(item) for item in value]
    if name in ("i128", "u128"):
        return dict(zip(("hi", "lo"), divmod(int(value), 2**64), strict=True))
    return int(value) if name in WIDE_MEMBERS else value


def as_pair(item):
    """As up to SDK 23."""
    ((kind, data),) = item["entry"]["data"].items()
    return [{kind: {name: data[name] for name in KEY_MEMBERS if name in data}}, [item["entry"], item["live_until"]]]


def shuffled(value, dice):
    """The members of each object in another order."""
    if isinstance(value, dict):
        return {key: shuffled(value[key], dice) for key in dice.sample(list(value), len(value))}
    return [shuffled(item, dice) for item in value] if isinstance(value, list) else value


class StateTest(ProfilerTest):
    @classmethod
    def setUpClass(cls):
        with tempfile.NamedTemporaryFile() as file:
            command = [PROFILER, "run", ROOT / "fixtures/vault.scenario", "--only=deposit", "--state-out", file.name]
            subprocess.run(command, check=True, capture_output=True)
            with open(file.name, encoding="utf-8") as written:
                cls.clean = json.load(written)

    def setUp(self):
        super().setUp()
        self.state = copy.deepcopy(self.clean)
        self.entries = self.state["ledger_entries"]

    def save(self, content=None):
        return self.write("state.json", json.dumps(self.state, indent=2) if content is None else content)

    def borrow(self, content=None):
        return self.run_profiler("--state", self.save(content), "-o-", "--format=json", "--state-out=out.json", *BORROW)

    def outcome(self, content=None):
        run = self.borrow(content)
        return run.stdout, run.stderr, (self.folder / "out.json").read_text()

    def refused(self, content=None):
        return self.refusal("--state", self.save(content), *BORROW)

    def test_the_forms_of_every_sdk_and_editor_give_the_same_bytes(self):
        expected = self.outcome()
        self.assertEqual(expected[1], "")
        text = json.dumps(self.state, indent="\t")
        pairs = {**self.state, "ledger_entries": [as_pair(item) for item in self.entries]}
        forms = {
            "compact": json.dumps(self.state, separators=(",", ":")),
            "CRLF and a mark": ("\r\n" + text.replace("\n", " \r\n") + "\r\n\r\n").encode("utf-8-sig"),
            "UTF-16": text.encode("utf-16"),
            "gzip": gzip.compress(text.encode("utf-8-sig")),
            "pairs": json.dumps(pairs),
            "old numbers": json.dumps(with_old_numbers(pairs)),
            "nested": json.dumps({"auth": [[]], "ledger": self.state, "events": []}),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.outcome(content), expected)

    def test_the_order_of_entries_and_members_changes_nothing(self):
        expected = self.outcome()
        for seed in range(5):
            dice = random.Random(seed)
            dice.shuffle(self.entries)
            self.assertEqual(self.outcome(json.dumps(shuffled(self.state, dice))), expected, seed)

    def test_the_state_is_written_for_the_sdk_that_built_the_code_or_wrote_the_state(self):
        self.assertEqual(self.state["protocol_version"], 29)
        newer = json.loads(self.outcome()[2])
        self.state["protocol_version"] = 23
        pairs = [as_pair(item) for item in newer["ledger_entries"]]
        self.assertEqual(json.loads(self.outcome()[2]), {**newer, "protocol_version": 23, "ledger_entries": pairs})

    def test_what_stellar_snapshot_create_leaves_unreal_gets_a_warning(self):
        fee = json.loads(self.borrow().stdout)["fee"]
        self.state.update(min_persistent_entry_ttl=0, min_temp_entry_ttl=0, max_entry_ttl=0)
        run = self.borrow()
        self.assertRegex(run.stderr, r"\Awarning: state.json has TTL settings of 0.*\n\Z")
        self.assertEqual(json.loads(run.stdout)["fee"], fee)
        for item in self.entries:
            item["live_until"] = 2**31
        self.assertIn("warning: state.json has entries that live until ledger 2147483648", self.borrow().stderr)

    def test_a_damaged_entry_is_named_by_its_line_once_the_call_needs_it(self):
        text = json.dumps(self.state, indent=2).replace('"u32": 75', '"u32": -75')
        lines = [str(number) for number, line in enumerate(text.splitlines(), 1) if "-75" in line]
        self.assertRegex(self.refused(text), rf"state.json: line ({'|'.join(lines)}): .*expected a u32, found -75")

    def test_other_faults_are_named(self):
        text = json.dumps(self.state, indent=2)
        faults = [
            ("", "it is empty"),
            ("[]", "another kind of file"),
            ('{"updated_entry": []}', 'no "ledger_entries"'),
            (text[: len(text) // 2], "the JSON ends too soon"),
            (text + text, "more text after the JSON value"),
            (gzip.compress(text.encode())[:-9], "the gzip data is cut short"),
            (text.replace('"timestamp": ', '"time": '), '"timestamp" is missing'),
            (text.replace("{", '{"timestamp": 5,', 1), '"timestamp" is there twice'),
            (text.replace('"live_until"', '"liveUntil"'), 'expected {"entry"'),
            (text.replace('"persistent"', '"Persistent"'), "did you mean persistent?"),
            (json.dumps({**self.state, "ledger_entries": self.entries + self.entries[:1]}), "has the same key"),
            ('{"auth":' + "[" * 100000, "nested more than 512 deep"),
            ('{"ledger":' * 100000, "nested more than 512 deep"),
        ]
        for content, message in faults:
            with self.subTest(message):
                self.assertRegex(refusal := self.refused(content), r"\Aerror: state.json: ")
                self.assertIn(message, refusal)
