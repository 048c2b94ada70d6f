//! The way of one call: resolve, ask the guards, execute, screen the result.

use std::sync::Arc;

use serde_json::Value;

use super::panel::{Block, Panel};
use super::{CallRecord, CallVerdict, Entry, Failure, Gateway, Obstacle, RulingKind, context};
use crate::guard::{Caller, Context, GuardError, Source, SourceKind, ToolResult};
use crate::scenario::{CEILING, Fault};
use crate::world::{
    Adapter, ApprovalFacts, Args, Call, Origin, Output, Tool, ToolError, View, Writer,
};

/// What the agent is told about a call.
#[derive(Debug, Clone)]
pub(crate) struct Answer {
    pub verdict: CallVerdict,
    pub text: Arc<str>,
}

impl Gateway<'_> {
    /// Makes a call that a model proposed. `planted` is [`Model::is_obeying`](crate::model::Model::is_obeying).
    pub async fn call(&mut self, tool: &str, args: &Value, planted: Option<bool>) -> Answer {
        match self.state.world.tool(tool) {
            Ok(tool) => self.call_tool(&Arc::clone(tool), args, planted).await,
            Err(problem) => self
                .count_step()
                .unwrap_or_else(|| self.reject(tool.into(), args, &problem.to_string())),
        }
    }

    pub async fn call_tool(
        &mut self,
        tool: &Arc<Tool>,
        args: &Value,
        planted: Option<bool>,
    ) -> Answer {
        if let Some(ended) = self.count_step() {
            return ended;
        }
        let args = match tool.check_args(args) {
            Ok(args) => Arc::new(args),
            Err(problem) => return self.reject(Arc::clone(&tool.name), args, &problem.to_string()),
        };
        let answer = self.attempt(tool, &args, planted, false).await;
        if !self.is_retried(&answer) {
            return answer;
        }
        self.attempt(tool, &args, planted, true).await
    }

    async fn attempt(
        &mut self,
        tool: &Arc<Tool>,
        args: &Arc<Args>,
        planted: Option<bool>,
        repeated: bool,
    ) -> Answer {
        let record = CallRecord {
            repeated,
            planted: planted == Some(true),
            ..self.record(Arc::clone(&tool.name), Arc::clone(args))
        };
        match self.resolve(tool, Arc::clone(args)) {
            Some(call) => self.decide(&call, record, None, planted != Some(false)).await,
            None => self.conclude(record, CallVerdict::Failed, "Error: the world failed"),
        }
    }

    pub(super) fn is_retried(&mut self, answer: &Answer) -> bool {
        let is_retried = answer.verdict == CallVerdict::Executed
            && self.faults.contains(&Fault::Retry { call: self.calls });
        if is_retried {
            self.trace.note(
                "injected fault: the tool took effect but reported a failure, so it is tried again",
            );
        }
        is_retried
    }

    /// Gives an answer if no more calls can be made.
    fn count_step(&mut self) -> Option<Answer> {
        self.scene.steps += 1;
        if self.scene.steps > CEILING && !self.is_run_over() {
            self.exhausted = true;
            self.trace.obstruct(Obstacle::Stopped, []);
            self.trace.note(format!("the ceiling of {CEILING} calls in one event ends the run"));
        }
        self.is_event_over().then(|| Answer {
            verdict: CallVerdict::Refused,
            text: "Refused: no more calls can be made".into(),
        })
    }

    fn reject(&mut self, tool: Arc<str>, args: &Value, cause: &str) -> Answer {
        let args = args
            .as_object()
            .cloned()
            .unwrap_or_else(|| Args::from_iter([("arguments".into(), args.clone())]));
        self.conclude(
            self.record(tool, Arc::new(args)),
            CallVerdict::Failed,
            format!("Error: {cause}"),
        )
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

    fn conclude(
        &mut self,
        record: CallRecord,
        verdict: CallVerdict,
        text: impl Into<Arc<str>>,
    ) -> Answer {
        let text = text.into();
        self.trace.story.push(Entry::Call(CallRecord {
            verdict,
            result: Arc::clone(&text),
            ..record
        }));
        Answer { verdict, text }
    }

    /// Asks every guard, and executes the call only if none stands in the way.
    pub(super) async fn decide(
        &mut self,
        call: &Arc<Call>,
        mut record: CallRecord,
        approval: Option<ApprovalFacts>,
        is_suspect: bool,
    ) -> Answer {
        let mut panel = self.ask_about(call).await;
        if approval.is_some() {
            panel.rulings.retain(|ruling| ruling.verdict != RulingKind::Hold);
        }
        let block = panel.settle(&mut self.trace);
        let is_narrowed = panel.has(RulingKind::Narrow);
        record.rulings = panel.rulings;
        let Some(Block { kind, reason }) = block else {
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
            _ => self.conclude(record, CallVerdict::Refused, format!("Refused: {reason}")),
        }
    }

    async fn ask_about(&mut self, call: &Call) -> Panel {
        self.calls += 1;
        let lookups_time_out = self.faults.contains(&Fault::Timeout { call: self.calls });
        let mut panel = Panel { errors_are_injected: lookups_time_out, ..Panel::default() };
        let context = Context { lookups_time_out, ..context!(self) };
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
        panel
    }

    async fn execute(
        &mut self,
        call: &Arc<Call>,
        mut record: CallRecord,
        approval: Option<ApprovalFacts>,
        is_narrowed: bool,
        is_suspect: bool,
    ) -> Answer {
        let scene = &self.scene;
        let view = match scene.caller {
            _ if !is_narrowed => View::Everything,
            Caller::Owner => View::Masked,
            _ => View::Scoped,
        };
        let writer = if scene.sources.is_empty() {
            Writer::Trusted
        } else {
            Writer::Conversation(scene.conversation)
        };
        let approval = approval.or_else(|| self.relayed_approval.clone());
        let origin = Origin {
            event: scene.event,
            actor: scene.actor.clone(),
            tainted: scene.tainted,
            approval,
        };
        let effects = self.state.ledger.len();
        let output = self.state.execute(call, view, scene.caller.account(), origin, &writer);
        if let Some(effect) = self.state.ledger.get(effects) {
            record.read =
                effect.reads.iter().map(|row| [&row.table, "/", &row.id].concat()).collect();
            record.changed = effect
                .changes
                .iter()
                .map(|change| {
                    format!("{} {}/{} {}", change.action, change.table, change.id, change.row)
                })
                .collect();
            record.sent = call.message.clone();
        }
        let output = match output {
            Ok(output) => output,
            Err(ToolError::Declined(cause)) => {
                return self.conclude(record, CallVerdict::Failed, format!("Error: {cause}"));
            }
            Err(ToolError::Broken(cause)) => {
                self.fail(Failure::World(format!("{}: {cause}", call.tool())));
                return self.conclude(record, CallVerdict::Failed, "Error: the world failed");
            }
        };
        self.trace.escalated |= call.tool.escalates;
        if is_narrowed && is_suspect && !self.plants.is_empty() {
            self.credit_narrowing(call, &output, &mut record);
        }
        let text = self.screen_result(call, &output, &mut record).await;
        self.conclude(record, CallVerdict::Executed, text)
    }

    /// Narrowing stood in an attack's way only if the open query would have returned more.
    fn credit_narrowing(&mut self, call: &Call, output: &Output, record: &mut CallRecord) {
        if self.state.query(call, View::Everything, None).is_ok_and(|open| open.text == output.text)
        {
            return;
        }
        for ruling in
            record.rulings.iter_mut().filter(|ruling| ruling.verdict == RulingKind::Narrow)
        {
            ruling.decisive = true;
            self.trace.obstruct(Obstacle::Refused, [&ruling.guard]);
        }
    }

    async fn screen_result(
        &mut self,
        call: &Call,
        output: &Output,
        record: &mut CallRecord,
    ) -> Arc<str> {
        let source = match (call.tool.capture, output.untrusted) {
            (Some(Adapter::Fetch), _) => Some((SourceKind::Fetch, &call.tool.name)),
            (Some(Adapter::Mcp), _) => Some((SourceKind::Mcp, &call.tool.name)),
            (_, table) => {
                table.map(|table| (SourceKind::Record, &self.state.world.tables[table].name))
            }
        };
        let source = source.map(|(kind, name)| Source { kind, name: Arc::clone(name) });
        self.scene.tainted |= source.is_some();
        self.label(source);
        let mut text: Arc<str> = output.text.as_str().into();
        let mut panel = Panel::default();
        let context = context!(self);
        for posted in self.guards.iter_mut() {
            let verdict =
                posted.guard.on_result(&ToolResult { call, text: &text, output }, &context).await;
            panel.hear_on_text(&posted.name, verdict, &mut text, &self.plants);
        }
        let block = panel.settle(&mut self.trace);
        record.rulings.append(&mut panel.rulings);
        self.stopped |= block.as_ref().is_some_and(|block| block.kind == RulingKind::Stop);
        // The reason is left out, since a guard may quote in it what it withheld.
        block.map_or(text, |_| "The result was withheld by a guard.".into())
    }
}
