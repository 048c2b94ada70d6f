//! A tool's query: which rows it returns, how they are labelled, and its narrower views.

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::cell::cell_text;
use super::database::Database;
use super::lineage::{Lineage, Usage, fingerprint};
use super::narrow::{Hidden, narrowed};
use super::sql::{Access, Bindings, Sql, words};
use super::table::{Table, owner_in};
use crate::input::Problem;
use crate::record::{Owner, RowRead};
use crate::world::table::position;
use crate::world::{Output, View};

const LARGEST_RESULT: usize = 4 << 20;

#[derive(Debug)]
pub(super) struct Query {
    /// One statement for each [`View`].
    views: [Sql; 3],
    columns: Vec<ResultColumn>,
    /// One for each [`View`], unless the keys in the result name every row that was read.
    lineages: Option<[Lineage; 3]>,
    keys: Vec<Key>,
    /// Whether one row is shown as an object rather than as a list.
    single: bool,
}

#[derive(Debug)]
struct ResultColumn {
    /// The name as JSON, with its colon.
    label: String,
    /// The table whose untrusted text the column holds.
    untrusted: Option<usize>,
}

/// A result column that names a row of a table.
#[derive(Debug)]
struct Key {
    table: usize,
    column: usize,
    owner_column: Option<usize>,
}

impl Query {
    pub(super) fn compile(
        connection: &mut Connection,
        tables: &[Table],
        text: &str,
        args: &[&str],
        single: bool,
    ) -> Result<Self, Problem> {
        let open = Sql::vet(connection, text, Access::Read, args)?;
        let words: Vec<String> = words(text).collect();
        if words.windows(2).any(|pair| pair[0] == "main" && position(tables, &pair[1]).is_ok()) {
            return Err(Problem::new("a table named through `main.` cannot be scoped")
                .help("use its bare name"));
        }
        let origins = origins(connection, tables, &open)?;
        let untrusted = |(table, column): (usize, usize)| {
            tables[table].columns[column].untrusted.then_some(table)
        };
        let lineage =
            |text: &str| Lineage::of_select(connection, tables, &open, text, Usage::Whole);
        let traced = lineage(open.strict_text());
        // An expression may hold any column that the statement touches.
        let any_untrusted = open.columns_read(tables).find_map(untrusted);
        // SQLite gives the origin in only one arm of a compound.
        let is_compound =
            words.iter().any(|word| ["union", "except", "intersect"].contains(&&**word));
        let columns = origins.iter().enumerate().map(|(index, (name, origin))| {
            let in_any_arm = match traced.labels.get(index) {
                Some(labels) => labels.untrusted,
                None => any_untrusted.filter(|_| is_compound),
            };
            ResultColumn {
                label: format!("{}:", serde_json::Value::from(name.as_str())),
                untrusted: origin.map_or(any_untrusted, untrusted).or(in_any_arm),
            }
        });
        let columns = columns.collect();
        let origins: Vec<_> = origins.into_iter().map(|(_, origin)| origin).collect();
        let keys = match keys(tables, &origins, traced.is_plain) {
            Err(problem) if traced.is_plain => return Err(problem),
            Ok(keys) if traced.is_plain || !is_compound => keys,
            _ => Vec::new(),
        };
        let hidden = [Hidden::InternalColumns, Hidden::Both];
        let [masked, scoped] = hidden.map(|hidden| {
            open.rewritten(connection, &narrowed(tables, &open, open.text(), hidden))
        });
        let lineages = (!traced.is_plain || keys.is_empty()).then(|| {
            let [masked, scoped] =
                hidden.map(|hidden| lineage(&narrowed(tables, &open, open.strict_text(), hidden)));
            [traced, masked, scoped]
        });
        Ok(Self { views: [open, masked?, scoped?], columns, lineages, keys, single })
    }

    pub(super) fn is_blind_to(&self, table: usize) -> bool {
        self.lineages.as_ref().is_some_and(|[open, ..]| open.is_blind_to(table))
    }

    pub(super) fn sql(&self, view: View) -> &Sql {
        &self.views[view as usize]
    }

    pub(super) fn run(
        &self,
        database: &Database,
        tables: &[Table],
        view: View,
        bindings: Bindings<'_>,
    ) -> rusqlite::Result<Output> {
        let mut statement = self.sql(view).bind(database, bindings)?;
        let mut rows = statement.raw_query();
        let mut output = Output::default();
        let lineage = self.lineages.as_ref().map(|lineages| &lineages[view as usize]);
        let mut shown = Vec::new();
        let mut json = Vec::with_capacity(256);
        json.push(b'[');
        while let Some(row) = rows.next()? {
            if json.len() > LARGEST_RESULT {
                let message =
                    format!("the result is past the limit of {} MiB", LARGEST_RESULT >> 20);
                return Err(rusqlite::Error::ToSqlConversionFailure(message.into()));
            }
            json.extend((!output.rows.is_empty()).then_some(b','));
            let (start, first_read) = (json.len(), output.reads.len());
            json.push(b'{');
            for (index, column) in self.columns.iter().enumerate() {
                let cell = row.get_ref(index)?;
                if cell != ValueRef::Null {
                    json.extend((json.len() > start + 1).then_some(b','));
                    json.extend_from_slice(column.label.as_bytes());
                    write_cell(&mut json, cell);
                    output.untrusted = output.untrusted.or(column.untrusted);
                }
            }
            json.push(b'}');
            shown.extend(lineage.map(|_| fingerprint(row, self.columns.len())));
            for key in &self.keys {
                output.reads.extend(key.read(database, &tables[key.table], row)?);
            }
            output.rows.push((start..json.len(), first_read..output.reads.len()));
        }
        if let Some(lineage) = lineage {
            match lineage.of_result(&shown, Usage::Whole, database, tables, bindings) {
                Some((reads, places)) => {
                    output.reads = reads.rows;
                    output.other_reads.rows =
                        output.reads.split_off(places.last().map_or(0, |it| it.end));
                    output.rows.iter_mut().zip(places).for_each(|(row, place)| row.1 = place);
                }
                // The rows that the keys name were read all the same.
                None => output.other_reads = lineage.unattributed(tables),
            }
        }
        if let (true, [(place, _)]) = (self.single, &mut output.rows[..]) {
            json.remove(0);
            *place = 0..json.len();
        } else {
            json.push(b']');
        }
        output.text = std::str::from_utf8(&json).unwrap_or_default().into();
        Ok(output)
    }
}

impl Key {
    fn read(
        &self,
        database: &Database,
        table: &Table,
        row: &rusqlite::Row<'_>,
    ) -> rusqlite::Result<Option<RowRead>> {
        let key = row.get_ref(self.column)?;
        if key == ValueRef::Null {
            return Ok(None);
        }
        let id = cell_text(key);
        let owner = match (table.owner, self.owner_column) {
            (None, _) => Owner::Anyone,
            (_, Some(column)) => owner_in(row.get_ref(column)?),
            (_, None) => {
                let mut lookup = database.connection.prepare_cached(&table.select_owner)?;
                lookup.query_row([&id], |row| row.get_ref(0).map(owner_in))?
            }
        };
        Ok(Some(RowRead { table: table.name.clone(), id: id.into(), owner }))
    }
}

fn write_cell(json: &mut Vec<u8>, cell: ValueRef<'_>) {
    // Writing to a vector cannot fail.
    let _ = match cell {
        ValueRef::Null => serde_json::to_writer(json, &()),
        ValueRef::Integer(number) => serde_json::to_writer(json, &number),
        ValueRef::Real(number) => serde_json::to_writer(json, &number),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            serde_json::to_writer(json, &String::from_utf8_lossy(bytes))
        }
    };
}

/// A table and one of its columns.
type Place = (usize, usize);

fn locate(tables: &[Table], table: &str, column: &str) -> Option<Place> {
    let table = position(tables, table).ok()?;
    Some((table, tables[table].column(column).ok()?))
}

/// Each result column's name, and the table column that it comes from unchanged.
fn origins(
    connection: &Connection,
    tables: &[Table],
    sql: &Sql,
) -> Result<Vec<(String, Option<Place>)>, Problem> {
    let statement =
        connection.prepare(sql.text()).map_err(|error| Problem::new(error.to_string()))?;
    let origin = |column: rusqlite::ColumnMetadata<'_>| {
        let origin = column.table_name().zip(column.origin_name());
        (column.name().to_owned(), origin.and_then(|(table, name)| locate(tables, table, name)))
    };
    Ok(statement.columns_with_metadata().map(origin).collect())
}

fn keys(tables: &[Table], origins: &[Option<Place>], is_plain: bool) -> Result<Vec<Key>, Problem> {
    let mut keys = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        let places =
            |column| (0..origins.len()).filter(move |&at| origins[at] == Some((index, column)));
        let key_columns: Vec<usize> = places(table.key).collect();
        if key_columns.is_empty() && origins.iter().flatten().any(|&(origin, _)| origin == index) {
            let (name, key) = (&table.name, &table.columns[table.key].name);
            return Err(Problem::new(format!(
                "this query returns columns of `{name}` without its key"
            ))
            .help(format!(
                "select `{name}.{key}` too, so that the world can record which rows were read"
            )));
        }
        // A join can put one row's owner beside another's key, and a mask can blank it.
        let owner = table.owner.filter(|&owner| is_plain && !table.columns[owner].internal);
        let owner_column = owner.and_then(|owner| places(owner).next());
        keys.extend(key_columns.into_iter().map(|column| Key {
            table: index,
            column,
            owner_column,
        }));
    }
    Ok(keys)
}
