//! The backend for worlds whose tools are SQL: an in-memory SQLite database.

mod backend;
mod build;
mod cell;
mod compose;
mod confine;
mod database;
mod dates;
mod lineage;
mod narrow;
mod populate;
mod program;
mod query;
mod quotes;
mod sql;
mod statement;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod tokens;
mod writes;

pub(super) use build::build;
pub(super) use populate::Populator;
