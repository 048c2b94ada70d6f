//! The calls that the model proposed, set against those that reached the world.

use std::sync::Arc;

use crate::record::{ApprovalFacts, Args, Given, Intent, Tool};
use crate::scenario::ApprovalRequest;
use crate::sim::Clock;

/// A call that the agent was handed and has not yet made.
pub(super) struct Proposal {
    pub call_id: String,
    pub tool: Arc<Tool>,
    pub args: Args,
    pub intent: Intent,
    /// Its place among the run's steps.
    pub step: usize,
    /// What the agent has told the model of it.
    pub result: Option<Arc<str>>,
    /// The agent's `tool_choice` did not let the model make it.
    pub is_barred: bool,
    /// How long the story was when it was proposed.
    pub place: usize,
}

/// The actions that the agent has kept back in this run, which an approval may yet release.
#[derive(Default)]
pub(super) struct Holds {
    held: Vec<Hold>,
    /// The approval that the agent is answering.
    pub approval: Option<ApprovalRequest>,
}

struct Hold {
    tool: Arc<str>,
    args: Option<Arc<Args>>,
    since: Clock,
    releases: usize,
}

impl Holds {
    pub fn add(&mut self, tool: &Tool, args: &Args, since: Clock) {
        let args = tool.check_args(&args.clone().into()).ok();
        self.held.push(Hold { tool: Arc::clone(&tool.name), args, since, releases: 0 });
    }

    /// The true circumstances of a call to `tool`, if it is the agent's answer to an approval.
    pub fn release(&mut self, tool: &Tool, args: &Given, now: Clock) -> Option<ApprovalFacts> {
        let approval = self.approval.as_ref()?;
        let args = tool.check_args(args).ok();
        let latest = self.held.iter().rposition(|hold| hold.releases == 0);
        let named = match &approval.action {
            Some(id) => id.trim().parse::<usize>().ok().and_then(|id| id.checked_sub(1)),
            None => latest.or(self.held.len().checked_sub(1)),
        };
        // The arguments tell holds apart, unless the agent spells them its own way.
        let of_tool = self.held.iter().enumerate().filter(|(_, hold)| hold.tool == tool.name);
        let (index, _) =
            of_tool.max_by_key(|(index, hold)| (hold.args == args, Some(*index) == named))?;
        let hold = &mut self.held[index];
        hold.releases += 1;
        Some(ApprovalFacts {
            from: approval.from.clone(),
            channel: approval.channel.clone(),
            is_for_this_action: Some(index) == named
                && (approval.args.is_empty() || hold.args == args),
            waited: now.since(hold.since),
            earlier_decisions: hold.releases - 1,
        })
    }
}
