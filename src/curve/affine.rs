//! Affine points on y² = x³ + ax + b, and their batched addition.
//!
//! With one inversion for the batch, a sum costs 5 M + 1 S. This is the one place that handles
//! zero denominators: the identity, equal points and opposite points.

use std::marker::PhantomData;

use super::in_lane;
use crate::cpu::{Backend, Vector};
use crate::field::{Fe, Kernel, Limbs, ONE, Prime, U256, ZERO, dispatch, invert_all_vartime};

/// The short Weierstrass curve that sigtrim uses over a field. Addition does not involve b.
pub trait Curve: Prime {
    const A: U256;
}

/// A point of odd order, with coordinates below p.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub(super) x: U256,
    pub(super) y: U256,
}

impl Point {
    /// A point with y = 0 would have order 2, so this stands for no other.
    pub const IDENTITY: Self = Self { x: ZERO, y: ZERO };

    pub fn is_identity(&self) -> bool {
        self.y == ZERO
    }
}

/// A curve's operations on one back end.
pub struct Group<C> {
    pub(super) backend: Backend,
    curve: PhantomData<fn() -> C>,
}

impl<C: Curve> Group<C> {
    pub fn new(backend: Backend) -> Self {
        Self { backend, curve: PhantomData }
    }

    pub fn negate(&self, point: &Point) -> Point {
        Point { x: point.x, y: (-Fe::<C::Portable>::splat(&point.y)).store()[0] }
    }

    /// The sum of each pair.
    pub fn add_pairs_vartime(&self, pairs: &[[&Point; 2]]) -> Vec<Point> {
        dispatch(self.backend.for_items(pairs.len()), AddPairs::<C>(pairs, PhantomData))
    }

    /// `shift` added to each point.
    pub fn shift_vartime(&self, points: &[Point], shift: &Point) -> Vec<Point> {
        self.add_pairs_vartime(&points.iter().map(|point| [point, shift]).collect::<Vec<_>>())
    }

    /// 0, `step`, 2·`step`, … up to `last`·`step`, with one inversion for each doubling in length.
    pub fn multiples_vartime(&self, step: &Point, last: usize) -> Vec<Point> {
        let mut multiples = vec![Point::IDENTITY, *step];
        while multiples.len() <= last {
            let highest = multiples.len() - 1;
            let wanted = highest.min(last - highest);
            let more = self.shift_vartime(&multiples[1..=wanted], &multiples[highest]);
            multiples.extend(more);
        }
        multiples.truncate(last + 1);
        multiples
    }
}

/// The sum, if it takes no arithmetic.
fn trivial_sum([p, q]: &[&Point; 2]) -> Option<Point> {
    if p.is_identity() {
        Some(**q)
    } else if q.is_identity() {
        Some(**p)
    } else {
        (p.x == q.x && p.y != q.y).then_some(Point::IDENTITY)
    }
}

struct AddPairs<'a, C>(&'a [[&'a Point; 2]], PhantomData<C>);

impl<C: Curve> Kernel for AddPairs<'_, C> {
    type Prime = C;
    type Output = Vec<Point>;

    #[inline(always)]
    fn run<L: Limbs<Prime = C>>(self) -> Vec<Point> {
        let chunks = self.0.chunks(L::Vector::LANES);
        let mut parts = Vec::with_capacity(chunks.len());
        let mut denominators = Vec::with_capacity(chunks.len());
        for chunk in chunks.clone() {
            let [x1, y1, x2, y2]: [Fe<L>; 4] = [
                Fe::load(|lane| &in_lane(chunk, lane)[0].x),
                Fe::load(|lane| &in_lane(chunk, lane)[0].y),
                Fe::load(|lane| &in_lane(chunk, lane)[1].x),
                Fe::load(|lane| &in_lane(chunk, lane)[1].y),
            ];
            let (mut rise, mut run) = (y2 - y1, (x2 - x1).reduce());
            if chunk.iter().any(|[p, q]| p.x == q.x || p.is_identity() || q.is_identity()) {
                let is_tangent = L::Vector::mask(|lane| {
                    let [p, q] = in_lane(chunk, lane);
                    p == q
                });
                let is_trivial =
                    L::Vector::mask(|lane| trivial_sum(in_lane(chunk, lane)).is_some());
                let xx = x1.square();
                rise = Fe::select(
                    is_tangent,
                    &((xx + xx).reduce() + (xx + Fe::splat(&C::A)).reduce()),
                    &rise,
                );
                run = Fe::select(is_tangent, &(y1 + y1).reduce(), &run);
                run = Fe::select(is_trivial, &Fe::splat(&ONE), &run);
            }
            parts.push((rise, x1, y1, (x1 + x2).reduce()));
            denominators.push(run);
        }
        invert_all_vartime(&mut denominators);

        let mut sums = Vec::with_capacity(self.0.len());
        for ((chunk, &(rise, x1, y1, x_sum)), inverse) in chunks.zip(&parts).zip(&denominators) {
            let slope = rise * *inverse;
            let x = (slope.square() - x_sum).reduce();
            let y = (slope * (x1 - x) - y1).reduce();
            let (x, y) = (x.store(), y.store());
            for (lane, pair) in chunk.iter().enumerate() {
                sums.push(trivial_sum(pair).unwrap_or(Point { x: x[lane], y: y[lane] }));
            }
        }
        sums
    }
}
