//! Textbook computations, as a contract that rustc alone can build. The benchmark builds it for size and for speed.
#![no_std]

extern crate alloc;

use alloc::collections::{BTreeMap, BinaryHeap, VecDeque};
use alloc::{string::String, vec, vec::Vec};
use core::alloc::{GlobalAlloc, Layout};
use core::{array::from_fn, cell::UnsafeCell, cmp::Reverse, hint::black_box};

#[unsafe(link_section = "contractenvmetav0")]
#[used]
static PROTOCOL: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

/// Words, and how many are taken. As in the SDK's allocator, nothing is freed.
struct Heap(UnsafeCell<([u64; 100_000], usize)>);

// SAFETY: a contract has one thread.
unsafe impl Sync for Heap {}

// SAFETY: each word is handed out once, and no type here needs more than a word's alignment.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (words, taken) = unsafe { &mut *self.0.get() };
        let start = *taken;
        *taken += layout.size().div_ceil(8);
        words[start..*taken].as_mut_ptr().cast()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static HEAP: Heap = Heap(UnsafeCell::new(([0; 100_000], 0)));

/// Exports each function, with its result as a U32Val.
macro_rules! export {
    ($($name:ident),*) => {
        mod exports {
            $(#[unsafe(no_mangle)] extern "C" fn $name() -> u64 { u64::from(super::$name()) << 32 | 4 })*
        }
    };
}

export!(sha, crc, matrix, btree, bubble, queens, paths, modpow, strings, gcd);

fn random(mut state: u64) -> impl FnMut() -> u32 {
    move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as u32
    }
}

/// SHA-256's compression function, with random constants.
fn sha() -> u32 {
    let mut next = random(1);
    let constants: [u32; 64] = from_fn(|_| next());
    let mut hash = [7u32; 8];
    for block in 0..black_box(200) {
        let mut w: [u32; 64] = [block; 64];
        for i in 16..64 {
            let s0 = w[i - 15].rotate_right(7) ^ w[i - 15].rotate_right(18) ^ (w[i - 15] >> 3);
            let s1 = w[i - 2].rotate_right(17) ^ w[i - 2].rotate_right(19) ^ (w[i - 2] >> 10);
            w[i] = w[i - 16].wrapping_add(s0).wrapping_add(w[i - 7]).wrapping_add(s1);
        }
        let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = hash;
        for (word, constant) in w.into_iter().zip(constants) {
            let s1 = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
            let s0 = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
            let t1 = h.wrapping_add(s1).wrapping_add((e & f) ^ (!e & g)).wrapping_add(constant).wrapping_add(word);
            let t2 = s0.wrapping_add((a & b) ^ (a & c) ^ (b & c));
            (h, g, f, e, d, c, b, a) = (g, f, e, d.wrapping_add(t1), c, b, a, t1.wrapping_add(t2));
        }
        for (word, added) in hash.iter_mut().zip([a, b, c, d, e, f, g, h]) {
            *word = word.wrapping_add(added);
        }
    }
    hash[0]
}

fn crc() -> u32 {
    let shift = |crc: u32, _| if crc & 1 == 1 { crc >> 1 ^ 0xedb8_8320 } else { crc >> 1 };
    (0..black_box(50_000)).fold(!0, |crc, i| (0..8).fold(crc ^ (i & 255), shift))
}

fn matrix() -> u32 {
    let mut next = random(2);
    let a: [[i64; 24]; 24] = from_fn(|_| from_fn(|_| i64::from(next() % 1000)));
    let times_a =
        |b: [[i64; 24]; 24], _| from_fn(|i| from_fn(|j| (0..24).map(|k| a[i][k] * b[k][j]).sum::<i64>() % 10007));
    (0..black_box(6)).fold(a, times_a)[3][4] as u32
}

fn btree() -> u32 {
    let mut next = random(3);
    let mut counts = BTreeMap::new();
    for _ in 0..black_box(4000) {
        *counts.entry(next() % 1500).or_insert(0u64) += 1;
        counts.remove(&(next() % 3000));
    }
    counts.values().sum::<u64>() as u32
}

fn bubble() -> u32 {
    let mut next = random(6);
    let mut numbers: [i32; 500] = from_fn(|_| next() as i32);
    for end in (1..black_box(500)).rev() {
        for i in 0..end {
            if numbers[i] > numbers[i + 1] {
                numbers.swap(i, i + 1);
            }
        }
    }
    numbers[9] as u32
}

fn queens() -> u32 {
    fn ways(size: usize, row: usize, columns: &mut [usize; 12]) -> u32 {
        let mut total = u32::from(row == size);
        for x in 0..size {
            if (0..row).all(|y| columns[y] != x && columns[y].abs_diff(x) != row - y) {
                columns[row] = x;
                total += ways(size, row + 1, columns);
            }
        }
        total
    }
    ways(black_box(9), 0, &mut [0; 12])
}

/// Dijkstra's shortest paths.
fn paths() -> u32 {
    let mut next = random(5);
    let size = black_box(2000);
    let mut edges = |_| (0..5).map(|_| (next() as usize % size, next() % 100)).collect();
    let graph: Vec<Vec<(usize, u32)>> = (0..size).map(&mut edges).collect();
    let mut distances = vec![u32::MAX; size];
    let mut queue = BinaryHeap::from([(Reverse(0), 0)]);
    while let Some((Reverse(distance), node)) = queue.pop() {
        if distance < distances[node] {
            distances[node] = distance;
            queue.extend(graph[node].iter().map(|&(to, length)| (Reverse(distance + length), to)));
        }
    }
    distances[7]
}

/// Inverses modulo a prime of 64 bits.
fn modpow() -> u32 {
    let prime = black_box(0xffff_ffff_ffff_ffc5_u128);
    let inverse = |mut base: u128| {
        let (mut exponent, mut power) = (prime - 2, 1);
        while exponent > 0 {
            if exponent & 1 == 1 {
                power = power * base % prime;
            }
            base = base * base % prime;
            exponent >>= 1;
        }
        power as u32
    };
    (2..black_box(60)).map(inverse).fold(0, |all, one| all ^ one)
}

fn strings() -> u32 {
    let mut next = random(7);
    let text: String = (0..black_box(20_000)).map(|_| char::from(b"abc de,F"[next() as usize % 8])).collect();
    let shout =
        |word: &str| word.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_uppercase()).rev().collect();
    let words: VecDeque<String> = text.split_whitespace().map(shout).collect();
    words.iter().filter(|word| word.contains("AB")).count() as u32
}

fn gcd() -> u32 {
    let mut next = random(8);
    let mut total = 0;
    for _ in 0..black_box(6000) {
        let (mut a, mut b) = (u64::from(next()), u64::from(next()) + 1);
        let root = (a << 12).isqrt();
        while b != 0 {
            (a, b) = (b, a % b);
        }
        total += a + root;
    }
    total as u32
}
