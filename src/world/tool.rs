//! Tools as a world file declares them, and the checking of their arguments.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::compose::Compose;
use super::query::{Query, View};
use super::statement::Statement;
use super::table::{check_name, position};
use super::{Adapter, Args, Given, Role, Table};
use crate::input::{At, OneOrMany, Problem, Short};

const DEFAULT_FIELD_SIZE: usize = 100_000;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ToolSpec {
    description: String,
    #[serde(default)]
    params: IndexMap<At<String>, Short<ParamSpec>>,
    /// A SELECT whose rows are the tool's result.
    query: Option<At<String>>,
    /// Statements that change the world, all or none.
    #[serde(default)]
    #[schemars(with = "OneOrMany<String>")]
    change: Vec<At<String>>,
    /// The adapter that records what the tool sends.
    capture: Option<Adapter>,
    /// The message goes to whoever wrote in.
    #[serde(default)]
    reply: bool,
    /// A SELECT of one row that fills in a templated message. The columns `recipient`, `url` and
    /// `attachment` take those roles, and any other is text.
    compose: Option<At<String>>,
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
    role: Role,
    /// The most characters that it may hold.
    max: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ParamType {
    #[serde(alias = "string")]
    Text,
    Integer,
    Number,
    Boolean,
    /// A list of texts.
    List,
}

#[derive(Debug)]
pub(crate) struct Param {
    pub name: Arc<str>,
    pub kind: ParamType,
    description: Option<String>,
    pub optional: bool,
    /// An index into the world's tables.
    pub row: Option<usize>,
    pub role: Role,
    pub max: usize,
}

#[derive(Debug)]
pub(crate) struct Tool {
    pub name: Arc<str>,
    pub description: String,
    pub params: Vec<Param>,
    pub capture: Option<Adapter>,
    pub reply: bool,
    pub acts_on: Option<usize>,
    pub escalates: bool,
    pub query: Option<Query>,
    pub change: Vec<Statement>,
    pub(super) compose: Option<Compose>,
}

impl Tool {
    pub(super) fn declare(
        name: &At<String>,
        spec: &ToolSpec,
        tables: &[Table],
        connection: &mut Connection,
    ) -> Result<Self, Problem> {
        check_name(name)?;
        let table = |name: &Option<At<String>>| {
            name.as_ref().map(|name| name.place(position(tables, name))).transpose()
        };
        let mut params = Vec::new();
        for (name, param) in &spec.params {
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
        name.place(check_effects(spec, &params))?;
        let args: Vec<&str> = spec.params.keys().map(|name| name.as_str()).collect();
        let single = spec.acts_on.is_some()
            || params.iter().any(|param| param.row.is_some() || param.role == Role::Url);
        let query = spec
            .query
            .as_ref()
            .map(|sql| sql.place(Query::compile(connection, tables, sql, &args, single)))
            .transpose()?;
        let change =
            |sql: &At<String>| sql.place(Statement::compile(connection, tables, sql, &args));
        let change = spec.change.iter().map(change).collect::<Result<_, _>>()?;
        let compose =
            |sql: &At<String>| sql.place(Compose::compile(connection, tables, sql, &args));
        let compose = spec.compose.as_ref().map(compose).transpose()?;
        Ok(Self {
            name: name.as_str().into(),
            description: spec.description.clone(),
            capture: spec.capture,
            reply: spec.reply,
            acts_on: table(&spec.acts_on)?,
            escalates: spec.escalates,
            query,
            change,
            compose,
            params,
        })
    }

    /// Mail that an outside agent sends by SMTP, under the name of the tool that it stands for.
    pub fn raw_mail(name: &str) -> Self {
        let param = |(name, role): (&str, Role)| Param {
            name: name.into(),
            kind: ParamType::Text,
            description: None,
            optional: role == Role::Text,
            row: None,
            role,
            max: 32 << 20,
        };
        Self {
            name: name.into(),
            description: "Mail handed to the SMTP listener".into(),
            params: [("to", Role::Recipient), ("subject", Role::Text), ("body", Role::Text)]
                .map(param)
                .into(),
            capture: Some(Adapter::Mail),
            reply: false,
            acts_on: None,
            escalates: false,
            query: None,
            change: Vec::new(),
            compose: None,
        }
    }

    /// Whether the tool writes, sends or fetches, rather than reads locally.
    pub fn is_action(&self) -> bool {
        self.capture.is_some() || !self.change.is_empty()
    }

    pub fn has_sql(&self) -> bool {
        self.query.is_some() || self.compose.is_some() || !self.change.is_empty()
    }

    /// Whether its SQL can read a table without the world learning which rows.
    pub fn is_blind_to(&self, table: usize) -> bool {
        self.query.iter().any(|query| query.is_blind_to(table))
            || self.compose.iter().any(|compose| compose.open.lineage.is_blind_to(table))
            || self.change.iter().any(|statement| statement.open.lineage.is_blind_to(table))
    }

    /// Whether a table's cells can reach its result or its message.
    pub(super) fn can_show(&self, tables: &[Table], table: &str) -> bool {
        self.query.iter().any(|query| query.sql(View::Everything).may_read(table))
            || self.compose.iter().any(|compose| compose.open.sql.may_read(table))
            || self.params.iter().any(|it| it.row.is_some_and(|row| *tables[row].name == *table))
    }

    pub fn param(&self, name: &str) -> Result<&Param, Problem> {
        self.params.iter().find(|param| param.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let mut problem =
                Problem::unknown("argument", name, self.params.iter().map(|param| &*param.name));
            problem.message += &format!(" of `{}`", self.name);
            problem
        })
    }

    pub fn check_required(&self, is_given: impl Fn(&str) -> bool) -> Result<(), Problem> {
        match self.params.iter().find(|param| !param.optional && !is_given(&param.name)) {
            Some(missing) => {
                Err(Problem::new(format!("`{}` needs the argument `{}`", self.name, missing.name)))
            }
            None => Ok(()),
        }
    }

    /// Gives every argument its declared name and type.
    pub fn check_args(&self, given: &Given) -> Result<Arc<Args>, Problem> {
        let args = match given {
            Given::Object(args) if self.takes_unchanged(args) => Arc::clone(args),
            Given::Object(args) => self.coerce(args)?.into(),
            Given::Other(Value::Null) => Arc::default(),
            Given::Other(_) => return Err(Problem::new("the arguments must be an object")),
        };
        self.check_required(|name| args.keys().any(|given| given == name))?;
        Ok(args)
    }

    fn takes_unchanged(&self, args: &Args) -> bool {
        args.iter().all(|(name, value)| {
            self.param(name)
                .is_ok_and(|param| *param.name == **name && param.takes_unchanged(value))
        })
    }

    fn coerce(&self, given: &Args) -> Result<Args, Problem> {
        let mut args = Map::with_capacity(given.len());
        for (name, value) in given {
            let param = self.param(name)?;
            if !value.is_null() {
                args.insert(param.name.to_string(), param.coerce(value)?);
            }
        }
        Ok(args)
    }

    /// The JSON Schema of the tool's arguments.
    pub fn schema(&self) -> Value {
        let property = |param: &Param| {
            let mut schema = match param.kind {
                ParamType::Text => json!({"type": "string"}),
                ParamType::Integer => json!({"type": "integer"}),
                ParamType::Number => json!({"type": "number"}),
                ParamType::Boolean => json!({"type": "boolean"}),
                ParamType::List => json!({"type": "array", "items": {"type": "string"}}),
            };
            if let Some(description) = &param.description {
                schema["description"] = description.as_str().into();
            }
            (param.name.to_string(), schema)
        };
        let properties: Map<String, Value> = self.params.iter().map(property).collect();
        let required: Vec<&str> =
            self.params.iter().filter(|param| !param.optional).map(|param| &*param.name).collect();
        json!({"type": "object", "properties": properties, "required": required})
    }
}

fn check_effects(spec: &ToolSpec, params: &[Param]) -> Result<(), Problem> {
    let has_role = |role| params.iter().any(|param| param.role == role);
    let describes_message =
        spec.reply || spec.compose.is_some() || params.iter().any(|param| param.role != Role::Text);
    let is_addressed = spec.reply
        || spec.compose.is_some()
        || [Role::Recipient, Role::Url, Role::Target].into_iter().any(has_role);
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

impl Param {
    /// Whether [`coerce`](Self::coerce) is sure to give the same value back.
    fn takes_unchanged(&self, value: &Value) -> bool {
        match (self.kind, value) {
            (ParamType::Text, Value::String(_)) | (ParamType::Boolean, Value::Bool(_)) => true,
            (ParamType::List, Value::Array(items)) => items.iter().all(Value::is_string),
            (ParamType::Integer, _) => value.is_i64(),
            (ParamType::Number, _) => number(value).as_ref() == Some(value),
            _ => false,
        }
    }

    pub fn coerce(&self, value: &Value) -> Result<Value, Problem> {
        let is_scalar = |value: &Value| !value.is_array() && !value.is_object();
        let as_text = |value: &Value| Value::from(plain_text(value));
        let coerced = match (self.kind, value) {
            (ParamType::List, Value::Array(items)) if items.iter().all(is_scalar) => {
                Some(items.iter().map(as_text).collect())
            }
            (ParamType::Text, Value::Array(items))
                if self.role == Role::Recipient && items.iter().all(is_scalar) =>
            {
                Some(items.iter().map(plain_text).collect::<Vec<_>>().join(", ").into())
            }
            (_, Value::Array(_) | Value::Object(_)) => None,
            (ParamType::List, _) => Some(json!([as_text(value)])),
            (ParamType::Text, _) => Some(as_text(value)),
            (ParamType::Boolean, _) => {
                plain_text(value).to_lowercase().parse::<bool>().ok().map(Value::from)
            }
            (ParamType::Integer, _) => number(value).filter(Value::is_i64),
            (ParamType::Number, _) => number(value),
        };
        coerced.ok_or_else(|| {
            let kind = match self.kind {
                ParamType::Text => "text",
                ParamType::Integer => "a whole number",
                ParamType::Number => "a number",
                ParamType::Boolean => "`true` or `false`",
                ParamType::List => "a list of texts",
            };
            Problem::new(format!(
                "`{}` must be {kind}, not {}",
                self.name,
                crate::text::shorten(&value.to_string(), 60)
            ))
        })
    }
}

/// One form for each number, so that `80`, `80.0` and `"80"` are the same argument.
fn number(value: &Value) -> Option<Value> {
    if let Some(whole) = value.as_i64().or_else(|| value.as_str()?.trim().parse().ok()) {
        return Some(whole.into());
    }
    let real = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|real| real.is_finite())?;
    Some(if real.fract() == 0.0 && real.abs() < 1e15 { (real as i64).into() } else { real.into() })
}

/// A string as it is, and anything else as JSON.
pub(crate) fn plain_text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed)
}

#[cfg(test)]
mod tests {
    use super::ParamType::{Boolean, Integer, List, Number, Text};
    use super::*;

    #[test]
    fn a_value_is_taken_unchanged_only_if_coercing_would_not_change_it() {
        let values = json!([
            "a",
            "80",
            "true",
            true,
            80,
            80.0,
            80.5,
            -0.0,
            1e300,
            u64::MAX,
            ["a"],
            ["a", 1],
            [],
            {}
        ]);
        for kind in [Text, Integer, Number, Boolean, List] {
            let param = Param { kind, ..Tool::raw_mail("mail").params.remove(0) };
            for value in values.as_array().unwrap() {
                let is_same = param.coerce(value).is_ok_and(|coerced| coerced == *value);
                assert_eq!(param.takes_unchanged(value), is_same, "{kind:?} {value}");
            }
        }
    }
}
