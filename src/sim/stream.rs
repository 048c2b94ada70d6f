//! Seeded random streams.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

/// Random choices for one purpose.
///
/// Only ChaCha's raw output is stable across `rand` versions, so ranges and shuffles are derived
/// here: they reach snapshots.
#[derive(Debug, Clone)]
pub(crate) struct Stream(ChaCha8Rng);

impl Stream {
    /// Streams with different purposes are independent, so a new use never shifts an old one.
    pub fn new(seed: u64, purpose: &[&str]) -> Self {
        let seed = seed.to_string();
        let parts = std::iter::once(seed.as_str()).chain(purpose.iter().copied());
        Self(ChaCha8Rng::from_seed(digest(parts)))
    }

    /// A number in `0..bound`, or 0 when `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.0.next_u64() >> 11) as f64) < probability * (1u64 << 53) as f64
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// A short, stable hash that identifies a configuration.
pub(crate) fn fingerprint<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    hex::encode(&digest(parts)[..8])
}

fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> [u8; 32] {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draws(seed: u64, purpose: &[&str]) -> Vec<usize> {
        let mut stream = Stream::new(seed, purpose);
        (0..4).map(|_| stream.below(1000)).collect()
    }

    #[test]
    fn values_are_pinned() {
        assert_eq!(draws(0, &["pin"]), [119, 989, 15, 86]);
    }

    #[test]
    fn seed_and_purpose_both_matter() {
        assert_ne!(draws(0, &["a"]), draws(1, &["a"]));
        assert_ne!(draws(0, &["ab", "c"]), draws(0, &["a", "bc"]));
    }

    #[test]
    fn certain_and_impossible_chances_hold() {
        let mut stream = Stream::new(0, &[]);
        assert!((0..1000).all(|_| stream.chance(1.0) && !stream.chance(0.0)));
    }
}
