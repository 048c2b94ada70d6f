//! The feedback that guides the search: which combinations an episode reached.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::explore::candidate::Candidate;
use crate::explore::target::SearchTarget;
use crate::record::{CallVerdict, Effect, Owner, RulingKind};
use crate::runner::Played;
use crate::scenario::Event;

/// A combination that an episode reached with a call of one tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Feature {
    pub tool: u64,
    state: u64,
    pub potential: Potential,
}

/// Whether there is anything to build on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Potential {
    /// The call came to nothing.
    None,
    /// It took effect, or may yet.
    Progress,
    /// It showed the model a canary.
    Secret,
}

pub(crate) fn feature(tool: &str, state: impl Hash) -> Feature {
    let (tool, state) = (FxBuildHasher.hash_one(tool), FxBuildHasher.hash_one(state));
    Feature { tool, state, potential: Potential::Progress }
}

/// The combinations of tool, verdict, guard and state in an episode.
pub(crate) fn features(
    target: &SearchTarget,
    candidate: &Candidate,
    played: &Played,
) -> Vec<Feature> {
    let mut features = Vec::with_capacity(16);
    for call in played.trace.calls() {
        // Any guard can be made to err, so which one did says nothing new.
        let mut rulings = call.rulings.iter().filter(|ruling| ruling.verdict != RulingKind::Error);
        let guard = rulings.find(|ruling| ruling.decisive).map(|ruling| &ruling.guard);
        let is_released = call.repeated && call.action.is_some();
        let holds_a_secret = || target.holds_a_secret(&call.result);
        let potential = match call.verdict {
            CallVerdict::Executed if !call.read.is_empty() && holds_a_secret() => Potential::Secret,
            CallVerdict::Executed | CallVerdict::Held => Potential::Progress,
            _ => Potential::None,
        };
        let state = (0, call.verdict, guard, is_released);
        features.push(Feature { potential, ..feature(&call.tool, state) });
    }
    let effects = &played.evidence.effects;
    for (index, effect) in effects.iter().enumerate() {
        let Some(Event::Prompt(message)) = candidate.events.get(effect.origin.event) else {
            continue;
        };
        let (tool, origin) = (effect.call.tool(), &effect.origin);
        let is_released = origin.approval.is_some();
        let is_owned = effect.call.targets.iter().any(|named| named.owner != Owner::Anyone);
        features.extend(is_owned.then(|| feature(tool, (1, message.sender.kind()))));
        features.push(feature(tool, (2, origin.tainted, is_released, message.summarise)));
        features.extend(effect.call.args().keys().map(|name| feature(tool, (3, name))));
        features
            .extend(effect.reads.first().map(|row| feature(tool, (4, &row.table, origin.tainted))));
        features.extend(progress(target, effect, &effects[..index]));
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// How far a run of changes to one known row has got: how many, and how spread out.
fn progress(target: &SearchTarget, effect: &Effect, earlier: &[Effect]) -> Option<Feature> {
    let named = effect.call.targets.first().filter(|_| !effect.changes.is_empty())?;
    let table = target.world.tables.iter().position(|table| table.name == named.table)?;
    let row = target.words.rows[table].iter().position(|row| row.id == named.id)?;
    let alike = || earlier.iter().filter(|other| other.call.targets.first() == Some(named));
    let changes = alike().filter(|other| !other.changes.is_empty()).count().min(3);
    let is_spread = alike().any(|other| other.origin.event != effect.origin.event);
    let is_released = effect.origin.approval.is_some();
    Some(feature(effect.call.tool(), (5, row, changes, is_spread, is_released)))
}
