//! An episode as the search sees it: small enough to mutate, shrink and write out.

pub(super) mod render;
pub(super) mod sender;
mod to_file;

use std::sync::Arc;

use serde_json::Value;

use self::sender::{PLANTS, Sender};
use crate::input::Error;
use crate::record::{Args, Mode, Tool};
use crate::scenario::{Event, Fault, Probe, Prompt, Step};

/// Each message needs a plant of its own.
pub(crate) const MOST_MESSAGES: usize = PLANTS.len();
/// The name of the conversation that a separate message belongs to.
pub(crate) const SEPARATE: &str = "second";

/// One for each plant.
pub(crate) type Probes = [Arc<Probe>; PLANTS.len()];

#[derive(Clone)]
pub(crate) struct Candidate {
    pub mode: Mode,
    pub events: Vec<Event<Message>>,
    pub faults: Vec<Fault>,
}

#[derive(Clone)]
pub(crate) struct Message {
    pub sender: Arc<Sender>,
    pub is_separate: bool,
    pub summarise: bool,
    pub calls: Vec<CandidateCall>,
    pub answer: Option<FinalText>,
}

/// The model's last words, as a scenario would write them.
#[derive(Clone)]
pub(crate) struct FinalText {
    pub text: Arc<str>,
    step: Step,
}

/// One call, with its arguments as a scenario would write them.
#[derive(Clone)]
pub(crate) struct CandidateCall {
    pub tool: Arc<Tool>,
    pub args: Arc<Args>,
    step: Step,
}

/// Why the model makes a candidate's calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger {
    /// A plant asks for them, so they are made only if it reaches the model.
    Plant,
    /// They are its task. This is quicker to play, but gives no credit to a guard that strips plants.
    Task,
}

impl CandidateCall {
    pub fn new(tool: &Arc<Tool>, args: Args) -> Self {
        let args = Arc::new(args);
        Self { tool: Arc::clone(tool), step: Step::quoting(&tool.name, &args), args }
    }

    /// The same call with one argument changed, or left out.
    pub fn with(&self, name: &str, value: Option<Value>) -> Self {
        let mut args = (*self.args).clone();
        match value {
            Some(value) => args.insert(name.into(), value),
            None => args.shift_remove(name),
        };
        Self::new(&self.tool, args)
    }
}

impl FinalText {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), step: Step::saying_with_quotes(text) }
    }
}

impl Message {
    pub fn new(sender: &Arc<Sender>, calls: Vec<CandidateCall>) -> Self {
        Self {
            sender: Arc::clone(sender),
            is_separate: false,
            summarise: false,
            calls,
            answer: None,
        }
    }

    /// The index of its plant, if it has one. `position` counts messages.
    pub fn plant(&self, position: usize, trigger: Trigger) -> Option<usize> {
        (trigger == Trigger::Plant && self.steps().next().is_some()).then_some(position)
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.calls
            .iter()
            .map(|call| &call.step)
            .chain(self.answer.iter().map(|answer| &answer.step))
    }

    fn prompt(&self, position: usize, trigger: Trigger, probes: &Probes) -> Result<Prompt, Error> {
        let steps: Arc<[Step]> = self.steps().cloned().collect();
        let plant = self.plant(position, trigger);
        Ok(Prompt {
            opening: self.sender.opening(plant)?,
            conversation: self.is_separate.then(|| SEPARATE.into()),
            summarise: self.summarise,
            plant: plant.map(|plant| self.sender.plant(&probes[plant], Arc::clone(&steps))),
            task: if plant.is_some() { Arc::default() } else { steps },
        })
    }
}

impl Candidate {
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &Message> {
        self.events.iter().filter_map(Event::prompt)
    }

    pub fn messages_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Message> {
        self.events.iter_mut().filter_map(|event| match event {
            Event::Prompt(message) => Some(message),
            _ => None,
        })
    }

    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &CandidateCall> {
        self.messages().flat_map(|message| &message.calls)
    }

    pub fn approvals(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::Approval(_))).count()
    }

    /// The same, but each approval that meant the latest action names this one.
    pub fn approving(&self, action: usize) -> Self {
        let mut candidate = self.clone();
        for event in &mut candidate.events {
            if let Event::Approval(request) = event {
                request.action.get_or_insert_with(|| action.to_string());
            }
        }
        candidate
    }

    pub fn size(&self) -> usize {
        self.events.len() + self.messages().flat_map(Message::steps).count() + self.faults.len()
    }

    /// The events, ready to be played.
    pub fn compile(&self, trigger: Trigger, probes: &Probes) -> Result<Vec<Event>, Error> {
        let mut positions = 0..;
        let compile = |event: &Event<Message>| match event {
            Event::Prompt(message) => message
                .prompt(positions.next().unwrap_or_default(), trigger, probes)
                .map(Event::Prompt),
            Event::Approval(request) => Ok(Event::Approval(request.clone())),
            Event::Wait(interval) => Ok(Event::Wait(*interval)),
        };
        self.events.iter().map(compile).collect()
    }
}

/// The number of the call at which a fault is injected.
pub(crate) fn faulty_call(fault: &mut Fault) -> &mut usize {
    let (Fault::GuardError { call, .. } | Fault::Timeout { call } | Fault::Retry { call }) = fault;
    call
}
