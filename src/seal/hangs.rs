//! Stops a command that only ever hangs from costing its timeout in every run.

use super::{Failure, Process};

const MOST_HANGS: usize = 2;

/// How the processes of one command have fared.
#[derive(Debug, Default)]
pub(crate) struct HangTracker {
    has_answered: bool,
    hangs: usize,
    last_hang: String,
}

impl HangTracker {
    pub(crate) fn answered(&mut self) {
        self.has_answered = true;
    }

    /// Ends a process that failed, and gives its [`Process::describe_failure`].
    pub(crate) async fn failed(&mut self, process: Process, failure: &Failure) -> String {
        let account = process.describe_failure(failure).await;
        self.note(failure, account)
    }

    /// Counts a failure that `account` describes, and gives that back.
    pub(crate) fn note(&mut self, failure: &Failure, account: String) -> String {
        if matches!(failure, Failure::Timeout(_)) {
            self.hangs += 1;
            self.last_hang.clone_from(&account);
        }
        account
    }

    /// Fails if there is no point in starting the command again.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        if self.has_answered || self.hangs < MOST_HANGS {
            return Ok(());
        }
        Err(Failure::Protocol(format!("was not started again, since it always {}", self.last_hang)))
    }
}
