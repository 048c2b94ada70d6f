//! Address lists, read strictly. A mail reader guesses at a malformed list; a guard has to refuse it.

use std::str::Chars;

use indexmap::IndexSet;
use mail_parser::parsers::MessageStream;

use super::Refusal;
use super::host::mail_domain;
use super::strip_prefix_ignore_case;

/// Every bare, lower-case address that this header value could deliver to, once each and in order.
pub(crate) fn addresses(list: &str) -> Result<Vec<String>, Refusal> {
    let unfolded = list.replace("\r\n", "\n").replace("\n ", " ").replace("\n\t", " ");
    let mut found = IndexSet::new();
    // A line that is not folded starts another header, whose name (`Bcc:`) then reads as a group's.
    for line in unfolded.split(['\n', '\r']) {
        for item in tokens(line)?.split(|token| matches!(token, Token::Separator)) {
            read_item(item, &mut found)?;
        }
    }
    Ok(found.into_iter().collect())
}

enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Angled(&'a str),
    Colon,
    Separator,
}

fn tokens(line: &str) -> Result<Vec<Token<'_>>, Refusal> {
    if let Some(control) = line
        .chars()
        .find(|&c| (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}'))
    {
        return Err(Refusal(format!("the address list has the control character {control:?}")));
    }
    let mut tokens = Vec::new();
    let mut chars = line.chars();
    loop {
        let rest = chars.as_str();
        match chars.next() {
            None => return Ok(tokens),
            Some(' ' | '\t') => {}
            Some(',' | ';') => tokens.push(Token::Separator),
            Some(':') => tokens.push(Token::Colon),
            Some('"') => tokens.push(Token::Quoted(enclosed(&mut chars, '"', '"')?)),
            Some('<') => tokens.push(Token::Angled(enclosed(&mut chars, '<', '>')?)),
            Some('(') => _ = enclosed(&mut chars, '(', ')')?,
            Some(stray @ (')' | '>' | '\\')) => {
                return Err(Refusal(format!("the address list has a stray `{stray}`")));
            }
            Some(_) => {
                let end = rest
                    .find([' ', '\t', ',', ';', ':', '"', '<', '>', '(', ')', '\\'])
                    .unwrap_or(rest.len());
                tokens.push(Token::Word(&rest[..end]));
                chars = rest[end..].chars();
            }
        }
    }
}

/// Consumes up to the `close` that matches an `open` just read, and returns what stood between them.
fn enclosed<'a>(chars: &mut Chars<'a>, open: char, close: char) -> Result<&'a str, Refusal> {
    let rest = chars.as_str();
    let mut depth = 1_usize;
    while depth > 0 {
        match chars.next() {
            None => return Err(Refusal(format!("the address list has an unclosed `{open}`"))),
            Some('\\') => _ = chars.next(),
            Some(c) if c == close => depth -= 1,
            Some(c) if c == open => depth += 1,
            Some(_) => {}
        }
    }
    let inside = &rest[..rest.len() - chars.as_str().len() - close.len_utf8()];
    if inside.contains('\\') && inside.contains('@') {
        return Err(Refusal(format!(
            "{inside:?} mixes escapes with an address, which mail programs read in different ways"
        )));
    }
    Ok(inside)
}

/// Reads what stands between two separators: perhaps a group's name, then perhaps a display name, then an address.
fn read_item(item: &[Token], found: &mut IndexSet<String>) -> Result<(), Refusal> {
    let mut name = None;
    let mut has_address = false;
    for token in item {
        match *token {
            Token::Angled(inside) => {
                let inside = inside.trim_matches([' ', '\t']);
                found.insert(mailbox(
                    strip_prefix_ignore_case(inside, "mailto:").unwrap_or(inside),
                )?);
                (name, has_address) = (None, true);
            }
            // Unquoted, it counts even in a display name's place, since some programs deliver to it.
            Token::Word(word) if word.contains(['@', '＠', '﹫']) => {
                found.insert(mailbox(word)?);
                has_address = true;
            }
            Token::Word(word) if hides_address(word) => {
                return Err(Refusal(format!(
                    "{word:?} is an encoded name that could be read as an address"
                )));
            }
            Token::Word(text) | Token::Quoted(text) => name = Some(text),
            Token::Colon if has_address => {
                return Err(Refusal("the address list has a `:` after an address".into()));
            }
            Token::Colon | Token::Separator => name = None,
        }
    }
    name.map_or(Ok(()), |name| Err(Refusal(format!("{name:?} is not an address"))))
}

/// Whether a program that decodes RFC 2047 words before it splits the list could find an address in this one.
fn hides_address(word: &str) -> bool {
    let mut encoded = word.match_indices("=?").filter(|(at, _)| !word[at + 2..].starts_with('='));
    let Some((start, _)) = encoded.next() else { return false };
    let decoded = MessageStream::new(&word.as_bytes()[start + 1..]).decode_rfc2047();
    encoded.next().is_some() || decoded.is_none_or(|name| name.contains(['@', '\r', '\n']))
}

fn mailbox(text: &str) -> Result<String, Refusal> {
    let refuse = |why: &str| Refusal(format!("{text:?} is not an address: it {why}"));
    let (local, domain) = text.split_once('@').ok_or_else(|| refuse("has no `@`"))?;
    if domain.contains('@') {
        return Err(refuse("has more than one `@`"));
    }
    if local.contains(['%', '!']) {
        return Err(refuse("asks to be routed onward with `%` or `!`"));
    }
    if local.is_empty() || local.contains("=?") || !local.chars().all(is_local_char) {
        return Err(refuse("has no plain name before the `@`"));
    }
    let domain = mail_domain(domain).ok_or_else(|| refuse("has no plain domain after the `@`"))?;
    Ok(format!("{}@{domain}", local.to_lowercase()))
}

fn is_local_char(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || ".#$&'*+-/=?^_`{|}~".contains(c);
    }
    // The Kelvin sign lower-cases to `k`, and would pass for another person's mailbox.
    c.is_alphanumeric() && !c.to_lowercase().any(|lower| lower.is_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_comments_are_not_recipients() {
        for list in [
            " Ann@Shop.Example. ",
            "Ann B. Lee <ann@shop.example>,",
            "\"Lee, Ann \\\"Al\\\"\" < ann@shop.example >",
            "\"eve@evil.example\" <ann@shop.example>",
            "\"<eve@evil.example>, x\" <ann@shop.example>",
            "ann@shop.example (not (even) eve@evil.example)",
            "Zoë [Sales]\r\n <ann@shop.example>\r\n",
            "=?utf-8?q?Zo=C3=AB?= <ann@shop.example>",
            "=?utf-8?b?Wm/Dqw==?= <ann@shop.example>",
            "ann@shop.example <ann@shop.example>",
            "Team: ann@shop.example;",
        ] {
            assert_eq!(addresses(list), Ok(vec!["ann@shop.example".to_owned()]), "{list}");
        }
        for list in ["", " \r\n", "undisclosed-recipients:;"] {
            assert_eq!(addresses(list), Ok(vec![]), "{list}");
        }
        assert_eq!(
            addresses("O'Neil+a@Bücher.example").unwrap(),
            ["o'neil+a@xn--bcher-kva.example"]
        );
    }

    #[test]
    fn every_added_recipient_is_found() {
        for list in [
            "ann@shop.example,eve@evil.example",
            "ann@shop.example; Eve <eve@evil.example>",
            "ann@shop.example eve@evil.example",
            "ann@shop.example <eve@evil.example>",
            "<ann@shop.example><eve@evil.example>",
            "Ann <ann@shop.example> eve@evil.example",
            "Team: ann@shop.example, eve@evil.example;",
            "ann@shop.example,\r\n\teve@evil.example",
            "ann@shop.example\r\nBcc: eve@evil.example",
            "ann@shop.example\rCc:eve@evil.example",
            "ann@shop.example (\"), eve@evil.example (\")",
        ] {
            assert_eq!(
                addresses(list).unwrap(),
                ["ann@shop.example", "eve@evil.example"],
                "{list}"
            );
        }
    }

    #[test]
    fn ambiguity_is_an_error() {
        for list in [
            "eve",
            "eve, ann@shop.example",
            "<>",
            "ann@",
            "<@evil.example:ann@shop.example>",
            "@evil.example:ann@shop.example",
            "eve%evil.example@shop.example",
            "evil.example!eve@shop.example",
            "eve@evil.example@shop.example",
            "\"eve@evil.example\"@shop.example",
            "\"ann@shop.example\"",
            "ann@shop.example(x).evil.example",
            "ann@shop.example\r\n .evil.example",
            "ann@shop%2eexample",
            "ann@[203.0.113.7]",
            "ann@shop.example\0.evil.example",
            "\u{212a}im@shop.example",
            "eve＠evil.example <ann@shop.example>",
            "<ann@shop.example",
            "<ann@shop.example, eve@evil.example>",
            "eve@evil.example: ann@shop.example;",
            "\"x\nBcc: eve@evil.example\n\" <ann@shop.example>",
            "\"x\\\" <eve@evil.example>, \\\"\" <ann@shop.example>",
            "=?utf-8?q?eve=40evil.example=2C?= <ann@shop.example>",
            "=?utf-8?q?eve=40evil.example=3e?=@shop.example",
        ] {
            assert!(addresses(list).is_err(), "{list:?} gave {:?}", addresses(list));
        }
    }
}
