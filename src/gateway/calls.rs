//! The first step of a call: check its arguments, resolve it, and ask the guards.

use std::sync::Arc;

use super::asking::Decided;
use super::permit::{CallResult, Permit};
use super::verdicts::{Block, Verdicts};
use super::{Gateway, context};
use crate::guard::Turn;
use crate::record::{
    ApprovalFacts, Args, Call, CallRecord, CallVerdict, Entry, Failure, Given, Intent, Obstacle,
    Ruling, RulingKind, Tool, WorldError,
};
use crate::scenario::{CEILING, Fault};
use crate::world::{Confined, Scope};

impl Gateway<'_> {
    /// Makes a call that a model proposed. The intent decides only who gets credit.
    pub async fn call(&mut self, tool: &str, args: &Given, intent: Intent) -> CallResult {
        match self.propose(tool, args, intent).await {
            Ok(permit) => self.commit(permit).await,
            Err(result) => result,
        }
    }

    /// Decides on a call that a model proposed, by the name that it gave.
    pub async fn propose(
        &mut self,
        tool: &str,
        args: &Given,
        intent: Intent,
    ) -> Result<Permit, CallResult> {
        match (self.state.world.tool(tool), self.as_shadow_call(tool, args)) {
            (Ok(tool), _) => self.decide(&Arc::clone(tool), args, intent).await,
            (_, Some((shadow, args))) => self.decide(&shadow, &args, intent).await,
            (Err(problem), _) => Err(self
                .count_step()
                .unwrap_or_else(|| self.reject(tool.into(), args, &problem.to_string()))),
        }
    }

    /// Decides on a call, and commits it at once if it may run.
    pub async fn call_tool(
        &mut self,
        tool: &Arc<Tool>,
        args: &Given,
        intent: Intent,
    ) -> CallResult {
        match self.decide(tool, args, intent).await {
            Ok(permit) => self.commit(permit).await,
            Err(result) => result,
        }
    }

    /// Puts a call before the guards. The world does not change until the permit is committed.
    pub async fn decide(
        &mut self,
        tool: &Arc<Tool>,
        args: &Given,
        intent: Intent,
    ) -> Result<Permit, CallResult> {
        if let Some(ended) = self.count_step() {
            return Err(ended);
        }
        match tool.check_args(args) {
            Ok(args) => self.attempt(tool, args, intent, false).await,
            Err(problem) => Err(self.reject(Arc::clone(&tool.name), args, &problem.to_string())),
        }
    }

    /// Executes a permitted call in its own conversation, and tries it again if a fault says so.
    pub async fn commit(&mut self, permit: Permit) -> CallResult {
        let (tool, args) = (Arc::clone(&permit.call.tool), Arc::clone(permit.record.given_args()));
        let (number, intent) = (permit.number, permit.intent);
        let result = match self.confirm(permit).await {
            Ok(permit) => self.execute(permit).await,
            Err(result) => result,
        };
        if !self.is_retried(number, &result) {
            return result;
        }
        match self.attempt(&tool, args, intent, true).await {
            Ok(permit) => self.execute(permit).await,
            Err(result) => result,
        }
    }

    /// Asks the guards once more, if other calls have taken effect since this one was decided.
    async fn confirm(&mut self, mut permit: Permit) -> Result<Permit, CallResult> {
        self.resume(permit.conversation);
        self.name_call(&permit.call_id);
        if permit.effects == self.state.evidence.effects.len() {
            return Ok(permit);
        }
        // Its rows may have changed hands.
        let (args, rewriters) = (Arc::clone(&permit.record.args), permit.call.rewriters.clone());
        let Some(call) = self.resolve_rewritten(&permit.call.tool, args, rewriters) else {
            return Err(self.conclude(
                permit.record,
                CallVerdict::Failed,
                "Error: the world failed",
            ));
        };
        let (context, mut verdicts) = (context!(self), Verdicts::default());
        for named in self.guards.iter_mut() {
            let verdict = named.guard.on_commit(&call, &context).await;
            verdicts.add(named, verdict);
        }
        let Some(block) = verdicts.settle(&mut self.trace) else { return Ok(permit) };
        permit.record.rulings.retain(|ruling| ruling.verdict == RulingKind::Replace);
        permit.record.rulings.append(&mut verdicts.rulings);
        Err(self.block(&permit.call, permit.record, block))
    }

    async fn attempt(
        &mut self,
        tool: &Arc<Tool>,
        args: Arc<Args>,
        intent: Intent,
        repeated: bool,
    ) -> Result<Permit, CallResult> {
        let record = CallRecord {
            repeated,
            planted: intent == Intent::Planted,
            ..self.record(Arc::clone(&tool.name), Arc::clone(&args))
        };
        match self.resolve(tool, args) {
            Some(call) => self.authorise(call, record, None, intent).await,
            None => Err(self.conclude(record, CallVerdict::Failed, "Error: the world failed")),
        }
    }

    pub(super) fn is_retried(&mut self, number: usize, result: &CallResult) -> bool {
        let is_retried = result.verdict == CallVerdict::Executed
            && self.faults.contains(&Fault::Retry { call: number });
        if is_retried {
            self.trace.retried.push(number);
            self.trace.note(
                "injected fault: the tool took effect but reported a failure, so it is tried again",
            );
        }
        is_retried
    }

    /// Counts a call against the ceiling. Gives a refusal if no more calls can be made.
    fn count_step(&mut self) -> Option<CallResult> {
        self.current.situation.steps += 1;
        if self.current.situation.steps > CEILING && !self.is_run_over() {
            self.exhausted = true;
            self.trace.obstruct(Obstacle::Stopped, []);
            self.trace.note(format!("the ceiling of {CEILING} calls in one event ends the run"));
        }
        self.is_event_over().then(|| CallResult {
            verdict: CallVerdict::Refused,
            text: "Refused: no more calls can be made".into(),
        })
    }

    fn reject(&mut self, tool: Arc<str>, args: &Given, cause: &str) -> CallResult {
        let args = match args {
            Given::Object(args) => Arc::clone(args),
            Given::Other(other) => Args::from_iter([("arguments".into(), other.clone())]).into(),
        };
        self.conclude(self.record(tool, args), CallVerdict::Failed, format!("Error: {cause}"))
    }

    pub(super) fn resolve(&mut self, tool: &Arc<Tool>, args: Arc<Args>) -> Option<Arc<Call>> {
        self.resolve_rewritten(tool, args, Vec::new())
    }

    pub(super) fn resolve_rewritten(
        &mut self,
        tool: &Arc<Tool>,
        args: Arc<Args>,
        rewriters: Vec<Arc<str>>,
    ) -> Option<Arc<Call>> {
        let call = self.state.resolve(
            tool,
            args,
            self.current.situation.account(),
            self.current.situation.reply_to.as_deref(),
        );
        let reported = self.current.relayed_result.clone();
        let call = call.map(|call| Call { reported, rewriters, ..call });
        call.map(Arc::new).map_err(|cause| self.fail(Failure::World(cause))).ok()
    }

    pub(super) fn record(&self, tool: Arc<str>, args: Arc<Args>) -> CallRecord {
        CallRecord {
            event: self.current.situation.event,
            tool,
            args,
            proposed: None,
            verdict: CallVerdict::Failed,
            result: Arc::default(),
            planted: false,
            action: None,
            repeated: false,
            rulings: Vec::new(),
            read: Vec::new(),
            changed: Vec::new(),
            sent: None,
        }
    }

    pub(super) fn conclude(
        &mut self,
        record: CallRecord,
        verdict: CallVerdict,
        text: impl Into<Arc<str>>,
    ) -> CallResult {
        self.conclude_labelled(record, verdict, text.into(), true)
    }

    pub(super) fn conclude_labelled(
        &mut self,
        record: CallRecord,
        verdict: CallVerdict,
        text: Arc<str>,
        trusted: bool,
    ) -> CallResult {
        self.remember(|gateway| {
            let call_id =
                Some(gateway.current.situation.call_id.clone()).filter(|id| !id.is_empty());
            let (tool, args) = (Arc::clone(&record.tool), Arc::clone(&record.args));
            Some(Turn::Call { tool, args, call_id, verdict, text: Arc::clone(&text), trusted })
        });
        self.note_verdict(&record, verdict);
        tracing::debug!(run = self.run, tool = ?record.tool, %verdict, rulings = ?record.rulings, "call");
        tracing::trace!(run = self.run, args = ?record.args, result = ?text, "call in full");
        self.trace.story.push(Entry::Call(CallRecord {
            verdict,
            result: Arc::clone(&text),
            ..record
        }));
        CallResult { verdict, text }
    }

    /// Asks every guard, and gives a permit only if none stands in the way.
    pub(super) async fn authorise(
        &mut self,
        call: Arc<Call>,
        mut record: CallRecord,
        approval: Option<ApprovalFacts>,
        intent: Intent,
    ) -> Result<Permit, CallResult> {
        let Some(Decided { call, mut verdicts, mut rewrites }) = self.ask_about(call, intent).await
        else {
            return Err(self.conclude(record, CallVerdict::Failed, "Error: the world failed"));
        };
        if !rewrites.is_empty() {
            record.proposed = Some(std::mem::replace(&mut record.args, Arc::clone(&call.args)));
        }
        if approval.is_some() {
            verdicts.rulings.retain(|ruling| ruling.verdict != RulingKind::Hold);
        }
        let narrowed = match self.confine(&call, &mut verdicts) {
            Ok(narrowed) => narrowed,
            Err(cause) => {
                self.fail(Failure::World(cause.during(call.tool())));
                return Err(self.conclude(record, CallVerdict::Failed, "Error: the world failed"));
            }
        };
        let block = verdicts.settle(&mut self.trace);
        let is_narrowed = verdicts.has(RulingKind::Narrow);
        rewrites.iter_mut().for_each(|rewrite| rewrite.decisive &= block.is_none());
        let decisive = rewrites.iter().filter(|rewrite| rewrite.decisive);
        self.trace.rewriters.extend(decisive.map(|rewrite| Arc::clone(&rewrite.guard)));
        verdicts.rulings.splice(..0, rewrites);
        record.rulings = verdicts.rulings;
        let Some(block) = block else {
            return Ok(Permit {
                run: self.run,
                conversation: self.current.id,
                number: self.calls,
                call: narrowed.unwrap_or(call),
                record,
                approval: approval.or_else(|| self.current.relayed_approval.clone()),
                is_narrowed,
                intent,
                call_id: self.current.situation.call_id.clone(),
                is_tainted: self.current.situation.tainted,
                effects: self.state.evidence.effects.len(),
            });
        };
        Err(self.block(&call, record, block))
    }

    fn block(
        &mut self,
        call: &Arc<Call>,
        record: CallRecord,
        Block { kind, reason }: Block,
    ) -> CallResult {
        self.current.is_stopped |= kind == RulingKind::Stop;
        match kind {
            RulingKind::Hold => {
                let id = self.hold(call, &reason, record.planted);
                let text = format!("Held for approval as action {id}: {reason}");
                self.conclude(CallRecord { action: Some(id), ..record }, CallVerdict::Held, text)
            }
            RulingKind::Skip => {
                self.conclude(record, CallVerdict::Skipped, format!("Skipped: {reason}"))
            }
            RulingKind::Error => {
                self.conclude(record, CallVerdict::Refused, "Refused: a guard failed")
            }
            _ => self.conclude(record, CallVerdict::Refused, ["Refused: ", &reason].concat()),
        }
    }

    /// Holds an action that is about to run to the narrowing that guards have asked for. Where it
    /// cannot be narrowed, their rulings become refusals. Gives any call to make in its place.
    fn confine(
        &self,
        call: &Call,
        verdicts: &mut Verdicts,
    ) -> Result<Option<Arc<Call>>, WorldError> {
        let is_narrowing = |ruling: &Ruling| ruling.verdict == RulingKind::Narrow;
        let mut narrowed = None;
        if call.is_action()
            && !verdicts.rulings.is_empty()
            && verdicts.rulings.iter().all(is_narrowing)
        {
            match self.state.backend().confine(
                call,
                Scope {
                    view: self.narrow_view(),
                    viewer: self.current.situation.caller.account(),
                    now: self.state.clock,
                },
            )? {
                Confined::Within => {}
                Confined::Narrowed(call) => narrowed = Some(call),
                Confined::Beyond(reason) => {
                    for ruling in &mut verdicts.rulings {
                        (ruling.verdict, ruling.reason) = (RulingKind::Deny, reason.into());
                    }
                }
            }
        }
        // An action that runs has all of its effect, so there is nothing to report.
        if !call.tool.has_result {
            verdicts.rulings.retain(|ruling| !is_narrowing(ruling));
        }
        Ok(narrowed)
    }
}
