//! SQLite's date functions, on the virtual clock and in UTC.
//!
//! An argument or a cell can hold `now` or `localtime`, so no check of the SQL's text is enough.
//! Each function replaces those words, and has SQLite's own work out the rest on a spare connection.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::functions::FunctionFlags;
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, params_from_iter};

const FUNCTIONS: [&str; 7] =
    ["date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"];

/// `now` holds the virtual time, in seconds since 1970.
pub(super) fn install(connection: &Connection, now: &Arc<AtomicI64>) -> rusqlite::Result<()> {
    let spare = Arc::new(Mutex::new(None));
    // The time is constant within a statement, so SQLite may work a call out once.
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for name in FUNCTIONS {
        let (spare, now) = (Arc::clone(&spare), Arc::clone(now));
        let arity = if name == "timediff" { 2 } else { -1 };
        connection.create_scalar_function(name, arity, flags, move |call| {
            let mut spare = spare.lock().unwrap_or_else(PoisonError::into_inner);
            let spare = match &mut *spare {
                Some(spare) => spare,
                empty => empty.insert(Connection::open_in_memory()?),
            };
            let args = (0..call.len()).map(|index| match call.get_raw(index) {
                ValueRef::Text(text) => Ok(Value::Text(String::from_utf8_lossy(text).into())),
                _ => call.get(index),
            });
            let args = args.collect::<Result<_, _>>()?;
            evaluate(spare, name, args, now.load(Relaxed))
        })?;
    }
    Ok(())
}

fn evaluate(
    spare: &Connection,
    name: &str,
    mut args: Vec<Value>,
    now: i64,
) -> rusqlite::Result<Value> {
    let times = match name {
        "strftime" => 1..2,
        "timediff" => 0..2,
        _ => 0..1,
    };
    if args.len() == times.start {
        args.push(Value::Text("now".into()));
    }
    for index in times.start..args.len() {
        let arg = &args[index];
        if !times.contains(&index) {
            // Some modifiers mean something only in first place, so the others keep theirs.
            if spells(arg, "localtime") || spells(arg, "utc") {
                args[index] = Value::Text("+0 seconds".into());
            }
            continue;
        }
        let is_precise = spells(arg, "subsec") || spells(arg, "subsecond");
        if is_precise || spells(arg, "now") {
            let mut format = spare.prepare_cached("SELECT datetime(?, 'unixepoch')")?;
            args[index] = format.query_row([now], |row| row.get(0))?;
        }
        if is_precise && name != "timediff" {
            args.push(Value::Text("subsec".into()));
        }
    }
    let sql = format!("SELECT {name}({})", vec!["?"; args.len()].join(","));
    spare.prepare_cached(&sql)?.query_row(params_from_iter(args), |row| row.get(0))
}

/// As SQLite reads a word: in any case, from a text or a blob, and up to the first NUL.
fn spells(value: &Value, word: &str) -> bool {
    let bytes = match value {
        Value::Text(text) => text.as_bytes(),
        Value::Blob(bytes) => bytes,
        _ => return false,
    };
    bytes.split(|&byte| byte == 0).next().is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}
