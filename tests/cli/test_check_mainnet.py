"""The script of the workflow that holds the built-in settings to mainnet's."""

import base64
import datetime
import json
import os
import shutil
import struct
import subprocess
import sys

from calls import DUMMY
from rpc_server import HANG_UP, PASSPHRASE, Reply, Server
from support import ROOT, ProfilerTest

(BUILT_IN,) = ROOT.glob("src/ledger/mainnet-*.json")

# In the order of ConfigSettingID.
NAMES = """contract_max_size_bytes contract_compute_v0 contract_ledger_cost_v0 contract_historical_data_v0
contract_events_v0 contract_bandwidth_v0 contract_cost_params_cpu_instructions contract_cost_params_memory_bytes
contract_data_key_size_bytes contract_data_entry_size_bytes state_archival contract_execution_lanes
live_soroban_state_size_window eviction_iterator contract_parallel_compute_v0 contract_ledger_cost_ext_v0
scp_timing""".split()
DRIFTING = {
    "live_soroban_state_size_window": ["1400000000"],
    "eviction_iterator": {"bucket_list_level": 7, "is_curr_bucket": True, "bucket_file_offset": "81"},
}


class Mainnet:
    def __init__(self):
        self.passphrase = PASSPHRASE
        self.settings = dict(item.popitem() for item in json.loads(BUILT_IN.read_text())["updated_entry"]) | DRIFTING

    def answer(self, request):
        if request["method"] == "getNetwork":
            return {"passphrase": self.passphrase}
        assert (request["method"], request["params"]["xdrFormat"]) == ("getLedgerEntries", "json")
        keys = [struct.unpack(">II", base64.b64decode(key)) for key in request["params"]["keys"]]
        names = [NAMES[setting] for kind, setting in keys if kind == 8 and NAMES[setting] in self.settings]
        return {"entries": [{"dataJson": {"config_setting": {name: self.settings[name]}}} for name in names]}


class CheckMainnetTest(ProfilerTest):
    def setUp(self):
        super().setUp()
        self.mainnet = Mainnet()
        self.settings = self.mainnet.settings
        self.server = Server(self.mainnet)
        self.addCleanup(self.server.stop)
        self.file = shutil.copyfile(BUILT_IN, self.folder / "mainnet-2020-01.json")

    def check(self, *options, status):
        environment = {**os.environ, "no_proxy": "*", "STELLAR_RPC_URL": f"{self.server.url}/hunter2"}
        command = [sys.executable, ROOT / "release/check-mainnet", *(options or ["--folder", self.folder])]
        run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        self.assertNotIn("hunter2", run.stdout + run.stderr)
        return run.stdout + run.stderr

    def test_the_same_settings_pass(self):
        self.assertIn(BUILT_IN.name, self.check("--folder", BUILT_IN.parent, status=0))

    def test_what_drifts_and_how_a_number_is_written_do_not_count(self):
        earlier = {**self.settings, "live_soroban_state_size_window": ["5"], "eviction_iterator": {}}
        self.file.write_text(json.dumps({"updated_entry": [{name: value} for name, value in earlier.items()]}))
        compute = self.settings["contract_compute_v0"]
        compute["tx_max_instructions"] = int(compute["tx_max_instructions"])
        self.check(status=0)

    def test_each_value_that_differs_is_named_with_the_way_to_refresh(self):
        self.settings["contract_compute_v0"]["fee_rate_per_instructions_increment"] = "999"
        self.settings["contract_cost_params_cpu_instructions"][10]["const_term"] = "1"
        self.settings["contract_cost_params_memory_bytes"].append({"ext": "v0", "const_term": "7", "linear_term": "8"})
        _, *differences, advice = self.check(status=1).splitlines()
        expected = (
            r"contract_compute_v0\.fee_rate_per_instructions_increment: \d+ is built in, and mainnet has 999$",
            r"cpu_instructions\[VerifyEd25519Sig\]\.const_term: \d+ is built in, and mainnet has 1$",
            r"memory_bytes\[\w+\]\.const_term: none is built in, and mainnet has 7$",
            r"memory_bytes\[\w+\]\.linear_term: none is built in, and mainnet has 8$",
        )
        for line, pattern in zip(differences, expected, strict=True):
            self.assertRegex(line, pattern)
        self.assertIn("--update && ./refresh", advice)
        self.assertEqual(self.file.read_bytes(), BUILT_IN.read_bytes())

    def test_an_update_leaves_one_dated_file_that_prices_a_call(self):
        self.settings["contract_compute_v0"]["fee_rate_per_instructions_increment"] = "10000"
        self.check("--update", "--folder", self.folder, status=0)
        (file,) = self.folder.iterdir()
        self.assertEqual(file.name, f"mainnet-{datetime.date.today():%Y-%m}.json")
        self.check(status=0)
        profile = self.profile("--network-settings", file, "-w", DUMMY, "--", "add", "--a", "1", "--b", "2")
        self.assertEqual(profile["fee"]["instructions"], profile["cpu"])

    def test_a_server_that_gives_no_settings_of_mainnet_never_passes(self):
        refusal = Reply.of(error={"code": -32600, "message": "hunter2 is no key"})
        for fault in (HANG_UP, Reply(503), Reply(body="<html>"), refusal):
            self.server.faults.append(fault)
            self.assertIn("nothing was compared", self.check(status=2))
        del self.settings["state_archival"]
        self.assertIn("14 of the 15", self.check("--update", "--folder", self.folder, status=2))
        self.mainnet.passphrase = "Test SDF Network ; September 2015"
        self.assertIn("another network", self.check(status=2))
        self.assertEqual(self.file.read_bytes(), BUILT_IN.read_bytes())
