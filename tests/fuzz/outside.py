"""The seeds of the targets in outside.c, and the folders that those write in."""

import base64
import gzip
import json
import pathlib
import re
import sys

TESTS = pathlib.Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "cli"))
import rpc_server  # noqa: E402

FOLDERS = [
    *(f".config/stellar/{kind}" for kind in ("network", "identity", "contract-ids")),
    ".cache/soroban-cost-profiler/builds",
    ".cargo",
    "package/src",
]
CONFIG_SETTING = bytes([0, 0, 0, 8])

NETWORK = """\
rpc_url = "https://user:pass%20word@server.invalid:8000/v1/0123456789abcdef?key=fedcba9876543210"
rpc_headers = [["Authorization", "Bearer c2VjcmV0LXRva2Vu"]]
network_passphrase = "Test"
"""
CONTRACT = "CAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABSC4"
IDENTITIES = [
    'seed_phrase = "one  two three"\nhd_path = 1',
    'secret_key = "SAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABSU2"',
    'public_key = "GAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAWHF"',
]
DEPENDENCY = {"kind": None, "target": None, "optional": False, "features": ["testutils"], "path": "/a"}
PACKAGE = {
    "name": "a",
    "id": "a 1",
    "manifest_path": "/a/Cargo.toml",
    "dependencies": [DEPENDENCY, {"kind": "dev"}],
    "targets": [{"kind": ["cdylib", "rlib"], "name": "a-b"}],
    "features": {"fast": []},
}
METADATA = {
    "packages": [PACKAGE, {**PACKAGE, "dependencies": []}],
    "workspace_members": ["a 1"],
    "workspace_default_members": ["a 1"],
    "workspace_root": "/",
    "target_directory": "/target",
}
MESSAGES = '{"fresh": false}\n{"message": {"level": "error", "rendered": "no"}}\n'
MANIFEST = '[profile.small]\ninherits = "release"\nlto = true\n[profile.release]\nopt-level = "z"'
RUST = """\
contractimport!(file = "../target/wasm32v1-none/release/a.wasm");
if a[0] + 1 > '}' as u32 /* { */ { panic!(r#"a "b" {}"#, c.unwrap()) } // )
match x { None => panic_with_error!(&env, Error::Denied), Some(y) => assert!(y, "z\\"") }
assert_with_error!(&env, ok, if b { Error::Denied } else { Error::Late });
"""


def parts(*pieces: bytes | str) -> bytes:
    return b"\n~~~~\n".join(piece.encode() if isinstance(piece, str) else piece for piece in pieces)


def reply(result: object) -> bytes:
    """Its XDR is left as bytes, between the marks that outside.c looks for."""

    def unpacked(match: re.Match[bytes]) -> bytes:
        return b'"<<<<' + base64.b64decode(match[1]) + b'>>>>"'

    return re.sub(rb'"(AAAA[A-Za-z0-9+/]*=*)"', unpacked, json.dumps({"result": result}).encode())


def conversations(case: pathlib.Path) -> list[tuple[int, bytes | str]]:
    node = rpc_server.Node(json.loads(gzip.decompress((case / "state.json.gz").read_bytes())))

    def entries(are_settings: bool) -> bytes:
        keys = [base64.b64encode(key) for key in node.entries if key.startswith(CONFIG_SETTING) == are_settings]
        return reply(node.get_ledger_entries(keys))

    answer = json.loads((case / "expected.json").read_text())
    opening, footprint = (reply(node.get_network()), entries(True)), entries(False)
    digest = node.include(base64.b64decode((case / "tx.b64").read_text()), answer, fees=(1, 2, 1))
    past, ledgers = reply(node.get_transaction(hash=digest)), reply(node.get_ledgers(startLedger=node.sequence - 1))
    present = reply(node.get_latest_ledger()), *[reply({"entries": []})] * 4
    return [(1, parts(past, *opening, ledgers, footprint)), (0, parts(*opening, *present))]


def seeds(folder: pathlib.Path) -> dict[str, list[tuple[int, bytes | str]]]:
    for name in FOLDERS:
        (folder / name).mkdir(parents=True, exist_ok=True)
    return {
        "server": [seed for case in sorted(TESTS.glob("cases/sdk/*")) for seed in conversations(case)]
        + [(1, '{"error": {"code": -32001, "message": "no SECRET-PATH"}}')],
        "stellar": [(0, parts(NETWORK, "bad key secret-token in /v1/0123456789ABCDEF for pass word"))]
        + [(1, parts(json.dumps({"ids": {rpc_server.PASSPHRASE: CONTRACT}}), ""))]
        + [(1, parts('{"ids": {}}', identity)) for identity in IDENTITIES]
        + [(2, '[defaults]\nnetwork = "testnet"')],
        "cargo": [
            (0, parts(json.dumps(METADATA), "rustc 1.84.0", ".", MESSAGES)),
            (1, RUST),
            (2, parts("a.wasm: small.scenario a\\ b.rs", f"noted\n{'00' * 32} = package/src/lib.rs\n")),
            (3, parts(MANIFEST, "profile.release.codegen-units = 1")),
        ],
    }
