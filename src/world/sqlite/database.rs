//! A SQLite connection that a stranger's SQL cannot escape from or stall.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::functions::FunctionFlags;
use rusqlite::limits::Limit;
use rusqlite::{CachedStatement, Connection, MAIN_DB};

use super::cell::cell_text;
use super::dates;
use super::lineage::Graph;
use super::table::{Table, owner_in};
use crate::record::{Change, ChangeKind};

const STEPS_IN_A_TICK: i32 = 200;
/// Counted in steps, so that the limit falls at the same place on every machine.
const MOST_TICKS: u32 = 250_000;
/// A backstop for statements whose few steps each move a megabyte.
const LONGEST_STATEMENT: Duration = Duration::from_secs(5);
const LARGEST_VALUE: i32 = 4 << 20;
/// In bytes: what one run may add to a world.
const LARGEST_GROWTH: usize = 256 << 20;
/// Small, since each page that a run touches is copied out and, at the reset, back.
pub(super) const PAGE_SIZE: usize = 1024;
/// Each kind of change, with a trigger's names for the row before and after it.
const KINDS: [(ChangeKind, &str, &str); 3] = [
    (ChangeKind::Insert, "NEW", "NEW"),
    (ChangeKind::Update, "OLD", "NEW"),
    (ChangeKind::Delete, "OLD", "OLD"),
];

pub(super) struct Database {
    pub connection: Connection,
    pub graph: Graph,
    /// The virtual time that the date functions see.
    pub now: Arc<AtomicI64>,
    ticks: Arc<AtomicU32>,
    changes: Arc<Mutex<Vec<Change>>>,
    /// Rows changed by the latest write, and since the reset.
    pub counts: [Arc<AtomicI64>; 2],
    pub is_written: bool,
    /// A write that the evidence holds has been undone, so no answer is right until the reset.
    pub has_lost_writes: bool,
}

impl Database {
    /// Opens a private copy of `image`, which `reset` returns to.
    pub fn open(image: &[u8], tables: &[Table]) -> rusqlite::Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        connection.deserialize_read_exact(MAIN_DB, image, image.len(), false)?;
        connection.set_prepared_statement_cache_capacity(512);
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LARGEST_VALUE)?;
        let pages = (image.len() + LARGEST_GROWTH) / PAGE_SIZE;
        connection.execute_batch(&format!(
            "PRAGMA temp_store = MEMORY; PRAGMA journal_mode = MEMORY; PRAGMA max_page_count = {pages};"
        ))?;
        // Without this, a row that REPLACE removes fires no trigger.
        connection.execute_batch("PRAGMA recursive_triggers = ON")?;
        let mut database = Self {
            graph: Graph::install(&connection)?,
            now: Arc::default(),
            connection,
            ticks: Arc::default(),
            changes: Arc::default(),
            counts: Default::default(),
            is_written: false,
            has_lost_writes: false,
        };
        database.record_changes(tables)?;
        database.count_changes()?;
        dates::install(&database.connection, &database.now)?;
        database.limit_time()?;
        database.connection.execute_batch("SAVEPOINT pristine")?;
        Ok(database)
    }

    fn record_changes(&self, tables: &[Table]) -> rusqlite::Result<()> {
        let changes = Arc::clone(&self.changes);
        self.connection.create_scalar_function(
            "yesman_changed",
            6,
            FunctionFlags::SQLITE_UTF8,
            move |row| {
                let (id, new_id) = (cell_text(row.get_raw(2)), cell_text(row.get_raw(5)));
                changes.lock().unwrap_or_else(PoisonError::into_inner).push(Change {
                    kind: KINDS[usize::from(row.get::<u8>(0)?)].0,
                    table: row.get(1)?,
                    new_id: (new_id != id).then_some(new_id),
                    id,
                    owner: owner_in(row.get_raw(3)),
                    row: row.get(4)?,
                });
                Ok(true)
            },
        )?;
        for table in tables {
            for (index, (action, before, after)) in KINDS.into_iter().enumerate() {
                let cell = |side: &str, column: usize| {
                    format!("{side}.\"{}\"", table.columns[column].name)
                };
                let owner = table.owner.map_or("'*'".into(), |owner| cell(before, owner));
                let pair = |column: usize| {
                    format!("'{}', {}", table.columns[column].name, cell(after, column))
                };
                let row: Vec<String> = (0..table.columns.len()).map(pair).collect();
                let (name, key, row) = (&table.name, cell(before, table.key), row.join(", "));
                let new_key = cell(after, table.key);
                self.connection.execute_batch(&format!(
                    "CREATE TRIGGER \"{name} {action}\" AFTER {action} ON \"{name}\" BEGIN
                     SELECT yesman_changed({index}, '{name}', {key}, {owner}, json_object({row}), {new_key}); END"
                ))?;
            }
        }
        Ok(())
    }

    /// SQLite's own counts cannot be reset, and would tell one run of those before it.
    fn count_changes(&self) -> rusqlite::Result<()> {
        for (name, count) in ["changes", "total_changes"].into_iter().zip(self.counts.clone()) {
            self.connection.create_scalar_function(
                name,
                0,
                FunctionFlags::SQLITE_UTF8,
                move |_| Ok(count.load(Relaxed)),
            )?;
        }
        Ok(())
    }

    fn limit_time(&mut self) -> rusqlite::Result<()> {
        let ticks = Arc::clone(&self.ticks);
        let mut started = Instant::now();
        let is_over = move || {
            let tick = ticks.fetch_add(1, Relaxed);
            if tick == 0 {
                started = Instant::now();
            }
            tick > MOST_TICKS || started.elapsed() > LONGEST_STATEMENT
        };
        self.connection.progress_handler(STEPS_IN_A_TICK, Some(is_over))
    }

    /// A prepared statement, with a fresh allowance of time.
    pub fn statement(&self, sql: &str) -> rusqlite::Result<CachedStatement<'_>> {
        if self.has_lost_writes {
            return Err(rusqlite::Error::ToSqlConversionFailure(
                "an earlier write was lost".into(),
            ));
        }
        self.restart_time_limit();
        self.connection.prepare_cached(sql)
    }

    pub fn restart_time_limit(&self) {
        self.ticks.store(0, Relaxed);
    }

    pub fn run(&self, sql: &str) -> rusqlite::Result<()> {
        self.statement(sql)?.raw_execute().map(drop)
    }

    pub fn reset(&mut self) -> rusqlite::Result<()> {
        self.has_lost_writes = false;
        if !self.is_written {
            return Ok(());
        }
        self.counts.iter().for_each(|count| count.store(0, Relaxed));
        self.set_last_insert_rowid(0);
        // An interrupted write rolls the whole transaction back, savepoint and all.
        self.run(if self.connection.is_autocommit() {
            "SAVEPOINT pristine"
        } else {
            "ROLLBACK TO pristine"
        })?;
        self.is_written = false;
        Ok(())
    }

    pub fn set_last_insert_rowid(&self, rowid: i64) {
        #[expect(unsafe_code, reason = "a rollback keeps this, and rusqlite cannot set it")]
        // SAFETY: the handle is that of an open connection, which no other thread can be using.
        unsafe {
            rusqlite::ffi::sqlite3_set_last_insert_rowid(self.connection.handle(), rowid);
        }
    }

    pub fn take_changes(&self) -> Vec<Change> {
        std::mem::take(&mut self.changes.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Says what went wrong in words that point at the world file.
pub(super) fn describe(error: &rusqlite::Error) -> String {
    match error {
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        _ if error.sqlite_error_code() == Some(rusqlite::ErrorCode::OperationInterrupted) => {
            let steps = u64::from(MOST_TICKS) * STEPS_IN_A_TICK as u64 / 1_000_000;
            format!(
                "the SQL ran past the limit of {steps} million steps or {} s",
                LONGEST_STATEMENT.as_secs()
            )
        }
        _ => error.to_string(),
    }
}
