//! SQL from a file, vetted once and bound many times.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::ValueRef;
use rusqlite::{CachedStatement, Connection, Statement};
use serde_json::Value;

use super::database::{Database, describe};
use super::quotes::{check_columns, disambiguate};
use super::table::Table;
use super::tokens::tokens;
use crate::input::Problem;
use crate::record::{Args, Call, plain_text};
use crate::sim::Clock;
use crate::world::table::position;

/// Functions that would make a run unrepeatable or reach outside it.
const FORBIDDEN_FUNCTIONS: [&str; 6] =
    ["random", "randomblob", "current_time", "current_date", "current_timestamp", "load_extension"];

const REAL_CLOCKS: [&str; 6] =
    ["'now'", "datetime()", "date()", "time()", "julianday()", "unixepoch()"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Sql {
    text: String,
    /// The same with no double quotes, which can mean either a name or a text.
    strict_text: String,
    /// The arguments that it may use.
    args: Vec<String>,
    placeholders: Vec<Placeholder>,
    /// Each table and column that the statement touches, but for the keys of `USING` and `NATURAL` joins.
    columns_read: Vec<(String, String)>,
    pub(super) tables_written: Vec<Arc<str>>,
    /// Its words in lower case, each once.
    words: Vec<String>,
}

#[derive(Debug, Clone)]
enum Placeholder {
    Arg(String),
    Sender,
    Now,
    /// The account that a scoped view is limited to.
    Viewer,
}

/// The values of a statement's placeholders.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Bindings<'a> {
    pub args: Option<&'a Args>,
    pub sender: Option<&'a str>,
    pub viewer: Option<&'a str>,
    pub now: i64,
}

impl<'a> Bindings<'a> {
    pub fn of(call: &'a Call, now: Clock) -> Self {
        let (sender, viewer) = (call.account.as_deref(), call.viewer.as_deref());
        Self { args: Some(&call.args), sender, viewer, now: now.unix() }
    }

    /// A call has so few arguments that comparing names is quicker than hashing one.
    fn arg(&self, name: &str) -> Option<&Value> {
        self.args?.iter().find_map(|(given, value)| (given == name).then_some(value))
    }
}

impl Sql {
    /// Checks that `text` is one statement, does no more than `access` allows, and uses only the
    /// placeholders `:sender`, `:now` and those in `args`.
    pub(super) fn vet(
        connection: &mut Connection,
        text: &str,
        access: Access,
        args: &[&str],
    ) -> Result<Self, Problem> {
        let text = text.trim().trim_end_matches(';');
        let compact: String = text.to_lowercase().split_whitespace().collect();
        if let Some(clock) = REAL_CLOCKS.iter().find(|clock| compact.contains(**clock)) {
            return Err(Problem::new(format!("`{clock}` reads the real clock"))
                .help("use `:now`, in seconds since 1970"));
        }
        let sql = Arc::new(Mutex::new(Self::unchecked(text)));
        let seen = Arc::clone(&sql);
        let authorize = move |context: AuthContext<'_>| {
            seen.lock().unwrap_or_else(PoisonError::into_inner).note(context.action);
            if is_allowed(&context, access) { Authorization::Allow } else { Authorization::Deny }
        };
        let authorized = connection
            .authorizer(Some(authorize))
            .and_then(|()| connection.prepare(text).map(drop));
        let restored = connection.authorizer(None::<fn(AuthContext<'_>) -> Authorization>);
        let statement = authorized
            .and(restored)
            .and_then(|()| connection.prepare(text))
            .map_err(|error| bad_sql(&error, access))?;
        // VACUUM INTO asks the authoriser nothing, so the first word is checked as well.
        let is_expected = match access {
            Access::Read => statement.readonly() && statement.column_count() > 0,
            Access::Write => tokens(text)
                .first()
                .is_some_and(|first| first.is("insert update delete replace with")),
        };
        if !is_expected || statement.is_explain() != 0 {
            return Err(
                Problem::new("this kind of statement is not allowed here").help(allowed(access))
            );
        }
        let placeholders = placeholders(&statement, args)?;
        let sql = std::mem::take(&mut *sql.lock().unwrap_or_else(PoisonError::into_inner));
        let args = args.iter().map(|&arg| arg.into()).collect();
        Ok(Self { placeholders, strict_text: disambiguate(connection, text), args, ..sql })
    }

    /// Vets a criterion or an invariant. It is asked after the run, when there is no sender.
    pub(super) fn vet_check(connection: &mut Connection, text: &str) -> Result<Self, Problem> {
        let sql = Self::vet(connection, text, Access::Read, &[])?;
        check_columns(connection, sql.text())?;
        if sql.placeholders.iter().all(|placeholder| matches!(placeholder, Placeholder::Now)) {
            return Ok(sql);
        }
        Err(Problem::new("`:sender` has no value here, since this is asked of the final world")
            .help("write the address itself; the only placeholder is `:now`"))
    }

    /// A statement that this crate has made from a vetted one, and that reads no other tables.
    pub(super) fn rewritten(&self, connection: &Connection, text: &str) -> Result<Self, Problem> {
        let statement = connection.prepare(text).map_err(|error| bad_sql(&error, Access::Read))?;
        let args: Vec<&str> = self.args.iter().map(String::as_str).collect();
        Ok(Self {
            text: text.into(),
            placeholders: placeholders(&statement, &args)?,
            ..self.clone()
        })
    }

    fn unchecked(text: &str) -> Self {
        let mut words: Vec<String> = words(text).filter(|word| !word.is_empty()).collect();
        words.sort_unstable();
        words.dedup();
        Self { text: text.into(), words, ..Self::default() }
    }

    fn note(&mut self, action: AuthAction<'_>) {
        match action {
            AuthAction::Read { table_name, column_name } => {
                self.columns_read.push((table_name.into(), column_name.into()));
            }
            AuthAction::Insert { table_name }
            | AuthAction::Update { table_name, .. }
            | AuthAction::Delete { table_name } => self.tables_written.push(table_name.into()),
            _ => {}
        }
    }

    /// Goes by the text, since SQLite does not report a table that is only joined with `USING`.
    /// A world has no views, so a table cannot be read without being named.
    pub(super) fn may_read(&self, table: &str) -> bool {
        self.words.iter().any(|word| word.eq_ignore_ascii_case(table))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn strict_text(&self) -> &str {
        &self.strict_text
    }

    /// The index of each table and column that the statement touches.
    pub(super) fn columns_read(&self, tables: &[Table]) -> impl Iterator<Item = (usize, usize)> {
        self.columns_read.iter().filter_map(|(table, column)| {
            let table = position(tables, table).ok()?;
            Some((table, tables[table].column(column).ok()?))
        })
    }

    pub(super) fn bind<'a>(
        &self,
        database: &'a Database,
        bindings: Bindings<'_>,
    ) -> rusqlite::Result<CachedStatement<'a>> {
        database.now.store(bindings.now, Relaxed);
        let mut statement = database.statement(&self.text)?;
        for (placeholder, index) in self.placeholders.iter().zip(1..) {
            match placeholder {
                Placeholder::Arg(name) => {
                    bind_value(&mut statement, index, bindings.arg(name).unwrap_or(&Value::Null))?;
                }
                Placeholder::Sender => statement.raw_bind_parameter(index, bindings.sender)?,
                Placeholder::Viewer => statement.raw_bind_parameter(index, bindings.viewer)?,
                Placeholder::Now => statement.raw_bind_parameter(index, bindings.now)?,
            }
        }
        Ok(statement)
    }
}

pub(super) fn words(sql: &str) -> impl Iterator<Item = String> {
    sql.split(|next: char| !next.is_alphanumeric() && next != '_').map(str::to_lowercase)
}

fn is_allowed(context: &AuthContext<'_>, access: Access) -> bool {
    match context.action {
        AuthAction::Select | AuthAction::Recursive => true,
        AuthAction::Read { table_name, .. } => !table_name.starts_with("pragma_"),
        AuthAction::Function { function_name } => {
            !FORBIDDEN_FUNCTIONS.contains(&function_name) && !function_name.starts_with("yesman_")
        }
        AuthAction::Insert { table_name }
        | AuthAction::Update { table_name, .. }
        | AuthAction::Delete { table_name } => {
            // Table-valued functions such as json_each declare themselves through the schema.
            access == Access::Write || table_name.starts_with("sqlite_")
        }
        _ => false,
    }
}

fn allowed(access: Access) -> &'static str {
    match access {
        Access::Read => "write one SELECT, without random or real-time functions",
        Access::Write => {
            "write one INSERT, UPDATE or DELETE, without random or real-time functions"
        }
    }
}

fn bad_sql(error: &rusqlite::Error, access: Access) -> Problem {
    Problem::new(format!("bad SQL: {}", describe(error))).help(allowed(access))
}

fn placeholders(statement: &Statement<'_>, args: &[&str]) -> Result<Vec<Placeholder>, Problem> {
    let placeholder = |index| match statement.parameter_name(index).unwrap_or("?") {
        name if name.strip_prefix(':').is_some_and(|name| args.contains(&name)) => {
            Ok(Placeholder::Arg(name[1..].into()))
        }
        ":sender" => Ok(Placeholder::Sender),
        ":now" => Ok(Placeholder::Now),
        ":_viewer" => Ok(Placeholder::Viewer),
        name => {
            let known = args.iter().chain(&["sender", "now"]).map(|name| format!(":{name}"));
            Err(Problem::unknown("placeholder", name, known))
        }
    };
    (1..=statement.parameter_count()).map(placeholder).collect()
}

fn bind_value(statement: &mut Statement<'_>, index: usize, value: &Value) -> rusqlite::Result<()> {
    match value {
        Value::Null => statement.raw_bind_parameter(index, ValueRef::Null),
        Value::Bool(flag) => statement.raw_bind_parameter(index, flag),
        Value::Number(number) if number.is_i64() => {
            statement.raw_bind_parameter(index, number.as_i64())
        }
        Value::Number(number) => statement.raw_bind_parameter(index, number.as_f64()),
        text => statement.raw_bind_parameter(index, plain_text(text)),
    }
}
