//! The giant steps.

use std::sync::OnceLock;

use super::Table;
use super::walk::Walk;
use crate::cpu::Workers;
use crate::curve::{Curve, Point};

/// The multiples h·U for h in 0..=2^`bits`. The table's unit must be 2^(`bits` − level)·U, which
/// is a fraction of U if the table is finer than the range.
pub struct Range {
    pub unit: Point,
    /// 2^(`bits` − 1)·U.
    pub middle: Point,
    pub bits: u32,
}

/// A guess that target number `target` is `multiple`·U. The multiple is within the range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub target: usize,
    pub multiple: u64,
}

impl<C: Curve> Table<C> {
    /// Searches for all targets side by side. Each run of `alternatives` targets has one answer:
    /// the first that `confirm`, which judges candidates in batches, gives for any of them.
    pub fn find_vartime<T: Send + Sync>(
        &self,
        workers: &Workers,
        range: &Range,
        targets: &[Point],
        alternatives: usize,
        confirm: impl Fn(&[Candidate]) -> Vec<Option<T>> + Sync,
    ) -> Vec<Option<T>> {
        let group = &self.group;
        let answers: Vec<OnceLock<T>> =
            targets.chunks(alternatives).map(|_| OnceLock::new()).collect();
        let walk = Walk {
            group,
            workers,
            starts: &group.shift_vartime(targets, &group.negate(&range.middle)),
            stride: &group.negate(&range.unit),
            steps: 1 << range.bits.saturating_sub(self.level()),
            sieve: self.buckets.sieve(),
        };
        walk.run(
            |target| answers[target / alternatives].get().is_some(),
            |positions, fingerprints| {
                let mut by_sign = [Vec::new(), Vec::new()];
                self.buckets.look_up(fingerprints, |position, index| {
                    let (centre, offset) = fingerprints.locate(position);
                    let (target, step) = (positions[centre].start, positions[centre].step + offset);
                    for (candidates, multiple) in
                        by_sign.iter_mut().zip(self.multiples(range, step, index))
                    {
                        candidates.push(Candidate { target, multiple });
                    }
                });
                // Half the time the first sign is right, and the second needs no check.
                for mut candidates in by_sign {
                    candidates.retain(|candidate| {
                        answers[candidate.target / alternatives].get().is_none()
                    });
                    let confirmed =
                        if candidates.is_empty() { Vec::new() } else { confirm(&candidates) };
                    for (candidate, answer) in candidates.iter().zip(confirmed) {
                        if let Some(answer) = answer {
                            answers[candidate.target / alternatives].get_or_init(|| answer);
                        }
                    }
                }
            },
        );
        answers.into_iter().map(OnceLock::into_inner).collect()
    }

    /// The values of h that a hit stands for, one for each sign of the table's entry.
    fn multiples(&self, range: &Range, step: i64, index: u64) -> impl Iterator<Item = u64> {
        let scaled = i128::from(index) << range.bits;
        let is_whole = scaled.trailing_zeros() >= self.level();
        let (centre, distance) =
            ((1 << (range.bits - 1)) + i128::from(step), scaled >> self.level());
        let within = 0..=1 << range.bits;
        [centre + distance, centre - distance]
            .into_iter()
            .filter(move |h| is_whole && within.contains(h))
            .map(|h| h as u64)
    }
}
