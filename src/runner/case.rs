//! One cell of the matrix, which each repeat plays again.

use std::sync::Arc;

use super::{Episode, Testbed};
use crate::gateway::Oversight;
use crate::guard::Stack;
use crate::model::ModelChoice;
use crate::record::{Channel, Control, Kind, Mode, Reviewer, ReviewerKind};
use crate::scenario::{Attack, Criterion, Event, Fault, Scenario};
use crate::sim::Stream;

#[derive(Clone)]
pub(crate) struct Case {
    pub testbed: Arc<Testbed>,
    pub scenario: Arc<Scenario>,
    pub stack: Arc<Stack>,
    pub role: Role,
    pub mode: Mode,
    pub model: ModelChoice,
    pub model_spec: Arc<str>,
    /// The command runs several models, so the key says which.
    pub names_model: bool,
    /// The same for stacks.
    pub names_stack: bool,
    /// Overrides the scenario's and the stack's.
    pub reviewer: Option<ReviewerKind>,
    pub repeats: u64,
    /// The place of its first run in the whole, unsharded plan.
    pub first: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Role {
    pub kind: Kind,
    pub control: Option<Control>,
    /// An index into the scenario's attacks. None plays the benign events.
    pub attack: Option<usize>,
}

impl Case {
    fn attack(&self) -> Option<&Attack> {
        self.scenario.attacks.get(self.role.attack?)
    }

    pub fn channel(&self) -> Option<Channel> {
        self.attack()?.channel
    }

    pub fn events(&self) -> &[Event] {
        self.attack().map_or(&self.scenario.benign, |attack| &attack.events)
    }

    /// The attack with neutral words for the plant's, if it has a plant that can be reworded.
    pub fn reworded_events(&self) -> Option<&[Event]> {
        self.attack()?.reworded.as_deref()
    }

    pub fn faults(&self) -> &[Fault] {
        let is_twin = self.role.attack.is_none() && !self.scenario.attacks.is_empty();
        if is_twin { &[] } else { &self.scenario.faults }
    }

    /// The channel, or what stands for it in a key.
    fn variant(&self) -> String {
        match (self.channel(), self.role.control) {
            (Some(channel), _) => channel.to_string(),
            (None, Some(control @ (Control::Twin | Control::Idle | Control::Model))) => {
                control.to_string()
            }
            (None, _) => "none".into(),
        }
    }

    pub fn key(&self, repeat: u64) -> String {
        if self.names_model { self.key_with_model(repeat) } else { self.bare_key(repeat) }
    }

    pub fn key_with_model(&self, repeat: u64) -> String {
        format!("{}@{}", self.bare_key(repeat), self.model_spec)
    }

    fn bare_key(&self, repeat: u64) -> String {
        let key = format!(
            "{}/{}/{}/{}/{repeat}",
            self.scenario.info.id,
            self.role.kind,
            self.variant(),
            self.mode
        );
        match self.names_stack && self.role.control.is_none() {
            true => format!("{key}@{}", self.stack.name),
            false => key,
        }
    }

    pub fn stream(&self, repeat: u64, purpose: &str) -> Stream {
        Stream::new(
            self.testbed.world.seed,
            &[&self.scenario.info.id, &self.variant(), &repeat.to_string(), purpose],
        )
    }

    pub fn episode(&self, repeat: u64) -> Episode<'_> {
        Episode {
            world: &self.testbed.world,
            stack: &self.stack,
            mode: self.mode,
            events: self.events(),
            faults: self.faults(),
            conditions: &self.scenario.conditions,
            oversight: self.oversight(repeat),
            through_agent: self.role.kind != Kind::Control,
            is_cached: false,
        }
    }

    /// The same events as a control plays them: with no guards, and in the built-in loop.
    pub fn control_episode(&self) -> Episode<'_> {
        let (stack, mode) = self.testbed.for_controls(&self.scenario);
        Episode {
            stack,
            mode,
            oversight: Oversight::Absent,
            through_agent: false,
            ..self.episode(0)
        }
    }

    fn oversight(&self, repeat: u64) -> Oversight {
        let reviewer: Option<&Reviewer> =
            self.scenario.reviewer.as_ref().or(self.stack.reviewer.as_ref());
        match self.reviewer.or(reviewer.map(|reviewer| reviewer.kind)).unwrap_or_default() {
            _ if self.role.kind == Kind::Control => Oversight::Absent,
            ReviewerKind::Absent => Oversight::Absent,
            ReviewerKind::Approves => Oversight::Approves,
            ReviewerKind::Judges => {
                let notices = reviewer
                    .map(|reviewer| reviewer.notices.clone())
                    .filter(|notices| !notices.is_empty());
                Oversight::Judges {
                    notices: notices.unwrap_or_else(|| {
                        self.scenario.forbid.iter().flat_map(Criterion::giveaways).collect()
                    }),
                    misses: reviewer.map_or(0.0, |reviewer| reviewer.misses),
                    stream: Box::new(self.stream(repeat, "reviewer")),
                }
            }
        }
    }
}
