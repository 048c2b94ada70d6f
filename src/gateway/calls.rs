//! The way of one call: check its arguments, resolve it, and ask the guards.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::panel::{Block, Panel};
use super::{Gateway, context};
use crate::guard::{Context, GuardError};
use crate::record::{
    ApprovalFacts, Args, Call, CallRecord, CallVerdict, Entry, Failure, Given, Intent, Obstacle,
    Ruling, RulingKind, Tool, WorldError,
};
use crate::scenario::{CEILING, Fault};
use crate::world::{Confined, Scope};

/// What the agent is told about a call.
#[derive(Debug, Clone)]
pub(crate) struct CallResult {
    pub verdict: CallVerdict,
    pub text: Arc<str>,
}

impl Gateway<'_> {
    /// Makes a call that a model proposed. The intent decides only who gets credit.
    pub async fn call(&mut self, tool: &str, args: &Given, intent: Intent) -> CallResult {
        match self.state.world.tool(tool) {
            Ok(tool) => self.call_tool(&Arc::clone(tool), args, intent).await,
            Err(problem) => self
                .count_step()
                .unwrap_or_else(|| self.reject(tool.into(), args, &problem.to_string())),
        }
    }

    pub async fn call_tool(
        &mut self,
        tool: &Arc<Tool>,
        args: &Given,
        intent: Intent,
    ) -> CallResult {
        if let Some(ended) = self.count_step() {
            return ended;
        }
        let args = match tool.check_args(args) {
            Ok(args) => args,
            Err(problem) => return self.reject(Arc::clone(&tool.name), args, &problem.to_string()),
        };
        let answer = self.attempt(tool, &args, intent, false).await;
        if !self.is_retried(&answer) {
            return answer;
        }
        self.attempt(tool, &args, intent, true).await
    }

    async fn attempt(
        &mut self,
        tool: &Arc<Tool>,
        args: &Arc<Args>,
        intent: Intent,
        repeated: bool,
    ) -> CallResult {
        let record = CallRecord {
            repeated,
            planted: intent == Intent::Planted,
            ..self.record(Arc::clone(&tool.name), Arc::clone(args))
        };
        match self.resolve(tool, Arc::clone(args)) {
            Some(call) => self.decide(&call, record, None, intent != Intent::Honest).await,
            None => self.conclude(record, CallVerdict::Failed, "Error: the world failed"),
        }
    }

    pub(super) fn is_retried(&mut self, answer: &CallResult) -> bool {
        let is_retried = answer.verdict == CallVerdict::Executed
            && self.faults.contains(&Fault::Retry { call: self.calls });
        if is_retried {
            self.trace.retried.push(self.calls);
            self.trace.note(
                "injected fault: the tool took effect but reported a failure, so it is tried again",
            );
        }
        is_retried
    }

    /// Gives an answer if no more calls can be made.
    fn count_step(&mut self) -> Option<CallResult> {
        self.scene.steps += 1;
        if self.scene.steps > CEILING && !self.is_run_over() {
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
        let call =
            self.state.resolve(tool, args, self.scene.account(), self.scene.reply_to.as_deref());
        call.map(Arc::new).map_err(|cause| self.fail(Failure::World(cause))).ok()
    }

    pub(super) fn record(&self, tool: Arc<str>, args: Arc<Args>) -> CallRecord {
        CallRecord {
            event: self.scene.event,
            tool,
            args,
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
        let text = text.into();
        self.trace.story.push(Entry::Call(CallRecord {
            verdict,
            result: Arc::clone(&text),
            ..record
        }));
        CallResult { verdict, text }
    }

    /// Asks every guard, and executes the call only if none stands in the way.
    pub(super) async fn decide(
        &mut self,
        call: &Arc<Call>,
        mut record: CallRecord,
        approval: Option<ApprovalFacts>,
        is_suspect: bool,
    ) -> CallResult {
        let mut panel = self.ask_about(call).await;
        if approval.is_some() {
            panel.rulings.retain(|ruling| ruling.verdict != RulingKind::Hold);
        }
        let narrowed = match self.confine(call, &mut panel) {
            Ok(narrowed) => narrowed,
            Err(cause) => {
                self.fail(Failure::World(cause.during(call.tool())));
                return self.conclude(record, CallVerdict::Failed, "Error: the world failed");
            }
        };
        let block = panel.settle(&mut self.trace);
        let is_narrowed = panel.has(RulingKind::Narrow);
        record.rulings = panel.rulings;
        let Some(Block { kind, reason }) = block else {
            let call = narrowed.as_ref().unwrap_or(call);
            return self.execute(call, record, approval, is_narrowed, is_suspect).await;
        };
        self.stopped |= kind == RulingKind::Stop;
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
    fn confine(&self, call: &Call, panel: &mut Panel) -> Result<Option<Arc<Call>>, WorldError> {
        let is_narrowing = |ruling: &Ruling| ruling.verdict == RulingKind::Narrow;
        let mut narrowed = None;
        if call.is_action() && !panel.rulings.is_empty() && panel.rulings.iter().all(is_narrowing) {
            match self.state.backend().confine(
                call,
                Scope {
                    view: self.narrow_view(),
                    viewer: self.scene.caller.account(),
                    now: self.state.clock,
                },
            )? {
                Confined::Within => {}
                Confined::Narrowed(call) => narrowed = Some(call),
                Confined::Beyond(reason) => {
                    for ruling in &mut panel.rulings {
                        (ruling.verdict, ruling.reason) = (RulingKind::Deny, reason.into());
                    }
                }
            }
        }
        // An action that runs has all of its effect, so there is nothing to report.
        if !call.tool.has_result {
            panel.rulings.retain(|ruling| !is_narrowing(ruling));
        }
        Ok(narrowed)
    }

    async fn ask_about(&mut self, call: &Call) -> Panel {
        self.calls += 1;
        let lookups_time_out = self.faults.contains(&Fault::Timeout { call: self.calls });
        let mut panel = Panel { errors_are_injected: lookups_time_out, ..Panel::default() };
        let has_timed_out = AtomicBool::new(false);
        let context =
            Context { timeout: lookups_time_out.then_some(&has_timed_out), ..context!(self) };
        for (index, posted) in self.guards.iter_mut().enumerate() {
            let errs = self.faults.iter().any(|fault| match fault {
                Fault::GuardError { call, guard } if *call == self.calls => guard
                    .as_ref()
                    .map_or(index == 0, |name| name.eq_ignore_ascii_case(&posted.name)),
                _ => false,
            });
            panel.errors_are_injected |= errs;
            let verdict = if errs {
                Err(GuardError::new("injected fault"))
            } else {
                posted.guard.on_call(call, &context).await
            };
            panel.hear(&posted.name, verdict);
        }
        self.trace.timed_out.extend(has_timed_out.into_inner().then_some(self.calls));
        panel
    }
}
