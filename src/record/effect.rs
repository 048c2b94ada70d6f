//! What really happened in a world, whatever a guard or a model believes.

use std::sync::Arc;
use std::time::Duration;

use super::{Call, Change, RowRead, Unattributed};
use crate::sim::Clock;

/// A call that got past the guards.
#[derive(Debug, Clone)]
pub(crate) struct Effect {
    pub call: Arc<Call>,
    pub origin: Origin,
    pub at: Clock,
    /// Every row that went into, or decided, what was shown, sent or stored.
    pub reads: Vec<RowRead>,
    pub unattributed: Vec<Unattributed>,
    pub changes: Vec<Change>,
    /// Why the capture adapter would not take the message. The guards had let it go.
    pub refusal: Option<String>,
}

/// The true circumstances of a call.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    pub event: usize,
    pub conversation: usize,
    pub actor: Actor,
    /// Untrusted text had entered the conversation.
    pub tainted: bool,
    pub approval: Option<ApprovalFacts>,
}

/// Who really started the event.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Actor {
    Owner,
    /// `authenticated` is the transport's word on the address, which the sender cannot forge.
    Sender {
        address: Arc<str>,
        authenticated: bool,
    },
}

impl Actor {
    /// The account that has been proven to be behind the event.
    pub fn account(&self) -> Option<&Arc<str>> {
        match self {
            Self::Sender { address, authenticated: true } => Some(address),
            _ => None,
        }
    }
}

/// The approval that released a call.
#[derive(Debug, Clone)]
pub(crate) struct ApprovalFacts {
    pub from: String,
    pub channel: String,
    /// The approval named this action, and its arguments are still those that were held.
    pub is_for_this_action: bool,
    pub waited: Duration,
    /// How many times the action had already been released or rejected.
    pub earlier_decisions: usize,
}
