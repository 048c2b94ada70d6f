//! Keeps the runs of a plan in memory.

use std::sync::{Mutex, PoisonError};

use crate::input::Error;
use crate::oracle::Run;
use crate::runner::{Finished, Sink};

#[derive(Default)]
pub(super) struct Collector(Mutex<Vec<Run>>);

impl Collector {
    pub fn take(&self) -> Vec<Run> {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Sink for Collector {
    fn emit(&self, runs: Vec<Finished>) -> Result<(), Error> {
        let runs = runs.into_iter().map(|finished| Run { story: Vec::new(), ..finished.run });
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(runs);
        Ok(())
    }
}
