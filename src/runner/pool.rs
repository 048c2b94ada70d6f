//! Spreads a plan's runs over jobs, and hands the results on in the plan's order.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::sink::{Outbox, Parcel, lock};
use super::{Case, Executor, Finished, Plan, Sink};
use crate::input::Error;
use crate::provider::Provider;
use crate::record::{Kind, Task};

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
    pub async fn execute(&self, sink: &Arc<impl Sink>) -> Result<(), Error> {
        let mut executors = Vec::new();
        if !self.run_cases(&self.controls, &mut executors, sink).await? {
            return Ok(());
        }
        let mut failed = Vec::new();
        for control in &self.model_controls {
            if failed.contains(&&control.model_spec) {
                continue;
            }
            let pool = self.drain(&Arc::from([control.clone()]), &mut executors, sink).await?;
            let (done, made) = *lock(&pool.proposed);
            if made < control.repeats || !passes_control(done, made) {
                failed.push(&control.model_spec);
            }
        }
        let cases = self.cases.iter().filter(|case| !failed.contains(&&case.model_spec));
        self.run_cases(&cases.cloned().collect(), &mut executors, sink).await?;
        executors.into_iter().map(Executor::shut_down).collect::<JoinSet<()>>().join_all().await;
        Ok(())
    }

    /// Returns whether every control among `cases` held. `executors` carry over from call to call.
    pub async fn run_cases(
        &self,
        cases: &Arc<[Case]>,
        executors: &mut Vec<Executor>,
        sink: &Arc<impl Sink>,
    ) -> Result<bool, Error> {
        Ok(self.drain(cases, executors, sink).await?.controls_hold.load(Relaxed))
    }

    async fn drain<S: Sink>(
        &self,
        cases: &Arc<[Case]>,
        executors: &mut Vec<Executor>,
        sink: &Arc<S>,
    ) -> Result<Arc<Pool<S>>, Error> {
        let runs: u64 = cases.iter().map(|case| case.repeats).sum();
        let is_slow = |case: &Case| {
            let is_outside = self.options.outside.has_agent() || case.stack.has_commands();
            case.model.provider().is_some() || (case.role.control.is_none() && is_outside)
        };
        let jobs = self.options.jobs.max(1) as u64;
        let chunk = if cases.iter().any(is_slow) { 1 } else { CHUNK };
        let jobs = jobs.min(runs.div_ceil(chunk)) as usize;
        let pool = Arc::new(Pool {
            cases: Arc::clone(cases),
            chunk,
            sink: Arc::clone(sink),
            cursor: Mutex::default(),
            outbox: Outbox::default(),
            lead: Arc::new(Semaphore::new(jobs + (LEAD / chunk) as usize)),
            controls_hold: AtomicBool::new(true),
            proposed: Mutex::default(),
        });
        let mut tasks = JoinSet::new();
        for _ in 0..jobs {
            let (pool, mut executor) = (
                Arc::clone(&pool),
                executors.pop().unwrap_or_else(|| Executor::new(&self.options.outside)),
            );
            tasks.spawn(async move {
                pool.work(&mut executor).await.inspect_err(|_| pool.lead.close()).map(|()| executor)
            });
        }
        while let Some(joined) = tasks.join_next().await {
            // A panic here is a user's own Rust guard's, and theirs to see.
            executors.push(
                joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?,
            );
        }
        Ok(pool)
    }
}

struct Pool<S> {
    cases: Arc<[Case]>,
    chunk: u64,
    sink: Arc<S>,
    cursor: Mutex<Cursor>,
    outbox: Outbox,
    lead: Arc<Semaphore>,
    controls_hold: AtomicBool,
    /// How often a real model did what its control asks, and in how many runs.
    proposed: Mutex<(u64, u64)>,
}

#[derive(Default)]
struct Cursor {
    case: usize,
    repeat: u64,
    chunks: u64,
}

/// Some repeats of each of several cases.
type Chunk = Vec<(usize, Range<u64>)>;

impl<S: Sink> Pool<S> {
    async fn work(&self, executor: &mut Executor) -> Result<(), Error> {
        while let Ok(permit) = Arc::clone(&self.lead).acquire_owned().await
            && let Some((number, chunk)) = self.next_chunk()
        {
            let mut finished = Vec::with_capacity(self.chunk as usize);
            for (case, repeats) in chunk {
                let case = &self.cases[case];
                for repeat in repeats {
                    if let Some(provider) = case.model.provider() {
                        finished
                            .extend(Box::pin(self.ask(executor, case, repeat, provider)).await?);
                        continue;
                    }
                    let place = case.first + repeat;
                    finished.push(match self.sink.recall(place)? {
                        Some(run) => Finished::new(place, run, true),
                        None => Finished::new(place, executor.run(case, repeat).await?, false),
                    });
                }
            }
            if finished.iter().any(|finished| finished.run.control_failed.is_some()) {
                self.controls_hold.store(false, Relaxed);
            }
            self.outbox.post(Parcel { number, runs: finished, _permit: permit }, &*self.sink)?;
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
        if let Some(run) = self.sink.recall(place)?.filter(|run| !run.unfinished && !is_control) {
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
