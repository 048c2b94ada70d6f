//! Fills a database from a world file, and compiles the file's tools against it.

use std::sync::Arc;

use indexmap::IndexMap;
use rusqlite::{Connection, MAIN_DB};
use rustc_hash::FxHashMap;

use super::Populator;
use super::backend::Sqlite;
use super::database::PAGE_SIZE;
use super::lineage::Graph;
use super::program::{Program, ToolSql};
use super::table::{Table, create_sql};
use crate::input::{At, Problem};
use crate::record::Tool;
use crate::world;
use crate::world::backend::OpenBackend;
use crate::world::table::TableSpec;
use crate::world::tool_file::ToolSpec;

pub(in crate::world) struct Built {
    pub tables: Vec<world::Table>,
    pub tools: Vec<Arc<Tool>>,
    pub open_backend: OpenBackend,
}

pub(in crate::world) fn build(
    table_specs: &IndexMap<At<String>, TableSpec>,
    tool_specs: &IndexMap<At<String>, ToolSpec>,
    populator: &mut Populator,
) -> Result<Built, Problem> {
    let sqlite = |error: rusqlite::Error| Problem::new(format!("cannot build the world: {error}"));
    let mut connection = Connection::open_in_memory().map_err(sqlite)?;
    Graph::install(&connection).map_err(sqlite)?;
    connection.execute_batch(&format!("PRAGMA page_size = {PAGE_SIZE}; BEGIN")).map_err(sqlite)?;
    let mut tables = Vec::new();
    for (name, spec) in table_specs {
        let mut table = world::Table::declare(name, spec)?;
        name.place(connection.execute_batch(&create_sql(&table)).map_err(sqlite))?;
        populator.fill(&connection, &mut table, spec)?;
        tables.push(table);
    }
    connection.execute_batch("COMMIT").map_err(sqlite)?;
    let mut program = Program {
        image: connection.serialize(MAIN_DB).map_err(sqlite)?.to_vec(),
        tables: tables.iter().cloned().map(Table::new).collect(),
        tools: FxHashMap::default(),
    };
    let mut tools = Vec::new();
    for (name, spec) in tool_specs {
        let mut tool = spec.describe(name, &tables)?;
        let sql = ToolSql::compile(&tool, spec, &program.tables, &mut connection)?;
        tool.untraced_tables = (0..tables.len()).filter(|&table| sql.is_blind_to(table)).collect();
        tool.source = sql.change.iter().map(|statement| statement.text().into()).collect();
        program.tools.insert(Arc::clone(&tool.name), sql);
        tools.push(Arc::new(tool));
    }
    let program = Arc::new(program);
    Ok(Built {
        tables,
        tools,
        open_backend: Box::new(move || Ok(Box::new(Sqlite::open(&program)?))),
    })
}
