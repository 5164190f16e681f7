//! What is left of the verification equation: 8(R + kA − sB).

use std::sync::LazyLock;

use super::Field;
use super::comb::Comb;
use super::encoding::{Encoding, decode_vartime};
use super::point::{Addend, Completed, Extended, Stored};
use crate::cpu::{Backend, MAX_LANES, Vector};
use crate::curve::in_lane;
use crate::field::{Fe, Kernel, Limbs, P25519, U256, dispatch};
use crate::scalar::signed_digits;

static BASE_MULTIPLES: LazyLock<Comb> =
    LazyLock::new(|| Comb::new(&Extended::load(|_| &Stored::BASE), 8, 1));

/// The terms of sB = R + kA, with both scalars below 2^255.
pub struct Equation {
    pub key: Encoding,
    pub commitment: Encoding,
    pub challenge: U256,
    pub response: U256,
}

/// The term that is no point of the curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecodable {
    Key,
    Commitment,
}

pub fn residuals_vartime(
    backend: Backend,
    equations: &[Equation],
) -> Vec<Result<Stored, Undecodable>> {
    dispatch(backend.for_items(equations.len()), Residuals(equations))
}

struct Residuals<'a>(&'a [Equation]);

impl Kernel for Residuals<'_> {
    type Prime = P25519;
    type Output = Vec<Result<Stored, Undecodable>>;

    #[inline(always)]
    fn run<L: Limbs<Prime = P25519>>(self) -> Self::Output {
        let mut residuals = Vec::with_capacity(self.0.len());
        for chunk in self.0.chunks(L::Vector::LANES) {
            let lanes: [&Equation; MAX_LANES] = std::array::from_fn(|lane| in_lane(chunk, lane));
            let (key, is_key) = decode_vartime::<L>(&lanes.map(|equation| &equation.key));
            let (commitment, is_commitment) =
                decode_vartime::<L>(&lanes.map(|equation| &equation.commitment));
            let sum = combine(&key, chunk).extend().add(&commitment);
            let points = sum.double_times(3).extend().store();
            residuals.extend((0..chunk.len()).map(|lane| {
                match (is_key[lane], is_commitment[lane]) {
                    (false, _) => Err(Undecodable::Key),
                    (_, false) => Err(Undecodable::Commitment),
                    _ => Ok(points[lane]),
                }
            }));
        }
        residuals
    }
}

/// kA − sB, over shared doublings. Windows are fixed so that all lanes add at the same moments.
#[inline(always)]
fn combine<L: Field>(key: &Extended<L>, chunk: &[Equation]) -> Completed<L> {
    let digits: Vec<([i16; 64], [i16; 32])> = chunk
        .iter()
        .map(|equation| {
            (signed_digits(&equation.challenge, 4), signed_digits(&equation.response, 8))
        })
        .collect();
    let multiples = Multiples::new(key);
    let mut sum = multiples.add_vartime(&Extended::identity(), |lane| in_lane(&digits, lane).0[63]);
    for window in (0..63).rev() {
        sum = multiples
            .add_vartime(&sum.double_times(4).extend(), |lane| in_lane(&digits, lane).0[window]);
        if window % 2 == 0 {
            sum = BASE_MULTIPLES
                .add_vartime(&sum.extend(), 0, |lane| -in_lane(&digits, lane).1[window / 2]);
        }
    }
    sum
}

/// 0·P to 8·P, for another P in each lane, as addends with their Z.
struct Multiples<L>([(Addend<L>, Fe<L>); 9]);

impl<L: Field> Multiples<L> {
    /// `point` must have Z = 1.
    #[inline(always)]
    fn new(point: &Extended<L>) -> Self {
        let (unit, mut multiple) = (point.addend(), *point);
        let mut entries = [(unit, point.z); 9];
        entries[0].0 = Extended::identity().addend();
        for entry in &mut entries[2..] {
            multiple = multiple.add_signed(&unit, None, L::Vector::splat(0)).extend();
            *entry = (multiple.addend(), multiple.z);
        }
        Self(entries)
    }

    #[inline(always)]
    fn add_vartime(&self, to: &Extended<L>, digit: impl Fn(usize) -> i16) -> Completed<L> {
        let mut entries = [&self.0[0]; MAX_LANES];
        for (lane, entry) in entries.iter_mut().enumerate().take(L::Vector::LANES) {
            *entry = &self.0[usize::from(digit(lane).unsigned_abs())];
        }
        let addend = Addend {
            sum: Fe::gather(|lane| &entries[lane].0.sum),
            difference: Fe::gather(|lane| &entries[lane].0.difference),
            t2d: Fe::gather(|lane| &entries[lane].0.t2d),
        };
        let z = Fe::gather(|lane| &entries[lane].1);
        to.add_signed(&addend, Some(&z), L::Vector::mask(|lane| digit(lane) < 0))
    }
}
