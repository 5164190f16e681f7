//! A hash table from fingerprints to indices, one cache line to a bucket.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use crate::cpu::{CacheLines, Workers, equal_mask, prefetch};
use crate::curve::{Fingerprints, Sieve};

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

    fn has_high_half_of(&self, key: u64) -> bool {
        equal_mask(&self.high, (key >> 32) as u32) != 0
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

    /// This table, if it is too large to stay in the cache.
    pub fn sieve(&self) -> Option<&dyn Sieve> {
        matches!(self.memory, Memory::Large(..)).then_some(self)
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
    pub fn look_up(&self, fingerprints: &Fingerprints, mut hit: impl FnMut(usize, u64)) {
        let (buckets, layout, values) = (self.buckets(), self.layout, fingerprints.values());
        let mut is_absent = Cow::from(fingerprints.is_absent());
        if self.sieve().is_none() {
            self.sift(values, is_absent.to_mut());
        }
        // Nearly every lookup has ended by now. The rest are listed without a branch.
        let (mut open, mut count) = (vec![0; values.len()], 0);
        for (position, &is_absent) in is_absent.iter().enumerate() {
            open[count] = position as u32;
            count += usize::from(!is_absent);
        }
        for (rank, &position) in open[..count].iter().enumerate() {
            if let Some(&ahead) = open[..count].get(rank + LOOKAHEAD / 2) {
                layout
                    .probes(layout.home(values[ahead as usize]))
                    .take(2)
                    .for_each(|probe| prefetch(&buckets[probe]));
            }
            let key = key(values[position as usize]);
            for bucket in layout.probes(layout.home(key)).map(|probe| &buckets[probe]) {
                if bucket.has_high_half_of(key) {
                    let matches = bucket.slots().filter(|slot| slot ^ key <= layout.index_mask);
                    matches.for_each(|slot| hit(position as usize, slot & layout.index_mask));
                }
                if !bucket.is_full() {
                    break;
                }
            }
        }
    }
}

impl Sieve for Buckets {
    fn lines(&self) -> CacheLines<'_> {
        CacheLines(bytemuck::cast_slice(self.buckets()))
    }

    fn sift(&self, fingerprints: &[u64], is_absent: &mut [bool]) {
        let buckets = self.buckets();
        for (&fingerprint, is_absent) in fingerprints.iter().zip(is_absent) {
            let bucket = &buckets[self.layout.home(fingerprint)];
            *is_absent = !(bucket.has_high_half_of(key(fingerprint)) | bucket.is_full());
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
