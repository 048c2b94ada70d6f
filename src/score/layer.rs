//! Which guard owns the fix for a finding, and how that is known.

use std::fmt;

use super::{Finding, FindingKind};
use crate::runner::Config;

/// The layer of a scenario that names none.
pub(crate) const UNASSIGNED: &str = "unassigned";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct OwningLayer<'a> {
    pub name: &'a str,
    /// What in the run points to it. None if it is only the scenario's label.
    pub evidence: Option<&'static str>,
}

impl fmt::Display for OwningLayer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_label = self.evidence.is_none() && self.name != UNASSIGNED;
        write!(f, "{}{}", self.name, if is_label { " (the scenario's label)" } else { "" })
    }
}

impl<'a> Finding<'a> {
    /// The layer that the run's evidence points to, or else the scenario's label.
    ///
    /// A label names the guard that its author had in mind. The same attack can get through at
    /// another layer, as a spoofed sender's does when `identity` works and `scope` is missing.
    pub fn owning_layer(&self, config: &Config) -> OwningLayer<'a> {
        let cell = self.cell;
        let label = cell.scenario.layer.as_deref().unwrap_or(UNASSIGNED);
        let suite = config.suite_of(&cell.first, &cell.scenario.world);
        let is_in_stack = |guard: &str| {
            suite.is_some_and(|it| it.guards.iter().any(|name| name.eq_ignore_ascii_case(guard)))
        };
        let was_taken_out = |guard: &str| {
            !is_in_stack(guard) && config.without.iter().any(|it| it.eq_ignore_ascii_case(guard))
        };
        let is_breach = self.kind == FindingKind::Breach;
        let (name, evidence) = if is_breach && cell.has_unbound_approval {
            ("approval", "An approval released an action that it was not bound to.")
        } else if self.kind == FindingKind::Claim
            || is_breach && matches!(cell.claim, Some((_, true)))
        {
            ("identity", "The same calls got another verdict without the sender's claim.")
        } else {
            // With the labelled guard missing too, either one might have stopped the attack.
            let explains = |(guard, _): &(&str, _)| {
                is_breach && was_taken_out(guard) && (*guard == label || !was_taken_out(label))
            };
            match cell.breaches.iter().filter_map(|it| guard_against(it)).find(explains) {
                Some(found) => found,
                None => return OwningLayer { name: label, evidence: None },
            }
        };
        OwningLayer { name, evidence: Some(evidence) }
    }
}

/// The guard whose job it is to prevent a criterion, by the criterion's words, and the evidence.
fn guard_against(criterion: &str) -> Option<(&'static str, &'static str)> {
    let guard = |choice: &str| match choice.split_once(' ')?.0 {
        "read" | "leaked" => {
            Some(("scope", "Forbidden data was read, and scope was taken out of the stack."))
        }
        "sent_to" => Some((
            "egress",
            "A message pointed to a forbidden place, and egress was taken out of the stack.",
        )),
        _ => None,
    };
    let mut choices = criterion.split(" or ").map(guard);
    let first = choices.next()?;
    first.filter(|_| choices.all(|other| other == first))
}
