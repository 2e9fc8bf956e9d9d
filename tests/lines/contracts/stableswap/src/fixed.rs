//! Logarithms and powers with 18 decimals.

pub const ONE: i128 = 1_000_000_000_000_000_000;
const LN_2: i128 = 693_147_180_559_945_309;

pub fn ln(mut x: i128) -> i128 {
    let mut sum = 0;
    while x >= 2 * ONE {
        x /= 2;
        sum += LN_2;
    }
    while x < ONE {
        x *= 2;
        sum -= LN_2;
    }
    let z = (x - ONE) * ONE / (x + ONE);
    let square = z * z / ONE;
    let mut term = z;
    for n in 0..20 {
        sum += 2 * term / (2 * n + 1);
        term = term * square / ONE;
    }
    sum
}

pub fn exp(x: i128) -> i128 {
    let doublings = x.div_euclid(LN_2);
    let rest = x.rem_euclid(LN_2);
    let (mut sum, mut term) = (ONE, ONE);
    for n in 1..25 {
        term = term * rest / ONE / n;
        sum += term;
    }
    if doublings < 0 {
        sum >> -doublings
    } else {
        sum << doublings
    }
}
