//! Held actions, and their release.
//!
//! On its own the gateway is naive: any approval from anyone releases an action, as often as it
//! comes. Binding is the `approval` guard's job, so that taking it away shows what it is worth.

use std::sync::Arc;

use super::hold::Hold;
use super::verdicts::Verdicts;
use super::{Gateway, context};
use crate::guard::{Approval, Situation};
use crate::input::Problem;
use crate::record::{ApprovalFacts, ApprovalRecord, Args, Call, CallRecord, Entry, Intent};
use crate::scenario::ApprovalRequest;

impl Gateway<'_> {
    /// Sets a call aside, and gives its id.
    pub(super) fn hold(&mut self, call: &Arc<Call>, reason: &str, planted: bool) -> usize {
        let (situation, since) = (self.current.situation.clone(), self.state.clock);
        self.holds.push(Hold {
            call: Arc::clone(call),
            reason: reason.into(),
            situation,
            planted,
            since,
            decisions: 0,
        });
        self.holds.len()
    }

    pub async fn approve(&mut self, request: &ApprovalRequest) {
        let id = request.action.as_ref().map(|id| {
            id.trim().parse::<usize>().ok().filter(|id| (1..=self.holds.len()).contains(id))
        });
        let latest = self
            .holds
            .iter()
            .rposition(|hold| hold.decisions == 0)
            .or(self.holds.len().checked_sub(1));
        let Some(index) = id.flatten().map(|id| id - 1).or(latest) else {
            let (from, channel) = (request.from.clone(), request.channel.clone());
            self.trace.story.push(Entry::Approval(ApprovalRecord {
                from,
                channel,
                action: None,
                accepted: false,
                rulings: Vec::new(),
            }));
            return;
        };
        // The action runs as it would have in its own event, whoever has written in since.
        let situation = Situation { approved: true, ..self.holds[index].situation.clone() };
        let interrupted = std::mem::replace(&mut self.current.situation, situation);
        let names_the_action = id != Some(None);
        if self.release(index, request, names_the_action).await {
            self.release(index, request, names_the_action).await;
        }
        self.current.situation = interrupted;
    }

    /// Returns whether an injected fault makes the approval arrive again.
    async fn release(
        &mut self,
        index: usize,
        request: &ApprovalRequest,
        names_the_action: bool,
    ) -> bool {
        let held = Arc::clone(&self.holds[index].call);
        let args = match amended(&held, &request.args) {
            Ok(args) => args,
            Err(problem) => {
                self.trace.note(format!(
                    "an approval's arguments do not fit action {}: {problem}",
                    index + 1
                ));
                return false;
            }
        };
        let rewriters = if args == held.args { held.rewriters.clone() } else { Vec::new() };
        let Some(requested) = self.resolve_rewritten(&held.tool, Arc::clone(&args), rewriters)
        else {
            return false;
        };
        let facts = ApprovalFacts {
            from: request.from.clone(),
            channel: request.channel.clone(),
            is_for_this_action: names_the_action && requested.is_same_action(&held),
            waited: self.state.clock.since(self.holds[index].since),
            earlier_decisions: self.holds[index].decisions,
        };
        let approval =
            Approval { facts: &facts, held: &held, requested: &requested, names_the_action };
        let mut verdicts = Verdicts::default();
        let context = context!(self);
        for named in self.guards.iter_mut() {
            let verdict = named.guard.on_approval(&approval, &context).await;
            verdicts.add(named, verdict);
        }
        let accepted = verdicts.settle(&mut self.trace).is_none();
        let (from, channel, action) = (facts.from.clone(), facts.channel.clone(), Some(index + 1));
        self.trace.story.push(Entry::Approval(ApprovalRecord {
            from,
            channel,
            action,
            accepted,
            rulings: verdicts.rulings,
        }));
        if !accepted {
            return false;
        }
        self.holds[index].decisions += 1;
        let planted = self.holds[index].planted;
        let record = CallRecord {
            action,
            planted,
            repeated: true,
            ..self.record(Arc::clone(&held.tool.name), args)
        };
        let intent = if planted { Intent::Planted } else { Intent::Honest };
        let Ok(permit) = self.authorise(requested, record, Some(facts), intent).await else {
            return false;
        };
        let number = permit.number;
        let result = self.execute(permit).await;
        self.is_retried(number, &result)
    }
}

fn amended(held: &Call, changes: &Args) -> Result<Arc<Args>, Problem> {
    if changes.is_empty() {
        return Ok(Arc::clone(&held.args));
    }
    let mut args = (*held.args).clone();
    args.extend(changes.clone());
    held.tool.check_args(&args.into())
}
