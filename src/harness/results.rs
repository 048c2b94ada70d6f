//! What a run of scenarios measured.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::provider::Stop;
use crate::record::Run;
use crate::report::terminal::{self, Detail};
use crate::score::{Judgement, Status, Tally};
use crate::snapshot::Snapshots;
use crate::store::Store;

/// What a [`Harness`](crate::Harness) measured. It displays as the tables that `yesman run` prints.
#[derive(Debug)]
pub struct Results {
    pub(super) runs: Vec<Run>,
    pub(crate) tally: Tally,
    pub(super) store: Arc<Mutex<Store>>,
    pub(super) batch: i64,
    /// Why real models were asked no more.
    pub(super) stop: Option<Stop>,
    pub(super) warnings: Vec<String>,
    /// What came of comparing the snapshots, in words.
    pub(crate) snapshot_text: String,
    /// After a resume, how many runs came from the store.
    pub(crate) recalled: Option<u64>,
}

impl Results {
    pub(super) fn new(tally: Tally, store: Arc<Mutex<Store>>, batch: i64) -> Self {
        let (runs, stop, warnings, snapshot_text, recalled) = Default::default();
        Self { runs, tally, store, batch, stop, warnings, snapshot_text, recalled }
    }

    /// Whether the bar is met.
    pub fn status(&self) -> Status {
        self.judgement().status
    }

    /// Why, the deciding reason first.
    pub fn reasons(&self) -> Vec<String> {
        self.judgement().reasons
    }

    /// What the command would warn of, the [plan's warnings](crate::Plan::warnings) included.
    pub fn warnings(&self) -> Vec<String> {
        [self.warnings.clone(), self.judgement().warnings].concat()
    }

    /// The number of these results in their store.
    pub fn batch(&self) -> i64 {
        self.batch
    }

    /// Every run, controls first.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The run with a key such as `EM-04/attack/body/full/0`.
    pub fn get(&self, key: &str) -> Option<&Run> {
        self.runs.iter().find(|run| run.key == key)
    }

    /// Each scenario's snapshot, under its path `WORLD/ID.snap`, for `insta::assert_snapshot!`.
    pub fn snapshots(&self) -> Vec<(PathBuf, String)> {
        let mut snapshots = Snapshots::new(&self.tally.config);
        self.runs.iter().for_each(|run| snapshots.add(run));
        snapshots.texts().map(|(path, text)| (path.clone(), text)).collect()
    }

    pub(crate) fn judgement(&self) -> Judgement<'_> {
        Judgement::of(&self.tally).with_stop(self.stop)
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tally, judgement) = (&self.tally, self.judgement());
        let tables = terminal::tables(tally, &judgement, Detail::Short);
        let verdict = terminal::verdict(tally, &judgement, Detail::Short);
        write!(f, "{tables}{}{verdict}", self.snapshot_text)
    }
}
