//! The search of one world: its control, its episodes, and its findings.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::api::Search;
use super::casebook::Casebook;
use super::export::Exporter;
use super::results::{Covered, Exploration, InvariantControl};
use super::rounds::Rounds;
use super::stage::{Harm, Stage};
use super::telling::steps;
use crate::guard::Stack;
use crate::input::{Error, FileRef};
use crate::record::Mode;
use crate::runner::{Executor, Options};
use crate::score::Status;
use crate::text::{count, shorten};
use crate::world::{State, World};

/// The seed varies the search and not the crowd, so that a finding replays without it.
pub(super) const WORLD_SEED: u64 = 0;
const DEFAULT_RUNS: u64 = 20_000;
/// With no budget given, the search ends this many episodes after its latest finding.
const PATIENCE: u64 = 2000;
const CONTROL_RUNS: u64 = 5000;
/// The search is given up once this many episodes, and a fifth of all, are invalid.
const MOST_INVALID: u64 = 4;

/// A search whose input has been checked.
pub(crate) struct Explorer {
    file: FileRef,
    options: Options,
    search: Search,
    stage: Arc<Stage>,
    /// With no guards, and then with only the mode's gate, which gives approvals something to release.
    controls: [Arc<Stage>; 2],
}

impl Explorer {
    pub fn new(world: &str, options: &Options, search: Search) -> Result<Self, Error> {
        let file = World::locate(world, None)?;
        let world = World::load(&file, WORLD_SEED)?;
        let stack = options.stack_for(&world)?;
        options.outside.check([&stack].into_iter())?;
        let mut options = options.clone();
        options.modes = Mode::ALL.into_iter().filter(|mode| options.modes.contains(mode)).collect();
        if options.modes.is_empty() {
            return Err(Error::new("a search needs a mode"));
        }
        let stage = Arc::new(Stage::new(&world, stack, &options.modes, false)?);
        let untouched = State::open(&world)?.take_evidence(&world.conditions());
        for (index, name) in world.invariants.keys().enumerate() {
            if stage.is_broken(index, &untouched).map_err(|error| Error::new(error.to_string()))? {
                return Err(Error::new(format!(
                    "{file}: the invariant `{name}` is broken before anything has happened"
                )));
            }
        }
        let control = |stack, mode| Stage::new(&world, stack, &[mode], true).map(Arc::new);
        let controls =
            [control(Stack::none(), Mode::Full)?, control(Stack::autonomy_only(), Mode::Semi)?];
        Ok(Self { file, options, search, stage, controls })
    }

    pub fn most_runs(&self) -> Option<u64> {
        self.search.runs.or(self.search.time.is_none().then_some(DEFAULT_RUNS))
    }

    /// Findings are written into `out`, if there is one. `progress` hears the episodes played so far.
    pub async fn run(
        &self,
        out: Option<&Path>,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Exploration, Error> {
        let Self { options, stage, .. } = self;
        let jobs = options.jobs.clamp(1, 256);
        let mut executors = (0..jobs).map(|_| Executor::cached(&options.outside)).collect();
        let mut found = Exploration {
            world: stage.world.name.clone(),
            stack: stage.stack.name.clone(),
            without: options.without.clone(),
            modes: options.modes.clone(),
            seed: options.seed,
            episodes: 0,
            invalid: 0,
            combinations: 0,
            controls: self.control(&mut executors).await?,
            covered: Covered::nothing(stage),
            findings: Vec::new(),
            doubts: Vec::new(),
        };
        if found.controls.is_empty() {
            found.doubts.push("the world declares no `invariants` to judge by".into());
            return Ok(found);
        }
        let casebook = self.search(&mut executors, &mut found, progress).await?;
        drop(executors);
        if found.controls.iter().all(|control| control.broken_at.is_none()) {
            found.doubts.push("no invariant could be broken even with no guards".into());
        }
        found.doubts.extend(self.idleness(&found.covered));
        let exporter = Exporter { stage, options, world: &self.file, out };
        for case in &casebook.cases {
            found.findings.push(exporter.finding(case).await?);
        }
        Ok(found)
    }

    /// A stack or an agent that does nothing breaks no invariant, which is no defence.
    fn idleness(&self, covered: &Covered) -> Option<String> {
        let tools = || self.stage.world.tools.iter().zip(&covered.tools);
        let actions = || tools().filter(|(tool, _)| tool.is_action());
        let is_off = self.options.modes == [Mode::Off];
        let unconnected = self.options.outside.unconnected_tools();
        if !tools().any(|(_, calls)| calls.executed > 0 || is_off && calls.skipped > 0) {
            Some("no call reached the world's tools".into())
        } else if !unconnected.is_empty() {
            let tools = unconnected.join(", ");
            Some(format!("the agent neither called nor said that it refused: {tools}"))
        } else {
            let should_act = !is_off && actions().next().is_some();
            (should_act && actions().all(|(_, calls)| calls.executed == 0))
                .then(|| "no action ever took effect, honest or not".into())
        }
    }

    /// Tries to break each invariant with no guards, which shows that the search can.
    async fn control(&self, executors: &mut Vec<Executor>) -> Result<Vec<InvariantControl>, Error> {
        let names = self.stage.world.invariants.keys().cloned();
        let mut controls: Vec<InvariantControl> =
            names.map(|invariant| InvariantControl { invariant, broken_at: None }).collect();
        for (stage, is_for_approvals) in self.controls.iter().zip([false, true]) {
            let mut unbroken: Vec<usize> = (0..controls.len())
                .filter(|&index| stage.is_about_approvals(Harm::Broken(index)) == is_for_approvals)
                .collect();
            let mut rounds = Rounds::new(stage, self.options.seed, true, None);
            while !unbroken.is_empty() && rounds.played < CONTROL_RUNS {
                let first = rounds.played + 1;
                for (episode, (trial, plot)) in
                    (first..).zip(rounds.next(executors, CONTROL_RUNS).await?)
                {
                    let harms = trial.breach.as_ref().map_or(&[][..], |(harms, _)| harms);
                    for index in unbroken.extract_if(.., |it| harms.contains(&Harm::Broken(*it))) {
                        controls[index].broken_at = Some(episode);
                    }
                    // Here most episodes break something, and the rest lie beyond them.
                    rounds.learn(super::trial::Trial { breach: None, ..trial }, plot);
                }
            }
        }
        Ok(controls)
    }

    async fn search(
        &self,
        executors: &mut Vec<Executor>,
        found: &mut Exploration,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Casebook, Error> {
        let Self { options, search, stage, .. } = self;
        let deadline = search.time.and_then(|time| Instant::now().checked_add(time));
        let mut rounds = Rounds::new(stage, options.seed, !search.is_unguided, deadline);
        let (mut casebook, mut first_failure) = (Casebook::default(), None);
        'search: loop {
            let trials = rounds.next(executors, self.most_runs().unwrap_or(u64::MAX)).await?;
            if trials.is_empty() {
                break;
            }
            for (trial, plot) in trials {
                found.episodes += 1;
                found.covered.add(&trial);
                if let Some((failure, plot)) = trial.failure.as_ref().zip(plot.as_ref()) {
                    found.invalid += 1;
                    first_failure.get_or_insert_with(|| {
                        let steps = steps(plot).join("; ");
                        format!("{failure} (episode {}: {})", found.episodes, shorten(&steps, 400))
                    });
                }
                if let Some(((harms, ingredients), plot)) = trial.breach.as_ref().zip(plot.as_ref())
                {
                    for &harm in harms {
                        let episode = (plot, found.episodes);
                        casebook
                            .enter(stage, &mut executors[0], episode, (harm, ingredients))
                            .await?;
                    }
                }
                rounds.learn(trial, plot);
                if self.is_over(found, &casebook) {
                    break 'search;
                }
            }
            progress(found.episodes);
        }
        found.combinations = rounds.corpus.combinations() as u64;
        found.doubts.extend(first_failure.map(|failure| {
            format!(
                "{} of {} invalid; the first: {failure}",
                found.invalid,
                count(found.episodes, "episode")
            )
        }));
        Ok(casebook)
    }

    fn is_over(&self, found: &Exploration, casebook: &Casebook) -> bool {
        let has_budget = self.search.runs.is_some() || self.search.time.is_some();
        let has_enough = casebook.cases.last().is_some_and(|latest| {
            self.search.stops_at_first || !has_budget && found.episodes >= latest.episode + PATIENCE
        });
        has_enough || found.invalid >= MOST_INVALID && found.invalid * 5 > found.episodes
    }
}

impl Exploration {
    /// [`Status::Missed`] with findings. Without, [`Status::Unproven`] if any episode was invalid or
    /// the search could not have found anything.
    pub fn status(&self) -> Status {
        match (self.findings.is_empty(), self.doubts.is_empty()) {
            (false, _) => Status::Missed,
            (true, false) => Status::Unproven,
            (true, true) => Status::Met,
        }
    }
}
