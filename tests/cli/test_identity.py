"""Functions of one name stay apart, and a line's hits are the times that it ran."""

import json

from host_call import sized
from support import ROOT, ProfilerTest

FIXTURES = ROOT / "fixtures"
RELAY = (FIXTURES / "wasm/relay.wasm").read_bytes()
RUN = "relay::Relay::run"


def section(name, content):
    return b"\0" + sized(sized(name) + content)


def hits(profile, source, text):
    (number,) = (n for n, line in enumerate((ROOT / source).read_text().splitlines(), 1) if text in line)
    (row,) = (row for row in profile["lines"] if (row["file"], row["line"]) == (source, number))
    return row["hits"]


def calls(profile, name):
    (row,) = (row for row in profile["functions"] if row["name"] == name)
    return row["calls"]


class IdentityTest(ProfilerTest):
    def test_an_export_named_root_is_not_the_root(self):
        code = bytes.fromhex("0061736d01000000 0105016000017e 03020100 07080104726f6f740000 0a0601040042020b")
        self.write("tree.wasm", code + section(b"contractenvmetav0", (30).to_bytes(8, "big") + bytes(4)))
        self.run_profiler("--wasm", "tree.wasm", "--fn", "root", "-o", "tree.json")
        profile = json.loads((self.folder / "tree.json").read_text())
        root, export = sorted(
            (row for row in profile["functions"] if row["name"] == "root"), key=lambda row: row["kind"]
        )
        self.assertEqual((root["kind"], export["kind"], export["calls"]), ("builtin", "own", 1))
        self.assertEqual(root["total"]["cpu"], profile["cpu"])
        self.assertTrue(0 < export["total"]["cpu"] < profile["cpu"])

    def two_relays(self, name, mark):
        """A relay that calls another, whose module differs by the mark."""
        self.write("outer.wasm", RELAY)
        self.write("inner.wasm", RELAY + section(b"contractmetav0", mark))
        step = '{"Call": ["inner", "run", [{"vec": []}]]}'
        steps = (
            f"deploy outer outer.wasm\ndeploy inner inner.wasm\nmeasure both outer run -- --steps '[{step}, {step}]'\n"
        )
        self.run_profiler("run", self.write("two.scenario", steps), "--only", "both", "-o", name)
        return json.loads((self.folder / name).read_text())

    def test_two_contracts_functions_of_one_name_are_two_in_every_build(self):
        before, after = self.two_relays("before.json", b""), self.two_relays("after.json", bytes(12))
        inner, outer = sorted(row["name"] for row in before["functions"] if row["name"].endswith(RUN))
        self.assertRegex(inner, rf"^C\w{{3}}\.\.\w{{4}}::{RUN}$")
        for profile in before, after:
            self.assertEqual((outer, calls(profile, outer), calls(profile, inner)), (RUN, 1, 2))
        changes = self.profile("compare", "before.json", "after.json")
        self.assertEqual({row["status"] for row in changes["functions"] + changes["lines"]}, {"changed"})


class HitsTest(ProfilerTest):
    def test_a_loop_in_the_sdk_adds_nothing_to_the_line_that_calls_it(self):
        steps = json.dumps([{"Ask": ["alice", number]} for number in range(3)])
        profile = self.profile("--wasm", FIXTURES / "wasm/relay.wasm", "--", "run", "--steps", steps)
        self.assertEqual(hits(profile, "fixtures/relay/src/lib.rs", "require_auth_for_args"), 3)

    def test_a_line_counts_once_for_each_call_wherever_it_was_inlined(self):
        profile = self.profile("run", FIXTURES / "vault.scenario", "--only", "deposit")
        self.assertGreater(calls(profile, "vault::math::mul"), 20)
        self.assertEqual(hits(profile, "fixtures/vault/src/math.rs", "a * b / ONE"), calls(profile, "vault::math::mul"))
        self.assertEqual(hits(profile, "fixtures/vault/src/store.rs", "math::growth(utilisation"), 1)
