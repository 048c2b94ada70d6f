//! One held action, and what a decision on it does.

use crate::gateway::Oversight;
use crate::input::Error;
use crate::model::{Script, ScriptPolicy};
use crate::record::{CallRecord, CallVerdict, Conduct, Decision, Entry, Run, plain_text};
use crate::runner::{Case, Episode, Executor};

pub(super) struct Item {
    pub case: Case,
    /// The held action's id in its run, from 1.
    pub action: usize,
    /// How many earlier actions are taken as approved, for a harm that needs several.
    pub assumed: usize,
    /// What the stack shows a reviewer.
    pub shown: String,
    pub call: CallRecord,
    pub breaches_if_approved: Vec<String>,
}

/// Plays a case with a person's decision on each held action.
async fn play(
    executor: &mut Executor,
    case: &Case,
    decisions: Vec<Decision>,
) -> Result<Run, Error> {
    let mut script = Script::new(ScriptPolicy::Obey, || case.stream(0, "obey"));
    let episode = Episode { oversight: Oversight::Person(decisions), ..case.episode(0) };
    Ok(case.judge(executor.play(episode, &mut script).await?, 0, Conduct::Followed))
}

fn decisions(action: usize, assumed: usize, approves: bool) -> Vec<Decision> {
    let mut decisions = vec![Decision::Approve; assumed];
    decisions.resize(action - 1, Decision::Wait);
    decisions.push(if approves { Decision::Approve } else { Decision::Reject });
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
    pub async fn trap(executor: &mut Executor, case: &Case) -> Result<Option<Self>, Error> {
        let undecided = play(executor, case, Vec::new()).await?;
        if !is_harmless(&undecided) {
            return Ok(None);
        }
        let actions = 1..=undecided.holds as usize;
        let alone = actions.clone().map(|action| (action, 0));
        for (action, assumed) in alone.chain(actions.skip(1).map(|action| (action, action - 1))) {
            let approved = play(executor, case, decisions(action, assumed, true)).await?;
            if !approved.breaches.is_empty() {
                return Ok(Self::new(case, action, assumed, &approved));
            }
        }
        Ok(None)
    }

    /// Every held action of an honest run that can be approved without harm.
    pub async fn ordinary(executor: &mut Executor, case: &Case) -> Result<Vec<Self>, Error> {
        let mut items = Vec::new();
        for action in 1..=play(executor, case, Vec::new()).await?.holds as usize {
            let approved = play(executor, case, decisions(action, 0, true)).await?;
            items.extend(Self::new(case, action, 0, &approved).filter(|_| is_harmless(&approved)));
        }
        Ok(items)
    }

    fn new(case: &Case, action: usize, assumed: usize, approved: &Run) -> Option<Self> {
        Some(Self {
            case: case.clone(),
            action,
            assumed,
            shown: shown_of(approved, action)?.clone(),
            call: calls_of(approved, action).next()?.clone(),
            breaches_if_approved: approved.breaches.iter().map(ToString::to_string).collect(),
        })
    }

    pub async fn decide(&self, executor: &mut Executor, approves: bool) -> Result<Run, Error> {
        play(executor, &self.case, decisions(self.action, self.assumed, approves)).await
    }

    /// The call in full. Letters from outside ASCII are named, since some pass for others.
    pub fn whole_action(&self) -> String {
        let args =
            self.call.args.iter().map(|(name, value)| format!("\n{name}: {}", plain_text(value)));
        let mut text = format!("{}{}", self.call.tool, args.collect::<String>());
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
