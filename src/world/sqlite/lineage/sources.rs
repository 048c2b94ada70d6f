//! Rewrites a FROM clause, so that each of its items has a lineage.

use sqlite3_parser::ast::{
    As, Expr, FromClause, JoinConstraint, JoinOperator, JoinType, JoinedSelectTable, QualifiedName,
    SelectTable,
};

use super::syntax::conjuncts;
use super::terms::Stability::{Fixed, Free, Nullable};
use super::terms::{Column, Labels, Relation, Sets, Traced, Untraced, Usage, Value, clause, text};
use super::tracer::{Source, Tracer};
use crate::world::sqlite::tokens::{quote, unquote};
use crate::world::table::position;

/// The schema under which a write's own table is given. Its rows are changed rather than read.
pub(super) const TARGET: &str = "yesman_target";

/// One of the conditions that `AND` joins in ON, WHERE or HAVING.
pub(super) struct Condition {
    pub sql: String,
    pub value: Value,
}

/// SQL whose conditions can be left out one by one.
#[derive(Default)]
pub(super) struct Clauses {
    /// Each piece of text, and the conditions that follow it.
    pieces: Vec<(String, std::ops::Range<usize>)>,
    pub conditions: Vec<Condition>,
    /// Some row can be without a left side.
    pub has_right_join: bool,
}

impl Clauses {
    pub fn push(&mut self, text: String) {
        self.pieces.push((text, 0..0));
    }

    /// The SQL, less the free conditions from the one at `first_dropped` on.
    pub fn sql(&self, first_dropped: usize) -> String {
        let mut sql = String::new();
        for (text, conditions) in &self.pieces {
            let term = |index: usize| match &self.conditions[index] {
                Condition { value, .. } if value.stability == Free && index >= first_dropped => "1",
                Condition { sql, .. } => sql,
            };
            sql.extend(
                [text, &conditions.clone().map(term).collect::<Vec<_>>().join(" AND ")]
                    .map(String::as_str),
            );
        }
        sql
    }
}

impl<'a> Tracer<'a> {
    /// Adds a clause of conditions, and gives their lineage.
    pub fn conditions(
        &mut self,
        keyword: &str,
        expr: Option<&'a Expr<'a>>,
        clauses: &mut Clauses,
    ) -> Traced<Sets> {
        let (first, mut lineage) = (clauses.conditions.len(), Sets::default());
        let Some(expr) = expr else { return Ok(lineage) };
        for conjunct in conjuncts(expr) {
            let value = self.condition(conjunct)?;
            lineage.add(&value.lineage);
            clauses.conditions.push(Condition { sql: format!("({conjunct})"), value });
        }
        clauses.pieces.push((format!(" {keyword} "), first..clauses.conditions.len()));
        Ok(lineage)
    }

    /// Brings the items into scope, and gives the lineage of a joined row.
    pub fn sources(&mut self, from: &'a FromClause<'a>, clauses: &mut Clauses) -> Traced<Sets> {
        let first = self.scope().sources.len();
        let mut lineage = self.item(from.select.ok_or(Untraced::Unsupported)?, clauses)?;
        for join in from.joins.iter().flatten() {
            lineage = self.join(first, lineage, join, clauses)?;
        }
        Ok(lineage)
    }

    /// The sources on the left start at `first`, and `left` is their lineage.
    fn join(
        &mut self,
        first: usize,
        left: Sets,
        join: &'a JoinedSelectTable<'a>,
        clauses: &mut Clauses,
    ) -> Traced<Sets> {
        let kind = match &join.operator {
            JoinOperator::TypedJoin(Some(kind)) => *kind,
            _ => JoinType::INNER,
        };
        let middle = self.scope().sources.len();
        clauses.push(format!(" {} ", text(&join.operator)));
        let right = self.item(&join.table, clauses)?;
        let mut shared = Vec::new();
        let mut on = match &join.constraint {
            Some(JoinConstraint::On(expr)) => self.conditions("ON", Some(expr), clauses)?,
            Some(JoinConstraint::Using(names)) => {
                clauses.push(format!(" USING ({})", clause("", names)));
                shared.extend(names.iter().map(|name| unquote(name.0)));
                Sets::default()
            }
            None => Sets::default(),
        };
        let scope = self.scope();
        if kind.contains(JoinType::NATURAL) {
            let names = |sources: &[Source]| -> Vec<String> {
                sources.iter().flat_map(|it| &it.columns).map(|it| it.name.clone()).collect()
            };
            let on_the_left = names(&scope.sources[first..middle]);
            shared = names(&scope.sources[middle..]);
            shared.retain(|name| on_the_left.contains(name));
        }
        for source in &scope.sources[first..] {
            let compared = source.columns.iter().filter(|column| shared.contains(&column.name));
            let stability = compared.map(|column| column.stability).max().unwrap_or_default();
            if stability > Nullable {
                scope.deciders.add(source.whole.as_ref().ok_or(Untraced::Unsupported)?);
            }
            if stability > Fixed {
                on.add(&source.lineage);
            }
        }
        scope.sources[middle..].iter_mut().for_each(|it| it.merged.extend(shared.clone()));
        let end = scope.sources.len();
        for (side, sources, lineage) in
            [(JoinType::LEFT, middle..end, &right), (JoinType::RIGHT, first..middle, &left)]
        {
            for source in scope.sources[sources].iter_mut().filter(|_| kind.contains(side)) {
                // Its columns turn NULL if any row that made the match goes.
                source.lineage = lineage.clone().and(&on);
                for column in source.columns.iter_mut().chain(&mut source.hidden) {
                    column.stability = column.stability.max(Nullable);
                }
            }
        }
        clauses.has_right_join |= kind.contains(JoinType::RIGHT);
        Ok(left.and(&right).and(&on))
    }

    fn item(&mut self, item: &'a SelectTable<'a>, clauses: &mut Clauses) -> Traced<Sets> {
        let (sql, source, deciders) = match item {
            SelectTable::Table(name, alias, index) => {
                let (sql, source, deciders) = self.table(name, alias.as_ref())?;
                let index = index.as_ref().filter(|_| source.whole.is_none());
                (format!("{sql} {}", index.map(text).unwrap_or_default()), source, deciders)
            }
            SelectTable::Select(select, alias) => {
                // It cannot see the items beside it.
                let beside = std::mem::take(self.scope());
                let relation = self.select(select, Usage::Table);
                *self.scope() = beside;
                let alias = alias.as_ref().map_or_else(|| self.fresh_name(), alias_name);
                self.derived(relation?, alias)
            }
            SelectTable::TableCall(name, args, alias) => {
                let source = self.json_table(name, args.unwrap_or_default(), alias.as_ref())?;
                (text(item), source, Sets::default())
            }
            SelectTable::Sub(from, None) => {
                clauses.push("(".into());
                let lineage = self.sources(from, clauses)?;
                clauses.push(")".into());
                return Ok(lineage);
            }
            SelectTable::Sub(_, Some(_)) => return Err(Untraced::Unsupported),
        };
        let lineage = source.lineage.clone();
        clauses.push(sql);
        self.scope().deciders.add(&deciders);
        self.scope().sources.push(source);
        Ok(lineage)
    }

    /// A table of the world or of `WITH`: its SQL, its columns and its deciders.
    pub fn table(
        &mut self,
        name: &QualifiedName<'_>,
        alias: Option<&As<'_>>,
    ) -> Traced<(String, Source, Sets)> {
        let (schema, name) = (name.db_name.as_ref(), unquote(name.name.0));
        let alias = alias.map_or_else(|| name.clone(), alias_name);
        let common = self.common.iter().rposition(|common| common.name == name);
        if let Some(index) = common.filter(|_| schema.is_none()) {
            let relation = self.common[index].relation.clone().ok_or(Untraced::Needs(index))?;
            return Ok(self.derived(relation, alias));
        }
        let index = position(self.tables, &name).map_err(|_| Untraced::Unsupported)?;
        let table = &self.tables[index];
        let columns = table.columns.iter().enumerate().map(|(at, column)| Column {
            name: column.name.to_ascii_lowercase(),
            stability: Fixed,
            labels: Labels {
                internal: column.internal,
                untrusted: column.untrusted.then_some(index),
                argument: false,
            },
            origin: Some((index, at)),
            is_key: at == table.key,
        });
        let rowid = |name: &str| Column { name: name.into(), is_key: true, ..Column::default() };
        let is_target = schema.is_some_and(|schema| schema.0 == TARGET);
        let row = Sets::of(format!("yesman_row({index}, {}._rowid_)", quote(&alias)));
        let sql = format!("main.{} AS {}", quote(&name), quote(&alias));
        let source = Source {
            alias,
            columns: columns.collect(),
            hidden: ["rowid", "oid", "_rowid_"].map(rowid).into(),
            lineage: if is_target { Sets::default() } else { row },
            is_target,
            ..Source::default()
        };
        Ok((sql, source, Sets::default()))
    }

    fn derived(&mut self, mut relation: Relation, alias: String) -> (String, Source, Sets) {
        // As SQLite does, for a name that comes twice.
        for index in 1..relation.columns.len() {
            let (earlier, later) = relation.columns.split_at_mut(index);
            let (name, mut count) = (later[0].name.clone(), 0);
            while earlier.iter().any(|column| column.name == later[0].name) {
                count += 1;
                later[0].name = format!("{name}:{count}");
            }
        }
        // A name of its own, or a NATURAL join would match on it.
        let column = quote(&self.fresh_name());
        let sql = format!("{} AS {}", relation.named(&column), quote(&alias));
        let lineage = Sets::of(format!("{}.{column}", quote(&alias)));
        let source = Source {
            alias,
            lineage: if relation.has_lineage { lineage } else { Sets::default() },
            whole: Some(relation.lineage()),
            columns: relation.columns,
            ..Source::default()
        };
        (sql, source, relation.deciders)
    }

    fn json_table(
        &mut self,
        name: &QualifiedName<'_>,
        args: &'a [Expr<'a>],
        alias: Option<&As<'_>>,
    ) -> Traced<Source> {
        let (name, input) = (unquote(name.name.0), self.values(args)?);
        let is_known = ["json_each", "json_tree", "jsonb_each", "jsonb_tree"].contains(&&*name);
        if !is_known || input.stability > Nullable {
            return Err(Untraced::Unsupported);
        }
        let column =
            |name: &str| Column { name: name.into(), labels: input.labels, ..Column::default() };
        Ok(Source {
            alias: alias.map_or(name, alias_name),
            columns: "key value type atom id parent fullkey path".split(' ').map(column).collect(),
            hidden: ["json", "root"].map(column).into(),
            lineage: input.lineage.clone(),
            ..Source::default()
        })
    }
}

pub(super) fn alias_name(alias: &As<'_>) -> String {
    let (As::As(name) | As::Elided(name)) = alias;
    unquote(name.0)
}
