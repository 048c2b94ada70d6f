//! The store's file format, and the refusal of any other.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::input::Error;

/// "YESM", in SQLite's header.
const APPLICATION_ID: u32 = 0x5945_534d;
/// How long to wait for another command that is writing to the same store.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// Each entry takes a store from one format version to the next. Released entries never change.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE batches (id INTEGER PRIMARY KEY, started TEXT NOT NULL, config TEXT NOT NULL);
    CREATE TABLE runs (id INTEGER PRIMARY KEY, result TEXT NOT NULL, story TEXT NOT NULL);
    CREATE TABLE extras (
        batch INTEGER NOT NULL, topic TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
        UNIQUE (batch, topic, name)
    );"];

#[derive(Debug, thiserror::Error)]
enum OpenError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("it is not a yesman store, and was left untouched; choose another file with `--db`")]
    NotAStore,
    #[error("it has the newer format version {0}, and this yesman knows up to {known}; it was left \
             untouched, so upgrade yesman", known = MIGRATIONS.len())]
    Newer(u32),
}

pub(super) fn open(path: &Path) -> Result<Connection, Error> {
    connect(path)
        .map_err(|cause| Error::new(format!("cannot use {} as the store: {cause}", path.display())))
}

pub(super) fn open_in_memory() -> Result<Connection, Error> {
    let opened = Connection::open_in_memory().and_then(|mut it| prepare(&mut it).map(|_| it));
    opened.map_err(|cause| Error::new(format!("cannot make a store in memory: {cause}")))
}

fn connect(path: &Path) -> Result<Connection, OpenError> {
    check_header(path)?;
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    // Without the flag for URIs, so that any file name means itself.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE
        | OpenFlags::SQLITE_OPEN_CREATE
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(path, flags)?;
    let version = prepare(&mut connection)?;
    check_version(version)?;
    Ok(connection)
}

/// Opens a store of this version where no log can be made beside it. None if it has a log, which
/// holds runs that would be missed.
pub(super) fn open_frozen(path: &Path) -> Option<Connection> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    check_header(path).ok().filter(|()| !Path::new(&log).exists())?;
    let file = url::Url::from_file_path(path.canonicalize().ok()?).ok()?;
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(format!("{file}?immutable=1"), flags).ok()?;
    (version(&connection).ok()? as usize == MIGRATIONS.len()).then_some(connection)
}

fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Reads the header directly, since merely opening a file with SQLite can write to it.
fn check_header(path: &Path) -> Result<(), OpenError> {
    let mut header = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(100).read_to_end(&mut header)) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(error.into()),
        Err(_) | Ok(0) => return Ok(()),
        Ok(_) => {}
    }
    let field = |offset: usize| {
        header.get(offset..).and_then(<[u8]>::first_chunk).map(|bytes| u32::from_be_bytes(*bytes))
    };
    match (header.starts_with(b"SQLite format 3\0"), field(68), field(60)) {
        (true, Some(APPLICATION_ID), Some(version)) => check_version(version),
        _ => Err(OpenError::NotAStore),
    }
}

fn check_version(version: u32) -> Result<(), OpenError> {
    if version as usize <= MIGRATIONS.len() { Ok(()) } else { Err(OpenError::Newer(version)) }
}

/// Brings a store up to date, and gives the version that it had.
fn prepare(connection: &mut Connection) -> rusqlite::Result<u32> {
    connection.busy_timeout(BUSY_TIMEOUT)?;
    let found = version(connection)?;
    if found as usize > MIGRATIONS.len() {
        return Ok(found);
    }
    if (found as usize) < MIGRATIONS.len() {
        // Large pages hold several runs each, which nearly halves the file.
        connection.pragma_update(None, "page_size", 16384)?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another command may have done it meanwhile.
        for (migration, reached) in
            MIGRATIONS.iter().zip(1u32..).skip(version(&transaction)? as usize)
        {
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", reached)?;
        }
        transaction.commit()?;
    }
    use_write_ahead_log(connection)?;
    connection.pragma_update(None, "synchronous", "NORMAL")?;
    Ok(found)
}

/// SQLite does not wait for its turn to change the journal mode.
fn use_write_ahead_log(connection: &Connection) -> rusqlite::Result<()> {
    let started = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && started.elapsed() < BUSY_TIMEOUT =>
            {
                std::thread::sleep(Duration::from_millis(5));
            }
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ReadOnly) => return Ok(()),
            other => return other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frozen_store_is_read_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("runs? 100%.db");
        let writer = open(&path).unwrap();
        writer.execute("INSERT INTO runs VALUES (1, '', '')", []).unwrap();
        assert!(open_frozen(&path).is_none());
        drop(writer);
        let reader = open_frozen(&path).unwrap();
        assert_eq!(reader.query_row("SELECT count(*) FROM runs", [], |row| row.get(0)), Ok(1));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
