//! Runs batches of claims: sorts them by kind, shares out threads, and keeps tables within budget.

mod full;
mod key_cache;
mod shared_table;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::cpu::{Backend, Workers};
use crate::scheme::{Keyed, Outcome, Scheme, ecdsa, ed25519, fill_where, settled};
use full::FailureRate;
use key_cache::KeyCache;
use shared_table::SharedTable;

/// Enough signatures to make their shared inversions negligible, and few enough for the L2 cache.
const SIDE_BY_SIDE: usize = 768;

pub enum Claim {
    Ed25519(ed25519::Claim),
    Ecdsa(ecdsa::Claim),
}

/// Each algorithm's combs get an eighth of the memory, up to this.
const MOST_COMB_BYTES: u64 = 32 << 20;

/// What the stream has learned about one algorithm's signatures.
#[derive(Default)]
struct History {
    keys: KeyCache,
    failures: FailureRate,
}

/// What lasts from one batch to the next.
pub struct Stream {
    pub backend: Backend,
    pub workers: Workers,
    memory: u64,
    shared: SharedTable,
    ed25519: History,
    ecdsa: History,
}

impl Stream {
    pub fn new(backend: Backend, workers: Workers, memory: u64) -> Self {
        Self {
            backend,
            workers,
            memory,
            shared: SharedTable::default(),
            ed25519: History::default(),
            ecdsa: History::default(),
        }
    }

    /// Drops the tables, as their fingerprints belong to the old back end.
    pub fn with_backend(self, backend: Backend) -> Self {
        Self::new(backend, self.workers, self.memory)
    }

    /// Drops the tables, as they may be too large.
    pub fn with_memory(self, memory: u64) -> Self {
        Self::new(self.backend, self.workers, memory)
    }

    /// Says what part of the whole stream will have been seen after the next batch, so that the
    /// table can go straight to its final size.
    pub fn forecast(&mut self, part_seen: Option<f64>) {
        self.shared.forecast = part_seen.map(f64::recip);
    }

    /// One outcome for each claim, in order.
    pub fn judge_vartime(&mut self, claims: &[&Claim]) -> Vec<Outcome> {
        let ed25519 = |place: usize| {
            if let Claim::Ed25519(claim) = claims[place] { Some(claim) } else { None }
        };
        let ecdsa =
            |place: usize| if let Claim::Ecdsa(claim) = claims[place] { Some(claim) } else { None };
        let decided = |outcomes: Vec<Outcome>| outcomes.into_iter().map(Some).collect();
        let mut outcomes = vec![None; claims.len()];
        let mut depths = BTreeSet::new();
        depths.extend((0..claims.len()).filter_map(ed25519).map(|claim| claim.removed_bits));
        // Deepest first, so that the table is built once, at its final size.
        for bits in depths.into_iter().rev() {
            let alike = |place| ed25519(place).filter(|claim| claim.removed_bits == bits);
            fill_where(&mut outcomes, alike, |claims| decided(self.judge_ed25519(bits, claims)));
        }
        let full = |place| ecdsa(place).filter(|claim| claim.removed_bits == 0);
        fill_where(&mut outcomes, full, |claims| {
            let History { keys, failures } = &mut self.ecdsa;
            let keyed = with_combs(keys, claims, self.backend, &self.workers, self.memory);
            decided(full::verify_vartime(self.backend, &self.workers, failures, &keyed))
        });
        fill_where(&mut outcomes, ecdsa, |claims| decided(self.expand_ecdsa(claims)));
        settled(outcomes)
    }

    /// What the combs leave for the search, however they grow.
    fn search_memory(&self) -> u64 {
        self.memory - 2 * comb_budget(self.memory)
    }

    fn judge_ed25519(&mut self, bits: u32, claims: &[&ed25519::Claim]) -> Vec<Outcome> {
        let (backend, workers, memory) = (self.backend, &self.workers, self.search_memory());
        let keyed = with_combs(&mut self.ed25519.keys, claims, backend, workers, self.memory);
        if bits == 0 {
            return full::verify_vartime(backend, workers, &mut self.ed25519.failures, &keyed);
        }
        match self.shared.grown_for(claims.len(), bits, backend, workers, memory) {
            Ok(recovery) => workers
                .map_chunks(&keyed, SIDE_BY_SIDE, |chunk| recovery.expand_vartime(workers, chunk)),
            Err(refusal) => vec![Err(refusal.into()); claims.len()],
        }
    }

    fn expand_ecdsa(&mut self, claims: &[&ecdsa::Claim]) -> Vec<Outcome> {
        if self.shared.bytes() > self.search_memory() / 2 {
            self.shared.release();
        }
        // Each search has a table of its own, so threads go either across signatures or within
        // one. Both at once would let a waiting thread start yet another table.
        let alone = Workers::new(1);
        let (across, within) =
            if claims.len() == 1 { (&alone, &self.workers) } else { (&self.workers, &alone) };
        let memory =
            (self.search_memory() - self.shared.bytes()) / claims.len().min(across.count()) as u64;
        across.map(claims, |claim| claim.expand_vartime(self.backend, within, memory))
    }
}

fn comb_budget(memory: u64) -> u64 {
    (memory / 8).min(MOST_COMB_BYTES)
}

fn with_combs<'a, S: Scheme>(
    keys: &'a mut KeyCache,
    claims: &[&'a S],
    backend: Backend,
    workers: &Workers,
    memory: u64,
) -> Vec<Keyed<'a, S>> {
    keys.learn(claims, backend, workers, comb_budget(memory));
    keys.attach(claims)
}
