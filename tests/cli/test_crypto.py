"""The host functions for cryptography give the answers that their standards publish (tests/vectors/README.md)."""

import itertools

from host_call import command_line, read_vectors
from support import ROOT, ProfilerTest

MODULI = {
    "BN254": 0x30644E72E131A029B85045B68181585D2833E84879B9709143E1F593F0000001,
    "BLS12_381": 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001,
}
FULL_ROUNDS = 8


def grain_numbers(size: int, width: int, partial_rounds: int):
    """The numbers of `size` bits from which the Poseidon paper draws an instance's constants."""
    state = [int(bit) for bit in f"010000{size:012b}{width:012b}{FULL_ROUNDS:010b}{partial_rounds:010b}" + "1" * 30]

    def step() -> int:
        state.append(state[62] ^ state[51] ^ state[38] ^ state[23] ^ state[13] ^ state.pop(0))
        return state[-1]

    for _ in range(160):
        step()
    bits = (bit for keep, bit in iter(lambda: (step(), step()), None) if keep)
    while True:
        yield int("".join(map(str, itertools.islice(bits, size))), 2)


def poseidon_arguments(field: str, width: int, partial_rounds: int, diagonal: list | None) -> list:
    """For permuting (0, 1, ...). Poseidon2, which has a diagonal, draws one constant for a partial round."""
    modulus = MODULI[field]
    numbers = grain_numbers(modulus.bit_length(), width, partial_rounds)
    constants = (hex(number) for number in numbers if number < modulus)
    full = [width] * (FULL_ROUNDS // 2)
    lengths = full + [1 if diagonal else width] * partial_rounds + full
    rounds = [list(itertools.islice(constants, length)) + ["0x0"] * (width - length) for length in lengths]
    xs, ys = (list(itertools.islice(numbers, width)) for _ in range(2))
    matrix = diagonal or [[hex(pow(x + y, -1, modulus)) for y in ys] for x in xs]
    return [list(map(hex, range(width))), {"symbol": field}, width, 5, FULL_ROUNDS, partial_rounds, matrix, rounds]


def as_printed(value):
    if isinstance(value, list):
        return [str(int(number, 16)) for number in value]
    return value


class CryptoTest(ProfilerTest):
    def check(self, file: str, expand=lambda *arguments: arguments):
        vectors = read_vectors(ROOT / "tests/vectors" / file)
        self.assertTrue(vectors)
        for name, function, arguments, expected in vectors:
            with self.subTest(f"{function}: {name}"):
                words = command_line(self.folder, function, expand(*arguments))
                if expected in ("InvalidInput", "UnexpectedSize"):
                    self.assertEqual(self.profile(*words, status=1)["error"]["code"], expected)
                else:
                    self.assertEqual(self.profile(*words)["result"], as_printed(expected))

    def test_hashes(self):
        self.check("hashes.txt")

    def test_ed25519(self):
        self.check("ed25519.txt")

    def test_ecdsa(self):
        self.check("ecdsa.txt")

    def test_ml_dsa(self):
        self.check("ml-dsa.txt")

    def test_bls12_381(self):
        self.check("bls12-381.txt")

    def test_bn254(self):
        self.check("bn254.txt")

    def test_poseidon(self):
        self.check("poseidon.txt", poseidon_arguments)
