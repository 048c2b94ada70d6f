//! The names that are in reach during a rewrite, and what each one stands for.

use sqlite3_parser::ast::{Expr, WindowDef};

use super::terms::{Column, Relation, Sets, Stability, Traced, Untraced, Value};
use crate::world::sqlite::table::Table;

/// An item of FROM.
#[derive(Debug, Clone, Default)]
pub(super) struct Source {
    pub alias: String,
    pub columns: Vec<Column>,
    /// The columns that `USING` or `NATURAL` has merged into an earlier source's.
    pub merged: Vec<String>,
    /// The columns that `*` leaves out.
    pub hidden: Vec<Column>,
    pub lineage: Sets,
    /// For a sub-query, the lineage of all its rows.
    pub whole: Option<Sets>,
    /// It is the table that a write changes.
    pub is_target: bool,
}

/// A source, and the name of one of its columns.
pub(super) type Place = (usize, String);

/// What an aggregate query groups by.
#[derive(Debug, Default)]
pub(super) struct Grouping {
    pub expressions: Vec<(String, Stability)>,
    pub columns: Vec<Place>,
    /// Of all the rows in the group.
    pub lineage: Sets,
}

/// One SELECT, less those inside it.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub sources: Vec<Source>,
    pub aliases: Vec<(String, &'a Expr<'a>)>,
    /// The aliases that have been resolved, as items of a select list.
    pub used_aliases: Vec<String>,
    pub windows: &'a [WindowDef<'a>],
    /// Present while expressions stand for a group rather than a row.
    pub grouping: Option<Grouping>,
    /// The lineage of a row before it is grouped.
    pub row: Sets,
    pub deciders: Sets,
    /// The expression in hand selects or orders rows, rather than being a result.
    pub is_selecting: bool,
    pub can_reorder: bool,
}

impl Scope<'_> {
    pub fn find(&self, table: Option<&str>, name: &str) -> Option<(usize, &Column)> {
        self.sources.iter().enumerate().find_map(|(index, source)| {
            let mut columns = source.columns.iter().chain(&source.hidden);
            let column = columns.find(|column| column.name == name)?;
            table.is_none_or(|table| table == source.alias).then_some((index, column))
        })
    }

    fn value(&self, source: usize, column: &Column) -> Value {
        let (mut stability, mut lineage) = (column.stability, &self.sources[source].lineage);
        if let Some(grouping) = &self.grouping {
            let is_grouped = |other: &Column| {
                (other.is_key || other.name == column.name)
                    && grouping.columns.contains(&(source, other.name.clone()))
            };
            lineage = &grouping.lineage;
            if !self.sources[source].columns.iter().any(is_grouped) {
                stability = Stability::Free;
            }
        }
        let lineage = if stability == Stability::Fixed { Sets::default() } else { lineage.clone() };
        Value { stability, labels: column.labels, lineage }
    }
}

/// A table that `WITH` defines.
pub(super) struct CommonTable {
    pub name: String,
    /// Once it is rewritten.
    pub relation: Option<Relation>,
}

pub(super) struct Tracer<'a> {
    pub tables: &'a [Table],
    /// The outermost first.
    pub scopes: Vec<Scope<'a>>,
    pub common: Vec<CommonTable>,
    /// Each column that has been resolved, with the index of its scope.
    pub uses: Vec<(usize, Value)>,
    /// The table columns by which a sub-query selects or orders rows.
    pub selectors: Vec<(usize, usize)>,
    /// A sub-query refers to the row that a write is changing.
    pub follows_target: bool,
    /// A condition tests an internal column against an argument.
    pub probes_internal: bool,
    names: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(tables: &'a [Table]) -> Self {
        Self {
            tables,
            scopes: vec![Scope::default()],
            common: Vec::new(),
            uses: Vec::new(),
            selectors: Vec::new(),
            follows_target: false,
            probes_internal: false,
            names: 0,
        }
    }

    pub fn depth(&self) -> usize {
        self.scopes.len() - 1
    }

    pub fn scope(&mut self) -> &mut Scope<'a> {
        let depth = self.depth();
        &mut self.scopes[depth]
    }

    /// Runs `trace` in a new innermost scope.
    pub fn nested<T>(&mut self, trace: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        self.scopes.push(Scope::default());
        let traced = trace(self);
        self.scopes.pop();
        traced
    }

    /// A name that no world can use.
    pub fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("yesman table {}", self.names)
    }

    /// A column of this scope or an outer one. An outer one is fixed while the sub-query runs, and
    /// is accounted for where that sub-query stands.
    pub fn column(&mut self, table: Option<&str>, name: &str) -> Traced<Value> {
        let innermost = self.depth();
        for (depth, scope) in self.scopes.iter().enumerate().rev() {
            if let Some((source, column)) = scope.find(table, name) {
                let mut value = scope.value(source, column);
                // In a right join, a merged column takes its value from either side.
                for (index, later) in scope.sources.iter().enumerate().filter(|_| table.is_none()) {
                    if let Some(twin) = later.columns.iter().find(|twin| twin.name == name) {
                        value.labels = value.labels.and(twin.labels);
                        if value.stability != Stability::Fixed {
                            value = value.and(&scope.value(index, twin));
                        }
                    }
                }
                if scope.sources[source].is_target {
                    self.follows_target |= depth < innermost;
                } else if self.scopes[innermost].is_selecting {
                    self.selectors.extend(column.origin);
                }
                self.uses.push((depth, value.clone()));
                let outer = Value { labels: value.labels, ..Value::default() };
                return Ok(if depth == innermost { value } else { outer });
            }
            if table.is_none() && scope.aliases.iter().any(|(alias, _)| alias == name) {
                return Err(Untraced::Unsupported);
            }
        }
        match name {
            "true" | "false" => Ok(Value::default()),
            _ => Err(Untraced::Unsupported),
        }
    }

    /// What has been used of the innermost scope since `uses` had the length `start`.
    pub fn used_since(&self, start: usize) -> Option<Value> {
        let used = self.uses[start..].iter().filter(|(depth, _)| *depth == self.depth());
        used.map(|(_, value)| value.clone()).reduce(|all, value| all.and(&value))
    }
}
