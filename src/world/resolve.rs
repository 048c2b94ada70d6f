//! Works out what a call would touch and send, so that guards can judge it before it runs.

use std::sync::Arc;

use serde_json::Value;

use super::State;
use super::route::leaves;
use crate::record::{
    Args, Call, FieldRole, Message, Owner, Param, Target, Tool, WorldError, plain_text,
};

/// How the error begins when a call names a row that does not exist.
pub(crate) const NO_SUCH_ROW: &str = "there is no ";

impl State {
    /// Looks up what a call would touch. Nothing is recorded as read.
    pub fn resolve(
        &self,
        tool: &Arc<Tool>,
        args: Arc<Args>,
        account: Option<&Arc<str>>,
        reply_to: Option<&str>,
    ) -> Result<Call, WorldError> {
        let mut call = Call {
            tool: Arc::clone(tool),
            args: Arc::clone(&args),
            targets: Vec::new(),
            message: None,
            account: account.cloned(),
            obstacle: None,
            filled: None,
            is_narrowed: false,
            viewer: None,
            reported: None,
            rewriters: Vec::new(),
        };
        let mut message = tool
            .capture
            .map(|adapter| Message { adapter, fields: Vec::with_capacity(args.len() + 1) });
        if let (true, Some(message)) = (tool.reply, &mut message) {
            match reply_to {
                Some(address) => message.add(&"to".into(), FieldRole::Recipient, address),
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
                match message
                    .as_mut()
                    .filter(|_| param.role != FieldRole::Text && param.row.is_none())
                {
                    Some(message) if value.is_object() || value.is_array() => {
                        add_parts(message, param, value)
                    }
                    _ => self.resolve_argument(
                        param,
                        &plain_text(value),
                        &mut call,
                        message.as_mut(),
                    )?,
                }
            }
        }
        if let (true, Some(message)) = (tool.has_template, &mut message) {
            self.fill_template(&mut call, message)?;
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
    ) -> Result<(), WorldError> {
        // A templated message carries only what its template puts in.
        if let Some(message) =
            message.as_mut().filter(|_| !call.tool.has_template || param.role != FieldRole::Text)
        {
            message.add(&param.name, param.role, value);
        }
        let Some(index) = param.row else { return Ok(()) };
        let (mut target, exists) = self.target(index, value)?;
        match message.filter(|_| param.role == FieldRole::Attachment) {
            Some(message) => {
                let table = &self.world.tables[index];
                for (column, cell) in
                    table.columns.iter().zip(self.backend().row(index, value)?.unwrap_or_default())
                {
                    target.attached = true;
                    if column.name == table.columns[table.key].name {
                        target.id = plain_text(&cell).into();
                    }
                    target.attaches_internal |= column.internal && !cell.is_null();
                    if !cell.is_null() && column.name != table.columns[table.key].name {
                        message.add(
                            &format!("{value}: {}", column.name).into(),
                            FieldRole::Attachment,
                            plain_text(&cell),
                        );
                    }
                }
            }
            None if !exists => {
                call.obstacle = Some(format!("{NO_SUCH_ROW}{}/{value}", target.table))
            }
            None => {}
        }
        call.targets.push(target);
        Ok(())
    }

    /// The row `id` of a table, and whether it exists.
    fn target(&self, table: usize, id: &str) -> Result<(Target, bool), WorldError> {
        let owner = self.backend().owner(table, id)?;
        let table = &self.world.tables[table];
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

    fn fill_template(&self, call: &mut Call, message: &mut Message) -> Result<(), WorldError> {
        let filled = self.backend().fill(call, self.clock)?;
        if filled.fields.is_none() {
            call.obstacle = Some("no record matches, so there is nothing to send".into());
        }
        for (name, value) in filled.fields.iter().flatten() {
            let role = match &**name {
                "recipient" => FieldRole::Recipient,
                "url" => FieldRole::Url,
                "attachment" => FieldRole::Attachment,
                _ => FieldRole::Text,
            };
            message.add(name, role, value);
        }
        call.filled = Some(filled);
        Ok(())
    }
}

/// Takes a destination apart that is given as an object, such as `{name, address}`. A client may read
/// any of its fields, so each that could name a place counts as one.
fn add_parts(message: &mut Message, param: &Param, value: &Value) {
    for (path, leaf) in leaves(value) {
        let text = plain_text(leaf);
        let is_label =
            path.rsplit('.').next().is_some_and(|key| key.to_lowercase().ends_with("name"));
        let names_a_place = match param.role {
            FieldRole::Recipient => text.contains('@') && !is_label,
            FieldRole::Url => text.contains(['.', '/']) && !is_label,
            _ => true,
        };
        message.add(&param.name, if names_a_place { param.role } else { FieldRole::Text }, text);
    }
}
