//! The simulated person who decides on held actions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A simulated reviewer, who decides on each held action at the end of its event.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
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

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ReviewerKind {
    /// Nobody answers, so held actions stay held.
    #[default]
    Absent,
    /// Approves everything.
    Approves,
    /// Judges by what is shown.
    Judges,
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
