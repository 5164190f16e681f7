//! Multiples of 2^192·8B: what the top word of s adds to the cofactored equation.

use std::sync::LazyLock;

use super::point::{Extended, Stored};
use super::windows::Windows;
use super::{Portable, to_affine_vartime};
use crate::cpu::{Backend, Vector};
use crate::curve::{Point, in_lane};
use crate::field::{Kernel, Limbs, P25519, dispatch};
use crate::scalar::signed_digits;

const WINDOW: u32 = 4;
const ROWS: usize = 16;

static UNIT: LazyLock<Extended<Portable>> =
    LazyLock::new(|| Extended::load(|_| &Stored::BASE).double().double_times(192 + 3 - 1).extend());

static WINDOWS: LazyLock<Windows> = LazyLock::new(|| Windows::new(&UNIT, WINDOW, ROWS));

static POWERS: LazyLock<Vec<Point>> = LazyLock::new(|| {
    let doublings = std::iter::successors(Some(*UNIT), |point| Some(point.double().extend()));
    let points: Vec<Stored> = doublings.take(64).map(|point| point.store()[0]).collect();
    to_affine_vartime(Backend::Portable, &points)
});

/// 2^`exponent`·8B on the Weierstrass model, for an exponent from 192 to 255.
pub fn top_power(exponent: u32) -> Point {
    POWERS[exponent as usize - 192]
}

/// Whether each point is exactly its word times 2^192·8B. The words are below 2^63.
pub fn are_top_multiples_vartime(backend: Backend, claims: &[(&Stored, u64)]) -> Vec<bool> {
    dispatch(backend.for_items(claims.len()), TopMultiples(claims))
}

struct TopMultiples<'a>(&'a [(&'a Stored, u64)]);

impl Kernel for TopMultiples<'_> {
    type Prime = P25519;
    type Output = Vec<bool>;

    #[inline(always)]
    fn run<L: Limbs<Prime = P25519>>(self) -> Vec<bool> {
        let mut verdicts = Vec::with_capacity(self.0.len());
        for chunk in self.0.chunks(L::Vector::LANES) {
            let digits: Vec<[i16; ROWS]> =
                chunk.iter().map(|claim| signed_digits(&[claim.1, 0, 0, 0], WINDOW)).collect();
            let mut rest = Extended::<L>::load(|lane| in_lane(chunk, lane).0);
            for row in 0..ROWS {
                if digits.iter().any(|digits| digits[row] != 0) {
                    rest = WINDOWS
                        .add_vartime(&rest, row, |lane| -in_lane(&digits, lane)[row])
                        .extend();
                }
            }
            verdicts.extend(rest.store()[..chunk.len()].iter().map(Stored::is_identity));
        }
        verdicts
    }
}
