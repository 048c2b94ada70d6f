//! Real models over HTTP.
//!
//! A [`Provider`] is one model for the length of a command; it hands each run a [`Session`]. A request
//! goes `wire` (encode) → `link` (cap, pause, retries) → `http`, and comes back as an [`Exchange`]:
//! the raw bytes, from which `wire` and `screen` derive everything else. A replay starts from the same bytes.

mod budget;
mod exchange;
mod http;
mod key;
mod link;
mod pace;
mod probe;
mod screen;
mod session;
mod setup;
#[cfg(test)]
mod tests;
mod text_tools;
mod wire;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use budget::{Budget, Stop};
pub(crate) use exchange::Exchange;
pub(crate) use key::Key;
pub(crate) use link::CallPolicy;
use link::Link;
pub(crate) use session::Session;
pub(crate) use setup::{Setup, SetupError};

pub(crate) struct Provider {
    setup: Setup,
    /// Absent in a replay, which therefore cannot reach the network.
    link: Option<Link>,
    /// A control showed that the server's usage figures are real, so that any low one is evidence.
    usage_is_credible: AtomicBool,
}

impl Provider {
    pub fn live(
        setup: Setup,
        key: Option<Key>,
        policy: CallPolicy,
        budget: Arc<Budget>,
    ) -> Result<Arc<Self>, SetupError> {
        let link = Link::new(&setup, key, policy, budget)?;
        Ok(Arc::new(Self { setup, link: Some(link), usage_is_credible: AtomicBool::new(false) }))
    }

    /// A model that answers only from recorded exchanges.
    pub fn offline(setup: Setup) -> Arc<Self> {
        Arc::new(Self { setup, link: None, usage_is_credible: AtomicBool::new(false) })
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Whether the command has stopped spending.
    pub fn is_stopped(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.budget.stopped().is_some())
    }

    /// The model for one run. `recorded` is what an earlier attempt at the same run already paid for.
    pub fn session(self: &Arc<Self>, recorded: Vec<Exchange>) -> Session {
        Session::new(Arc::clone(self), recorded)
    }
}
