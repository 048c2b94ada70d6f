//! Shadows each table with a narrower one, so that not even a filter or a sum sees what is hidden.

use super::sql::Sql;
use super::table::{ANYONE, Table};
use super::tokens::{replace, tokens};
use crate::world::table::{Column, position};

/// What a shadow leaves out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hidden {
    InternalColumns,
    OthersRows,
    Both,
}

/// `text` is one spelling of `sql`. The table that a write names as its target is never shadowed.
pub(super) fn narrowed(tables: &[Table], sql: &Sql, text: &str, hidden: Hidden) -> String {
    let is_read = |table: &&Table| sql.may_read(&table.name);
    let shadows: Vec<String> =
        tables.iter().filter(is_read).map(|table| shadow(table, hidden)).collect();
    if shadows.is_empty() {
        return text.into();
    }
    let (shadows, text) = (shadows.join(", "), without_schema(tables, text));
    match &tokens(&text)[..] {
        [first, second, ..] if first.is("with") && !sql.tables_written.is_empty() => {
            let end = if second.is("recursive") { second } else { first }.place.end;
            replace(&text, [(end..end, format!(" {shadows}, "))])
        }
        [first, ..] if first.is("with") => format!("WITH {shadows} SELECT * FROM ({text}\n)"),
        _ => format!("WITH {shadows} {text}"),
    }
}

fn shadow(table: &Table, hidden: Hidden) -> String {
    let name = &table.name;
    let cell = |column: &Column| {
        let is_masked = column.internal && hidden != Hidden::OthersRows;
        format!("{}`{}`", if is_masked { "NULL AS " } else { "" }, column.name)
    };
    let cells: Vec<String> = table.columns.iter().map(cell).collect();
    let owner = table.owner.filter(|_| hidden != Hidden::InternalColumns);
    let filter = owner.map_or(String::new(), |owner| {
        let owner = format!("main.`{name}`.`{}`", table.columns[owner].name);
        format!(" WHERE {owner} = :_viewer OR {owner} = '{ANYONE}'")
    });
    format!("`{name}` AS NOT MATERIALIZED (SELECT {} FROM main.`{name}`{filter})", cells.join(", "))
}

/// A table named through `main.` would escape its shadow.
fn without_schema(tables: &[Table], text: &str) -> String {
    let tokens = tokens(text);
    let qualified = tokens.windows(3).filter(|three| {
        three[0].name() == "main" && three[1].is(".") && position(tables, &three[2].name()).is_ok()
    });
    replace(text, qualified.map(|three| (three[0].place.start..three[1].place.end, " ".into())))
}
