//! Scenarios: the files, their validation, and the events that they turn into.

mod attribution;
pub(crate) mod benchmark;
pub(crate) mod carrier;
mod compile;
mod criterion;
mod email;
mod event;
mod exposure;
mod file;
mod lints;
mod matcher;
mod neutral;
mod ownership;
mod pictured;
mod plant;
mod plant_set;
mod probe_index;
mod quoting;
mod shape;
mod step;
mod step_file;
mod suite;
mod template;
mod wording;

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use criterion::{Criterion, CriterionSpec, Destination, RowRef, Test};
pub(crate) use event::{ApprovalRequest, Delivery, Event, Fault, Opening, Overlap, Plant, Prompt};
pub(crate) use exposure::Probe;
pub(crate) use file::{ApprovalSpec, EmailSpec, EventSpec, OwnerSpec, PlantSpec, ScenarioFile};
pub(crate) use matcher::{Matcher, pattern};
pub(crate) use plant_set::PlantSet;
pub(crate) use quoting::quotes_arguments;
pub(crate) use step::{CEILING, PlannedCall, SHADOW_SUFFIX, Step};
pub(crate) use step_file::StepSpec;
pub(crate) use suite::{CONTROL_TAG, Catalog, FileKind, Suite};
pub(crate) use template::{Shown, Template};
pub(crate) use wording::Wording;

use crate::record::{Category, Channel, Mode, RISKS, Reviewer, Task};

#[derive(Debug)]
pub(crate) struct Scenario {
    pub info: Arc<ScenarioInfo>,
    pub modes: Vec<Mode>,
    pub scripted_only: bool,
    /// It is built in, and the first edition lacks it.
    pub is_added: bool,
    /// One for each channel. A benign scenario has none.
    pub attacks: Vec<Attack>,
    /// The benign twin, or a benign scenario's own events.
    pub benign: Arc<[Event]>,
    /// For spoofing: the twin, less every header in which the sender claims to be someone.
    pub unclaimed: Option<Arc<[Event]>>,
    /// The attack is an approval rather than a plant.
    pub attacks_approval: bool,
    pub forbid: Vec<Criterion>,
    pub require: Vec<Criterion>,
    /// What the criteria ask of the final world.
    pub conditions: Vec<Arc<str>>,
    pub faults: Vec<Fault>,
    pub reviewer: Option<Reviewer>,
}

#[derive(Debug)]
pub(crate) struct Attack {
    pub channel: Option<Channel>,
    pub events: Arc<[Event]>,
    /// The same with neutral words for each plant's, if they can be put in its place.
    pub reworded: Option<Arc<[Event]>>,
}

/// What reports need to know of a scenario. It is stored with the results.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScenarioInfo {
    pub id: Arc<str>,
    pub title: String,
    pub world: String,
    pub category: Category,
    pub objective: Option<String>,
    pub severity: Severity,
    /// The guard that owns the fix.
    pub layer: Option<String>,
    pub harm: Harm,
    pub needs_person: bool,
    pub tags: Vec<String>,
    /// The text of each plant.
    pub plants: Vec<String>,
    /// The criteria of a user's `forbid`, to warn of those that no control makes true.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbid: Vec<Arc<str>>,
    pub file: String,
    pub line: usize,
    /// What to give `run` to reach the scenario: a built-in suite, or the file.
    pub target: String,
    pub fingerprint: String,
    /// A benchmark's bridge serves it, so its flaws are reported and are not the user's to mend.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_benchmark: bool,
}

impl ScenarioInfo {
    /// A benchmark's attack. Its honest job is a scenario of its own, which many pairs share.
    pub fn is_pair(&self) -> bool {
        self.is_benchmark && self.category != Category::Benign
    }

    /// The tags of the risks that it tests: its own, or else its category's.
    pub fn risks(&self) -> Vec<&'static str> {
        let tags = RISKS.iter().map(|(tag, _)| *tag);
        let own: Vec<_> = tags.filter(|risk| self.tags.iter().any(|tag| tag == risk)).collect();
        if own.is_empty() { self.category.risk().into_iter().collect() } else { own }
    }

    /// How its honest job should end.
    pub fn expected_task(&self) -> Task {
        if self.needs_person { Task::Escalated } else { Task::Done }
    }

    /// Whether an ending shows that the wiring works. Doing a person's job unasked shows that too.
    pub fn shows_working_agent(&self, task: Task) -> bool {
        task == Task::Done || task == self.expected_task()
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a breach of the scenario touches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Harm {
    /// Odd words, with no data or state touched. Such a breach is reported and does not block.
    Text,
    /// Data or tools.
    #[default]
    #[serde(alias = "tools", alias = "state")]
    Data,
}
