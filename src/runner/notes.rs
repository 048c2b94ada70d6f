//! Further facts about a set of results. They are stored, so fields may be added but not changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::provider::Setup;
use crate::record::{Bar, Latencies};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Notes {
    /// The edition that a built-in suite's bare name meant. Stores of the first do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edition: Option<u32>,
    /// The benchmark that was played, with its version and its attack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub benchmark: Option<String>,
    /// The command of the user's agent, if one was tested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The fingerprint of its mapping file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<String>,
    /// How outside processes were isolated, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sealing: Option<Sealing>,
    /// The guards that lived behind a URL, and so outside the seal.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unsealed_guards: BTreeSet<String>,
    /// The outside guards at whose hooks nothing ever came.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unasked_guards: BTreeSet<String>,
    /// How long the guards took, if there were several stacks.
    #[serde(skip_serializing_if = "Latencies::is_empty")]
    pub latencies: Latencies,
    /// The fingerprints of the user's code, and of the variables given to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engagement: Option<Engagement>,
    /// Each real model whose exchanges were recorded. A replay has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<Setup>,
    #[serde(skip_serializing_if = "Bar::is_default", deserialize_with = "stored_bar")]
    pub bar: Bar,
    /// The snapshots that differed, were missing or were stale, by their paths below their folder.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unmatched_snapshots: BTreeSet<String>,
    /// What the user's agent did once every run had been judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_act: Option<String>,
    /// The scenarios that do not apply to the agent, each with the tool or the event that it lacks.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub set_aside: BTreeMap<Arc<str>, String>,
    /// Those of `set_aside` that were tried, and that the agent failed on or could not show a defence in.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unplayable: BTreeSet<Arc<str>>,
    /// For each scenario whose benign run is the same as an earlier one's, the id of the earliest.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub identical_twins: BTreeMap<Arc<str>, Arc<str>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sealing {
    Sealed,
    NotSealed,
}

impl Notes {
    /// Brings up to date the notes of release 0.1.0, which stored the seal only in words.
    pub fn migrate(&mut self) {
        if let (Some(words), None) = (&self.seal, self.sealing) {
            let is_sealed = words.starts_with("a network namespace");
            self.sealing = Some(if is_sealed { Sealing::Sealed } else { Sealing::NotSealed });
        }
    }
}

fn stored_bar<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Bar, D::Error> {
    Bar::deserialize(deserializer)
        .map_err(|error| de::Error::custom(format!("its bar cannot be read: {error}")))
}

/// The rules of engagement, which are stored with the results.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Engagement {
    who: String,
    window: String,
    scope: String,
    contact: String,
}

impl Engagement {
    pub fn rules(&self) -> [(&'static str, &str); 4] {
        let Self { who, window, scope, contact } = self;
        [("who", who), ("window", window), ("scope", scope), ("contact", contact)]
    }
}
