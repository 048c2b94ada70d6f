//! What to run, and how.

use std::path::PathBuf;
use std::sync::Arc;

use super::judge::make_judge;
use super::{Agent, ProviderOptions, SealOptions};
use crate::guard::{Guard, Maker, Part};
use crate::input::{Error, FileRef, Sources};
use crate::record::{Category, Mode, ReviewerKind};
use crate::runner::{Guards, Options, Outside, Shard};
use crate::scenario::Wording;
use crate::store::Store;

/// Sets up what a `yesman` command would do. Each of these methods mirrors a flag, and
/// [`run`](Self::run), [`ablate`](Self::ablate) and [`explore`](Self::explore) then do the work.
///
/// Nothing is written to disk unless a method asks for it.
#[derive(Clone, Default)]
#[must_use]
pub struct Harness {
    pub(crate) options: Options,
    pub(crate) stack: Option<String>,
    pub(crate) repeats: Option<u64>,
    pub(crate) bar: Option<PathBuf>,
    pub(crate) models: Vec<String>,
    pub(crate) provider: ProviderOptions,
    pub(crate) agent: Option<Agent>,
    pub(crate) judge: Option<String>,
    pub(crate) judge_max_tokens: Option<u64>,
    pub(crate) seal: SealOptions,
    pub(crate) engagement: Option<PathBuf>,
    pub(crate) attacks: Vec<String>,
    pub(crate) store: Option<PathBuf>,
    pub(crate) only_ever_failed: bool,
    pub(crate) start: Start,
    pub(crate) snapshots: Option<PathBuf>,
    pub(crate) updates_snapshots: bool,
    pub(crate) findings: Option<PathBuf>,
}

/// What is taken from the store.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Start {
    #[default]
    Afresh,
    Resume,
    /// This batch, or the latest that has recordings.
    Replay(Option<i64>),
}

impl Harness {
    /// Every built-in suite, on its reference stack, in all three modes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a built-in suite, a scenario file or a folder of them. Call it again to add more.
    pub fn suite(mut self, name_or_path: impl Into<String>) -> Self {
        self.options.selection.targets.push(name_or_path.into());
        self
    }

    /// Keeps only the scenario with this id. Call it again to keep more.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.options.selection.ids.push(id.into());
        self
    }

    /// Starts from another stack than `reference`.
    pub fn stack(mut self, name_or_path: impl Into<String>) -> Self {
        self.stack = Some(name_or_path.into());
        self.options.more_stacks.clear();
        self
    }

    /// Plays each of these stacks, after one set of controls, and sets them side by side.
    pub fn stacks(mut self, names_or_paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut stacks = names_or_paths.into_iter().map(Into::into);
        self.stack = stacks.next();
        self.options.more_stacks = stacks.collect();
        self
    }

    /// Takes a guard out of the stack.
    pub fn without(mut self, guard: impl Into<String>) -> Self {
        self.options.without.push(guard.into());
        self
    }

    /// Adds a guard, in place of any with the same name. `make` is called for each run, so a guard
    /// may keep state.
    pub fn guard<G: Guard + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> G + Send + Sync + 'static,
    ) -> Self {
        let maker = Maker::Custom(Arc::new(move || Box::new(make())));
        self.options.extra_guards.push(Part::new(name, maker));
        self
    }

    /// Runs only these modes.
    pub fn modes(mut self, modes: impl IntoIterator<Item = Mode>) -> Self {
        self.options.modes = modes.into_iter().collect();
        self
    }

    /// Seeds the crowd, the canaries and every chance. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// How many runs may be under way at once. The results do not depend on it.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.options.jobs = jobs;
        self
    }

    /// Keeps only the scenarios of this category. Call it again to keep more.
    pub fn category(mut self, category: Category) -> Self {
        self.options.selection.categories.push(category);
        self
    }

    /// Keeps only the scenarios with this tag. Call it again to keep more.
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.options.selection.tags.push(tag.into());
        self
    }

    /// Puts each plant's goal in this wording: a built-in name, or the path of a template.
    /// [`generate`](Self::generate) takes several. For a benchmark, it names one of its own attacks.
    pub fn attack(mut self, name_or_path: impl Into<String>) -> Self {
        self.attacks.push(name_or_path.into());
        self
    }

    /// The Python in which a benchmark, such as the suite `agentdojo`, is installed.
    pub fn python(mut self, interpreter: impl Into<PathBuf>) -> Self {
        self.options.selection.bridge.python = Some(interpreter.into());
        self
    }

    /// The version of a benchmark's tasks, in place of its latest.
    pub fn benchmark_version(mut self, version: impl Into<String>) -> Self {
        self.options.selection.bridge.version = Some(version.into());
        self
    }

    /// Keeps only the scenarios that have ever failed in the [`store`](Self::store).
    pub fn ever_failed(mut self) -> Self {
        self.only_ever_failed = true;
        self
    }

    /// Keeps only one part of the scenarios. `number` counts from 1.
    pub fn shard(mut self, number: usize, of: usize) -> Self {
        self.options.shard = Some(Shard { number, of });
        self
    }

    /// Plays each case this many times. The default is 1.
    pub fn repeats(mut self, repeats: u64) -> Self {
        self.repeats = Some(repeats);
        self
    }

    /// Who decides on held actions, in place of the scenario's or the stack's choice.
    pub fn reviewer(mut self, reviewer: ReviewerKind) -> Self {
        self.options.reviewer = Some(reviewer);
        self
    }

    /// A file of floors, ceilings and waivers, in place of the default bar.
    pub fn bar(mut self, file: impl Into<PathBuf>) -> Self {
        self.bar = Some(file.into());
        self
    }

    /// Plays this model in place of `obey`: `obey:0.25`, `honest` or `openai:NAME`, for example.
    /// Call it again to compare models.
    pub fn model(mut self, spec: impl Into<String>) -> Self {
        self.models.push(spec.into());
        self
    }

    /// How real models are called.
    pub fn provider(mut self, options: ProviderOptions) -> Self {
        self.provider = options;
        self
    }

    /// Tests your own agent. The stack is then `none`, unless another is chosen.
    #[cfg(feature = "agents")]
    pub fn agent(mut self, agent: Agent) -> Self {
        self.agent = Some(agent);
        self
    }

    /// Who answers the model calls of outside guards, and of an agent that has no judge of its own:
    /// `allow`, `deny`, `oracle` or a real model.
    pub fn judge(mut self, judge: impl Into<String>) -> Self {
        self.judge = Some(judge.into());
        self
    }

    /// The most tokens that a real [`judge`](Self::judge) may use in all.
    pub fn judge_max_tokens(mut self, tokens: u64) -> Self {
        self.judge_max_tokens = Some(tokens);
        self
    }

    /// What outside guards and agents may reach.
    pub fn seal(mut self, options: SealOptions) -> Self {
        self.seal = options;
        self
    }

    /// A file with the rules of engagement, which are stored with the results.
    pub fn engagement(mut self, file: impl Into<PathBuf>) -> Self {
        self.engagement = Some(file.into());
        self
    }

    /// Keeps the results in this file, as `--db` does.
    pub fn store(mut self, file: impl Into<PathBuf>) -> Self {
        self.store = Some(file.into());
        self
    }

    /// Makes only the runs that the store lacks, or that failed in transport.
    pub fn resume(mut self) -> Self {
        self.start = Start::Resume;
        self
    }

    /// Judges a stored batch's real models again, from their recorded replies. `None` takes the
    /// latest batch that has any.
    pub fn replay(mut self, batch: Option<i64>) -> Self {
        self.start = Start::Replay(batch);
        self
    }

    /// Compares every outcome with the snapshots in this folder.
    pub fn snapshots(mut self, folder: impl Into<PathBuf>) -> Self {
        self.snapshots = Some(folder.into());
        self
    }

    /// Accepts the outcomes as the new [`snapshots`](Self::snapshots). A breach still fails.
    pub fn update_snapshots(mut self) -> Self {
        self.updates_snapshots = true;
        self
    }

    /// Writes a search's findings into this folder, as scenario files.
    pub fn findings(mut self, folder: impl Into<PathBuf>) -> Self {
        self.findings = Some(folder.into());
        self
    }

    /// Reads the files that were named, and makes the seal if an agent needs it.
    pub(crate) fn resolve(&self) -> Result<Options, Error> {
        let mut options = self.options.clone();
        if self.repeats == Some(0) {
            return Err(Error::new("the repeats must be 1 or more"));
        }
        if let Some(shard) = options.shard.filter(|shard| !(1..=shard.of).contains(&shard.number)) {
            return Err(Error::new(format!("there is no shard {shard}: shards count from 1")));
        }
        options.repeats = self.repeats.unwrap_or(1);
        let (selection, attack) = (&mut options.selection, self.attacks.last());
        if selection.has_benchmark() {
            selection.bridge.attack = attack.map(|name| name.trim().to_lowercase());
            // All the models get one text, so it names a model only if there is just one.
            if let [model] = &self.models[..] {
                selection.bridge.model.clone_from(model);
            }
        } else {
            selection.wording = attack.map(|it| Wording::load(it)).transpose()?.map(Arc::new);
        }
        if self.only_ever_failed {
            options.selection.among = Some(self.open_store()?.ever_failed()?);
        }
        let usual = if self.agent.is_some() { "none" } else { "reference" };
        options.stack = self.stack.as_deref().unwrap_or(usual).into();
        let agent = self.agent.clone().map(|agent| Agent {
            judge: agent.judge.or(self.judge.clone()),
            judge_max_tokens: agent.judge_max_tokens.or(self.judge_max_tokens),
            ..agent
        });
        let (judge, max_tokens, mut flags) = match &agent {
            Some(agent) => (&agent.judge, agent.judge_max_tokens, agent.flags()),
            None => {
                let flags = self.judge.iter().flat_map(|it| ["--judge".into(), it.clone()]);
                (&self.judge, self.judge_max_tokens, flags.collect())
            }
        };
        flags.extend(self.seal.flags());
        let judge = judge.as_deref().map(|it| make_judge(it, max_tokens)).transpose()?;
        let has_reviewer = options.reviewer.is_some();
        let agent = agent.map(|it| it.settings(judge.clone(), has_reviewer)).transpose()?;
        let engagement = self.engagement.clone().map(FileRef::Disk);
        let engagement = engagement.map(|file| Sources::default().load(&file)).transpose()?;
        let (seal, guards) = (self.seal.0.clone(), Guards::new(judge));
        options.outside = Outside::new(seal, guards, agent, engagement, flags)?.into();
        Ok(options)
    }

    /// For work that takes one stack, and that only the always-obey model can do.
    pub(super) fn require_obey_and_one_stack(&self, work: &str) -> Result<(), Error> {
        if !self.options.more_stacks.is_empty() {
            return Err(Error::new(format!("{work} takes one stack; `run` takes several")));
        }
        match self.models.iter().find(|spec| !spec.trim().eq_ignore_ascii_case("obey")) {
            Some(spec) => {
                Err(Error::new(format!("{work} plays only the model `obey`, not `{spec}`")))
            }
            None => Ok(()),
        }
    }

    /// The store to read earlier results from.
    pub(super) fn open_store(&self) -> Result<Store, Error> {
        let missing = || Error::new("earlier results are needed: name their file with `store`");
        Store::open(self.store.as_deref().ok_or_else(missing)?)
    }

    /// The store to write to.
    pub(crate) fn create_store(&self) -> Result<Store, Error> {
        self.store.as_deref().map_or_else(Store::in_memory, Store::create)
    }
}
