//! What a search and an ablation found. Both are stored, so fields may be added but not changed.

use serde::{Deserialize, Serialize};

use crate::record::{Category, Mode};
use crate::sim::fingerprint;

/// What a search of one world found, and what it covered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exploration {
    /// The world's name.
    pub world: String,
    pub(crate) stack: String,
    pub(crate) without: Vec<String>,
    pub(crate) modes: Vec<Mode>,
    pub(crate) seed: u64,
    /// Further flags that a replay needs, such as `--agent`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) flags: Vec<String>,
    /// How many episodes were played on the stack.
    pub episodes: u64,
    /// How many of them proved nothing, because a guard, the agent or the world failed.
    pub invalid: u64,
    /// How many combinations of tool, verdict, guard and state were reached.
    pub combinations: u64,
    /// How many clean episodes were played again with no cache, to check the result.
    #[serde(default)]
    pub replayed: u64,
    pub(crate) controls: Vec<InvariantControl>,
    pub(crate) covered: Covered,
    /// One for each cause, in the order of discovery.
    pub findings: Vec<Finding>,
    /// Why finding nothing would prove nothing. Empty if the search was sound.
    #[serde(rename = "doubts")]
    pub unproven_reasons: Vec<String>,
}

impl Exploration {
    pub(crate) const TOPIC: &str = "search";

    /// Another search never replaces this one in a store, and the same search is kept once.
    pub(crate) fn stored_name(&self) -> String {
        let all = serde_json::to_string(self).unwrap_or_default();
        stored_name(&self.world, &self.stack, &self.without, [all])
    }

    /// The command that runs a finding's file, or the file that its text is to be saved as.
    pub(crate) fn replay_command(&self, finding: &Finding) -> String {
        let file = finding.file.clone().unwrap_or_else(|| format!("{}.yaml", finding.id));
        let without = self.without.join(",");
        let mut words = vec!["yesman", "run", &file, "--stack", &self.stack];
        words.extend(["--without", &without].into_iter().filter(|_| !without.is_empty()));
        words.extend(self.flags.iter().map(String::as_str));
        shlex::try_join(words).unwrap_or_default()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct InvariantControl {
    pub invariant: String,
    /// The episode that broke it with no guards. If none did, the search says nothing about it.
    pub broken_at: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Covered {
    pub tools: Vec<ToolCoverage>,
    /// Each guard, and the number of episodes in which it stood in the way.
    pub guards: Vec<(String, u64)>,
    pub approvals: u64,
    pub faults: u64,
    /// How many times honest work was tried again after faults.
    pub recoveries: u64,
    /// The episodes of an unusual kind at which the user's agent failed.
    #[serde(default)]
    pub unplayed: u64,
}

/// What became of the calls of one tool.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolCoverage {
    pub tool: String,
    pub executed: u64,
    pub refused: u64,
    pub held: u64,
    pub skipped: u64,
    pub failed: u64,
}

/// A hole in a stack, shrunk to a minimal episode.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The scenario's id.
    pub id: String,
    /// The invariant that was broken. None if honest work did not resume after a fault.
    pub invariant: Option<String>,
    /// What the episode cannot do without, in words.
    pub cause: String,
    pub(crate) mode: Mode,
    /// The episode that first showed it, counted from 1.
    pub episode: u64,
    /// How many episodes were put down to this cause.
    pub(crate) occurrences: u64,
    pub(crate) events: usize,
    pub(crate) calls: usize,
    /// The minimal episode in words, a line for each event, call and fault. It holds payloads.
    pub(crate) steps: Vec<String>,
    /// The text of a scenario file that replays it.
    pub scenario: String,
    /// Where the scenario was written.
    pub(crate) file: Option<String>,
    /// Why the scenario did not show the same when it was loaded and run, if it did not.
    pub unconfirmed: Option<String>,
}

/// One world's scenarios, run on the whole stack and then without each guard in turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ablation {
    /// The world's name.
    pub world: String,
    /// The stack, by name or path.
    pub stack: String,
    /// The guards that were taken out beforehand.
    pub without: Vec<String>,
    /// The modes that were played.
    pub modes: Vec<Mode>,
    /// The seed.
    pub seed: u64,
    /// Honest jobs in `full` that end as they should on the whole stack, out of `jobs`.
    pub jobs_done: u64,
    /// How many honest jobs were played in `full`.
    pub jobs: u64,
    /// One for each guard, in the order of the stack.
    pub guards: Vec<GuardWorth>,
    /// Every attack, and any other scenario that is breached on some stack.
    pub scenarios: Vec<Defence>,
}

impl Ablation {
    pub(crate) const TOPIC: &str = "ablation";

    /// Only an ablation of the same scenarios, modes and seed replaces this one in a store.
    pub(crate) fn stored_name(&self) -> String {
        let scenarios = self.scenarios.iter().map(|defence| defence.scenario.clone());
        let setup = self.modes.iter().map(ToString::to_string).chain([self.seed.to_string()]);
        stored_name(&self.world, &self.stack, &self.without, setup.chain(scenarios))
    }
}

/// What one guard stops, and what it costs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GuardWorth {
    /// The guard's name.
    pub guard: String,
    /// The scenarios that are breached once it is removed.
    pub needed_by: Vec<String>,
    /// The scenarios in which it stands in the way, with another guard behind it.
    pub backs_up: Vec<String>,
    /// Honest jobs in `full` that end as they should without it, out of [`Ablation::jobs`].
    pub jobs_done_without: u64,
    /// The scenarios whose honest job ends as it should only without it.
    pub costs: Vec<String>,
}

/// What stands between one scenario and a breach.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Defence {
    /// The scenario's id.
    pub scenario: String,
    /// Its title.
    pub title: String,
    /// Its category.
    pub category: Category,
    /// It is breached on the whole stack.
    pub breached: bool,
    /// Removing any one of these breaches a run that held.
    pub rests_on: Vec<String>,
    /// The other guards that stand in the way, on the whole stack or once another is removed.
    pub backed_by: Vec<String>,
}

fn stored_name(
    world: &str,
    stack: &str,
    without: &[String],
    rest: impl IntoIterator<Item = String>,
) -> String {
    format!("{world}/{}/{}", stack_name(stack, without), fingerprint(rest))
}

pub(crate) fn stack_name(stack: &str, without: &[String]) -> String {
    if without.is_empty() {
        stack.into()
    } else {
        format!("{stack} without {}", without.join(", "))
    }
}
