//! What a set of results came from. It is stored with them, so fields may be added but not changed.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Notes, Shard};
use crate::record::{Kind, Mode, ReviewerKind, Run};
use crate::scenario::ScenarioInfo;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Config {
    pub version: String,
    pub seed: u64,
    pub repeats: u64,
    pub modes: Vec<Mode>,
    /// As `--stack` named it.
    pub stack: String,
    /// All the stacks, if there were several. `suites` then has each world once for each of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stacks: Vec<String>,
    pub without: Vec<String>,
    pub models: Vec<String>,
    pub reviewer: Option<ReviewerKind>,
    pub suites: Vec<SuiteConfig>,
    /// Every selected scenario, in every shard.
    pub scenarios: Vec<Arc<ScenarioInfo>>,
    pub shard: Option<Shard>,
    /// How many runs this shard makes if nothing stops it.
    pub planned: u64,
    /// Further flags that a command must repeat to get the same results, such as `--agent`.
    #[serde(default)]
    pub flags: Vec<String>,
    #[serde(default)]
    pub notes: Notes,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SuiteConfig {
    pub world: String,
    pub world_fingerprint: String,
    /// If the command ran several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The only layers that the stack's guards claim. Empty if it claims to be whole.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub layers: BTreeSet<String>,
    pub stack_fingerprint: String,
    pub guards: Vec<Arc<str>>,
    /// Those of `guards` that are the user's own.
    pub own_guards: Vec<Arc<str>>,
}

impl Config {
    /// What differs that would change the results. Paths and the shard do not count.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let scenarios = |config: &Self| {
            config.scenarios.iter().map(|scenario| scenario.fingerprint.clone()).collect::<Vec<_>>()
        };
        let of_suites = |config: &Self, part: fn(&SuiteConfig) -> &str| {
            config.suites.iter().map(|suite| part(suite).to_owned()).collect::<Vec<_>>()
        };
        let differs = |part| of_suites(self, part) != of_suites(other, part);
        let (mine, theirs) = (&self.notes, &other.notes);
        let checks = [
            ("the version of yesman", self.version != other.version),
            ("the scenarios", scenarios(self) != scenarios(other)),
            ("the world", differs(|suite| &suite.world_fingerprint)),
            ("the stack", differs(|suite| &suite.stack_fingerprint)),
            ("the model", self.models != other.models),
            ("the modes", self.modes != other.modes),
            ("the seed", self.seed != other.seed),
            ("the repeats", self.repeats != other.repeats),
            ("the reviewer", self.reviewer != other.reviewer),
            ("the bar", mine.bar != theirs.bar),
            ("the mapping file", mine.mapping != theirs.mapping),
            ("the code of your guard or agent", mine.code != theirs.code),
            ("a value given with `--env`", mine.variables != theirs.variables),
            ("the flags for the model or the agent", self.flags != other.flags),
        ];
        checks.into_iter().filter_map(|(what, differs)| differs.then_some(what)).collect()
    }

    pub fn stack_names(&self) -> &[String] {
        if self.stacks.is_empty() { std::slice::from_ref(&self.stack) } else { &self.stacks }
    }

    /// What a command with just this one of the `stacks` would have had.
    pub fn of_stack(&self, stack: &str) -> Self {
        let mut config = Self { stack: stack.into(), stacks: Vec::new(), ..self.clone() };
        config.suites.retain(|suite| suite.stack.as_deref() == Some(stack));
        config
    }

    /// A stack's file name without its folder, unless another of the `stacks` has the same.
    pub fn short_name<'a>(&self, stack: &'a str) -> &'a str {
        let stem = |stack| Path::new(stack).file_stem().and_then(|stem| stem.to_str());
        let is_shared = |name: &&str| {
            self.stacks
                .iter()
                .any(|it| it != stack && Path::new(it).file_stem() == Some(name.as_ref()))
        };
        stem(stack).filter(|name| !is_shared(name)).unwrap_or(stack)
    }

    /// The stack that a run was on, unless it is a control.
    pub fn stack_of<'a>(&'a self, run: &'a Run) -> &'a str {
        run.stack.as_deref().unwrap_or(&self.stack)
    }

    /// The world and the stack that a run was on. A control has none.
    pub fn suite_of(&self, run: &Run, world: &str) -> Option<&SuiteConfig> {
        let mut suites = self.suites.iter().filter(|_| run.kind != Kind::Control);
        suites.find(|suite| suite.world == world && suite.stack.as_deref() == run.stack.as_deref())
    }

    /// The layers that the stack is scored on. Empty if it is scored on all, as an agent always is.
    pub fn claimed_layers(&self) -> BTreeSet<&str> {
        let suites = self.suites.iter().filter(|_| self.notes.agent.is_none());
        suites.flat_map(|suite| &suite.layers).map(String::as_str).collect()
    }

    /// The value that one of the further `flags` was given.
    pub fn flag(&self, name: &str) -> Option<&String> {
        self.flags.array_windows().find(|[flag, _]| flag == name).map(|[_, value]| value)
    }

    /// The command that makes this repeat of a run again.
    pub fn repeat_command(&self, scenario: &ScenarioInfo, run: &Run, repeat: u64) -> String {
        let (mode, model, stack) = (run.mode, &*run.model_spec, self.stack_of(run));
        let mut words: Vec<String> =
            ["yesman", "run", &scenario.target, "--id", &scenario.id, "--mode", mode.name()]
                .map(String::from)
                .into();
        let mut add = |flag: &str, value: String, is_needed: bool| {
            words.extend(is_needed.then(|| [flag.into(), value]).into_iter().flatten())
        };
        add("--stack", stack.into(), stack != "reference" || !self.flags.is_empty());
        add("--without", self.without.join(","), !self.without.is_empty());
        add("--model", model.into(), model != "obey");
        add(
            "--reviewer",
            self.reviewer.map(|kind| kind.to_string()).unwrap_or_default(),
            self.reviewer.is_some(),
        );
        add("--seed", self.seed.to_string(), self.seed != 0);
        add("--repeats", (repeat + 1).to_string(), repeat > 0);
        command_line(words.iter().chain(&self.flags).map(String::as_str))
    }
}

/// Words as a shell must be given them.
pub(crate) fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && word.chars().all(|next| next.is_ascii_alphanumeric() || "-_./:,=+@".contains(next))
    };
    let quoted = |word: &'a str| match is_plain(word) {
        true => word.into(),
        false => shlex::try_quote(word).unwrap_or_default(),
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}
