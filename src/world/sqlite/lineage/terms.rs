//! What is known of a value or a relation while its SQL is rewritten.

use std::fmt;

use sqlite3_parser::ast::fmt::ToTokens;

use crate::world::sqlite::tokens::quote;

/// The extra column that holds each row's lineage.
pub(super) const LINEAGE: &str = "`yesman lineage`";

/// Why SQL was not rewritten.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Untraced {
    Unsupported,
    /// It needs the common table with this index, which has not been rewritten yet.
    Needs(usize),
}

pub(super) type Traced<T> = Result<T, Untraced>;

/// What deleting other rows can do to a value, while its own row stays.
///
/// A row that fails a condition below `Free` fails it whatever is deleted, so nothing was learnt
/// from any other row. When a row fails a `Free` condition, other rows decided that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stability {
    #[default]
    Fixed,
    /// It can only become NULL, as a column on the far side of an outer join does.
    Nullable,
    /// It can only stop being true, as `EXISTS` does.
    Falling,
    Free,
}

/// What flows into a value.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::world::sqlite) struct Labels {
    pub internal: bool,
    /// The table whose untrusted text it holds.
    pub untrusted: Option<usize>,
    pub argument: bool,
}

impl Labels {
    pub fn and(self, other: Self) -> Self {
        Self {
            internal: self.internal || other.internal,
            untrusted: self.untrusted.or(other.untrusted),
            argument: self.argument || other.argument,
        }
    }
}

/// SQL expressions that each give a set of rows. It stands for their union.
#[derive(Debug, Clone, Default)]
pub(super) struct Sets(Vec<String>);

impl Sets {
    pub fn of(sql: String) -> Self {
        Self(vec![sql])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        for set in &other.0 {
            if !self.0.contains(set) {
                self.0.push(set.clone());
            }
        }
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    /// Puts the union inside other SQL, unless it is empty.
    pub fn wrap(&self, wrap: impl FnOnce(&Self) -> String) -> Self {
        if self.is_empty() { Self::default() } else { Self::of(wrap(self)) }
    }
}

impl fmt::Display for Sets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0[..] {
            [] => f.write_str("NULL"),
            [only] => f.write_str(only),
            several => write!(f, "yesman_union({})", several.join(", ")),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Value {
    pub stability: Stability,
    pub labels: Labels,
    /// The rows that keep it as it is, apart from its own.
    pub lineage: Sets,
}

impl Value {
    pub fn and(self, other: &Self) -> Self {
        Self {
            stability: self.stability.max(other.stability),
            labels: self.labels.and(other.labels),
            lineage: self.lineage.and(&other.lineage),
        }
    }

    /// The result of an operation that passes on no instability above `most`.
    pub fn keeping(self, most: Stability) -> Self {
        let stability = if self.stability > most { Stability::Free } else { self.stability };
        Self { stability, ..self }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Column {
    /// In lower case.
    pub name: String,
    pub stability: Stability,
    pub labels: Labels,
    /// The table and the column that it comes from unchanged.
    pub origin: Option<(usize, usize)>,
    /// No two rows have the same value.
    pub is_key: bool,
}

/// How much of a SELECT's result is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::world::sqlite) enum Usage {
    Whole,
    FirstRow,
    /// Whichever rows the SQL around it picks.
    Table,
}

/// A SELECT, rewritten.
#[derive(Debug, Clone, Default)]
pub(super) struct Relation {
    /// The same rows, each with its lineage in a last column.
    pub sql: String,
    pub columns: Vec<Column>,
    /// The last column is not always NULL.
    pub has_lineage: bool,
    /// The rows that keep other rows out of it.
    pub deciders: Sets,
    /// It has at most one row, whatever is deleted.
    pub is_single: bool,
    /// Deleting rows can change the order of the others.
    pub can_reorder: bool,
    /// Each row comes from one row of one table, and from nothing else.
    pub is_plain: bool,
}

impl Relation {
    /// As an item of FROM, whose columns are called `yesman 0` and so on.
    pub fn numbered(&self) -> String {
        renamed(&self.sql, &[numbers(self.columns.len()), vec![LINEAGE.into()]].concat())
    }

    /// As an item of FROM, whose columns have their own names.
    pub fn named(&self, lineage: &str) -> String {
        let names = self.columns.iter().map(|column| quote(&column.name));
        renamed(&self.sql, &names.chain([lineage.into()]).collect::<Vec<_>>())
    }

    /// The lineage of the rows that pass a condition on the numbered columns.
    pub fn lineage_where(&self, condition: &str) -> Sets {
        if !self.has_lineage {
            return Sets::default();
        }
        let rows = self.numbered();
        Sets::of(format!("(SELECT yesman_all({LINEAGE}) FROM {rows} WHERE {condition})"))
    }

    pub fn lineage(&self) -> Sets {
        self.lineage_where("1")
    }

    pub fn stability(&self) -> Stability {
        self.columns.iter().map(|column| column.stability).max().unwrap_or_default()
    }

    pub fn labels(&self) -> Labels {
        self.columns.iter().map(|column| column.labels).fold(Labels::default(), Labels::and)
    }

    pub fn reads_nothing(&self) -> bool {
        !self.has_lineage && self.deciders.is_empty()
    }
}

pub(super) fn numbers(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("`yesman {index}`")).collect()
}

/// A SELECT in brackets, with new names for its columns.
pub(super) fn renamed(select: &str, names: &[String]) -> String {
    // SQLite calls it circular if a nested table has the same name, and a nested text is shorter.
    let (table, names) = (format!("`yesman rows {}`", select.len()), names.join(", "));
    format!("(WITH {table}({names}) AS NOT MATERIALIZED ({select}) SELECT * FROM {table})")
}

/// Any part of a syntax tree, as SQL.
pub(super) fn text(node: &impl ToTokens) -> String {
    fmt::from_fn(|f| node.to_fmt(f)).to_string()
}

/// A clause that lists `items`, or nothing if there are none.
pub(super) fn clause(keyword: &str, items: &[impl ToTokens]) -> String {
    let items: Vec<String> = items.iter().map(text).collect();
    if items.is_empty() { String::new() } else { format!(" {keyword} {}", items.join(", ")) }
}
