//! Finds a small h with h·U = V, by baby steps and giant steps. Knows points, not signatures.
//!
//! For h in 0..=2^H, a [`Table`] of level b settles the top b bits at once, and the lower ones are
//! walked: h = 2^(H − 1) + j·2^(H − b) + i, where j·2^(H − b)·U is in the table and i is the step.
//!
//! A hit rests on a fingerprint, so it is only a candidate. The caller confirms it exactly.

mod buckets;
pub mod plan;
mod scan;
mod table;
#[cfg(test)]
mod tests;
mod walk;

pub use buckets::OutOfMemory;
pub use scan::{Candidate, Range};
pub use table::Table;
