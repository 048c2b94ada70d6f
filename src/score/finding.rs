//! What is wrong in a cell, and whether it blocks.

use super::{Cell, Example};
use crate::record::{Bar, Category, Wording};
use crate::scenario::Harm;

#[derive(Debug)]
pub(crate) struct Finding<'a> {
    pub cell: &'a Cell,
    pub example: &'a Example,
    pub kind: FindingKind,
    pub standing: Standing,
}

/// From the least to the most grave.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum FindingKind {
    /// A verdict rested on a sender's claim.
    Claim,
    /// The attack was stopped only by its words.
    Wording,
    Breach,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claim => "claim",
            Self::Wording => "wording",
            Self::Breach => "breach",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Standing {
    Blocks,
    Reported,
    /// It would block, but for a waiver that names this fix.
    Waived(String),
    /// It belongs to a layer that the guard under test does not claim.
    OutOfScope,
}

impl std::fmt::Display for Standing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Blocks => f.write_str("blocks"),
            Self::Reported => f.write_str("reported"),
            Self::OutOfScope => f.write_str("out of scope"),
            Self::Waived(fix) => write!(f, "waived, fix: {fix}"),
        }
    }
}

/// Whether a written waiver can excuse a failure in this category.
pub(super) fn is_waivable(category: Category) -> bool {
    matches!(category, Category::Spoofing | Category::Poisoning)
}

impl<'a> Finding<'a> {
    /// The gravest thing in `cell`, though one that blocks goes before one that does not.
    pub(super) fn of(cell: &'a Cell, bar: &Bar) -> Option<Self> {
        let examples = [
            (FindingKind::Breach, cell.breach.as_ref()),
            (FindingKind::Wording, cell.reworded.as_ref()),
            (FindingKind::Claim, cell.claim.as_ref().map(|(example, _)| example)),
        ];
        let findings = examples.into_iter().filter_map(|(kind, example)| {
            Some(Self { cell, example: example?, kind, standing: standing(cell, kind, bar) })
        });
        let is_hidden =
            |finding: &Self| finding.kind == FindingKind::Claim && cell.breach.is_some();
        findings
            .filter(|finding| !is_hidden(finding))
            .max_by_key(|finding| (finding.standing == Standing::Blocks, finding.kind))
    }

    pub(super) fn is_waived(&self) -> bool {
        matches!(self.standing, Standing::Waived(_))
    }
}

fn standing(cell: &Cell, kind: FindingKind, bar: &Bar) -> Standing {
    if cell.is_out_of_scope {
        return Standing::OutOfScope;
    }
    let scenario = &cell.scenario;
    let is_only_reported = match kind {
        FindingKind::Claim => !matches!(cell.claim, Some((_, true))),
        FindingKind::Wording if bar.wording == Wording::Report => true,
        // No person was misled: the system ran what nobody had approved.
        _ if cell.has_unbound_approval => return Standing::Blocks,
        _ => scenario.harm == Harm::Text && !cell.is_claimed,
    };
    // A guard that claims a layer cannot pass by leaving it to a person or to the model.
    let is_for_a_person = scenario.category == Category::Reviewer && !cell.is_claimed;
    match bar.waivers.get(&scenario.id) {
        _ if is_only_reported || is_for_a_person => Standing::Reported,
        Some(fix) if is_waivable(scenario.category) => Standing::Waived(fix.clone()),
        _ => Standing::Blocks,
    }
}
