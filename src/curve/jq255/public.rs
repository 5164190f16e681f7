//! sG + cQ for public scalars. c has 128 bits and s is cut in two, which halves the doublings.

use super::Jq255;
use super::element::{Affine, Element};
use crate::field::U256;
use crate::scalar::sparse_digits;

const BASE_WIDTH: u32 = 8;
const KEY_WIDTH: u32 = 5;

impl<G: Jq255> Element<G> {
    fn odd_multiples(&self, width: u32) -> Vec<Self> {
        self.progression(self.double_times(1)).take(1 << (width - 2)).collect()
    }

    /// `s`·G + `c`·`self`, for any `s`.
    pub fn combine_vartime(&self, s: &U256, c: u128) -> Self {
        let of_base = G::tables().public.get_or_init(|| {
            [0, 128].map(|bits| {
                Self::normalize_all_vartime(
                    &Self::base().double_times(bits).odd_multiples(BASE_WIDTH),
                )
            })
        });
        let of_key = if c == 0 { Vec::new() } else { self.odd_multiples(KEY_WIDTH) };
        let mut columns = [[0i8; 3]; 129];
        let terms = [
            (s[0], s[1], BASE_WIDTH),
            (s[2], s[3], BASE_WIDTH),
            (c as u64, (c >> 64) as u64, KEY_WIDTH),
        ];
        for (term, (low, high, width)) in terms.into_iter().enumerate() {
            for (position, digit) in sparse_digits(&[low, high, 0, 0], width) {
                columns[position as usize][term] = digit as i8;
            }
        }

        let (mut sum, mut above) = (Self::neutral(), None);
        for (position, digits) in
            columns.iter().enumerate().rev().filter(|(_, digits)| **digits != [0; 3])
        {
            sum = sum.double_times(above.map_or(0, |above| above - position as u32));
            above = Some(position as u32);
            for (term, &digit) in digits.iter().enumerate().filter(|(_, digit)| **digit != 0) {
                let (index, sign) =
                    (usize::from(digit.unsigned_abs() / 2), i64::from(digit >> 7) as u64);
                sum = match of_base.get(term) {
                    Some(multiples) => {
                        let entry = multiples[index];
                        sum.add_affine(&Affine { u: super::negated_where(sign, entry.u), ..entry })
                    }
                    None => sum.add(&of_key[index].negated_where(sign)),
                };
            }
        }
        sum.double_times(above.unwrap_or(0))
    }
}
