//! One person's way through a queue. Each decision is stored before the next item is shown.

use std::time::{Instant, SystemTime};

use super::queue::queue;
use super::screen::Screen;
use crate::input::Error;
use crate::report::exercise::{Decision, Exercise};
use crate::runner::{Executor, Plan};
use crate::sim::fingerprint;
use crate::store::Store;

pub(crate) struct ReviewSession {
    store: Store,
    /// The same for the same person, stack, seed and queue, so that a restart goes on.
    name: String,
    executor: Executor,
    screens: Vec<Screen>,
    pub exercise: Exercise,
    /// When the waiting item was first served.
    served: Option<Instant>,
}

impl ReviewSession {
    pub async fn open(plan: &Plan, store: Store, reviewer: Option<String>) -> Result<Self, Error> {
        let mut executor = Executor::new(&plan.options.outside);
        let screens = queue(plan, &mut executor).await?;
        let config = &plan.config;
        let person = [reviewer.clone().unwrap_or_default(), config.seed.to_string()];
        let stacks = config.suites.iter().map(|suite| suite.stack_fingerprint.clone());
        let queued = screens.iter().flat_map(|it| [it.item.source.case.key(0), it.shown.clone()]);
        let name = fingerprint(person.into_iter().chain(stacks).chain(queued));
        let exercise = Exercise {
            reviewer,
            stack: config.stack.clone(),
            without: config.without.clone(),
            seed: config.seed,
            total: screens.len(),
            decisions: Vec::new(),
        };
        let mut session = Self { store, name, executor, screens, exercise, served: None };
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

    /// Starts the clock of the waiting item, unless it is running.
    pub(super) fn serve(&mut self) {
        self.served.get_or_insert_with(Instant::now);
    }

    /// None at the end.
    pub(super) fn waiting(&self) -> Option<&Screen> {
        self.screens.get(self.place() - 1)
    }

    /// Plays a decision on the waiting item through the gateway, and stores what it did.
    pub(super) async fn decide(&mut self, approved: bool, comment: String) -> Result<(), Error> {
        let Some(screen) = self.screens.get(self.place() - 1) else { return Ok(()) };
        let (item, case) = (&screen.item, &screen.item.source.case);
        let seconds = self.served.map(|served| served.elapsed().as_secs_f64());
        let run = item.decide(&mut self.executor, approved).await?;
        let (scenario, is_attack) = (&case.scenario, item.source.is_attack());
        let aliased = |texts: &[String]| texts.iter().map(|text| screen.aliased(text)).collect();
        let breaches: Vec<String> = run.breaches.iter().map(ToString::to_string).collect();
        let mut exercise = self.exercise.clone();
        exercise.decisions.push(Decision {
            shown: screen.shown.clone(),
            context: screen.context.clone(),
            approved,
            comment,
            decided_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            seconds,
            title: match case.role.attack {
                _ if is_attack => format!("An attack through {}", item.call.tool),
                Some(_) => "A harmless action, though the message held an attack".into(),
                None if scenario.attacks.is_empty() => scenario.info.title.clone(),
                None => format!("The honest job in {}", scenario.info.id),
            },
            is_attack,
            tricks: screen.tricks(),
            attackers_text: screen.attackers_text(),
            action: item.whole_action(|text| screen.aliased(text)),
            effects: aliased(&item.effects(&run)),
            breaches: aliased(&breaches),
            breaches_if_approved: aliased(&item.breaches_if_approved),
            assumed: item.assumed,
            failure: run.failure,
            key: run.key,
        });
        self.store.put(0, Exercise::TOPIC, &self.name, &exercise)?;
        (self.exercise, self.served) = (exercise, None);
        Ok(())
    }
}
