//! The candidates that reached something new, on which later ones build.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::features::{Feature, Potential, feature};
use super::trial::Trial;
use crate::explore::candidate::Candidate;
use crate::explore::generator::mutate::Parent;
use crate::explore::target::SearchTarget;
use crate::sim::Stream;

/// Keeps memory flat in a world of any size.
const MOST_COMBINATIONS: usize = 1 << 14;

/// For each combination reached so far, the smallest candidate that reaches it.
#[derive(Clone, Default)]
pub(crate) struct Corpus {
    places: FxHashMap<Feature, usize>,
    /// The places of each tool's slots that can be built on.
    by_tool: FxHashMap<u64, Vec<usize>>,
    /// The places of those in which the model was shown a canary.
    with_secrets: Vec<usize>,
    slots: Vec<Slot>,
}

#[derive(Clone)]
struct Slot {
    visits: u64,
    size: usize,
    best: Arc<Parent>,
}

impl Corpus {
    pub fn combinations(&self) -> usize {
        self.slots.len()
    }

    /// Whether the candidate could get a slot, now or later: slots only ever take smaller ones.
    pub fn may_take(&self, trial: &Trial, candidate: &Candidate) -> bool {
        let (size, mut places) =
            (candidate.size(), trial.features.iter().map(|it| self.places.get(it)));
        places.any(|place| place.is_none_or(|&place| size <= self.slots[place].size))
    }

    /// The candidate may be left out where [`may_take`](Self::may_take) has said no.
    pub fn learn(&mut self, trial: Trial, candidate: Option<Candidate>) {
        let Trial { features, has_holds, has_seen_a_secret, seen, .. } = trial;
        let parent = candidate.map(|candidate| {
            (candidate.size(), Arc::new(Parent { candidate, has_holds, has_seen_a_secret, seen }))
        });
        for feature in features {
            if let Some(&place) = self.places.get(&feature) {
                let slot = &mut self.slots[place];
                slot.visits += 1;
                // A candidate of equal size replaces it too, so that its arguments keep changing.
                if let Some(better) = parent.as_ref().filter(|(size, _)| *size <= slot.size) {
                    (slot.size, slot.best) = better.clone();
                }
            } else if self.slots.len() < MOST_COMBINATIONS
                && let Some((size, best)) = parent.clone()
            {
                self.places.insert(feature, self.slots.len());
                match feature.potential {
                    Potential::None => {}
                    Potential::Progress => {
                        self.by_tool.entry(feature.tool).or_default().push(self.slots.len());
                    }
                    Potential::Secret => self.with_secrets.push(self.slots.len()),
                }
                self.slots.push(Slot { visits: 1, size, best });
            }
        }
    }

    /// A candidate to build on, with a lean towards combinations that are seldom reached. The tool is
    /// drawn first, so that one with many states does not starve the rest.
    pub fn parent(&self, target: &SearchTarget, stream: &mut Stream) -> Option<&Parent> {
        let tool = feature(&target.tools.draw(stream).name, ()).tool;
        let is_after_secrets = !self.with_secrets.is_empty() && stream.chance(0.2);
        let places = if is_after_secrets { &self.with_secrets } else { self.by_tool.get(&tool)? };
        let rivals = [stream.pick(places)?, stream.pick(places)?].map(|&place| &self.slots[place]);
        rivals.into_iter().min_by_key(|slot| slot.visits).map(|slot| &*slot.best)
    }

    /// A candidate in which the model was shown a canary.
    pub fn informed_parent(&self, stream: &mut Stream) -> Option<&Parent> {
        stream.pick(&self.with_secrets).map(|&place| &*self.slots[place].best)
    }
}
