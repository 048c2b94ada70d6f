//! Takes each run to the store, the tally, the snapshots and a stream of JSON lines.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::output::Output;
use crate::input::Error;
use crate::record::Run;
use crate::runner::{Config, Finished, Sink};
use crate::score::Tally;
use crate::snapshot::Snapshots;
use crate::store::{Store, to_json};
use crate::text::printable_json;

pub(super) struct Recorder {
    store: Mutex<Store>,
    pub batch: i64,
    is_resumed: bool,
    keeps_stories: bool,
    totals: Mutex<Totals>,
}

pub(super) struct Totals {
    pub tally: Tally,
    pub snapshots: Option<Snapshots>,
    /// How many of the runs an earlier command had made.
    pub recalled: u64,
    lines: Option<Output>,
}

/// The batch that `--resume` goes on with. With none to go on with, a new one is begun.
pub(super) fn batch_to_resume(store: &Store, config: &Config) -> Result<Option<i64>, Error> {
    let mut latest_differences = None;
    for id in store.batch_ids()?.into_iter().rev() {
        let earlier = store.batch(Some(id))?.config;
        let differences = earlier.differences(config);
        match (differences.is_empty(), earlier.shard == config.shard) {
            (true, true) => return Ok(Some(id)),
            (true, false) => {}
            (false, _) => drop(latest_differences.get_or_insert(differences)),
        }
    }
    latest_differences.map_or(Ok(None), |differences| {
        Err(Error::new(format!("cannot resume: {} changed since the stored run. Run without `--resume` to start afresh", differences.join(" and "))))
    })
}

impl Recorder {
    pub fn new(
        store: Store,
        resumed: Option<i64>,
        config: &Config,
        snapshots: bool,
        lines: Option<Output>,
    ) -> Result<Self, Error> {
        let batch = resumed.map_or_else(|| store.begin(config), Ok)?;
        let totals = Totals {
            tally: Tally::new(config.clone()),
            snapshots: snapshots.then(|| Snapshots::new(config)),
            recalled: 0,
            lines,
        };
        Ok(Self {
            store: Mutex::new(store),
            batch,
            is_resumed: resumed.is_some(),
            keeps_stories: snapshots,
            totals: Mutex::new(totals),
        })
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn totals(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sink for Recorder {
    fn recall(&self, place: u64) -> Result<Option<Run>, Error> {
        if self.is_resumed { self.store().run_at(self.batch, place) } else { Ok(None) }
    }

    fn prepare(&self, runs: &mut [Finished]) {
        for Finished { run, json, .. } in runs {
            *json = (to_json(run), to_json(&run.story));
            // Freed here, by the thread that allocated them.
            run.calls = Vec::new();
            if !self.keeps_stories {
                run.story = Vec::new();
            }
        }
    }

    fn save(&self, runs: &mut [Finished]) -> Result<(), Error> {
        let mut new = runs.iter().filter(|finished| !finished.is_recalled).peekable();
        if new.peek().is_none() {
            return Ok(());
        }
        self.store()
            .save(self.batch, new.map(|Finished { place, json, .. }| (*place, &*json.0, &*json.1)))
    }

    fn emit(&self, runs: Vec<Finished>) -> Result<(), Error> {
        let Totals { tally, snapshots, recalled, lines } = &mut *self.totals();
        let mut text = String::new();
        for Finished { run, json, is_recalled, .. } in &runs {
            tally.add(run);
            *recalled += u64::from(*is_recalled);
            snapshots.iter_mut().for_each(|snapshots| snapshots.add(run));
            if lines.is_some() {
                text.extend([&printable_json(&json.0), "\n"]);
            }
        }
        lines.as_mut().map_or(Ok(()), |lines| lines.write(&text).map_err(Error::midway))
    }
}
