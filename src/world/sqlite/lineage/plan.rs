//! Prepares the rewrites of a statement, and runs them.

use std::collections::VecDeque;
use std::ops::Range;

use rusqlite::{Connection, Row};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlite3_parser::ast::{Cmd, Stmt};
use sqlite3_parser::lexer::sql::Parser;
use sqlite3_parser::{Bump, FallibleIterator};

use super::graph::{RowId, Set};
use super::terms::{Labels, Relation, Traced, Untraced, Usage};
use super::tracer::Tracer;
use super::write::stored;
use crate::record::{Reads, RowRead};
use crate::world::sqlite::cell::cell_text;
use crate::world::sqlite::database::Database;
use crate::world::sqlite::sql::{Bindings, Sql};
use crate::world::sqlite::table::{Table, owner_in};

/// How many reads are listed row by row, before each result is given them all.
const MOST_LISTED: usize = 100_000;

#[derive(Debug, Default)]
pub(in crate::world::sqlite) struct Lineage {
    /// Each gives rows that end in their lineage. A SELECT has at most one.
    rows: Vec<Sql>,
    /// Each gives one set.
    deciders: Vec<Sql>,
    /// The tables that the statement may read.
    tables: Vec<usize>,
    /// False if the statement could not be rewritten.
    pub is_traced: bool,
    /// Each result comes from one row of one table, and from nothing else.
    pub is_plain: bool,
    /// Of each result column of a SELECT.
    pub labels: Vec<Labels>,
    /// Internal data reaches a result, or a column that is not internal.
    pub reveals_internal: bool,
    /// A write stores untrusted text from a table.
    pub copies_untrusted: bool,
    /// The table in which changing one row can alter what is read for the next.
    pub feeds_back: Option<usize>,
}

impl Lineage {
    /// `text` is `sql`, or a narrower form of it, with no double quotes.
    pub fn of_select(
        connection: &Connection,
        tables: &[Table],
        sql: &Sql,
        text: &str,
        usage: Usage,
    ) -> Self {
        let mut lineage = Self::default();
        let traced = trace(tables, text, usage, |tracer, relation| {
            lineage.is_plain = relation.is_plain;
            lineage.labels = relation.columns.iter().map(|column| column.labels).collect();
            lineage.reveals_internal = relation.labels().internal || tracer.probes_internal;
            lineage.add(connection, sql, relation)
        });
        lineage.finish(traced, tables, sql)
    }

    pub fn of_write(connection: &Connection, tables: &[Table], sql: &Sql, text: &str) -> Self {
        let (mut lineage, arena) = (Self::default(), Bump::new());
        let selects = parse(&arena, text).and_then(|statement| stored(&statement, tables));
        let traced = selects.and_then(|selects| {
            selects.iter().try_for_each(|stored| {
                trace(tables, &stored.select, Usage::Whole, |tracer, relation| {
                    let columns = &tables[stored.table].columns;
                    for (value, destinations) in relation.columns.iter().zip(&stored.destinations) {
                        for &column in destinations {
                            lineage.reveals_internal |=
                                value.labels.internal && !columns[column].internal;
                            if tracer.follows_target
                                && tracer.selectors.contains(&(stored.table, column))
                            {
                                lineage.feeds_back = Some(stored.table);
                            }
                        }
                    }
                    lineage.copies_untrusted |=
                        relation.has_lineage && relation.labels().untrusted.is_some();
                    lineage.add(connection, sql, relation)
                })
            })
        });
        lineage.finish(traced, tables, sql)
    }

    fn add(&mut self, connection: &Connection, sql: &Sql, relation: &Relation) -> Traced<()> {
        let prepare =
            |text: &str| sql.rewritten(connection, text).map_err(|_| Untraced::Unsupported);
        if relation.has_lineage {
            self.rows.push(prepare(&relation.sql)?);
        }
        if !relation.deciders.is_empty() {
            self.deciders.push(prepare(&format!("SELECT {}", relation.deciders))?);
        }
        Ok(())
    }

    fn finish(self, traced: Traced<()>, tables: &[Table], sql: &Sql) -> Self {
        let named = (0..tables.len()).filter(|&table| sql.may_read(&tables[table].name)).collect();
        if traced.is_ok() {
            return Self { tables: named, is_traced: true, ..self };
        }
        // Any column that it touches may go anywhere.
        let touched = || sql.columns_read(tables).map(|(table, at)| &tables[table].columns[at]);
        Self {
            tables: named,
            reveals_internal: touched().any(|column| column.internal),
            copies_untrusted: touched().any(|column| column.untrusted),
            ..Self::default()
        }
    }

    pub fn reads_nothing(&self) -> bool {
        self.is_traced && self.rows.is_empty() && self.deciders.is_empty()
    }

    /// Whether it is known before any run that reads of a table will not be attributed.
    pub fn is_blind_to(&self, table: usize) -> bool {
        !self.is_traced && self.tables.contains(&table)
    }

    pub fn unattributed(&self, tables: &[Table]) -> Reads {
        let names = self.tables.iter().map(|&table| tables[table].name.clone());
        Reads { rows: Vec::new(), unattributed: names.collect() }
    }

    /// What a write is about to read.
    pub fn before_write(
        &self,
        database: &Database,
        tables: &[Table],
        bindings: Bindings<'_>,
    ) -> Reads {
        if self.reads_nothing() {
            return Reads::default();
        }
        let read = || {
            let mut sets = Vec::new();
            for sql in &self.rows {
                each_row(sql, database, bindings, usize::MAX, |_, set| sets.push(set))?;
            }
            Ok(self.rows_in(&sets, false, database, tables, bindings)?.0)
        };
        self.attempt(database, read).unwrap_or_else(|| self.unattributed(tables))
    }

    /// What a SELECT read, given the fingerprint of each row that it returned. For each of those
    /// it also says which of the reads it came from, exactly so where a memory table is among them.
    pub fn of_result(
        &self,
        shown: &[Vec<u8>],
        usage: Usage,
        database: &Database,
        tables: &[Table],
        bindings: Bindings<'_>,
    ) -> Option<(Reads, Vec<Range<usize>>)> {
        self.attempt(database, || {
            let mut sets = vec![None; shown.len()];
            if let Some(sql) = self.rows.first() {
                let most = if usage == Usage::FirstRow { 1 } else { shown.len() + 1 };
                let mut found: FxHashMap<Vec<u8>, VecDeque<Set>> = FxHashMap::default();
                each_row(sql, database, bindings, most, |row, set| {
                    found.entry(fingerprint(row, self.labels.len())).or_default().push_back(set);
                })?;
                let matched = shown.iter().map(|row| found.get_mut(row)?.pop_front());
                sets = (matched.collect::<Option<_>>())
                    .filter(|_| found.values().all(VecDeque::is_empty))
                    .ok_or(rusqlite::Error::QueryReturnedNoRows)?;
            }
            let is_by_row = self.tables.iter().any(|&table| tables[table].memory);
            self.rows_in(&sets, is_by_row, database, tables, bindings)
        })
    }

    /// A rewrite that fails, as one does at the limit of steps, leaves the reads unattributed.
    fn attempt<T>(
        &self,
        database: &Database,
        read: impl FnOnce() -> rusqlite::Result<T>,
    ) -> Option<T> {
        let read = self.is_traced.then(read)?;
        database.graph.clear();
        read.ok()
    }

    /// The rows in some sets and then the deciders. A row comes once, or once a set if `is_by_row`.
    fn rows_in(
        &self,
        sets: &[Set],
        is_by_row: bool,
        database: &Database,
        tables: &[Table],
        bindings: Bindings<'_>,
    ) -> rusqlite::Result<(Reads, Vec<Range<usize>>)> {
        let mut deciders = Vec::new();
        for sql in &self.deciders {
            each_row(sql, database, bindings, 1, |_, set| deciders.push(set))?;
        }
        let (mut visited, mut listed) = (FxHashSet::default(), FxHashSet::default());
        let (mut rows, mut places) = (Vec::new(), Vec::new());
        for (index, &set) in sets.iter().chain(&deciders).enumerate() {
            let (start, is_result) = (rows.len(), index < sets.len());
            if is_by_row && is_result && start < MOST_LISTED {
                (visited, listed) = Default::default();
            }
            let found = database.graph.rows(set, &mut visited);
            rows.extend(found.into_iter().filter(|&row| listed.insert(row)));
            let start = if start < MOST_LISTED { start } else { 0 };
            places.extend(is_result.then_some(start..rows.len()));
        }
        let rows = rows.into_iter().map(|row| identify(row, database, tables));
        Ok((Reads { rows: rows.collect::<Result<_, _>>()?, unattributed: Vec::new() }, places))
    }
}

fn parse<'a>(arena: &'a Bump, text: &'a str) -> Traced<Stmt<'a>> {
    match Parser::new(arena, text.as_bytes()).next() {
        Ok(Some(Cmd::Stmt(statement))) => Ok(statement),
        _ => Err(Untraced::Unsupported),
    }
}

fn trace(
    tables: &[Table],
    text: &str,
    usage: Usage,
    take: impl FnOnce(&Tracer<'_>, &Relation) -> Traced<()>,
) -> Traced<()> {
    let arena = Bump::new();
    let Stmt::Select(select) = parse(&arena, text)? else { return Err(Untraced::Unsupported) };
    let mut tracer = Tracer::new(tables);
    let relation = tracer.select(select, usage)?;
    take(&tracer, &relation)
}

/// Visits up to `most` rows, each with the set in its last column.
fn each_row(
    sql: &Sql,
    database: &Database,
    bindings: Bindings<'_>,
    most: usize,
    mut visit: impl FnMut(&Row<'_>, Set),
) -> rusqlite::Result<()> {
    let mut statement = sql.bind(database, bindings)?;
    let last = statement.column_count().saturating_sub(1);
    let mut rows = statement.raw_query();
    for _ in 0..most {
        let Some(row) = rows.next()? else { break };
        visit(row, row.get(last)?);
    }
    Ok(())
}

/// Tells one result row from another by its first `columns` cells.
pub(in crate::world::sqlite) fn fingerprint(row: &Row<'_>, columns: usize) -> Vec<u8> {
    let cells = (0..columns).filter_map(|index| row.get_ref(index).ok());
    cells.flat_map(|cell| cell_text(cell).into_bytes().into_iter().chain([0xff])).collect()
}

fn identify(
    (table, rowid): RowId,
    database: &Database,
    tables: &[Table],
) -> rusqlite::Result<RowRead> {
    let table = tables.get(table).ok_or(rusqlite::Error::QueryReturnedNoRows)?;
    database.statement(&table.select_by_rowid)?.query_row([rowid], |row| {
        let (id, owner) = (cell_text(row.get_ref(0)?).into(), owner_in(row.get_ref(1)?));
        Ok(RowRead { table: table.name.clone(), id, owner })
    })
}
