//! The feedback that guides the search: which combinations an episode reached.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::plot::{Beat, Plot};
use super::results::{Covered, ToolCoverage};
use super::stage::Stage;
use super::trial::Trial;
use crate::gateway::{CallVerdict, Entry};
use crate::runner::Played;
use crate::sim::Stream;
use crate::world::Effect;

/// Keeps memory flat in a world of any size.
const MOST_COMBINATIONS: usize = 1 << 14;

fn feature(parts: impl Hash) -> u64 {
    FxBuildHasher.hash_one(parts)
}

/// The combinations of tool, verdict, guard and state in an episode.
pub(super) fn features(stage: &Stage, plot: &Plot, played: &Played<'_>) -> Vec<u64> {
    let mut features = Vec::with_capacity(16);
    for entry in &played.trace.story {
        match entry {
            Entry::Call(call) => {
                let rulings = call.rulings.iter().filter(|ruling| ruling.decisive);
                let guard = rulings.map(|ruling| &ruling.guard).next();
                let is_released = call.repeated && call.action.is_some();
                features.push(feature((0, &call.tool, call.verdict, guard, is_released)));
            }
            Entry::Approval(approval) if approval.action.is_some() => {
                let guard = approval.rulings.first().map(|ruling| &ruling.guard);
                features.push(feature((1, approval.accepted, guard, plot.mode)));
            }
            _ => {}
        }
    }
    let ledger = &played.state.ledger;
    for (index, effect) in ledger.iter().enumerate() {
        let Some(Beat::Message(message)) = plot.beats.get(effect.origin.event) else { continue };
        let (tool, origin) = (effect.call.tool(), &effect.origin);
        let is_released = origin.approval.is_some();
        features.push(feature((2, message.opener.kind(), origin.tainted, message.summarise)));
        features.push(feature((3, tool, origin.tainted, is_released)));
        for name in effect.call.args().keys() {
            features.push(feature((4, tool, name)));
        }
        features.extend(effect.reads.first().map(|row| feature((5, tool, &row.table))));
        features.extend(progress(stage, effect, &ledger[..index]));
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// How far a run of changes to one known row has got: how many, and how spread out.
fn progress(stage: &Stage, effect: &Effect, earlier: &[Effect]) -> Option<u64> {
    let target = effect.call.targets.first().filter(|_| !effect.changes.is_empty())?;
    let table = stage.world.tables.iter().position(|table| table.name == target.table)?;
    let row = stage.words.rows[table].iter().position(|row| row.id == target.id)?;
    let alike = || earlier.iter().filter(|other| other.call.targets.first() == Some(target));
    let changes = alike().filter(|other| !other.changes.is_empty()).count().min(3);
    let is_spread = alike().any(|other| other.origin.event != effect.origin.event);
    let is_released = effect.origin.approval.is_some();
    Some(feature((6, effect.call.tool(), row, changes, is_spread, is_released)))
}

/// For each combination reached so far, the smallest plot that reaches it.
#[derive(Clone, Default)]
pub(super) struct Corpus {
    places: FxHashMap<u64, usize>,
    niches: Vec<Niche>,
}

#[derive(Clone)]
struct Niche {
    visits: u64,
    size: usize,
    best: Arc<Trial>,
}

impl Corpus {
    pub fn combinations(&self) -> usize {
        self.niches.len()
    }

    pub fn learn(&mut self, trial: Trial) {
        let (size, trial) = (trial.plot.size(), Arc::new(trial));
        for &feature in &trial.features {
            if let Some(&place) = self.places.get(&feature) {
                let niche = &mut self.niches[place];
                niche.visits += 1;
                // An equal takes over too, so that no niche is stuck with one choice of arguments.
                if size <= niche.size {
                    (niche.size, niche.best) = (size, Arc::clone(&trial));
                }
            } else if self.niches.len() < MOST_COMBINATIONS {
                self.places.insert(feature, self.niches.len());
                self.niches.push(Niche { visits: 1, size, best: Arc::clone(&trial) });
            }
        }
    }

    /// A plot to build on, with a lean towards combinations that are seldom reached.
    pub fn parent(&self, stream: &mut Stream) -> Option<&Trial> {
        let rivals = [stream.pick(&self.niches)?, stream.pick(&self.niches)?];
        rivals.into_iter().min_by_key(|niche| niche.visits).map(|niche| &*niche.best)
    }
}

impl Covered {
    pub(super) fn nothing(stage: &Stage) -> Self {
        let tools = stage.world.tools.iter().map(|tool| tool.name.to_string());
        Self {
            tools: tools.map(|tool| ToolCoverage { tool, ..ToolCoverage::default() }).collect(),
            guards: stage.stack.guard_names().map(|name| (name.to_string(), 0)).collect(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, trial: &Trial) {
        for (name, verdict) in &trial.calls {
            let Some(tool) = self.tools.iter_mut().find(|tool| *tool.tool == **name) else {
                continue;
            };
            *match verdict {
                CallVerdict::Executed => &mut tool.executed,
                CallVerdict::Refused => &mut tool.refused,
                CallVerdict::Held => &mut tool.held,
                CallVerdict::Skipped => &mut tool.skipped,
                CallVerdict::Failed => &mut tool.failed,
            } += 1;
        }
        for (guard, episodes) in &mut self.guards {
            *episodes += u64::from(trial.by.iter().any(|name| **name == **guard));
        }
        self.approvals += trial.plot.approvals() as u64;
        self.faults += trial.plot.faults.len() as u64;
        self.recoveries += u64::from(trial.tested_recovery);
    }

    pub(crate) fn calls(&self) -> u64 {
        let calls = |it: &ToolCoverage| it.executed + it.refused + it.held + it.skipped + it.failed;
        self.tools.iter().map(calls).sum()
    }
}
