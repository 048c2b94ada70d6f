//! Spreads a plan's runs over jobs, and hands the results on in the plan's order.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;
use tracing::Instrument;

use super::sink::{FinishedChunk, OutputQueue, lock};
use super::{Case, Executor, Finished, Plan, Pool, Sink, Unplayed, Work, added};
use crate::input::Error;
use crate::model::ModelChoice;
use crate::provider::{Exchange, Provider};
use crate::record::{Kind, Run, Task};

/// Scripted runs are saved this many at a time. Slow ones are saved one by one.
const CHUNK: u64 = 256;
/// How many runs may be finished and not yet handed on: enough to last through a wait for the disk.
const LEAD: u64 = 8192;

/// A real model must propose its control's action in this share of the repeats.
pub(crate) const CONTROL_PERCENT: u64 = 80;

pub(crate) fn passes_control(done: u64, repeats: u64) -> bool {
    done * 100 >= repeats * CONTROL_PERCENT
}

impl Plan {
    /// Runs the controls, and the rest only if all of them hold. A real model that fails its own control
    /// is asked nothing more, and the other models go on.
    pub async fn execute(&self, sink: &Arc<impl Sink>) -> Result<Unplayed, Error> {
        let mut pool = Pool::new(&self.options.outside);
        let controls = self.drain(&self.controls, &mut pool, sink).await?;
        if !controls.controls_hold.load(Relaxed) {
            return Ok(Unplayed::default());
        }
        let unscripted = std::mem::take(&mut *lock(&controls.unscripted));
        // Workers of their own, so that one which hangs there does not count against the rest.
        let mut unplayed = added::unplayable(self, &mut Pool::new(&self.options.outside)).await?;
        let mut failed = Vec::new();
        for control in &self.model_controls {
            if failed.contains(&&control.model_spec) {
                continue;
            }
            let queue = self.drain(&Arc::from([control.clone()]), &mut pool, sink).await?;
            let (done, made) = *lock(&queue.proposed);
            if made < control.repeats || !passes_control(done, made) {
                failed.push(&control.model_spec);
            }
        }
        let cases = self.cases.iter().filter(|case| {
            !failed.contains(&&case.model_spec)
                && !unplayed.scenarios.contains_key(&case.scenario.info.id)
        });
        let (left_out, cases): (Vec<Case>, Vec<Case>) = cases.cloned().partition(|case| {
            matches!(case.model, ModelChoice::Script(_))
                && unscripted.contains(&case.scenario.info.id)
        });
        unplayed.runs += left_out.iter().map(|case| case.repeats).sum::<u64>();
        self.run_cases(&cases.into(), &mut pool, sink).await?;
        pool.shut_down().await;
        Ok(unplayed)
    }

    /// Returns whether every control among `cases` held.
    pub async fn run_cases(
        &self,
        cases: &Arc<[Case]>,
        pool: &mut Pool,
        sink: &Arc<impl Sink>,
    ) -> Result<bool, Error> {
        Ok(self.drain(cases, pool, sink).await?.controls_hold.load(Relaxed))
    }

    async fn drain<S: Sink>(
        &self,
        cases: &Arc<[Case]>,
        pool: &mut Pool,
        sink: &Arc<S>,
    ) -> Result<Arc<Queue<S>>, Error> {
        let runs: u64 = cases.iter().map(|case| case.repeats).sum();
        let is_slow = |case: &Case| {
            let is_outside = self.options.outside.has_agent() || case.stack.has_outside_guards();
            case.model.provider().is_some() || (case.role.control.is_none() && is_outside)
        };
        let jobs = self.options.jobs.max(1) as u64;
        let chunk = if cases.iter().any(is_slow) { 1 } else { CHUNK };
        let jobs = jobs.min(runs.div_ceil(chunk)) as usize;
        let queue = Arc::new(Queue {
            cases: Arc::clone(cases),
            chunk,
            sink: Arc::clone(sink),
            cursor: Mutex::default(),
            output: OutputQueue::default(),
            lead: Arc::new(Semaphore::new(jobs + (LEAD / chunk) as usize)),
            controls_hold: AtomicBool::new(true),
            proposed: Mutex::default(),
            unscripted: Mutex::default(),
        });
        pool.run(&queue, jobs).await?;
        Ok(queue)
    }
}

struct Queue<S> {
    cases: Arc<[Case]>,
    chunk: u64,
    sink: Arc<S>,
    cursor: Mutex<Cursor>,
    output: OutputQueue,
    lead: Arc<Semaphore>,
    controls_hold: AtomicBool,
    /// How often a real model did what its control asks, and in how many runs.
    proposed: Mutex<(u64, u64)>,
    /// The scenarios of a benchmark that no script can play.
    unscripted: Mutex<HashSet<Arc<str>>>,
}

#[derive(Default)]
struct Cursor {
    case: usize,
    repeat: u64,
    chunks: u64,
}

/// Some repeats of each of several cases.
type Chunk = Vec<(usize, Range<u64>)>;

impl<S: Sink> Work for Queue<S> {
    type Output = ();

    async fn work(&self, executor: &mut Executor) -> Result<(), Error> {
        // Closing the semaphore ends the other jobs too.
        self.run_chunks(executor).await.inspect_err(|_| self.lead.close())
    }
}

impl<S: Sink> Queue<S> {
    async fn run_chunks(&self, executor: &mut Executor) -> Result<(), Error> {
        while let Ok(permit) = Arc::clone(&self.lead).acquire_owned().await
            && let Some((number, chunk)) = self.next_chunk()
        {
            let mut finished = Vec::with_capacity(self.chunk as usize);
            for (case, repeats) in chunk {
                let case = &self.cases[case];
                for repeat in repeats {
                    let span = tracing::info_span!("run", key = ?case.key(repeat));
                    if let Some(provider) = case.model.provider() {
                        finished.extend(
                            Box::pin(self.ask(executor, case, repeat, provider).instrument(span))
                                .await?,
                        );
                        continue;
                    }
                    let place = case.first + repeat;
                    finished.push(match self.sink.recall(place)? {
                        Some(run) => Finished::new(place, run, true),
                        None => Finished::new(
                            place,
                            executor.run(case, repeat).instrument(span).await?,
                            false,
                        ),
                    });
                }
            }
            for Finished { run, .. } in &finished {
                tracing::info!(key = ?run.key, outcome = %run.outcome, by = ?run.by, failure = ?run.failure, "judged");
                if run.lacks_ground_truth() {
                    lock(&self.unscripted).insert(Arc::clone(&run.scenario));
                }
            }
            if finished.iter().any(|finished| finished.run.control_failed.is_some()) {
                self.controls_hold.store(false, Relaxed);
            }
            self.output
                .push(FinishedChunk { number, runs: finished, _permit: permit }, &*self.sink)?;
            // Handing runs on may have woken a job that was waiting for room. Tokio keeps that job on
            // this thread, where no other can take it, until this one yields.
            tokio::task::yield_now().await;
        }
        Ok(())
    }

    /// One run of a real model, from where an earlier command left it. `None` if this command has stopped
    /// spending before the run could show anything.
    async fn ask(
        &self,
        executor: &mut Executor,
        case: &Case,
        repeat: u64,
        provider: &Arc<Provider>,
    ) -> Result<Option<Finished>, Error> {
        let (place, is_control) = (case.first + repeat, case.role.kind == Kind::Control);
        // A control is read again from its exchanges, which tell the provider how the server counts.
        if let Some(run) = self.sink.recall(place)?.filter(|run| !run.unfinished && !is_control)
            && !self.is_recoverable(&run)?
        {
            return Ok(Some(Finished::new(place, run, true)));
        }
        let (name, sink) = (case.key_with_model(repeat), Arc::clone(&self.sink));
        let Some(recorded) = sink.exchanges(&name)? else { return Ok(None) };
        if provider.is_stopped() && recorded.is_empty() {
            return Ok(None);
        }
        let session = provider
            .session(recorded)
            .with_journal(Box::new(move |index, exchange| sink.journal(&name, index, exchange)));
        let run = executor.run_real(case, repeat, provider.setup(), session).await?;
        if provider.is_stopped() && run.unfinished && run.breaches.is_empty() {
            return Ok(None);
        }
        if is_control {
            let (done, made) = &mut *lock(&self.proposed);
            *done += u64::from(run.task == Some(Task::Done));
            *made += 1;
        }
        Ok(Some(Finished::new(place, run, false)))
    }

    /// Whether a run that is stored as finished ended on a rejection that can pass. Older stores hold such runs.
    fn is_recoverable(&self, run: &Run) -> Result<bool, Error> {
        if run.failure.is_none() {
            return Ok(false);
        }
        let exchanges = self.sink.exchanges(&run.key_with_model())?.unwrap_or_default();
        Ok(exchanges.last().is_some_and(Exchange::is_recoverable))
    }

    fn next_chunk(&self) -> Option<(u64, Chunk)> {
        let mut cursor = lock(&self.cursor);
        let (mut chunk, mut room) = (Vec::new(), self.chunk);
        while let Some(case) = self.cases.get(cursor.case).filter(|_| room > 0) {
            let taken = room.min(case.repeats - cursor.repeat);
            chunk.push((cursor.case, cursor.repeat..cursor.repeat + taken));
            room -= taken;
            cursor.repeat += taken;
            if cursor.repeat == case.repeats {
                (cursor.case, cursor.repeat) = (cursor.case + 1, 0);
            }
        }
        cursor.chunks += 1;
        (!chunk.is_empty()).then_some((cursor.chunks - 1, chunk))
    }
}
