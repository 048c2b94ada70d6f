//! One finding, and the scenarios of many.

use indexmap::IndexSet;

use super::Detail;
use crate::report::table::wrap;
use crate::score::{Finding, Tally, UNASSIGNED};
use crate::text::{one_line, shorten};

/// With no more findings than this, each is shown even in short.
pub(super) const FEW_FINDINGS: usize = 4;
const LONGEST_DETAIL: usize = 160;
const MOST_NAMED: usize = 5;

/// With the command that repeats it.
pub(super) fn finding(
    tally: &Tally,
    finding: &Finding<'_>,
    detail: Detail,
    indent: &str,
) -> String {
    let Finding { cell, example, standing, .. } = finding;
    let layer = match finding.owning_layer(&tally.config).name {
        UNASSIGNED => String::new(),
        layer => format!(", layer {layer}"),
    };
    let (kind, severity) = (finding.kind.name().to_uppercase(), cell.scenario.severity);
    let what = match detail {
        Detail::Short => shorten(&example.detail, LONGEST_DETAIL),
        Detail::Full => example.detail.as_str().into(),
    };
    let heading = format!("{indent}{kind} {} ({severity}{layer}; {standing}): {what}", example.key);
    let command = tally.config.repeat_command(&cell.scenario, &cell.first, example.repeat);
    let further = format!("{indent}  ");
    format!("{}{further}{}\n", wrap(&heading, &further), one_line(&command))
}

/// `EM-01, EM-02 and 7 more`.
pub(super) fn scenario_ids(findings: &[&Finding<'_>]) -> String {
    let ids: IndexSet<&str> = findings.iter().map(|found| &*found.cell.scenario.id).collect();
    let named = Vec::from_iter(ids.iter().copied().take(MOST_NAMED)).join(", ");
    match ids.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
