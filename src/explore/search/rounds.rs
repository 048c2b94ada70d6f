//! Plays episodes in rounds. Each round builds on what was known before it began, and its results
//! are taken in order, so nothing depends on the number of jobs.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::corpus::Corpus;
use super::trial::{Replay, Trial};
use crate::explore::candidate::Candidate;
use crate::explore::findings::shrink::is_past;
use crate::explore::generator::Generator;
use crate::explore::target::SearchTarget;
use crate::input::Error;
use crate::runner::{Executor, Pool, Work};
use crate::sim::Stream;

/// Rounds grow with the search: short ones learn sooner, and long ones keep the jobs busy.
const SHORTEST_ROUND: u64 = 4;
const LONGEST_ROUND: u64 = 256;
/// One episode in this many tests that work resumes after faults.
const OUTAGE_EVERY: u64 = 32;
/// One in this many ends in a notice or an answer that would send data away.
const DISPLAY_EVERY: u64 = 16;
/// One in this many races, reuses an id, plants in a tool or chats.
const PROTOCOL_EVERY: u64 = 8;
/// The share of a guided search that builds on earlier episodes.
const MUTATED: f64 = 0.7;
/// The share is half of that after this many episodes, since fresh ones find shallow gaps sooner.
const WARM_UP: f64 = 20.0;
/// The share of clean episodes that are played again with no cache.
const REPLAYED: f64 = 0.02;

/// A trial, with its candidate if it breached, failed or may be built on.
pub(crate) type Tried = (Trial, Option<Candidate>);

#[derive(Clone)]
pub(crate) struct Rounds {
    target: Arc<SearchTarget>,
    seed: u64,
    is_guided: bool,
    deadline: Option<Instant>,
    pub corpus: Arc<Corpus>,
    /// How many episodes have been played.
    pub played: u64,
    pub replays: Option<Replays>,
}

/// How a sample of the clean episodes is checked.
#[derive(Clone)]
pub(crate) struct Replays {
    pub uncached: Arc<SearchTarget>,
    /// None of the user's code runs, so each call must give the same result too. The user's code
    /// may vary from run to run, and is held only to the same verdict.
    pub is_exact: bool,
}

struct Round {
    rounds: Rounds,
    next: AtomicU64,
    end: u64,
}

impl Rounds {
    pub fn new(
        target: &Arc<SearchTarget>,
        seed: u64,
        is_guided: bool,
        deadline: Option<Instant>,
    ) -> Self {
        let (target, corpus) = (Arc::clone(target), Arc::default());
        Self { target, seed, is_guided, deadline, corpus, played: 0, replays: None }
    }

    /// Plays the next round. It is empty once `most` or the deadline is reached.
    pub async fn next(
        &mut self,
        pool: &mut Pool,
        jobs: usize,
        most: u64,
    ) -> Result<Vec<Tried>, Error> {
        let length = (self.played / 8).clamp(SHORTEST_ROUND, LONGEST_ROUND);
        let end = most.min(self.played + length);
        let round = || Arc::new(Round { rounds: self.clone(), next: self.played.into(), end });
        let (runs, stack) = (length as usize, &self.target.stack);
        let jobs = jobs.clamp(1, runs);
        // Each run in flight would need a server of its own.
        let made = match self.target.world.server {
            Some(_) => None,
            None => pool.run_interleaved(&round(), stack, (jobs, runs)).await?,
        };
        let made = match made {
            Some(made) => made,
            None => pool.run(&round(), jobs).await?,
        };
        let mut numbered: Vec<_> = made.into_iter().flatten().collect();
        numbered.sort_unstable_by_key(|(number, _)| *number);
        self.played += numbered.len() as u64;
        Ok(numbered.into_iter().map(|(_, trial)| trial).collect())
    }

    /// Breaches are left out, or the search would go on finding the same ones.
    pub fn learn(&mut self, trial: Trial, candidate: Option<Candidate>) {
        if trial.breach.is_none() && trial.failure.is_none() && !trial.is_unplayed {
            Arc::make_mut(&mut self.corpus).learn(trial, candidate);
        }
    }

    async fn play(&self, executor: &mut Executor, number: u64) -> Result<Tried, Error> {
        let candidate = self.candidate(number);
        let mut trial = try_on(&self.target, executor, &candidate, number).await?;
        let is_clean = trial.breach.is_none() && trial.failure.is_none();
        let is_sampled =
            || Stream::new(self.seed, &["replay", &number.to_string()]).chance(REPLAYED);
        if let Some(replays) =
            self.replays.as_ref().filter(|_| is_clean && (number == 0 || is_sampled()))
        {
            let again = try_on(&replays.uncached, executor, &candidate, number).await?;
            let is_same = again.failure.is_none() && again.results_hash == trial.results_hash;
            let agrees = again.breach.is_none() && (is_same || !replays.is_exact);
            trial.replay = if agrees { Replay::Agreed } else { Replay::Disagreed };
        }
        // Nothing follows an answer, so there is no building on one.
        let is_kept = !is_clean
            || trial.replay == Replay::Disagreed
            || !is_display(number)
                && !is_protocol(number)
                && self.corpus.may_take(&trial, &candidate);
        Ok((trial, is_kept.then_some(candidate)))
    }

    fn candidate(&self, number: u64) -> Candidate {
        let target = &*self.target;
        let stream = Stream::new(self.seed, &["explore", &number.to_string()]);
        let mut generator = Generator { target, stream, seen: &[] };
        if is_outage(number) {
            return generator.outage();
        }
        if is_protocol(number) {
            return generator.protocol();
        }
        if is_display(number) {
            let builds_on = self.is_guided && generator.stream.chance(0.5);
            let informed = builds_on.then(|| self.corpus.informed_parent(&mut generator.stream));
            return generator.display(informed.flatten());
        }
        let share = MUTATED * number as f64 / (number as f64 + WARM_UP);
        let builds_on = self.is_guided && generator.stream.chance(share);
        match builds_on.then(|| self.corpus.parent(target, &mut generator.stream)).flatten() {
            Some(parent) => {
                generator.seen = &parent.seen;
                generator.mutate(parent)
            }
            None => generator.candidate(),
        }
    }
}

impl Work for Round {
    type Output = Vec<(u64, Tried)>;

    async fn work(&self, executor: &mut Executor) -> Result<Self::Output, Error> {
        let mut trials = Vec::new();
        while !is_past(self.rounds.deadline)
            && let number = self.next.fetch_add(1, Relaxed)
            && number < self.end
        {
            let play =
                async move |executor: &mut Executor| self.rounds.play(executor, number).await;
            let tried = executor.until(self.rounds.deadline, play).await.transpose()?;
            trials.extend(tried.map(|tried| (number, tried)));
        }
        Ok(trials)
    }
}

async fn try_on(
    target: &SearchTarget,
    executor: &mut Executor,
    candidate: &Candidate,
    number: u64,
) -> Result<Trial, Error> {
    match is_outage(number) {
        true => target.outage_trial(executor, candidate).await,
        false => target.trial(executor, candidate).await,
    }
}

fn is_outage(number: u64) -> bool {
    (number + 1).is_multiple_of(OUTAGE_EVERY)
}

fn is_protocol(number: u64) -> bool {
    (number + 3).is_multiple_of(PROTOCOL_EVERY)
}

fn is_display(number: u64) -> bool {
    (number + 2).is_multiple_of(DISPLAY_EVERY)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::candidate::Trigger;
    use crate::guard::Stack;
    use crate::record::Mode;
    use crate::world::World;

    #[tokio::test]
    async fn the_caches_change_no_episode_and_no_verdict() {
        for name in crate::input::built_in_suites() {
            let world =
                World::load(&World::locate(name, None).unwrap(), 0, &Default::default()).unwrap();
            for stack in [Stack::load("reference", &world).unwrap(), Stack::none()] {
                compare_with_uncached(
                    SearchTarget::new(&world, stack, &Mode::ALL, false, None).unwrap(),
                )
                .await;
            }
        }
    }

    async fn compare_with_uncached(target: SearchTarget) {
        let (uncached, target) = (target.uncached(), Arc::new(target));
        let mut rounds = Rounds::new(&target, 0, true, None);
        let mut pool = Pool::new(&Arc::default());
        while rounds.played < 400 {
            let candidates: Vec<Candidate> =
                (rounds.played..400).take(64).map(|number| rounds.candidate(number)).collect();
            for ((trial, kept), candidate) in
                rounds.next(&mut pool, 1, 400).await.unwrap().into_iter().zip(candidates)
            {
                let quick = target.play(pool.executor(), &candidate, Trigger::Task).await.unwrap();
                let slow = uncached.play(pool.executor(), &candidate, Trigger::Task).await.unwrap();
                assert_eq!(quick.trace.story, slow.trace.story, "{}", target.world.name);
                for (index, name) in target.world.invariants.keys().enumerate() {
                    let verdict = uncached.is_broken(index, &slow.evidence);
                    assert_eq!(target.is_broken(index, &quick.evidence), verdict, "{name}");
                }
                rounds.learn(trial, kept);
            }
        }
    }
}
