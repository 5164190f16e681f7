//! A hash table from fingerprints to indices, one cache line to a bucket.

use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use crate::cpu::{CacheLines, Workers, equal_mask, prefetch};

const SLOTS: usize = 8;
/// Buckets are half full on average, so about one in twenty spills into the next.
const LOG_LOAD: u32 = 2;
/// How many lookups ahead a bucket is requested from memory.
const LOOKAHEAD: usize = 24;
/// A spill wraps round within a shard, so that threads can fill shards independently.
const MOST_SHARDS: usize = 16;
const SMALLEST_SHARD: usize = 1 << 13;
const HUGE_PAGE: usize = 2 << 20;

/// The system refused a table of this many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory(pub u64);

/// A slot is 64 bits: the top of a fingerprint, then an index. Its halves lie apart, so that one
/// vector comparison checks all high halves. Slots fill in order, and only a free one has a
/// zero high half.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    high: [u32; SLOTS],
    low: [u32; SLOTS],
}

impl Bucket {
    fn slots(&self) -> impl Iterator<Item = u64> {
        let used = self.high.iter().zip(&self.low).take_while(|(high, _)| **high != 0);
        used.map(|(&high, &low)| u64::from(high) << 32 | u64::from(low))
    }

    fn is_full(&self) -> bool {
        self.high[SLOTS - 1] != 0
    }
}

/// Keeps the high half from being zero.
fn key(fingerprint: u64) -> u64 {
    fingerprint | u64::from(fingerprint >> 32 == 0) << 32
}

/// The sizes that follow from a table's capacity.
#[derive(Clone, Copy)]
struct Layout {
    log_buckets: u32,
    index_mask: u64,
    shard_length: usize,
}

impl Layout {
    fn new(log_entries: u32) -> Self {
        let log_buckets = log_entries.saturating_sub(LOG_LOAD).max(1);
        let buckets = 1usize << log_buckets;
        let shard_length = (buckets / MOST_SHARDS).max(SMALLEST_SHARD).min(buckets);
        Self { log_buckets, index_mask: (2 << log_entries) - 1, shard_length }
    }

    /// The top bits choose the bucket, so a slot tells where it belongs in a table of any size.
    fn home(&self, key: u64) -> usize {
        (key >> (64 - self.log_buckets)) as usize
    }

    /// The buckets of `home`'s shard, in the order in which they fill.
    fn probes(&self, home: usize) -> impl Iterator<Item = usize> + use<> {
        let mask = self.shard_length - 1;
        (0..self.shard_length).map(move |distance| home & !mask | (home + distance) & mask)
    }
}

pub struct Buckets {
    memory: Memory,
    layout: Layout,
}

enum Memory {
    /// The allocator hands the same warm pages to one small table after another.
    Small(Vec<Bucket>),
    /// A mapping, and its part in use.
    Large(MmapMut, std::ops::Range<usize>),
}

impl Memory {
    fn new(length: usize) -> Option<Self> {
        if length < HUGE_PAGE {
            let mut buckets = Vec::new();
            buckets.try_reserve_exact(length / size_of::<Bucket>()).ok()?;
            buckets.resize(length / size_of::<Bucket>(), Bucket::zeroed());
            return Some(Self::Small(buckets));
        }
        // Page faults dominate building, so align to huge pages. The slack is never touched.
        let mapping = MmapMut::map_anon(length + HUGE_PAGE).ok()?;
        let start = mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        // Only advice: the table works without it.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise_range(memmap2::Advice::HugePage, start, length);
        Some(Self::Large(mapping, start..start + length))
    }
}

impl Buckets {
    pub fn bytes(log_entries: u32) -> u64 {
        (size_of::<Bucket>() as u64) << Layout::new(log_entries).log_buckets
    }

    /// Room for the indices 0..=2^`log_entries`.
    pub fn new(log_entries: u32) -> Result<Self, OutOfMemory> {
        let bytes = Self::bytes(log_entries);
        let memory = usize::try_from(bytes).ok().and_then(Memory::new).ok_or(OutOfMemory(bytes))?;
        Ok(Self { memory, layout: Layout::new(log_entries) })
    }

    fn buckets(&self) -> &[Bucket] {
        match &self.memory {
            Memory::Small(buckets) => buckets,
            Memory::Large(mapping, used) => bytemuck::cast_slice(&mapping[used.clone()]),
        }
    }

    /// The buckets, if they are too many to stay in the cache.
    pub fn cold_lines(&self) -> Option<CacheLines<'_>> {
        matches!(self.memory, Memory::Large(..))
            .then(|| CacheLines(bytemuck::cast_slice(self.buckets())))
    }

    pub fn filler(&mut self) -> Filler<'_> {
        let buckets: &mut [Bucket] = match &mut self.memory {
            Memory::Small(buckets) => buckets,
            Memory::Large(mapping, used) => bytemuck::cast_slice_mut(&mut mapping[used.clone()]),
        };
        Filler {
            shards: buckets.chunks_mut(self.layout.shard_length).map(Mutex::new).collect(),
            layout: self.layout,
        }
    }

    /// A table of twice the capacity that holds these entries, each with twice its index.
    pub fn doubled(&self, workers: &Workers) -> Result<Self, OutOfMemory> {
        let index_mask = self.layout.index_mask;
        let mut larger = Self::new(index_mask.count_ones())?;
        let filler = larger.filler();
        let shards: Vec<&[Bucket]> = self.buckets().chunks(self.layout.shard_length).collect();
        workers.map(&shards, |shard| {
            for piece in shard.chunks(1024) {
                let slots = piece.iter().flat_map(Bucket::slots);
                let mut entries = Vec::with_capacity(piece.len() * SLOTS);
                slots.for_each(|slot| entries.push((slot, 2 * (slot & index_mask))));
                filler.insert(&entries);
            }
        });
        drop(filler);
        Ok(larger)
    }

    /// Calls `hit` with the position of each fingerprint that matches an entry, and its index.
    pub fn look_up(&self, fingerprints: &[u64], mut hit: impl FnMut(usize, u64)) {
        let (buckets, layout) = (self.buckets(), self.layout);
        for &fingerprint in fingerprints.iter().take(LOOKAHEAD) {
            prefetch(&buckets[layout.home(fingerprint)]);
        }
        // Nearly every lookup ends at its first bucket, without a branch. The rest are noted, and
        // their second bucket has time to arrive.
        let (mut unsettled, mut count) = ([0; 256], 0);
        for (start, piece) in
            (0..).step_by(unsettled.len()).zip(fingerprints.chunks(unsettled.len()))
        {
            for (position, &fingerprint) in (start..).zip(piece) {
                let ahead = fingerprints.get(position + LOOKAHEAD).unwrap_or(&fingerprint);
                prefetch(&buckets[layout.home(*ahead)]);
                let bucket = &buckets[layout.home(fingerprint)];
                unsettled[count] = position;
                count += usize::from(
                    (equal_mask(&bucket.high, (key(fingerprint) >> 32) as u32) != 0)
                        | bucket.is_full(),
                );
            }
            let unsettled = &unsettled[..std::mem::take(&mut count)];
            for &position in unsettled {
                layout
                    .probes(layout.home(fingerprints[position]))
                    .skip(1)
                    .take(1)
                    .for_each(|next| prefetch(&buckets[next]));
            }
            for &position in unsettled {
                let key = key(fingerprints[position]);
                for bucket in layout.probes(layout.home(key)).map(|probe| &buckets[probe]) {
                    if equal_mask(&bucket.high, (key >> 32) as u32) != 0 {
                        let matches = bucket.slots().filter(|slot| slot ^ key <= layout.index_mask);
                        matches.for_each(|slot| hit(position, slot & layout.index_mask));
                    }
                    if !bucket.is_full() {
                        break;
                    }
                }
            }
        }
    }
}

/// Lets several threads insert at once.
pub struct Filler<'a> {
    shards: Vec<Mutex<&'a mut [Bucket]>>,
    layout: Layout,
}

impl Filler<'_> {
    /// Inserts pairs of a fingerprint and its index.
    pub fn insert(&self, entries: &[(u64, u64)]) {
        let layout = self.layout;
        let slots = entries
            .iter()
            .map(|&(fingerprint, index)| key(fingerprint) & !layout.index_mask | index);
        let mut by_shard: Vec<Vec<u64>> = Vec::new();
        if self.shards.len() == 1 {
            by_shard.push(slots.collect());
        } else {
            by_shard.resize_with(self.shards.len(), || {
                Vec::with_capacity(2 * entries.len() / self.shards.len())
            });
            slots.for_each(|slot| {
                by_shard[layout.home(slot) >> layout.shard_length.ilog2()].push(slot)
            });
        }
        for (shard, slots) in
            self.shards.iter().zip(&by_shard).filter(|(_, slots)| !slots.is_empty())
        {
            let mut buckets = shard.lock().unwrap_or_else(PoisonError::into_inner);
            insert_in_shard(&mut buckets, slots, layout);
        }
    }
}

fn insert_in_shard(buckets: &mut [Bucket], slots: &[u64], layout: Layout) {
    let home = |slot| layout.home(slot) & (layout.shard_length - 1);
    for &slot in slots.iter().take(LOOKAHEAD) {
        prefetch(&buckets[home(slot)]);
    }
    for (position, &slot) in slots.iter().enumerate() {
        if let Some(&ahead) = slots.get(position + LOOKAHEAD) {
            prefetch(&buckets[home(ahead)]);
        }
        // A lone shard has room for every entry. One of several has twice its expected share of
        // at least 2^15, which chance cannot fill.
        if let Some(probe) = layout.probes(home(slot)).find(|&probe| !buckets[probe].is_full()) {
            let bucket = &mut buckets[probe];
            let free = equal_mask(&bucket.high, 0).trailing_zeros() as usize;
            (bucket.high[free], bucket.low[free]) = ((slot >> 32) as u32, slot as u32);
        }
    }
}
