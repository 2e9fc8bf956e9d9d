//! Unsigned numbers of 256 bits, for products that do not fit 128.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Wide {
    high: u128,
    low: u128,
}

const HALF: u128 = u64::MAX as u128;

fn multiply(a: u128, b: u128) -> Wide {
    let (a_high, a_low) = (a >> 64, a & HALF);
    let (b_high, b_low) = (b >> 64, b & HALF);
    let bottom = a_low * b_low;
    let left = a_high * b_low + (bottom >> 64);
    let right = a_low * b_high + (left & HALF);
    Wide {
        high: a_high * b_high + (left >> 64) + (right >> 64),
        low: (right << 64) | (bottom & HALF),
    }
}

fn divide(number: Wide, divisor: u128) -> u128 {
    if number.high == 0 {
        return number.low / divisor;
    }
    assert!(number.high < divisor);
    let mut rest = number.high;
    let mut quotient = 0;
    for bit in (0..128).rev() {
        let carry = rest >> 127;
        rest = (rest << 1) | ((number.low >> bit) & 1);
        quotient <<= 1;
        if carry == 1 || rest >= divisor {
            rest = rest.wrapping_sub(divisor);
            quotient |= 1;
        }
    }
    quotient
}

pub fn mul_div(a: u128, b: u128, divisor: u128) -> u128 {
    divide(multiply(a, b), divisor)
}

pub fn sqrt(number: u128) -> u128 {
    let mut root = 1 << (128 - number.leading_zeros()).div_ceil(2);
    loop {
        let next = (root + number / root) / 2;
        if next >= root {
            return root;
        }
        root = next;
    }
}
