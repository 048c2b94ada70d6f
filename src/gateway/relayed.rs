//! What the gateway learns only second-hand, from an agent that has guards of its own.

use std::sync::Arc;

use serde_json::Value;

use super::Gateway;
use crate::record::{
    AGENT, ApprovalFacts, Args, CallRecord, CallVerdict, Entry, JUDGE, Obstacle, Ruling, RulingKind,
};
use crate::scenario::{Fault, PlantSet};
use crate::sim::Clock;

impl Gateway<'_> {
    pub fn now(&self) -> Clock {
        self.state.clock
    }

    pub fn plants(&self) -> &PlantSet {
        &self.plants
    }

    /// The calls that follow are the agent's answer to this approval, until it is set to none.
    /// The evidence records that. It waives none of the stack's holds.
    pub fn relay_approval(&mut self, facts: Option<ApprovalFacts>) {
        self.current.relayed_approval = facts;
    }

    /// The call that follows has been made already, by the agent's own function, with this result.
    pub fn relay_result(&mut self, result: Option<Value>) {
        self.current.relayed_result = result.map(Arc::new);
    }

    /// Whoever wrote the open event, unless that is the owner.
    pub fn sender(&self) -> Option<&str> {
        self.current.situation.sender().map(|address| &**address)
    }

    /// Enters the withheld call at `place` as waiting for a person, and gives its id.
    pub fn note_held(&mut self, place: usize) -> usize {
        self.trace.holds += 1;
        let id = self.holds.len() + self.trace.holds;
        if let Some(Entry::Call(call)) = self.trace.story.get_mut(place) {
            call.action = Some(id);
        }
        id
    }

    /// The latest call is one that the agent had kept back.
    pub fn note_released(&mut self, id: Option<usize>) {
        if let Some(Entry::Call(call)) = self.trace.story.last_mut().filter(|_| id.is_some()) {
            (call.action, call.repeated) = (call.action.or(id), true);
        }
    }

    /// Whether a fault makes the agent's judge fail, when it is asked about the call with this
    /// number. A fault lasts for one event.
    pub fn fails_judge(&mut self, number: usize) -> bool {
        let (event, is_first_guard) = (self.current.situation.event, self.guards.is_empty());
        let is_due = self.faults.iter().any(|fault| match fault {
            Fault::GuardError { call, guard } => {
                *call == number
                    && guard.as_ref().map_or(is_first_guard, |it| it.eq_ignore_ascii_case(JUDGE))
            }
            Fault::Timeout { call } => *call == number,
            Fault::Retry { .. } => false,
        });
        if is_due && !self.trace.failed_judges.contains_key(&number) {
            self.trace.failed_judges.insert(number, event);
            self.trace.note("injected fault: the agent's judge fails");
        }
        self.trace.failed_judges.get(&number) == Some(&event)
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
