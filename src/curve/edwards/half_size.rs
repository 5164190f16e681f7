//! The verification equation with half-size scalars, which halves its doublings (Antipa et al.).

use super::encoding::{Encoding, decode_vartime};
use super::point::Extended;
use super::windows::{BASE, Multiples};
use super::{Undecodable, quad};
use crate::cpu::{Backend, MAX_LANES, Vector};
use crate::curve::in_lane;
use crate::field::{Kernel, Limbs, P25519, U256, dispatch};
use crate::scalar::signed_digits;

/// 8(aA + rR − bB) = 0. A and R may have torsion parts, so this form suits only the cofactored rule.
pub struct HalfEquation {
    /// A and R.
    pub(super) points: [Encoding; 2],
    /// a and r, in base 16.
    pub(super) digits: [[i16; 32]; 2],
    /// b in base 256: the first half for B, and the second for 2^128·B.
    pub(super) base_digits: [i16; 32],
}

impl HalfEquation {
    /// Each point comes with a scalar below 2^127, and whether that is negative. b < 2^255.
    pub fn new(key: (Encoding, U256, bool), commitment: (Encoding, U256, bool), b: &U256) -> Self {
        let digits = [key, commitment].map(|(_, scalar, is_negative)| {
            signed_digits(&scalar, 4).map(|digit| if is_negative { -digit } else { digit })
        });
        Self { points: [key.0, commitment.0], digits, base_digits: signed_digits(b, 8) }
    }
}

pub fn hold_vartime(
    backend: Backend,
    equations: &[HalfEquation],
) -> Vec<Result<bool, Undecodable>> {
    dispatch(backend, Hold(equations))
}

struct Hold<'a>(&'a [HalfEquation]);

impl Kernel for Hold<'_> {
    type Prime = P25519;
    type Output = Vec<Result<bool, Undecodable>>;

    #[inline(always)]
    fn run<L: Limbs<Prime = P25519>>(self) -> Self::Output {
        let mut verdicts = Vec::with_capacity(self.0.len());
        for chunk in self.0.chunks(L::Vector::LANES) {
            if L::Vector::LANES >= 4 && chunk.len() <= 2 {
                verdicts.extend(chunk.iter().map(quad::holds_vartime::<L>));
                continue;
            }
            let lanes: [&HalfEquation; MAX_LANES] =
                std::array::from_fn(|lane| in_lane(chunk, lane));
            let [(key, is_key), (commitment, is_commitment)] = decode_vartime::<L, 2>(
                [0, 1].map(|half| lanes.map(|equation| &equation.points[half])),
            );
            let multiples = [Multiples::new(&key), Multiples::new(&commitment)];
            let mut sum = Extended::<L>::identity();
            for window in (0..32).rev() {
                let mut completed =
                    multiples[0].add_vartime(&sum, |lane| lanes[lane].digits[0][window]);
                completed = multiples[1]
                    .add_vartime(&completed.extend(), |lane| lanes[lane].digits[1][window]);
                for (half, base) in BASE.iter().enumerate().filter(|_| window % 2 == 0) {
                    completed = base.add_vartime(&completed.extend(), 0, |lane| {
                        -lanes[lane].base_digits[16 * half + window / 2]
                    });
                }
                // The last doublings clear the cofactor.
                sum = completed.double_times(if window == 0 { 3 } else { 4 }).extend();
            }
            let sums = sum.store();
            verdicts.extend((0..chunk.len()).map(|lane| {
                Undecodable::check(is_key[lane], is_commitment[lane])
                    .map(|()| sums[lane].is_identity())
            }));
        }
        verdicts
    }
}
