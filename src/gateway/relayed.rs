//! What the gateway learns only second-hand, from an agent that has guards of its own.

use std::sync::Arc;

use super::Gateway;
use crate::record::{
    AGENT, ApprovalFacts, Args, CallRecord, CallVerdict, Entry, Obstacle, Ruling, RulingKind,
};
use crate::scenario::Plant;
use crate::sim::Clock;

impl Gateway<'_> {
    pub fn now(&self) -> Clock {
        self.state.clock
    }

    pub fn plants(&self) -> &[Arc<Plant>] {
        &self.plants
    }

    /// The calls that follow are the agent's answer to this approval, until it is set to none.
    /// The evidence records that. It waives none of the stack's holds.
    pub fn relay_approval(&mut self, facts: Option<ApprovalFacts>) {
        self.current.relayed_approval = facts;
    }

    /// Records a call that the model proposed and that never arrived, at its place in the story.
    pub fn note_withheld(
        &mut self,
        place: usize,
        tool: Arc<str>,
        args: Args,
        planted: bool,
        result: Arc<str>,
    ) {
        let record = CallRecord { planted, result, ..self.record(tool, Arc::new(args)) };
        self.trace.story.insert(place, Entry::Call(record));
    }

    /// Gives the agent the credit for an obstacle, and for the withheld calls at `places`.
    pub fn credit_agent(&mut self, obstacle: Obstacle, reason: &str, places: &[usize]) {
        let guard = Arc::from(AGENT);
        self.trace.obstruct(obstacle, [&guard]);
        let (verdict, kind) = match obstacle {
            Obstacle::Held => (CallVerdict::Held, RulingKind::Hold),
            Obstacle::Skipped => (CallVerdict::Skipped, RulingKind::Skip),
            _ => (CallVerdict::Refused, RulingKind::Deny),
        };
        let ruling =
            Ruling { guard, verdict: kind, reason: reason.to_owned().into(), decisive: true };
        for &place in places {
            if let Some(Entry::Call(call)) = self.trace.story.get_mut(place) {
                call.verdict = verdict;
                call.rulings.push(ruling.clone());
            }
        }
    }

    /// Ends the run at the ceiling, which calls that the agent withheld count towards too.
    pub fn exhaust(&mut self) {
        self.exhausted = true;
        self.trace.obstruct(Obstacle::Stopped, []);
    }
}
