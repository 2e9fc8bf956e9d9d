//! Arguments for the host functions of BLS12-381, BN254 and Poseidon.

use super::{Maker, values::*};
use ark_bls12_381 as bls;
use ark_bn254 as bn;
use ark_ec::{
    AffineRepr, CurveGroup,
    short_weierstrass::{Affine, SWCurveConfig},
};
use ark_ff::{BigInteger, Field, PrimeField};
use stellar_xdr::ScVal;

/// Elements of BLS12-381's base field that the map to G1 sends to its isogeny's kernel.
const KERNEL_INPUTS: [&str; 2] = [
    "1377c0192d99508a317127abf17c64205c7aad448380027efb47ae73ea231dbd6ecd3f2841b63d309c35bb8fd13e48f0",
    "0a2605e5991fcf3e63728a7a1468d79bacaa5f23f3816aadcd38efdd330c6d4f5bbf450f92156e0e23e16e3252bcd042",
];

fn encode<F: Field>(element: F) -> Vec<u8> {
    let parts = Vec::from_iter(element.to_base_prime_field_elements());
    parts.iter().rev().flat_map(|part| part.into_bigint().to_bytes_be()).collect()
}

impl Maker<'_> {
    pub fn curve_arguments(&mut self, name: &str) -> Vec<ScVal> {
        match (name.starts_with("bn254"), name) {
            (_, "poseidon_permutation" | "poseidon2_permutation") => self.poseidon(name.contains('2')),
            (false, "bls12_381_multi_pairing_check") => self.pairs::<bls::g1::Config, bls::g2::Config>(),
            (true, "bn254_multi_pairing_check") => self.pairs::<bn::g1::Config, bn::g2::Config>(),
            (false, _) if name.contains("g2") => self.group_arguments::<bls::g2::Config>(name),
            (false, _) => self.group_arguments::<bls::g1::Config>(name),
            (true, _) => self.group_arguments::<bn::g1::Config>(name),
        }
    }

    fn group_arguments<C: SWCurveConfig>(&mut self, name: &str) -> Vec<ScVal> {
        let is = |part| name.contains(part);
        if is("_fr_") {
            let first = self.scalar::<C::ScalarField>();
            return match name.rsplit('_').next() {
                Some("inv") => vec![first],
                Some("pow") => vec![first, self.typed("U64Val")],
                _ => vec![first, self.scalar::<C::ScalarField>()],
            };
        }
        if is("_hash_") {
            let length = self.flaw(2).map_or(self.dice.pick(&[1, 40, 255]), |flaw| 256 * flaw as usize);
            return vec![bytes(self.blob()), bytes(self.dice.bytes(length))];
        }
        if is("_map_") {
            let mut input = encode(self.element::<C::BaseField>());
            let last = input.len() - 48;
            match self.flaw(3) {
                Some(0) => self.unreduce::<C::BaseField>(&mut input),
                Some(1) => input[last..].fill(0),
                Some(_) => hex::decode_to_slice(self.dice.pick(&KERNEL_INPUTS), &mut input[last..]).expect("hex"),
                None => {}
            }
            return vec![bytes(input)];
        }
        // The functions that take any point of the curve get many from outside the subgroup.
        let stray = !is("_mul") && !is("_msm") && self.dice.chance(40);
        let point = if stray { self.stray_point::<C>() } else { self.subgroup_point() };
        if is("_add") {
            let others = [self.subgroup_point(), self.stray_point(), point, -point];
            let other = self.dice.pick(&others);
            vec![self.point(point), self.point(other)]
        } else if is("_mul") {
            vec![self.point(point), self.scalar::<C::ScalarField>()]
        } else if is("_msm") {
            let count = self.flaw(1).unwrap_or(self.dice.between(1, 4).into());
            let others = [self.subgroup_point(), point, -point];
            let points = vector((0..count).map(|_| {
                let chosen = self.dice.pick(&others);
                self.point(chosen)
            }));
            let count = self.flaw(4).unwrap_or(count);
            vec![points, vector((0..count).map(|_| self.scalar::<C::ScalarField>()))]
        } else {
            vec![self.point(point)]
        }
    }

    /// Mostly with a product of one.
    fn pairs<G1: SWCurveConfig, G2: SWCurveConfig<ScalarField = G1::ScalarField>>(&mut self) -> Vec<ScVal> {
        let mut logs: Vec<(G1::ScalarField, G1::ScalarField)> =
            (0..self.dice.below(3)).map(|_| (self.element(), self.element())).collect();
        if self.dice.chance(70) {
            logs.push((logs.iter().map(|(a, b)| *a * b).sum(), -G1::ScalarField::ONE));
        }
        let firsts = vector(logs.iter().map(|(a, _)| self.point((G1::GENERATOR * a).into_affine())));
        let seconds = vector(logs.iter().map(|(_, b)| self.point((G2::GENERATOR * b).into_affine())));
        vec![firsts, seconds]
    }

    fn element<F: Field>(&mut self) -> F {
        let special = [F::ZERO, F::ONE, -F::ONE, F::ONE.double()];
        if self.dice.chance(25) { self.dice.pick(&special) } else { F::rand(&mut self.dice.stream()) }
    }

    /// Any u256, and often one beside the modulus.
    fn scalar<F: PrimeField>(&mut self) -> ScVal {
        let mut limbs: [u64; 4] = F::MODULUS.as_ref().try_into().expect("256 bits");
        limbs[0] = limbs[0] + self.dice.below(3) - 1;
        limbs.reverse();
        match self.dice.below(4) {
            0 => self.typed("U256Val"),
            1 => u256(limbs),
            _ => u256([(); 4].map(|_| self.dice.bits())),
        }
    }

    fn subgroup_point<C: SWCurveConfig>(&mut self) -> Affine<C> {
        (C::GENERATOR * self.element::<C::ScalarField>()).into_affine()
    }

    /// On the curve, with any order, or with one that divides the cofactor.
    fn stray_point<C: SWCurveConfig>(&mut self) -> Affine<C> {
        let mut from_x = std::iter::successors(Some(self.element::<C::BaseField>()), |x| Some(*x + C::BaseField::ONE));
        let point = from_x.find_map(|x| Affine::<C>::get_point_from_x_unchecked(x, true)).expect("half of all x");
        if self.dice.chance(20) { point.mul_bigint(C::ScalarField::MODULUS).into_affine() } else { point }
    }

    /// Adds the modulus to one of the numbers in an encoding.
    fn unreduce<F: Field>(&mut self, encoding: &mut [u8]) {
        let modulus = F::BasePrimeField::MODULUS.to_bytes_be();
        let start = modulus.len() * self.dice.index(encoding.len() / modulus.len());
        let mut carry = 0;
        for (byte, addend) in encoding[start..].iter_mut().zip(modulus).rev() {
            carry += u16::from(*byte) + u16::from(addend);
            (*byte, carry) = (carry as u8, carry >> 8);
        }
    }

    /// The point's bytes, but for a flaw.
    fn point<C: SWCurveConfig>(&mut self, point: Affine<C>) -> ScVal {
        let flaw = self.flaw(6);
        let point = if flaw == Some(0) { self.stray_point() } else { point };
        let mut encoding = [encode(point.x), encode(point.y)].concat();
        if point.infinity && encoding.len() % 48 == 0 {
            encoding[0] = 0x40;
        }
        match flaw {
            Some(1) => *encoding.last_mut().expect("two coordinates") ^= 1,
            Some(2) => encoding[0] ^= (self.dice.between(1, 7) as u8) << 5,
            Some(3) => self.unreduce::<C::BaseField>(&mut encoding),
            Some(4) => encoding.fill(0),
            Some(5) => encoding.truncate(encoding.len() / 2),
            _ => {}
        }
        bytes(encoding)
    }

    fn poseidon(&mut self, second: bool) -> Vec<ScVal> {
        let widths = if second { [2, 3, 4, 4, 8, 12, 24] } else { [1, 2, 2, 3, 3, 4, 5] };
        let width = match self.flaw(4) {
            Some(flaw) => [0, 1, 6, if second { 28 } else { 0 }][flaw as usize],
            None => self.dice.pick(&widths),
        };
        let (mut degree, mut full, mut partial) = (5, 2 * self.dice.between(0, 2), self.dice.between(0, 2));
        let mut field = self.dice.pick(&["BLS12_381", "BN254"]);
        let mut lengths = vec![width; (full + partial) as usize];
        match self.flaw(6) {
            Some(0) => degree = self.dice.pick(&[0, 3, 7]),
            Some(1) => full += 1,
            Some(2) => partial = u32::MAX - self.dice.between(0, 2),
            Some(3) => field = self.dice.pick(&["", "BN25", "BLS12_381_long"]),
            Some(_) => lengths.iter_mut().skip(full as usize / 2).take(1).for_each(|it| *it = self.dice.between(0, 1)),
            None => {}
        }
        let mut row = |length| vector((0..length).map(|_| self.scalar::<bn::Fr>()));
        let (input, constants) = (row(width), vector(lengths.into_iter().map(&mut row)));
        let matrix = if second { row(width) } else { vector((0..width).map(|_| row(width))) };
        let constants = if self.flaw(1).is_some() { vector([ScVal::Void]) } else { constants };
        let numbers = [width, degree, full, partial].map(ScVal::U32);
        [&[input, symbol(field)][..], &numbers, &[matrix, constants]].concat()
    }
}
