"""Files that the SDKs and the network's tools really wrote. They are kept beside the checkout."""

import json

from support import ROOT, ProfilerTest
from test_state import with_old_numbers

SAMPLES = ROOT.parent / "shared/data/samples"
DECIMALS = ("--id", "native", "--", "decimals")


def entries_of(text):
    """Each entry's data, in one form, whichever the snapshot has."""
    snapshot = json.loads(text)
    items = snapshot.get("ledger", snapshot)["ledger_entries"]
    return [with_old_numbers((item["entry"] if isinstance(item, dict) else item[1][0])["data"]) for item in items]


def count_of_data(entries):
    return sum("contract_data" in entry for entry in entries)


def question_of(entries):
    """A call that reads a token's first balance or allowance, and the amount in that entry."""
    for entry in entries:
        data = entry.get("contract_data", {})
        match data.get("key"):
            case {"vec": [{"symbol": "Balance"}, holder]}:
                words = ["balance", "--id", holder["address"]]
            case {"vec": [{"symbol": "Allowance"}, {"map": parties}]}:
                words = ["allowance", *(f"--{p['key']['symbol']}={p['val']['address']}" for p in parties)]
            case _:
                continue
        return ("--id", data["contract"], "--", *words), str(data["val"]["map"][0]["val"]["i128"]["lo"])
    raise LookupError("no token")


class SamplesTest(ProfilerTest):
    def samples(self, pattern):
        paths = sorted(SAMPLES.glob(pattern))
        self.assertTrue(paths, f"{SAMPLES} has no {pattern}")
        return paths

    def resaved(self, path):
        text = json.dumps(json.loads(path.read_text()), indent="\t")
        return self.write(path.name, f"\n{text}\n".replace("\n", " \r\n").encode("utf-8-sig"))

    def test_a_call_reads_what_each_snapshot_holds_and_no_entry_is_lost(self):
        for path in self.samples("*snapshot*.json"):
            with self.subTest(path.name):
                entries = entries_of(path.read_text())
                call, amount = question_of(entries)
                profile = self.profile("--state", path, "--state-out", "after.json", *call)
                self.assertEqual(profile["result"], amount)
                after = entries_of((self.folder / "after.json").read_text())
                if path.name.startswith("test-"):  # it gains an account for each generated address
                    self.assertEqual(count_of_data(after), count_of_data(entries))
                    self.assertEqual(self.profile("--state", "after.json", *call)["result"], amount)
                else:
                    self.assertCountEqual(after, entries)
                self.assertEqual(self.profile("--state", self.resaved(path), *call), profile)

    def test_each_settings_file_prices_the_call(self):
        for path in self.samples("network-settings*.json"):
            with self.subTest(path.name):
                settings = dict(item.popitem() for item in json.loads(path.read_text())["updated_entry"])
                rate = int(settings["contract_compute_v0"]["fee_rate_per_instructions_increment"])
                profile = self.profile("--network-settings", path, *DECIMALS)
                self.assertEqual(profile["fee"]["instructions"], -(-profile["cpu"] * rate // 10000))
                self.assertEqual(self.profile("--network-settings", self.resaved(path), *DECIMALS), profile)
