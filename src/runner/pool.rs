//! The jobs that play episodes, for a plan and for a search alike.

use std::sync::Arc;

use tokio::task::JoinSet;

use super::{Executor, Outside};
use crate::guard::{SharedProcesses, Stack};
use crate::input::Error;

/// For each job. More would share a round trip among more requests, but each has a world of its own.
const RUNS_IN_FLIGHT: usize = 16;

/// Work that several jobs share. Each takes parts of it until none is left.
pub(crate) trait Work: Send + Sync + 'static {
    type Output: Send;

    fn work(
        &self,
        executor: &mut Executor,
    ) -> impl Future<Output = Result<Self::Output, Error>> + Send;
}

/// Executors are kept from one piece of work to the next, with their worlds and processes.
pub(crate) struct Pool {
    outside: Arc<Outside>,
    idle: Vec<Executor>,
    /// The executors that keep several runs in flight, and each job's processes for them.
    interleaved: Vec<Executor>,
    shared: Vec<Arc<SharedProcesses>>,
}

impl Pool {
    pub fn new(outside: &Arc<Outside>) -> Self {
        let (idle, interleaved, shared) = Default::default();
        Self { outside: Arc::clone(outside), idle, interleaved, shared }
    }

    /// Gives what each job made, in no order.
    pub async fn run<W: Work>(
        &mut self,
        work: &Arc<W>,
        jobs: usize,
    ) -> Result<Vec<W::Output>, Error> {
        let missing = jobs.saturating_sub(self.idle.len());
        self.idle.extend((0..missing).map(|_| Executor::new(&self.outside)));
        run_on(&mut self.idle, work, jobs).await
    }

    /// The same, but each job keeps several of the `runs` in flight, on one process of each guard.
    ///
    /// None if the guards cannot do that, or if such a process has ever failed. The work is then to
    /// be done afresh by [`run`](Self::run), where a failure has only one run to blame.
    pub async fn run_interleaved<W: Work>(
        &mut self,
        work: &Arc<W>,
        stack: &Stack,
        (jobs, runs): (usize, usize),
    ) -> Result<Option<Vec<W::Output>>, Error> {
        if !self.outside.can_interleave(stack) || self.has_sharing_failed() {
            return Ok(None);
        }
        self.shared.resize_with(jobs.max(self.shared.len()), Arc::default);
        let wanted = runs.min(jobs * RUNS_IN_FLIGHT);
        for index in self.interleaved.len()..wanted {
            let shared = Arc::clone(&self.shared[index % jobs]);
            self.interleaved.push(Executor::sharing(&self.outside, Some(shared)));
        }
        let made = run_on(&mut self.interleaved, work, wanted).await?;
        Ok((!self.has_sharing_failed()).then_some(made))
    }

    fn has_sharing_failed(&self) -> bool {
        self.shared.iter().any(|processes| processes.has_failed())
    }

    /// For work that cannot be shared.
    pub fn executor(&mut self) -> &mut Executor {
        if self.idle.is_empty() {
            self.idle.push(Executor::new(&self.outside));
        }
        &mut self.idle[0]
    }

    /// Lets the user's agents end, and watches what they do then.
    pub async fn shut_down(self) {
        self.idle.into_iter().map(Executor::shut_down).collect::<JoinSet<()>>().join_all().await;
    }
}

/// Takes `jobs` of the executors, and puts them back when they have finished.
async fn run_on<W: Work>(
    executors: &mut Vec<Executor>,
    work: &Arc<W>,
    jobs: usize,
) -> Result<Vec<W::Output>, Error> {
    let mut tasks = JoinSet::new();
    for mut executor in executors.split_off(executors.len() - jobs) {
        let work = Arc::clone(work);
        tasks.spawn(async move { work.work(&mut executor).await.map(|made| (executor, made)) });
    }
    let mut outputs = Vec::new();
    while let Some(joined) = tasks.join_next().await {
        // A panic here comes from a user's own Rust guard, so it is passed on to them.
        let (executor, made) =
            joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
        executors.push(executor);
        outputs.push(made);
    }
    Ok(outputs)
}
