//! The SQL functions that build sets of rows, and the graph that holds those sets.
//!
//! In SQL a set is a node's number, or NULL if it is empty, so passing one on costs nothing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;
use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::ValueRef;
use rustc_hash::FxHashSet;

use crate::world::sqlite::cell::cell_text;

/// Nodes and edges. It bounds the memory that one statement's lineage can take.
const LARGEST_GRAPH: usize = 4_000_000;

pub(super) type Set = Option<u32>;

/// A table's index and a rowid.
pub(super) type RowId = (usize, i64);

enum Node {
    Row(RowId),
    Union(Vec<u32>),
}

#[derive(Default)]
struct Nodes {
    nodes: Vec<Node>,
    size: usize,
}

impl Nodes {
    fn grow(&mut self, by: usize) -> rusqlite::Result<()> {
        self.size += by;
        match self.size {
            ..LARGEST_GRAPH => Ok(()),
            _ => Err(rusqlite::Error::UserFunctionError("too many rows to attribute".into())),
        }
    }

    fn add(&mut self, node: Node) -> rusqlite::Result<u32> {
        self.grow(if let Node::Union(parts) = &node { 1 + parts.len() } else { 1 })?;
        self.nodes.push(node);
        Ok(self.nodes.len() as u32 - 1)
    }
}

#[derive(Clone, Default)]
pub(in crate::world::sqlite) struct Graph(Arc<Mutex<Nodes>>);

impl Graph {
    /// Adds `yesman_row(table, rowid)`, `yesman_union(set, ...)`, the aggregate `yesman_all(set)`,
    /// `yesman_checked(set, condition)` and `yesman_key(value, ...)`.
    pub fn install(connection: &Connection) -> rusqlite::Result<Self> {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        let graph = Self::default();
        let rows = graph.clone();
        connection.create_scalar_function("yesman_row", 2, flags, move |call| {
            let (table, rowid) = (call.get::<u32>(0)? as usize, call.get::<Option<i64>>(1)?);
            rowid.map(|rowid| rows.lock().add(Node::Row((table, rowid)))).transpose()
        })?;
        let unions = graph.clone();
        connection.create_scalar_function("yesman_union", -1, flags, move |call| {
            let parts = (0..call.len()).filter_map(|index| call.get::<Set>(index).transpose());
            let parts: Vec<u32> = parts.collect::<Result<_, _>>()?;
            match parts[..] {
                [] | [_] => Ok(parts.first().copied()),
                _ => unions.lock().add(Node::Union(parts)).map(Some),
            }
        })?;
        connection.create_window_function("yesman_all", 1, flags, graph.clone())?;
        connection.create_scalar_function("yesman_checked", 2, flags, |call| {
            match call.get(1)? {
                true => call.get::<Set>(0),
                false => Err(rusqlite::Error::UserFunctionError("the rewrite differs".into())),
            }
        })?;
        connection.create_scalar_function("yesman_key", -1, flags, |call| {
            Ok((0..call.len()).map(|index| key(call.get_raw(index)) + "\u{1f}").collect::<String>())
        })?;
        Ok(graph)
    }

    fn lock(&self) -> MutexGuard<'_, Nodes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn clear(&self) {
        *self.lock() = Nodes::default();
    }

    /// The rows of a set, less those under nodes that are already in `visited`.
    pub(super) fn rows(&self, set: Set, visited: &mut FxHashSet<u32>) -> Vec<RowId> {
        let graph = self.lock();
        let (mut rows, mut pending) = (Vec::new(), Vec::from_iter(set));
        while let Some(node) = pending.pop() {
            match graph.nodes.get(node as usize).filter(|_| visited.insert(node)) {
                Some(Node::Row(row)) => rows.push(*row),
                Some(Node::Union(parts)) => pending.extend(parts.iter().rev()),
                None => {}
            }
        }
        rows
    }
}

/// The same for any two values that some collation or affinity makes equal.
fn key(value: ValueRef<'_>) -> String {
    if value == ValueRef::Null {
        return "\0".into();
    }
    let text = cell_text(value);
    match (value, text.trim().parse::<f64>()) {
        // Adding zero turns -0 into 0.
        (_, Ok(number)) if number.is_finite() => (number + 0.0).to_string(),
        _ => text.trim_end_matches(' ').to_ascii_lowercase(),
    }
}

impl Aggregate<u32, Set> for Graph {
    fn init(&self, _: &mut Context<'_>) -> rusqlite::Result<u32> {
        self.lock().add(Node::Union(Vec::new()))
    }

    fn step(&self, call: &mut Context<'_>, union: &mut u32) -> rusqlite::Result<()> {
        let (part, mut graph) = (call.get::<Set>(0)?, self.lock());
        if let Some(Node::Union(parts)) = graph.nodes.get_mut(*union as usize) {
            parts.extend(part);
        }
        graph.grow(1)
    }

    fn finalize(&self, _: &mut Context<'_>, union: Set) -> rusqlite::Result<Set> {
        Ok(union)
    }
}

impl WindowAggregate<u32, Set> for Graph {
    fn value(&self, union: Option<&mut u32>) -> rusqlite::Result<Set> {
        Ok(union.copied())
    }

    /// The frame is always a whole partition, so no row leaves it.
    fn inverse(&self, _: &mut Context<'_>, _: &mut u32) -> rusqlite::Result<()> {
        Ok(())
    }
}
