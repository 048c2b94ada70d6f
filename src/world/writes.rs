//! Writes to the database: made at once, or put off when their outcome is already known.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::database::Database;
use super::{Call, Change, Sql};

impl Database {
    /// Carries out all of a call's statements, or none.
    pub fn apply(&mut self, call: &Call, now: i64) -> rusqlite::Result<Vec<Change>> {
        self.is_written = true;
        let write = |sql: &Sql| self.write(sql, call, now);
        let applied = match &call.tool.change[..] {
            [only] => write(only),
            several => {
                self.run("SAVEPOINT call")?;
                let applied = several.iter().try_for_each(write);
                let undone = if applied.is_err() { self.run("ROLLBACK TO call") } else { Ok(()) };
                applied.and(undone).and(self.run("RELEASE call"))
            }
        };
        let changes = self.take_changes();
        applied.map(|()| changes)
    }

    fn write(&self, sql: &Sql, call: &Call, now: i64) -> rusqlite::Result<()> {
        let written = sql.bind(self, call.bindings(now))?.raw_query().next().map(drop);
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
    pub fn catch_up(&mut self) -> rusqlite::Result<()> {
        if std::mem::replace(&mut self.is_behind, true) {
            return Err(rusqlite::Error::ToSqlConversionFailure(
                "an earlier write was lost".into(),
            ));
        }
        for (call, now) in std::mem::take(&mut self.postponed) {
            self.apply(&call, now)?;
        }
        self.is_behind = false;
        Ok(())
    }
}
