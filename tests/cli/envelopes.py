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


def call(contract, function, *values):
    return words(0) + address(contract) + opaque(function.encode()) + words(len(values)) + b"".join(values)


def upload(code):
    return words(2) + opaque(code)


def fee_bump(envelope):
    return words(FEE_BUMP, 0) + SOURCE + struct.pack(">q", 10**9) + envelope + words(0) + ONE_SIGNATURE


def declared(envelope):
    """The resources of a saved envelope, which come last before its signature."""
    return dict(zip(DECLARED_NAMES, DECLARED.unpack_from(envelope, -len(ONE_SIGNATURE) - DECLARED.size), strict=True))


def declaring(envelope, **changes):
    resources = DECLARED.pack(*{**declared(envelope), **changes}.values())
    return envelope[: -len(ONE_SIGNATURE) - DECLARED.size] + resources + ONE_SIGNATURE
