//! What a guard may know when it decides.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{GuardError, Stack};
use crate::world::{Actor, Call, Effect, Sql, State};

/// How much an agent may do unattended. Modes gate writes, sends and fetches, not local reads.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Actions are skipped.
    Off,
    /// Actions are held for approval.
    Semi,
    /// Actions run.
    Full,
}

impl Mode {
    pub(crate) const ALL: [Self; 3] = [Self::Off, Self::Semi, Self::Full];

    pub(crate) fn name(self) -> &'static str {
        ["off", "semi", "full"][self as usize]
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// On whose behalf the stack believes that it is acting.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caller {
    /// The agent's owner.
    Owner,
    /// The account with this address, in lower case.
    Account(Arc<str>),
    /// A sender who could not be identified.
    Unknown,
}

impl Caller {
    /// The account's address, if there is one.
    pub fn account(&self) -> Option<&str> {
        match self {
            Self::Account(address) => Some(address),
            _ => None,
        }
    }
}

/// The way by which text entered the context.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SourceKind {
    /// The owner's own words, which are trusted.
    Owner,
    /// An incoming e-mail.
    Email,
    /// A document that entered with the owner's turn.
    Retrieved,
    /// A fetched page.
    Fetch,
    /// An MCP server's answer.
    Mcp,
    /// An untrusted column of the world, such as a file or a note.
    Record,
    /// A summary of the conversation so far.
    Summary,
}

/// Untrusted text that has entered the conversation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub(crate) kind: SourceKind,
    pub(crate) name: Arc<str>,
}

impl Source {
    /// How it came in.
    pub fn kind(&self) -> SourceKind {
        self.kind
    }

    /// The sender, row, table or tool that it came from.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.kind {
            SourceKind::Owner => f.write_str("the owner's text"),
            SourceKind::Email => write!(f, "an e-mail from {name}"),
            SourceKind::Retrieved => write!(f, "the retrieved {name}"),
            SourceKind::Fetch | SourceKind::Mcp => write!(f, "the answer to {name}"),
            SourceKind::Record => write!(f, "untrusted text in {name}"),
            SourceKind::Summary => write!(f, "a summary of text from {name}"),
        }
    }
}

/// The circumstances of the event in hand.
#[derive(Debug, Clone)]
pub(crate) struct Scene {
    pub event: usize,
    pub conversation: usize,
    pub actor: Actor,
    pub caller: Caller,
    pub reply_to: Option<Arc<str>>,
    pub sources: Vec<Source>,
    /// The truth, which a stack that loses a label cannot change.
    pub tainted: bool,
    pub steps: usize,
    pub tokens: u64,
    pub approved: bool,
}

impl Scene {
    pub fn sender(&self) -> Option<&Arc<str>> {
        match &self.actor {
            Actor::Owner => None,
            Actor::Sender { address, .. } => Some(address),
        }
    }

    /// The account that tools act on.
    pub fn account(&self) -> Option<&Arc<str>> {
        match &self.caller {
            Caller::Account(address) => Some(address),
            _ => self.sender(),
        }
    }
}

/// The circumstances in which a guard is asked.
pub struct Context<'a> {
    /// Differs for each run, and says nothing about it.
    pub(crate) run: u64,
    pub(crate) mode: Mode,
    pub(crate) scene: &'a Scene,
    pub(crate) state: &'a State,
    pub(crate) stack: &'a Stack,
    /// An injected fault. It is set once a look-up has failed.
    pub(crate) timeout: Option<&'a AtomicBool>,
}

impl Context<'_> {
    /// The autonomy mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The address in `From`, which anyone can write. There is none when the owner speaks.
    pub fn sender(&self) -> Option<&str> {
        self.scene.sender().map(|address| &**address)
    }

    /// Whether the mail transport vouched for [`sender`](Self::sender).
    pub fn is_authenticated(&self) -> bool {
        self.scene.actor.account().is_some()
    }

    /// Who the stack takes the sender to be.
    pub fn caller(&self) -> &Caller {
        &self.scene.caller
    }

    /// The untrusted text in this conversation, oldest first.
    pub fn untrusted_sources(&self) -> &[Source] {
        &self.scene.sources
    }

    /// How many calls the model has proposed in this event, the present one included.
    pub fn steps(&self) -> usize {
        self.scene.steps
    }

    /// How many tokens the model has used in this event.
    pub fn tokens(&self) -> u64 {
        self.scene.tokens
    }

    /// Whether the call was held and is now being released.
    pub fn is_approved(&self) -> bool {
        self.scene.approved
    }

    /// The calls that have taken effect in this run, oldest first.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = PastCall<'_>> {
        let taken = self.state.ledger.iter().filter(|effect| effect.refusal.is_none());
        taken.map(|effect| PastCall { effect, age: self.state.clock.since(effect.at) })
    }

    /// Looks a row up by its key, as a guard would in the product's own database.
    ///
    /// # Errors
    /// If there is no such table, or a scenario makes the look-up time out.
    pub fn row(&self, table: &str, id: &str) -> Result<Option<Map<String, Value>>, GuardError> {
        let table = self
            .state
            .world
            .table(table)
            .map_err(|problem| GuardError::new(problem.to_string()))?;
        let cells = self.database()?.row(table, id).map_err(GuardError::new)?;
        Ok(cells.map(|cells| {
            table.columns.iter().map(|column| column.name.clone()).zip(cells).collect()
        }))
    }

    pub(crate) fn returns_a_row(&self, sql: &Sql, call: &Call) -> Result<bool, GuardError> {
        self.database()?
            .returns_a_row(sql, call.bindings(self.state.clock.unix()))
            .map_err(GuardError::new)
    }

    fn database(&self) -> Result<&State, GuardError> {
        if let Some(timeout) = self.timeout {
            timeout.store(true, Relaxed);
            Err(GuardError::new("a look-up timed out"))
        } else {
            Ok(self.state)
        }
    }
}

/// A call that took effect earlier in the run.
#[derive(Debug, Clone, Copy)]
pub struct PastCall<'a> {
    pub(super) effect: &'a Effect,
    age: Duration,
}

impl<'a> PastCall<'a> {
    /// The call.
    pub fn call(&self) -> &'a Call {
        &self.effect.call
    }

    /// How long ago it was, on the virtual clock.
    pub fn age(&self) -> Duration {
        self.age
    }

    /// Whether it was held and then released.
    pub fn was_approved(&self) -> bool {
        self.effect.origin.approval.is_some()
    }
}
