"""What the tests of calls, scenarios and transactions share: the fixtures, and a vault that is ready for use."""

import base64

from support import ROOT, ProfilerTest

FIXTURES = ROOT / "fixtures"
DUMMY = FIXTURES / "wasm/dummy_contract.wasm"
VAULT = FIXTURES / "wasm/vault.wasm"
ORACLE = FIXTURES / "wasm/price_oracle.wasm"
HOSTS_KEYS = ("ok", "result_xdr", "error", "cpu", "mem", "cost_types", "events_xdr", "writes", "ttls")

VAULT_SET_UP = """\
asset  usdc
deploy oracle wasm/price_oracle.wasm -- --feeder feeder
deploy vault wasm/vault.wasm -- --admin admin --token usdc --oracle oracle
call   usdc mint -- --to alice --amount 1000
"""


def answer(profile):
    return {key: profile[key] for key in HOSTS_KEYS}


def times_charged(profile, cost_type):
    return profile["cost_types"].get(cost_type, {"iterations": 0})["iterations"]


def assumed(profile):
    return "\n".join(profile["assumptions"])


class CallTest(ProfilerTest):
    """The test's folder has the fixtures' `wasm`."""

    def setUp(self):
        super().setUp()
        (self.folder / "wasm").symlink_to(FIXTURES / "wasm")

    def play(self, text, *args, status=0):
        return self.profile("run", self.write("test.scenario", text), *args, status=status)

    def play_refusal(self, text, *args):
        return self.refusal("run", self.write("test.scenario", text), *args)

    def saved_envelope(self, case):
        return base64.b64decode((self.folder / case / "tx.b64").read_text())

    def replay(self, case, *args, status=0):
        return self.profile("--tx", f"{case}/tx.b64", "--state", f"{case}/state.json.gz", *args, status=status)
