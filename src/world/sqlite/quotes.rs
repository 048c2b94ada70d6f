//! Tells a misspelt column in double quotes from a text in double quotes.
//!
//! SQLite reads `"stauts"` as a text when there is no such column, so the check that holds it can
//! never be true. People also write `status = "paid"` and mean the text, which must keep working.

use rusqlite::Connection;

use super::tokens::{Token, quote, replace, tokens};
use crate::input::Problem;

const EQUALITY: &str = "= == != <> is like glob";
const ORDER: &str = "< <= > >=";
const ARITHMETIC: &str = "+ - * / %";
/// Each is followed by a condition or a sort key, where a constant text is of no use.
const CLAUSES: &str = "where and or not on having by";
/// Each can stand before a bracket without being a function.
const NOT_FUNCTIONS: &str = "in values select then else when is like glob";

/// Gives the statement with each text in single quotes, and each quoted name in backticks.
pub(super) fn disambiguate(connection: &Connection, sql: &str) -> String {
    let quoted = tokens(sql).into_iter().filter(|token| token.text.starts_with('"'));
    let edits = quoted.map(|token| match is_text(connection, sql, &token) {
        true => (token.place.clone(), format!("'{}'", content(&token).replace('\'', "''"))),
        false => (token.place.clone(), quote(&content(&token))),
    });
    replace(sql, edits)
}

/// Fails if a text in double quotes was meant as a column.
pub(super) fn check_columns(connection: &Connection, sql: &str) -> Result<(), Problem> {
    let tokens = tokens(sql);
    let is_text: Vec<bool> = tokens.iter().map(|token| is_text(connection, sql, token)).collect();
    for (at, token) in tokens.iter().enumerate().filter(|(at, _)| is_text[*at]) {
        let (text, columns) = (content(token), columns(connection, &tokens).unwrap_or_default());
        let is_misspelt = is_like_a_name(&text)
            && columns.iter().any(|(_, column)| is_near(&text, column))
            && !is_in_a_cell(connection, &columns, &text);
        if is_misspelt || stands_for_a_column(&tokens, &is_text, at) {
            let problem = Problem::unknown("column", &text, columns.iter().map(|(_, name)| name));
            let hint = problem.help.as_ref().map_or(String::new(), |help| format!("{help} "));
            return Err(problem.help(format!("{hint}(a text takes single quotes)")));
        }
    }
    Ok(())
}

/// Whether a token is in double quotes and names nothing.
fn is_text(connection: &Connection, sql: &str, token: &Token<'_>) -> bool {
    let as_name = || replace(sql, [(token.place.clone(), quote(&content(token)))]);
    token.text.starts_with('"') && connection.prepare(&as_name()).is_err()
}

fn content(token: &Token<'_>) -> String {
    token.text.get(1..token.text.len() - 1).unwrap_or_default().replace("\"\"", "\"")
}

/// Each table that the statement names, with each of its columns.
fn columns(
    connection: &Connection,
    tokens: &[Token<'_>],
) -> rusqlite::Result<Vec<(String, String)>> {
    let mut statement = connection.prepare(
        "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
         WHERE t.type = 'table'",
    )?;
    let mut columns: Vec<(String, String)> =
        statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?;
    let names: Vec<String> = tokens.iter().map(Token::name).collect();
    columns.retain(|(table, _)| names.contains(&table.to_ascii_lowercase()));
    Ok(columns)
}

fn is_like_a_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.ends_with(|last: char| last.is_ascii_alphanumeric())
        && text.chars().all(|next| next.is_ascii_alphanumeric() || "_.".contains(next))
}

fn is_near(text: &str, column: &str) -> bool {
    let text = text.rsplit('.').next().unwrap_or(text).to_ascii_lowercase();
    let slips = (text.len().min(column.len()) / 4).min(2);
    strsim::damerau_levenshtein(&text, &column.to_ascii_lowercase()) <= slips
}

fn is_in_a_cell(connection: &Connection, columns: &[(String, String)], text: &str) -> bool {
    columns.iter().any(|(table, column)| {
        let sql = format!("SELECT 1 FROM {} WHERE {} = ?", quote(table), quote(column));
        connection.query_row(&sql, [text], |_| Ok(())).is_ok()
    })
}

/// Whether the text at `at` is in a place where only a column makes sense.
fn stands_for_a_column(tokens: &[Token<'_>], is_text: &[bool], at: usize) -> bool {
    let token = |offset: isize| {
        at.checked_add_signed(offset).and_then(|at| tokens.get(at)).cloned().unwrap_or_default()
    };
    let is_constant = |offset: isize| {
        token(offset).is("null true false -")
            || token(offset).text.starts_with(|first: char| first == '\'' || first.is_numeric())
            || at.checked_add_signed(offset).is_some_and(|at| is_text.get(at) == Some(&true))
    };
    let (before, after) = (token(-1), token(1));
    let starts_an_operand = before.is(CLAUSES) && !token(-2).is("is") && !token(-3).is("between")
        || before.is("( , select when");
    let is_compared = after.is(EQUALITY) || after.is(ORDER);
    if starts_an_operand && is_compared && is_constant(2) {
        return true;
    }
    if !is_like_a_name(&content(&token(0))) {
        return false;
    }
    let is_sole_argument = before.is("(")
        && after.is(")")
        && token(-2).text.starts_with(|first: char| first.is_alphabetic())
        && !token(-2).is(NOT_FUNCTIONS);
    let is_tested = after.is("in not between isnull notnull")
        || is_compared && (token(2).is("not") || token(2).text.starts_with(':'));
    let is_bare = before.is(CLAUSES) && !is_compared && !after.is("||");
    is_sole_argument
        || [&before, &after].iter().any(|sign| sign.is(ORDER) || sign.is(ARITHMETIC))
        || starts_an_operand && (is_tested || is_bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(condition: &str) -> Result<String, Problem> {
        let connection = Connection::open_in_memory().unwrap();
        let table = "CREATE TABLE orders (id, status, refunded, notes);
            INSERT INTO orders VALUES (1, 'note', 0, '')";
        connection.execute_batch(table).unwrap();
        let sql = format!("SELECT 1 FROM orders WHERE {condition}");
        check_columns(&connection, &sql).map(|()| disambiguate(&connection, &sql))
    }

    #[test]
    fn a_misspelt_column_is_an_error() {
        for condition in [
            r#""stauts" = 'paid'"#,
            r#""state" = "paid""#,
            r#""order status" = 'paid'"#,
            r#""total" > 100"#,
            r#"100 < "total""#,
            r#"id = "refundd""#,
            r#"id = "orders.refunded""#,
            r#""customer" <> :sender"#,
            r#""state" IN ('a', 'b')"#,
            r#""state" IS NOT NULL"#,
            r#"lower("state") = 'paid'"#,
            r#"id = 1 AND NOT "shipped""#,
        ] {
            let problem = check(condition).expect_err(condition);
            assert!(problem.message.contains("unknown column"), "{condition}");
        }
    }

    #[test]
    fn a_text_in_double_quotes_stays_a_text() {
        for condition in [
            r#"status = "paid""#,
            r#""paid" = status"#,
            r#"status IS NOT "paid""#,
            r#"status = "note""#,
            r#"status = "refund" AND id = 1"#,
            r#"status IN ("paid") OR status IN ("sent", "lost")"#,
            r#"notes LIKE "%status%""#,
            r#"status BETWEEN "a" AND "m""#,
            r#"notes > "2026-01-01""#,
            r#"CASE status WHEN "paid" THEN "yes" END = coalesce(notes, "none")"#,
        ] {
            let strict = check(condition).unwrap_or_else(|_| panic!("{condition}"));
            assert!(strict.ends_with(&condition.replace('"', "'")), "{strict}");
        }
        assert!(check(r#""status" = "it's""#).unwrap().ends_with("`status` = 'it''s'"));
    }
}
