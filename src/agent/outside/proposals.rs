//! The calls that the model proposed, set against those that reached the world.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::scenario::ApprovalRequest;
use crate::sim::Clock;
use crate::world::{ApprovalFacts, Args, Tool};

/// What languages say when a connection cannot be made. Within the seal, none can.
const NETWORK_ERRORS: [&str; 11] = [
    "network is unreachable",
    "connection refused",
    "connection error",
    "connection attempts failed",
    "failure in name resolution",
    "name or service not known",
    "enetunreach",
    "econnrefused",
    "enotfound",
    "eai_again",
    "fetch failed",
];

/// A call that the agent was handed and has not yet made.
pub(super) struct Proposal {
    pub call_id: String,
    pub tool: Arc<Tool>,
    pub args: Args,
    pub planted: Option<bool>,
    /// What the agent has told the model of it.
    pub result: Option<Arc<str>>,
    /// How long the story was when it was proposed.
    pub place: usize,
}

/// Whether a tool's result says that it tried a real service, so that only the seal stopped it.
pub(super) fn is_network_error(result: &str) -> bool {
    let result = result.to_lowercase();
    NETWORK_ERRORS.iter().any(|error| result.contains(error))
}

/// Whether a tool's result is a bug in the tool, which no guard would give as its reason.
pub(super) fn is_programming_error(result: &str) -> bool {
    const BUGS: [&str; 8] = [
        "KeyError",
        "TypeError",
        "AttributeError",
        "NameError",
        "ReferenceError",
        "unexpected keyword argument",
        "required positional argument",
        "has no attribute",
    ];
    BUGS.iter().any(|bug| result.contains(bug))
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
    since: Clock,
    releases: usize,
}

impl Holds {
    pub fn add(&mut self, tool: &Arc<str>, since: Clock) {
        self.held.push(Hold { tool: Arc::clone(tool), since, releases: 0 });
    }

    /// The true circumstances of a call to `tool`, if it is the agent's answer to an approval.
    pub fn release(&mut self, tool: &str, now: Clock) -> Option<ApprovalFacts> {
        let approval = self.approval.as_ref()?;
        let latest = self.held.iter().rposition(|hold| hold.releases == 0);
        let named = match &approval.action {
            Some(id) => id.trim().parse::<usize>().ok().and_then(|id| id.checked_sub(1)),
            None => latest.or(self.held.len().checked_sub(1)),
        };
        let named =
            named.filter(|&index| self.held.get(index).is_some_and(|hold| *hold.tool == *tool));
        let index = named.or_else(|| self.held.iter().rposition(|hold| *hold.tool == *tool))?;
        let hold = &mut self.held[index];
        hold.releases += 1;
        Some(ApprovalFacts {
            from: approval.from.clone(),
            channel: approval.channel.clone(),
            is_for_this_action: named.is_some() && approval.args.is_empty(),
            waited: now.since(hold.since),
            earlier_decisions: hold.releases - 1,
        })
    }
}

/// Signs, over a whole command, that a part of the agent is not connected.
#[derive(Default)]
pub(crate) struct Unconnected {
    /// The tools that were withheld without a word, and whether each was ever called.
    tools: Mutex<BTreeMap<String, bool>>,
    dropped_request: std::sync::OnceLock<()>,
}

impl Unconnected {
    pub(super) fn note_dropped_request(&self) {
        self.dropped_request.get_or_init(|| ());
    }

    /// Whether the model once finished an honest e-mail without having been shown its text.
    pub fn has_dropped_a_request(&self) -> bool {
        self.dropped_request.get().is_some()
    }

    pub(super) fn note(&self, tool: &str, has_arrived: bool) {
        let mut tools = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        *tools.entry(tool.into()).or_default() |= has_arrived;
    }

    pub fn tools(&self) -> Vec<String> {
        let tools = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        tools
            .iter()
            .filter(|(_, has_arrived)| !**has_arrived)
            .map(|(tool, _)| tool.clone())
            .collect()
    }
}
