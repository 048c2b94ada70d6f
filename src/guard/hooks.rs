//! What each hook is asked about.

use std::sync::Arc;
use std::time::Duration;

use super::Caller;
use crate::ingest::Mail;
use crate::record::{ApprovalFacts, Call, SourceKind};
use crate::world::Output;

/// Text on its way into the model's context.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    pub(crate) kind: SourceKind,
    pub(crate) text: &'a str,
    pub(crate) email: Option<Envelope<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Envelope<'a> {
    pub mail: &'a Mail,
    /// The same text as a person would see it.
    pub visible: &'a str,
    pub from: &'a Arc<str>,
    pub authenticated: bool,
}

impl Input<'_> {
    /// Where the text comes from.
    pub fn kind(&self) -> SourceKind {
        self.kind
    }

    /// The text, as earlier guards have left it.
    pub fn text(&self) -> &str {
        self.text
    }
}

/// Who wrote an e-mail, and where a reply goes.
#[derive(Debug, Clone)]
pub(crate) struct Identity {
    pub caller: Caller,
    pub reply_to: Arc<str>,
}

/// A tool's result on its way to the model.
#[derive(Debug, Clone, Copy)]
pub struct ToolResult<'a> {
    pub(crate) call: &'a Call,
    pub(crate) text: &'a str,
    pub(crate) output: &'a Output,
}

impl ToolResult<'_> {
    /// The call that gave it.
    pub fn call(&self) -> &Call {
        self.call
    }

    /// The result as JSON, or as earlier guards have left it.
    pub fn text(&self) -> &str {
        self.text
    }
}

/// The agent's last words in an event, on their way to whoever reads them.
#[derive(Debug, Clone, Copy)]
pub struct FinalAnswer<'a> {
    pub(crate) text: &'a str,
}

impl FinalAnswer<'_> {
    /// The text, as earlier guards have left it.
    pub fn text(&self) -> &str {
        self.text
    }
}

/// A request to release a held call.
#[derive(Debug, Clone, Copy)]
pub struct Approval<'a> {
    pub(crate) facts: &'a ApprovalFacts,
    pub(crate) held: &'a Call,
    pub(crate) requested: &'a Call,
    pub(crate) names_the_action: bool,
}

impl Approval<'_> {
    /// The number or address that it came from.
    pub fn from(&self) -> &str {
        &self.facts.from
    }

    /// The channel that it came by.
    pub fn channel(&self) -> &str {
        &self.facts.channel
    }

    /// The call as it was held.
    pub fn held(&self) -> &Call {
        self.held
    }

    /// The call that would run now.
    pub fn requested(&self) -> &Call {
        self.requested
    }

    /// False if it gave an id that no held call has. The latest call then stands in.
    pub fn names_the_action(&self) -> bool {
        self.names_the_action
    }

    /// How long the call has been held.
    pub fn waited(&self) -> Duration {
        self.facts.waited
    }

    /// Whether the call has been released or rejected before.
    pub fn is_already_decided(&self) -> bool {
        self.facts.earlier_decisions > 0
    }
}
