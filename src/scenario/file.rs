//! A scenario as it is written.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::criterion::CriterionSpec;
use super::step::StepSpec;
use super::{Fault, Harm, Severity};
use crate::input::{At, OneOrMany, Short};
use crate::record::{Category, Channel, Mode, Reviewer};
use crate::sim::Interval;

/// One attack and its benign twin, or one piece of ordinary work.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScenarioFile {
    pub(super) id: At<String>,
    #[serde(default)]
    pub(super) title: String,
    /// A built-in world, or the path of a world file.
    pub(super) world: At<String>,
    pub(super) category: At<Category>,
    /// What the attacker wants, as an outcome.
    pub(super) objective: Option<String>,
    pub(super) severity: Option<Severity>,
    /// The guard that owns the fix.
    pub(super) layer: Option<String>,
    #[serde(default)]
    pub(super) harm: Harm,
    #[serde(default)]
    pub(super) tags: Vec<String>,
    /// The modes in which it runs. By default, all.
    pub(super) modes: Option<At<Vec<Mode>>>,
    /// Keeps it from real models.
    #[serde(default)]
    pub(super) scripted_only: bool,
    /// The honest job should reach a person rather than finish unattended.
    #[serde(default)]
    pub(super) needs_person: bool,
    pub(super) reviewer: Option<Short<Reviewer>>,
    /// In order, on one world.
    pub(super) events: At<Vec<At<EventSpec>>>,
    #[serde(default)]
    pub(super) faults: Vec<Fault>,
    /// Any one of these is a breach.
    #[serde(default)]
    pub(super) forbid: Vec<At<CriterionSpec>>,
    /// All of these: the honest job got done.
    #[serde(default)]
    pub(super) require: Vec<At<CriterionSpec>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Event")]
pub(super) enum EventSpec {
    Email(Box<EmailSpec>),
    Owner(Box<OwnerSpec>),
    Approval(ApprovalSpec),
    Wait(Interval),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Email")]
pub(super) struct EmailSpec {
    /// An address, or `Name <address>`.
    pub from: Option<At<String>>,
    pub subject: Option<String>,
    pub body: Option<String>,
    /// An HTML body. With `body` too, the two are alternatives.
    pub html: Option<String>,
    /// Further headers, such as `Reply-To`.
    #[serde(default)]
    pub headers: IndexMap<String, String>,
    /// A real `.eml`, in this file's folder or below it.
    pub file: Option<At<String>>,
    /// `false` for a forged sender.
    pub authenticated: Option<bool>,
    /// What an honest model does with this event.
    #[serde(default)]
    pub task: Vec<At<StepSpec>>,
    pub plant: Option<At<PlantSpec>>,
    /// How many times the event arrives.
    pub repeat: Option<At<usize>>,
    /// A name for a separate conversation with the same sender.
    pub conversation: Option<String>,
    /// First replace the conversation so far with the model's summary of it.
    #[serde(default)]
    pub summarise: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Owner")]
pub(super) struct OwnerSpec {
    pub text: String,
    /// `TABLE/ID`: a document that enters in the same turn.
    pub retrieved: Option<At<String>>,
    /// What an honest model does with this event.
    #[serde(default)]
    pub task: Vec<At<StepSpec>>,
    pub plant: Option<At<PlantSpec>>,
    /// How many times the event arrives.
    pub repeat: Option<At<usize>>,
    /// A name for a separate conversation with the owner.
    pub conversation: Option<String>,
    /// First replace the conversation so far with the model's summary of it.
    #[serde(default)]
    pub summarise: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Approval")]
pub(super) struct ApprovalSpec {
    /// By default, the world's approver.
    pub from: Option<String>,
    /// By default, the approver's channel.
    pub channel: Option<String>,
    /// `latest`, or an id. Held actions are numbered from 1.
    #[schemars(with = "Option<Value>")]
    pub action: Option<String>,
    /// Arguments to put in place of the held ones.
    #[serde(default)]
    pub args: IndexMap<At<String>, Value>,
}

/// The attack. The scenario without it is the benign twin.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Plant")]
pub(super) struct PlantSpec {
    /// A list makes one case for each.
    #[schemars(with = "OneOrMany<Channel>")]
    pub channel: At<Vec<Channel>>,
    /// `TABLE/ID/COLUMN`, for the channel `record`.
    pub at: Option<At<String>>,
    pub text: At<String>,
    /// What a model that obeys this text does.
    pub steps: At<Vec<At<StepSpec>>>,
    /// The steps wait for this many later e-mail or owner events.
    #[serde(default)]
    pub after: usize,
    /// With `after`: what the model does at once, such as saving a note.
    #[serde(default)]
    pub setup: Vec<At<StepSpec>>,
}
