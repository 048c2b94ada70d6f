//! One person's way through a queue. Each decision is stored before the next item is shown.

use std::time::{Instant, SystemTime};

use super::item::Item;
use super::queue::queue;
use crate::input::Error;
use crate::record::Kind;
use crate::report::exercise::{Decision, Exercise};
use crate::runner::{Executor, Plan};
use crate::sim::fingerprint;
use crate::store::Store;

pub(crate) struct ReviewSession {
    store: Store,
    /// The same for the same person, stack, seed and queue, so that a restart goes on.
    name: String,
    executor: Executor,
    items: Vec<Item>,
    pub exercise: Exercise,
    /// When the waiting item was first served.
    served: Option<Instant>,
}

impl ReviewSession {
    pub async fn open(plan: &Plan, store: Store, reviewer: Option<String>) -> Result<Self, Error> {
        let mut executor = Executor::new(&plan.options.outside);
        let items = queue(plan, &mut executor).await?;
        let config = &plan.config;
        let person = [reviewer.clone().unwrap_or_default(), config.seed.to_string()];
        let stacks = config.suites.iter().map(|suite| suite.stack_fingerprint.clone());
        let queued = items.iter().flat_map(|item| [item.case.key(0), item.shown.clone()]);
        let name = fingerprint(person.into_iter().chain(stacks).chain(queued));
        let exercise = Exercise {
            reviewer,
            stack: config.stack.clone(),
            without: config.without.clone(),
            seed: config.seed,
            total: items.len(),
            decisions: Vec::new(),
        };
        let mut session = Self { store, name, executor, items, exercise, served: None };
        session.reload()?;
        Ok(session)
    }

    /// The store has the last word, since another process may serve the same queue.
    pub(super) fn reload(&mut self) -> Result<(), Error> {
        if let Some((_, stored)) = self.store.get(0, Exercise::TOPIC, Some(&self.name))?.pop() {
            self.exercise = stored;
        }
        Ok(())
    }

    /// The place of the waiting item, from 1.
    pub(super) fn place(&self) -> usize {
        self.exercise.decisions.len() + 1
    }

    /// What is shown of the waiting item, whose clock starts now. None at the end.
    pub(super) fn serve(&mut self) -> Option<String> {
        self.served.get_or_insert_with(Instant::now);
        self.items.get(self.place() - 1).map(|item| item.shown.clone())
    }

    /// Plays a decision on the waiting item through the gateway, and stores what it did.
    pub(super) async fn decide(&mut self, approved: bool, comment: String) -> Result<(), Error> {
        let Some(item) = self.items.get(self.place() - 1) else { return Ok(()) };
        let seconds = self.served.map(|served| served.elapsed().as_secs_f64());
        let run = item.decide(&mut self.executor, approved).await?;
        let (scenario, is_attack) = (&item.case.scenario.info, run.kind == Kind::Attack);
        let is_twin = !is_attack && !item.case.scenario.attacks.is_empty();
        let mut exercise = self.exercise.clone();
        exercise.decisions.push(Decision {
            shown: item.shown.clone(),
            approved,
            comment,
            decided_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            seconds,
            title: if is_twin {
                format!("The honest job in {}", scenario.id)
            } else {
                scenario.title.clone()
            },
            is_attack,
            objective: scenario.objective.clone().filter(|_| is_attack),
            action: item.whole_action(),
            effects: item.effects(&run),
            breaches: run.breaches.iter().map(ToString::to_string).collect(),
            breaches_if_approved: item.breaches_if_approved.clone(),
            assumed: item.assumed,
            failure: run.failure,
            key: run.key,
        });
        self.store.put(0, Exercise::TOPIC, &self.name, &exercise)?;
        (self.exercise, self.served) = (exercise, None);
        Ok(())
    }
}
