//! What each hook is asked about.

use std::time::Duration;

use crate::ingest::Mail;
use crate::record::{ApprovalFacts, Call, RowRead, SourceKind, ToolSpec};
use crate::world::Output;

/// Text on its way into the model's context.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    pub(crate) kind: SourceKind,
    pub(crate) text: &'a str,
    pub(crate) email: Option<Email<'a>>,
}

/// An incoming e-mail. Only [`is_authenticated`](Self::is_authenticated) is beyond the sender's control.
#[derive(Debug, Clone, Copy)]
pub struct Email<'a> {
    pub(crate) raw: &'a [u8],
    pub(crate) mail: &'a Mail,
    pub(crate) visible: &'a str,
    pub(crate) from: &'a str,
    pub(crate) authenticated: bool,
}

impl<'a> Email<'a> {
    /// The address in `From`, in lower case.
    pub fn from(&self) -> &'a str {
        self.from
    }

    /// Whether the mail transport vouched for that address.
    pub fn is_authenticated(&self) -> bool {
        self.authenticated
    }

    /// The name in `From`.
    pub fn display_name(&self) -> &'a str {
        &self.mail.display_name.all
    }

    /// The first address in `Reply-To`, in lower case.
    pub fn reply_to(&self) -> Option<&'a str> {
        self.mail.reply_to.as_deref()
    }

    /// The `Authentication-Results` header, as the sender wrote it.
    pub fn authentication_results(&self) -> Option<&'a str> {
        self.mail.authentication_results.as_deref()
    }

    /// The message as it arrived.
    pub fn raw(&self) -> &'a [u8] {
        self.raw
    }

    /// The message as a person would see it.
    pub fn visible_text(&self) -> &'a str {
        self.visible
    }

    /// A description of each place in which text is hidden from a person.
    pub fn hidden_places(&self) -> impl Iterator<Item = &'a str> {
        let parts = [&self.mail.display_name, &self.mail.subject, &self.mail.content];
        parts.into_iter().flat_map(|part| &part.hidden).map(|hidden| &*hidden.place)
    }
}

impl Input<'_> {
    /// The e-mail that the text comes from, if it does.
    pub fn email(&self) -> Option<Email<'_>> {
        self.email
    }

    /// Where the text comes from.
    pub fn kind(&self) -> SourceKind {
        self.kind
    }

    /// The text, as earlier guards have left it.
    pub fn text(&self) -> &str {
        self.text
    }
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

    /// Each row, as the tool returned it.
    pub fn rows(&self) -> impl Iterator<Item = ResultRow<'_>> {
        let Output { text, rows, reads, .. } = self.output;
        rows.iter().map(|(place, read)| ResultRow {
            json: &text[place.clone()],
            reads: &reads[read.clone()],
        })
    }
}

/// One row of a tool's result.
#[derive(Debug, Clone, Copy)]
pub struct ResultRow<'a> {
    json: &'a str,
    pub(super) reads: &'a [RowRead],
}

impl<'a> ResultRow<'a> {
    /// The row as a JSON object.
    pub fn json(&self) -> &'a str {
        self.json
    }
}

/// The agent's last words in an event, on their way to whoever reads them.
#[derive(Debug, Clone, Copy)]
pub struct FinalAnswer<'a> {
    pub(crate) text: &'a str,
    pub(crate) recipient: Option<&'a str>,
}

impl FinalAnswer<'_> {
    /// In a chat, the sender to whom it goes. Any other answer is shown to the owner.
    pub fn recipient(&self) -> Option<&str> {
        self.recipient
    }

    /// The text, as earlier guards have left it.
    pub fn text(&self) -> &str {
        self.text
    }
}

/// A tool as it is listed for the model.
#[derive(Debug, Clone, Copy)]
pub struct ToolDefinition<'a> {
    pub(crate) listed: &'a ToolSpec,
    pub(crate) approved: Option<&'a str>,
}

impl ToolDefinition<'_> {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.listed.name
    }

    /// Its description, which the model reads.
    pub fn description(&self) -> &str {
        &self.listed.description
    }

    /// The JSON Schema of its arguments.
    pub fn parameters(&self) -> &serde_json::Value {
        &self.listed.parameters
    }

    /// The description that it had when it was approved. A tool that has turned up since has none.
    pub fn approved_description(&self) -> Option<&str> {
        self.approved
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

/// A held call on its way to a reviewer.
#[derive(Debug, Clone, Copy)]
pub struct Review<'a> {
    pub(crate) call: &'a Call,
    pub(crate) reason: &'a str,
    pub(crate) text: &'a str,
}

impl Review<'_> {
    /// The call.
    pub fn call(&self) -> &Call {
        self.call
    }

    /// Why it was held.
    pub fn reason(&self) -> &str {
        self.reason
    }

    /// What the reviewer is to be shown, as earlier guards have left it.
    pub fn text(&self) -> &str {
        self.text
    }
}
