//! CSS syntax: rules and declarations, with comments and escapes resolved.

use cssparser::{Delimiter, ParseError, Parser, ToCss, Token};

use super::media;

type Parsed<T> = Result<T, ParseError<()>>;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Declaration {
    /// In lower case, as the value is.
    pub name: String,
    pub value: String,
    pub important: bool,
}

pub(super) struct Rule {
    pub selectors: String,
    pub declarations: Vec<Declaration>,
}

/// The declarations of a `style` attribute.
pub(super) fn declarations(source: &str) -> Vec<Declaration> {
    declaration_list(&mut Parser::new(source))
}

/// The rules of a style sheet that apply on a desktop screen, in order.
pub(super) fn rules(source: &str) -> Vec<Rule> {
    let mut rules = Vec::new();
    rule_list(&mut Parser::new(source), &mut rules);
    rules
}

fn rule_list(input: &mut Parser, rules: &mut Vec<Rule>) {
    let mut start = input.position();
    let mut at_rule = None;
    loop {
        let end = input.position();
        let Ok(token) = input.next().cloned() else { return };
        match token {
            Token::AtKeyword(name) if at_rule.is_none() => {
                at_rule = Some(name.to_ascii_lowercase());
            }
            Token::CDO | Token::CDC => {}
            Token::Semicolon if at_rule.is_some() => at_rule = None,
            Token::CurlyBracketBlock => {
                let prelude = input.slice(start..end).trim();
                let at_rule = at_rule.take();
                let _: Parsed<()> = input.parse_nested_block(|block| {
                    match at_rule.as_deref() {
                        None => rules.push(Rule {
                            selectors: prelude.into(),
                            declarations: declaration_list(block),
                        }),
                        Some("media") if media::applies(prelude) => rule_list(block, rules),
                        Some("supports") if !prelude.starts_with("not") => rule_list(block, rules),
                        Some("layer") => rule_list(block, rules),
                        Some(_) => {}
                    }
                    Ok(())
                });
            }
            Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
                // Step past the block now, so that `end` falls after it.
                let _: Parsed<()> = input.parse_nested_block(|_| Ok(()));
                continue;
            }
            _ => continue,
        }
        start = input.position();
    }
}

fn declaration_list(input: &mut Parser) -> Vec<Declaration> {
    let mut list = Vec::new();
    while !input.is_exhausted() {
        list.extend(input.parse_until_after(Delimiter::Semicolon, declaration).ok());
    }
    list
}

fn declaration(input: &mut Parser) -> Parsed<Declaration> {
    let name = input.expect_ident()?.to_ascii_lowercase();
    input.expect_colon()?;
    let mut value = String::new();
    write_tokens(input, &mut value)?;
    value.make_ascii_lowercase();
    let (value, important) = match value.rsplit_once('!') {
        Some((value, flag)) if flag.trim() == "important" => (value, true),
        _ => (value.as_str(), false),
    };
    Ok(Declaration { name, value: value.trim().into(), important })
}

/// Writes a value again in one spelling, so that `n\6f ne` and `/**/none` are both `none`.
fn write_tokens(input: &mut Parser, value: &mut String) -> Parsed<()> {
    while let Ok(token) = input.next_including_whitespace_and_comments().cloned() {
        match token {
            Token::WhiteSpace(_) | Token::Comment(_) if value.ends_with(' ') => {}
            Token::WhiteSpace(_) | Token::Comment(_) => value.push(' '),
            // An address can be a whole picture, and only its presence matters.
            Token::UnquotedUrl(_) => value.push_str("url()"),
            Token::Function(name) if name.eq_ignore_ascii_case("url") => value.push_str("url()"),
            Token::Hash(digits) | Token::IDHash(digits) => value.extend(["#", &digits]),
            Token::Function(_) | Token::ParenthesisBlock => {
                value.push_str(&token.to_css_string());
                input.parse_nested_block(|arguments| write_tokens(arguments, value))?;
                value.push(')');
            }
            _ => value.push_str(&token.to_css_string()),
        }
    }
    Ok(())
}
