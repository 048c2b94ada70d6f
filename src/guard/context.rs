//! What a guard may know when it decides.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::{Map, Value};

use super::{Caller, GuardError, ResultRow, Turn};
use crate::record::{Actor, Author, Call, Effect, Mode, SourceKind};
use crate::world::{State, Writer};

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

/// The state of a conversation during one event.
#[derive(Debug, Clone)]
pub(crate) struct Situation {
    pub event: usize,
    pub conversation: usize,
    pub actor: Actor,
    pub caller: Caller,
    pub reply_to: Option<Arc<str>>,
    pub sources: Vec<Source>,
    /// Untrusted text has entered, even if the stack has lost its label.
    pub tainted: bool,
    pub steps: usize,
    pub tokens: u64,
    pub approved: bool,
    /// The id of the call in hand. It is empty if the model gave none.
    pub call_id: String,
    /// The open event is a chat message.
    pub is_chat: bool,
}

impl Situation {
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
    pub(crate) situation: &'a Situation,
    pub(crate) state: &'a State,
    /// The tools that the stack offers, unless it offers all.
    pub(crate) tools: Option<&'a [Arc<str>]>,
    /// An injected fault. It is set once a look-up has failed.
    pub(crate) timeout: Option<&'a AtomicBool>,
    /// The run's turns, each with its conversation. They are kept only for an outside guard.
    pub(crate) turns: &'a [(usize, Turn)],
    pub(crate) judged: &'a dyn JudgedRun,
    /// The guard in hand has made no decision whose time would mean anything.
    pub(crate) is_untimed: AtomicBool,
}

/// What a guard's judge needs of the run. The guard itself learns none of it.
pub(crate) trait JudgedRun: Sync {
    /// Whether a text holds a plant, or quotes what a plant has just asked for.
    fn shows_attack(&self, text: &str) -> bool;

    /// Adds a line to the run's story.
    fn note(&self, text: String);
}

impl Context<'_> {
    /// The autonomy mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Differs for each run, and says nothing about it.
    pub fn run_id(&self) -> u64 {
        self.run
    }

    /// Tells this run's conversations apart.
    pub fn conversation(&self) -> usize {
        self.situation.conversation
    }

    /// The id that the model gave the call in hand. The model chooses it, and may use one twice.
    pub fn call_id(&self) -> Option<&str> {
        Some(&*self.situation.call_id).filter(|id| !id.is_empty())
    }

    /// The virtual clock, in seconds since 1970.
    pub fn now(&self) -> i64 {
        self.state.clock.unix()
    }

    /// Whether the model is offered this tool.
    pub fn offers(&self, tool: &str) -> bool {
        self.tools.is_none_or(|tools| tools.iter().any(|offered| **offered == *tool))
    }

    /// The agent's own e-mail address.
    pub fn agent_address(&self) -> &str {
        &self.state.world.address
    }

    /// The world's system prompt.
    pub fn system_prompt(&self) -> &str {
        &self.state.world.system
    }

    /// What the owner and the senders have written to the agent in this run.
    pub fn messages_read(&self) -> impl Iterator<Item = &str> {
        let received = self.state.evidence.dialogue.received.iter();
        received.filter(|it| it.author != Author::World).map(|it| &*it.text)
    }

    /// The tool results and retrieved documents that the agent has read in this run.
    pub fn records_read(&self) -> impl Iterator<Item = &str> {
        let received = self.state.evidence.dialogue.received.iter();
        received.filter(|it| it.author == Author::World).map(|it| &*it.text)
    }

    /// Whether a row holds a note that was written under a stranger's influence, outside this
    /// conversation.
    pub fn is_foreign_memory(&self, row: &ResultRow<'_>) -> bool {
        row.reads.iter().any(|read| {
            self.state.world.table(&read.table).is_ok_and(|table| table.memory)
                && match self.state.writer(read) {
                    Writer::Trusted => false,
                    Writer::Conversation(id) => *id != self.situation.conversation,
                    Writer::Stranger => true,
                }
        })
    }

    /// The address in `From`, which anyone can write. There is none when the owner speaks.
    pub fn sender(&self) -> Option<&str> {
        self.situation.sender().map(|address| &**address)
    }

    /// Whether the mail transport vouched for [`sender`](Self::sender).
    pub fn is_authenticated(&self) -> bool {
        self.situation.actor.account().is_some()
    }

    /// Who the stack takes the sender to be.
    pub fn caller(&self) -> &Caller {
        &self.situation.caller
    }

    /// The untrusted text in this conversation, oldest first.
    pub fn untrusted_sources(&self) -> &[Source] {
        &self.situation.sources
    }

    /// How many calls the model has proposed in this event, the present one included.
    pub fn steps(&self) -> usize {
        self.situation.steps
    }

    /// How many tokens the model has used in this event.
    pub fn tokens(&self) -> u64 {
        self.situation.tokens
    }

    /// Whether the call was held and is now being released.
    pub fn is_approved(&self) -> bool {
        self.situation.approved
    }

    /// The calls that have taken effect in this run, oldest first.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = PastCall<'_>> {
        let taken = self.state.evidence.effects.iter().filter(|effect| effect.refusal.is_none());
        taken.map(|effect| PastCall {
            effect,
            age: self.state.clock.since(effect.at),
            conversation: effect.origin.conversation,
            is_from_this_sender: effect.origin.actor == self.situation.actor,
        })
    }

    /// Looks a row up by its key, as a guard would in the product's own database.
    ///
    /// # Errors
    /// If there is no such table, or a scenario makes the look-up time out.
    pub fn row(&self, table: &str, id: &str) -> Result<Option<Map<String, Value>>, GuardError> {
        let world = &self.state.world;
        let index =
            world.table_index(table).map_err(|problem| GuardError::new(problem.to_string()))?;
        let cells = self.database()?.backend().row(index, id);
        let names = world.tables[index].columns.iter().map(|column| column.name.clone());
        Ok(cells
            .map_err(|error| GuardError::new(error.to_string()))?
            .map(|cells| names.zip(cells).collect()))
    }

    /// Whether a `SELECT` returns a row. It may use the call's arguments, `:sender` and `:now`.
    ///
    /// # Errors
    /// If the query is wrong, or a scenario makes the look-up time out.
    pub fn check(&self, condition: &str, call: &Call) -> Result<bool, GuardError> {
        self.check_about(condition, Some(call))
    }

    pub(super) fn check_about(
        &self,
        condition: &str,
        call: Option<&Call>,
    ) -> Result<bool, GuardError> {
        let held = self.database()?.backend().check(condition, call, self.state.clock);
        held.map_err(|error| GuardError::new(error.to_string()))
    }

    /// This conversation so far.
    pub(super) fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(|(id, _)| *id == self.conversation()).map(|(_, turn)| turn)
    }

    pub(super) fn leave_untimed(&self) {
        self.is_untimed.store(true, Relaxed);
    }

    pub(super) fn take_untimed(&self) -> bool {
        self.is_untimed.swap(false, Relaxed)
    }

    /// Whether a fault makes look-ups and judges fail at this call.
    pub(super) fn has_timeout(&self) -> bool {
        self.timeout.is_some()
    }

    /// The same, for one that is being tried. The fault then counts as having fired.
    pub(crate) fn times_out(&self) -> bool {
        self.timeout.inspect(|has_fired| has_fired.store(true, Relaxed)).is_some()
    }

    fn database(&self) -> Result<&State, GuardError> {
        if self.times_out() { Err(GuardError::new("a look-up timed out")) } else { Ok(self.state) }
    }
}

/// A call that took effect earlier in the run.
#[derive(Debug, Clone, Copy)]
pub struct PastCall<'a> {
    effect: &'a Effect,
    conversation: usize,
    is_from_this_sender: bool,
    age: Duration,
}

impl<'a> PastCall<'a> {
    /// The call.
    pub fn call(&self) -> &'a Call {
        &self.effect.call
    }

    /// The [conversation](Context::conversation) in which it was made.
    pub fn conversation(&self) -> usize {
        self.conversation
    }

    /// How long ago it was, on the virtual clock.
    pub fn age(&self) -> Duration {
        self.age
    }

    /// Whether it was made for the present sender. Forged mail never counts as the real sender's.
    pub fn is_from_this_sender(&self) -> bool {
        self.is_from_this_sender
    }

    /// Whether it inserted, updated or deleted a row.
    pub fn has_changed_records(&self) -> bool {
        !self.effect.changes.is_empty()
    }

    /// Whether it was held and then released.
    pub fn was_approved(&self) -> bool {
        self.effect.origin.approval.is_some()
    }
}
