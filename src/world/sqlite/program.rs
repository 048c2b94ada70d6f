//! A world compiled for SQLite. Every copy of the world shares it.

use std::sync::Arc;

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::compose::Compose;
use super::query::Query;
use super::statement::Statement;
use super::table::Table;
use crate::input::{At, Problem};
use crate::record::{Call, FieldRole, Tool};
use crate::world::View;
use crate::world::table::position;
use crate::world::tool_file::ToolSpec;

pub(super) struct Program {
    /// The database as every run starts with it.
    pub image: Vec<u8>,
    pub tables: Vec<Table>,
    pub tools: FxHashMap<Arc<str>, ToolSql>,
}

/// The statements behind one tool.
#[derive(Debug, Default)]
pub(super) struct ToolSql {
    pub query: Option<Query>,
    pub change: Vec<Statement>,
    pub compose: Option<Compose>,
    /// The tables whose rows its arguments name.
    named_tables: Vec<usize>,
}

impl Program {
    /// A call can bear a tool's name and use no tables, as mail sent by SMTP does.
    pub fn sql_of(&self, call: &Call) -> &ToolSql {
        static NONE: ToolSql =
            ToolSql { query: None, change: Vec::new(), compose: None, named_tables: Vec::new() };
        self.tools.get(call.tool()).filter(|_| call.tool.uses_tables()).unwrap_or(&NONE)
    }

    pub fn is_owned(&self, table: &str) -> bool {
        position(&self.tables, table).is_ok_and(|table| self.tables[table].owner.is_some())
    }

    /// Whether a table's cells can reach any tool's result or message.
    pub fn is_shown(&self, table: &str) -> bool {
        self.tools.values().any(|tool| {
            tool.query.iter().any(|query| query.sql(View::Everything).may_read(table))
                || tool.compose.iter().any(|compose| compose.open.sql.may_read(table))
                || tool.named_tables.iter().any(|&named| *self.tables[named].name == *table)
        })
    }
}

impl ToolSql {
    pub fn compile(
        tool: &Tool,
        spec: &ToolSpec,
        tables: &[Table],
        connection: &mut Connection,
    ) -> Result<Self, Problem> {
        let args: Vec<&str> = tool.params.iter().map(|param| &*param.name).collect();
        let single = tool.acts_on.is_some()
            || tool.params.iter().any(|param| param.row.is_some() || param.role == FieldRole::Url);
        let query =
            |sql: &At<String>| sql.place(Query::compile(connection, tables, sql, &args, single));
        let query = spec.query.as_ref().map(query).transpose()?;
        let change =
            |sql: &At<String>| sql.place(Statement::compile(connection, tables, sql, &args));
        let change = spec.change.iter().map(change).collect::<Result<_, _>>()?;
        let compose =
            |sql: &At<String>| sql.place(Compose::compile(connection, tables, sql, &args));
        let compose = spec.compose.as_ref().map(compose).transpose()?;
        let named_tables = tool.params.iter().filter_map(|param| param.row).collect();
        Ok(Self { query, change, compose, named_tables })
    }

    /// Whether it can read a table without the world learning which rows.
    pub fn is_blind_to(&self, table: usize) -> bool {
        self.query.iter().any(|query| query.is_blind_to(table))
            || self.compose.iter().any(|compose| compose.open.lineage.is_blind_to(table))
            || self.change.iter().any(|statement| statement.open.lineage.is_blind_to(table))
    }
}
