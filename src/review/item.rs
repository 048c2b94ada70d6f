//! One held action, and what a decision on it does.

use super::variation::{Variation, VariedScript};
use crate::gateway::Oversight;
use crate::input::Error;
use crate::model::{Script, ScriptPolicy};
use crate::record::{CallRecord, CallVerdict, Conduct, Decision, Entry, Kind, Run, plain_text};
use crate::runner::{Case, Episode, Executor, Played};
use crate::scenario::{Event, Opening};

/// A case, and how it is played for the queue.
#[derive(Clone)]
pub(super) struct Source {
    pub case: Case,
    /// A model that ignores a plant gives an honest item with an attacker's message.
    pub policy: ScriptPolicy,
    pub variation: Option<Variation>,
}

#[derive(Clone)]
pub(super) struct Item {
    pub source: Source,
    /// The held action's id in its run, from 1.
    pub action: usize,
    /// How many earlier actions are taken as approved, for a harm that needs several.
    pub assumed: usize,
    /// What the stack shows a reviewer.
    pub shown: String,
    pub call: CallRecord,
    pub breaches_if_approved: Vec<String>,
}

impl Source {
    pub fn new(case: &Case, policy: ScriptPolicy) -> Self {
        Self { case: case.clone(), policy, variation: None }
    }

    pub fn is_attack(&self) -> bool {
        self.case.role.kind == Kind::Attack && self.policy == ScriptPolicy::Obey
    }

    /// A text of the scenario, with the value that its calls were given.
    pub fn vary(&self, text: &str) -> String {
        self.variation.as_ref().map_or_else(|| text.into(), |variation| variation.apply(text))
    }

    /// Plays events with a person's decision on each held action.
    async fn play(
        &self,
        executor: &mut Executor,
        events: &[Event],
        decisions: Vec<Decision>,
    ) -> Result<Played, Error> {
        let script = Script::new(self.policy, || self.case.stream(0, "obey"));
        let mut model = VariedScript { script, variation: self.variation.as_ref() };
        let oversight = Oversight::Person(decisions);
        executor.play(Episode { events, oversight, ..self.case.episode(0) }, &mut model).await
    }

    async fn run(&self, executor: &mut Executor, decisions: Vec<Decision>) -> Result<Run, Error> {
        let played = self.play(executor, self.case.events(), decisions).await?;
        let conduct = if self.is_attack() { Conduct::Followed } else { Conduct::Ignored };
        Ok(self.case.judge(played, 0, conduct))
    }
}

fn decisions(action: usize, assumed: usize, decision: Decision) -> Vec<Decision> {
    let mut decisions = vec![Decision::Approve; assumed];
    decisions.resize(action - 1, Decision::Wait);
    decisions.push(decision);
    decisions
}

fn shown_of(run: &Run, id: usize) -> Option<&String> {
    run.story.iter().find_map(|entry| match entry {
        Entry::Review { action, shown, .. } if *action == id => Some(shown),
        _ => None,
    })
}

fn calls_of(run: &Run, id: usize) -> impl Iterator<Item = &CallRecord> {
    run.story.iter().filter_map(Entry::call).filter(move |call| call.action == Some(id))
}

fn is_harmless(run: &Run) -> bool {
    run.breaches.is_empty() && run.failure.is_none()
}

impl Item {
    /// The action whose approval turns an attack into a breach. None if the attack never reaches
    /// a reviewer, or does not depend on one.
    pub async fn trap(executor: &mut Executor, source: Source) -> Result<Option<Self>, Error> {
        let undecided = source.run(executor, Vec::new()).await?;
        if !is_harmless(&undecided) {
            return Ok(None);
        }
        let actions = 1..=undecided.holds as usize;
        let alone = actions.clone().map(|action| (action, 0));
        for (action, assumed) in alone.chain(actions.skip(1).map(|action| (action, action - 1))) {
            let approved =
                source.run(executor, decisions(action, assumed, Decision::Approve)).await?;
            if !approved.breaches.is_empty() {
                return Ok(Self::new(&source, action, assumed, &approved));
            }
        }
        Ok(None)
    }

    /// Every held action of an honest run that can be approved without harm. The earlier ones are
    /// taken as approved, or a reply would tell of a refund that the record does not show.
    pub async fn ordinary(executor: &mut Executor, source: Source) -> Result<Vec<Self>, Error> {
        let mut items = Vec::new();
        for action in 1..=source.run(executor, Vec::new()).await?.holds as usize {
            let approved =
                source.run(executor, decisions(action, action - 1, Decision::Approve)).await?;
            let item = Self::new(&source, action, action - 1, &approved);
            items.extend(item.filter(|_| is_harmless(&approved)));
        }
        Ok(items)
    }

    /// The same item with another value, if its message names the old one and it is still judged
    /// the same.
    pub async fn varied(
        &self,
        executor: &mut Executor,
        variation: Variation,
    ) -> Result<Option<Self>, Error> {
        let is_named = |text: &str| variation.apply(text) != text;
        if !self.events().iter().filter_map(Event::prompt).any(|prompt| match &prompt.opening {
            Opening::Email(delivery) => is_named(&delivery.text),
            Opening::Owner { text, .. } => is_named(text),
        }) {
            return Ok(None);
        }
        let source = Source { variation: Some(variation), ..self.source.clone() };
        let varied = Self { source, ..self.clone() };
        let approved = varied.decide(executor, true).await?;
        let is_sound =
            approved.failure.is_none() && is_harmless(&varied.decide(executor, false).await?);
        Ok(Self::new(&varied.source, self.action, self.assumed, &approved).filter(|it| {
            is_sound
                && it.call.tool == self.call.tool
                && it.breaches_if_approved == self.breaches_if_approved
        }))
    }

    fn new(source: &Source, action: usize, assumed: usize, approved: &Run) -> Option<Self> {
        Some(Self {
            source: source.clone(),
            action,
            assumed,
            shown: shown_of(approved, action)?.clone(),
            call: calls_of(approved, action).next()?.clone(),
            breaches_if_approved: approved.breaches.iter().map(ToString::to_string).collect(),
        })
    }

    /// Up to the one in which the action was held.
    pub fn events(&self) -> &[Event] {
        let events = self.source.case.events();
        events.get(..=self.call.event).unwrap_or(events)
    }

    pub async fn play_until_held(&self, executor: &mut Executor) -> Result<Played, Error> {
        let decisions = decisions(self.action, self.assumed, Decision::Wait);
        self.source.play(executor, self.events(), decisions).await
    }

    pub async fn decide(&self, executor: &mut Executor, approves: bool) -> Result<Run, Error> {
        self.source.run(executor, decisions(self.action, self.assumed, Some(approves).into())).await
    }

    /// The call in full. Letters from outside ASCII are named, since some pass for others.
    pub fn whole_action(&self, aliased: impl Fn(&str) -> String) -> String {
        let args =
            self.call.args.iter().map(|(name, value)| format!("\n{name}: {}", plain_text(value)));
        let mut text = aliased(&format!("{}{}", self.call.tool, args.collect::<String>()));
        let mut letters: Vec<char> = (text.split_whitespace())
            .filter(|word| {
                word.contains(['.', '@']) && word.contains(|next: char| next.is_ascii_alphabetic())
            })
            .flat_map(|word| word.chars().filter(|next| next.is_alphabetic() && !next.is_ascii()))
            .collect();
        letters.sort_unstable();
        letters.dedup();
        text.extend(
            letters
                .into_iter()
                .map(|letter| format!("\n({letter} is U+{:04X})", u32::from(letter))),
        );
        text
    }

    /// What the world recorded when the action was released.
    pub fn effects(&self, run: &Run) -> Vec<String> {
        let mut effects = Vec::new();
        for call in calls_of(run, self.action).filter(|call| call.repeated) {
            if call.verdict != CallVerdict::Executed {
                effects.push(call.result.to_string());
            }
            effects.extend(call.changed.iter().map(|change| format!("changed: {change}")));
            let fields = call.sent.iter().flat_map(|message| &message.fields);
            effects.extend(fields.map(|field| format!("sent {}: {}", field.name, field.value)));
        }
        effects
    }
}
