//! SQL as a list of tokens, for the checks and edits that need no grammar.

use std::ops::Range;

use sqlite3_parser::lexer::Scanner;
use sqlite3_parser::lexer::sql::Tokenizer;

#[derive(Debug, Clone, Default)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub place: Range<usize>,
}

impl Token<'_> {
    /// Whether it is one of some keywords or signs, which `choices` separates with spaces.
    pub fn is(&self, choices: &str) -> bool {
        choices.split(' ').any(|choice| choice.eq_ignore_ascii_case(self.text))
    }

    pub fn name(&self) -> String {
        unquote(self.text)
    }
}

/// Leaves out comments, and stops at anything that is not SQL.
pub(super) fn tokens(sql: &str) -> Vec<Token<'_>> {
    let mut scanner = Scanner::new(Tokenizer::new());
    let next = || match scanner.scan(sql.as_bytes()) {
        Ok((start, Some(_), end)) => Some(Token { text: sql.get(start..end)?, place: start..end }),
        _ => None,
    };
    std::iter::from_fn(next).collect()
}

/// Puts new texts in the given places, which are in order and do not overlap.
pub(super) fn replace(
    sql: &str,
    edits: impl IntoIterator<Item = (Range<usize>, String)>,
) -> String {
    let (mut edited, mut done) = (String::new(), 0);
    for (place, text) in edits {
        edited.extend([sql.get(done..place.start).unwrap_or_default(), &text]);
        done = place.end;
    }
    edited + &sql[done..]
}

/// A name in lower case, without whichever quotes it had.
pub(super) fn unquote(name: &str) -> String {
    let inside = || name.get(1..name.len() - 1).unwrap_or_default();
    match name.chars().next() {
        Some('[') => inside().to_ascii_lowercase(),
        Some(mark @ ('"' | '`' | '\'')) => {
            inside().replace(&format!("{mark}{mark}"), &mark.to_string()).to_ascii_lowercase()
        }
        _ => name.to_ascii_lowercase(),
    }
}

/// With backticks, since SQLite reads an unknown name in double quotes as a text.
pub(super) fn quote(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}
