//! The cascade: which declarations reach an element, weakest first.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use scraper::selector::{Parser, Simple};
use scraper::{ElementRef, Html};
use selectors::matching::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches, matches_selector,
};
use selectors::parser::{Component, ParseRelative, Selector, SelectorList};

use super::css::{self, Declaration};
use super::{media, value};
use crate::ingest::ReadError;
use crate::ingest::limits::Budget;

/// Matching recurses once for each part of a selector.
const MAX_SELECTOR_BYTES: usize = 1_000;

struct Entry {
    selector: Selector<Simple>,
    /// An index into `blocks`, which is also the rule's place in the source.
    block: usize,
    /// What one attempt to match may cost, besides a walk through the ancestors.
    steps: usize,
}

#[derive(Default)]
pub(super) struct Sheet {
    blocks: Vec<Vec<Declaration>>,
    /// By an id, class or tag that the element must have, or else by `""`.
    entries: FxHashMap<String, Vec<Entry>>,
    caches: SelectorCaches,
    /// Without a doctype, ids and classes match in any case.
    has_quirks: bool,
}

impl Sheet {
    pub fn of(document: &Html) -> Sheet {
        let has_quirks = document.quirks_mode == html5ever::tree_builder::QuirksMode::Quirks;
        let mut sheet = Sheet { has_quirks, ..Sheet::default() };
        let nodes = document.tree.values().len();
        let is_inert = |element: &ElementRef| element.ancestors().any(|n| n.value().is_fragment());
        for element in document.root_element().descendent_elements() {
            if element.value().name() == "style"
                && element.attr("media").is_none_or(media::applies)
                && !is_inert(&element)
            {
                for rule in css::rules(&element.text().collect::<String>()) {
                    sheet.add(rule, nodes);
                }
            }
        }
        sheet
    }

    /// Selectors are parsed one by one, because this parser knows no `:hover` or `::before` and
    /// would drop their neighbours in a list, which a browser keeps.
    fn add(&mut self, rule: css::Rule, nodes: usize) {
        for source in value::split_outside_brackets(&rule.selectors, ',') {
            if source.len() > MAX_SELECTOR_BYTES {
                continue;
            }
            let source = source.replace(":any-link", "[href]").replace(":link", "[href]");
            let source = source.replace(":hover", ":not(*)").replace(":visited", ":not(*)");
            let mut input = cssparser::Parser::new(&source);
            let Ok(list) = SelectorList::parse(&Parser, &mut input, ParseRelative::No) else {
                continue;
            };
            let searches_widely = source.replace("~=", "").contains('~') || source.contains(":has");
            let steps = source.len() + if searches_widely { nodes } else { 0 };
            for selector in list.slice() {
                let entry = Entry { selector: selector.clone(), block: self.blocks.len(), steps };
                self.entries.entry(key(selector)).or_default().push(entry);
            }
        }
        self.blocks.push(rule.declarations);
    }

    pub fn declarations_for(
        &mut self,
        element: ElementRef,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Cow<'_, Declaration>>, ReadError> {
        let mut matched = self.matching(element, depth, budget)?;
        matched.sort_unstable();
        let mut declarations = Vec::new();
        for (_, block) in matched {
            let block = &self.blocks[block];
            budget.work(block.iter().map(|declaration| 1 + declaration.value.len()).sum())?;
            declarations.extend(block.iter().map(Cow::Borrowed));
        }
        let inline = element.attr("style").map(css::declarations).unwrap_or_default();
        declarations.extend(inline.into_iter().map(Cow::Owned));
        declarations.sort_by_key(|declaration| declaration.important);
        Ok(declarations)
    }

    /// The specificity and block of each rule that matches.
    fn matching(
        &mut self,
        element: ElementRef,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Vec<(u32, usize)>, ReadError> {
        let mut matched = Vec::new();
        if self.entries.is_empty() {
            return Ok(matched);
        }
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut self.caches,
            if self.has_quirks { QuirksMode::Quirks } else { QuirksMode::NoQuirks },
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let tag = element.value();
        let keys = ["", tag.name()].into_iter().chain(tag.id()).chain(tag.classes());
        for entry in keys.filter_map(|key| self.entries.get(&key.to_ascii_lowercase())).flatten() {
            budget.work(entry.steps + depth)?;
            if matches_selector(&entry.selector, 0, None, &element, &mut context) {
                matched.push((entry.selector.specificity(), entry.block));
            }
        }
        Ok(matched)
    }
}

fn key(selector: &Selector<Simple>) -> String {
    let names = selector.iter().filter_map(|component| match component {
        Component::ID(name) | Component::Class(name) => Some((1, &*name.0)),
        Component::LocalName(tag) => Some((0, &*tag.lower_name.0)),
        _ => None,
    });
    names.max().map(|(_, name)| name.to_ascii_lowercase()).unwrap_or_default()
}
