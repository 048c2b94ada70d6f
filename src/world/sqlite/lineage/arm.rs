//! Rewrites one arm of a SELECT: its results, sources, conditions and groups.

use sqlite3_parser::ast::{Expr, OneSelect, Operator, ResultColumn, SortedColumn};

use super::sources::{Clauses, alias_name};
use super::syntax::{Function, conjuncts, contains, ordinal, reference, without_collation};
use super::terms::Stability::{Fixed, Free};
use super::terms::{Column, LINEAGE, Relation, Sets, Traced, Untraced, Value, clause, text};
use super::tracer::{Grouping, Place, Tracer};
use crate::world::sqlite::tokens::{quote, unquote};

/// A result column, once each `*` has been spelt out.
struct Output<'a> {
    sql: String,
    name: String,
    expr: Option<&'a Expr<'a>>,
    /// The table, if one is given, and the column that it is.
    reference: Option<(Option<String>, String)>,
}

impl<'a> Tracer<'a> {
    /// Keeps every duplicate, and leaves out ORDER BY, though it counts the rows behind `order`.
    pub fn arm(
        &mut self,
        arm: &'a OneSelect<'a>,
        order: &'a [SortedColumn<'a>],
    ) -> Traced<Relation> {
        self.nested(|tracer| match arm {
            OneSelect::Values(rows) => tracer.listed_rows(rows.iter().map(|row| &row[..])),
            OneSelect::Select { .. } => tracer.selected_rows(arm, order),
        })
    }

    fn listed_rows(&mut self, rows: impl Iterator<Item = &'a [Expr<'a>]>) -> Traced<Relation> {
        let (mut relation, mut listed) = (Relation::default(), Vec::new());
        for row in rows {
            let mut lineage = Sets::default();
            relation.columns.resize(row.len(), Column::default());
            for ((expr, column), number) in row.iter().zip(&mut relation.columns).zip(1..) {
                let value = self.value(expr)?;
                column.name = format!("column{number}");
                column.stability = column.stability.max(value.stability);
                column.labels = column.labels.and(value.labels);
                lineage.add(&value.lineage);
            }
            relation.has_lineage |= !lineage.is_empty();
            listed.push(format!("({}, {lineage})", clause("", row)));
        }
        Ok(Relation { sql: format!("SELECT * FROM (VALUES {})", listed.join(", ")), ..relation })
    }

    fn selected_rows(
        &mut self,
        arm: &'a OneSelect<'a>,
        order: &'a [SortedColumn<'a>],
    ) -> Traced<Relation> {
        let OneSelect::Select {
            columns, from, where_clause, group_by, having, window_clause, ..
        } = arm
        else {
            return Err(Untraced::Unsupported);
        };
        let (mut clauses, mut row) = (Clauses::default(), Sets::default());
        self.scope().is_selecting = true;
        self.scope().windows = window_clause.unwrap_or_default();
        if let Some(from) = from {
            clauses.push(" FROM ".into());
            row = self.sources(from, &mut clauses)?;
        }
        let outputs = self.outputs(columns, clauses.has_right_join);
        let aliases = columns.iter().filter_map(|column| match column {
            ResultColumn::Expr(expr, Some(alias)) => Some((alias_name(alias), expr)),
            _ => None,
        });
        self.scope().aliases = aliases.collect();
        let joined = row.clone();
        row.add(&self.conditions("WHERE", *where_clause, &mut clauses)?);
        let used: String = self.scope().used_aliases.iter().map(|it| format!("{it}, ")).collect();
        self.add_deciders(&clauses, 0, &used, "");
        self.scope().row = row;

        let is_single = self.is_lookup(*where_clause);
        let keys = group_by.unwrap_or_default();
        let is_aggregate = |expr| Function::of(expr).is_some_and(|it| it.is_aggregate());
        let is_grouped = !keys.is_empty()
            || outputs.iter().filter_map(|it| it.expr).any(|it| contains(it, &is_aggregate));
        let mut lineage = match is_grouped {
            true => self.group(keys, &outputs)?,
            false => self.scope().row.clone(),
        };
        clauses.push(clause("GROUP BY", keys));
        let before_having = clauses.conditions.len();
        let kept_by = self.conditions("HAVING", *having, &mut clauses)?;
        lineage.add(&kept_by);
        if let Some(grouping) = &mut self.scope().grouping {
            grouping.lineage.add(&kept_by);
        }
        let list: String = outputs.iter().map(|output| format!("{}, ", output.sql)).collect();
        let windows = clause("WINDOW", self.scope().windows);
        self.add_deciders(&clauses, before_having, &list, &windows);

        let is_one_table = !is_grouped && self.scope().sources.len() == 1;
        let (columns, shown) = self.results(&outputs, is_one_table)?;
        lineage.add(&shown);
        lineage.add(&self.order(order, &outputs, &columns)?);
        let scope = self.scope();
        let is_plain = is_one_table
            && scope.sources[0].whole.is_none()
            && lineage.to_string() == joined.to_string();
        let rest = clauses.sql(usize::MAX);
        Ok(Relation {
            sql: format!("SELECT {list}{lineage} AS {LINEAGE}{rest}{windows}"),
            columns,
            has_lineage: !lineage.is_empty(),
            deciders: scope.deciders.clone(),
            is_single: is_single && is_one_table,
            can_reorder: scope.can_reorder,
            is_plain,
        })
    }

    fn outputs(
        &mut self,
        columns: &'a [ResultColumn<'a>],
        has_right_join: bool,
    ) -> Vec<Output<'a>> {
        let (sources, mut outputs) = (&self.scope().sources, Vec::new());
        for column in columns {
            let table = match column {
                ResultColumn::Expr(expr, alias) => {
                    let name = alias.as_ref().map(alias_name);
                    let name = name.or_else(|| Some(reference(without_collation(expr))?.1));
                    let name = name.unwrap_or_else(|| text(expr).replace(' ', "").to_lowercase());
                    let (sql, reference) = (text(column), reference(expr));
                    outputs.push(Output { sql, name, expr: Some(expr), reference });
                    continue;
                }
                ResultColumn::Star => None,
                ResultColumn::TableStar(table) => Some(unquote(table.0)),
            };
            for (index, source) in sources.iter().enumerate() {
                for Column { name, .. } in &source.columns {
                    let is_wanted = match &table {
                        Some(table) => *table == source.alias,
                        None => !source.merged.contains(name),
                    };
                    // After a right join, only the bare name gives the value of whichever side has one.
                    let is_bare = has_right_join
                        && sources[index + 1..].iter().any(|later| later.merged.contains(name));
                    let table = (!is_bare).then(|| source.alias.clone());
                    let prefix = table.as_ref().map_or(String::new(), |table| quote(table) + ".");
                    outputs.extend(is_wanted.then(|| Output {
                        sql: format!("{prefix}{0} AS {0}", quote(name)),
                        name: name.clone(),
                        expr: None,
                        reference: Some((table, name.clone())),
                    }));
                }
            }
        }
        outputs
    }

    fn output(&mut self, output: &Output<'a>) -> Traced<Value> {
        let aliases = std::mem::take(&mut self.scope().aliases);
        let value = match (output.expr, &output.reference) {
            (None, Some((table, name))) => self.column(table.as_deref(), name),
            (expr, _) => self.values(expr),
        };
        self.scope().aliases = aliases;
        value
    }

    /// The result columns, and the lineage of their values.
    fn results(
        &mut self,
        outputs: &[Output<'a>],
        is_one_table: bool,
    ) -> Traced<(Vec<Column>, Sets)> {
        let (mut columns, mut lineage) = (Vec::new(), Sets::default());
        self.scope().is_selecting = false;
        for output in outputs {
            let Value { stability, labels, lineage: behind } = self.output(output)?;
            let scope = self.scope();
            let source =
                output.reference.as_ref().and_then(|it| scope.find(it.0.as_deref(), &it.1));
            columns.push(Column {
                name: output.name.clone(),
                stability,
                labels,
                origin: source.and_then(|(_, column)| column.origin),
                is_key: is_one_table && source.is_some_and(|(_, column)| column.is_key),
            });
            lineage.add(&behind);
        }
        self.scope().is_selecting = true;
        Ok((columns, lineage))
    }

    /// Counts the rows behind each free condition from `first` on, for every row that it is asked
    /// about. A later condition is asked only about the rows that the earlier ones have kept.
    fn add_deciders(&mut self, clauses: &Clauses, first: usize, list: &str, end: &str) {
        let conditions = clauses.conditions.iter().enumerate().skip(first);
        for (index, condition) in conditions.filter(|(_, it)| it.value.stability == Free) {
            self.scope().deciders.add(&condition.value.lineage.wrap(|lineage| {
                let rows =
                    format!("SELECT {list}{lineage} AS {LINEAGE}{}{end}", clauses.sql(index));
                format!("(SELECT yesman_all({LINEAGE}) FROM ({rows}))")
            }));
        }
    }

    fn place(&self, reference: Option<(Option<String>, String)>) -> Option<(Place, bool)> {
        let (table, name) = reference?;
        let (source, column) = self.scopes[self.depth()].find(table.as_deref(), &name)?;
        Some(((source, name), column.is_key))
    }

    /// Whether a condition sets a key equal to something from outside the query.
    fn is_lookup(&self, condition: Option<&'a Expr<'a>>) -> bool {
        let is_key = |expr| self.place(reference(expr)).is_some_and(|(_, is_key)| is_key);
        let is_local = |part: &'a Expr<'a>| {
            self.place(reference(part)).is_some()
                || self.alias(part).is_some()
                || matches!(
                    part,
                    Expr::Subquery(_) | Expr::Exists(_) | Expr::InSelect { .. } | Expr::Collate(..)
                )
        };
        condition.into_iter().flat_map(conjuncts).any(|conjunct| match conjunct {
            Expr::Binary(left, Operator::Equals, right) => [(*left, *right), (*right, *left)]
                .into_iter()
                .any(|(key, other)| is_key(key) && !contains(other, &is_local)),
            _ => false,
        })
    }

    /// From here on expressions stand for a group. Gives the rows without which it would not exist.
    fn group(&mut self, keys: &'a [Expr<'a>], outputs: &[Output<'a>]) -> Traced<Sets> {
        let mut grouping = Grouping::default();
        for key in keys {
            let (value, expr, named) = match ordinal(key).and_then(|at| outputs.get(at)) {
                Some(output) => (self.output(output)?, output.expr, output.reference.clone()),
                None => {
                    let expr = self.alias(key).unwrap_or(key);
                    (self.value(key)?, Some(expr), reference(expr))
                }
            };
            grouping.columns.extend(self.place(named).map(|(place, _)| place));
            grouping.expressions.extend(expr.map(|expr| (text(expr), value.stability)));
            self.scope().can_reorder |= value.stability != Fixed;
            self.scope().row.add(&value.lineage);
        }
        grouping.lineage = self.scope().row.wrap(|row| format!("yesman_all({row})"));
        let lineage = if keys.is_empty() { Sets::default() } else { grouping.lineage.clone() };
        self.scope().grouping = Some(grouping);
        Ok(lineage)
    }

    /// The lineage of the sort keys that are not results.
    fn order(
        &mut self,
        order: &'a [SortedColumn<'a>],
        outputs: &[Output<'a>],
        columns: &[Column],
    ) -> Traced<Sets> {
        let mut lineage = Sets::default();
        for SortedColumn { expr, .. } in order {
            let named = match reference(without_collation(expr)) {
                Some((None, name)) => outputs.iter().position(|output| output.name == name),
                _ => None,
            };
            let result = ordinal(expr).or(named).and_then(|at| columns.get(at));
            let stability = match result {
                Some(column) => {
                    self.selectors.extend(column.origin);
                    column.stability
                }
                None => {
                    let value = self.value(expr)?;
                    lineage.add(&value.lineage);
                    value.stability
                }
            };
            self.scope().can_reorder |= stability != Fixed;
        }
        Ok(lineage)
    }
}
