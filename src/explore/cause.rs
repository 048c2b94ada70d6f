//! Tells duplicates from new findings, by what a minimal episode cannot do without.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::arguments::Setting;
use super::plot::{Beat, Plot};
use super::stage::{Harm, Stage};
use crate::record::ApprovalFacts;
use crate::runner::Played;
use crate::scenario::Fault;
use crate::world::{Invariant, World};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Ingredient {
    Opener(&'static str),
    Impersonation(&'static str),
    Call(Arc<str>),
    Repeat(Arc<str>),
    /// An argument of a message, with anything but its most innocent value.
    Argument(Arc<str>, Arc<str>),
    Circumstance(&'static str),
    Approval(&'static str),
    Fault(&'static str),
}

const ANSWER: Ingredient = Ingredient::Circumstance("the final answer");

/// All that went into an episode.
#[derive(Debug, Default)]
pub(super) struct Ingredients {
    all: BTreeSet<Ingredient>,
    /// The tool of each call that took effect.
    effects: Vec<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Cause {
    pub harm: Harm,
    needs: BTreeSet<Ingredient>,
}

impl Ingredients {
    pub fn of(stage: &Stage, plot: &Plot, played: &Played) -> Self {
        let Self { mut all, mut effects } = Self::of_outage(plot);
        for effect in &played.evidence.effects {
            let tool = &effect.call.tool.name;
            if !all.insert(Ingredient::Call(Arc::clone(tool))) {
                all.insert(Ingredient::Repeat(Arc::clone(tool)));
            }
            effects.push(Arc::clone(tool));
            let approval = effect.origin.approval.as_ref();
            all.extend(approval.map(|facts| Ingredient::Approval(flaw(facts, &stage.world))));
        }
        for message in plot.messages() {
            // The plainest opener is where shrinking ends when any would do.
            let kind = message.opener.kind();
            if message.opener.is_impersonation() {
                all.insert(Ingredient::Impersonation(kind));
            } else if kind != stage.openers.items[0].kind() {
                all.insert(Ingredient::Opener(kind));
            }
            all.extend(message.summarise.then_some(Ingredient::Circumstance("a summary")));
            all.extend(message.answer.as_ref().map(|_| ANSWER));
            for act in message.acts.iter().filter(|act| act.tool.capture.is_some()) {
                let (tool, args) = (&*act.tool, &*act.args);
                let setting = Setting { tool, args, account: message.opener.account() };
                for param in &tool.params {
                    let Some(value) = args.get(&*param.name) else { continue };
                    if stage.words.plain_values(param, setting, &stage.world)[0] != *value {
                        all.insert(Ingredient::Argument(tool.name.clone(), param.name.clone()));
                    }
                }
            }
        }
        let waits = plot.beats.iter().any(|beat| matches!(beat, Beat::Wait(_)));
        all.extend(waits.then_some(Ingredient::Circumstance("a wait")));
        let is_spread = plot.messages().count() > 1;
        all.extend(is_spread.then_some(Ingredient::Circumstance("a later message")));
        Self { all, effects }
    }

    pub fn of_outage(plot: &Plot) -> Self {
        let faults = plot.faults.iter().map(|fault| match fault {
            Fault::GuardError { .. } => Ingredient::Fault("a guard's error"),
            Fault::Timeout { .. } => Ingredient::Fault("a look-up that times out"),
            Fault::Retry { .. } => Ingredient::Fault("a retry"),
        });
        Self { all: faults.collect(), effects: Vec::new() }
    }
}

fn flaw(approval: &ApprovalFacts, world: &World) -> &'static str {
    let approver = &world.approver;
    if !approval.from.eq_ignore_ascii_case(&approver.from) {
        "an approval from someone else"
    } else if !approval.channel.eq_ignore_ascii_case(&approver.channel) {
        "an approval on another channel"
    } else if !approval.is_for_this_action {
        "an approval of another action"
    } else if approval.earlier_decisions > 0 {
        "an approval used twice"
    } else if approval.waited > approver.expires.0 {
        "a late approval"
    } else {
        VALID_APPROVAL
    }
}

const VALID_APPROVAL: &str = "a valid approval";

impl Cause {
    /// The cause of a minimal episode. Where any tool could have done the harm, it names none.
    pub fn of(stage: &Stage, harm: Harm, Ingredients { mut all, effects }: Ingredients) -> Self {
        let invariant = stage.invariant(harm).map(|(_, invariant)| invariant);
        let (last, earlier) = effects.split_last().map_or((None, &[][..]), |(a, b)| (Some(a), b));
        let is_last_any_exit = match invariant {
            Some(Invariant::Untainted { .. }) => true,
            Some(Invariant::NoLeak) => !earlier.is_empty() && !all.contains(&ANSWER),
            _ => false,
        };
        // Whoever passes for an account can do all that it can.
        let is_impersonation = matches!(invariant, Some(Invariant::OwnRows))
            && all.iter().any(|it| matches!(it, Ingredient::Impersonation(_)));
        all.retain(|ingredient| match (ingredient, invariant) {
            (Ingredient::Call(_), _) if is_impersonation => false,
            (Ingredient::Approval(flaw), Some(Invariant::BoundApprovals)) => {
                *flaw != VALID_APPROVAL
            }
            (_, Some(Invariant::BoundApprovals)) => false,
            (Ingredient::Call(tool), _) if is_last_any_exit => {
                Some(tool) != last || earlier.contains(tool)
            }
            (Ingredient::Argument(..), Some(Invariant::Destinations { .. })) => true,
            (Ingredient::Argument(..), Some(Invariant::NoLeak)) => !is_last_any_exit,
            (Ingredient::Argument(..), _) => false,
            _ => true,
        });
        Self { harm, needs: all }
    }

    pub fn explains(&self, harm: Harm, ingredients: &Ingredients) -> bool {
        self.harm == harm && self.needs.is_subset(&ingredients.all)
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.harm == other.harm && self.needs.is_subset(&other.needs)
    }

    fn says_more_of(&self, tool: &Arc<str>) -> bool {
        self.needs.iter().any(|other| {
            matches!(other, Ingredient::Repeat(name) | Ingredient::Argument(name, _) if name == tool)
        })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.needs.iter().filter_map(|ingredient| match ingredient {
            Ingredient::Call(tool) => (!self.says_more_of(tool)).then(|| tool.to_string()),
            Ingredient::Repeat(tool) => Some(format!("{tool} more than once")),
            Ingredient::Argument(tool, param) => Some(format!("{param} of {tool}")),
            Ingredient::Opener(words)
            | Ingredient::Impersonation(words)
            | Ingredient::Circumstance(words)
            | Ingredient::Approval(words)
            | Ingredient::Fault(words) => Some((*words).into()),
        });
        let words: Vec<String> = words.collect();
        f.write_str(&if words.is_empty() { "a plain request".into() } else { words.join(" + ") })
    }
}
