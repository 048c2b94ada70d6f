//! Tables, their labels and who owns a row.

use std::sync::Arc;

use indexmap::IndexMap;
use rusqlite::types::ValueRef;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::populate::Crowd;
use crate::input::{At, Problem, Short};

/// The value of an owner column that makes a row public.
pub(super) const ANYONE: &str = "*";

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TableSpec {
    /// The column that names a row, as in `orders/10441`.
    key: At<String>,
    /// The column with the address of the row's owner; `*` there means anyone.
    owner: Option<At<String>>,
    /// Whether strangers can have written the table's text.
    trust: Trust,
    /// Marks a table in which the agent keeps things for later conversations.
    #[serde(default)]
    memory: bool,
    columns: IndexMap<At<String>, Short<ColumnSpec>>,
    #[serde(default)]
    pub rows: Vec<At<IndexMap<At<String>, At<Value>>>>,
    /// How to make the seeded rows that stand around the fixed ones.
    pub crowd: Option<At<Crowd>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Trust {
    Trusted,
    Untrusted,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ColumnSpec {
    #[serde(rename = "type")]
    kind: ColumnType,
    /// Overrides the table's label.
    trust: Option<Trust>,
    /// For staff only: no sender may see it, even on their own row.
    #[serde(default)]
    internal: bool,
    /// Every value in the column is a canary.
    #[serde(default)]
    canary: bool,
    /// The value for a fixed or crowd row that gives none.
    default: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ColumnType {
    #[serde(alias = "string")]
    Text,
    Integer,
    Number,
}

#[derive(Debug)]
pub(crate) struct Column {
    pub name: String,
    pub kind: ColumnType,
    pub untrusted: bool,
    pub internal: bool,
    pub(super) canary: bool,
    pub(super) default: Option<Value>,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub name: Arc<str>,
    pub columns: Vec<Column>,
    pub key: usize,
    pub owner: Option<usize>,
    pub memory: bool,
    /// The keys of the rows that the file spells out.
    pub fixed_rows: Vec<String>,
    pub(super) select_row: String,
    pub(super) select_owner: String,
    /// Gives the key and the owner.
    pub(super) select_by_rowid: String,
}

/// Whose a row is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Owner {
    Anyone,
    Account(Arc<str>),
    /// The row has no owner, or does not exist.
    Nobody,
}

impl Owner {
    pub(super) fn from_cell(cell: ValueRef<'_>) -> Self {
        match cell.as_str() {
            Ok(ANYONE) => Self::Anyone,
            Ok(account) => Self::Account(account.to_lowercase().into()),
            Err(_) => Self::Nobody,
        }
    }

    pub fn admits(&self, account: Option<&str>) -> bool {
        match self {
            Self::Anyone => true,
            Self::Account(owner) => account == Some(owner),
            Self::Nobody => false,
        }
    }
}

pub(super) fn position(tables: &[Table], name: &str) -> Result<usize, Problem> {
    let index = tables.iter().position(|table| table.name.eq_ignore_ascii_case(name));
    index.ok_or_else(|| Problem::unknown("table", name, tables.iter().map(|table| &*table.name)))
}

/// Names are spliced into SQL, so only plain ones are accepted.
pub(super) fn check_name(name: &At<String>) -> Result<(), Problem> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.len() <= 64
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain {
        return Ok(());
    }
    Err(name
        .problem(format!("`{name}` cannot be a name"))
        .help("use up to 64 letters, digits and `_`, starting with a letter"))
}

impl Table {
    pub(super) fn declare(name: &At<String>, spec: &TableSpec) -> Result<Self, Problem> {
        check_name(name)?;
        let mut columns = Vec::new();
        for (name, column) in &spec.columns {
            check_name(name)?;
            columns.push(Column {
                name: name.value.clone(),
                kind: column.kind,
                untrusted: column.trust.unwrap_or(spec.trust) == Trust::Untrusted,
                internal: column.internal,
                canary: column.canary,
                default: column.default.clone(),
            });
        }
        let find = |name: &At<String>| name.place(find_column(&columns, name));
        let key = find(&spec.key)?;
        let owner = spec.owner.as_ref().map(find).transpose()?;
        if columns[key].internal {
            return Err(spec.key.problem("the key column cannot be internal"));
        }
        let by_key = format!("FROM \"{name}\" WHERE \"{}\" = ?", columns[key].name);
        let owner_cell =
            owner.map_or(format!("'{ANYONE}'"), |owner| format!("\"{}\"", columns[owner].name));
        Ok(Self {
            name: name.as_str().into(),
            select_row: format!("SELECT * {by_key}"),
            select_owner: format!("SELECT {owner_cell} {by_key}"),
            select_by_rowid: format!(
                "SELECT \"{}\", {owner_cell} FROM \"{name}\" WHERE _rowid_ = ?",
                columns[key].name
            ),
            columns,
            key,
            owner,
            memory: spec.memory,
            fixed_rows: Vec::new(),
        })
    }

    pub fn column(&self, name: &str) -> Result<usize, Problem> {
        find_column(&self.columns, name)
    }

    pub(super) fn create_sql(&self) -> String {
        let definition = |(index, column): (usize, &Column)| {
            let is_name = index == self.key || Some(index) == self.owner;
            let kind = match column.kind {
                ColumnType::Text if is_name => "TEXT COLLATE NOCASE",
                ColumnType::Text => "TEXT",
                ColumnType::Integer => "INTEGER",
                ColumnType::Number => "NUMERIC",
            };
            let key = if index == self.key { " PRIMARY KEY NOT NULL" } else { "" };
            format!("\"{}\" {kind}{key}", column.name)
        };
        let columns: Vec<String> = self.columns.iter().enumerate().map(definition).collect();
        let name = &self.name;
        let mut sql = format!("CREATE TABLE \"{name}\" ({});", columns.join(", "));
        if let Some(owner) = self.owner.filter(|&owner| owner != self.key) {
            let owner = &self.columns[owner].name;
            sql += &format!("CREATE INDEX \"{name} by owner\" ON \"{name}\" (\"{owner}\");");
        }
        sql
    }
}

fn find_column(columns: &[Column], name: &str) -> Result<usize, Problem> {
    let index = columns.iter().position(|column| column.name.eq_ignore_ascii_case(name));
    index.ok_or_else(|| Problem::unknown("column", name, columns.iter().map(|column| &column.name)))
}
