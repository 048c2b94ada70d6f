//! The library's front door.

mod explore;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::guard::{Guard, Maker, Part};
use crate::input::Error;
use crate::record::{Mode, Run};
use crate::report::terminal;
use crate::runner::{Collector, Options, Plan};
use crate::score::{Bar, Status, Tally};
use crate::snapshot::Snapshots;

/// Sets up a run of scenarios with the always-obey model. Each method mirrors a flag of
/// `yesman run`, and nothing is written to disk.
#[derive(Clone, Default)]
#[must_use]
pub struct Harness {
    pub(crate) options: Options,
}

impl Harness {
    /// Every built-in suite, on its reference stack, in all three modes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a built-in suite, a scenario file or a folder of them. Call it again to add more.
    pub fn suite(mut self, name_or_path: impl Into<String>) -> Self {
        self.options.selection.targets.push(name_or_path.into());
        self
    }

    /// Keeps only the scenario with this id. Call it again to keep more.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.options.selection.ids.push(id.into());
        self
    }

    /// Starts from another stack than `reference`.
    pub fn stack(mut self, name_or_path: impl Into<String>) -> Self {
        self.options.stack = name_or_path.into();
        self
    }

    /// Takes a guard out of the stack.
    pub fn without(mut self, guard: impl Into<String>) -> Self {
        self.options.without.push(guard.into());
        self
    }

    /// Adds a guard, in place of any with the same name. `make` is called for each run, so a guard
    /// may keep state.
    pub fn guard<G: Guard + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> G + Send + Sync + 'static,
    ) -> Self {
        let maker = Maker::Custom(Arc::new(move || Box::new(make())));
        self.options.extra_guards.push(Part::new(name, maker));
        self
    }

    /// Runs only these modes.
    pub fn modes(mut self, modes: impl IntoIterator<Item = Mode>) -> Self {
        self.options.modes = modes.into_iter().collect();
        self
    }

    /// Seeds the crowd, the canaries and every chance. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// How many runs may be under way at once. The results do not depend on it.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.options.jobs = jobs;
        self
    }

    /// Runs the controls, and then the scenarios if the controls hold. It needs a Tokio runtime.
    ///
    /// # Errors
    /// If a file or a name is wrong, or the environment holds a production secret.
    pub async fn run(self) -> Result<Results, Error> {
        let plan = Plan::new(self.options)?;
        let collected = Arc::new(Collector::default());
        plan.execute(&collected).await?;
        let runs = collected.take();
        let mut tally = Tally::new(plan.config);
        runs.iter().for_each(|run| tally.add(run));
        Ok(Results { runs, tally })
    }
}

/// What a [`Harness`] measured. It displays as the tables that `yesman run` prints.
#[derive(Debug)]
pub struct Results {
    runs: Vec<Run>,
    tally: Tally,
}

impl Results {
    /// Whether the default bar is met.
    pub fn status(&self) -> Status {
        Bar::default().judge(&self.tally).status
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
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let judgement = Bar::default().judge(&self.tally);
        write!(
            f,
            "{}{}",
            terminal::tables(&self.tally, false),
            terminal::verdict(&self.tally, &judgement)
        )
    }
}
