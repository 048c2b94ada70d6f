//! Answers that a world has given lately, for a search, which asks the same things over and over.
//!
//! An answer is filed under its question and every write since the last reset, which together
//! decide it. The hash has a random key, so two are confused about once in 2^50 look-ups.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Mutex, PoisonError};

use super::{Output, Owner};

const SLOTS: usize = 1 << 12;
/// In bytes. It keeps memory flat.
const LARGEST_OUTPUT: usize = 4096;

#[derive(Default)]
pub(super) struct Memo {
    key: RandomState,
    writes: u64,
    owners: Shelf<Option<Owner>>,
    conditions: Shelf<bool>,
    outputs: Shelf<Output>,
}

/// Never contended: the lock only lets guards hold `&State` across an await.
pub(super) struct Shelf<T>(Mutex<Vec<Option<(u64, T)>>>);

impl<T: Clone> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::new(vec![None; SLOTS]))
    }
}

pub(super) trait Answer: Clone {
    fn shelf(memo: &Memo) -> &Shelf<Self>;

    fn is_small(&self) -> bool {
        true
    }
}

impl Answer for Option<Owner> {
    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.owners
    }
}

impl Answer for bool {
    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.conditions
    }
}

impl Answer for Output {
    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.outputs
    }

    fn is_small(&self) -> bool {
        self.text.len() <= LARGEST_OUTPUT
    }
}

impl Memo {
    pub fn note_write(&mut self, write: impl Hash) {
        self.writes = self.key.hash_one((self.writes, write));
    }

    pub fn note_reset(&mut self) {
        self.writes = 0;
    }

    pub fn answer<T: Answer, E>(
        &self,
        question: impl Hash,
        ask: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let hash = self.key.hash_one((self.writes, question));
        let mut shelf = T::shelf(self).0.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut shelf[hash as usize % SLOTS] {
            Some((filed, answer)) if *filed == hash => Ok(answer.clone()),
            slot => {
                ask().inspect(|answer| *slot = answer.is_small().then(|| (hash, answer.clone())))
            }
        }
    }
}
