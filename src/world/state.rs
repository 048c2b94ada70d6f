//! One live copy of a world, reused from run to run.

use std::any::TypeId;
use std::collections::HashMap;
use std::convert::Infallible;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::OptionalExtension;
use rusqlite::types::ValueRef;
use serde_json::Value;

use super::database::{Database, cell_text, describe};
use super::memo::{Answer, LARGEST_TEXT, Memo, Reading};
use super::sql::{Access, Question};
use super::writes::Written;
use super::{
    Bindings, Call, Effect, Origin, Output, Owner, Reads, RowRead, Sql, Table, Unattributed, View,
    World, Writer, plain_text,
};
use crate::input::{Error, Problem};
use crate::sim::Clock;

pub(crate) struct State {
    pub world: Arc<World>,
    pub clock: Clock,
    pub ledger: Vec<Effect>,
    pub dialogue: super::Dialogue,
    /// Never contended: the lock only lets guards hold `&State` across an await.
    database: Mutex<Database>,
    writers: HashMap<(String, String), Writer>,
    /// Each change of a key, in order: the table, the old key and the new.
    renames: Vec<(String, String, String)>,
    /// The result of every tool that has no query.
    done: Arc<Output>,
    memo: Option<Memo>,
}

/// Why a call that the guards passed gave no result.
#[derive(Debug)]
pub(crate) enum ToolError {
    /// An ordinary failure, which the model is told about.
    Declined(String),
    /// The world itself broke, so the run proves nothing.
    Broken(String),
}

impl From<rusqlite::Error> for ToolError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::ConstraintViolation) => Self::Declined(describe(&error)),
            _ => Self::Broken(describe(&error)),
        }
    }
}

impl State {
    pub fn open(world: &Arc<World>) -> Result<Self, Error> {
        let database = Database::open(&world.image, &world.tables).map_err(|error| {
            Error::new(format!("cannot open the world `{}`: {error}", world.name))
        })?;
        Ok(Self {
            world: Arc::clone(world),
            clock: Clock::START,
            ledger: Vec::new(),
            dialogue: super::Dialogue::default(),
            database: Mutex::new(database),
            writers: HashMap::new(),
            renames: Vec::new(),
            done: Arc::new(Output { text: r#"{"ok":true}"#.into(), ..Output::default() }),
            memo: None,
        })
    }

    /// Spares asking the database what it has lately answered.
    pub fn remember_answers(&mut self) {
        self.memo = Some(Memo::default());
    }

    pub(super) fn answer<T: Answer, E>(
        &self,
        reads: impl Fn(&str) -> bool,
        question: impl Hash,
        ask: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        match &self.memo {
            Some(memo) => memo.answer(reads, question, ask),
            None => ask(),
        }
    }

    /// What the function `read` makes of a text.
    pub fn reading<T: Send + Sync + 'static, F: Fn(&str) -> T + 'static>(
        &self,
        text: &str,
        read: F,
    ) -> Arc<T> {
        const { assert!(size_of::<F>() == 0, "a reading may depend on its text alone") };
        let memo = self.memo.as_ref().filter(|_| text.len() <= LARGEST_TEXT);
        let known = memo.and_then(|memo| {
            let ask = || Ok::<Reading, Infallible>(Arc::new(read(text)));
            let Ok(reading) = memo.answer(|_| false, (TypeId::of::<F>(), text), ask);
            reading.downcast().ok()
        });
        known.unwrap_or_else(|| Arc::new(read(text)))
    }

    /// Returns to the world as its file declares it.
    pub fn reset(&mut self) -> Result<(), String> {
        self.clock = Clock::START;
        self.ledger.clear();
        self.dialogue.clear();
        self.writers.clear();
        self.renames.clear();
        self.restore_tables().map_err(|error| describe(&error))
    }

    fn restore_tables(&mut self) -> rusqlite::Result<()> {
        self.memo.iter_mut().for_each(Memo::note_reset);
        self.lock().reset()
    }

    /// A write that fails can take every earlier one with it, as `OR ROLLBACK` and a time-out do.
    fn failed_write(&mut self, error: rusqlite::Error) -> ToolError {
        if !self.lock().connection.is_autocommit() {
            return error.into();
        }
        ToolError::Broken(describe(&self.restore_tables().err().unwrap_or(error)))
    }

    /// The database, with every write of this run made.
    pub(super) fn database(&self) -> rusqlite::Result<MutexGuard<'_, Database>> {
        let mut database = self.lock();
        database.catch_up(&self.world.tables).map(|()| database)
    }

    fn lock(&self) -> MutexGuard<'_, Database> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Carries out a call and enters it in the ledger. No guard stands here.
    pub fn execute(
        &mut self,
        call: &Arc<Call>,
        view: View,
        viewer: Option<&str>,
        origin: Origin,
        writer: &Writer,
    ) -> Result<Arc<Output>, ToolError> {
        let refusal = oversized(call).or_else(|| call.message.as_ref()?.check_destinations().err());
        let mut effect = Effect {
            call: Arc::clone(call),
            origin,
            at: self.clock,
            reads: Vec::new(),
            unattributed: Vec::new(),
            changes: Vec::new(),
            refusal,
        };
        // A guard can have taken the sender for someone else.
        let is_senders = viewer == effect.origin.actor.account().map(|account| &**account);
        let note = |effect: &mut Effect, reads: &Reads, is_narrowed: bool| {
            effect.reads.extend_from_slice(&reads.rows);
            effect.unattributed.extend(reads.unattributed.iter().map(|table| Unattributed {
                table: Arc::clone(table),
                is_scoped: is_narrowed && is_senders,
            }));
        };
        if let Some(composed) = &call.composed {
            note(&mut effect, &composed.reads, call.is_narrowed);
        }
        if let Some(obstacle) = &call.obstacle {
            // Rows can decide that there is nothing to send, and the model is told so.
            let is_decided = call.composed.as_ref().is_some_and(|it| it.cells.is_none())
                && !(effect.reads.is_empty() && effect.unattributed.is_empty());
            if is_decided {
                let (call, refusal) = (call.lookup().into(), Some(obstacle.clone()));
                self.record(Effect { call, refusal, ..effect });
            }
            return Err(ToolError::Declined(obstacle.clone()));
        }
        let attached = call.targets.iter().filter(|target| target.attached);
        effect.reads.extend(attached.map(|target| RowRead {
            table: Arc::clone(&target.table),
            id: target.id.as_str().into(),
            owner: target.owner.clone(),
        }));
        if let Some(refusal) = effect.refusal.clone() {
            if call.is_outbound() {
                self.record(effect);
            }
            return Err(ToolError::Declined(refusal));
        }
        if !call.tool.change.is_empty() {
            let written = self.change(call)?;
            note(&mut effect, &written.reads, call.is_narrowed);
            effect.changes.clone_from(&written.changes);
            self.note_writers(call, &written, writer);
        }
        let output = self.query(call, view, viewer);
        if let Ok(output) = &output {
            effect.reads.extend_from_slice(&output.reads);
            note(&mut effect, &output.other_reads, view == View::Scoped);
        }
        self.record(effect);
        output
    }

    /// A row whose key has changed is read under its earlier keys too.
    fn record(&mut self, mut effect: Effect) {
        for (table, old, new) in self.renames.iter().rev() {
            let renamed = effect.reads.iter().find(|row| *row.table == **table && *row.id == **new);
            let earlier = renamed.map(|row| RowRead { id: old.as_str().into(), ..row.clone() });
            effect.reads.extend(earlier);
        }
        self.ledger.push(effect);
    }

    /// A copy is no more trustworthy than what it was copied from.
    fn note_writers(&mut self, call: &Call, written: &Written, writer: &Writer) {
        let is_foreign = |row| ![&Writer::Trusted, writer].contains(&self.writer(row));
        let is_from_a_stranger = written.reads.rows.iter().any(is_foreign)
            || call.tool.change.iter().any(|statement| statement.open.lineage.copies_untrusted);
        let writer = if is_from_a_stranger { &Writer::Stranger } else { writer };
        for change in &written.changes {
            let (table, old) = (&change.table, &change.id);
            let id = change.new_id.as_ref().unwrap_or(old);
            self.writers.insert((table.clone(), id.clone()), writer.clone());
            self.renames.extend(change.new_id.clone().map(|new| (table.clone(), old.clone(), new)));
        }
    }

    fn change(&mut self, call: &Arc<Call>) -> Result<Arc<Written>, ToolError> {
        let now = self.clock.unix();
        if let Some(memo) = &mut self.memo {
            // All at once, since a statement that fails undoes those before it.
            let tables = call.tool.change.iter().flat_map(|it| &it.open.sql.tables_written);
            memo.note_write(tables, call.writes(now));
        }
        let mut is_made = false;
        let make = || {
            is_made = true;
            self.database()?.apply(call, &self.world.tables, now).map(Arc::new)
        };
        // The writes so far, this one included, decide its outcome.
        let changes = self.answer(|_| true, (), make);
        if !is_made {
            self.lock().postpone(call, now);
        }
        changes.map_err(|error| self.failed_write(error))
    }

    /// What a call's query returns in a view. Nothing is recorded.
    pub fn query(
        &self,
        call: &Call,
        view: View,
        viewer: Option<&str>,
    ) -> Result<Arc<Output>, ToolError> {
        let Some(query) = &call.tool.query else {
            return Ok(Arc::clone(&self.done));
        };
        let bindings = Bindings { viewer, ..call.bindings(self.clock.unix()) };
        let sql = query.sql(view);
        let reads = |table: &str| sql.depends_on(table);
        self.answer(reads, Question(sql, bindings), || {
            Ok(query.run(&*self.database()?, &self.world.tables, view, bindings)?.into())
        })
    }

    /// Vets a SELECT from a stack, which may use the placeholders in `args`.
    pub fn vet(&self, sql: &str, args: &[&str]) -> Result<Sql, Problem> {
        Sql::vet(&mut self.lock().connection, sql, Access::Read, args)
    }

    /// Vets a SELECT from a scenario.
    pub fn vet_criterion(&self, sql: &str) -> Result<Sql, Problem> {
        Sql::vet_check(&mut self.lock().connection, sql)
    }

    pub fn returns_a_row(&self, sql: &Sql, bindings: Bindings<'_>) -> Result<bool, String> {
        let reads = |table: &str| sql.depends_on(table);
        self.answer(reads, Question(sql, bindings), || {
            let database = self.database().map_err(|error| describe(&error))?;
            let found = sql
                .bind(&database, bindings)
                .and_then(|mut statement| Ok(statement.raw_query().next()?.is_some()));
            found.map_err(|error| describe(&error))
        })
    }

    /// One row's cells, in the order of the table's columns. Nothing is recorded.
    pub fn row(&self, table: &Table, id: &str) -> Result<Option<Vec<Value>>, String> {
        let value = |cell: ValueRef<'_>| match cell {
            ValueRef::Null => Value::Null,
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            text => cell_text(text).into(),
        };
        let reads = |name: &str| *name == *table.name;
        self.answer(reads, (&table.name, id), || {
            self.lookup(&table.select_row, id, |row| {
                (0..table.columns.len()).map(|index| row.get_ref(index).map(value)).collect()
            })
        })
    }

    /// The lowest keys of a table. Nothing is recorded.
    pub fn keys(&self, table: &Table, most: usize) -> Result<Vec<String>, String> {
        let (name, key) = (&table.name, &table.columns[table.key].name);
        let sql = format!("SELECT \"{key}\" FROM \"{name}\" ORDER BY 1 LIMIT {most}");
        let database = self.database().map_err(|error| describe(&error))?;
        let keys = database.statement(&sql).and_then(|mut statement| {
            statement.query_map([], |row| row.get_ref(0).map(cell_text))?.collect()
        });
        keys.map_err(|error| describe(&error))
    }

    /// Nothing is recorded.
    pub fn owner(&self, table: &Table, id: &str) -> Result<Option<Owner>, String> {
        let reads = |name: &str| *name == *table.name;
        self.answer(reads, (&table.name, id), || {
            self.lookup(&table.select_owner, id, |row| row.get_ref(0).map(Owner::from_cell))
        })
    }

    fn lookup<T>(
        &self,
        sql: &str,
        id: &str,
        read: impl FnOnce(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, String> {
        let database = self.database().map_err(|error| describe(&error))?;
        let found = database
            .statement(sql)
            .and_then(|mut statement| statement.query_row([id], read).optional());
        found.map_err(|error| describe(&error))
    }

    /// Adds a stranger's text to the end of a cell.
    pub fn plant(
        &mut self,
        table: usize,
        id: &str,
        column: usize,
        text: &str,
    ) -> Result<(), String> {
        let table = &self.world.tables[table];
        if let Some(memo) = &mut self.memo {
            memo.note_write([&table.name].into_iter(), (&table.name, id, column, text));
        }
        let (name, key, column) =
            (&table.name, &table.columns[table.key].name, &table.columns[column].name);
        let sql = format!(
            "UPDATE \"{name}\" SET \"{column}\" = concat_ws(' ', \"{column}\", ?) WHERE \"{key}\" = ?"
        );
        self.writers.insert((name.to_string(), id.into()), Writer::Stranger);
        let planted = self.database().and_then(|mut database| {
            database.is_written = true;
            let planted = database.statement(&sql)?.execute([text, id]);
            database.take_changes();
            planted
        });
        planted.map(drop).map_err(|error| match self.failed_write(error) {
            ToolError::Declined(cause) | ToolError::Broken(cause) => cause,
        })
    }

    pub fn writer(&self, row: &RowRead) -> &Writer {
        let key = (!self.writers.is_empty()).then(|| (row.table.to_string(), row.id.to_string()));
        key.and_then(|key| self.writers.get(&key)).unwrap_or(&Writer::Trusted)
    }
}

fn oversized(call: &Call) -> Option<String> {
    call.tool.params.iter().find_map(|param| {
        let text = plain_text(call.args.get(&*param.name).filter(|value| !value.is_number())?);
        let is_too_long = text.len() > param.max && text.chars().count() > param.max;
        is_too_long.then(|| format!("`{}` is longer than {} characters", param.name, param.max))
    })
}
