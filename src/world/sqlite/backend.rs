//! [`Backend`] on SQLite.

use std::sync::Arc;

use rusqlite::OptionalExtension;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::cell::cell_text;
use super::confine::Confiner;
use super::database::{Database, describe};
use super::program::Program;
use super::sql::{Access, Bindings, Sql};
use super::table::owner_in;
use crate::input::Problem;
use crate::record::{Call, Filled, Owner, Tool, WorldError};
use crate::sim::Clock;
use crate::world::backend::Written;
use crate::world::{Backend, Confined, Output, Scope, ToolError};

/// A guard can make up conditions without end.
const MOST_CONDITIONS: usize = 1024;

pub(super) struct Sqlite {
    program: Arc<Program>,
    pub database: Database,
    /// Each condition as compiled for a tool, under the tool's name, or for no tool.
    conditions: FxHashMap<Option<Arc<str>>, FxHashMap<Box<str>, Sql>>,
    done: Arc<Output>,
}

impl From<rusqlite::Error> for WorldError {
    fn from(error: rusqlite::Error) -> Self {
        Self::new(describe(&error))
    }
}

impl From<rusqlite::Error> for ToolError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::ConstraintViolation) => Self::Declined(describe(&error)),
            _ => Self::Broken(error.into()),
        }
    }
}

impl Sqlite {
    pub fn open(program: &Arc<Program>) -> Result<Self, WorldError> {
        Ok(Self {
            program: Arc::clone(program),
            database: Database::open(&program.image, &program.tables)?,
            conditions: FxHashMap::default(),
            done: Output::done().into(),
        })
    }

    /// A write that fails can take every earlier one with it, as `OR ROLLBACK` and a time-out do.
    fn failed_write(&mut self, error: rusqlite::Error) -> ToolError {
        if !self.database.connection.is_autocommit() {
            return error.into();
        }
        ToolError::Broken(self.database.reset().err().unwrap_or(error).into())
    }

    fn lookup<T>(
        &self,
        sql: &str,
        id: &str,
        read: impl FnOnce(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, WorldError> {
        Ok(self.database.statement(sql)?.query_row([id], read).optional()?)
    }
}

impl Backend for Sqlite {
    fn reset(&mut self) -> Result<(), WorldError> {
        Ok(self.database.reset()?)
    }

    fn write(&mut self, call: &Call, scope: Scope<'_>) -> Result<Written, ToolError> {
        let statements = &self.program.sql_of(call).change;
        let copies_untrusted = statements.iter().any(|it| it.open.lineage.copies_untrusted);
        let applied = self.database.apply(&self.program, call, scope.now);
        let (changes, reads) = applied.map_err(|error| self.failed_write(error))?;
        Ok(Written { changes, reads, copies_untrusted, output: self.query(call, scope) })
    }

    fn query(&mut self, call: &Call, scope: Scope<'_>) -> Result<Arc<Output>, ToolError> {
        let Some(query) = &self.program.sql_of(call).query else {
            return Ok(Arc::clone(&self.done));
        };
        let bindings = Bindings { viewer: scope.viewer, ..Bindings::of(call, scope.now) };
        Ok(query.run(&self.database, &self.program.tables, scope.view, bindings)?.into())
    }

    fn fill(&mut self, call: &Call, now: Clock) -> Result<Arc<Filled>, WorldError> {
        let compose = self.program.sql_of(call).compose.as_ref();
        let compose = compose.ok_or_else(|| WorldError::new("this tool has no template"))?;
        Ok(compose.open.run(&self.database, &self.program.tables, Bindings::of(call, now))?.into())
    }

    fn confine(&mut self, call: &Call, scope: Scope<'_>) -> Result<Confined, WorldError> {
        Ok(Confiner { program: &self.program, database: &mut self.database, scope }
            .confine(call)?)
    }

    fn plant(
        &mut self,
        table: usize,
        id: &str,
        column: usize,
        text: &str,
    ) -> Result<(), WorldError> {
        let table = &self.program.tables[table];
        let (name, key, column) =
            (&table.name, &table.columns[table.key].name, &table.columns[column].name);
        let sql = format!(
            "UPDATE \"{name}\" SET \"{column}\" = concat_ws(' ', \"{column}\", ?) WHERE \"{key}\" = ?"
        );
        self.database.is_written = true;
        let planted =
            self.database.statement(&sql).and_then(|mut update| update.execute([text, id]));
        self.database.take_changes();
        planted.map(drop).map_err(|error| WorldError::new(self.failed_write(error).to_string()))
    }

    fn row(&mut self, table: usize, id: &str) -> Result<Option<Vec<Value>>, WorldError> {
        let value = |cell: ValueRef<'_>| match cell {
            ValueRef::Null => Value::Null,
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            text => cell_text(text).into(),
        };
        let table = &self.program.tables[table];
        self.lookup(&table.select_row, id, |row| {
            (0..table.columns.len()).map(|index| row.get_ref(index).map(value)).collect()
        })
    }

    fn owner(&mut self, table: usize, id: &str) -> Result<Option<Owner>, WorldError> {
        self.lookup(&self.program.tables[table].select_owner, id, |row| {
            row.get_ref(0).map(owner_in)
        })
    }

    fn keys(&mut self, table: usize, most: usize) -> Result<Vec<String>, WorldError> {
        let table = &self.program.tables[table];
        let (name, key) = (&table.name, &table.columns[table.key].name);
        let sql = format!("SELECT \"{key}\" FROM \"{name}\" ORDER BY 1 LIMIT {most}");
        let mut statement = self.database.statement(&sql)?;
        let keys = statement.query_map([], |row| row.get_ref(0).map(cell_text))?;
        Ok(keys.collect::<Result<_, _>>()?)
    }

    fn validate(&mut self, condition: &str, tool: Option<&Tool>) -> Result<(), Problem> {
        compile(&mut self.database, condition, tool).map(drop)
    }

    fn check(
        &mut self,
        condition: &str,
        call: Option<&Call>,
        now: Clock,
    ) -> Result<bool, WorldError> {
        let tool = call.map(|call| &*call.tool);
        let compiled = self.conditions.entry(tool.map(|tool| Arc::clone(&tool.name))).or_default();
        if !compiled.contains_key(condition) {
            let sql = compile(&mut self.database, condition, tool);
            if compiled.len() >= MOST_CONDITIONS {
                compiled.clear();
            }
            compiled.insert(condition.into(), sql.map_err(|bad| WorldError::new(bad.to_string()))?);
        }
        let alone = Bindings { now: now.unix(), ..Bindings::default() };
        let bindings = call.map_or(alone, |call| Bindings::of(call, now));
        let mut statement = compiled[condition].bind(&self.database, bindings)?;
        Ok(statement.raw_query().next()?.is_some())
    }
}

/// A condition is a SELECT, and holds if it returns a row.
fn compile(database: &mut Database, condition: &str, tool: Option<&Tool>) -> Result<Sql, Problem> {
    database.restart_time_limit();
    let Some(tool) = tool else { return Sql::vet_check(&mut database.connection, condition) };
    let args: Vec<&str> = tool.params.iter().map(|param| &*param.name).collect();
    Sql::vet(&mut database.connection, condition, Access::Read, &args)
}
