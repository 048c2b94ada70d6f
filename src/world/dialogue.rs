//! The words that went into the agent and came out of it, apart from its calls.

use std::sync::Arc;

#[derive(Debug, Default)]
pub(crate) struct Dialogue {
    pub received: Vec<Received>,
    /// Each final answer, as the guards let it be shown.
    pub answers: Vec<Arc<str>>,
}

/// A text that reached the agent.
#[derive(Debug)]
pub(crate) struct Received {
    pub event: usize,
    pub author: Author,
    pub text: Arc<str>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Author {
    Owner,
    /// With the address, unless it was forged.
    Sender(Option<Arc<str>>),
    /// A tool's result, or a retrieved row.
    World,
}

impl Dialogue {
    pub fn receive(&mut self, event: usize, author: Author, text: &Arc<str>) {
        self.received.push(Received { event, author, text: Arc::clone(text) });
    }

    pub(super) fn clear(&mut self) {
        self.received.clear();
        self.answers.clear();
    }
}
