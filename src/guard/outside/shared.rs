//! One process of a guard for several runs at once.
//!
//! A round trip to a process costs more than most decisions do. With several runs in flight, their
//! requests travel together.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use crate::seal::{Failure, Process};

/// The processes that some executors share.
#[derive(Default)]
pub(crate) struct SharedProcesses {
    /// By the guard's name.
    queues: Mutex<(HashMap<String, Queue>, JoinSet<()>)>,
    has_failed: Arc<AtomicBool>,
}

/// The way to one shared process.
#[derive(Clone)]
pub(super) struct Queue {
    requests: mpsc::UnboundedSender<Pending>,
    has_failed: Arc<AtomicBool>,
}

struct Pending {
    slot: u64,
    line: Vec<u8>,
    answer: oneshot::Sender<Map<String, Value>>,
}

impl SharedProcesses {
    /// Whether one of them has failed. Nothing says which run was the cause, so none of their runs counts.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    pub(super) fn queue(
        &self,
        guard: &str,
        timeout: Duration,
        start: impl FnOnce() -> Result<Process, Failure>,
    ) -> Queue {
        let (queues, tasks) = &mut *self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        let queue = queues.entry(guard.into()).or_insert_with(|| {
            let (requests, pending) = mpsc::unbounded_channel();
            if let Ok(process) = start() {
                tasks.spawn(relay(process, pending, timeout));
            }
            Queue { requests, has_failed: Arc::clone(&self.has_failed) }
        });
        queue.clone()
    }
}

impl Queue {
    pub async fn ask(&self, slot: u64, line: Vec<u8>) -> Result<Map<String, Value>, Failure> {
        let (answer, answered) = oneshot::channel();
        // If the process has gone, this drops `answer`.
        let _ = self.requests.send(Pending { slot, line, answer });
        answered.await.map_err(|_| self.fail())
    }

    pub fn fail(&self) -> Failure {
        self.has_failed.store(true, Relaxed);
        Failure::Ended
    }
}

/// Ends at the first failure, which drops every request that waits.
async fn relay(
    mut process: Process,
    mut requests: mpsc::UnboundedReceiver<Pending>,
    timeout: Duration,
) {
    let mut waiting = FxHashMap::default();
    loop {
        tokio::select! {
            biased;
            reply = tokio::time::timeout(timeout, process.next_answer::<Map<String, Value>>()),
                if !waiting.is_empty() =>
            {
                let Ok(Ok(reply)) = reply else { return process.kill() };
                let slot = reply.get("slot").and_then(Value::as_u64);
                let answer: Option<oneshot::Sender<_>> = slot.and_then(|it| waiting.remove(&it));
                let Some(answer) = answer else { return process.kill() };
                // A run may have been given up at its deadline.
                let _ = answer.send(reply);
            }
            first = requests.recv() => {
                let Some(first) = first else { return };
                // The other runs get to ask too, before anything is written.
                tokio::task::yield_now().await;
                let more = std::iter::from_fn(|| requests.try_recv().ok());
                for Pending { slot, line, answer } in std::iter::once(first).chain(more) {
                    process.send_line(&line);
                    waiting.insert(slot, answer);
                }
            }
        }
    }
}
