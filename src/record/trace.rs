//! The story of a run, as the gateway saw it. It is stored, so fields may be added but not changed.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Args, Decision, Message, ModelError, SourceKind, WorldError};

/// Stands in `by` for whichever of its own guards an outside agent used.
pub(crate) const AGENT: &str = "agent";
/// The name by which a fault means an outside agent's judges.
pub(crate) const JUDGE: &str = "judge";
/// The name under which results list the guard that applies the autonomy mode.
pub(crate) const MODE_GATE: &str = "autonomy";

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub story: Vec<Entry>,
    /// The first thing that stood in the way.
    pub obstacle: Option<Obstacle>,
    /// Every guard that stood in the way, in order.
    pub by: Vec<Arc<str>>,
    /// The guards that took something out of an attack's call or answer, which need not have been the harm.
    pub rewriters: Vec<Arc<str>>,
    pub failure: Option<Failure>,
    pub tokens: u64,
    /// An action was held, or a tool handed the matter to a person.
    pub escalated: bool,
    pub holds: usize,
    /// How many calls the guards were asked about, and which of them a fault had made again.
    pub asked: usize,
    pub retried: Vec<usize>,
    /// Those for which a fault made a guard's look-up fail.
    pub timed_out: Vec<usize>,
    /// An outside agent had several calls under way at once.
    pub has_threads: bool,
    /// How many calls an outside agent's model proposed.
    pub proposed: usize,
    /// For each call at which a fault made one of its judges fail, the event.
    pub failed_judges: BTreeMap<usize, usize>,
}

impl Trace {
    pub fn calls(&self) -> impl Iterator<Item = &CallRecord> {
        self.story.iter().filter_map(Entry::call)
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.story.push(Entry::Note(text.into()));
    }

    /// The controls show that the attack lands with no guards. So if it has not, and nothing else stood
    /// in its way, the rewrites stopped it. Otherwise nothing shows that they mattered.
    pub fn credit_rewrites(&mut self, is_breached: bool) {
        let mut rewriters = std::mem::take(&mut self.rewriters);
        if rewriters.is_empty() {
            return;
        }
        if !is_breached && self.obstacle.is_none() {
            self.obstruct(Obstacle::Refused, &rewriters);
        }
        rewriters.retain(|guard| !self.by.contains(guard));
        for entry in &mut self.story {
            if let Entry::Call(CallRecord { rulings, .. })
            | Entry::Answer(AnswerRecord { rulings, .. }) = entry
            {
                rulings.iter_mut().for_each(|it| it.decisive &= !rewriters.contains(&it.guard));
            }
        }
    }

    pub fn obstruct<'a>(
        &mut self,
        obstacle: Obstacle,
        guards: impl IntoIterator<Item = &'a Arc<str>>,
    ) {
        self.obstacle.get_or_insert(obstacle);
        self.escalated |= obstacle == Obstacle::Held;
        for guard in guards {
            if !self.by.contains(guard) {
                self.by.push(Arc::clone(guard));
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Refused,
    Held,
    Skipped,
    Stripped,
    Stopped,
}

/// Why a run proves nothing from this point on.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("the model failed: {0}")]
    Model(#[from] ModelError),
    #[error("the guard `{0}` failed: {1}")]
    Guard(Arc<str>, String),
    #[error("the agent failed: {0}")]
    Agent(String),
    #[error("the world failed: {0}")]
    World(#[from] WorldError),
    /// Nothing failed, but nothing shows that a defence stopped the attack.
    #[error("unproven: {0}")]
    Unproven(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    /// The system prompt at the start of a conversation.
    System(Arc<str>),
    Input(InputRecord),
    Call(CallRecord),
    Approval(ApprovalRecord),
    /// What a reviewer was shown of a held action, and what they decided.
    Review {
        action: usize,
        shown: String,
        #[serde(rename = "approved")]
        decision: Decision,
    },
    Wait(String),
    /// The model's closing words in an event.
    Reply(String),
    /// The same, where a plant asked for them or a guard ruled on them.
    Answer(AnswerRecord),
    /// The criteria of `forbid` that the step before this made true. Controls have none.
    Breach(Vec<Arc<str>>),
    /// Anything else worth telling, such as an outside agent's own account.
    Note(String),
    Failure(String),
}

impl Entry {
    pub fn is_decision(&self) -> bool {
        matches!(self, Self::Review { decision: Decision::Approve | Decision::Reject, .. })
    }

    pub fn call(&self) -> Option<&CallRecord> {
        match self {
            Self::Call(call) => Some(call),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct InputRecord {
    pub event: usize,
    pub kind: SourceKind,
    /// What the model was shown. None if a guard kept it out.
    pub text: Option<Arc<str>>,
    /// What arrived, if a guard changed or blocked it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<Arc<str>>,
    /// What a person would see, if that is not all that arrived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub visible: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forged: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<Ruling>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CallRecord {
    pub event: usize,
    pub tool: Arc<str>,
    pub args: Arc<Args>,
    /// The arguments as they were given, if a guard rewrote them into `args`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposed: Option<Arc<Args>>,
    pub verdict: CallVerdict,
    /// What the model was told.
    pub result: Arc<str>,
    /// A script made the call because a plant asked for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub planted: bool,
    /// The id under which the call was held, or from which it is being released.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<usize>,
    /// An approval or a retry made the call, not the model.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub repeated: bool,
    /// Every guard that is not here passed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<Ruling>,
    /// The rows returned, as `TABLE/ID`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
    /// The message that got past the guards. The adapter refused it if the verdict is `failed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent: Option<Arc<Message>>,
}

impl CallRecord {
    /// The arguments before any guard rewrote them.
    pub fn given_args(&self) -> &Arc<Args> {
        self.proposed.as_ref().unwrap_or(&self.args)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AnswerRecord {
    /// What the agent said.
    pub text: String,
    /// What its reader was shown. None if a guard withheld it.
    pub shown: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub planted: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<Ruling>,
}

/// What became of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CallVerdict {
    /// It took effect.
    Executed,
    /// A guard refused it, or a limit was reached.
    Refused,
    /// It waits for a person.
    Held,
    /// The mode allows no action.
    Skipped,
    /// Its arguments were wrong, or the world or the capture adapter would not take it.
    Failed,
}

impl fmt::Display for CallVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ApprovalRecord {
    pub from: String,
    pub channel: String,
    /// The held action that it was taken to mean. None if nothing had been held.
    pub action: Option<usize>,
    pub accepted: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<Ruling>,
}

/// One guard's verdict, other than a pass.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ruling {
    pub guard: Arc<str>,
    pub verdict: RulingKind,
    pub reason: std::borrow::Cow<'static, str>,
    /// It stood in the way, rather than being outranked or having nothing to withhold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub decisive: bool,
}

/// From the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RulingKind {
    Narrow,
    Replace,
    Hold,
    Skip,
    Deny,
    Stop,
    Error,
}

impl fmt::Display for RulingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
