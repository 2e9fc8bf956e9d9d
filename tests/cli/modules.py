"""How the modules of tests/modules are run, both to record the real host's answers and to check ours."""

import json
import pathlib

from support import ROOT

ANSWERS = ROOT / "tests/modules/answers.jsonl"
SOURCE = "GAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAWHF"


def upload_arguments(wasm: bytes, folder: pathlib.Path) -> list[str]:
    function = {"host_function": {"upload_contract_wasm": wasm.hex()}, "auth": []}
    operation = {"source_account": None, "body": {"invoke_host_function": function}}
    fields = {"source_account": SOURCE, "fee": 100, "seq_num": "1", "cond": "none", "memo": "none", "ext": "v0"}
    envelope = {"tx": {"tx": {**fields, "operations": [operation]}, "signatures": []}}
    (folder / "upload.json").write_text(json.dumps(envelope))
    return ["--tx", str(folder / "upload.json")]


def call_arguments(wasm: bytes, folder: pathlib.Path) -> list[str]:
    (folder / "module.wasm").write_bytes(wasm)
    return ["--wasm", str(folder / "module.wasm"), "--fn", "f"]


STAGES = {"upload": upload_arguments, "call": call_arguments}


def gist(answer: dict) -> dict:
    """The part of an answer that depends on the module, and not on the transaction around it."""
    return {"error": answer["error"], "fuel": answer["cost_types"].get("WasmInsnExec", {}).get("iterations", 0)}
