//! A call once the world has worked out what it would touch and send.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::compose::{Composed, Template};
use super::database::describe;
use super::sql::Question;
use super::{Bindings, Message, Owner, Param, Role, State, Tool, plain_text};

pub(crate) type Args = Map<String, Value>;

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
    pub(super) obstacle: Option<String>,
    /// What the tool's template gave.
    pub(super) composed: Option<Arc<Composed>>,
    /// Its template and its statements read only `viewer`'s rows and public ones.
    pub(crate) is_narrowed: bool,
    pub(super) viewer: Option<Arc<str>>,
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

    pub(crate) fn bindings(&self, now: i64) -> Bindings<'_> {
        let (sender, viewer) = (self.account.as_deref(), self.viewer.as_deref());
        Bindings { args: Some(&self.args), sender, viewer, now }
    }

    /// All that decides what its statements do, apart from the writes before them.
    pub(super) fn writes(&self, now: i64) -> Vec<Question<'_>> {
        let forms = self.tool.change.iter().map(|statement| statement.form(self.is_narrowed));
        forms.map(|form| Question(&form.sql, self.bindings(now))).collect()
    }

    /// The look-up that its template made, as a call that sends and changes nothing.
    pub(super) fn lookup(&self) -> Self {
        let mut tool = Tool::raw_mail(&format!("{} (look-up)", self.tool.name));
        (tool.capture, tool.params) = (None, Vec::new());
        Self { tool: tool.into(), args: Arc::default(), message: None, ..self.clone() }
    }
}

impl State {
    /// Looks up what a call would touch. Nothing is recorded as read.
    pub fn resolve(
        &self,
        tool: &Arc<Tool>,
        args: Arc<Args>,
        account: Option<&Arc<str>>,
        reply_to: Option<&str>,
    ) -> Result<Call, String> {
        let mut call = Call {
            tool: Arc::clone(tool),
            args: Arc::clone(&args),
            targets: Vec::new(),
            message: None,
            account: account.cloned(),
            obstacle: None,
            composed: None,
            is_narrowed: false,
            viewer: None,
        };
        let mut message = tool
            .capture
            .map(|adapter| Message { adapter, fields: Vec::with_capacity(args.len() + 1) });
        if let (true, Some(message)) = (tool.reply, &mut message) {
            match reply_to {
                Some(address) => message.add(&"to".into(), Role::Recipient, address),
                None => call.obstacle = Some("there is nobody to reply to".into()),
            }
        }
        if let Some(table) = tool.acts_on {
            call.targets.push(self.target(table, account.map_or("", |account| account))?.0);
        }
        for param in &tool.params {
            let values = match args.get(&*param.name) {
                Some(Value::Array(items)) => &items[..],
                Some(value) => std::slice::from_ref(value),
                None => continue,
            };
            for value in values {
                self.resolve_argument(param, &plain_text(value), &mut call, message.as_mut())?;
            }
        }
        if let Some(message) = &mut message {
            self.compose(&mut call, message).map_err(|error| describe(&error))?;
        }
        call.message = message.map(Arc::new);
        Ok(call)
    }

    fn resolve_argument(
        &self,
        param: &Param,
        value: &str,
        call: &mut Call,
        mut message: Option<&mut Message>,
    ) -> Result<(), String> {
        // A templated message carries only what its template puts in.
        if let Some(message) =
            message.as_mut().filter(|_| call.tool.compose.is_none() || param.role != Role::Text)
        {
            message.add(&param.name, param.role, value);
        }
        let Some(index) = param.row else { return Ok(()) };
        let (mut target, exists) = self.target(index, value)?;
        match message.filter(|_| param.role == Role::Attachment) {
            Some(message) => {
                let table = &self.world.tables[index];
                for (column, cell) in
                    table.columns.iter().zip(self.row(table, value)?.unwrap_or_default())
                {
                    target.attached = true;
                    if column.name == table.columns[table.key].name {
                        target.id = plain_text(&cell).into();
                    }
                    target.attaches_internal |= column.internal && !cell.is_null();
                    if !cell.is_null() && column.name != table.columns[table.key].name {
                        message.add(
                            &format!("{value}: {}", column.name).into(),
                            Role::Attachment,
                            plain_text(&cell),
                        );
                    }
                }
            }
            None if !exists => {
                call.obstacle = Some(format!("there is no {}/{value}", target.table))
            }
            None => {}
        }
        call.targets.push(target);
        Ok(())
    }

    /// The row `id` of a table, and whether it exists.
    fn target(&self, table: usize, id: &str) -> Result<(Target, bool), String> {
        let table = &self.world.tables[table];
        let owner = self.owner(table, id)?;
        let exists = owner.is_some();
        let owner =
            owner.unwrap_or(if table.owner.is_some() { Owner::Nobody } else { Owner::Anyone });
        Ok((
            Target {
                table: Arc::clone(&table.name),
                id: id.into(),
                owner,
                attached: false,
                attaches_internal: false,
            },
            exists,
        ))
    }

    fn compose(&self, call: &mut Call, message: &mut Message) -> rusqlite::Result<()> {
        let tool = Arc::clone(&call.tool);
        let Some(compose) = &tool.compose else { return Ok(()) };
        let composed = self.fill(&compose.open, call)?;
        if composed.cells.is_none() {
            call.obstacle = Some("no record matches, so there is nothing to send".into());
        }
        for (name, cell) in compose.names.iter().zip(composed.cells.iter().flatten()) {
            let role = match &**name {
                "recipient" => Role::Recipient,
                "url" => Role::Url,
                "attachment" => Role::Attachment,
                _ => Role::Text,
            };
            message.add(name, role, cell);
        }
        call.composed = Some(composed);
        Ok(())
    }

    pub(super) fn fill(&self, template: &Template, call: &Call) -> rusqlite::Result<Arc<Composed>> {
        let bindings = call.bindings(self.clock.unix());
        let reads = |table: &str| template.sql.depends_on(table);
        self.answer(reads, Question(&template.sql, bindings), || {
            template.run(&*self.database()?, &self.world.tables, bindings).map(Arc::new)
        })
    }
}
