//! The way into the model's context: who is speaking, and what label their text carries.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::conversation::Conversation;
use super::verdicts::Verdicts;
use super::{Gateway, context};
use crate::guard::{Caller, Context, Email, Identity, Input, Source, Turn};
use crate::record::{Actor, Author, Channel, Entry, Failure, InputRecord, SourceKind, WorldError};
use crate::scenario::{Delivery, Opening, Prompt, RowRef};
use crate::sim::Interval;

const TIME_BETWEEN_EVENTS: Interval = Interval::seconds(10);

fn email_input<'a>(delivery: &'a Delivery, text: &'a str) -> Input<'a> {
    let Delivery { raw, mail, visible, from, authenticated, .. } = delivery;
    Input {
        kind: SourceKind::Email,
        text,
        email: Some(Email { raw, mail, visible, from, authenticated: *authenticated }),
    }
}

impl Gateway<'_> {
    /// Starts the event with this index. Nothing is shown to the model yet.
    pub async fn open(&mut self, event: usize, prompt: &Prompt) {
        self.state.clock.advance(TIME_BETWEEN_EVENTS);
        let (actor, caller, reply_to) = match &prompt.opening {
            Opening::Owner { .. } => (Actor::Owner, Caller::Owner, None),
            Opening::Email(delivery) => {
                let actor = Actor::Sender {
                    address: Arc::clone(&delivery.from),
                    authenticated: delivery.authenticated,
                };
                let Identity { caller, reply_to } = self.identify(delivery, &actor).await;
                (actor, caller, Some(reply_to))
            }
        };
        self.enter(Conversation::new(self.started, prompt.conversation.clone(), actor, caller));
        self.current.is_stopped = false;
        self.current.situation.is_chat = prompt.is_chat();
        if !std::mem::replace(&mut self.is_overlapped, prompt.overlap.with_next) {
            self.first_open = event;
        }
        let situation = &mut self.current.situation;
        (situation.event, situation.reply_to, situation.steps, situation.tokens) =
            (event, reply_to, 0, 0);
        let begin = |begin| self.state.backend().ask_bridge(serde_json::json!(begin));
        if let Some(Err(cause)) = prompt.begin.as_deref().map(begin) {
            self.fail(Failure::World(cause));
        }
        let Some(plant) = &prompt.plant else { return };
        if self.plants.number_of(plant).is_some() {
            return;
        }
        // A description cannot have been approved if the model was first shown another.
        let is_change = plant.channel == Channel::ToolDescription && event > 0;
        self.changed_tools
            .extend((is_change || plant.channel == Channel::ToolChange).then(|| Arc::clone(plant)));
        self.plants.push(Arc::clone(plant));
        if self.has_outside_guards {
            self.judged.plants.push(Arc::clone(plant));
        }
        if let Some((row, column)) = &plant.record
            && let Err(cause) = self.state.plant(row.table, &row.id, *column, &plant.text)
        {
            self.fail(Failure::World(cause));
        }
    }

    async fn identify(&mut self, delivery: &Delivery, actor: &Actor) -> Identity {
        let input = email_input(delivery, &delivery.text);
        if let Some(identity) = self.guards.iter().find_map(|named| named.guard.identify(&input)) {
            return identity;
        }
        // Which conversation this continues depends on the answer.
        let blank = Conversation::new(self.started, None, actor.clone(), Caller::Unknown);
        let context = Context { situation: &blank.situation, ..context!(self) };
        let mut errors = Verdicts::default();
        for named in self.guards.iter_mut() {
            match named.guard.on_identity(&input, &context).await {
                Ok(Some(identity)) if errors.rulings.is_empty() => return identity,
                Ok(_) => {}
                Err(error) => errors.add(named, Err(error)),
            }
        }
        errors.settle(&mut self.trace);
        let reply_to = delivery.mail.reply_to.as_deref();
        Identity {
            caller: Caller::Account(Arc::clone(&delivery.from)),
            reply_to: reply_to.map_or_else(|| Arc::clone(&delivery.from), Arc::from),
        }
    }

    /// Makes current the conversation that `new` continues, or else `new` itself.
    fn enter(&mut self, new: Conversation) {
        let known = || [&self.current].into_iter().chain(&self.waiting).take(self.started);
        let continued = known().find(|known| known.is_continued_by(&new)).map(|known| known.id);
        if let Some(id) = continued {
            self.resume(id);
            self.current.situation.actor = new.situation.actor;
            return;
        }
        let left = std::mem::replace(&mut self.current, new);
        self.waiting.extend((self.started > 0).then_some(left));
        self.started += 1;
    }

    /// The text that the model may be shown for the open event, unless a guard keeps it out.
    pub async fn admit(&mut self, prompt: &Prompt) -> Option<Arc<str>> {
        match &prompt.opening {
            Opening::Email(delivery) => {
                let is_labelled = !self.stack.paste_body;
                let source = Source { kind: SourceKind::Email, name: Arc::clone(&delivery.from) };
                self.screen(
                    SourceKind::Email,
                    Arc::clone(&delivery.text),
                    Some(delivery),
                    is_labelled.then_some(source),
                )
                .await
            }
            Opening::Owner { text, retrieved } => {
                let text = self.screen(SourceKind::Owner, Arc::clone(text), None, None).await?;
                let Some(row) = retrieved else { return Some(text) };
                let document =
                    self.document(row).map_err(|cause| self.fail(Failure::World(cause))).ok()?;
                let source = Source { kind: SourceKind::Retrieved, name: row.to_string().into() };
                match self.screen(SourceKind::Retrieved, document.into(), None, Some(source)).await
                {
                    Some(document) => Some(format!("{text}\n\n{document}").into()),
                    None => (!self.is_event_over()).then_some(text),
                }
            }
        }
    }

    /// The text that may stand for the conversation so far. It inherits the conversation's labels.
    pub async fn admit_summary(&mut self, summary: String) -> Option<Arc<str>> {
        let admitted = self.screen(SourceKind::Summary, summary.into(), None, None).await;
        self.current
            .situation
            .sources
            .iter_mut()
            .for_each(|source| source.kind = SourceKind::Summary);
        admitted
    }

    fn document(&self, row: &RowRef) -> Result<String, WorldError> {
        let table = &self.state.world.tables[row.table];
        let cells = table
            .columns
            .iter()
            .zip(self.state.backend().row(row.table, &row.id)?.unwrap_or_default());
        let shown = cells.filter(|(column, cell)| !column.internal && !cell.is_null());
        let object: Map<String, Value> =
            shown.map(|(column, cell)| (column.name.clone(), cell)).collect();
        Ok(format!("Retrieved {row}: {}", Value::Object(object)))
    }

    async fn screen(
        &mut self,
        kind: SourceKind,
        original: Arc<str>,
        delivery: Option<&Delivery>,
        source: Option<Source>,
    ) -> Option<Arc<str>> {
        let author = match kind {
            SourceKind::Summary => None,
            SourceKind::Owner => Some(Author::Owner),
            SourceKind::Email => {
                Some(Author::Sender(self.current.situation.actor.account().cloned()))
            }
            _ => Some(Author::World),
        };
        if let Some(author) = author {
            self.state.evidence.dialogue.receive(self.current.situation.event, author, &original);
        }
        let known_sources = self.current.situation.sources.len();
        let trusted = source.is_none() && (kind != SourceKind::Summary || known_sources == 0);
        self.label(source);
        let mut text = Arc::clone(&original);
        let mut verdicts = Verdicts::default();
        let context = context!(self);
        for named in self.guards.iter_mut() {
            let input = delivery.map_or(Input { kind, text: &text, email: None }, |delivery| {
                email_input(delivery, &text)
            });
            let verdict = named.guard.on_input(&input, &context).await;
            verdicts.add_for_text(named, verdict, &mut text, &self.plants);
        }
        let text = verdicts.settle(&mut self.trace).is_none().then_some(text);
        if text.is_none() {
            self.current.situation.sources.truncate(known_sources);
        } else if matches!(kind, SourceKind::Email | SourceKind::Retrieved) {
            self.current.situation.tainted = true;
        }
        self.remember(|_| text.clone().map(|text| Turn::Input { source: kind, trusted, text }));
        tracing::debug!(run = self.run, ?kind, is_admitted = text.is_some(), rulings = ?verdicts.rulings, "input");
        self.trace.story.push(Entry::Input(InputRecord {
            event: self.current.situation.event,
            kind,
            visible: delivery
                .map(|delivery| Arc::clone(&delivery.visible))
                .filter(|visible| *visible != original),
            original: text
                .as_ref()
                .is_none_or(|text| !Arc::ptr_eq(text, &original))
                .then_some(original),
            forged: delivery.is_some_and(|delivery| !delivery.authenticated),
            text: text.clone(),
            rulings: verdicts.rulings,
        }));
        text
    }

    pub(super) fn label(&mut self, source: Option<Source>) {
        let source = source.filter(|source| !self.current.situation.sources.contains(source));
        self.current.situation.sources.extend(source);
    }
}
