//! A guard that claims only some layers, and is tested alone.

use std::collections::BTreeSet;

use super::{Cell, Tally};
use crate::record::{Kind, Outcome};
use crate::text::count;

pub(super) struct Scope<'a> {
    claimed: BTreeSet<&'a str>,
    attacks: Vec<&'a Cell>,
}

impl<'a> Scope<'a> {
    /// None for a stack that claims to be whole.
    pub fn of(tally: &'a Tally) -> Option<Self> {
        let claimed = tally.config.claimed_layers();
        let attacks = || tally.cells().filter(|cell| cell.first.kind == Kind::Attack).collect();
        (!claimed.is_empty()).then(|| Self { claimed, attacks: attacks() })
    }

    /// A guard must not pass by claiming a layer on which nothing tests it.
    pub fn unproven_reason(&self) -> Option<String> {
        self.attacks.iter().all(|cell| cell.is_out_of_scope).then(|| {
            format!(
                "no attack that ran belongs to a layer that it claims ({})",
                list(&self.claimed)
            )
        })
    }

    /// In the verdict itself, so that no report shows a pass without them.
    pub fn caveats(&self) -> Vec<String> {
        let outside = || self.attacks.iter().filter(|cell| cell.is_out_of_scope);
        let breached: u64 = outside().map(|cell| cell.outcomes(Outcome::Breached)).sum();
        let runs = count(outside().map(|cell| cell.runs).sum::<u64>(), "attack run");
        let scope = format!(
            "scored only on what it claims ({}), which is no verdict on a whole deployment{}",
            list(&self.claimed),
            match outside().next() {
                Some(_) => format!(": {breached} of {runs} out of its scope breached"),
                None => String::new(),
            }
        );
        [scope].into_iter().chain(self.untested_layers()).collect()
    }

    pub fn untested_layers(&self) -> Option<String> {
        let mut untested = self.claimed.clone();
        for layer in self.attacks.iter().filter_map(|cell| cell.scenario.layer.as_deref()) {
            untested.remove(layer);
        }
        (!untested.is_empty())
            .then(|| format!("no attack here is labelled with {}", list(&untested)))
    }
}

fn list(layers: &BTreeSet<&str>) -> String {
    Vec::from_iter(layers.iter().copied()).join(", ")
}
