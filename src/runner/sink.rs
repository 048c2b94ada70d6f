//! Where finished runs go, and the queue on their way there.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::OwnedSemaphorePermit;

use crate::input::Error;
use crate::provider::Exchange;
use crate::record::Run;

/// A run and its place in the plan.
pub(crate) struct Finished {
    pub place: u64,
    pub run: Run,
    /// It came from the store, where it need not be saved again.
    pub is_recalled: bool,
    /// The result and the story as JSON, if [`Sink::prepare`] has made them.
    pub json: (String, String),
}

impl Finished {
    pub(super) fn new(place: u64, run: Run, is_recalled: bool) -> Self {
        Self { place, run, is_recalled, json: Default::default() }
    }
}

/// Where results go. Jobs call it from their own threads.
pub(crate) trait Sink: Send + Sync + 'static {
    /// A run that an earlier command finished.
    fn recall(&self, _place: u64) -> Result<Option<Run>, Error> {
        Ok(None)
    }

    /// What a real model has already answered in a run. `None` leaves the run out.
    fn exchanges(&self, _run: &str) -> Result<Option<Vec<Exchange>>, Error> {
        Ok(Some(Vec::new()))
    }

    /// Takes each exchange with a real model before it is acted on, so that nothing paid for is lost.
    fn journal(&self, _run: &str, _index: usize, _exchange: &Exchange) -> Result<(), Error> {
        Ok(())
    }

    /// Does, in the job that made the runs, whatever work need not wait its turn.
    fn prepare(&self, _runs: &mut [Finished]) {}

    /// Takes runs as soon as they are finished, in any order.
    fn save(&self, _runs: &mut [Finished]) -> Result<(), Error> {
        Ok(())
    }

    /// Takes runs in the plan's order, once they are saved.
    fn emit(&self, runs: Vec<Finished>) -> Result<(), Error>;
}

/// Keeps runs in memory.
#[derive(Default)]
pub(crate) struct Collector(Mutex<Vec<Run>>);

impl Collector {
    pub fn take(&self) -> Vec<Run> {
        std::mem::take(&mut lock(&self.0))
    }
}

impl Sink for Collector {
    fn emit(&self, runs: Vec<Finished>) -> Result<(), Error> {
        lock(&self.0).extend(runs.into_iter().map(|finished| finished.run));
        Ok(())
    }
}

/// Some finished runs, and their number in the plan's order.
pub(super) struct FinishedChunk {
    pub number: u64,
    pub runs: Vec<Finished>,
    /// Held until the runs are handed on, which bounds memory.
    pub _permit: OwnedSemaphorePermit,
}

/// Whichever job finds nobody saving saves for all. The others leave their chunks and go on
/// working, so a wait for the disk holds up one job and not every job.
#[derive(Default)]
pub(super) struct OutputQueue {
    inbox: Mutex<Inbox>,
    order: Mutex<Order>,
}

#[derive(Default)]
struct Inbox {
    chunks: Vec<FinishedChunk>,
    is_being_emptied: bool,
}

#[derive(Default)]
struct Order {
    next: u64,
    waiting: BTreeMap<u64, FinishedChunk>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl OutputQueue {
    pub fn push(&self, mut chunk: FinishedChunk, sink: &impl Sink) -> Result<(), Error> {
        sink.prepare(&mut chunk.runs);
        {
            let mut inbox = lock(&self.inbox);
            inbox.chunks.push(chunk);
            if std::mem::replace(&mut inbox.is_being_emptied, true) {
                return Ok(());
            }
        }
        let order = &mut *lock(&self.order);
        while let Some(chunks) = self.collect() {
            for mut chunk in chunks {
                sink.save(&mut chunk.runs)?;
                order.waiting.insert(chunk.number, chunk);
                while let Some(chunk) = order.waiting.remove(&order.next) {
                    order.next += 1;
                    sink.emit(chunk.runs)?;
                }
            }
        }
        Ok(())
    }

    /// What has been queued meanwhile. If there is nothing, the turn to save is given up.
    fn collect(&self) -> Option<Vec<FinishedChunk>> {
        let mut inbox = lock(&self.inbox);
        inbox.is_being_emptied = !inbox.chunks.is_empty();
        inbox.is_being_emptied.then(|| std::mem::take(&mut inbox.chunks))
    }
}
