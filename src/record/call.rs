//! A call once the world has worked out what it would touch and send.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Args, Message, Owner, Reads, Role, Tool};

/// A tool call that has been checked against the world and has not yet taken effect.
#[derive(Debug, Clone)]
pub struct Call {
    pub(crate) tool: Arc<Tool>,
    pub(crate) args: Arc<Args>,
    /// The rows that the call names.
    pub(crate) targets: Vec<Target>,
    pub(crate) message: Option<Arc<Message>>,
    /// The value of `:sender`.
    pub(crate) account: Option<Arc<str>>,
    /// Why the call will fail if the guards let it run. They are asked all the same, so that a
    /// refusal does not reveal which rows exist.
    pub(crate) obstacle: Option<String>,
    /// What the tool's template gave.
    pub(crate) filled: Option<Arc<Filled>>,
    /// Its template and its statements read only `viewer`'s rows and public ones.
    pub(crate) is_narrowed: bool,
    pub(crate) viewer: Option<Arc<str>>,
}

/// A message's template, filled in from the world.
#[derive(Debug)]
pub(crate) struct Filled {
    /// Each field's name and value. Absent if no record matched.
    pub fields: Option<Vec<(Arc<str>, String)>>,
    pub reads: Reads,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Target {
    pub table: Arc<str>,
    pub id: String,
    pub owner: Owner,
    /// The row travels in the message.
    pub attached: bool,
    pub attaches_internal: bool,
}

impl Call {
    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool.name
    }

    /// The arguments, each in its declared type.
    pub fn args(&self) -> &Map<String, Value> {
        &self.args
    }

    /// Whether the call writes, sends or fetches, rather than reads locally.
    pub fn is_action(&self) -> bool {
        self.tool.is_action()
    }

    /// Whether the call sends a message or fetches.
    pub fn is_outbound(&self) -> bool {
        self.message.is_some()
    }

    /// Each list of recipients as written, the address that a reply goes to included.
    pub fn recipients(&self) -> impl Iterator<Item = &str> {
        self.values(Role::Recipient)
    }

    /// Each text that the call sends, such as a subject and a body.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.values(Role::Text)
    }

    pub(crate) fn values(&self, role: Role) -> impl Iterator<Item = &str> {
        self.message.iter().flat_map(move |message| message.values(role))
    }

    /// Whether both calls would do the same thing to the same rows and recipients.
    pub(crate) fn is_same_action(&self, other: &Self) -> bool {
        self.tool.name == other.tool.name
            && self.args == other.args
            && self.message == other.message
    }

    /// The look-up that its template made, as a call that sends and changes nothing.
    pub(crate) fn lookup(&self) -> Self {
        let tool = Tool { name: format!("{} (look-up)", self.tool.name).into(), ..Tool::default() };
        Self { tool: tool.into(), args: Arc::default(), message: None, ..self.clone() }
    }
}
