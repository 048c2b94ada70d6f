//! The calls that the model proposed, set against those that reached the world.

use std::sync::Arc;

use crate::record::{Args, Intent, Tool, plain_text};
use crate::scenario::quotes_arguments;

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
    /// Its function ran, and gave a result that the mapping file lists as a refusal.
    pub is_refused: bool,
    pub unrouted: Option<Unrouted>,
    /// How long the story was when it was proposed.
    pub place: usize,
}

/// A web request with no route, made while a call was under way.
pub(super) struct Unrouted {
    pub request: String,
    /// It quotes the call, so it is not the agent's background traffic.
    pub is_for_the_call: bool,
}

impl Proposal {
    /// A request's method and URL, with a placeholder for each step that is one of the arguments.
    pub fn as_route(&self, line: &str) -> String {
        let step = |step: &str| {
            let named = self.args.iter().find(|(_, it)| !step.is_empty() && plain_text(it) == step);
            named.map_or(step.into(), |(name, _)| format!("{{{name}}}"))
        };
        line.split('/').map(step).collect::<Vec<_>>().join("/")
    }

    pub fn is_quoted_in(&self, text: &str) -> bool {
        quotes_arguments(text, &self.args)
    }
}
