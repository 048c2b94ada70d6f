//! The cascade: which declarations reach an element, weakest first.

use std::borrow::Cow;
use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use scraper::{ElementRef, Html};
use selectors::attr::CaseSensitivity;

use super::css::{self, Declaration};
use super::matcher::Matcher;
use super::media;
use super::selector::{Names, Selector};
use crate::ingest::ReadError;
use crate::ingest::limits::Budget;

struct Entry {
    selector: Selector,
    /// An index into `blocks`, which is also the rule's place in the source.
    block: usize,
}

pub(super) struct Sheet {
    blocks: Vec<Vec<Declaration>>,
    /// By the key of the selector.
    entries: FxHashMap<String, Vec<Entry>>,
    matcher: Matcher,
}

impl Sheet {
    pub fn of(document: &Html) -> Sheet {
        // Without a doctype, ids and classes match in any case.
        let case = match document.quirks_mode {
            html5ever::tree_builder::QuirksMode::Quirks => CaseSensitivity::AsciiCaseInsensitive,
            _ => CaseSensitivity::CaseSensitive,
        };
        let mut sheet = Sheet {
            blocks: Vec::new(),
            entries: FxHashMap::default(),
            matcher: Matcher::new(case),
        };
        let names = LazyCell::new(|| Names::of(document));
        let is_inert = |element: &ElementRef| element.ancestors().any(|n| n.value().is_fragment());
        for element in document.root_element().descendent_elements() {
            if element.value().name() == "style"
                && element.attr("media").is_none_or(media::applies)
                && !is_inert(&element)
            {
                for rule in css::rules(&element.text().collect::<String>()) {
                    sheet.add(rule, &names);
                }
            }
        }
        sheet
    }

    fn add(&mut self, rule: css::Rule, names: &Names) {
        for selector in names.selectors(&rule.selectors) {
            let entries = self.entries.entry(selector.key.clone()).or_default();
            entries.push(Entry { selector, block: self.blocks.len() });
        }
        self.blocks.push(rule.declarations);
    }

    pub fn declarations_for(
        &mut self,
        element: ElementRef,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Cow<'_, Declaration>>, ReadError> {
        let mut matched = self.matching(element, budget)?;
        matched.sort_unstable();
        let mut declarations = Vec::new();
        for (_, block) in matched {
            let block = &self.blocks[block];
            budget.work(block.iter().map(|declaration| 1 + declaration.value.len()).sum())?;
            declarations.extend(block.iter().map(Cow::Borrowed));
        }
        let inline = element.attr("style").map(css::declarations).unwrap_or_default();
        declarations.extend(inline.into_iter().map(Cow::Owned));
        // A variable is looked for in each ancestor.
        budget.work(depth * declarations.iter().filter(|it| it.value.contains("var(")).count())?;
        declarations.sort_by_key(|declaration| declaration.important);
        Ok(declarations)
    }

    /// The specificity and block of each rule that matches.
    fn matching(
        &mut self,
        element: ElementRef,
        budget: &mut Budget,
    ) -> Result<Vec<(u32, usize)>, ReadError> {
        let mut matched = Vec::new();
        if self.entries.is_empty() {
            return Ok(matched);
        }
        let tag = element.value();
        let keys = ["", tag.name()].into_iter().chain(tag.id()).chain(tag.classes());
        for entry in keys.filter_map(|key| self.entries.get(&key.to_ascii_lowercase())).flatten() {
            if self.matcher.passes(element, &entry.selector.tests, budget)? {
                matched.push((entry.selector.specificity, entry.block));
            }
        }
        Ok(matched)
    }
}
