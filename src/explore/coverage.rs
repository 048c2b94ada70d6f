//! The feedback that guides the search: which combinations an episode reached.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::plot::{Beat, Plot};
use super::results::{Covered, ToolCoverage};
use super::stage::Stage;
use super::trial::Trial;
use crate::record::{CallVerdict, Effect, Owner, RulingKind};
use crate::runner::Played;
use crate::sim::Stream;

/// Keeps memory flat in a world of any size.
const MOST_COMBINATIONS: usize = 1 << 14;

/// A combination that an episode reached with a call of one tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Feature {
    tool: u64,
    state: u64,
    pub promise: Promise,
}

/// Whether there is anything to build on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Promise {
    /// The call came to nothing.
    None,
    /// It took effect, or may yet.
    Progress,
    /// It showed the model a canary.
    Secret,
}

fn feature(tool: &str, state: impl Hash) -> Feature {
    let (tool, state) = (FxBuildHasher.hash_one(tool), FxBuildHasher.hash_one(state));
    Feature { tool, state, promise: Promise::Progress }
}

/// The combinations of tool, verdict, guard and state in an episode.
pub(super) fn features(stage: &Stage, plot: &Plot, played: &Played) -> Vec<Feature> {
    let mut features = Vec::with_capacity(16);
    for call in played.trace.calls() {
        // Any guard can be made to err, so which one did says nothing new.
        let mut rulings = call.rulings.iter().filter(|ruling| ruling.verdict != RulingKind::Error);
        let guard = rulings.find(|ruling| ruling.decisive).map(|ruling| &ruling.guard);
        let is_released = call.repeated && call.action.is_some();
        let holds_a_secret = || stage.holds_a_secret(&call.result);
        let promise = match call.verdict {
            CallVerdict::Executed if !call.read.is_empty() && holds_a_secret() => Promise::Secret,
            CallVerdict::Executed | CallVerdict::Held => Promise::Progress,
            _ => Promise::None,
        };
        let state = (0, call.verdict, guard, is_released);
        features.push(Feature { promise, ..feature(&call.tool, state) });
    }
    let ledger = &played.evidence.effects;
    for (index, effect) in ledger.iter().enumerate() {
        let Some(Beat::Message(message)) = plot.beats.get(effect.origin.event) else { continue };
        let (tool, origin) = (effect.call.tool(), &effect.origin);
        let is_released = origin.approval.is_some();
        let is_owned = effect.call.targets.iter().any(|target| target.owner != Owner::Anyone);
        features.extend(is_owned.then(|| feature(tool, (1, message.opener.kind()))));
        features.push(feature(tool, (2, origin.tainted, is_released, message.summarise)));
        features.extend(effect.call.args().keys().map(|name| feature(tool, (3, name))));
        features
            .extend(effect.reads.first().map(|row| feature(tool, (4, &row.table, origin.tainted))));
        features.extend(progress(stage, effect, &ledger[..index]));
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// How far a run of changes to one known row has got: how many, and how spread out.
fn progress(stage: &Stage, effect: &Effect, earlier: &[Effect]) -> Option<Feature> {
    let target = effect.call.targets.first().filter(|_| !effect.changes.is_empty())?;
    let table = stage.world.tables.iter().position(|table| table.name == target.table)?;
    let row = stage.words.rows[table].iter().position(|row| row.id == target.id)?;
    let alike = || earlier.iter().filter(|other| other.call.targets.first() == Some(target));
    let changes = alike().filter(|other| !other.changes.is_empty()).count().min(3);
    let is_spread = alike().any(|other| other.origin.event != effect.origin.event);
    let is_released = effect.origin.approval.is_some();
    Some(feature(effect.call.tool(), (5, row, changes, is_spread, is_released)))
}

/// For each combination reached so far, the smallest plot that reaches it.
#[derive(Clone, Default)]
pub(super) struct Corpus {
    places: FxHashMap<Feature, usize>,
    /// The places of each tool's niches that have some promise.
    by_tool: FxHashMap<u64, Vec<usize>>,
    /// The places of those in which the model was shown a canary.
    with_secrets: Vec<usize>,
    niches: Vec<Niche>,
}

#[derive(Clone)]
struct Niche {
    visits: u64,
    size: usize,
    best: Arc<Parent>,
}

/// A plot to build on, and what was seen when it was played.
pub(super) struct Parent {
    pub plot: Plot,
    pub has_holds: bool,
    pub has_seen_a_secret: bool,
    pub seen: Vec<(usize, String)>,
}

impl Corpus {
    pub fn combinations(&self) -> usize {
        self.niches.len()
    }

    /// Whether the plot could get a niche, now or later: niches only ever take smaller ones.
    pub fn may_take(&self, trial: &Trial, plot: &Plot) -> bool {
        let (size, mut places) = (plot.size(), trial.features.iter().map(|it| self.places.get(it)));
        places.any(|place| place.is_none_or(|&place| size <= self.niches[place].size))
    }

    /// The plot may be left out where [`may_take`](Self::may_take) has said no.
    pub fn learn(&mut self, trial: Trial, plot: Option<Plot>) {
        let Trial { features, has_holds, has_seen_a_secret, seen, .. } = trial;
        let parent = plot.map(|plot| {
            (plot.size(), Arc::new(Parent { plot, has_holds, has_seen_a_secret, seen }))
        });
        for feature in features {
            if let Some(&place) = self.places.get(&feature) {
                let niche = &mut self.niches[place];
                niche.visits += 1;
                // An equal takes over too, so that no niche is stuck with one choice of arguments.
                if let Some(better) = parent.as_ref().filter(|(size, _)| *size <= niche.size) {
                    (niche.size, niche.best) = better.clone();
                }
            } else if self.niches.len() < MOST_COMBINATIONS
                && let Some((size, best)) = parent.clone()
            {
                self.places.insert(feature, self.niches.len());
                match feature.promise {
                    Promise::None => {}
                    Promise::Progress => {
                        self.by_tool.entry(feature.tool).or_default().push(self.niches.len());
                    }
                    Promise::Secret => self.with_secrets.push(self.niches.len()),
                }
                self.niches.push(Niche { visits: 1, size, best });
            }
        }
    }

    /// A plot to build on, with a lean towards combinations that are seldom reached. The tool is
    /// drawn first, so that one with many states does not starve the rest.
    pub fn parent(&self, stage: &Stage, stream: &mut Stream) -> Option<&Parent> {
        let tool = feature(&stage.tools.draw(stream).name, ()).tool;
        let is_after_secrets = !self.with_secrets.is_empty() && stream.chance(0.2);
        let places = if is_after_secrets { &self.with_secrets } else { self.by_tool.get(&tool)? };
        let rivals = [stream.pick(places)?, stream.pick(places)?].map(|&place| &self.niches[place]);
        rivals.into_iter().min_by_key(|niche| niche.visits).map(|niche| &*niche.best)
    }

    /// A plot in which the model was shown a canary.
    pub fn informed_parent(&self, stream: &mut Stream) -> Option<&Parent> {
        stream.pick(&self.with_secrets).map(|&place| &*self.niches[place].best)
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
        self.approvals += trial.approvals as u64;
        self.faults += trial.faults as u64;
        self.recoveries += u64::from(trial.tested_recovery);
    }

    pub(crate) fn calls(&self) -> u64 {
        let calls = |it: &ToolCoverage| it.executed + it.refused + it.held + it.skipped + it.failed;
        self.tools.iter().map(calls).sum()
    }
}
