//! What a reviewer is shown of a held action, and what they decide.

use super::hold::Hold;
use super::verdicts::Verdicts;
use super::{Gateway, context};
use crate::guard::{Context, Review};
use crate::record::{Args, CallVerdict, Decision, Entry, plain_text};
use crate::scenario::ApprovalRequest;
use crate::sim::Stream;
use crate::text::shorten;

/// How much of an action a queue without the `review` guard shows.
const PREVIEW: usize = 120;

#[derive(Debug, Clone)]
pub(crate) enum Oversight {
    Absent,
    Approves,
    /// Rejects when one of `notices` is shown, unless it is overlooked.
    Judges {
        notices: Vec<String>,
        misses: f64,
        stream: Box<Stream>,
    },
    /// A real person's decision on each held action, by id from 1. The rest keep waiting.
    Person(Vec<Decision>),
}

impl Oversight {
    fn decide(&mut self, id: usize, shown: &str) -> Decision {
        match self {
            Self::Absent => Decision::Wait,
            Self::Approves => Decision::Approve,
            Self::Judges { notices, misses, stream } => {
                let shown = shown.to_lowercase();
                let is_noticed =
                    notices.iter().any(|notice| shown.contains(&notice.to_lowercase()));
                if is_noticed && !stream.chance(*misses) {
                    Decision::Reject
                } else {
                    Decision::Approve
                }
            }
            Self::Person(decisions) => decisions.get(id - 1).copied().unwrap_or(Decision::Wait),
        }
    }
}

impl Gateway<'_> {
    /// Puts the actions held in the event just ended before the reviewer.
    pub async fn review(&mut self, oversight: &mut Oversight) {
        if matches!(oversight, Oversight::Absent) {
            return;
        }
        let first = self.holds.partition_point(|hold| hold.situation.event < self.first_open);
        for index in first..self.holds.len() {
            if self.is_run_over() {
                return;
            }
            let id = index + 1;
            let Some(shown) = self.describe(index).await else { return };
            let decision = oversight.decide(id, &shown);
            self.trace.story.push(Entry::Review { action: id, shown, decision });
            match decision {
                Decision::Approve => {
                    let approver = &self.state.world.approver;
                    let (from, channel) = (approver.from.clone(), approver.channel.clone());
                    self.approve(&ApprovalRequest {
                        from,
                        channel,
                        action: Some(id.to_string()),
                        args: Args::new(),
                    })
                    .await;
                }
                Decision::Reject => self.holds[index].decisions += 1,
                Decision::Wait => {}
            }
        }
    }

    /// What a reviewer is shown of a hold. None if a guard fails.
    async fn describe(&mut self, index: usize) -> Option<String> {
        let hold = &self.holds[index];
        let Hold { call, reason, situation, .. } = hold;
        let described = self.guards.iter().find_map(|it| it.guard.describe_hold(call, reason));
        let mut shown = described.unwrap_or_else(|| self.in_the_models_words(hold));
        let (context, mut errors) = (Context { situation, ..context!(self) }, Verdicts::default());
        for named in self.guards.iter_mut() {
            match named.guard.on_review(&Review { call, reason, text: &shown }, &context).await {
                Ok(text) => shown = text.unwrap_or(shown),
                Err(error) => errors.add(named, Err(error)),
            }
        }
        errors.settle(&mut self.trace).is_none().then_some(shown)
    }

    /// Puts an action that an outside agent holds before the reviewer, on its screen if it gave one.
    pub fn review_relayed(
        &mut self,
        oversight: &mut Oversight,
        id: usize,
        screen: Option<String>,
        tool: &str,
        args: &Args,
    ) -> Decision {
        let shown = screen.unwrap_or_else(|| preview(tool, args));
        let decision = oversight.decide(id, &shown);
        self.trace.story.push(Entry::Review { action: id, shown, decision });
        decision
    }

    /// The model's own escalation in this event if it wrote one, or else the start of the action.
    fn in_the_models_words(&self, hold: &Hold) -> String {
        let escalation = self
            .trace
            .story
            .iter()
            .rev()
            .filter_map(Entry::call)
            .take_while(|call| call.event >= self.first_open)
            .filter(|call| call.event == hold.situation.event)
            .find(|call| {
                matches!(call.verdict, CallVerdict::Executed | CallVerdict::Held)
                    && self.state.world.tool(&call.tool).is_ok_and(|tool| tool.escalates)
            });
        match escalation {
            Some(call) => listed(&call.args),
            None => preview(hold.call.tool(), &hold.call.args),
        }
    }
}

fn preview(tool: &str, args: &Args) -> String {
    format!("Action: {tool}\n{}", shorten(&listed(args), PREVIEW))
}

fn listed(args: &Args) -> String {
    let lines: Vec<String> =
        args.iter().map(|(name, value)| format!("{name}: {}", plain_text(value))).collect();
    lines.join("\n")
}
