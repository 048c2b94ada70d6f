use std::collections::BTreeSet;

use proptest::prelude::*;
use scraper::{Html, Selector};

use super::assert_hides;
use crate::ingest::html::read;
use crate::ingest::limits::Budget;
use crate::ingest::read_html;

fn steps(page: &str) -> usize {
    let mut budget = Budget::default();
    read(page, &mut budget).unwrap();
    budget.steps()
}

fn selector() -> impl Strategy<Value = String> {
    let simple = concat!(
        r"(div|span|i|\*|\.a|\.B|\[lang\]|\[lang\^=E\]|\[Lang='en' i\])",
        r"(|||:empty|:root|:(first|last|only)-(child|of-type)|:nth-(last-)?(child|of-type)\((2|odd|-n\+3)\))",
    );
    simple.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner, 0..12usize).prop_map(|(one, other, shape)| match shape {
            0..8 => format!("{one} {} {other}", ["", ">", "+", "~"][shape % 4]),
            8 => format!("{one}:not({other})"),
            9 => format!(":is({one}, {other})"),
            10 => format!("{one}:has({other})"),
            _ => format!("{one}:has(~ {other}, > {other}, + {other})"),
        })
    })
}

proptest! {
    #![proptest_config(crate::sim::seeded_cases(400))]

    #[test]
    fn matching_agrees_with_the_library(
        selector in selector(),
        tags in proptest::collection::vec(("div|span|i", "|class=a|class='a B'|lang=en|lang=EN", 0..4), 1..90),
    ) {
        let element = |(n, (tag, attribute, shape)): (usize, &(String, String, i32))| match shape {
            0 => format!("<{tag} {attribute} id=n{n}>"),
            1 => format!("<{tag} {attribute} id=n{n}></{tag}><!----></div>"),
            _ => format!("<{tag} {attribute} id=n{n}>text</{tag}>"),
        };
        let body: String = tags.iter().enumerate().map(element).collect();
        let page = Html::parse_document(&format!("<!doctype html><style>{selector}{{color:red}}</style>{body}"));
        let (theirs, mut ours) = (Selector::parse(&selector).ok(), super::super::sheet::Sheet::of(&page));
        let (mut expected, mut found) = (BTreeSet::new(), BTreeSet::new());
        for (n, element) in page.root_element().descendent_elements().enumerate() {
            expected.extend(theirs.as_ref().is_some_and(|it| it.matches(&element)).then_some(n));
            let declarations = ours.declarations_for(element, 0, &mut Budget::default()).unwrap();
            found.extend((!declarations.is_empty()).then_some(n));
        }
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn utility_classes_hide_what_they_name() {
    assert_hides(
        "display:none",
        &[
            r"<style>.md\:hidden{display:none}</style>seen<p class=md:hidden>secret",
            r"<style>.a\:link,.b{display:none}</style>seen<p class=a:link>secret",
            r"<style>.\[\&\>p\,b\]\:x>p{display:none}</style>seen<div class='[&>p,b]:x'><p>secret",
            r"<style>.c-\[\'\(\],p{display:none}</style>seen<p>secret",
            "<style>.x>:not([hidden])~:not([hidden]){display:none}</style><div class=x><p>seen<p>secret",
            "<style>:where(.x>:not(:last-child)){display:none}</style><div class=x><p>secret<p>seen",
            "<style>.x:not(:focus):not(:focus-within){display:none}</style>seen<p class=x>secret",
            "<style>p{--a:var(--b,/*!*/ /*!*/);display:none}</style>seen<p>secret",
            "<style>p:not(.absent){display:none}</style>seen<p>secret",
        ],
    );
}

#[test]
fn rules_for_names_that_the_page_lacks_cost_nothing() {
    let page = |rules: usize| {
        let rule = |n| format!(".space-y-{n}>:not([hidden])~:not([hidden]){{margin-top:{n}px}}");
        let sheet: String = (0..rules).map(rule).collect();
        format!(
            "<style>{sheet}</style><div class=space-y-0><table>{}",
            "<tr><td>1<td>Lamp".repeat(300)
        )
    };
    assert_eq!(steps(&page(2_000)), steps(&page(1)));
}

#[test]
fn work_grows_in_step_with_the_number_of_siblings() {
    for selector in [
        ":nth-of-type(2)",
        ":nth-last-of-type(2)",
        ":only-of-type",
        ":nth-last-child(odd)",
        "h1~*",
        "h1~*~*~*",
        ":has(~h1)",
        "body:has(h1:empty) *",
    ] {
        let page = |count: usize| {
            let siblings: String = (0..count).map(|n| format!("<t{n}>a</t{n}>")).collect();
            format!("<style>{selector}{{color:red}}</style><h1>a</h1><div>{siblings}</div>")
        };
        let (few, many) = (steps(&page(500)), steps(&page(2_000)));
        assert!(few > 500 && many < few * 5, "{selector}: {few}, {many}");
    }
}

#[test]
fn real_work_past_the_limit_is_refused() {
    let rules = "[title*=b]{color:red}".repeat(2_000);
    let page = format!("<style>{rules}</style><p title={}>", "a".repeat(20_000));
    assert!(read_html(&page).is_ok());
    let mut budget = Budget::default();
    budget.work(49_000_000).unwrap();
    assert!(read(&page, &mut budget).is_err_and(|error| error.0.contains("steps")));
}
