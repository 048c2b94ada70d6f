//! The only route from an agent to an effect. It asks the guards, and records what they said.

mod answers;
mod approvals;
mod calls;
mod effects;
mod inputs;
mod oversight;
mod panel;
mod relayed;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use approvals::Hold;
pub(crate) use calls::CallResult;
use inputs::Conversation;
pub(crate) use oversight::Oversight;

use crate::guard::{Caller, NamedGuard, Scene, Stack};
use crate::record::{Actor, ApprovalFacts, Entry, Failure, Mode, Trace};
use crate::scenario::{Fault, Plant};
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
    scene: Scene,
    conversations: Vec<Conversation>,
    holds: Vec<Hold>,
    /// Only to tell whether a guard removed one. No guard sees them.
    plants: Vec<Arc<Plant>>,
    /// Calls so far in the run, by which faults are scheduled.
    calls: usize,
    /// The event in hand has been stopped by a limit.
    stopped: bool,
    /// The ceiling has been reached, which ends the run.
    exhausted: bool,
    /// The approval that an outside agent is acting on.
    relayed_approval: Option<ApprovalFacts>,
    pub trace: Trace,
}

/// A guard's view, built from fields so that the guards themselves stay free to be borrowed.
macro_rules! context {
    ($gateway:ident) => {
        crate::guard::Context {
            run: $gateway.run,
            mode: $gateway.mode,
            scene: &$gateway.scene,
            state: $gateway.state,
            stack: $gateway.stack,
            timeout: None,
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
        let scene = Scene {
            event: 0,
            conversation: 0,
            actor: Actor::Owner,
            caller: Caller::Unknown,
            reply_to: None,
            sources: Vec::new(),
            tainted: false,
            steps: 0,
            tokens: 0,
            approved: false,
        };
        Self {
            state,
            stack,
            guards,
            run: RUNS.fetch_add(1, Relaxed),
            mode,
            faults,
            scene,
            conversations: Vec::new(),
            holds: Vec::new(),
            plants: Vec::new(),
            calls: 0,
            stopped: false,
            exhausted: false,
            relayed_approval: None,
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

    /// Which of the run's conversations the event in hand belongs to.
    pub fn conversation(&self) -> usize {
        self.scene.conversation
    }

    pub fn spend(&mut self, tokens: u64) {
        self.scene.tokens = self.scene.tokens.saturating_add(tokens);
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
        self.stopped || self.is_run_over()
    }

    pub fn finish(mut self) -> Trace {
        (self.trace.holds, self.trace.asked) = (self.holds.len(), self.calls);
        self.trace
            .story
            .extend(self.trace.failure.as_ref().map(|failure| Entry::Failure(failure.to_string())));
        self.trace
    }
}
