//! Five limbs of 51 bits, with 128-bit products.

use super::Multiplier;
use crate::cpu::Vector;

#[derive(Clone, Copy)]
pub struct Wide;

#[inline(always)]
fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// Limbs < 2^52.6 give columns < 77·2^105.2 < 2^112. The top one has no factor 19, so its carry
/// is < 2^57, and 19 times that fits a word.
#[inline(always)]
fn carry(columns: [u128; 5]) -> [u64; 5] {
    let mut limbs = [0; 5];
    for i in 0..5 {
        let carry = (columns[(i + 4) % 5] >> 51) as u64;
        limbs[i] = (columns[i] as u64).low_bits(51) + if i == 0 { 19 * carry } else { carry };
    }
    super::carry_once(&limbs)
}

impl Multiplier<5> for Wide {
    type Vector = u64;
    const NEEDS_REDUCED: bool = false;

    #[inline(always)]
    fn mul(a: &[u64; 5], b: &[u64; 5]) -> [u64; 5] {
        let mut columns = [0; 5];
        unroll!(k in [0, 1, 2, 3, 4] {
            for i in 0..5 {
                columns[k] += product(a[i], if i <= k { b[k - i] } else { 19 * b[k + 5 - i] });
            }
        });
        carry(columns)
    }

    #[inline(always)]
    fn square(a: &[u64; 5]) -> [u64; 5] {
        let mut columns = [0; 5];
        unroll!(i in [0, 1, 2, 3, 4] {
            for j in i..5 {
                let left = if i == j { a[i] } else { 2 * a[i] };
                columns[(i + j) % 5] += product(left, if i + j < 5 { a[j] } else { 19 * a[j] });
            }
        });
        carry(columns)
    }
}
