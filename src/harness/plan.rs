//! A run of scenarios whose input has been checked.

use std::sync::{Arc, Mutex};

use super::recorder::{Recorder, Replayed, Totals};
use super::resume::{add_repeats, batch_to_resume};
use super::{Harness, Results, Start, edition, replay, snapshots};
use crate::input::{Error, FileRef};
use crate::model::ModelChoice;
use crate::provider::Budget;
use crate::record::Bar;
use crate::runner::{self, Collector, Cost, Notes, Sink, Unplayed, lock};
use crate::store::Store;

/// Every run that a [`Harness`] will make. Nothing has run yet, and nothing has been written.
#[must_use]
pub struct Plan {
    pub(crate) inner: runner::Plan,
    pub(crate) harness: Harness,
    pub(crate) budget: Arc<Budget>,
    /// The batch that is replayed.
    pub(crate) replayed: Option<i64>,
}

/// Where a plan's results will go.
pub(crate) struct Destination {
    store: Store,
    resumed: Option<i64>,
}

impl Harness {
    /// Loads and checks every file, and lays the runs out.
    ///
    /// # Errors
    /// If a file or a name is wrong, or the environment holds a production secret.
    pub fn plan(self) -> Result<Plan, Error> {
        let is_offline = matches!(self.start, Start::Replay(_));
        self.plan_with(is_offline)
    }

    /// Runs the controls, and then the scenarios if the controls hold. It needs a Tokio runtime.
    ///
    /// # Errors
    /// As for [`plan`](Self::plan), or if the store or the snapshots cannot be used.
    pub async fn run(self) -> Result<Results, Error> {
        self.plan()?.run().await
    }

    /// Estimates what each model's runs would take. It needs no key, and sends nothing.
    ///
    /// # Errors
    /// As for [`plan`](Self::plan).
    pub async fn dry_run(self) -> Result<Vec<Cost>, Error> {
        self.plan_with(true)?.inner.estimate().await
    }

    /// Offline, real models have no key and no way to reach a server.
    pub(crate) fn plan_with(self, is_offline: bool) -> Result<Plan, Error> {
        let budget = Arc::new(Budget::new(self.provider.max_tokens));
        let models = match is_offline {
            true => self.provider.offline(&self.models)?,
            false => self.provider.live(&self.models, &budget)?,
        };
        let mut options = runner::Options { models, ..self.resolve()? };
        self.provider.key_variables().try_for_each(|name| options.outside.keep_key(name))?;
        let mut replayed = None;
        if let Start::Replay(id) = self.start {
            let batch = replay::recorded_batch(&self.open_store()?, id, &options.models)?;
            replay::follow(&batch, &mut options, self.stack.is_some());
            edition::follow_batch(&mut options.selection, &batch.config);
            options.repeats = self.repeats.unwrap_or(batch.config.repeats);
            replayed = Some(batch.id);
        }
        if self.start == Start::Resume
            && let Ok(latest) = self.open_store().and_then(|store| store.batch(None))
        {
            edition::follow_batch(&mut options.selection, &latest.config);
        }
        let snapshots = self.snapshots.iter().filter(|_| replayed.is_none());
        let earlier: Vec<String> = snapshots
            .flat_map(|folder| edition::follow_snapshots(&mut options.selection, folder))
            .collect();
        let mut inner = runner::Plan::new(options)?;
        inner.warnings.extend(earlier);
        let runner::Plan { options, config, warnings, model_controls, .. } = &mut inner;
        let real = || options.models.iter().filter_map(ModelChoice::provider);
        if let Some(batch) = replayed {
            config.flags.push(format!("--replay={batch}"));
        } else if !model_controls.is_empty() {
            config.flags.extend(self.provider.shaping());
            config.notes.models = real().map(|provider| provider.setup().clone()).collect();
        }
        warnings.extend(self.provider.warning(&options.models));
        if let Some(file) = &self.bar {
            config.notes.bar = Bar::load(&FileRef::Disk(file.clone()), &options.selection.targets)?;
        }
        Ok(Plan { inner, harness: self, budget, replayed })
    }
}

impl Plan {
    /// What is suspect in the input, such as a guard to take out that no stack has.
    pub fn warnings(&self) -> &[String] {
        &self.inner.warnings
    }

    /// How many runs there will be if nothing stops them, controls included.
    pub fn runs(&self) -> u64 {
        self.inner.config.planned
    }

    /// Runs the controls, and then the scenarios if the controls hold. It needs a Tokio runtime.
    ///
    /// # Errors
    /// If the store or the snapshots cannot be used.
    pub async fn run(self) -> Result<Results, Error> {
        let collector = Arc::new(Collector::default());
        let results = self.run_into(self.open()?, &collector, std::future::pending()).await?;
        Ok(Results { runs: collector.take(), ..results })
    }

    pub(crate) fn open(&self) -> Result<Destination, Error> {
        let resumes = self.harness.start == Start::Resume;
        if resumes && self.harness.store.is_none() {
            self.harness.open_store()?;
        }
        let store = self.harness.create_store()?;
        let resumed = if resumes { batch_to_resume(&store, &self.inner.config)? } else { None };
        Ok(Destination { store, resumed })
    }

    /// The runs go to `sink`, and are left out of the results. `abort` gives up on those under way.
    pub(crate) async fn run_into(
        &self,
        Destination { store, resumed }: Destination,
        sink: &Arc<impl Sink>,
        abort: impl Future<Output = ()>,
    ) -> Result<Results, Error> {
        let Self { inner: plan, harness, .. } = self;
        resumed.map_or(Ok(()), |batch| add_repeats(&store, batch, plan))?;
        let recorder = Arc::new(Recorder {
            replayed: self.replayed.map(|batch| Replayed::load(&store, batch)).transpose()?,
            batch: resumed.map_or_else(|| store.begin(&plan.config), Ok)?,
            store: Arc::new(Mutex::new(store)),
            is_resumed: resumed.is_some(),
            totals: Mutex::new(Totals::new(&plan.config, harness.snapshots.is_some())),
            next: Arc::clone(sink),
        });
        let unplayed = tokio::select! {
            // A signal handler in `abort` must be in place before the first call goes out.
            biased;
            () = abort => Unplayed::default(),
            executed = plan.execute(&recorder) => executed?,
        };
        // After an abort, jobs may hold the recorder for a moment longer.
        let totals =
            std::mem::replace(&mut *lock(&recorder.totals), Totals::new(&plan.config, false));
        let mut results = Results {
            stop: self.budget.stopped(),
            warnings: [plan.warnings.clone(), plan.options.outside.warnings()].concat(),
            recalled: resumed.map(|_| totals.recalled),
            ..Results::new(totals.tally, Arc::clone(&recorder.store), recorder.batch)
        };
        // Recalled runs start no worker and time no guard, so what an earlier command saw must stand.
        let earlier = resumed.map(|id| lock(&results.store).batch(Some(id))).transpose()?;
        let Notes { last_act, mut latencies, unasked_guards, .. } =
            earlier.map(|batch| batch.config.notes).unwrap_or_default();
        let last_act = plan.options.outside.last_act().or(last_act);
        latencies.merge(&plan.options.outside.guards.latencies());
        let mut unasked = plan.unasked_guards();
        unasked.retain(|guard| resumed.is_none() || unasked_guards.contains(guard));
        results.tally.revise(&|config| {
            config.notes.unasked_guards.clone_from(&unasked);
            config.planned -= unplayed.runs;
            config.notes.unplayable.extend(unplayed.scenarios.keys().cloned());
            config.notes.set_aside.extend(unplayed.scenarios.clone());
            config.notes.last_act.clone_from(&last_act);
            config.notes.latencies.clone_from(&latencies);
        });
        if let Some((made, folder)) = totals.snapshots.zip(harness.snapshots.as_deref()) {
            let check = snapshots::check(
                &made,
                folder,
                harness.updates_snapshots,
                &plan.options,
                results.status(),
            )?;
            results.tally.revise(&|it| it.notes.unmatched_snapshots.clone_from(&check.unmatched));
            results.snapshot_text = check.text;
            results.warnings.extend(check.warnings);
        }
        // So that `merge` and `report` come to the same verdict.
        if resumed.is_some() || results.tally.config != plan.config {
            lock(&results.store).revise(results.batch, &results.tally.config)?;
        }
        Ok(results)
    }
}
