//! Rewrites a whole SELECT: its common tables, compounds, duplicates and limit.

use sqlite3_parser::ast::{
    CommonTableExpr, CompoundOperator, Distinctness, OneSelect, Select, SortedColumn,
};

use super::terms::Stability::Fixed;
use super::terms::{
    Column, LINEAGE, Labels, Relation, Sets, Traced, Untraced, Usage, clause, numbers, renamed,
    text,
};
use super::tracer::{CommonTable, Tracer};
use crate::world::sqlite::tokens::{quote, unquote};

/// In bytes. Each level of nesting repeats the SQL inside it a few times.
const LONGEST_REWRITE: usize = 1 << 20;

impl<'a> Tracer<'a> {
    pub fn select(&mut self, select: &'a Select<'a>, usage: Usage) -> Traced<Relation> {
        let known = self.common.len();
        let tables = select.with.as_ref().map_or(&[][..], |with| with.ctes);
        let traced = self.common_tables(tables).and_then(|with| {
            let body = self.body(select, usage)?;
            if with.is_empty() {
                return Ok(body);
            }
            let with = format!("WITH {}", with.join(", "));
            let deciders = body.deciders.wrap(|deciders| format!("({with} SELECT {deciders})"));
            Ok(Relation { sql: format!("{with} {}", body.sql), deciders, is_plain: false, ..body })
        });
        self.common.truncate(known);
        let relation = traced?;
        match relation.sql.len() + relation.deciders.to_string().len() {
            ..LONGEST_REWRITE => Ok(relation),
            _ => Err(Untraced::Unsupported),
        }
    }

    /// Gives the definitions of the tables, and of a twin of each that has a lineage.
    fn common_tables(&mut self, tables: &'a [CommonTableExpr<'a>]) -> Traced<Vec<String>> {
        let (first, mut definitions) = (self.common.len(), Vec::new());
        for table in tables {
            let names = table.columns.map(|names| format!("({})", clause("", names)));
            let (name, select) = (unquote(table.tbl_name.0), text(table.select));
            let head = quote(&name) + &names.unwrap_or_default();
            definitions.push(format!("{head} AS NOT MATERIALIZED ({select})"));
            self.common.push(CommonTable { name, relation: None });
        }
        // A table may use one that is defined after it.
        let mut waiting: Vec<usize> = (first..self.common.len()).rev().collect();
        while let Some(&index) = waiting.last() {
            if self.common[index].relation.is_some() {
                waiting.pop();
                continue;
            }
            let table = &tables[index - first];
            let traced = match self.select(table.select, Usage::Table) {
                Err(Untraced::Needs(needed)) if needed == index => self.recursive(index, table),
                traced => traced,
            };
            match traced {
                Ok(relation) => {
                    let twin = self.twin(relation, table, &mut definitions);
                    self.common[index].relation = Some(twin);
                }
                Err(Untraced::Needs(needed)) if needed >= first => {
                    if waiting.len() > 2 * tables.len() {
                        return Err(Untraced::Unsupported);
                    }
                    self.common[index].relation = None;
                    waiting.push(needed);
                }
                Err(other) => return Err(other),
            }
        }
        Ok(definitions)
    }

    /// Defines a relation under new names, which no inner `WITH` can shadow.
    fn twin(
        &mut self,
        mut relation: Relation,
        table: &CommonTableExpr<'_>,
        definitions: &mut Vec<String>,
    ) -> Relation {
        name_columns(&mut relation.columns, table);
        let mut define = |select: String| {
            let name = quote(&self.fresh_name());
            definitions.push(format!("{name} AS NOT MATERIALIZED ({select})"));
            format!("SELECT * FROM {name}")
        };
        let deciders = relation.deciders.wrap(|it| format!("({})", define(format!("SELECT {it}"))));
        Relation { sql: define(relation.sql), deciders, ..relation }
    }

    /// A column of lineage would keep `UNION` from ending a cycle. So the table is left as it is,
    /// and every row that went into it counts as a decider.
    fn recursive(&mut self, index: usize, table: &'a CommonTableExpr<'a>) -> Traced<Relation> {
        let select = table.select;
        if select.with.is_some() {
            return Err(Untraced::Unsupported);
        }
        let start = self.arm(&select.body.select, &[])?;
        let column = |column: &Column| Column { name: column.name.clone(), ..Column::default() };
        let mut relation = Relation {
            sql: format!("SELECT *, NULL FROM {}", quote(&self.common[index].name)),
            columns: start.columns.iter().map(column).collect(),
            ..Relation::default()
        };
        name_columns(&mut relation.columns, table);
        self.common[index].relation = Some(relation.clone());
        let mut labels = Labels::default();
        for (_, arm) in arms(select) {
            let arm = self.arm(arm, &[])?;
            relation.deciders.add(&arm.lineage().and(&arm.deciders));
            labels = labels.and(arm.labels());
        }
        relation.deciders.add(&self.bounds(select)?);
        relation.columns.iter_mut().for_each(|column| column.labels = labels);
        Ok(relation)
    }

    /// The rows that the expressions in LIMIT and OFFSET read.
    fn bounds(&mut self, select: &'a Select<'a>) -> Traced<Sets> {
        let bounds =
            select.limit.into_iter().flat_map(|it| [&it.expr].into_iter().chain(&it.offset));
        self.nested(|tracer| Ok(tracer.values(bounds)?.lineage))
    }

    fn body(&mut self, select: &'a Select<'a>, usage: Usage) -> Traced<Relation> {
        let order = select.order_by.unwrap_or_default();
        let (all, has_duplicates) = self.compound(select, order)?;
        let order_by = clause("ORDER BY", order);
        let rows = |limit: &str| Relation {
            sql: match has_duplicates {
                true => format!("{}{order_by} {limit}", all.sql),
                false => distinct(&all, &format!("{}{order_by}", text(&select.body)), limit),
            },
            ..all.clone()
        };
        let mut relation = rows(&select.limit.map(text).unwrap_or_default());
        let is_cut = select.limit.is_some() || usage == Usage::FirstRow;
        if is_cut && all.can_reorder {
            relation.deciders.add(&rows("").lineage());
        } else if let Some(limit) = select.limit {
            // Without a row that was skipped or taken, a later one would have moved up.
            if let Some(offset) = &limit.offset {
                let skipped = format!("LIMIT max(0, CAST({offset} AS INTEGER))");
                relation.deciders.add(&lineage_of_cut(&rows(&skipped)));
            }
            if usage == Usage::Table && !all.is_single {
                relation.deciders.add(&lineage_of_cut(&relation));
            }
        }
        relation.deciders.add(&self.bounds(select)?);
        relation.is_plain &= has_duplicates && relation.deciders.is_empty();
        Ok(relation)
    }

    /// The rows of every arm, and whether the SELECT keeps them all.
    fn compound(
        &mut self,
        select: &'a Select<'a>,
        order: &'a [SortedColumn<'a>],
    ) -> Traced<(Relation, bool)> {
        let is_distinct = |arm: &OneSelect<'_>| {
            matches!(arm, OneSelect::Select { distinctness: Some(Distinctness::Distinct), .. })
        };
        let has_duplicates = arms(select)
            .all(|(operator, arm)| operator == CompoundOperator::UnionAll && !is_distinct(arm));
        let is_compound = arms(select).count() > 1;
        let mut all = self.arm(&select.body.select, if is_compound { &[] } else { order })?;
        for (operator, arm) in arms(select).skip(1) {
            let arm = self.arm(arm, &[])?;
            all.deciders.add(&arm.deciders);
            let is_filter =
                matches!(operator, CompoundOperator::Except | CompoundOperator::Intersect);
            if is_filter && all.stability().max(arm.stability()) != Fixed {
                all.deciders.add(&all.lineage().and(&arm.lineage()));
            } else if operator == CompoundOperator::Except {
                let key = key(&all);
                let removed = format!("{key} IN (SELECT {key} FROM {})", all.numbered());
                all.deciders.add(&arm.lineage_where(&removed));
            }
            for (column, other) in all.columns.iter_mut().zip(&arm.columns) {
                column.stability = column.stability.max(other.stability);
                column.labels = column.labels.and(other.labels);
                column.is_key = false;
            }
            all.sql = format!("{} UNION ALL {}", all.sql, arm.sql);
            all.has_lineage |= arm.has_lineage;
            all.can_reorder |= arm.can_reorder;
            (all.is_single, all.is_plain) = (false, false);
        }
        let is_sorted_by_value = !has_duplicates || is_compound && !order.is_empty();
        all.can_reorder |= is_sorted_by_value && all.stability() != Fixed;
        Ok((all, has_duplicates))
    }
}

/// Each arm, with the operator before it.
fn arms<'a>(select: &'a Select<'a>) -> impl Iterator<Item = (CompoundOperator, &'a OneSelect<'a>)> {
    let later = select.body.compounds.iter().flatten().map(|it| (it.operator, &it.select));
    [(CompoundOperator::UnionAll, &select.body.select)].into_iter().chain(later)
}

fn name_columns(columns: &mut [Column], table: &CommonTableExpr<'_>) {
    for (column, name) in columns.iter_mut().zip(table.columns.unwrap_or_default()) {
        column.name = unquote(name.col_name.0);
    }
}

fn key(relation: &Relation) -> String {
    format!("yesman_key({})", numbers(relation.columns.len()).join(", "))
}

/// Uses every column, or SQLite might scan an index instead and meet other rows first.
fn lineage_of_cut(relation: &Relation) -> Sets {
    relation.lineage_where(&format!("{} IS NOT NULL", key(relation)))
}

/// The rows of the `original` SQL, each with the lineage of all those in `all` that equal it.
fn distinct(all: &Relation, original: &str, limit: &str) -> String {
    let (columns, key) = (numbers(all.columns.len()), key(all));
    // Inside a join, SQLite drops an ORDER BY that has no limit.
    let limit = if limit.is_empty() { "LIMIT -1" } else { limit };
    let kept = renamed(&format!("{original} {limit}"), &columns);
    let groups = format!(
        "SELECT {key} AS `yesman key`, yesman_all({LINEAGE}) AS {LINEAGE} FROM {} GROUP BY 1",
        all.numbered()
    );
    let columns = columns.join(", ");
    format!("SELECT {columns}, {LINEAGE} FROM {kept} LEFT JOIN ({groups}) ON `yesman key` = {key}")
}
