"""Every format carries the same totals, and keeps a contract's text as text."""

import collections
import gzip
import json
import os
import pathlib
import re
import shutil

from support import ROOT, ProfilerTest

DUMMY = ROOT / "fixtures/wasm/dummy_contract.wasm"
SOURCE = "fixtures/dummy-contract/src/lib.rs"
DEPOSIT = ("run", ROOT / "fixtures/vault.scenario", "--only", "deposit")
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def varints(data):
    value = shift = 0
    for byte in data:
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            yield value
            value = shift = 0


def fields_of(message):
    """A protobuf message's values by field number."""
    fields, data = collections.defaultdict(list), iter(message)
    for tag in varints(data):
        value = next(varints(data))
        fields[tag >> 3].append(bytes(next(data) for _ in range(value)) if tag & 7 == 2 else value)
    return fields


def read_pprof(path):
    """The strings of a pprof file, its total for each sample type, and its default type."""
    profile = fields_of(gzip.decompress(path.read_bytes()))
    strings = [text.decode() for text in profile[6]]
    types = [strings[fields_of(sample_type)[1][0]] for sample_type in profile[1]]
    columns = zip(*(varints(fields_of(sample)[2][0]) for sample in profile[2]), strict=True)
    return strings, dict(zip(types, map(sum, columns), strict=True)), strings[profile[14][0]]


def read_folded(text):
    return [(stack.split(";"), int(value)) for stack, value in (line.rsplit(" ", 1) for line in text.splitlines())]


class Formats(ProfilerTest):
    def evented_total(self, path):
        """Holds a speedscope file to the rules of its evented form."""
        (profile,) = json.loads(path.read_text())["profiles"]
        now, opened = 0, []
        for event in profile["events"]:
            self.assertGreaterEqual(event["at"], now)
            now = event["at"]
            if event["type"] == "O":
                opened.append(event["frame"])
            else:
                self.assertEqual(opened.pop(), event["frame"])
        self.assertEqual((opened, profile["endValue"]), ([], now))
        return now

    def test_each_metric_has_one_total(self):
        totals = self.profile(*DEPOSIT)["totals"]
        self.assertEqual(len(totals), 10)
        for metric, total in totals.items():
            with self.subTest(metric):
                self.assertGreater(total, 0)
                call = (*DEPOSIT, "--metric", metric)
                outputs = ("-o", "p.folded", "-o", "p.speedscope.json", "-o", "p.pb.gz")
                self.assertIn(f" {total:,} ", self.run_profiler(*call, *outputs).stdout)
                self.assertIn(f" {total:,} ", self.output("source", *call).splitlines()[0])
                self.assertEqual(self.evented_total(self.folder / "p.speedscope.json"), total)
                self.assertEqual(read_pprof(self.folder / "p.pb.gz")[1:], (totals, metric))

                in_time_order = collections.Counter()
                for stack, value in read_folded(self.output("speedscope", *call)):
                    in_time_order[tuple(stack)] += value
                folded = read_folded((self.folder / "p.folded").read_text())
                self.assertEqual(folded, sorted((list(stack), value) for stack, value in in_time_order.items()))
                self.assertEqual(sum(value for _, value in folded), total)

    def test_speedscope_is_closed_after_a_trap(self):
        call = ("-w", DUMMY, "--fn=panic_after", "-o", "p.speedscope.json", "-o", "p.json", "--", "--iterations=5")
        self.run_profiler(*call, status=1)
        cpu = json.loads((self.folder / "p.json").read_text())["cpu"]
        self.assertEqual(self.evented_total(self.folder / "p.speedscope.json"), cpu)

    def test_text_fits_a_screen(self):
        crowded = ("-w", DUMMY, "--fn=store_many", "--", "--count=1000")
        for call, status in ((DEPOSIT, 0), (crowded, 1)):
            lines = self.run_profiler(*call, status=status).stdout.splitlines()
            self.assertLessEqual(len(lines), 48)
            self.assertLessEqual(max(len(line) for line in lines if not line.startswith("note:")), 120)

    def copy_fixture(self, change=lambda wasm: wasm):
        """Puts the fixture's source in the test's folder, and a build that is newer than it."""
        source, wasm = self.folder / SOURCE, self.folder / "contract.wasm"
        source.parent.mkdir(parents=True)
        shutil.copy(ROOT / SOURCE, source)
        wasm.write_bytes(change(DUMMY.read_bytes()))
        os.utime(source, (1e9, 1e9))
        return source, ("-w", wasm, "--fn=compute_heavy_loop", "--", "--iterations=1234")

    def test_source_has_costs_in_the_margin_and_says_when_it_is_stale(self):
        source, call = self.copy_fixture()
        fresh = self.output("source", *call)
        self.assertRegex(fresh, r"\n +[\d,]+ +[\d.]+% +[\d,]+ +1,234 +\d+ \| +sum \+= times_seven\(i\);\n")
        self.assertNotRegex(fresh, "newer|missing")

        source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
        os.utime(source, (4e9, 4e9))
        self.assertEqual(self.output("source", *call), fresh)
        source.write_bytes(b"\n" + source.read_bytes())
        self.assertIn("newer than the build", self.output("source", *call))
        source.unlink()
        self.assertRegex(self.output("source", *call), rf"missing(.|\n)*1,234 +{SOURCE}:\d+")

    def test_hostile_names_stay_text(self):
        mangled = re.compile(rb"_ZN14dummy_contract11times_seven17h[0-9a-f]{16}E")
        name = "</script>\"&';\x1b[2J\n\u202e\x9bé漢".encode() + b"\xff"
        source, call = self.copy_fixture(
            lambda wasm: mangled.sub(lambda old: name.ljust(len(old[0]) - 2, b"x") + b" 7", wasm)
        )
        source.write_bytes(source.read_bytes().replace(b"* 7\n", b"* 7 // \x1b]0;title\x07\x00\xff\r!\n"))
        os.utime(source, (1e9, 1e9))

        outputs = {name: self.output(name, *call) for name in ("text", "source", "folded", "speedscope", "json")}
        self.run_profiler("-o", "p.speedscope.json", "-o", "p.pb.gz", *call)
        outputs["evented"] = (self.folder / "p.speedscope.json").read_text(encoding="utf-8")
        for format_name, text in outputs.items():
            self.assertNotRegex(text, CONTROL, format_name)

        profile = json.loads(outputs["json"])
        (shown,) = (function["name"] for function in profile["functions"] if "script" in function["name"])
        self.assertRegex(shown, "^</script>\"&';.*é漢.*x 7$")
        self.assertNotRegex(shown, CONTROL)
        self.assertIn(shown, outputs["text"])
        self.assertIn("]0;title", outputs["source"])
        self.assertIn(shown, [frame["name"] for frame in json.loads(outputs["evented"])["shared"]["frames"]])
        self.assertIn(shown, read_pprof(self.folder / "p.pb.gz")[0])
        for format_name in ("folded", "speedscope"):
            stacks = read_folded(outputs[format_name])
            self.assertIn(shown.replace(";", ":")[:-2] + "_7", [stack[-1] for stack, _ in stacks])
            self.assertEqual(sum(value for _, value in stacks), profile["cpu"])

    def test_the_same_bytes_in_any_locale(self):
        def write(**environment):
            names = ("p.json", "p.pb.gz", "p.speedscope.json", "p.folded", "p.txt")
            self.run_profiler(*DEPOSIT, *(f"--output={name}" for name in names), env={**os.environ, **environment})
            return [pathlib.Path(self.folder, name).read_bytes() for name in names]

        self.assertEqual(write(LC_ALL="C", TZ="UTC"), write(LC_ALL="de_DE.UTF-8", TZ="Asia/Tokyo"))
