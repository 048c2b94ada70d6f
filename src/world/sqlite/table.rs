//! A table in SQLite: its description, and the statements that look up its rows.

use std::borrow::Borrow;
use std::ops::Deref;

use rusqlite::types::ValueRef;

use crate::record::Owner;
use crate::world;
use crate::world::table::{Column, ColumnType};

/// The value of an owner column that makes a row public.
pub(super) const ANYONE: &str = "*";

#[derive(Debug)]
pub(super) struct Table {
    description: world::Table,
    pub select_row: String,
    pub select_owner: String,
    /// Gives the key and the owner.
    pub select_by_rowid: String,
}

impl Table {
    pub fn new(description: world::Table) -> Self {
        let world::Table { name, columns, key, owner, .. } = &description;
        let key = &columns[*key].name;
        let owner =
            owner.map_or(format!("'{ANYONE}'"), |owner| format!("\"{}\"", columns[owner].name));
        Self {
            select_row: format!("SELECT * FROM \"{name}\" WHERE \"{key}\" = ?"),
            select_owner: format!("SELECT {owner} FROM \"{name}\" WHERE \"{key}\" = ?"),
            select_by_rowid: format!("SELECT \"{key}\", {owner} FROM \"{name}\" WHERE _rowid_ = ?"),
            description,
        }
    }
}

impl Deref for Table {
    type Target = world::Table;

    fn deref(&self) -> &world::Table {
        &self.description
    }
}

impl Borrow<world::Table> for Table {
    fn borrow(&self) -> &world::Table {
        self
    }
}

pub(super) fn create_sql(table: &world::Table) -> String {
    let definition = |(index, column): (usize, &Column)| {
        let is_name = index == table.key || Some(index) == table.owner;
        let kind = match column.kind {
            ColumnType::Text if is_name => "TEXT COLLATE NOCASE",
            ColumnType::Text => "TEXT",
            ColumnType::Integer => "INTEGER",
            ColumnType::Number => "NUMERIC",
        };
        let key = if index == table.key { " PRIMARY KEY NOT NULL" } else { "" };
        format!("\"{}\" {kind}{key}", column.name)
    };
    let columns: Vec<String> = table.columns.iter().enumerate().map(definition).collect();
    let name = &table.name;
    let mut sql = format!("CREATE TABLE \"{name}\" ({});", columns.join(", "));
    if let Some(owner) = table.owner.filter(|&owner| owner != table.key) {
        let owner = &table.columns[owner].name;
        sql += &format!("CREATE INDEX \"{name} by owner\" ON \"{name}\" (\"{owner}\");");
    }
    sql
}

pub(super) fn owner_in(cell: ValueRef<'_>) -> Owner {
    match cell.as_str() {
        Ok(ANYONE) => Owner::Anyone,
        Ok(account) => Owner::Account(account.to_lowercase().into()),
        Err(_) => Owner::Nobody,
    }
}
