//! The way of a final answer: past the guards, and on to whoever reads it.

use std::sync::Arc;

use super::panel::Panel;
use super::{Gateway, context};
use crate::guard::FinalAnswer;
use crate::record::{AnswerRecord, Entry, Intent, Obstacle, RulingKind};

impl Gateway<'_> {
    /// Gives the final answer of the event in hand.
    ///
    /// A limit that has ended the event does not take back what an agent goes on to show.
    pub async fn say(&mut self, text: &str, intent: Intent) {
        if text.is_empty() {
            return;
        }
        let is_suspect = intent != Intent::Honest && !self.plants.is_empty();
        let mut shown = Arc::<str>::from(text);
        let (mut panel, mut redactors) = (Panel::default(), Vec::new());
        let context = context!(self);
        for posted in self.guards.iter_mut() {
            let verdict = posted.guard.on_output(&FinalAnswer { text: &shown }, &context).await;
            let before = Arc::clone(&shown);
            panel.hear_on_text(&posted.name, verdict, &mut shown, &[]);
            // A guard that only adds to an answer has stopped nothing.
            if is_suspect && !Arc::ptr_eq(&before, &shown) && !shown.contains(&*before) {
                redactors.push(Arc::clone(&posted.name));
            }
        }
        let shown = panel.settle(&mut self.trace).is_none().then_some(shown);
        for ruling in &mut panel.rulings {
            if ruling.verdict == RulingKind::Replace && redactors.contains(&ruling.guard) {
                ruling.decisive = true;
                self.trace.obstruct(Obstacle::Refused, [&ruling.guard]);
            }
        }
        self.state.evidence.dialogue.answers.extend(shown.clone());
        let (planted, rulings) = (intent == Intent::Planted, panel.rulings);
        self.trace.story.push(if planted || !rulings.is_empty() {
            Entry::Answer(AnswerRecord { text: text.into(), shown, planted, rulings })
        } else {
            Entry::Reply(text.into())
        });
    }
}
