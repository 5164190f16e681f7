//! Scalars, recoded for multiplication.

use crate::field::U256;

/// The first `N` digits of `value` in base 2^`width`, lowest first, each within ±2^(`width` − 1).
/// `value` must be below 2^(`N`·`width` − 1), and `width` at most 15.
pub fn signed_digits<const N: usize>(value: &U256, width: u32) -> [i16; N] {
    let mut carry = 0;
    std::array::from_fn(|position| {
        let window = bits_at(value, position as u32 * width, width) as i32 + carry;
        carry = i32::from(window > 1 << (width - 1));
        (window - (carry << width)) as i16
    })
}

#[inline]
fn bits_at(value: &U256, start: u32, count: u32) -> u64 {
    let word = |index: u32| u128::from(value.get(index as usize).copied().unwrap_or(0));
    let pair = word(start / 64) | word(start / 64 + 1) << 64;
    (pair >> (start % 64)) as u64 & ((1 << count) - 1)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{big, config, edgy_words};

    proptest! {
        #![proptest_config(config(256))]

        #[test]
        fn digits_are_small_and_sum_to_the_value(mut value in edgy_words(), width in 4..=15u32) {
            value[3] >>= 1;
            let digits: [i16; 64] = signed_digits(&value, width);
            let sum = digits.iter().rev().fold(BigInt::ZERO, |sum, &digit| (sum << width) + digit);
            prop_assert_eq!(sum, BigInt::from(big(&value)));
            prop_assert!(digits.iter().all(|digit| digit.unsigned_abs() <= 1 << (width - 1)));
        }
    }
}
