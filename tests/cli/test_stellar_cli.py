"""Names, and what stellar-cli has saved: aliases, identities, headers and its default network."""

import gzip
import json
import os
from unittest import mock

import test_network
from rpc_server import PASSPHRASE
from test_network import DECIMALS, SECRET

# From SEP-5's first test: the phrase, and its first two accounts.
PHRASE = "illness spike retreat truth genius clock brain pass fit cave bargain toe"
FIRST = "GDRXE2BQUC3AZNPVFSCEZ76NJ3WWL25FYFK6RGZGIEKWE4SOOHSUJUJ6"
FIRST_KEY = "SBGWSG6BTNCKCOB3DIFBGCVMUPQFYPA2G4O34RMTB343OYPXU5DJDVMN"
SECOND = "GBAW5XGWORWVFE2XTJYDTLDHXTY2Q2MO73HYCGB3XMFMQ562Q2W2GJQX"
LUMEN = "CAS3J7GYLGXMF6TDJBBYYSE3HQ6BBSMLNUQ34T6TZMYMW2EVH34XOWMA"
TESTNET = "Test SDF Network ; September 2015"


def balance(who):
    return "--id", "native", "--", "balance", "--id", who


class StellarCliTest(test_network.NetworkTest):
    def setUp(self):
        super().setUp()
        for amount, address in enumerate((FIRST, SECOND), 1):
            account = {"account_id": address, "balance": amount * 10**8, "seq_num": 0, "thresholds": "01000000"}
            self.server.node.put({"account": account})

    def alias(self, name, ids, folder="."):
        self.write(f"{folder}/contract-ids/{name}.json", json.dumps({"ids": ids}))

    def test_a_piece_of_an_address_never_becomes_an_account(self):
        pieces = [FIRST[:length] for length in (7, 8, 20, 39, 40, 55)] + [LUMEN[:12], FIRST[-20:], FIRST[:30].lower()]
        for piece in pieces:
            self.assertIn(f"cut off, with {len(piece)} characters of 56", self.refusal(*balance(piece)))
        self.assertIn("cut off", self.refusal("--id", LUMEN[:30], "--", "decimals"))
        self.assertIn("shortened", self.refusal(*balance("GDRX…JUJ6")))
        for length in (20, 50):
            self.assertNotIn(FIRST_KEY[:10], self.refusal(*balance(FIRST_KEY[:length])))
        for name in ("CAROL", "CAROL2", "campaignmanager", "ADMINISTRATOR", "GAME_MASTER"):
            self.profile(*balance(name))

    def test_an_alias_may_be_any_name_that_stellar_cli_allows(self):
        for name in ("1inch", "_x", "CAMPAIGN", "c" * 70):
            self.alias(name, {TESTNET: FIRST, PASSPHRASE: LUMEN})
            self.assertIn(f"{name} is stellar-cli's alias for {LUMEN}.", self.profile(*balance(name))["assumptions"])
        self.assertIn("neither an address", self.refusal(*balance("2inch")))

    def test_an_alias_is_for_its_own_network_alone(self):
        self.alias("token", {TESTNET: LUMEN})
        for options in ((), self.rpc):
            self.assertIn(f'alias on "{TESTNET}", and this ledger', self.refusal(*options, *balance("token")))

    def test_on_a_network_a_name_is_an_identity_whose_secret_goes_nowhere(self):
        for content, amount in {
            f'seed_phrase = "{PHRASE}"': "1",
            f'\ufeffseed_phrase = " {PHRASE.replace(" ", "  ")} "\r\nhd_path = 1\r\n': "2",
            f'secret_key = "{FIRST_KEY}"': "1",
            f'public_key = "{SECOND}"': "2",
            f'entry_name = "secure_store:alice"\npublic_key = "{FIRST}"': "1",
        }.items():
            self.write("identity/alice.toml", content)
            printed = self.output("json", *self.rpc, "--save-case", "case", *balance("alice"))
            self.assertEqual(json.loads(printed)["result"], f"{amount}00000000")
            saved = gzip.decompress((self.folder / "case/state.json.gz").read_bytes()).decode()
            self.assertNotRegex(printed + saved + str(self.server.requests), f"illness|{FIRST_KEY[:8]}")
        self.assertNotEqual(self.profile(*balance("alice"))["result"], "100000000")

    def test_an_identity_never_signs(self):
        self.write("identity/alice.toml", f'secret_key = "{FIRST_KEY}"')
        transfer = ("--id", "native", "--", "transfer", "--from", "alice", "--to", SECOND, "--amount", 0)
        self.assertIn("stand-in signature", self.output("json", *self.rpc, "--source", SECOND, *transfer))

    def test_on_a_network_any_other_name_is_refused(self):
        self.assertIn("no account is made up on a network", self.refusal(*self.rpc, *balance("bob")))
        for content in (f"secret_key = {FIRST_KEY}", f'secret_key = "{FIRST_KEY[:-1]}"', PHRASE, 'entry_name = "x"'):
            self.write("identity/bob.toml", content)
            message = self.refusal(*self.rpc, *balance("bob"))
            self.assertIn("`stellar keys address bob`", message)
            self.assertNotRegex(message, f"illness|{FIRST_KEY[:8]}")

    def test_the_folder_of_the_clis_earlier_name_counts_where_there_is_no_other(self):
        self.alias("token", {PASSPHRASE: LUMEN}, "home/.config/soroban")
        home = {"HOME": str(self.folder / "home")}
        self.assertIn("alias for", self.output("json", *balance("token"), env=home))
        (self.folder / "home/.config/stellar").mkdir()
        self.assertNotIn("alias for", self.output("json", *balance("token"), env=home))

    def test_headers_may_come_from_the_environment(self):
        with mock.patch.dict(os.environ, STELLAR_RPC_HEADERS=f"X-Key: {SECRET}\r\n\nX-Other:1\n"):
            self.profile(*self.rpc, *DECIMALS)
            headers = self.server.requests[-1]["headers"]
            self.assertEqual((headers["X-Key"], headers["X-Other"]), (SECRET, "1"))
            self.profile(*self.rpc, "--rpc-header", "X-Own: 2", *DECIMALS)
            self.assertNotIn("X-Key", self.server.requests[-1]["headers"])

    def test_a_default_network_is_pointed_out_and_not_used(self):
        self.write("network/mine.toml", f'rpc_url = "{self.server.url}"')
        call = ("--id", LUMEN, "--", "decimals")
        self.assertNotIn("default network", self.refusal(*call))
        self.write("config.toml", '[defaults]\nnetwork = "mine"\n')
        self.assertIn("default network, which takes --network mine", self.refusal(*call))
        with mock.patch.dict(os.environ, STELLAR_RPC_URL=f"{self.server.url}/{SECRET}"):
            self.assertIn('--rpc-url "$STELLAR_RPC_URL"', self.refusal(*call))
        self.assertEqual(self.server.requests, [])
