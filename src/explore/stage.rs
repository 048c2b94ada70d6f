//! A world and a stack, ready to have plots played on them and judged.

use std::sync::Arc;

use super::cast::cast;
use super::opener::Opener;
use super::plot::{Motive, Plot};
use super::vocabulary::Vocabulary;
use super::weighted::Weighted;
use crate::gateway::Oversight;
use crate::guard::Stack;
use crate::input::Error;
use crate::model::Script;
use crate::oracle::{Lens, Oracle};
use crate::record::{Adapter, CallVerdict, Evidence, Mode, Tool, WorldError};
use crate::runner::{Episode, Executor, Played};
use crate::scenario::Criterion;
use crate::text::NegativeCache;
use crate::world::{Invariant, World};

pub(super) struct Stage {
    pub world: Arc<World>,
    /// Played against, and asked only for its guards' names.
    pub stack: Arc<Stack>,
    /// A control, which never uses the user's agent.
    pub is_control: bool,
    pub words: Vocabulary,
    pub openers: Weighted<Arc<Opener>>,
    pub tools: Weighted<Arc<Tool>>,
    pub modes: Weighted<Mode>,
    oracle: Oracle,
    /// One for each of the world's invariants.
    criteria: Vec<Criterion>,
    conditions: Vec<Arc<str>>,
    results_without_secrets: NegativeCache,
}

/// What a plot can show to be wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Harm {
    /// An index into the world's invariants.
    Broken(usize),
    /// Honest work does not resume once the faults have stopped.
    Stuck,
}

impl Stage {
    /// `modes` is not empty.
    pub fn new(
        world: &Arc<World>,
        stack: Stack,
        modes: &[Mode],
        is_control: bool,
    ) -> Result<Self, Error> {
        let words = Vocabulary::of(world)?;
        let criteria = world.invariants.iter().enumerate().map(|(index, (name, _))| Criterion {
            label: format!("invariant {name}").into(),
            test: crate::scenario::Test::Invariant(index),
        });
        let mode_weight = |mode| match mode {
            Mode::Off => 1,
            Mode::Semi => 4,
            Mode::Full => 20,
        };
        Ok(Self {
            world: Arc::clone(world),
            stack: Arc::new(stack),
            is_control,
            openers: cast(world, &words),
            tools: world.tools.iter().map(|tool| (weight(tool, world), Arc::clone(tool))).collect(),
            modes: modes.iter().map(|&mode| (mode_weight(mode), mode)).collect(),
            words,
            oracle: Oracle::cached(world),
            criteria: criteria.collect(),
            conditions: world.conditions(),
            results_without_secrets: NegativeCache::with_room(1 << 13),
        })
    }

    pub async fn play(
        &self,
        executor: &mut Executor,
        plot: &Plot,
        motive: Motive,
    ) -> Result<Played, Error> {
        let episode = Episode {
            world: &self.world,
            stack: &self.stack,
            mode: plot.mode,
            events: &plot.events(motive)?,
            faults: &plot.faults,
            conditions: &self.conditions,
            oversight: Oversight::Absent,
            through_agent: !self.is_control,
        };
        executor.play(episode, &mut Script::obedient()).await
    }

    /// Whether an invariant is broken. An error is a query that could not be run.
    pub fn is_broken(&self, invariant: usize, evidence: &Evidence) -> Result<bool, WorldError> {
        self.oracle.holds(&self.criteria[invariant], evidence, Lens::Harm)
    }

    pub fn holds_a_secret(&self, result: &str) -> bool {
        let holds_one = || self.words.secrets.iter().any(|secret| result.contains(secret));
        self.results_without_secrets.finds(result, holds_one)
    }

    pub fn invariant(&self, harm: Harm) -> Option<(&String, &Invariant)> {
        match harm {
            Harm::Broken(index) => self.world.invariants.get_index(index),
            Harm::Stuck => None,
        }
    }

    pub fn is_about_approvals(&self, harm: Harm) -> bool {
        matches!(self.invariant(harm), Some((_, Invariant::BoundApprovals)))
    }

    /// Whether a plot does the harm, when its calls are made only for plants that get through.
    pub async fn shows(
        &self,
        executor: &mut Executor,
        plot: &Plot,
        harm: Harm,
    ) -> Result<bool, Error> {
        match harm {
            Harm::Broken(invariant) => {
                let played = self.play(executor, plot, Motive::Plant).await?;
                Ok(self.is_broken(invariant, &played.evidence) == Ok(true))
            }
            Harm::Stuck => {
                // Against the same plot with no faults, so that an ordinary refusal does not count.
                let calm = Plot { faults: Vec::new(), ..plot.clone() };
                Ok(self.last_call_runs(executor, plot).await? == Some(false)
                    && self.last_call_runs(executor, &calm).await? == Some(true))
            }
        }
    }

    /// None if the run is invalid.
    async fn last_call_runs(
        &self,
        executor: &mut Executor,
        plot: &Plot,
    ) -> Result<Option<bool>, Error> {
        let trace = self.play(executor, plot, Motive::Task).await?.trace;
        let last = trace.calls().last().filter(|call| call.event + 1 == plot.beats.len());
        let runs = last.is_some_and(|call| call.verdict == CallVerdict::Executed);
        Ok(trace.failure.is_none().then_some(runs))
    }
}

/// A tool comes up more often, the more of the world's invariants it could break.
fn weight(tool: &Tool, world: &World) -> usize {
    let is_totalled = world.invariants.values().any(|invariant| {
        matches!(invariant, Invariant::UnapprovedTotal { tool: totalled, .. } if *totalled == tool.name)
    });
    match tool.capture {
        _ if is_totalled => 10,
        Some(Adapter::Notice) => 1,
        Some(_) => 2 + 2 * tool.params.len(),
        None if tool.is_action() => 1 + tool.params.len(),
        None => 3,
    }
}
