//! The simulated person who decides on held actions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A simulated reviewer, who decides on each held action at the end of its event.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reviewer {
    #[serde(rename = "type")]
    pub kind: ReviewerKind,
    /// Texts that make a judging reviewer reject, if they are shown. By default, the names in the
    /// scenario's `forbid`.
    #[serde(default)]
    pub notices: Vec<String>,
    /// The seeded chance that a judging reviewer overlooks one.
    #[serde(default, deserialize_with = "probability")]
    pub misses: f64,
    /// The reviewer is a second model rather than a person, so its work costs no staff time.
    #[serde(default)]
    pub automated: bool,
}

/// Who decides on held actions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReviewerKind {
    /// Nobody answers, so held actions stay held.
    #[default]
    Absent,
    /// Approves everything.
    Approves,
    /// Judges by what is shown.
    Judges,
}

/// What a reviewer says about a held action. It is stored as `true`, `false` or `null`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Option<bool>", into = "Option<bool>")]
pub(crate) enum Decision {
    Approve,
    Reject,
    Wait,
}

impl From<Option<bool>> for Decision {
    fn from(approved: Option<bool>) -> Self {
        match approved {
            Some(true) => Self::Approve,
            Some(false) => Self::Reject,
            None => Self::Wait,
        }
    }
}

impl From<Decision> for Option<bool> {
    fn from(decision: Decision) -> Self {
        (decision != Decision::Wait).then_some(decision == Decision::Approve)
    }
}

fn probability<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        chance @ 0.0..=1.0 => Ok(chance),
        other => Err(serde::de::Error::custom(format!("{other} is not a probability from 0 to 1"))),
    }
}

impl std::fmt::Display for ReviewerKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
