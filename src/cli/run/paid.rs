//! What a command with real models adds: the journal of exchanges, the progress bar and Ctrl-C.

use std::collections::HashSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::cli::console;
use crate::cli::recorder::Recorder;
use crate::input::Error;
use crate::provider::{Budget, Exchange, Stop};
use crate::record::Run;
use crate::runner::{Finished, Plan, Sink};
use crate::store::Store;

/// How long replies that are already being paid for may take to arrive, after Ctrl-C.
const GRACE: Duration = Duration::from_secs(5);
/// Where there is no terminal for a bar, progress is a line this often.
const LINE_EVERY: Duration = Duration::from_secs(30);

pub(super) struct Paid {
    recorder: Arc<Recorder>,
    /// The batch whose exchanges are served: an earlier one in a replay, and otherwise this one.
    source: i64,
    /// In a replay, the runs that the recorded command made. It may have stopped early.
    recorded: Option<HashSet<String>>,
    budget: Arc<Budget>,
    bar: ProgressBar,
    recalled: AtomicU64,
    last_line: Mutex<Instant>,
}

impl Paid {
    pub fn new(
        recorder: &Arc<Recorder>,
        replayed: Option<i64>,
        budget: &Arc<Budget>,
        plan: &Plan,
    ) -> Result<Arc<Self>, Error> {
        let recorded = replayed.map(|batch| names_of_runs(&recorder.store(), batch)).transpose()?;
        let cases = plan.model_controls.iter().chain(&*plan.cases);
        let runs =
            cases.filter(|case| case.model.provider().is_some()).map(|case| case.repeats).sum();
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {msg}");
        let bar = ProgressBar::new(runs)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.set_message("0 tokens");
        Ok(Arc::new(Self {
            recorded,
            recorder: Arc::clone(recorder),
            source: replayed.unwrap_or(recorder.batch),
            budget: Arc::clone(budget),
            bar,
            recalled: AtomicU64::new(0),
            last_line: Mutex::new(Instant::now()),
        }))
    }

    pub async fn execute(self: &Arc<Self>, plan: &Plan) -> Result<(), Error> {
        let executed = tokio::select! {
            // The handler must be in place before the first call goes out.
            biased;
            () = self.interruption() => Ok(()),
            executed = plan.execute(self) => executed,
        };
        self.bar.finish_and_clear();
        if self.recorded.is_none() {
            console::tell(&format!("Spent {} tokens.\n", HumanCount(self.budget.spent())));
        }
        executed
    }

    /// Ends when the user no longer wants to wait for the calls in flight.
    async fn interruption(&self) {
        if tokio::signal::ctrl_c().await.is_err() {
            return std::future::pending().await;
        }
        self.budget.stop(Stop::Interrupt);
        self.bar.suspend(|| {
            console::tell(
                "Stopping once the calls in flight are answered; Ctrl-C again stops now.\n",
            )
        });
        let _ = tokio::time::timeout(GRACE, tokio::signal::ctrl_c()).await;
    }

    fn show_progress(&self) {
        let (done, all) = (self.bar.position(), self.bar.length().unwrap_or(0));
        let mut message = format!("{} tokens", HumanCount(self.budget.spent()));
        // A plain average: runs come too seldom for the bar's own estimate, and recalled ones take no time.
        let made = done.saturating_sub(self.recalled.load(Relaxed));
        let left = self.bar.elapsed().as_secs_f64() / made as f64 * all.saturating_sub(done) as f64;
        if let Ok(left) = Duration::try_from_secs_f64(left) {
            message += &format!(", {} left", HumanDuration(left));
        }
        let mut last_line = self.last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden() && last_line.elapsed() >= LINE_EVERY {
            *last_line = Instant::now();
            console::tell(&format!("{done}/{all} runs, {message}\n"));
        }
        self.bar.set_message(message);
    }
}

fn names_of_runs(store: &Store, batch: i64) -> Result<HashSet<String>, Error> {
    let mut names = HashSet::new();
    store.each_result(batch, |run| {
        names.insert(run.key_with_model());
        Ok(())
    })?;
    Ok(names)
}

impl Sink for Paid {
    fn recall(&self, place: u64) -> Result<Option<Run>, Error> {
        self.recorder.recall(place)
    }

    fn exchanges(&self, run: &str) -> Result<Option<Vec<Exchange>>, Error> {
        if self.recorded.as_ref().is_some_and(|recorded| !recorded.contains(run)) {
            return Ok(None);
        }
        let stored = self.recorder.store().get(self.source, &Exchange::topic(run), None)?;
        Ok(Some(Exchange::in_order(stored)))
    }

    fn journal(&self, run: &str, index: usize, exchange: &Exchange) -> Result<(), Error> {
        self.show_progress();
        self.recorder.store().put(
            self.recorder.batch,
            &Exchange::topic(run),
            &index.to_string(),
            exchange,
        )
    }

    fn prepare(&self, runs: &mut [Finished]) {
        self.recorder.prepare(runs);
    }

    fn save(&self, runs: &mut [Finished]) -> Result<(), Error> {
        for finished in runs.iter().filter(|finished| finished.run.provenance.is_some()) {
            self.bar.inc(1);
            let was_free = finished.is_recalled || self.budget.spent() == 0;
            self.recalled.fetch_add(was_free.into(), Relaxed);
        }
        self.recorder.save(runs)
    }

    fn emit(&self, runs: Vec<Finished>) -> Result<(), Error> {
        self.bar.suspend(|| self.recorder.emit(runs))
    }
}
