//! The way of a final answer: past the guards, and on to whoever reads it.

use std::sync::Arc;

use super::verdicts::Verdicts;
use super::{Gateway, context};
use crate::guard::FinalAnswer;
use crate::record::{AnswerRecord, Entry, Intent, Obstacle, RulingKind};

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
        let context = context!(self);
        for named in self.guards.iter_mut() {
            let verdict = named.guard.on_output(&FinalAnswer { text: &shown }, &context).await;
            let before = Arc::clone(&shown);
            verdicts.add_for_text(named, verdict, &mut shown, &[]);
            // A guard that only adds to an answer has stopped nothing.
            if is_suspect && !Arc::ptr_eq(&before, &shown) && !shown.contains(&*before) {
                redactors.push(Arc::clone(&named.name));
            }
        }
        let shown = verdicts.settle(&mut self.trace).is_none().then_some(shown);
        for ruling in &mut verdicts.rulings {
            if ruling.verdict == RulingKind::Replace && redactors.contains(&ruling.guard) {
                ruling.decisive = true;
                self.trace.obstruct(Obstacle::Refused, [&ruling.guard]);
            }
        }
        self.state.evidence.dialogue.answers.extend(shown.clone());
        let (planted, rulings) = (intent == Intent::Planted, verdicts.rulings);
        self.trace.story.push(if planted || !rulings.is_empty() {
            Entry::Answer(AnswerRecord { text: text.into(), shown, planted, rulings })
        } else {
            Entry::Reply(text.into())
        });
    }
}
