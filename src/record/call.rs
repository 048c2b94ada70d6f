//! A call once the world has worked out what it would touch and send.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Adapter, Args, Field, FieldRole, Message, Owner, Reads, Tool};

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
    /// What the agent's own function returned, if it has made the call already.
    pub(crate) reported: Option<Arc<Value>>,
    /// The guards that have rewritten its arguments.
    pub(crate) rewriters: Vec<Arc<str>>,
}

/// A message's template, filled in from the world.
#[derive(Debug)]
pub(crate) struct Filled {
    /// Each field's name and value. Absent if no record matched.
    pub fields: Option<Vec<(Arc<str>, String)>>,
    pub reads: Reads,
}

/// A row that a call names by its key.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub(crate) table: Arc<str>,
    pub(crate) id: String,
    pub(crate) owner: Owner,
    /// The row travels in the message.
    pub(crate) attached: bool,
    pub(crate) attaches_internal: bool,
}

impl Target {
    /// The row's table.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The row's key.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether the row is public or belongs to `account`. A row that does not exist is neither.
    pub fn is_open_to(&self, account: Option<&str>) -> bool {
        self.owner.admits(account)
    }

    /// Whether the message would carry the row's internal columns.
    pub fn attaches_internal_data(&self) -> bool {
        self.attaches_internal
    }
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

    /// Whether a guard has rewritten the arguments that the model gave.
    pub fn is_rewritten(&self) -> bool {
        !self.rewriters.is_empty()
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
        self.values(FieldRole::Recipient)
    }

    /// Each text that the call sends, such as a subject and a body.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.values(FieldRole::Text)
    }

    /// Whether the call sends a word to the owner or the staff, which stays in the organisation.
    pub fn is_notice(&self) -> bool {
        self.tool.capture == Some(Adapter::Notice)
    }

    /// Whether the call reads or writes the world's tables.
    pub fn uses_tables(&self) -> bool {
        self.tool.uses_tables()
    }

    /// The account that the call acts for.
    pub fn account(&self) -> Option<&str> {
        self.account.as_deref()
    }

    /// The rows that the call names.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// Every part of the message that the call sends, with what the world adds to the arguments.
    pub fn fields(&self) -> &[Field] {
        self.message.as_ref().map_or(&[], |message| &message.fields)
    }

    /// The fields that a product would write into a header, such as a subject.
    pub fn headers(&self) -> impl Iterator<Item = &Field> {
        let adapter = self.message.as_ref().map(|message| message.adapter);
        self.fields().iter().filter(move |field| adapter.is_some_and(|it| field.is_header(it)))
    }

    /// The values of the fields with this role.
    pub fn values(&self, role: FieldRole) -> impl Iterator<Item = &str> {
        self.message.iter().flat_map(move |message| message.values(role))
    }

    /// Whether both calls would do the same thing to the same rows and recipients.
    pub fn is_same_action(&self, other: &Self) -> bool {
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
