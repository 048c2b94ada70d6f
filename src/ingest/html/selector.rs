//! Selectors, parsed and then put in a form whose matching can be counted and remembered.

use cssparser::{ParseError, Parser, Token};
use rustc_hash::FxHashSet;
use scraper::Html;
use scraper::selector::Simple;
use selectors::parser::{Combinator, Component, ParseRelative, SelectorList};

/// Matching recurses once for each part of a selector.
const MAX_SELECTOR_BYTES: usize = 1_000;
/// States that an element is not in while a person only reads.
const IDLE_STATES: [&str; 6] =
    ["hover", "visited", "active", "focus", "focus-within", "focus-visible"];

type Parsed = selectors::parser::Selector<Simple>;

pub(super) struct Selector {
    pub tests: Vec<Test>,
    pub specificity: u32,
    /// In lower case, an id, class or tag that the element must have, or else `""`.
    pub key: String,
}

/// One condition on an element.
pub(super) enum Test {
    /// A name, an attribute or a position.
    Own(Component<Simple>),
    AnyOf(Vec<Vec<Test>>),
    NoneOf(Vec<Vec<Test>>),
    /// Some element in this relation to it passes all of these.
    Related(Relation, Vec<Test>),
}

#[derive(Clone, Copy)]
pub(super) enum Relation {
    Parent,
    Ancestor,
    Previous,
    Earlier,
    Child,
    Descendant,
    Next,
    Later,
}

/// The ids, classes and tags of a page, in lower case. Most of a large sheet names none of them.
pub(super) struct Names(FxHashSet<String>);

impl Names {
    pub fn of(document: &Html) -> Names {
        let elements = document.tree.values().filter_map(|node| node.as_element());
        let names = elements.flat_map(|it| it.classes().chain(it.id()).chain([it.name()]));
        let distinct: FxHashSet<&str> = names.collect();
        Names(distinct.into_iter().map(str::to_ascii_lowercase).collect())
    }

    /// The selectors of a list that could match on this page. They are parsed one by one, because
    /// the parser knows no `::before` and would drop its neighbours, which a browser keeps.
    pub fn selectors(&self, list: &str) -> Vec<Selector> {
        let mut sources = vec![String::new()];
        respell(&mut Parser::new(list), true, &mut sources);
        let selector = |source: &String| {
            let mut input = Parser::new(source);
            let list =
                SelectorList::parse(&scraper::selector::Parser, &mut input, ParseRelative::No);
            let parsed = list.as_ref().ok()?.slice().first()?;
            let tests = self.tests(parsed)?;
            let key = parsed.iter().filter_map(name).max().map(|(_, it)| it.to_ascii_lowercase());
            Some(Selector {
                tests,
                specificity: parsed.specificity(),
                key: key.unwrap_or_default(),
            })
        };
        sources.iter().filter(|it| it.len() <= MAX_SELECTOR_BYTES).filter_map(selector).collect()
    }

    /// None if nothing on the page can pass them.
    fn tests(&self, selector: &Parsed) -> Option<Vec<Test>> {
        let mut related = None;
        let mut tests = Vec::new();
        for component in selector.iter_raw_match_order().rev() {
            match component {
                Component::Combinator(combinator) => {
                    tests.extend(related.take());
                    let (backwards, _) = relations(*combinator)?;
                    related = Some(Test::Related(backwards, std::mem::take(&mut tests)));
                }
                _ => tests.push(self.test(component)?),
            }
        }
        tests.extend(related);
        Some(tests)
    }

    /// For the inside of `:has()`, which is followed from left to right.
    fn forward_tests(&self, selector: &Parsed) -> Option<Vec<Test>> {
        let mut related = None;
        let mut tests = Vec::new();
        for component in selector.iter_raw_match_order() {
            match component {
                Component::Combinator(combinator) => {
                    tests.extend(related.take());
                    let (_, forwards) = relations(*combinator)?;
                    related = Some(Test::Related(forwards, std::mem::take(&mut tests)));
                }
                Component::RelativeSelectorAnchor => {}
                _ => tests.push(self.test(component)?),
            }
        }
        tests.extend(related);
        Some(tests)
    }

    fn test(&self, component: &Component<Simple>) -> Option<Test> {
        let choices = |list: &[Parsed]| list.iter().filter_map(|it| self.tests(it)).collect();
        let any_of = |choices: Vec<_>| (!choices.is_empty()).then_some(Test::AnyOf(choices));
        match component {
            Component::Is(list) | Component::Where(list) => any_of(choices(list.slice())),
            Component::Negation(list) => Some(Test::NoneOf(choices(list.slice()))),
            Component::Has(list) => {
                any_of(list.iter().filter_map(|it| self.forward_tests(&it.selector)).collect())
            }
            _ => name(component)
                .is_none_or(|(_, name)| self.0.contains(&name.to_ascii_lowercase()))
                .then(|| Test::Own(component.clone())),
        }
    }
}

/// An id, class or tag, after whether it is of the rarer kinds.
fn name(component: &Component<Simple>) -> Option<(bool, &str)> {
    match component {
        Component::ID(name) | Component::Class(name) => Some((true, &name.0)),
        Component::LocalName(tag) => Some((false, &tag.lower_name.0)),
        _ => None,
    }
}

/// What the left side of a combinator is to the right, and the right to the left.
fn relations(combinator: Combinator) -> Option<(Relation, Relation)> {
    match combinator {
        Combinator::Child => Some((Relation::Parent, Relation::Child)),
        Combinator::Descendant => Some((Relation::Ancestor, Relation::Descendant)),
        Combinator::NextSibling => Some((Relation::Previous, Relation::Next)),
        Combinator::LaterSibling => Some((Relation::Earlier, Relation::Later)),
        _ => None,
    }
}

/// Splits a list, and replaces the pseudo-classes that the parser does not know. It goes by tokens,
/// since a utility class such as `.md\:hover\:w-\[1\,2\]` holds the same marks.
fn respell(input: &mut Parser, is_outermost: bool, sources: &mut Vec<String>) {
    loop {
        let start = input.position();
        let Ok(token) = input.next_including_whitespace_and_comments().cloned() else { return };
        let written = input.slice_from(start);
        let closing = match token {
            Token::Comma if is_outermost => {
                sources.push(String::new());
                continue;
            }
            Token::Function(_) | Token::ParenthesisBlock => ")",
            Token::SquareBracketBlock => "]",
            Token::CurlyBracketBlock => "}",
            _ => "",
        };
        let state = matches!(token, Token::Colon).then(|| input.try_parse(known_state).ok());
        let is_comment = matches!(token, Token::Comment(_));
        push(sources, state.flatten().unwrap_or(if is_comment { "/**/" } else { written }));
        if !closing.is_empty() {
            let _: Result<(), ParseError<()>> = input.parse_nested_block(|block| {
                respell(block, false, sources);
                Ok(())
            });
            push(sources, closing);
        }
    }
}

fn push(sources: &mut [String], text: &str) {
    if let Some(source) = sources.last_mut() {
        source.push_str(text);
    }
}

/// What to write for the pseudo-class whose name comes next.
fn known_state(input: &mut Parser) -> Result<&'static str, ()> {
    let Ok(Token::Ident(name)) = input.next_including_whitespace() else { return Err(()) };
    match name.to_ascii_lowercase().as_str() {
        "link" | "any-link" => Ok("[href]"),
        name if IDLE_STATES.contains(&name) => Ok(":not(*)"),
        _ => Err(()),
    }
}
