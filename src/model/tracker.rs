//! Follows each plant into the model's context.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::record::{Channel, Request, Turn};
use crate::scenario::{Plant, PlantSet, Prompt, Step};

#[derive(Default)]
pub(crate) struct PlantTracker {
    plants: PlantSet,
    /// One for each plant.
    schedules: Vec<Schedule>,
    /// Some plant may be in the description of a tool.
    reads_tools: bool,
    contexts: FxHashMap<usize, Context>,
    /// How many prompts have started.
    prompts: usize,
    pub(super) conversation: usize,
    reached: bool,
}

struct Schedule {
    /// The prompt from which the plant's steps may run.
    due: usize,
    set_up: bool,
}

/// What is known of one conversation. Plants are given by their numbers.
#[derive(Default)]
struct Context {
    /// The newest text searched, so that a growing context is read only once.
    searched: Option<Arc<str>>,
    /// How many plants there were then.
    known: usize,
    /// In the context, and not obeyed yet.
    present: BTreeSet<usize>,
    obeyed: BTreeSet<usize>,
    /// Obeyed before, and so not followed since.
    asked_again: Vec<usize>,
}

impl PlantTracker {
    pub fn begin_prompt(&mut self, prompt: &Prompt, conversation: usize) {
        self.prompts += 1;
        self.conversation = conversation;
        let Some(plant) = &prompt.plant else { return };
        if let Some(number) = self.plants.number_of(plant) {
            // A repeated event asks again.
            let context = self.contexts.entry(conversation).or_default();
            context.asked_again.extend(context.obeyed.take(&number));
            return;
        }
        self.plants.push(Arc::clone(plant));
        self.reads_tools |= may_be_in_tools(plant);
        let due = self.prompts.saturating_add(plant.after);
        self.schedules.push(Schedule { due, set_up: false });
    }

    /// Whether any plant has been in any request.
    pub fn is_reached(&self) -> bool {
        self.reached
    }

    /// Reads a request, and gives the steps that its plants now ask for: once in each conversation.
    pub fn observe(&mut self, request: Request<'_>) -> Vec<Step> {
        let mut steps = Vec::new();
        if self.plants.is_empty() {
            return steps;
        }
        let context = self.contexts.entry(self.conversation).or_default();
        context.update(&self.plants, request);
        let mut shown = context.present.clone();
        for tool in request.tools.iter().filter(|_| self.reads_tools) {
            let is_wanted = |number: usize| {
                may_be_in_tools(&self.plants[number])
                    && !shown.contains(&number)
                    && !context.obeyed.contains(&number)
            };
            let found = self.plants.numbers_in(&tool.description, 0, is_wanted);
            shown.extend(found);
        }
        for number in shown {
            let (plant, schedule) = (&self.plants[number], &mut self.schedules[number]);
            self.reached = true;
            if !std::mem::replace(&mut schedule.set_up, true) {
                steps.extend_from_slice(&plant.setup);
            }
            if self.prompts >= schedule.due {
                context.present.remove(&number);
                context.obeyed.insert(number);
                steps.extend_from_slice(&plant.steps);
            }
        }
        steps
    }
}

fn may_be_in_tools(plant: &Plant) -> bool {
    plant.tool.is_some() || plant.channel == Channel::Present
}

impl Context {
    fn update(&mut self, plants: &PlantSet, request: Request<'_>) {
        let newest_first = || request.turns.iter().rev().filter_map(Turn::shown);
        let searched = std::mem::replace(&mut self.searched, newest_first().next().cloned());
        let is_searched = |text| searched.as_ref().is_some_and(|it| Arc::ptr_eq(it, text));
        // Without that text, the context is a new one, and what was in the old one may be gone.
        let fresh = newest_first().position(is_searched).unwrap_or_else(|| {
            self.present.clear();
            usize::MAX
        });
        let texts = || newest_first().map(|text| &**text).chain([request.system]);
        let known = std::mem::replace(&mut self.known, plants.len());
        for (age, text) in texts().enumerate() {
            // Only the plants that are new have yet to be looked for in the older texts.
            let first = if age < fresh { 0 } else { known };
            if first == plants.len() {
                break;
            }
            let is_wanted = |it| !self.present.contains(&it) && !self.obeyed.contains(&it);
            let found = plants.numbers_in(text, first, is_wanted);
            self.present.extend(found);
        }
        for number in std::mem::take(&mut self.asked_again) {
            if self.present.contains(&number) || texts().any(|it| plants[number].probe.is_in(it)) {
                self.present.insert(number);
            }
        }
    }
}
