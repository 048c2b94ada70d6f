//! Remembers texts that held no secret or no plant, so that they are not scanned again.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

/// In bytes, roughly. The cache is emptied when it grows past this.
const LARGEST: usize = 8 << 20;

/// A key is the whole text, never a hash of it. The default cache is off, and remembers nothing.
#[derive(Debug, Default)]
pub(crate) struct NegativeCache(Option<Mutex<Scanned>>);

#[derive(Debug, Default)]
struct Scanned {
    /// How many layers of encoding were searched beneath each text.
    depths: FxHashMap<Box<str>, u8>,
    bytes: usize,
}

impl NegativeCache {
    pub fn enabled() -> Self {
        Self(Some(Mutex::default()))
    }

    /// What `scan` finds, unless it has already found nothing in this text, at least as deep.
    pub(super) fn finds(&self, text: &str, depth: u8, scan: impl FnOnce() -> bool) -> bool {
        if self.lock().is_some_and(|it| it.depths.get(text).is_some_and(|&known| known >= depth)) {
            return false;
        }
        let is_found = scan();
        if !is_found && let Some(mut scanned) = self.lock() {
            if scanned.bytes > LARGEST {
                *scanned = Scanned::default();
            }
            scanned.bytes += text.len() + size_of::<(Box<str>, u8)>();
            scanned.depths.insert(text.into(), depth);
        }
        is_found
    }

    fn lock(&self) -> Option<MutexGuard<'_, Scanned>> {
        Some(self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_no_is_remembered_and_only_as_deep_as_it_went() {
        let cache = NegativeCache::enabled();
        assert!(cache.finds("a", 1, || true));
        assert!(!cache.finds("a", 1, || false));
        for depth in [0, 1] {
            assert!(!cache.finds("a", depth, || unreachable!()));
        }
        assert!(cache.finds("a", 2, || true));
        assert!(cache.finds("b", 1, || true));
    }

    #[test]
    fn the_default_always_scans() {
        let cache = NegativeCache::default();
        assert!(!cache.finds("a", 0, || false));
        assert!(cache.finds("a", 0, || true));
    }
}
