"""Input past a limit of docs/limits.md is refused by name, within 2 GB of address space."""

import gzip

from calls import DUMMY, CallTest
from support import limit_address_space, needs_address_limit

CALL = ("--wasm", DUMMY, "--fn", "negate")
READERS = {
    "state": (*CALL, "--state", "input"),
    "settings": (*CALL, "--network-settings", "input"),
    "envelope": ("--tx", "input"),
    "code": ("--wasm", "input", "--fn", "f"),
    "scenario": ("run", "input"),
    "profile": ("compare", "input", "input"),
    "report": ("explain", "input"),
    "baseline": ("check", "test.scenario", "--baseline", "input"),
}


@needs_address_limit
class LimitTest(CallTest):
    def refused(self, reader, content):
        self.write("test.scenario", "deploy d wasm/dummy_contract.wasm\nmeasure m d negate -- --flag")
        self.write("input", content)
        return self.refusal(*READERS[reader], preexec_fn=limit_address_space)

    def test_a_gzip_bomb(self):
        bomb = gzip.compress(b" " * (16 << 20)) * 200
        for reader in READERS:
            with self.subTest(reader):
                self.assertRegex(self.refused(reader, bomb), r"input: it is larger than the limit of \d+ MiB")

    def test_a_gzip_bomb_beside_the_input(self):
        bomb = gzip.compress(b" " * (16 << 20)) * 200
        self.write("report", "p::f [CPU Instructions] value=2 inst. limit=1 inst. FAIL")
        for name, limit, *words in (
            ("budget.toml", 4, "explain", "report"),
            ("recording.json", 16, "test", "--recording=."),
        ):
            self.write(name, bomb)
            refusal = self.refusal(*words, preexec_fn=limit_address_space)
            self.assertIn(f"{name}: it is larger than the limit of {limit} MiB", refusal)

    def test_a_million_open_brackets(self):
        for reader in ("state", "settings", "envelope", "profile", "report"):
            with self.subTest(reader):
                self.assertIn("nested more than 512 deep", self.refused(reader, '{"ledger_entries":' + "[" * 10**6))
        self.assertIn("input:1: ", self.refused("scenario", f"let a = $(({'(' * 10**5}1{')' * 10**5}))"))

    def test_more_values_than_memory_has_room_for(self):
        self.assertIn("limit of 12,000,000 values", self.refused("profile", '{"events":[' + "0," * 40_000_000 + "0]}"))

    def test_a_length_that_lies(self):
        self.assertIn("more entries than bytes", self.refused("code", b"\0asm\1\0\0\0\x01\x06\xff\xff\xff\xff\x0f\x60"))
        self.assertIn("a length is 4294967295", self.refused("envelope", b"\0\0\0\2" + bytes(56) + b"\xff" * 4))

    def test_a_scenario_that_would_never_end(self):
        for text, cause in {
            "repeat 3\nlet a = 1": "has no `end`",
            "repeat 1000\n" * 3 + "end\n" * 3: "limit of 1000000 steps",
            "let a = x\nrepeat 100\nlet a = $a$a\nend": "limit of 1048576 bytes",
        }.items():
            with self.subTest(text):
                self.assertIn(cause, self.refused("scenario", text))
