//! What is suspect in outside guards' replies, over a whole command.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::text::shorten;

/// A guard may make up a new key for each reply.
const MOST_WARNINGS: usize = 20;
const LONGEST_WARNING: usize = 300;

#[derive(Default)]
pub(crate) struct GuardWarnings(Mutex<BTreeSet<String>>);

impl GuardWarnings {
    pub(super) fn add(&self, guard: &str, warning: &str) {
        let mut warnings = self.lock();
        warnings.insert(format!("the guard `{guard}`: {}", shorten(warning, LONGEST_WARNING)));
        if warnings.len() > MOST_WARNINGS {
            warnings.pop_last();
        }
    }

    /// Each of them once.
    pub fn all(&self) -> Vec<String> {
        self.lock().iter().cloned().collect()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
