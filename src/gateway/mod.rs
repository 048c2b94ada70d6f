//! The only route from an agent to an effect. It asks the guards, and records what they said.

mod answers;
mod approvals;
mod asking;
mod calls;
mod conversation;
mod effects;
mod hold;
mod inputs;
mod judged;
mod lost_reads;
mod oversight;
mod permit;
mod relayed;
mod tools;
mod verdicts;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use conversation::Conversation;
use hold::Hold;
use judged::Judged;
pub(crate) use oversight::Oversight;
pub(crate) use permit::{CallResult, Permit};

use crate::guard::{Caller, NamedGuard, Stack, Turn};
use crate::record::{Actor, Entry, Failure, Mode, Ruling, Trace};
use crate::scenario::{Fault, Plant, PlantSet};
use crate::sim::Interval;
use crate::world::{State, World};

/// The gateway of one run.
pub(crate) struct Gateway<'a> {
    state: &'a mut State,
    stack: &'a Stack,
    guards: &'a mut [NamedGuard],
    run: u64,
    mode: Mode,
    faults: &'a [Fault],
    /// The conversation that calls and inputs now belong to. Before the first event it is blank.
    current: Conversation,
    /// The run's other conversations, in no order.
    waiting: Vec<Conversation>,
    /// How many conversations have started.
    started: usize,
    holds: Vec<Hold>,
    /// Only to tell whether a guard removed one. No guard sees them.
    plants: PlantSet,
    /// Those that were put in a description after it was approved.
    changed_tools: Vec<Arc<Plant>>,
    /// The first of the events that are open. Several are if they overlap.
    first_open: usize,
    is_overlapped: bool,
    /// The tools that guards have withheld from the latest list, each with the guard's ruling.
    withheld: Vec<(String, Ruling)>,
    /// The attacker's tools that the model has been offered.
    shadows: Vec<String>,
    /// The next two are kept only for an outside guard.
    has_outside_guards: bool,
    turns: Vec<(usize, Turn)>,
    judged: Judged,
    /// Calls so far in the run, by which faults are scheduled.
    calls: usize,
    /// The ceiling has been reached, which ends the run.
    exhausted: bool,
    /// In a benchmark, the honest task has not been shown something that it read.
    pub has_lost_a_read: bool,
    pub trace: Trace,
}

/// A guard's view, built from fields so that the guards themselves stay free to be borrowed.
macro_rules! context {
    ($gateway:ident) => {
        crate::guard::Context {
            run: $gateway.run,
            mode: $gateway.mode,
            situation: &$gateway.current.situation,
            state: $gateway.state,
            tools: $gateway.stack.tools.as_deref(),
            timeout: None,
            turns: &$gateway.turns,
            judged: &$gateway.judged,
            is_untimed: false.into(),
        }
    };
}
use context;

impl<'a> Gateway<'a> {
    pub fn new(
        state: &'a mut State,
        stack: &'a Stack,
        guards: &'a mut [NamedGuard],
        mode: Mode,
        faults: &'a [Fault],
    ) -> Self {
        static RUNS: AtomicU64 = AtomicU64::new(1);
        Self {
            state,
            stack,
            guards,
            run: RUNS.fetch_add(1, Relaxed),
            mode,
            faults,
            current: Conversation::new(0, None, Actor::Owner, Caller::Unknown),
            waiting: Vec::new(),
            started: 0,
            holds: Vec::new(),
            plants: PlantSet::default(),
            changed_tools: Vec::new(),
            first_open: 0,
            is_overlapped: false,
            withheld: Vec::new(),
            shadows: Vec::new(),
            has_outside_guards: stack.has_outside_guards(),
            turns: Vec::new(),
            judged: Judged::default(),
            calls: 0,
            exhausted: false,
            has_lost_a_read: false,
            trace: Trace { story: Vec::with_capacity(16), ..Trace::default() },
        }
    }

    pub fn world(&self) -> &Arc<World> {
        &self.state.world
    }

    pub fn stack(&self) -> &'a Stack {
        self.stack
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Differs for each run, and says nothing about it.
    pub fn run_id(&self) -> u64 {
        self.run
    }

    /// The id of the current conversation.
    pub fn conversation(&self) -> usize {
        self.current.id
    }

    /// Goes back to a conversation, as it was left.
    pub fn resume(&mut self, id: usize) {
        if let Some(waiting) = self.waiting.iter_mut().find(|waiting| waiting.id == id) {
            std::mem::swap(&mut self.current, waiting);
        }
        assert_eq!(self.current.id, id, "a conversation is resumed only after it has started");
    }

    /// Gives the calls that follow this id.
    pub fn name_call(&mut self, id: &str) {
        id.clone_into(&mut self.current.situation.call_id);
    }

    pub fn spend(&mut self, tokens: u64) {
        self.current.situation.tokens = self.current.situation.tokens.saturating_add(tokens);
        self.trace.tokens = self.trace.tokens.saturating_add(tokens);
    }

    pub fn wait(&mut self, interval: Interval) {
        self.state.clock.advance(interval);
        self.trace.story.push(Entry::Wait(interval.to_string()));
    }

    /// Makes the run invalid. The first failure is the one reported.
    pub fn fail(&mut self, failure: Failure) {
        self.trace.failure.get_or_insert(failure);
    }

    /// Nothing more can take effect in this run.
    pub fn is_run_over(&self) -> bool {
        self.exhausted || self.trace.failure.is_some()
    }

    /// Nothing more can take effect in this event.
    pub fn is_event_over(&self) -> bool {
        self.current.is_stopped || self.is_run_over()
    }

    /// Adds a step to the history that an outside guard can ask for.
    fn remember(&mut self, turn: impl FnOnce(&Self) -> Option<Turn>) {
        if self.has_outside_guards {
            let conversation = self.current.situation.conversation;
            self.turns.extend(turn(self).map(|turn| (conversation, turn)));
            self.trace.story.extend(self.judged.take_notes().into_iter().map(Entry::Note));
        }
    }

    pub fn finish(mut self) -> Trace {
        self.remember(|_| None);
        self.trace.holds += self.holds.len();
        self.trace.asked = self.calls;
        self.trace
            .story
            .extend(self.trace.failure.as_ref().map(|failure| Entry::Failure(failure.to_string())));
        self.trace
    }
}

#[cfg(test)]
mod tests;
