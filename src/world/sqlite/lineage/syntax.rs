//! Questions about an expression that its syntax alone answers.

use sqlite3_parser::ast::{Expr, FunctionCallOrder, FunctionTail, Literal, Operator, SortedColumn};

use crate::world::sqlite::tokens::unquote;

/// Every aggregate in SQLite, but for `min` and `max`, which are so only with one argument.
const AGGREGATES: &str = "avg count group_concat string_agg sum total json_group_array \
    json_group_object jsonb_group_array jsonb_group_object median percentile percentile_cont \
    percentile_disc";

pub(super) struct Function<'a> {
    pub name: String,
    pub args: &'a [Expr<'a>],
    pub order: &'a [SortedColumn<'a>],
    pub tail: Option<&'a FunctionTail<'a>>,
}

impl<'a> Function<'a> {
    pub fn of(expr: &'a Expr<'a>) -> Option<Self> {
        let (name, args, order, tail) = match expr {
            Expr::FunctionCall { name, args, order_by, filter_over, .. } => {
                let order = match order_by {
                    Some(FunctionCallOrder::SortList(order)) => *order,
                    _ => &[],
                };
                (name, args.unwrap_or_default(), order, filter_over)
            }
            Expr::FunctionCallStar { name, filter_over } => (name, &[][..], &[][..], filter_over),
            _ => return None,
        };
        Some(Self { name: unquote(name.0), args, order, tail: tail.as_ref() })
    }

    pub fn is(&self, names: &str) -> bool {
        names.split(' ').any(|name| name == self.name)
    }

    pub fn filter(&self) -> Option<&'a Expr<'a>> {
        self.tail?.filter_clause
    }

    pub fn is_window(&self) -> bool {
        self.tail.is_some_and(|tail| tail.over_clause.is_some())
    }

    pub fn is_aggregate(&self) -> bool {
        !self.is_window() && (self.is(AGGREGATES) || self.is("min max") && self.args.len() == 1)
    }
}

/// The expressions directly inside one, less those in its sub-queries and its window.
pub(super) fn operands<'a>(expr: &'a Expr<'a>) -> Vec<&'a Expr<'a>> {
    if let Some(function) = Function::of(expr) {
        let order = function.order.iter().map(|term| &term.expr);
        return function.args.iter().chain(order).chain(function.filter()).collect();
    }
    match expr {
        Expr::Between { lhs, start, end, .. } => vec![lhs, start, end],
        Expr::Binary(left, _, right) => vec![left, right],
        Expr::Case { base, when_then_pairs, else_expr } => {
            let pairs = when_then_pairs.iter().flat_map(|(when, then)| [when, then]);
            base.iter().copied().chain(pairs).chain(*else_expr).collect()
        }
        Expr::Cast { expr, .. }
        | Expr::Collate(expr, _)
        | Expr::IsNull(expr)
        | Expr::NotNull(expr)
        | Expr::Unary(_, expr)
        | Expr::InSelect { lhs: expr, .. } => vec![expr],
        Expr::InList { lhs, rhs: rest, .. } | Expr::InTable { lhs, args: rest, .. } => {
            [*lhs].into_iter().chain(rest.unwrap_or_default()).collect()
        }
        Expr::Like { lhs, rhs, escape, .. } => [*lhs, *rhs].into_iter().chain(*escape).collect(),
        Expr::Parenthesized(items) => items.iter().collect(),
        _ => Vec::new(),
    }
}

pub(super) fn contains<'a>(expr: &'a Expr<'a>, test: &impl Fn(&'a Expr<'a>) -> bool) -> bool {
    test(expr) || operands(expr).into_iter().any(|operand| contains(operand, test))
}

pub(super) fn without_brackets<'a>(expr: &'a Expr<'a>) -> &'a Expr<'a> {
    match expr {
        Expr::Parenthesized(items) if items.len() == 1 => without_brackets(&items[0]),
        _ => expr,
    }
}

pub(super) fn without_collation<'a>(expr: &'a Expr<'a>) -> &'a Expr<'a> {
    match without_brackets(expr) {
        Expr::Collate(inner, _) => without_collation(inner),
        other => other,
    }
}

/// The conditions that `AND` joins.
pub(super) fn conjuncts<'a>(expr: &'a Expr<'a>) -> Vec<&'a Expr<'a>> {
    match without_brackets(expr) {
        Expr::Binary(left, Operator::And, right) => [conjuncts(left), conjuncts(right)].concat(),
        other => vec![other],
    }
}

/// The table, if one is given, and the name of a column.
pub(super) fn reference<'a>(expr: &'a Expr<'a>) -> Option<(Option<String>, String)> {
    match without_brackets(expr) {
        Expr::Id(name) => Some((None, unquote(name.0))),
        Expr::Name(name) => Some((None, unquote(name.0))),
        Expr::Qualified(table, name) | Expr::DoublyQualified(_, table, name) => {
            Some((Some(unquote(table.0)), unquote(name.0)))
        }
        _ => None,
    }
}

/// The result column, from 0, that a number in `ORDER BY` or `GROUP BY` stands for.
pub(super) fn ordinal<'a>(expr: &'a Expr<'a>) -> Option<usize> {
    match without_collation(expr) {
        Expr::Literal(Literal::Numeric(number)) => number.parse::<usize>().ok()?.checked_sub(1),
        _ => None,
    }
}
