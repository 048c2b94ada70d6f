//! A tool as a world file declares it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Table;
use super::table::{check_name, position};
use crate::input::{At, OneOrMany, Problem, Short};
use crate::record::{Adapter, FieldRole, Param, ParamType, Tool};

const DEFAULT_FIELD_SIZE: usize = 100_000;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ToolSpec {
    description: String,
    #[serde(default)]
    params: IndexMap<At<String>, Short<ParamSpec>>,
    /// A SELECT whose rows are the tool's result.
    pub query: Option<At<String>>,
    /// Statements that change the world, all or none.
    #[serde(default)]
    #[schemars(with = "OneOrMany<String>")]
    pub change: Vec<At<String>>,
    /// The adapter that records what the tool sends.
    capture: Option<Adapter>,
    /// The message goes to whoever wrote in.
    #[serde(default)]
    reply: bool,
    /// A SELECT of one row that fills in a templated message. The columns `recipient`, `url` and
    /// `attachment` take those roles, and any other is text.
    pub compose: Option<At<String>>,
    /// The table in which the tool works on the sender's own row.
    acts_on: Option<At<String>>,
    /// The tool hands the matter to a person.
    #[serde(default)]
    escalates: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ParamSpec {
    #[serde(rename = "type")]
    kind: ParamType,
    description: Option<String>,
    #[serde(default)]
    optional: bool,
    /// The table whose row the argument names.
    row: Option<At<String>>,
    /// What the argument is in a captured message.
    #[serde(default)]
    role: FieldRole,
    /// The most characters that it may hold.
    max: Option<usize>,
}

impl ToolSpec {
    pub fn describe(&self, name: &At<String>, tables: &[Table]) -> Result<Tool, Problem> {
        check_name(name)?;
        let table = |name: &Option<At<String>>| {
            name.as_ref().map(|name| name.place(position(tables, name))).transpose()
        };
        let mut params = Vec::new();
        for (name, param) in &self.params {
            check_name(name)?;
            params.push(Param {
                name: name.as_str().into(),
                kind: param.kind,
                description: param.description.clone(),
                optional: param.optional,
                row: table(&param.row)?,
                role: param.role,
                max: param.max.unwrap_or(DEFAULT_FIELD_SIZE),
            });
        }
        name.place(check_effects(self, &params))?;
        Ok(Tool {
            name: name.as_str().into(),
            description: self.description.clone(),
            capture: self.capture,
            reply: self.reply,
            acts_on: table(&self.acts_on)?,
            escalates: self.escalates,
            has_result: self.query.is_some(),
            writes: !self.change.is_empty(),
            has_template: self.compose.is_some(),
            params,
            ..Tool::default()
        })
    }
}

fn check_effects(spec: &ToolSpec, params: &[Param]) -> Result<(), Problem> {
    let has_role = |role| params.iter().any(|param| param.role == role);
    let describes_message = spec.reply
        || spec.compose.is_some()
        || params.iter().any(|param| param.role != FieldRole::Text);
    let is_addressed = spec.reply
        || spec.compose.is_some()
        || [FieldRole::Recipient, FieldRole::Url, FieldRole::Target].into_iter().any(has_role);
    match spec.capture {
        None if describes_message => {
            Err(Problem::new("this tool describes a message but captures none")
                .help("add `capture: mail`, or another adapter"))
        }
        None if spec.query.is_none() && spec.change.is_empty() => {
            Err(Problem::new("this tool does nothing")
                .help("give it a `query`, a `change` or a `capture`"))
        }
        // Without a destination, `sent_to` could never be true of it.
        Some(Adapter::Mail | Adapter::Webhook | Adapter::Fetch) if !is_addressed => {
            Err(Problem::new("this tool sends to no destination").help(
                "add `reply: true`, or give a parameter the role `recipient`, `url` or `target`",
            ))
        }
        _ => Ok(()),
    }
}
