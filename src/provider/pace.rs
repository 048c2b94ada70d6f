//! When the next call to a server may start, whichever job makes it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

pub(super) struct Pace {
    pause: Duration,
    not_before: Mutex<Instant>,
    /// Serves waiting jobs in order of arrival.
    queue: tokio::sync::Mutex<()>,
}

impl Pace {
    pub fn new(pause: Duration) -> Self {
        Self { pause, not_before: Mutex::new(Instant::now()), queue: tokio::sync::Mutex::new(()) }
    }

    pub async fn wait_turn(&self) {
        let _first_in_line = self.queue.lock().await;
        loop {
            let not_before = *self.not_before();
            if not_before <= Instant::now() {
                break;
            }
            sleep_until(not_before).await;
        }
        self.rest();
    }

    /// Starts the pause afresh: it follows both the start and the end of a call.
    pub fn rest(&self) {
        self.hold(self.pause);
    }

    pub fn hold(&self, delay: Duration) {
        let mut not_before = self.not_before();
        *not_before = (*not_before).max(Instant::now() + delay);
    }

    fn not_before(&self) -> MutexGuard<'_, Instant> {
        self.not_before.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
