//! How large a table to build, and how to shape a walk.

use super::buckets::Buckets;
use crate::cpu::MAX_LANES;

/// With 2^30 entries, a slot has 33 bits of fingerprint left beside its index.
const HIGHEST_LEVEL: u32 = 31;

/// The bytes that a table of this level takes.
pub fn table_bytes(level: u32) -> u64 {
    Buckets::bytes(level - 1)
}

/// The table level for searches whose ranges hold `work` values in all, the largest of them
/// `range_bits` bits.
///
/// A table of m entries costs m to build and leaves work/4m steps on average, so m = √(work/4).
pub fn level(work: u128, range_bits: u32, memory: u64) -> u32 {
    let balanced = work.max(1).ilog2().div_ceil(2);
    // A walk of 32 steps is a single round, so a large table gains nothing by going finer.
    let useful = range_bits.min(range_bits.saturating_sub(5).max(16));
    let mut level = balanced.min(useful).clamp(1, HIGHEST_LEVEL);
    while level > 1 && table_bytes(level) > memory {
        level -= 1;
    }
    level
}

/// The shape of a walk.
pub struct Gait {
    /// Steps to each side of a centre.
    pub radius: usize,
    /// Centres that walk abreast from each starting point, on each thread.
    pub abreast: usize,
    /// Threads that share each starting point.
    pub threads: usize,
}

impl Gait {
    /// Above this many points in a round, its running products fall out of the L2 cache.
    const ROUND_POINTS: u64 = 8192;
    /// Below this many points, starting a thread costs more than it saves.
    const THREAD_POINTS: u64 = 1 << 16;

    /// For `steps` steps from each of `starts` points. A long round spreads the cost of its
    /// inversions and of moving the centres; a short one overshoots a hit by less.
    pub fn new(steps: u64, starts: usize, threads: usize) -> Self {
        let starts = starts.max(1) as u64;
        let radius = (steps / 2).min(steps.isqrt().max(8)).min(32);
        let span = 2 * radius + 1;
        let points = steps.saturating_mul(starts);
        let threads = (points / Self::THREAD_POINTS).min(steps / span).clamp(1, threads as u64);
        let round = (points.isqrt() * 24).min(Self::ROUND_POINTS);
        let centres = round.div_ceil(span).next_multiple_of(MAX_LANES as u64);
        let abreast = (centres / starts).clamp(1, steps.div_ceil(span * threads));
        Self { radius: radius as usize, abreast: abreast as usize, threads: threads as usize }
    }
}
