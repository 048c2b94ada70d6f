//! Matches selectors, and charges for each step that it takes.
//!
//! The matcher in `selectors` cannot be stopped, and walks all of an element's siblings for each
//! `:nth-of-type` or `~`.

use rustc_hash::FxHashMap;
use scraper::ElementRef;
use scraper::selector::{CssLocalName, Simple};
use selectors::attr::{
    AttrSelectorOperation, CaseSensitivity, NamespaceConstraint, ParsedAttrSelectorOperation,
};
use selectors::matching::{select_name, to_unconditional_case_sensitivity};
use selectors::parser::{Component, NthSelectorData};
use selectors::{Element, OpaqueElement};

use super::selector::{Relation, Test};
use crate::ingest::ReadError;
use crate::ingest::limits::Budget;

/// One answer is remembered for this many steps, which bounds both repeated work and memory.
const STEPS_PER_ANSWER: usize = 32;
/// Comparing this many bytes takes about as long as a step.
const BYTES_PER_STEP: usize = 16;

pub(super) struct Matcher {
    /// For ids and classes.
    case: CaseSensitivity,
    /// Each element's place among its siblings, and among those of its type.
    places: FxHashMap<OpaqueElement, [Place; 2]>,
    /// Whether an element passes a `Test::Related`, which is known by its address.
    answers: FxHashMap<(usize, OpaqueElement), bool>,
}

/// Both count from 1.
#[derive(Clone, Copy)]
struct Place {
    from_start: i32,
    from_end: i32,
}

impl Matcher {
    pub fn new(case: CaseSensitivity) -> Self {
        Matcher { case, places: FxHashMap::default(), answers: FxHashMap::default() }
    }

    /// The tests must stay where they are for as long as this matcher is used.
    pub fn passes(
        &mut self,
        element: ElementRef,
        tests: &[Test],
        budget: &mut Budget,
    ) -> Result<bool, ReadError> {
        for test in tests {
            budget.work(1)?;
            let is_passed = match test {
                Test::Own(component) => self.has(element, component, budget)?,
                Test::AnyOf(choices) => self.passes_any(element, choices, budget)?,
                Test::NoneOf(choices) => !self.passes_any(element, choices, budget)?,
                Test::Related(relation, tests) => self.finds(element, *relation, tests, budget)?,
            };
            if !is_passed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn passes_any(
        &mut self,
        element: ElementRef,
        choices: &[Vec<Test>],
        budget: &mut Budget,
    ) -> Result<bool, ReadError> {
        for tests in choices {
            if self.passes(element, tests, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether an element in this relation to `from` passes the tests.
    fn finds(
        &mut self,
        from: ElementRef,
        relation: Relation,
        tests: &[Test],
        budget: &mut Budget,
    ) -> Result<bool, ReadError> {
        let nodes: &mut dyn Iterator<Item = _> = match relation {
            Relation::Parent | Relation::Ancestor => &mut from.ancestors().take_while(|node| {
                // What is in a template is not inside the elements around it.
                node.value().is_element()
            }),
            Relation::Previous | Relation::Earlier => &mut from.prev_siblings(),
            Relation::Next | Relation::Later => &mut from.next_siblings(),
            Relation::Child | Relation::Descendant => &mut from.children(),
        };
        let is_single = matches!(relation, Relation::Parent | Relation::Previous | Relation::Next);
        // Along a chain, each element that fails has the same answer as the first.
        let is_chain = matches!(relation, Relation::Ancestor | Relation::Earlier | Relation::Later);
        let key = |element: ElementRef| (tests.as_ptr().addr(), element.opaque());
        if let Some(&known) = self.answers.get(&key(from)) {
            return Ok(known);
        }
        let start = budget.steps();
        let (mut marked, mut marked_at, mut answer) = (Vec::new(), start, false);
        let mut inner = Vec::new();
        while let Some(node) = inner.pop().or_else(|| nodes.next()) {
            budget.work(1)?;
            let Some(element) = ElementRef::wrap(node) else { continue };
            answer = self.passes(element, tests, budget)?;
            if answer || is_single {
                break;
            }
            if is_chain {
                if let Some(&known) = self.answers.get(&key(element)) {
                    answer = known;
                    break;
                }
                if budget.steps() - marked_at >= STEPS_PER_ANSWER {
                    marked.push(element);
                    marked_at = budget.steps();
                }
            } else if matches!(relation, Relation::Descendant) {
                let waiting = inner.len();
                inner.extend(element.children());
                budget.work(inner.len() - waiting)?;
            }
        }
        marked.extend((budget.steps() - start >= STEPS_PER_ANSWER).then_some(from));
        // Nested searches share their steps, so an answer is paid for as well.
        budget.work(marked.len() * STEPS_PER_ANSWER / 2)?;
        self.answers.extend(marked.into_iter().map(|element| (key(element), answer)));
        Ok(answer)
    }

    fn has(
        &mut self,
        element: ElementRef,
        component: &Component<Simple>,
        budget: &mut Budget,
    ) -> Result<bool, ReadError> {
        let no_namespace = Default::default();
        let plain = NamespaceConstraint::Specific(&no_namespace);
        let comparison = |operator, case, value| AttrSelectorOperation::WithValue {
            operator,
            case_sensitivity: to_unconditional_case_sensitivity(case, &element),
            value,
        };
        let (namespace, name, operation) = match component {
            Component::AttributeInNoNamespaceExists { local_name, local_name_lower } => {
                let name = select_name(&element, local_name, local_name_lower);
                (plain, name, AttrSelectorOperation::Exists)
            }
            Component::AttributeInNoNamespace { local_name, operator, value, case_sensitivity } => {
                (plain, local_name, comparison(*operator, *case_sensitivity, value))
            }
            Component::AttributeOther(other) => (
                other.namespace().unwrap_or(plain),
                select_name(&element, &other.local_name, &other.local_name_lower),
                match &other.operation {
                    ParsedAttrSelectorOperation::Exists => AttrSelectorOperation::Exists,
                    ParsedAttrSelectorOperation::WithValue {
                        operator,
                        case_sensitivity,
                        value,
                    } => comparison(*operator, *case_sensitivity, value),
                },
            ),
            _ => return self.is(element, component, budget),
        };
        let is_compared = !matches!(operation, AttrSelectorOperation::Exists);
        budget.work(attribute_bytes(element, name, is_compared) / BYTES_PER_STEP)?;
        Ok(element.attr_matches(&namespace, name, &operation))
    }

    /// For the tests that are not about an attribute.
    fn is(
        &mut self,
        element: ElementRef,
        component: &Component<Simple>,
        budget: &mut Budget,
    ) -> Result<bool, ReadError> {
        Ok(match component {
            Component::LocalName(tag) => {
                element.has_local_name(select_name(&element, &tag.name, &tag.lower_name))
            }
            Component::ID(id) => element.has_id(id, self.case),
            Component::Class(class) => {
                budget.work(element.value().classes().count() / 4)?;
                element.has_class(class, self.case)
            }
            Component::Nth(nth) => self.is_nth(element, nth),
            Component::Empty => {
                let comments = element.children().take_while(|it| it.value().is_comment());
                budget.work(comments.count())?;
                element.is_empty()
            }
            Component::Root | Component::Scope => element.is_root(),
            Component::ExplicitUniversalType | Component::ExplicitAnyNamespace => true,
            _ => false,
        })
    }

    fn is_nth(&mut self, element: ElementRef, nth: &NthSelectorData) -> bool {
        if !self.places.contains_key(&element.opaque()) {
            self.number_siblings(element);
        }
        let place = self.places[&element.opaque()][usize::from(nth.ty.is_of_type())];
        if nth.ty.is_only() {
            return place.from_start == 1 && place.from_end == 1;
        }
        let index = if nth.ty.is_from_end() { place.from_end } else { place.from_start };
        nth.an_plus_b.matches_index(index)
    }

    fn number_siblings(&mut self, element: ElementRef) {
        let first = element.prev_siblings().last().unwrap_or(*element);
        let siblings =
            || [first].into_iter().chain(first.next_siblings()).flat_map(ElementRef::wrap);
        let all = Place { from_start: 0, from_end: 1 };
        let (mut among_all, mut among_type) = (all, FxHashMap::default());
        for sibling in siblings() {
            among_all.from_end += 1;
            among_type.entry(&sibling.value().name).or_insert(all).from_end += 1;
        }
        let next = |place: &mut Place| {
            *place = Place { from_start: place.from_start + 1, from_end: place.from_end - 1 };
            *place
        };
        for sibling in siblings() {
            let of_type = among_type.entry(&sibling.value().name).or_insert(all);
            self.places.insert(sibling.opaque(), [next(&mut among_all), next(of_type)]);
        }
    }
}

/// What a test of one attribute reads: a little of each name, and perhaps that one's value.
fn attribute_bytes(element: ElementRef, name: &CssLocalName, is_compared: bool) -> usize {
    let bytes = |(key, value): (&str, &str)| {
        4 + if is_compared && key == &*name.0 { value.len() } else { 0 }
    };
    element.value().attrs().map(bytes).sum()
}
