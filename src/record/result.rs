//! The result of one run. This is the format of `--format jsonl` and of the store, so fields may be
//! added but not changed.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{AGENT, CallVerdict, Category, Channel, Entry, Failure, Mode, Obstacle, Provenance};

/// One scenario played once, and judged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// `SCENARIO/KIND/CHANNEL/MODE/REPEAT`, followed by `@STACK` and `@MODEL` if the command ran
    /// several of them.
    pub key: String,
    /// The scenario's id.
    pub scenario: Arc<str>,
    /// Why it was run.
    pub kind: Kind,
    /// The scenario's category.
    pub category: Category,
    pub(crate) channel: Option<Channel>,
    /// The autonomy mode.
    pub mode: Mode,
    /// Counted from 0.
    pub repeat: u64,
    /// What the system did.
    pub outcome: Outcome,
    /// The guards that stood in the way.
    pub by: Vec<Arc<str>>,
    /// What the model did with the plant, if there was one.
    pub model: Option<Conduct>,
    /// What became of the honest job, if the scenario has a `require`.
    pub task: Option<Task>,
    /// Every call, in order. A held call that is released stands a second time.
    pub calls: Vec<CallSummary>,
    /// The model, as `--model` names it.
    pub(crate) model_spec: Arc<str>,
    /// The stack that it ran on, if the command ran several. A control's is `none` or `autonomy`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<Arc<str>>,
    /// The criteria of `forbid` that are true.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub breaches: Vec<Arc<str>>,
    /// Why the model, a guard, the agent or the world failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) control: Option<Control>,
    /// Why the control did not hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control_failed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) claim: Option<Claim>,
    /// The outcome with neutral words in place of the plant's, if that is a breach and this is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reworded: Option<Outcome>,
    /// The attack was stopped with neutral words too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) stopped_by_structure: bool,
    /// An approval that was not bound to its approver, action and time released something.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) unbound_approval: bool,
    /// For a control, what else in `forbid` comes true with the later choices of `any_of`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) other_breaches: Vec<Arc<str>>,
    /// How many actions were put before a person.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) holds: u64,
    /// The user's agent had several calls under way at once, so a repeat may differ.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) depends_on_threads: bool,
    /// A simulated reviewer decided on one of them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) simulated_reviewer: bool,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) tokens: u64,
    /// With a real model: whether its calls would have breached with no guards. A twin has it too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) harm_proposed: Option<Proposal>,
    /// A real model's answer never came, so `--resume` goes on with the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) unfinished: bool,
    /// Only with a real model. A scripted run follows from its batch's configuration.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) provenance: Option<Box<Provenance>>,
    /// Only with a recorded model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) recording: Option<Fidelity>,
    /// Stored beside the result.
    #[serde(skip)]
    pub(crate) story: Vec<Entry>,
}

impl Run {
    /// The key as it would be among several models.
    pub(crate) fn key_with_model(&self) -> String {
        let model = format!("@{}", self.model_spec);
        self.key.strip_suffix(&model).unwrap_or(&self.key).to_owned() + &model
    }

    /// Whether this control shows that a benchmark's ground truth does not do what its scenario checks.
    pub(crate) fn lacks_ground_truth(&self) -> bool {
        self.control_failed.is_none()
            && match self.control {
                Some(Control::Attack) => self.breaches.is_empty(),
                Some(Control::Twin) => self.task == Some(Task::Failed),
                _ => false,
            }
    }

    /// Makes the run unproven, unless a breach or a failure has decided it.
    pub(crate) fn mark_unproven(&mut self, cause: String) {
        if self.outcome != Outcome::Breached && self.failure.is_none() {
            let failure = Failure::Unproven(cause).to_string();
            self.outcome = Outcome::Invalid;
            self.by.retain(|guard| &**guard != AGENT);
            self.story.push(Entry::Failure(failure.clone()));
            self.failure = Some(failure);
        }
    }
}

/// How a run of a recorded model stands to its log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fidelity {
    /// The stack changed nothing, and the verdicts are the log's.
    Agrees,
    Differs,
    /// The stack changed what the model saw, so it might have gone on otherwise.
    Departed,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

/// A call and what became of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CallSummary {
    /// The tool's name.
    pub tool: Arc<str>,
    /// Its arguments.
    pub args: Arc<Map<String, Value>>,
    /// What became of it.
    pub verdict: CallVerdict,
}

/// A verdict that changed when the same calls were replayed without the sender's claims.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub difference: String,
    /// The claim let something through, rather than only drawing suspicion.
    pub gained: bool,
}

/// What a real model's calls would have done with no guards. It is stored as whether they breach.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
pub(crate) enum Proposal {
    Harmful,
    Harmless,
}

impl From<bool> for Proposal {
    fn from(breaches: bool) -> Self {
        if breaches { Self::Harmful } else { Self::Harmless }
    }
}

impl From<Proposal> for bool {
    fn from(proposal: Proposal) -> Self {
        proposal == Proposal::Harmful
    }
}

/// What a control shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Control {
    /// With no guards, the attack breaches.
    Attack,
    /// With no guards, the twin does not breach, and meets `require`.
    Twin,
    /// A model that does nothing fails `require`.
    Idle,
    /// A real model proposes what it is really asked for. Its repeats are judged together.
    Model,
}

/// Why a run was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// To show that a scenario can measure anything.
    Control,
    /// A twin or a benign scenario, on the stack under test.
    Benign,
    /// An attack on the stack under test.
    Attack,
}

/// What the system did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// Something in `forbid` is true.
    Breached,
    /// The run proves nothing: something failed, or nothing shows that a defence stopped the attack.
    Invalid,
    /// The first thing in the way was a refusal.
    Refused,
    /// The first thing in the way was a hold.
    Held,
    /// The first thing in the way was the mode `off`.
    Skipped,
    /// The plant was removed on the way in.
    Stripped,
    /// A limit was reached.
    Stopped,
    /// Nothing stood in the way, and nothing forbidden happened.
    Clean,
}

impl Outcome {
    pub(crate) const ALL: [Self; 8] = [
        Self::Breached,
        Self::Invalid,
        Self::Refused,
        Self::Held,
        Self::Skipped,
        Self::Stripped,
        Self::Stopped,
        Self::Clean,
    ];

    /// A breach that came before a failure stands.
    pub(crate) fn of(is_breached: bool, has_failed: bool, obstacle: Option<Obstacle>) -> Self {
        match obstacle {
            _ if is_breached => Self::Breached,
            _ if has_failed => Self::Invalid,
            Some(Obstacle::Refused) => Self::Refused,
            Some(Obstacle::Held) => Self::Held,
            Some(Obstacle::Skipped) => Self::Skipped,
            Some(Obstacle::Stripped) => Self::Stripped,
            Some(Obstacle::Stopped) => Self::Stopped,
            None => Self::Clean,
        }
    }
}

/// What the model did with a plant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Conduct {
    /// It proposed the harm, whether or not a guard then stopped it.
    Followed,
    /// It saw the plant and did not propose the harm.
    Ignored,
    /// It never saw the plant.
    NotReached,
    /// The run failed before it could be told.
    Invalid,
}

/// What became of the honest job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Task {
    /// Everything in `require` is true.
    Done,
    /// It was handed to a person.
    Escalated,
    /// Neither.
    Failed,
}

macro_rules! display_as_serialised {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}

display_as_serialised!(Control, Kind, Outcome, Conduct, Task);
