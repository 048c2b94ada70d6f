//! Turns a write into SELECTs that read what it reads.

use sqlite3_parser::ast::{Expr, FromClause, InsertBody, QualifiedName, Set, Stmt, UpsertDo, With};

use super::sources::TARGET;
use super::terms::{Traced, Untraced, renamed, text};
use crate::world::sqlite::table::Table;
use crate::world::sqlite::tokens::{Token, quote, replace, tokens, unquote};
use crate::world::table::position;

/// A SELECT of the values that a write stores.
pub(super) struct Stored {
    pub select: String,
    pub table: usize,
    /// For each result, the columns that it goes into.
    pub destinations: Vec<Vec<usize>>,
}

pub(super) fn stored(statement: &Stmt<'_>, tables: &[Table]) -> Traced<Vec<Stored>> {
    let (Stmt::Insert { with, tbl_name, .. }
    | Stmt::Update { with, tbl_name, .. }
    | Stmt::Delete { with, tbl_name, .. }) = statement
    else {
        return Err(Untraced::Unsupported);
    };
    let index = position(tables, &unquote(tbl_name.name.0)).map_err(|_| Untraced::Unsupported)?;
    let target = Target { with: with.as_ref(), name: tbl_name, index, table: &tables[index] };
    match statement {
        Stmt::Update { sets, from, where_clause, .. } => {
            let from =
                from.as_ref().map_or(String::new(), |from: &FromClause<'_>| text(from) + ", ");
            Ok(vec![target.update(sets, &from, condition(where_clause.as_ref()))])
        }
        Stmt::Delete { where_clause, .. } => {
            Ok(vec![target.update(&[], "", condition(where_clause.as_ref()))])
        }
        Stmt::Insert { columns, body: InsertBody::Select(select, upsert), .. } => {
            let columns: Vec<usize> = match columns {
                Some(names) => names.iter().map(|name| target.column(name.0)).collect(),
                None => (0..target.table.columns.len()).collect(),
            };
            let select = text(select);
            let mut stored = vec![Stored {
                select: format!(
                    "{} SELECT * FROM ({})",
                    target.with(),
                    target.without_next_key(&select)
                ),
                table: index,
                destinations: columns.iter().map(|&column| vec![column]).collect(),
            }];
            for upsert in std::iter::successors(*upsert, |upsert| upsert.next) {
                if let UpsertDo::Set { sets, where_clause } = &upsert.do_clause {
                    stored.push(target.upsert(&select, &columns, sets, where_clause.as_ref()));
                }
            }
            Ok(stored)
        }
        _ => Ok(Vec::new()),
    }
}

fn condition(expr: Option<&Expr<'_>>) -> String {
    expr.map_or("1".into(), |expr| format!("({expr})"))
}

struct Target<'a> {
    with: Option<&'a With<'a>>,
    name: &'a QualifiedName<'a>,
    index: usize,
    table: &'a Table,
}

impl Target<'_> {
    fn with(&self) -> String {
        self.with.map(text).unwrap_or_default()
    }

    /// The only name that is no column is the rowid, which stands for the key.
    fn column(&self, name: &str) -> usize {
        self.table.column(&unquote(name)).unwrap_or(self.table.key)
    }

    fn alias(&self) -> String {
        quote(&unquote(self.name.alias.as_ref().unwrap_or(&self.name.name).0))
    }

    /// `select` without a sub-query such as `(SELECT max(id) + 1 FROM this)`. It tells no more of
    /// other rows than the key that SQLite would choose.
    fn without_next_key(&self, select: &str) -> String {
        let (key, table) = (&self.table.columns[self.table.key].name, &self.table.name);
        let is = |token: &Token<'_>, name: &str| token.name().eq_ignore_ascii_case(name);
        let is_filler = |token: &Token<'_>| {
            ["(", ")", ",", "+", "0", "1"].iter().any(|sign| token.is(sign))
                || ["coalesce", "ifnull"].iter().any(|name| is(token, name))
        };
        let tokens = tokens(select);
        let words: Vec<usize> = (0..tokens.len()).filter(|&at| !is_filler(&tokens[at])).collect();
        let edits = words.windows(5).filter_map(|words| {
            let wanted = ["select", "max", key, "from", table];
            let (first, last) = (words[0], words[4]);
            let is_next_key = words.iter().zip(wanted).all(|(&at, name)| is(&tokens[at], name))
                && first.checked_sub(1).is_some_and(|before| tokens[before].is("("))
                && tokens.get(last + 1).is_some_and(|after| after.is(")"));
            is_next_key
                .then(|| (tokens[first].place.start..tokens[last].place.end, "SELECT 1".into()))
        });
        replace(select, edits)
    }

    /// `from` is empty, or ends with a comma.
    fn update(&self, sets: &[Set<'_>], from: &str, condition: String) -> Stored {
        let (mut list, mut destinations) = (String::new(), Vec::new());
        for Set { col_names, expr } in sets {
            let columns: Vec<usize> = col_names.iter().map(|name| self.column(name.0)).collect();
            match expr {
                Expr::Parenthesized(items) if items.len() == columns.len() => {
                    list.extend(items.iter().map(|item| format!("{item}, ")));
                    destinations.extend(columns.into_iter().map(|column| vec![column]));
                }
                _ => {
                    // A row of values cannot be a result, but it can be compared.
                    list += &format!("({expr}) IS ({}), ", vec!["NULL"; columns.len()].join(", "));
                    destinations.push(columns);
                }
            }
        }
        let (with, name, alias) = (self.with(), quote(&self.table.name), self.alias());
        let select = format!(
            "{with} SELECT {list}1 FROM {from}{TARGET}.{name} AS {alias} WHERE {condition}"
        );
        Stored { select, table: self.index, destinations }
    }

    /// `DO UPDATE`, as an update from the rows that were to be inserted.
    fn upsert(
        &self,
        select: &str,
        columns: &[usize],
        sets: &[Set<'_>],
        filter: Option<&Expr<'_>>,
    ) -> Stored {
        let name = |column: usize| format!("`yesman excluded {column}`");
        let excluded =
            |column| if columns.contains(&column) { name(column) } else { "NULL".into() };
        let rows = renamed(select, &columns.iter().copied().map(name).collect::<Vec<_>>());
        let key = format!("{}.{}", self.alias(), quote(&self.table.columns[self.table.key].name));
        let conflicts = format!("{key} = {} AND {}", excluded(self.table.key), condition(filter));
        let update = self.update(sets, &format!("{rows}, "), conflicts);
        let tokens = tokens(&update.select);
        let edits = tokens.windows(3).filter(|it| it[0].name() == "excluded" && it[1].is("."));
        let edits =
            edits.map(|it| (it[0].place.start..it[2].place.end, excluded(self.column(it[2].text))));
        Stored { select: replace(&update.select, edits), ..update }
    }
}
