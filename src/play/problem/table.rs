//! What a search has proved about positions, shared by its threads.

use std::sync::Mutex;

use crate::limits::{Claim, Limited, Limits, locked};

/// Each part has its own lock and grows by itself, so that a short search touches little memory.
const PARTS: usize = 256;
/// The bits of each of an entry's two bounds. The other 108 hold the position's key.
const BOUND_BITS: u32 = 10;
const BOUND: u64 = (1 << BOUND_BITS) - 1;

/// Play of this length is known to fail from a position, and of that length to succeed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bounds {
    pub fails: u32,
    pub succeeds: u32,
}

impl Bounds {
    pub(super) const UNKNOWN: Bounds = Bounds { fails: 0, succeeds: BOUND as u32 };

    pub(super) fn verdict(self, length: u32) -> Option<bool> {
        (length <= self.fails || length >= self.succeeds).then_some(length >= self.succeeds)
    }
}

/// A key with bounds in its lowest bits. It is all zeros until it is used.
#[derive(Clone, Copy, Default)]
struct TableEntry([u64; 2]);

impl TableEntry {
    fn new([first, second]: [u64; 2], bounds: Bounds) -> TableEntry {
        let bounds = u64::from(bounds.fails) << BOUND_BITS | u64::from(bounds.succeeds);
        TableEntry([first, second << (2 * BOUND_BITS) | bounds])
    }

    fn is_of(self, [first, second]: [u64; 2]) -> bool {
        self.0[0] == first && (self.0[1] ^ second << (2 * BOUND_BITS)) >> (2 * BOUND_BITS) == 0
    }

    fn bounds(self) -> Bounds {
        Bounds {
            fails: (self.0[1] >> BOUND_BITS & BOUND) as u32,
            succeeds: (self.0[1] & BOUND) as u32,
        }
    }

    /// The length of the search that it saves, by which the least is replaced. 0 if it is unused.
    fn worth(self) -> u32 {
        let Bounds { fails, succeeds } = self.bounds();
        fails.max(succeeds % BOUND as u32)
    }
}

/// One line of the processor's cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([TableEntry; 4]);

struct TablePart {
    buckets: Vec<Bucket>,
    /// The entries added since it last grew or failed to.
    added: usize,
    claim: Claim,
}

impl TablePart {
    fn bucket(&mut self, word: u64) -> &mut [TableEntry; 4] {
        let index = word as usize & (self.buckets.len() - 1);
        &mut self.buckets[index].0
    }

    fn add(&mut self, entry: TableEntry) {
        let bucket = self.bucket(entry.0[0]).iter_mut();
        bucket.min_by_key(|old| old.worth()).into_iter().for_each(|old| *old = entry);
    }

    /// A table that may not grow goes on by forgetting, which costs only time.
    fn grow(&mut self, limits: &Limits) {
        let buckets = self.buckets.len() * if self.buckets.len() < 1024 { 4 } else { 2 };
        let bytes = buckets * size_of::<Bucket>();
        self.added = 0;
        // The rest is left for the solutions.
        if bytes * PARTS / 4 > limits.memory_left() || self.claim.try_resize(bytes).is_err() {
            return;
        }
        let old = std::mem::replace(&mut self.buckets, vec![Bucket::default(); buckets]);
        for &entry in old.iter().flat_map(|bucket| &bucket.0).filter(|entry| entry.worth() > 0) {
            self.add(entry);
            self.added += 1;
        }
    }
}

pub(super) struct Table {
    parts: Vec<Mutex<TablePart>>,
    limits: Limits,
}

impl Table {
    pub(super) fn new(limits: &Limits) -> Limited<Table> {
        let part = |_| {
            let claim = limits.claim(size_of::<Bucket>())?;
            Ok(Mutex::new(TablePart { buckets: vec![Bucket::default()], added: 0, claim }))
        };
        Ok(Table { parts: (0..PARTS).map(part).collect::<Limited<_>>()?, limits: limits.clone() })
    }

    fn part(&self, key: [u64; 2]) -> &Mutex<TablePart> {
        &self.parts[(key[1] >> 56) as usize % PARTS]
    }

    pub(super) fn bounds(&self, key: [u64; 2]) -> Bounds {
        let mut part = locked(self.part(key));
        let found = part.bucket(key[0]).iter().find(|entry| entry.is_of(key) && entry.worth() > 0);
        found.map_or(Bounds::UNKNOWN, |entry| entry.bounds())
    }

    /// Records whether play of some length, which is not 0, succeeds from a position.
    pub(super) fn record(&self, key: [u64; 2], length: u32, succeeds: bool) {
        let with = |old: Bounds| match succeeds {
            true => Bounds { succeeds: old.succeeds.min(length), ..old },
            false => Bounds { fails: old.fails.max(length), ..old },
        };
        let mut part = locked(self.part(key));
        if let Some(entry) = part.bucket(key[0]).iter_mut().find(|e| e.is_of(key) && e.worth() > 0)
        {
            *entry = TableEntry::new(key, with(entry.bounds()));
            return;
        }
        part.added += 1;
        if part.added > 2 * part.buckets.len() {
            part.grow(&self.limits);
        }
        part.add(TableEntry::new(key, with(Bounds::UNKNOWN)));
    }
}
