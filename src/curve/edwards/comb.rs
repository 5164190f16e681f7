//! Tables of a fixed point's multiples.

use super::point::{Addend, Completed, Extended};
use super::{Field, Portable};
use crate::cpu::Vector;
use crate::field::{Fe, ONE, U256, invert_all_vartime};

/// Row r holds d·2^(r·width)·P for d from 0 to 2^(width − 1), as affine addends.
pub struct Comb {
    entries: Vec<[U256; 3]>,
    row_length: usize,
}

impl Comb {
    pub fn new(base: &Extended<Portable>, width: u32, rows: usize) -> Self {
        let row_length = (1 << (width - 1)) + 1;
        let mut points = Vec::with_capacity(rows * row_length);
        let mut unit = *base;
        for _ in 0..rows {
            let (addend, mut multiple) = (unit.addend(), unit);
            points.extend([Extended::identity(), unit]);
            for _ in 2..row_length {
                multiple = multiple.add_signed(&addend, Some(&unit.z), 0).extend();
                points.push(multiple);
            }
            unit = multiple.double().extend();
        }

        let mut inverses: Vec<_> = points.iter().map(|point| point.z).collect();
        invert_all_vartime(&mut inverses);
        let entries = points.iter().zip(inverses).map(|(point, inverse)| {
            let (x, y) = (point.x * inverse, point.y * inverse);
            let addend = Extended { x, y, z: Fe::splat(&ONE), t: x * y }.addend();
            [addend.sum, addend.difference, addend.t2d].map(|coordinate| coordinate.store()[0])
        });
        Self { entries: entries.collect(), row_length }
    }

    /// Adds `digit(lane)` times the row's unit to each lane.
    #[inline(always)]
    pub fn add_vartime<L: Field>(
        &self,
        to: &Extended<L>,
        row: usize,
        digit: impl Fn(usize) -> i16,
    ) -> Completed<L> {
        let entry =
            |lane| &self.entries[row * self.row_length + usize::from(digit(lane).unsigned_abs())];
        let addend = Addend {
            sum: Fe::load(|lane| &entry(lane)[0]),
            difference: Fe::load(|lane| &entry(lane)[1]),
            t2d: Fe::load(|lane| &entry(lane)[2]),
        };
        to.add_signed(&addend, None, L::Vector::mask(|lane| digit(lane) < 0))
    }
}
