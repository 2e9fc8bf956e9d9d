"""What is refused before a call runs says what to change, and where."""

from support import ROOT, ProfilerTest

FLOATS = ROOT / "fixtures/wasm/floats.wasm"
TYPES = ROOT / "fixtures/wasm/types.wasm"


class MisplacedTest(ProfilerTest):
    def test_an_option_after_the_dashes_is_sent_back_before_them(self):
        for words, name in (["-o", "x.svg"], "-o"), (["--format=json"], "--format"), (["--source", "bob"], "--source"):
            refusal = self.refusal("--wasm", TYPES, "--", "flags", "--on", *words)
            self.assertIn(f"{name} is an option of the profiler, so it belongs before the `--`", refusal)

    def test_floating_point_has_its_function_and_line(self):
        source = "fixtures/floats/src/lib.rs"
        (line,) = (n for n, text in enumerate((ROOT / source).read_text().splitlines(), 1) if "f64" in text)
        place = f"no floating point, and floats::Floats::interest uses it at {source}:{line}\n"
        call = "--", "double", "--amount", 1
        self.assertIn(place, self.refusal("--wasm", FLOATS, *call))
        deployed = "--wasm", ROOT / "fixtures/deployed/floats.wasm"
        self.assertIn(place, self.refusal(*deployed, "--debug", FLOATS, *call))
        self.assertIn(place, self.refusal(*deployed, "--debug", FLOATS.parent, *call))
        self.assertIn("no floating point, and interest uses it", self.refusal(*deployed, *call))
        self.write("target/debug-twins/floats.debug.wasm", FLOATS.read_bytes())
        self.assertIn(place, self.refusal(*deployed, *call))
