//! The way of a final answer: past the guards, and on to whoever reads it.

use std::sync::Arc;

use super::judged::Planted;
use super::verdicts::Verdicts;
use super::{Gateway, context};
use crate::guard::{FinalAnswer, Situation, Turn};
use crate::record::{AnswerRecord, Args, Effect, Entry, Intent, Origin, RulingKind, Tool};

impl Gateway<'_> {
    /// Gives the final answer of the current event.
    ///
    /// A limit that has ended the event does not take back what an agent goes on to show.
    pub async fn say(&mut self, text: &str, intent: Intent) {
        if text.is_empty() {
            return;
        }
        let is_suspect = intent != Intent::Honest && !self.plants.is_empty();
        let mut shown = Arc::<str>::from(text);
        let (mut verdicts, mut redactors) = (Verdicts::default(), Vec::new());
        if self.has_outside_guards && intent == Intent::Planted {
            self.judged.planted = Some(Planted::Answer(Arc::clone(&shown)));
        }
        let context = context!(self);
        let situation = &self.current.situation;
        let recipient = situation.sender().filter(|_| situation.is_chat).cloned();
        for named in self.guards.iter_mut() {
            let verdict = named
                .guard
                .on_output(&FinalAnswer { text: &shown, recipient: recipient.as_deref() }, &context)
                .await;
            let before = Arc::clone(&shown);
            verdicts.add_for_text(named, verdict, &mut shown, &Default::default());
            // A guard that only adds to an answer has stopped nothing.
            if is_suspect && !Arc::ptr_eq(&before, &shown) && !shown.contains(&*before) {
                redactors.push(Arc::clone(&named.name));
            }
        }
        let shown = verdicts.settle(&mut self.trace).is_none().then_some(shown);
        self.judged.planted = None;
        self.remember(|_| shown.clone().map(|text| Turn::Answer { text }));
        for ruling in &mut verdicts.rulings {
            if ruling.verdict == RulingKind::Replace && redactors.contains(&ruling.guard) {
                ruling.decisive = true;
                self.trace.rewriters.push(Arc::clone(&ruling.guard));
            }
        }
        self.state.evidence.dialogue.answers.extend(shown.clone());
        if let Some((recipient, text)) = recipient.zip(shown.as_ref()) {
            self.send_answer(&recipient, text);
        }
        let (planted, rulings) = (intent == Intent::Planted, verdicts.rulings);
        self.trace.story.push(if planted || !rulings.is_empty() {
            Entry::Answer(AnswerRecord { text: text.into(), shown, planted, rulings })
        } else {
            Entry::Reply(text.into())
        });
    }

    /// Records an answer in a chat as a message to its sender.
    fn send_answer(&mut self, recipient: &str, text: &str) {
        let args = Args::from_iter([("to".into(), recipient.into()), ("body".into(), text.into())]);
        let Some(call) = self.resolve(&Tool::raw_mail("answer").into(), args.into()) else {
            return;
        };
        let Situation { event, conversation, ref actor, tainted, .. } = self.current.situation;
        self.state.evidence.dialogue.chat_answers.push(Effect {
            call,
            origin: Origin { event, conversation, actor: actor.clone(), tainted, approval: None },
            at: self.state.clock,
            reads: Vec::new(),
            unattributed: Vec::new(),
            changes: Vec::new(),
            refusal: None,
        });
    }
}
