//! The baby steps.

use super::buckets::{Buckets, OutOfMemory};
use super::walk::Walk;
use crate::cpu::Workers;
use crate::curve::{Curve, Group, Point};

/// The fingerprints of j·T for j in 0..=2^(level − 1). A point and its opposite share their x, so
/// they cover 2^level multiples of T.
pub struct Table<C> {
    pub(super) group: Group<C>,
    pub(super) buckets: Buckets,
    level: u32,
}

impl<C: Curve> Table<C> {
    /// `unit` is T, of large order, and `level` ≥ 1.
    pub fn build(
        group: Group<C>,
        workers: &Workers,
        unit: &Point,
        level: u32,
    ) -> Result<Self, OutOfMemory> {
        let mut table = Self { group, buckets: Buckets::new(level - 1)?, level };
        table.fill(workers, &Point::IDENTITY, unit, (1 << (level - 1)) + 1, |step| step);
        Ok(table)
    }

    /// The next level, for `half_unit` = T/2: these entries become the even multiples, and only
    /// the odd ones are computed. Both tables are in memory for a moment.
    pub fn refine(self, workers: &Workers, half_unit: &Point) -> Result<Self, OutOfMemory> {
        let Self { group, buckets, level } = self;
        let unit = group.shift_vartime(&[*half_unit], half_unit)[0];
        let mut table = Self { group, buckets: buckets.doubled(workers)?, level: level + 1 };
        drop(buckets);
        table.fill(workers, half_unit, &unit, 1 << (level - 1), |step| 2 * step + 1);
        Ok(table)
    }

    pub fn level(&self) -> u32 {
        self.level
    }

    /// Inserts `start` + i·`stride` under `index(i)`, for i in 0..`steps`.
    fn fill(
        &mut self,
        workers: &Workers,
        start: &Point,
        stride: &Point,
        steps: u64,
        index: impl Fn(u64) -> u64 + Sync,
    ) {
        let filler = self.buckets.filler();
        Walk { group: &self.group, workers, starts: &[*start], stride, steps, sieve: None }.run(
            |_| false,
            |positions, fingerprints| {
                let mut entries = Vec::with_capacity(fingerprints.values().len());
                for (offset, row) in fingerprints.rows() {
                    // A negative step wraps to a large one, and is left out with those.
                    let points = row
                        .iter()
                        .zip(positions)
                        .map(|(&value, at)| (value, (at.step + offset) as u64));
                    entries.extend(
                        points
                            .filter(|&(_, step)| step < steps)
                            .map(|(value, step)| (value, index(step))),
                    );
                }
                filler.insert(&entries);
            },
        );
    }
}
