//! The lineage of an expression.

use sqlite3_parser::ast::{Expr, Literal, Operator, Over, Select, UnaryOperator, Window};

use super::syntax::{Function, contains, operands, reference, without_brackets};
use super::terms::Stability::{Falling, Fixed, Free, Nullable};
use super::terms::{
    LINEAGE, Labels, Relation, Sets, Traced, Untraced, Usage, Value, clause, numbers, text,
};
use super::tracer::Tracer;
use crate::world::sqlite::tokens::{quote, unquote};

/// Functions that give NULL when an argument is NULL.
const STRICT: &str = "lower upper trim ltrim rtrim length abs round substr substring instr date \
    datetime time julianday unixepoch strftime json_extract like glob";

impl<'a> Tracer<'a> {
    pub fn value(&mut self, expr: &'a Expr<'a>) -> Traced<Value> {
        self.expression(expr, false)
    }

    /// A condition that keeps a row only when it is true, so that false and NULL are alike.
    pub fn condition(&mut self, expr: &'a Expr<'a>) -> Traced<Value> {
        let value = self.expression(expr, true)?;
        self.probes_internal |= value.labels.internal && value.labels.argument;
        Ok(value)
    }

    pub fn values(&mut self, exprs: impl IntoIterator<Item = &'a Expr<'a>>) -> Traced<Value> {
        exprs.into_iter().try_fold(Value::default(), |all, expr| Ok(all.and(&self.value(expr)?)))
    }

    fn expression(&mut self, expr: &'a Expr<'a>, is_condition: bool) -> Traced<Value> {
        let expr = without_brackets(expr);
        let mut value = self.operation(expr, is_condition)?;
        if let Some(grouping) = &self.scope().grouping {
            let spelling = text(expr);
            let key = grouping.expressions.iter().find(|(key, _)| *key == spelling);
            value.stability = key.map_or(value.stability, |(_, stability)| *stability);
        }
        Ok(value)
    }

    fn operation(&mut self, expr: &'a Expr<'a>, is_condition: bool) -> Traced<Value> {
        if let Some((table, name)) = reference(expr) {
            return match self.alias(expr) {
                Some(meaning) => self.aliased(&name, meaning),
                None => self.column(table.as_deref(), &name),
            };
        }
        if let Some(function) = Function::of(expr) {
            return self.function(expr, &function);
        }
        let is_null = |expr| matches!(without_brackets(expr), Expr::Literal(Literal::Null));
        match expr {
            Expr::Variable(name) => {
                let argument = ![":sender", ":now", ":_viewer"].contains(name);
                Ok(Value { labels: Labels { argument, ..Labels::default() }, ..Value::default() })
            }
            Expr::Binary(left, operator @ (Operator::And | Operator::Or), right) => {
                self.connective(left, *operator, right, is_condition)
            }
            Expr::NotNull(operand) => self.is_not_null(operand),
            Expr::Binary(operand, Operator::IsNot, right) if is_null(right) => {
                self.is_not_null(operand)
            }
            Expr::Case { base, when_then_pairs, else_expr } => {
                let pairs = when_then_pairs.iter().map(|(when, then)| (when, then));
                self.case(*base, pairs.collect(), *else_expr)
            }
            Expr::Exists(select) => self.exists(select),
            Expr::Subquery(select) => self.scalar(select),
            Expr::InSelect { lhs, not, rhs } => {
                let is_loose = ["COLLATE", "UNION", "EXCEPT", "INTERSECT", "VALUES"]
                    .iter()
                    .any(|keyword| text(rhs).contains(keyword));
                let (relation, outer) = self.subquery(rhs, Usage::Table)?;
                self.membership(lhs, &relation, &outer, is_condition && !not, is_loose)
            }
            Expr::InTable { lhs, not, rhs, args: None } => {
                let (from, source, deciders) = self.table(rhs, None)?;
                let names: Vec<String> = source.columns.iter().map(|it| quote(&it.name)).collect();
                let relation = Relation {
                    sql: format!("SELECT {}, {} FROM {from}", names.join(", "), source.lineage),
                    has_lineage: !source.lineage.is_empty(),
                    columns: source.columns,
                    deciders,
                    ..Relation::default()
                };
                self.membership(lhs, &relation, &None, is_condition && !not, true)
            }
            Expr::InTable { .. } | Expr::Raise(..) => Err(Untraced::Unsupported),
            Expr::Binary(_, Operator::Is | Operator::IsNot, _) | Expr::IsNull(_) => {
                Ok(self.values(operands(expr))?.keeping(Fixed))
            }
            Expr::Unary(UnaryOperator::Positive, operand) => self.value(operand),
            _ => Ok(self.values(operands(expr))?.keeping(Nullable)),
        }
    }

    /// The result column that a bare name stands for, when no source has such a column.
    pub fn alias(&self, expr: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
        let (None, name) = reference(expr)? else { return None };
        let scope = &self.scopes[self.depth()];
        let alias = scope.aliases.iter().find(|(alias, _)| *alias == name)?;
        scope.find(None, &name).is_none().then_some(alias.1)
    }

    fn aliased(&mut self, name: &str, meaning: &'a Expr<'a>) -> Traced<Value> {
        let aliases = std::mem::take(&mut self.scope().aliases);
        let value = self.value(meaning);
        self.scope().aliases = aliases;
        self.scope().used_aliases.push(format!("{meaning} AS {}", quote(name)));
        value
    }

    /// An expression as SQL, if it means the same in a select list and in a sub-query.
    fn portable(&self, expr: &'a Expr<'a>) -> Option<String> {
        let is_bound = |part| {
            self.alias(part).is_some()
                || Function::of(part).is_some_and(|it| it.is_aggregate() || it.is_window())
        };
        (!contains(expr, &is_bound)).then(|| format!("({expr})"))
    }

    fn is_not_null(&mut self, operand: &'a Expr<'a>) -> Traced<Value> {
        let value = self.value(operand)?.keeping(Nullable);
        let stability = if value.stability == Nullable { Falling } else { value.stability };
        Ok(Value { stability, ..value })
    }

    /// When one side settles `AND` or `OR`, the rows behind the other decide nothing.
    fn connective(
        &mut self,
        left: &'a Expr<'a>,
        operator: Operator,
        right: &'a Expr<'a>,
        is_condition: bool,
    ) -> Traced<Value> {
        let mut sides = [
            (left, self.expression(left, is_condition)?),
            (right, self.expression(right, is_condition)?),
        ];
        sides.sort_by_key(|(_, value)| !value.lineage.is_empty());
        let [(expr, first), (_, mut second)] = sides;
        if !second.lineage.is_empty() {
            let negation = if operator == Operator::And { "NOT " } else { "" };
            let settles = self.portable(expr).map(|first| format!("{negation}{first}"));
            second.lineage = choose(settles, Sets::default(), second.lineage);
        }
        Ok(first.and(&second))
    }

    fn case(
        &mut self,
        base: Option<&'a Expr<'a>>,
        pairs: Vec<(&'a Expr<'a>, &'a Expr<'a>)>,
        otherwise: Option<&'a Expr<'a>>,
    ) -> Traced<Value> {
        let mut rest = self.values(otherwise)?;
        for (when, then) in pairs.into_iter().rev() {
            let test = match base {
                Some(base) => (self.portable(base).zip(self.portable(when)))
                    .map(|(base, when)| format!("{base} = {when}")),
                None => self.portable(when),
            };
            let then = self.value(then)?;
            let lineage = choose(test, then.lineage.clone(), rest.lineage.clone());
            rest = self.value(when)?.and(&Value { lineage, ..then.and(&rest) });
        }
        Ok(self.values(base)?.and(&rest).keeping(Fixed))
    }

    fn function(&mut self, expr: &'a Expr<'a>, function: &Function<'a>) -> Traced<Value> {
        match function.args {
            _ if function.is_window() => self.window(expr, function),
            _ if function.is_aggregate() => self.aggregate(expr, function),
            [test, then, rest @ ..] if function.is("iif if") && rest.len() < 2 => {
                self.case(None, vec![(test, then)], rest.first())
            }
            args if function.is("coalesce ifnull") => {
                args.iter().rev().try_fold(Value::default(), |mut rest, arg| {
                    let is_given = self.portable(arg).map(|arg| format!("{arg} IS NOT NULL"));
                    rest.lineage = choose(is_given, Sets::default(), rest.lineage);
                    Ok(self.value(arg)?.and(&rest).keeping(Fixed))
                })
            }
            args => {
                Ok(self.values(args)?.keeping(if function.is(STRICT) { Nullable } else { Fixed }))
            }
        }
    }

    fn aggregate(&mut self, expr: &'a Expr<'a>, function: &Function<'a>) -> Traced<Value> {
        let (start, grouping) = (self.uses.len(), self.scope().grouping.take());
        let inputs = self.values(operands(expr))?;
        let filter = self.values(function.filter())?;
        // SQLite gives an aggregate over outer columns alone to the outer query.
        let is_outer = self.used_since(start).is_none()
            && self.uses[start..].iter().any(|(depth, _)| *depth < self.depth());
        if is_outer || grouping.is_none() {
            return Err(Untraced::Unsupported);
        }
        self.scope().grouping = grouping;
        let filter = (function.filter().filter(|_| filter.stability == Fixed))
            .and_then(|filter| self.portable(filter))
            .map_or(String::new(), |filter| format!(" FILTER (WHERE {filter})"));
        let fed = self.scope().row.clone().and(&inputs.lineage);
        let lineage = fed.wrap(|fed| format!("yesman_all({fed}){filter}"));
        Ok(Value { stability: Free, labels: inputs.labels, lineage })
    }

    /// Every row of the partition is fed to a window function, whatever its frame.
    fn window(&mut self, expr: &'a Expr<'a>, function: &Function<'a>) -> Traced<Value> {
        let windows = self.scope().windows;
        let named = |name: &str| {
            let found = windows.iter().find(|window| unquote(window.name.0) == unquote(name));
            found.map(|found| &found.window)
        };
        let first: Option<&Window<'a>> = match function.tail.and_then(|tail| tail.over_clause) {
            Some(Over::Window(window)) => Some(window),
            Some(Over::Name(name)) => named(name.0),
            None => None,
        };
        let chain = std::iter::successors(first, |window| named(window.base.as_ref()?.0))
            .take(windows.len() + 1);
        let partition = chain.clone().find_map(|it| it.partition_by).unwrap_or_default();
        let order = chain.clone().find_map(|it| it.order_by).unwrap_or_default();
        let keys = self.values(partition)?;
        let partition = if keys.stability == Fixed { partition } else { &[] };
        let keys = keys.and(&self.values(order.iter().map(|term| &term.expr))?);
        let inputs = self.values(operands(expr))?;
        let scope = self.scope();
        scope.can_reorder |= keys.stability != Fixed;
        let row = scope.grouping.as_ref().map_or(&scope.row, |grouping| &grouping.lineage);
        // With the same order as the original, so that the rows come out as they did.
        let over = clause("PARTITION BY", partition) + &clause("ORDER BY", order);
        let frame = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
        let fed = row.clone().and(&keys.lineage).and(&inputs.lineage);
        let lineage = fed.wrap(|fed| format!("yesman_all({fed}) OVER ({over} {frame})"));
        Ok(Value { stability: Free, labels: inputs.labels, lineage })
    }

    /// A sub-query, and what it uses of the row that it stands in.
    fn subquery(
        &mut self,
        select: &'a Select<'a>,
        usage: Usage,
    ) -> Traced<(Relation, Option<Value>)> {
        let start = self.uses.len();
        let relation = self.select(select, usage)?;
        let outer = self.used_since(start).map(|used| used.keeping(Fixed));
        Ok((relation, outer.map(|used| Value { labels: Labels::default(), ..used })))
    }

    fn exists(&mut self, select: &'a Select<'a>) -> Traced<Value> {
        let (relation, outer) = self.subquery(select, Usage::Whole)?;
        let stability = match relation.deciders.is_empty() {
            _ if relation.reads_nothing() => Fixed,
            true => Falling,
            false => Free,
        };
        let lineage = relation.lineage().and(&relation.deciders);
        Ok(Value { stability, lineage, ..Value::default() }.and(&outer.unwrap_or_default()))
    }

    fn scalar(&mut self, select: &'a Select<'a>) -> Traced<Value> {
        let (relation, outer) = self.subquery(select, Usage::FirstRow)?;
        let mut lineage = relation.deciders.clone();
        if relation.has_lineage {
            // Which row comes first can depend on the plan, so it must hold the original's values.
            let columns = numbers(relation.columns.len()).join(", ");
            let first = match relation.is_single {
                true => LINEAGE.into(),
                false => format!("yesman_checked({LINEAGE}, ({columns}) IS ({}))", text(select)),
            };
            lineage
                .add(&Sets::of(format!("(SELECT {first} FROM {} LIMIT 1)", relation.numbered())));
        }
        let is_lookup =
            relation.is_single && relation.deciders.is_empty() && relation.stability() <= Nullable;
        let mut stability = match is_lookup {
            _ if relation.reads_nothing() => Fixed,
            true => Nullable,
            false => Free,
        };
        // It is the same for every row, so its rows can be counted once, and then it is fixed.
        if stability == Free && outer.is_none() && self.scope().is_selecting {
            self.scope().deciders.add(&std::mem::take(&mut lineage));
            stability = Fixed;
        }
        Ok(Value { stability, labels: relation.labels(), lineage }.and(&outer.unwrap_or_default()))
    }

    /// `is_loose` if a plain `=` might compare with another collation or affinity than `IN` does.
    fn membership(
        &mut self,
        left: &'a Expr<'a>,
        relation: &Relation,
        outer: &Option<Value>,
        is_condition: bool,
        is_loose: bool,
    ) -> Traced<Value> {
        let most = if is_condition { Nullable } else { Fixed };
        let sought = self.value(left)?.keeping(most);
        let is_steady = relation.stability() <= most;
        let columns = numbers(relation.columns.len()).join(", ");
        let is_scalar = relation.columns.len() == 1;
        let lineage = match self.portable(left).filter(|_| is_steady) {
            Some(left) if is_scalar => {
                let mut lineage = relation.lineage_where(&match is_loose {
                    true => format!("yesman_key({left}) = yesman_key({columns})"),
                    false => format!("{left} = {columns}"),
                });
                // A NULL on either side makes the answer NULL where it would have been false.
                if !is_condition {
                    let nulls = relation.lineage_where(&format!("{columns} IS NULL"));
                    let is_null = Some(format!("{left} IS NULL"));
                    lineage.add(&choose(is_null, relation.lineage(), nulls));
                }
                lineage
            }
            Some(left) if !is_loose => {
                relation.lineage_where(&format!("({left} = ({columns})) IS NOT 0"))
            }
            _ => relation.lineage(),
        };
        let stability = match is_condition && is_steady && relation.deciders.is_empty() {
            _ if relation.reads_nothing() && sought.stability == Fixed => Fixed,
            true => Falling,
            false => Free,
        };
        let lineage = lineage.and(&relation.deciders);
        let found = Value { stability, labels: relation.labels(), lineage };
        Ok(sought.and(&found).and(&outer.clone().unwrap_or_default()))
    }
}

/// One of two sets, by a test. Without the test it is both.
fn choose(test: Option<String>, then: Sets, otherwise: Sets) -> Sets {
    match test {
        Some(test) if !then.is_empty() || !otherwise.is_empty() => {
            Sets::of(format!("CASE WHEN {test} THEN {then} ELSE {otherwise} END"))
        }
        _ => then.and(&otherwise),
    }
}
