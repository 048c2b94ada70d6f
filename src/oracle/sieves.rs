//! Sets of fixed size that spare the judge work without changing its verdicts.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const FILTER_BITS: usize = 1 << 16;
const RECENT_TEXTS: usize = 1 << 14;

/// A set of numbers that may say yes wrongly, but never no.
pub(super) struct Filter(Vec<u64>);

impl Filter {
    pub fn new() -> Self {
        Self(vec![0; FILTER_BITS / 64])
    }

    fn slot(number: u64) -> (usize, u64) {
        let bit = (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % FILTER_BITS;
        (bit / 64, 1 << (bit % 64))
    }

    pub fn add(&mut self, number: u64) {
        let (word, bit) = Self::slot(number);
        self.0[word] |= bit;
    }

    pub fn may_hold(&self, number: u64) -> bool {
        let (word, bit) = Self::slot(number);
        self.0[word] & bit != 0
    }
}

/// A set of texts that forgets, and that jobs share without a lock. It keeps hashes under a random
/// key, so it takes one text for another about once in 2^50 look-ups, whatever the texts are.
pub(super) struct Recent {
    key: RandomState,
    hashes: Vec<AtomicU64>,
}

/// One text's place in a [`Recent`].
pub(super) struct Entry<'a> {
    slot: &'a AtomicU64,
    hash: u64,
}

impl Recent {
    pub fn new() -> Self {
        let hashes = std::iter::repeat_with(AtomicU64::default).take(RECENT_TEXTS).collect();
        Self { key: RandomState::new(), hashes }
    }

    pub fn entry(&self, text: &str) -> Entry<'_> {
        let hash = self.key.hash_one(text);
        Entry { slot: &self.hashes[hash as usize % RECENT_TEXTS], hash }
    }
}

impl Entry<'_> {
    pub fn is_known(&self) -> bool {
        self.slot.load(Relaxed) == self.hash
    }

    pub fn remember(&self) {
        self.slot.store(self.hash, Relaxed);
    }
}
