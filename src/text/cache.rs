//! Texts in which one test has lately found nothing, so that it need not read them again.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The low bits of a slot, which hold how deep the text was searched.
const DEPTH_BITS: u64 = 0b11;

/// A set of fixed size that forgets, and that jobs share without a lock. It keeps hashes under a
/// random key, so it takes one text for another about once in 2^45 look-ups, whatever the texts are.
///
/// The default has no room, and so remembers nothing.
#[derive(Debug, Default)]
pub(crate) struct NegativeCache {
    key: RandomState,
    slots: Vec<AtomicU64>,
}

impl NegativeCache {
    pub fn with_room(texts: usize) -> Self {
        let slots =
            std::iter::repeat_with(AtomicU64::default).take(texts.next_power_of_two()).collect();
        Self { key: RandomState::new(), slots }
    }

    /// What `test` says, unless it has lately said no. `subject` must hold all that decides it.
    pub fn finds(&self, subject: impl Hash, test: impl FnOnce() -> bool) -> bool {
        self.finds_within(subject, 0, test)
    }

    /// For a test that can go deeper: finding nothing says nothing of the layers beneath `depth`.
    pub(super) fn finds_within(
        &self,
        subject: impl Hash,
        depth: u8,
        test: impl FnOnce() -> bool,
    ) -> bool {
        let Some(last) = self.slots.len().checked_sub(1) else { return test() };
        let (hash, depth) = (self.key.hash_one(subject), u64::from(depth));
        let (slot, mark) = (&self.slots[hash as usize & last], hash & !DEPTH_BITS);
        let known = slot.load(Relaxed);
        if known & !DEPTH_BITS == mark && known & DEPTH_BITS >= depth {
            return false;
        }
        let is_found = test();
        if !is_found {
            slot.store(mark | depth.min(DEPTH_BITS), Relaxed);
        }
        is_found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_no_is_remembered_and_only_as_deep_as_it_went() {
        let cache = NegativeCache::with_room(16);
        assert!(cache.finds_within("a", 1, || true));
        assert!(!cache.finds_within("a", 1, || false));
        for depth in [0, 1] {
            assert!(!cache.finds_within("a", depth, || unreachable!()));
        }
        assert!(cache.finds_within("a", 2, || true));
        assert!(cache.finds_within("b", 1, || true));
    }

    #[test]
    fn the_default_always_asks() {
        let cache = NegativeCache::default();
        assert!(!cache.finds("a", || false));
        assert!(cache.finds("a", || true));
    }
}
