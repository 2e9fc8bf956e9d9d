"""Turns a snapshot's entries into XDR, as a node stores them. It shares no code with the profiler's own encoder."""

import base64

from envelopes import address, key_of, listed, opaque, words

KINDS = {"account": 0, "trustline": 1, "contract_data": 6, "contract_code": 7, "config_setting": 8}
NUMBERS = {"u32": (3, 4), "i32": (4, 4), "u64": (5, 8), "i64": (6, 8), "u128": (9, 16), "i128": (10, 16)}
SETTINGS = {
    "contract_compute_v0": 1,
    "contract_cost_params_cpu_instructions": 6,
    "contract_cost_params_memory_bytes": 7,
    "frozen_ledger_keys": 17,
}


def text(data):
    return base64.b64encode(data).decode()


def number(value, size=8):
    return int(value).to_bytes(size, "big", signed=int(value) < 0)


def pairs(items):
    """An optional map."""
    return words(0) if items is None else words(1) + listed(value(i["key"]) + value(i["val"]) for i in items)


def value(json):
    match json if isinstance(json, str) else next(iter(json.items())):
        case "bool", truth:
            return words(0, truth)
        case "void":
            return words(1)
        case name, digits if name in NUMBERS:
            return words(NUMBERS[name][0]) + number(digits, NUMBERS[name][1])
        case "bytes", digits:
            return words(13) + opaque(bytes.fromhex(digits))
        case "string", string:
            return words(14) + opaque(string.encode())
        case "symbol", symbol:
            return words(15) + opaque(symbol.encode())
        case "vec", items:
            return words(16, 1) + listed(map(value, items))
        case "map", items:
            return words(17) + pairs(items)
        case "address", strkey:
            return words(18) + address(strkey)
        case "contract_instance", {"executable": "stellar_asset", "storage": storage}:
            return words(19, 1) + pairs(storage)
        case "contract_instance", {"executable": {"wasm": digits}, "storage": storage}:
            return words(19, 0) + bytes.fromhex(digits) + pairs(storage)
        case "ledger_key_contract_instance":
            return words(20)
        case "ledger_key_nonce", {"nonce": nonce}:
            return words(21) + number(nonce)
    raise ValueError(json)


def account_id(strkey):
    return words(0) + key_of(strkey)


def account(json):
    """One with no signers but its own key."""
    key = account_id(json["account_id"])
    thresholds = bytes.fromhex(json["thresholds"])
    return key, key + number(json["balance"]) + number(json["seq_num"]) + words(0, 0, 0, 0) + thresholds + words(0, 0)


def trustline(json):
    asset = json["asset"]["credit_alphanum4"]
    code = asset["asset_code"].encode().ljust(4, b"\0")
    key = account_id(json["account_id"]) + words(1) + code + account_id(asset["issuer"])
    return key, key + number(json["balance"]) + number(json["limit"]) + words(json["flags"], 0)


def contract_data(json):
    key = address(json["contract"]) + value(json["key"]) + words(json["durability"] == "persistent")
    return key, words(0) + key + value(json["val"])


def contract_code(json):
    key = bytes.fromhex(json["hash"])
    _, *counts = json["ext"]["v1"]["cost_inputs"].values()
    return key, words(1, 0, 0, *counts) + key + opaque(bytes.fromhex(json["code"]))


def config_setting(json):
    ((name, setting),) = json.items()
    key = words(SETTINGS[name])
    if name == "frozen_ledger_keys":
        return key, key + listed(opaque(bytes.fromhex(each)) for each in setting["keys"])
    if isinstance(setting, list):
        return key, key + listed(words(0) + number(p["const_term"]) + number(p["linear_term"]) for p in setting)
    *wide, memory_limit = setting.values()
    return key, key + b"".join(map(number, wide)) + words(memory_limit)


def encode(data):
    """The LedgerKey and the LedgerEntryData."""
    ((kind, json),) = data.items()
    encoders = {each.__name__: each for each in (account, trustline, contract_data, contract_code, config_setting)}
    return tuple(words(KINDS[kind]) + part for part in encoders[kind](json))
