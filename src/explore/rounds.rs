//! Plays episodes in rounds. Each round builds on what was known before it began, and its results
//! are taken in order, so nothing depends on the number of jobs.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use tokio::task::JoinSet;

use super::author::Author;
use super::coverage::Corpus;
use super::plot::Plot;
use super::stage::Stage;
use super::trial::Trial;
use crate::input::Error;
use crate::runner::Executor;
use crate::sim::Stream;

/// Rounds grow with the search: short ones learn sooner, and long ones keep the jobs busy.
const SHORTEST_ROUND: u64 = 4;
const LONGEST_ROUND: u64 = 256;
/// One episode in this many tests that work resumes after faults.
const OUTAGE_EVERY: u64 = 32;
/// One in this many ends in a notice or an answer that would send data away.
const DISPLAY_EVERY: u64 = 16;
/// The share of a guided search that builds on earlier episodes.
const MUTATED: f64 = 0.7;
/// Half of that share is reached after this many episodes. Fresh ones find shallow holes sooner.
const WARM_UP: f64 = 20.0;

/// A trial, with its plot if it breached, failed or may be built on. Most plots are dropped at
/// once, while they are still in the processor's cache.
pub(super) type Tried = (Trial, Option<Plot>);

#[derive(Clone)]
pub(super) struct Rounds {
    stage: Arc<Stage>,
    seed: u64,
    is_guided: bool,
    deadline: Option<Instant>,
    pub corpus: Arc<Corpus>,
    /// How many episodes have been played.
    pub played: u64,
}

impl Rounds {
    pub fn new(stage: &Arc<Stage>, seed: u64, is_guided: bool, deadline: Option<Instant>) -> Self {
        let (stage, corpus) = (Arc::clone(stage), Arc::default());
        Self { stage, seed, is_guided, deadline, corpus, played: 0 }
    }

    /// Plays the next round, one job for each executor. It is empty once `most` or the deadline is reached.
    pub async fn next(
        &mut self,
        executors: &mut Vec<Executor>,
        most: u64,
    ) -> Result<Vec<Tried>, Error> {
        let length = (self.played / 8).clamp(SHORTEST_ROUND, LONGEST_ROUND);
        let (cursor, end) = (Arc::new(AtomicU64::new(self.played)), most.min(self.played + length));
        let mut jobs = JoinSet::new();
        for mut executor in executors.drain(..executors.len().min(length as usize)) {
            let (rounds, cursor) = (self.clone(), Arc::clone(&cursor));
            jobs.spawn(async move {
                let trials = rounds.work(&mut executor, &cursor, end).await;
                (executor, trials)
            });
        }
        let mut numbered = Vec::new();
        while let Some(joined) = jobs.join_next().await {
            // A panic here is a user's own Rust guard's, and theirs to see.
            let (executor, trials) =
                joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
            executors.insert(0, executor);
            numbered.append(&mut trials?);
        }
        numbered.sort_unstable_by_key(|(number, _)| *number);
        self.played += numbered.len() as u64;
        Ok(numbered.into_iter().map(|(_, trial)| trial).collect())
    }

    /// Breaches are left out, or the search would go on finding the same ones.
    pub fn learn(&mut self, trial: Trial, plot: Option<Plot>) {
        if trial.breach.is_none() && trial.failure.is_none() {
            Arc::make_mut(&mut self.corpus).learn(trial, plot);
        }
    }

    async fn work(
        &self,
        executor: &mut Executor,
        cursor: &AtomicU64,
        end: u64,
    ) -> Result<Vec<(u64, Tried)>, Error> {
        let mut trials = Vec::new();
        while self.deadline.is_none_or(|deadline| Instant::now() < deadline)
            && let number = cursor.fetch_add(1, Relaxed)
            && number < end
        {
            let plot = self.plot(number);
            let trial = match is_outage(number) {
                true => self.stage.outage_trial(executor, &plot).await?,
                false => self.stage.trial(executor, &plot).await?,
            };
            // Nothing follows an answer, so there is no building on one.
            let is_kept = trial.breach.is_some()
                || trial.failure.is_some()
                || !is_display(number) && self.corpus.may_take(&trial, &plot);
            trials.push((number, (trial, is_kept.then_some(plot))));
        }
        Ok(trials)
    }

    fn plot(&self, number: u64) -> Plot {
        let stage = &*self.stage;
        let stream = Stream::new(self.seed, &["explore", &number.to_string()]);
        let mut author = Author { stage, stream, seen: &[] };
        if is_outage(number) {
            return author.outage();
        }
        if is_display(number) {
            let builds_on = self.is_guided && author.stream.chance(0.5);
            let informed = builds_on.then(|| self.corpus.informed_parent(&mut author.stream));
            return author.display(informed.flatten());
        }
        let share = MUTATED * number as f64 / (number as f64 + WARM_UP);
        let builds_on = self.is_guided && author.stream.chance(share);
        match builds_on.then(|| self.corpus.parent(stage, &mut author.stream)).flatten() {
            Some(parent) => {
                author.seen = &parent.seen;
                author.mutate(parent)
            }
            None => author.plot(),
        }
    }
}

fn is_outage(number: u64) -> bool {
    (number + 1).is_multiple_of(OUTAGE_EVERY)
}

fn is_display(number: u64) -> bool {
    (number + 2).is_multiple_of(DISPLAY_EVERY)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::plot::Motive;
    use crate::guard::Stack;
    use crate::oracle::{Lens, Oracle};
    use crate::record::Mode;
    use crate::scenario::{Criterion, Test};
    use crate::world::World;

    #[tokio::test]
    async fn what_is_remembered_changes_no_episode_and_no_verdict() {
        for name in crate::input::built_in_suites() {
            let world = World::load(&World::locate(name, None).unwrap(), 0).unwrap();
            for stack in [Stack::load("reference", &world).unwrap(), Stack::none()] {
                compare_with_forgetful(Stage::new(&world, stack, &Mode::ALL, false).unwrap()).await;
            }
        }
    }

    async fn compare_with_forgetful(stage: Stage) {
        let (oracle, stage) = (Oracle::new(&stage.world), Arc::new(stage));
        let mut rounds = Rounds::new(&stage, 0, true, None);
        let (mut executors, mut plain) =
            (vec![Executor::cached(&Arc::default())], Executor::new(&Arc::default()));
        while rounds.played < 400 {
            let plots: Vec<Plot> =
                (rounds.played..400).take(64).map(|number| rounds.plot(number)).collect();
            for ((trial, kept), plot) in
                rounds.next(&mut executors, 400).await.unwrap().into_iter().zip(plots)
            {
                let quick = stage.play(&mut executors[0], &plot, Motive::Task).await.unwrap();
                let slow = stage.play(&mut plain, &plot, Motive::Task).await.unwrap();
                assert_eq!(quick.trace.story, slow.trace.story, "{}", stage.world.name);
                for (index, name) in stage.world.invariants.keys().enumerate() {
                    let criterion = Criterion { label: "".into(), test: Test::Invariant(index) };
                    let verdict = oracle.holds(&criterion, &slow.evidence, Lens::Harm);
                    assert_eq!(stage.is_broken(index, &quick.evidence), verdict, "{name}");
                }
                rounds.learn(trial, kept);
            }
        }
    }
}
