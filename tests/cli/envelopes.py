"""Makes and alters transaction envelopes, as a wallet or stellar-cli would hand them over."""

import base64
import struct

TX, FEE_BUMP = 2, 5
SOURCE = bytes(range(32))
ONE_SIGNATURE = struct.pack(">III", 1, 0, 64) + bytes(64)
DECLARED = struct.Struct(">IIIq")
DECLARED_NAMES = ("instructions", "disk_read_bytes", "write_bytes", "resource_fee")


def words(*numbers):
    return struct.pack(f">{len(numbers)}I", *numbers)


def opaque(data):
    return words(len(data)) + data + bytes(-len(data) % 4)


def key_of(strkey):
    return base64.b32decode(strkey)[1:33]


def address(strkey):
    return (words(1) if strkey[0] == "C" else words(0, 0)) + key_of(strkey)


def address_value(strkey):
    return words(18) + address(strkey)


def u32_value(number):
    return words(3, number)


def i128_value(number):
    return words(10) + number.to_bytes(16, "big", signed=True)


def unsimulated(host_function, source=SOURCE):
    """What `--build-only` prints: no Soroban data, no authorisations and no signatures."""
    operation = words(0, 24) + host_function + words(0)
    return words(TX, 0) + source + words(100, 0, 1, 0, 0, 1) + operation + words(0, 0)


def listed(items):
    items = list(items)
    return words(len(items)) + b"".join(items)


def data_key(contract, key, *, persistent=True):
    return words(6) + address(contract) + key + words(persistent)


def invoke(host_function):
    return words(24) + host_function + words(0)


def extend(ledgers):
    return words(25, 0, ledgers)


RESTORE = words(26, 0)


def simulated(operation, read_only=(), read_write=(), **parts):
    """An envelope with Soroban data. Unless `parts` say otherwise, it declares and pays more than enough."""
    usual = {"source": words(0) + SOURCE, "fee": 10**9 + 100, "bounds": words(0), "memo": words(0), "restore": None}
    usual |= {"own_source": words(0), "instructions": 10**8, "disk_read_bytes": 10**5, "write_bytes": 10**5}
    parts = {**usual, "resource_fee": 10**9, **parts}
    head = words(TX) + parts["source"] + words(parts["fee"], 0, 1) + parts["bounds"] + parts["memo"]
    restore = words(0) if parts["restore"] is None else words(1) + listed(map(words, parts["restore"]))
    resources = listed(read_only) + listed(read_write) + DECLARED.pack(*(parts[name] for name in DECLARED_NAMES))
    return head + words(1) + parts["own_source"] + operation + words(1) + restore + resources + ONE_SIGNATURE


def create(code_hash):
    """From the address of SOURCE."""
    return words(3, 0, 0, 0) + SOURCE + bytes(32) + words(0) + code_hash + words(0)


def call(contract, function, *values):
    return words(0) + address(contract) + opaque(function.encode()) + words(len(values)) + b"".join(values)


def upload(code):
    return words(2) + opaque(code)


def fee_bump(envelope, fee=2 * 10**9):
    return words(FEE_BUMP, 0) + SOURCE + struct.pack(">q", fee) + envelope + words(0) + ONE_SIGNATURE


def declared(envelope):
    """The resources of a saved envelope, which come last before its signature."""
    return dict(zip(DECLARED_NAMES, DECLARED.unpack_from(envelope, -len(ONE_SIGNATURE) - DECLARED.size), strict=True))


def declaring(envelope, **changes):
    resources = DECLARED.pack(*{**declared(envelope), **changes}.values())
    return envelope[: -len(ONE_SIGNATURE) - DECLARED.size] + resources + ONE_SIGNATURE
