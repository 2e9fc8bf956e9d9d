"""Where a profile puts each cost: stacks, functions, lines, the fee, limits and failures."""

import json

from support import ROOT, ProfilerTest

DUMMY = ROOT / "fixtures/wasm/dummy_contract.wasm"
SOURCE = "fixtures/dummy-contract/src/lib.rs"
ENTRY = "dummy_contract::DummyContract::"


def line_of(text):
    """The number of the one line of the fixture that holds this text."""
    (number,) = (n for n, line in enumerate((ROOT / SOURCE).read_text().splitlines(), 1) if text in line)
    return number


def line_row(profile, text):
    (row,) = (row for row in profile["lines"] if (row["file"], row["line"]) == (SOURCE, line_of(text)))
    return row


def named(rows, name):
    (row,) = (row for row in rows if row["name"] == name)
    return row


class Profile(ProfilerTest):
    def call(self, function, *arguments, options=(), status=0):
        return self.profile("--wasm", DUMMY, "--fn", function, *options, "--", *arguments, status=status)

    def folded(self, function, *arguments, options=()):
        run = self.run_profiler("-w", DUMMY, "--fn", function, "--format=folded", "-o", "-", *options, "--", *arguments)
        return {stack: int(value) for stack, value in (line.rsplit(" ", 1) for line in run.stdout.splitlines())}

    def assert_adds_up(self, profile):
        totals = profile["totals"]
        self.assertEqual(totals["cpu"], profile["cpu"])
        self.assertEqual(totals["memory"], sum(charge["mem"] for charge in profile["cost_types"].values()))
        self.assertEqual(totals["memory"], profile["mem_allocated"])
        self.assertEqual(totals["fee"], profile["fee"]["total"])
        self.assertEqual(totals["writes"], profile["resources"]["write_entries"])
        self.assertEqual(totals["write-bytes"], profile["resources"]["write_bytes"])
        self.assertEqual(totals["hostcalls"], sum(function["calls"] for function in profile["host_functions"]))
        for table in ("stacks", "functions", "timeline"):
            self.assertEqual({m: sum(row["self"].get(m, 0) for row in profile[table]) for m in totals}, totals, table)
        for row in profile["functions"] + profile["lines"]:
            for metric, total in totals.items():
                self.assertTrue(row["self"][metric] <= row["total"][metric] <= total, row)

    def test_everything_adds_up(self):
        for frames in ("own", "all"):
            for function, argument, status in [
                ("storage_loop", "--iterations=20", 0),
                ("fibonacci", "--n=22", 0),
                ("panic_after", "--iterations=9", 1),
                ("memory_heavy_loop", "--iterations=100000", 1),
            ]:
                with self.subTest(function=function, frames=frames):
                    self.assert_adds_up(self.call(function, argument, options=["--frames", frames], status=status))

    def test_a_loop_shows_how_often_it_ran(self):
        profile = self.call("compute_heavy_loop", "--iterations", 1000)
        self.assertEqual(line_row(profile, "sum += times_seven(i)")["hits"], 1000)
        self.assertEqual(named(profile["functions"], "dummy_contract::times_seven")["calls"], 1000)
        self.assertEqual(named(profile["functions"], ENTRY + "compute_heavy_loop")["calls"], 1)

    def test_recursion_counts_once_in_a_total(self):
        function = named(self.call("fibonacci", "--n", 12)["functions"], "dummy_contract::fibonacci")
        self.assertGreater(function["calls"], 100)
        stacks = self.folded("fibonacci", "--n", 12)
        under = sum(cpu for stack, cpu in stacks.items() if "dummy_contract::fibonacci" in stack.split(";"))
        self.assertEqual(function["total"]["cpu"], under)

    def test_host_calls_are_on_the_line_that_made_them(self):
        profile = self.call("memory_heavy_loop", "--iterations", 60)
        push, line = named(profile["host_functions"], "vec_push_back"), line_row(profile, "numbers.push_back(i)")
        self.assertEqual((push["calls"], line["self"]["hostcalls"]), (60, 60))
        self.assertEqual(push["cost_types"]["DispatchHostFunction"]["iterations"], 60)
        self.assertEqual(push["cpu"], sum(charge["cpu"] for charge in push["cost_types"].values()))
        self.assertEqual(line["self"]["memory"], push["mem"])

    def test_own_frames_fold_the_sdk_into_the_call_that_was_written(self):
        own = self.folded("storage_loop", "--iterations", 2)
        self.assertIn(f"root;{ENTRY}storage_loop;[instantiate]", own)
        (write,) = (stack for stack in own if stack.endswith("[host] put_contract_data"))
        self.assertRegex(write, rf"^root;{ENTRY}storage_loop;dummy_contract::save;soroban_sdk::[^;]*::set;[^;]*$")

        every = self.folded("storage_loop", "--iterations", 2, options=["--frames", "all"])
        (longer,) = (stack for stack in every if stack.endswith("[host] put_contract_data"))
        self.assertGreater(longer.count(";"), write.count(";"))
        self.assertEqual(every[longer], own[write])

    def test_a_function_keeps_its_lines_though_it_is_named_like_a_macros(self):
        wasm = (ROOT / "fixtures/wasm/dummy_contract.wasm").read_bytes()
        renamed = wasm.replace(b"14dummy_contract9fibonacci", b"14dummy_c_Client9fibonacci")
        self.assertNotEqual(wasm, renamed)
        calls = [
            ("-w", self.write(f"{n}.wasm", code), "--", "fibonacci", "--n", 12)
            for n, code in enumerate((wasm, renamed))
        ]
        before, after = ({line["line"] for line in self.profile(*call)["lines"]} for call in calls)
        self.assertGreater(len(before & after), 4)

    def test_an_event_is_on_the_line_that_published_it(self):
        profile = self.profile("run", ROOT / "fixtures/vault.scenario", "--only", "deposit")
        source = (ROOT / "fixtures/vault/src/lib.rs").read_text().splitlines()
        lines = [source[line["line"] - 1] for line in profile["lines"] if line["self"]["event-bytes"]]
        self.assertTrue(any(".publish(" in line for line in lines), lines)

    def test_folding_moves_no_cost_between_lines(self):
        own, every = (self.call("storage_loop", "--iterations=3", options=["--frames", f]) for f in ("own", "all"))
        costs = [{row["line"]: row["self"]["cpu"] for row in p["lines"] if row["self"]["cpu"]} for p in (own, every)]
        self.assertEqual(*costs)

    def test_entries_and_their_fees_are_on_their_lines(self):
        profile = self.call("storage_loop", "--iterations", 3)
        load, save = (line_row(profile, f"persistent().{verb}(")["self"] for verb in ("get", "set"))
        self.assertEqual((load["reads"], load["writes"], save["reads"], save["writes"]), (1, 0, 0, 1))
        self.assertEqual(save["write-bytes"], profile["resources"]["write_bytes"])
        fee = profile["fee"]
        storage_fee = fee["rent"] + fee["write_entries"] + fee["write_bytes"]
        self.assertGreater(fee["rent"], 0)
        self.assertTrue(storage_fee <= save["fee"] <= storage_fee + fee["instructions"])

    def test_a_simulation_pads(self):
        small, large = (self.call("compute_heavy_loop", "--iterations", n) for n in (1, 100000))
        self.assertEqual(small["cpu_simulated"], small["cpu"] + 50000)
        self.assertEqual(large["cpu_simulated"], large["cpu"] * 104 // 100)

    def test_a_passed_limit_is_named_with_its_line(self):
        self.assertEqual(self.call("store_many", "--count", 200)["limits_exceeded"], [])
        profile = self.call("store_many", "--count", 201, status=1)
        self.assertTrue(profile["ok"])
        place = {"file": SOURCE, "line": line_of("persistent().set(")}
        self.assertEqual(
            profile["limits_exceeded"], [{"resource": "write_entries", "used": 201, "limit": 200, **place}]
        )

    def test_the_ceiling_is_a_passed_limit_only_if_it_is_the_networks(self):
        self.assertEqual(
            self.call("endless_loop", options=["--instruction-limit=500000"], status=1)["limits_exceeded"], []
        )
        compute = {"ledger_max_instructions": "0", "tx_max_instructions": "500000", "tx_memory_limit": 40000000}
        settings = {"updated_entry": [{"contract_compute_v0": {**compute, "fee_rate_per_instructions_increment": "7"}}]}
        (self.folder / "settings.json").write_text(json.dumps(settings))
        for ceiling in (500000, 900000):
            options = ["--network-settings=settings.json", "--instruction-limit", ceiling]
            (passed,) = self.call("endless_loop", options=options, status=1)["limits_exceeded"]
            self.assertEqual((passed["resource"], passed["limit"], passed["file"]), ("instructions", 500000, SOURCE))
            self.assertGreater(passed["used"], ceiling)

    def test_a_failure_has_its_stack(self):
        stack = self.call("byte_at", "--data=00", "--index=5", status=1)["stack"]
        self.assertEqual(stack[0], {"name": "[host] bytes_get", "file": None, "line": None})
        self.assertEqual(stack[-1], {"name": ENTRY + "byte_at", "file": SOURCE, "line": line_of("get_unchecked")})
        stack = self.call("panic_after", "--iterations=1", status=1)["stack"]
        self.assertEqual(stack[-1], {"name": ENTRY + "panic_after", "file": SOURCE, "line": line_of("gave up")})

    def test_the_timeline_is_in_order(self):
        run = self.run_profiler("-w", DUMMY, "--fn=storage_loop", "--format=speedscope", "-o-", "--", "--iterations=3")
        leaves = [line.rsplit(" ", 1)[0].split(";")[-1] for line in run.stdout.splitlines()]
        accesses = [leaf.split()[1].split("_")[0] for leaf in leaves if leaf.endswith("_contract_data")]
        self.assertEqual(accesses, ["has", "put", "has", "get", "put", "has", "get", "put"])
        self.assertLess(leaves.index("[instantiate]"), leaves.index("[host] has_contract_data"))

    def test_a_long_timeline_is_merged_and_says_so(self):
        profile = self.call("memory_heavy_loop", "--iterations=100000", status=1)
        self.assertFalse(any("merged" in line for line in profile["assumptions"]))
        profile = self.call("fibonacci", "--n=22")
        self.assertTrue(any("merged" in line for line in profile["assumptions"]))
        self.assertLess(len(profile["timeline"]), 40000)
