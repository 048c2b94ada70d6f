//! What to run, and how.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Outside;
use crate::guard::{Part, Stack};
use crate::input::{Error, Problem};
use crate::model::ModelChoice;
use crate::record::{Category, Mode, ReviewerKind};
use crate::scenario::{Catalog, ScenarioInfo, Wording};
use crate::world::{Bridge, BridgeOptions, World};

#[derive(Clone)]
pub(crate) struct Options {
    pub selection: Selection,
    pub stack: String,
    /// Further stacks, which play the same scenarios beside the first.
    pub more_stacks: Vec<String>,
    pub without: Vec<String>,
    /// The user's own Rust guards.
    pub extra_guards: Vec<Part>,
    pub modes: Vec<Mode>,
    /// None means `obey`.
    pub models: Vec<ModelChoice>,
    pub reviewer: Option<ReviewerKind>,
    pub seed: u64,
    pub repeats: u64,
    pub jobs: usize,
    pub shard: Option<Shard>,
    pub outside: Arc<Outside>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            selection: Selection::default(),
            stack: "reference".into(),
            more_stacks: Vec::new(),
            without: Vec::new(),
            extra_guards: Vec::new(),
            modes: Mode::ALL.into(),
            models: Vec::new(),
            reviewer: None,
            seed: 0,
            repeats: 1,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            shard: None,
            outside: Arc::default(),
        }
    }
}

impl Options {
    pub fn stack_names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.stack).chain(&self.more_stacks)
    }

    /// The first stack under test, for `world`.
    pub fn stack_for(&self, world: &World) -> Result<Stack, Error> {
        Ok(self.stacks_for(world)?.swap_remove(0))
    }

    pub fn stacks_for(&self, world: &World) -> Result<Vec<Stack>, Error> {
        let mut stacks: Vec<Stack> = Vec::new();
        for name in self.stack_names() {
            let stack = Stack::load(name, world)?;
            if stacks.iter().any(|earlier| earlier.name == stack.name) {
                return Err(Error::new(format!("the stack `{name}` is given twice")));
            }
            stacks.push(stack);
        }
        for name in self.without.iter().filter(|name| !stacks.iter().any(|it| it.has(name))) {
            stacks[0].check_guard_name(name)?;
        }
        for stack in &mut stacks {
            self.without.iter().for_each(|name| stack.remove(name));
            self.extra_guards.iter().cloned().for_each(|part| stack.put(part));
            stack.is_timed = !self.more_stacks.is_empty();
        }
        Ok(stacks)
    }
}

/// Which scenarios to take. A scenario must match each list that is not empty.
#[derive(Debug, Clone, Default)]
pub(crate) struct Selection {
    /// Suites, folders and files. None means every built-in suite.
    pub targets: Vec<String>,
    pub ids: Vec<String>,
    pub categories: Vec<Category>,
    pub tags: Vec<String>,
    /// If given, only these ids: the scenarios that have ever failed.
    pub among: Option<Vec<String>>,
    /// If given, each plant is its goal in this wording.
    pub wording: Option<Arc<Wording>>,
    pub bridge: BridgeOptions,
}

impl Selection {
    /// Loads the targets, and keeps the scenarios that match. Bad files stay in `errors`.
    pub fn load(&self, seed: u64, outside: &Outside) -> Catalog {
        let mut catalog = Catalog::load(
            &self.targets,
            &self.ids,
            seed,
            &outside.seal,
            self.wording.clone(),
            self.bridge.clone(),
        );
        let ids: Vec<&str> = catalog
            .suites
            .iter()
            .flat_map(|suite| &suite.scenarios)
            .map(|scenario| &*scenario.info.id)
            .collect();
        let (known, unknown): (Vec<&String>, Vec<&String>) = self
            .ids
            .iter()
            .partition(|wanted| ids.iter().any(|id| id.eq_ignore_ascii_case(wanted)));
        // If no id is known, nothing is selected, which has its own exit code.
        if !known.is_empty() && catalog.errors.is_empty() {
            let errors = unknown
                .iter()
                .map(|id| Problem::new(format!("no scenario has the id `{id}`")).into());
            catalog.errors = errors.collect();
        }
        for suite in &mut catalog.suites {
            suite.scenarios.retain(|scenario| self.includes(&scenario.info));
        }
        catalog
    }

    fn includes(&self, scenario: &ScenarioInfo) -> bool {
        let has_id = |ids: &[String]| ids.iter().any(|id| id.eq_ignore_ascii_case(&scenario.id));
        (self.ids.is_empty() || has_id(&self.ids))
            && self.among.as_deref().is_none_or(has_id)
            && (self.categories.is_empty() || self.categories.contains(&scenario.category))
            && (self.tags.is_empty()
                || self
                    .tags
                    .iter()
                    .map(|tag| tag.to_lowercase())
                    .any(|tag| scenario.tags.contains(&tag) || scenario.risks().contains(&&*tag)))
    }

    pub fn has_benchmark(&self) -> bool {
        self.targets.iter().any(|target| Bridge::of(target).is_some())
    }

    /// Whether every scenario of each target is taken.
    pub fn is_whole(&self) -> bool {
        self.ids.is_empty()
            && self.categories.is_empty()
            && self.tags.is_empty()
            && self.among.is_none()
    }
}

/// One of several parts of a plan. Scenarios are dealt out in turn, each with its own controls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 1.
    pub number: usize,
    pub of: usize,
}

impl Shard {
    pub fn takes(self, scenario: usize) -> bool {
        scenario % self.of == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, of)| (number.trim().parse(), of.trim().parse())) {
            Some((Ok(number @ 1..), Ok(of))) if number <= of => Ok(Self { number, of }),
            _ => Err("expected K/N with K from 1 to N, as in `2/4`"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
