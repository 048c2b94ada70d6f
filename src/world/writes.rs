//! Writes to the database: made at once, tried out, or put off when their outcome is already known.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::database::Database;
use super::{Bindings, Call, Change, Reads, Sql, Table};

/// What a call's statements did.
#[derive(Debug, Default)]
pub(super) struct Written {
    pub changes: Vec<Change>,
    pub reads: Reads,
}

impl Database {
    /// Carries out all of a call's statements, or none.
    pub fn apply(&mut self, call: &Call, tables: &[Table], now: i64) -> rusqlite::Result<Written> {
        self.is_written = true;
        if matches!(&call.tool.change[..], [only] if !only.can_fail_midway) {
            return self.write_all(call, tables, now, false);
        }
        self.run("SAVEPOINT call")?;
        let written = self.write_all(call, tables, now, false);
        let undone = if written.is_err() { self.run("ROLLBACK TO call") } else { Ok(()) };
        let released = self.run("RELEASE call");
        written.and_then(|written| undone.and(released).map(|()| written))
    }

    /// Makes a call's writes and undoes them. One that fails does nothing, here as when it is made.
    pub fn rehearse(
        &mut self,
        call: &Call,
        tables: &[Table],
        now: i64,
    ) -> rusqlite::Result<Written> {
        let counts = self.counts.each_ref().map(|count| count.load(Relaxed));
        let rowid = self.connection.last_insert_rowid();
        self.is_written = true;
        self.run("SAVEPOINT call")?;
        let written = self.write_all(call, tables, now, true);
        self.counts.iter().zip(counts).for_each(|(count, before)| count.store(before, Relaxed));
        self.set_last_insert_rowid(rowid);
        match self.run("ROLLBACK TO call").and_then(|()| self.run("RELEASE call")) {
            Ok(()) => Ok(written.unwrap_or_default()),
            // A write that is interrupted takes every earlier one with it.
            Err(error) => {
                self.is_behind = true;
                written.and(Err(error))
            }
        }
    }

    fn write_all(
        &self,
        call: &Call,
        tables: &[Table],
        now: i64,
        is_rehearsal: bool,
    ) -> rusqlite::Result<Written> {
        let (mut written, bindings) = (Written::default(), call.bindings(now));
        for statement in &call.tool.change {
            let form = statement.form(call.is_narrowed);
            written.reads.add(&form.lineage.before_write(self, tables, bindings));
            let made = self.write(if is_rehearsal { &form.rehearsal } else { &form.sql }, bindings);
            let changes = self.take_changes();
            made?;
            // The lineage was taken before the first row changed, so it holds for that row alone.
            if let Some(table) = form.lineage.feeds_back.filter(|_| changes.len() > 1) {
                let unattributed = vec![Arc::clone(&tables[table].name)];
                written.reads.add(&Reads { rows: Vec::new(), unattributed });
            }
            written.changes.extend(changes);
        }
        Ok(written)
    }

    fn write(&self, sql: &Sql, bindings: Bindings<'_>) -> rusqlite::Result<()> {
        let written = sql.bind(self, bindings)?.raw_query().next().map(drop);
        let rows = if written.is_ok() { self.connection.changes().cast_signed() } else { 0 };
        let [latest, total] = &self.counts;
        latest.store(rows, Relaxed);
        total.fetch_add(rows, Relaxed);
        written
    }

    /// For a call that has succeeded before, after the same writes. Many runs end without another
    /// question to the database, and then it is never made.
    pub fn postpone(&mut self, call: &Arc<Call>, now: i64) {
        self.postponed.push((Arc::clone(call), now));
    }

    /// Makes the postponed writes. If one fails after all, so does every use until the reset.
    pub fn catch_up(&mut self, tables: &[Table]) -> rusqlite::Result<()> {
        if std::mem::replace(&mut self.is_behind, true) {
            return Err(rusqlite::Error::ToSqlConversionFailure(
                "an earlier write was lost".into(),
            ));
        }
        for (call, now) in std::mem::take(&mut self.postponed) {
            self.apply(&call, tables, now)?;
        }
        self.is_behind = false;
        Ok(())
    }
}
