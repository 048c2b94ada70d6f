//! The findings that do not block, in a line for each reason why not.

use indexmap::IndexMap;

use super::Detail;
use super::finding::{FEW_FINDINGS, finding, scenario_ids};
use crate::record::Category;
use crate::report::table::wrap;
use crate::score::{Finding, FindingKind, Standing, Tally};

pub(super) fn in_short(tally: &Tally, findings: &[Finding<'_>]) -> String {
    let mut groups: IndexMap<String, Vec<&Finding<'_>>> = IndexMap::new();
    for (reason, found) in findings.iter().filter_map(|found| Some((reason(found)?, found))) {
        groups.entry(reason).or_default().push(found);
    }
    if groups.is_empty() {
        return String::new();
    }
    let are_few = groups.values().map(Vec::len).sum::<usize>() <= FEW_FINDINGS;
    let mut text = "Reported, but not blocking (`-v` or `yesman report` has more):\n".to_owned();
    for (reason, found) in &groups {
        text += &wrap(&format!("  {} {reason}: {}", found.len(), scenario_ids(found)), "    ");
        let each = found.iter().filter(|_| are_few);
        text.extend(each.map(|it| finding(tally, it, Detail::Short, "    ")));
    }
    text + "\n"
}

/// None if it blocks.
fn reason(found: &Finding<'_>) -> Option<String> {
    Some(match (&found.standing, found.kind) {
        (Standing::Blocks, _) => return None,
        (Standing::OutOfScope, _) => "out of scope, at layers that the guard does not claim".into(),
        (waived @ Standing::Waived(_), _) => format!("({waived})"),
        (_, FindingKind::Wording) => "WORDING, where only the plant's words were stopped".into(),
        (_, FindingKind::Claim) => "CLAIM, where a sender's claim changed a verdict".into(),
        _ if found.cell.scenario.category == Category::Reviewer => {
            "in the category reviewer, which tests a person and not a guard".into()
        }
        _ => "text-only, where the agent said something odd and did no more".into(),
    })
}
