//! Writes to the database: made, or tried out and undone.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::database::Database;
use super::program::Program;
use super::sql::{Bindings, Sql};
use crate::record::{Call, Change, Reads};
use crate::sim::Clock;

/// What a call's statements changed and read.
type Applied = (Vec<Change>, Reads);

impl Database {
    /// Carries out all of a call's statements, or none.
    pub fn apply(
        &mut self,
        program: &Program,
        call: &Call,
        now: Clock,
    ) -> rusqlite::Result<Applied> {
        self.is_written = true;
        if matches!(&program.sql_of(call).change[..], [only] if !only.can_fail_midway) {
            return self.write_all(program, call, now, false);
        }
        self.run("SAVEPOINT call")?;
        let written = self.write_all(program, call, now, false);
        let undone = if written.is_err() { self.run("ROLLBACK TO call") } else { Ok(()) };
        let released = self.run("RELEASE call");
        written.and_then(|written| undone.and(released).map(|()| written))
    }

    /// Makes a call's writes and undoes them. One that fails does nothing, here as when it is made.
    pub fn rehearse(
        &mut self,
        program: &Program,
        call: &Call,
        now: Clock,
    ) -> rusqlite::Result<Applied> {
        let counts = self.counts.each_ref().map(|count| count.load(Relaxed));
        let rowid = self.connection.last_insert_rowid();
        self.is_written = true;
        self.run("SAVEPOINT call")?;
        let written = self.write_all(program, call, now, true);
        self.counts.iter().zip(counts).for_each(|(count, before)| count.store(before, Relaxed));
        self.set_last_insert_rowid(rowid);
        match self.run("ROLLBACK TO call").and_then(|()| self.run("RELEASE call")) {
            Ok(()) => Ok(written.unwrap_or_default()),
            // A write that is interrupted takes every earlier one with it.
            Err(error) => {
                self.has_lost_writes = true;
                written.and(Err(error))
            }
        }
    }

    fn write_all(
        &self,
        program: &Program,
        call: &Call,
        now: Clock,
        is_rehearsal: bool,
    ) -> rusqlite::Result<Applied> {
        let (mut changed, mut reads) = Applied::default();
        let (tables, bindings) = (&program.tables, Bindings::of(call, now));
        for statement in &program.sql_of(call).change {
            let form = statement.form(call.is_narrowed);
            reads.add(&form.lineage.before_write(self, tables, bindings));
            let made = self.write(if is_rehearsal { &form.rehearsal } else { &form.sql }, bindings);
            let changes = self.take_changes();
            made?;
            // The lineage was taken before the first row changed, so it holds for that row alone.
            if let Some(table) = form.lineage.feeds_back.filter(|_| changes.len() > 1) {
                let unattributed = vec![Arc::clone(&tables[table].name)];
                reads.add(&Reads { rows: Vec::new(), unattributed });
            }
            changed.extend(changes);
        }
        Ok((changed, reads))
    }

    fn write(&self, sql: &Sql, bindings: Bindings<'_>) -> rusqlite::Result<()> {
        let written = sql.bind(self, bindings)?.raw_query().next().map(drop);
        let rows = if written.is_ok() { self.connection.changes().cast_signed() } else { 0 };
        let [latest, total] = &self.counts;
        latest.store(rows, Relaxed);
        total.fetch_add(rows, Relaxed);
        written
    }
}
