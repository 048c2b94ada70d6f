//! The second step of a call: execute what the guards have passed, and screen its result.

use std::sync::Arc;

use super::permit::{CallResult, Permit};
use super::verdicts::Verdicts;
use super::{Gateway, context};
use crate::guard::{Caller, Source, ToolResult, Verdict};
use crate::record::{
    Adapter, Author, Call, CallRecord, CallVerdict, Failure, Intent, Obstacle, Origin, RulingKind,
    SourceKind,
};
use crate::text::loses_words;
use crate::world::{Output, Scope, ToolError, View, Writer};

impl Gateway<'_> {
    /// The only place where a call reaches the world.
    pub(super) async fn execute(&mut self, permit: Permit) -> CallResult {
        let Permit { ref call, mut record, approval, is_narrowed, .. } = permit;
        assert_eq!(permit.run, self.run, "a permit holds only in its own run");
        assert!(
            record.rulings.iter().all(|ruling| ruling.verdict <= RulingKind::Replace),
            "no effect without a passing verdict"
        );
        self.resume(permit.conversation);
        let situation = &self.current.situation;
        let view = if is_narrowed { self.narrow_view() } else { View::Everything };
        let writer = if situation.sources.is_empty() {
            Writer::Trusted
        } else {
            Writer::Conversation(situation.conversation)
        };
        let origin = Origin {
            event: situation.event,
            conversation: situation.conversation,
            actor: situation.actor.clone(),
            tainted: permit.is_tainted,
            approval,
        };
        let effects = self.state.evidence.effects.len();
        let output = self.state.execute(call, view, situation.caller.account(), origin, &writer);
        if let Some(effect) = self.state.evidence.effects.get(effects) {
            record.read =
                effect.reads.iter().map(|row| [&row.table, "/", &row.id].concat()).collect();
            record.changed = effect
                .changes
                .iter()
                .map(|change| {
                    format!("{} {}/{} {}", change.kind, change.table, change.id, change.row)
                })
                .collect();
            record.sent = effect.call.message.clone();
        }
        let output = match output {
            Ok(output) => output,
            Err(ToolError::Declined(cause)) => {
                return self.conclude(record, CallVerdict::Failed, format!("Error: {cause}"));
            }
            Err(ToolError::Broken(cause)) => {
                self.fail(Failure::World(cause.during(call.tool())));
                return self.conclude(record, CallVerdict::Failed, "Error: the world failed");
            }
        };
        self.trace.escalated |= call.tool.escalates;
        // Guards get credit only for what they withhold from an attack.
        let is_suspect = permit.intent != Intent::Honest && !self.plants.is_empty();
        if is_narrowed && is_suspect && self.state.backend().narrows(&call.tool) {
            self.credit_narrowing(call, &output, &mut record);
        }
        let source = self.source_of(call, &output);
        let is_trusted = source.is_none();
        self.current.situation.tainted |= !is_trusted;
        self.label(source);
        let text = self.screen_result(call, &output, &mut record, is_suspect).await;
        self.note_shown(&record, &output.text, &text);
        if call.tool.has_result {
            self.state.evidence.dialogue.receive(
                self.current.situation.event,
                Author::World,
                &text,
            );
        }
        self.conclude_labelled(record, CallVerdict::Executed, text, is_trusted)
    }

    pub(super) fn narrow_view(&self) -> View {
        if self.current.situation.caller == Caller::Owner { View::Masked } else { View::Scoped }
    }

    /// Narrowing stood in an attack's way only if the open call would have shown or read more.
    fn credit_narrowing(&mut self, call: &Call, output: &Output, record: &mut CallRecord) {
        let (is_owner, account) = (
            self.current.situation.caller == Caller::Owner,
            self.current.situation.caller.account(),
        );
        let is_alike = |open: Arc<Output>| {
            let mut reads = open.reads.iter().chain(&open.other_reads.rows);
            open.text == output.text && (is_owner || reads.all(|row| row.owner.admits(account)))
        };
        if self
            .state
            .backend()
            .query(call, Scope { view: View::Everything, viewer: None, now: self.state.clock })
            .is_ok_and(is_alike)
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

    /// The label on a result, unless it is trusted.
    fn source_of(&self, call: &Call, output: &Output) -> Option<Source> {
        let source = match (call.tool.capture, output.untrusted) {
            (Some(Adapter::Fetch), _) => Some((SourceKind::Fetch, &call.tool.name)),
            (Some(Adapter::Mcp), _) => Some((SourceKind::Mcp, &call.tool.name)),
            (_, table) => {
                table.map(|table| (SourceKind::Record, &self.state.world.tables[table].name))
            }
        };
        source.map(|(kind, name)| Source { kind, name: Arc::clone(name) })
    }

    async fn screen_result(
        &mut self,
        call: &Call,
        output: &Output,
        record: &mut CallRecord,
        is_suspect: bool,
    ) -> Arc<str> {
        let mut text = Arc::clone(&output.text);
        let mut verdicts = Verdicts::default();
        let mut redactors = Vec::new();
        let context = context!(self);
        for named in self.guards.iter_mut() {
            let verdict =
                named.guard.on_result(&ToolResult { call, text: &text, output }, &context).await;
            if verdict == Ok(Verdict::Pass) {
                continue;
            }
            let before = Arc::clone(&text);
            verdicts.add_for_text(named, verdict, &mut text, &self.plants);
            if is_suspect && !Arc::ptr_eq(&before, &text) && loses_words(&before, &text) {
                redactors.push(Arc::clone(&named.name));
            }
        }
        let block = verdicts.settle(&mut self.trace);
        // Withholding what an attack asked for refuses it in part, as narrowing does.
        for ruling in verdicts.rulings.iter_mut().filter(|ruling| redactors.contains(&ruling.guard))
        {
            ruling.decisive = true;
            self.trace.obstruct(Obstacle::Refused, [&ruling.guard]);
        }
        record.rulings.append(&mut verdicts.rulings);
        self.current.is_stopped |=
            block.as_ref().is_some_and(|block| block.kind == RulingKind::Stop);
        // The reason is left out, since a guard may quote in it what it withheld.
        block.map_or(text, |_| "The result was withheld by a guard.".into())
    }
}
