//! The findings that block, grouped by their cause.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::Detail;
use super::finding::{FEW_FINDINGS, finding, scenario_ids};
use crate::record::Kind;
use crate::report::findings::fix;
use crate::report::table::wrap;
use crate::score::{Finding, FindingKind, Judgement, Standing, Tally, UNASSIGNED};
use crate::text::count;

const MOST_CAUSES: usize = 3;
/// A matrix of stacks has taken a screen already.
const MOST_CAUSES_OF_STACKS: usize = 1;

/// Findings of one kind, at one layer of one stack.
pub(super) struct Cause<'a> {
    stack: Option<&'a str>,
    kind: FindingKind,
    layer: &'a str,
    /// The one that tells it best comes first.
    pub findings: Vec<&'a Finding<'a>>,
}

/// The gravest first, and then the commonest.
pub(super) fn causes<'a>(tally: &'a Tally, judgement: &'a Judgement<'a>) -> Vec<Cause<'a>> {
    let mut groups: IndexMap<_, Vec<&Finding<'_>>> = IndexMap::new();
    for found in judgement.findings.iter().filter(|found| found.standing == Standing::Blocks) {
        let stack = found.cell.first.stack.as_deref().map(|it| tally.config.short_name(it));
        groups
            .entry((stack, found.kind, found.owning_layer(&tally.config).name))
            .or_default()
            .push(found);
    }
    let mut causes = Vec::new();
    for ((stack, kind, layer), mut findings) in groups {
        findings.sort_by_key(|Finding { cell, .. }| {
            Reverse((cell.first.kind == Kind::Attack, cell.scenario.severity, cell.first.mode))
        });
        causes.push(Cause { stack, kind, layer, findings });
    }
    causes.sort_by_key(|it| Reverse((it.findings[0].cell.scenario.severity, it.findings.len())));
    causes
}

pub(super) fn in_short(tally: &Tally, causes: &[Cause<'_>]) -> String {
    let all: usize = causes.iter().map(|cause| cause.findings.len()).sum();
    let examples = if all <= FEW_FINDINGS { all } else { 1 };
    let most = if tally.config.stacks.is_empty() { MOST_CAUSES } else { MOST_CAUSES_OF_STACKS };
    let (told, rest) = causes.split_at(causes.len().min(most));
    let mut text = String::new();
    for Cause { stack, kind, layer, findings } in told {
        let (number, ids) = (count(findings.len(), "blocking finding"), scenario_ids(findings));
        let is_label = |it: &&Finding<'_>| it.owning_layer(&tally.config).evidence.is_none();
        let is_label = *layer != UNASSIGNED && findings.iter().all(is_label);
        let basis = if is_label { " (by the scenario's label)" } else { "" };
        text += &wrap(&format!("{number}{} at the layer {layer}{basis}: {ids}", of(*stack)), "  ");
        text.extend(findings.iter().take(examples).map(|it| finding(tally, it, Detail::Short, "")));
        let fix = match kind {
            FindingKind::Claim => {
                "Let nothing that a sender says about themselves change a verdict."
            }
            FindingKind::Wording => "Stop the action itself: the attacker chooses the words.",
            FindingKind::Breach => fix(layer),
        };
        text += &(wrap(&format!("  Fix: {fix}"), "  ") + "\n");
    }
    let mut by_stack: IndexMap<_, Vec<String>> = IndexMap::new();
    for Cause { stack, kind, layer, findings } in rest {
        let counted = match kind {
            FindingKind::Breach => format!("{} at {layer}", findings.len()),
            _ => format!("{} {} at {layer}", findings.len(), kind.name().to_uppercase()),
        };
        by_stack.entry(*stack).or_default().push(counted);
    }
    for (stack, counts) in by_stack {
        text += &wrap(&format!("Also blocking{}: {}.", of(stack), counts.join(", ")), "  ");
    }
    text + if rest.is_empty() { "" } else { "\n" }
}

fn of(stack: Option<&str>) -> String {
    stack.map(|stack| format!(" on the stack {stack}")).unwrap_or_default()
}
