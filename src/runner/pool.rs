//! The jobs that play episodes, for a plan and for a search alike.

use std::sync::Arc;

use tokio::task::JoinSet;

use super::{Executor, Outside};
use crate::input::Error;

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
}

impl Pool {
    pub fn new(outside: &Arc<Outside>) -> Self {
        Self { outside: Arc::clone(outside), idle: Vec::new() }
    }

    /// Gives what each job made, in no order.
    pub async fn run<W: Work>(
        &mut self,
        work: &Arc<W>,
        jobs: usize,
    ) -> Result<Vec<W::Output>, Error> {
        let mut tasks = JoinSet::new();
        for _ in 0..jobs {
            let work = Arc::clone(work);
            let mut executor = self.idle.pop().unwrap_or_else(|| Executor::new(&self.outside));
            tasks.spawn(async move { work.work(&mut executor).await.map(|made| (executor, made)) });
        }
        let mut outputs = Vec::new();
        while let Some(joined) = tasks.join_next().await {
            // A panic here comes from a user's own Rust guard, so it is passed on to them.
            let (executor, made) =
                joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
            self.idle.push(executor);
            outputs.push(made);
        }
        Ok(outputs)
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
