//! Runs batches of claims: sorts them by kind, shares out threads, and keeps tables within budget.

mod shared_table;

use std::collections::BTreeMap;

use crate::cpu::{Backend, Workers};
use crate::scheme::{Outcome, Rejection, ecdsa, ed25519};
use shared_table::SharedTable;

/// Enough signatures to make their shared inversions negligible, and few enough for the L2 cache.
const SIDE_BY_SIDE: usize = 512;

pub enum Claim {
    Ed25519(ed25519::Claim),
    Ecdsa(ecdsa::Claim),
}

/// What lasts from one batch to the next.
pub struct Stream {
    backend: Backend,
    pub workers: Workers,
    memory: u64,
    shared: SharedTable,
}

impl Stream {
    pub fn new(backend: Backend, workers: Workers, memory: u64) -> Self {
        Self { backend, workers, memory, shared: SharedTable::default() }
    }

    /// Drops the tables, as their fingerprints belong to the old back end.
    pub fn with_backend(self, backend: Backend) -> Self {
        Self::new(backend, self.workers, self.memory)
    }

    /// Drops the tables, as they may be too large.
    pub fn with_memory(self, memory: u64) -> Self {
        Self::new(self.backend, self.workers, memory)
    }

    /// One outcome for each claim, in order.
    pub fn judge_vartime(&mut self, claims: &[&Claim]) -> Vec<Outcome> {
        let mut by_depth: BTreeMap<u32, (Vec<usize>, Vec<&ed25519::Claim>)> = BTreeMap::new();
        let (mut ecdsa_places, mut ecdsa_claims) = (Vec::new(), Vec::new());
        for (place, claim) in claims.iter().enumerate() {
            match claim {
                Claim::Ed25519(claim) => {
                    let (places, alike) = by_depth.entry(claim.removed_bits).or_default();
                    places.push(place);
                    alike.push(claim);
                }
                Claim::Ecdsa(claim) => {
                    ecdsa_places.push(place);
                    ecdsa_claims.push(claim);
                }
            }
        }

        let mut outcomes = vec![Err(Rejection::Invalid); claims.len()];
        let mut record = |places: Vec<usize>, judged: Vec<Outcome>| {
            places.into_iter().zip(judged).for_each(|(place, outcome)| outcomes[place] = outcome);
        };
        // Deepest first, so that the table is built once, at its final size.
        for (bits, (places, alike)) in by_depth.into_iter().rev() {
            record(places, self.judge_ed25519(bits, &alike));
        }
        record(ecdsa_places, self.judge_ecdsa(&ecdsa_claims));
        outcomes
    }

    fn judge_ed25519(&mut self, bits: u32, claims: &[&ed25519::Claim]) -> Vec<Outcome> {
        let (backend, workers) = (self.backend, &self.workers);
        if bits == 0 {
            return workers
                .map_chunks(claims, SIDE_BY_SIDE, |chunk| ed25519::verify_vartime(backend, chunk));
        }
        match self.shared.grown_for(claims.len(), bits, backend, workers, self.memory) {
            Ok(recovery) => workers
                .map_chunks(claims, SIDE_BY_SIDE, |chunk| recovery.expand_vartime(workers, chunk)),
            Err(refusal) => vec![Err(refusal.into()); claims.len()],
        }
    }

    fn judge_ecdsa(&mut self, claims: &[&ecdsa::Claim]) -> Vec<Outcome> {
        let searches = claims.iter().filter(|claim| claim.removed_bits > 0).count();
        if searches > 0 && self.shared.bytes() > self.memory / 2 {
            self.shared.release();
        }
        // Each search has a table of its own, so threads go either across signatures or within
        // one. Both at once would let a waiting thread start yet another table.
        let alone = Workers::new(1);
        let (across, within) =
            if searches == 1 { (&alone, &self.workers) } else { (&self.workers, &alone) };
        let memory = (self.memory - self.shared.bytes()) / searches.clamp(1, across.count()) as u64;
        across.map(claims, |claim| match claim.removed_bits {
            0 => claim.verify_vartime(),
            _ => claim.expand_vartime(self.backend, within, memory),
        })
    }
}
