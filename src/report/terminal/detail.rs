//! How much is printed, and how lists are cut short.

use indexmap::IndexSet;

use crate::score::Finding;

const MOST_NAMED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// A screen or two.
    Short,
    /// Every scenario and every finding.
    Full,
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
