//! The generator's only source of choices. It records them on a tape, and can play a tape back.
//!
//! Any tape gives a valid transaction, and a zero always picks the simplest choice. So a transaction is shrunk by
//! editing its tape, and no maker needs a shrinker of its own.

use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::Range;

pub struct Dice {
    /// None when playing back. Past the tape's end, every roll is then zero.
    source: Option<ChaCha8Rng>,
    script: Vec<u64>,
    pub tape: Vec<u64>,
    /// The stretches of the tape that made one item of a list each, and can be cut out.
    pub items: Vec<Range<usize>>,
}

/// A list of random length: `while dice.again(&mut list) { make an item }`.
pub struct List {
    percent: u64,
    room: usize,
    item_start: Option<usize>,
}

impl List {
    /// Goes on with the given chance each time, to at most `room` items.
    pub fn new(percent: u64, room: usize) -> Self {
        Self { percent, room, item_start: None }
    }
}

impl Dice {
    pub fn seeded(seed: u64) -> Self {
        Self { source: Some(ChaCha8Rng::seed_from_u64(seed)), ..Self::playing(Vec::new()) }
    }

    pub fn playing(script: Vec<u64>) -> Self {
        Self { source: None, script, tape: Vec::new(), items: Vec::new() }
    }

    fn roll(&mut self, most: u64) -> u64 {
        let value = match &mut self.source {
            Some(source) => source.gen_range(0..=most),
            None => self.script.get(self.tape.len()).map_or(0, |&value| value.min(most)),
        };
        self.tape.push(value);
        value
    }

    pub fn bits(&mut self) -> u64 {
        self.roll(u64::MAX)
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.roll(bound - 1)
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    pub fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.roll((most - least).into()) as u32
    }

    pub fn chance(&mut self, percent: u64) -> bool {
        self.per_mille(10 * percent)
    }

    pub fn per_mille(&mut self, rate: u64) -> bool {
        self.below(1000) + rate >= 1000
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())].clone()
    }

    pub fn again(&mut self, list: &mut List) -> bool {
        let here = self.tape.len();
        self.items.extend(list.item_start.replace(here).map(|start| start..here));
        let again = list.room > 0 && self.chance(list.percent);
        list.room -= usize::from(again);
        again
    }

    /// A generator of bulk randomness, for one place on the tape.
    pub fn stream(&mut self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.bits())
    }

    pub fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.stream().fill_bytes(&mut bytes);
        bytes
    }

    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        self.bytes(N).try_into().expect("N bytes")
    }

    /// A 64-bit number that favours the small, the powers of two and their neighbours, of either sign.
    pub fn number(&mut self) -> u64 {
        let magnitude = match self.below(5) {
            0 => self.below(4),
            1 => self.below(300),
            2 => (1u64 << self.pick(&[7, 8, 15, 16, 31, 32, 55, 56, 63])) + self.below(3) - 1,
            3 => self.bits() >> self.below(64),
            _ => self.bits(),
        };
        if self.chance(20) { magnitude.wrapping_neg() } else { magnitude }
    }

    /// A length that is mostly small.
    pub fn length(&mut self) -> usize {
        let bound = self.pick(&[5, 12, 12, 40, 40, 300]);
        self.index(bound)
    }
}
