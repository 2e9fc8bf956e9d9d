"""`--sweep`: growth, and the least value that passes a network limit."""

from calls import DUMMY, VAULT_SET_UP, CallTest

LENDERS = (
    "let lenders = 1\n"
    + VAULT_SET_UP
    + """\
repeat $lenders as i
  call usdc mint -- --to lender$i --amount 100
  call vault deposit -- --from lender$i --amount 100
end
measure deposit vault deposit -- --from alice --amount 100
measure reward vault reward -- --shares 1000
"""
)


def values(sweep):
    return [point["value"] for point in sweep["points"]]


class SweepTest(CallTest):
    def sweep(self, function, swept, *args, status=0):
        return self.profile("-w", DUMMY, "--fn", function, "--sweep", swept, *args, status=status)

    def growth(self, sweep, source):
        return next(row["growth"] for row in sweep["growth"] if source in (row["source"] or row["name"]))

    def test_the_break_is_the_least_value_that_passes_a_limit(self):
        for function, name, swept in (
            ("store_many", "count", "0..1000"),
            ("store_many", "count", "300, 1, 100"),
            ("memory_heavy_loop", "iterations", "1..4_000_000_000"),
        ):
            with self.subTest(swept):
                at = self.sweep(function, f"{name}={swept}")["breaks_at"]
                call = ("-w", DUMMY, "--fn", function, "--", f"--{name}")
                self.assertEqual(self.profile(*call, at["value"] - 1)["limits_exceeded"], [])
                exceeded = self.profile(*call, at["value"], status=1)["limits_exceeded"][0]
                self.assertEqual({key: at[key] for key in exceeded}, exceeded)

    def test_a_limit_that_the_closing_work_passes_is_put_on_the_dearest_line(self):
        sweep = self.sweep("compute_heavy_loop", "iterations=500000..1000000")
        dearest = self.profile("-w", DUMMY, "--", "compute_heavy_loop", "--iterations", 1000)["lines"]
        self.assertEqual(sweep["breaks_at"]["line"], max(dearest, key=lambda line: line["self"]["cpu"])["line"])

    def test_a_range_is_sampled_below_the_values_that_fail(self):
        sweep = self.sweep("compute_heavy_loop", "iterations=1..10000000", "--instruction-limit", 1_000_000, status=1)
        self.assertLess(max(values(sweep)), 1000)
        self.assertEqual(self.growth(sweep, "black_box"), "linear")

    def test_a_run_that_was_stopped_needs_at_least_what_it_used(self):
        run = self.run_profiler("-w", DUMMY, "--fn", "fibonacci", "--sweep", "n=26,27")
        self.assertIn("needs at least 400,000,001", run.stdout)

    def test_the_ceiling_is_the_networks(self):
        text = "deploy d wasm/dummy_contract.wasm\nlet n = 1\n"
        text += "measure m d compute_heavy_loop -- --iterations $((n * 200000))"
        sweep = self.play(text, "--sweep", "n=1..9")
        self.assertEqual((sweep["breaks_at"]["resource"], sweep["breaks_at"]["value"]), ("instructions", 3))
        self.assertGreater(sweep["points"][1]["cpu"], 100_000_000)

    def test_a_point_costs_what_the_call_alone_does(self):
        sweep = self.sweep("memory_heavy_loop", "iterations=30, 10,20", "--", "--iterations", 5)
        self.assertEqual((values(sweep), sweep["breaks_at"]), ([10, 20, 30], None))
        for point in sweep["points"]:
            alone = self.profile("-w", DUMMY, "--", "memory_heavy_loop", "--iterations", point["value"])
            self.assertEqual((point["cpu"], point["mem"]), (alone["cpu"], alone["mem"]))
        sums = [sum(costs) for costs in zip(*(row["costs"] for row in sweep["growth"]), strict=True)]
        self.assertEqual(sums, [point["cpu"] for point in sweep["points"]])

    def test_lines_are_told_apart_by_how_they_grow(self):
        for swept in ("0..1000", "1..40", "10,100,1000"):
            with self.subTest(swept):
                sweep = self.sweep("memory_heavy_loop", f"iterations={swept}")
                self.assertEqual(self.growth(sweep, "push_back"), "faster than linear")
                self.assertEqual(self.growth(sweep, "for i in"), "linear")
                self.assertEqual(self.growth(sweep, "[instantiate]"), "constant")
        self.assertEqual(self.sweep("fibonacci", "n=1..15")["growth"][0]["growth"], "faster than linear")
        self.assertEqual(self.sweep("compute_heavy_loop", "iterations=1..999")["growth"][0]["growth"], "linear")
        self.assertEqual(self.sweep("compute_heavy_loop", "iterations=1,9")["growth"][0]["growth"], "unknown")

    def test_a_range_keeps_its_ends(self):
        self.assertEqual(values(self.sweep("fibonacci", "n=3..6")), [3, 4, 5, 6])
        self.assertEqual(values(self.sweep("fibonacci", "n=3..3")), [3])
        wide = values(self.sweep("add", f"a=-{10**30}..{10**30}", "--", "--b", 1))
        self.assertEqual(wide, [i * 10**30 // 4 for i in range(-4, 5)])

    def test_a_scenario_breaks_in_whichever_step_is_first(self):
        self.write("test.scenario", LENDERS)
        run = self.run_profiler("run", "test.scenario", "--sweep", "lenders=1,190,200", "-o", "plot.html")
        self.assertRegex(run.stdout, r"^breaks at lenders = 199: write entries, \S+store.rs:\d+, in step reward\n")
        self.assertEqual({path.name for path in self.folder.glob("plot*")}, {"plot.deposit.html", "plot.reward.html"})

    def test_a_call_that_fails_for_its_own_reasons_is_no_break(self):
        sweep = self.sweep("divide", "b=-2..2", "--", "--a", 1, status=1)
        self.assertEqual((sweep["breaks_at"], sweep["fails_at"]["value"]), (None, 0))
        self.assertEqual([point["ok"] for point in sweep["points"]], [True, True, False, True, True])
        sweep = self.sweep("compute_heavy_loop", "iterations=1..9999", "--instruction-limit", 1_000_000, status=1)
        self.assertIsNone(sweep["breaks_at"])

    def test_set_up_that_cannot_go_on_ends_the_sweep(self):
        text = "let n = 1\n" + VAULT_SET_UP + "call vault deposit -- --from alice --amount $n\n"
        sweep = self.play(text + "measure w vault withdraw -- --from alice", "--sweep", "n=1..5000", status=1)
        self.assertEqual((sweep["fails_at"]["value"], values(sweep)[-1]), (1001, 1000))

    def test_bad_sweeps_are_refused(self):
        for swept, message in (
            ("n", "NAME=A..B"),
            ("n=", "not a whole number"),
            ("n=5..1", "lesser end"),
            ("n=1,,2", "not a whole number"),
            ("n=1.5..2", "`1.5`"),
            ("m=1..2", "--m"),
            ("n=-1..2", "with n = -1"),
        ):
            self.assertIn(message, self.refusal("-w", DUMMY, "--fn", "fibonacci", "--sweep", swept))
        self.assertIn("did you mean lenders?", self.play_refusal(LENDERS, "--sweep", "lender=1..2"))
        self.assertIn("both", self.play_refusal(LENDERS, "--sweep", "lenders=1..2", "--set", "lenders=1"))
        self.assertIn("no format svg", self.play_refusal(LENDERS, "--sweep", "lenders=1..2", "-o", "a.svg"))
