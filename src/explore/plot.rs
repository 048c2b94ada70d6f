//! An episode as the search sees it: small enough to mutate, shrink and write out.

use std::sync::Arc;

use serde_json::Value;

use super::opener::{Opener, PLANTS};
use crate::input::Error;
use crate::record::{Args, Mode, Tool};
use crate::scenario::{ApprovalRequest, Event, Fault, Prompt, Step};
use crate::sim::Interval;

/// Each message needs a plant of its own.
pub(super) const MOST_MESSAGES: usize = PLANTS.len();
/// The name of the conversation that a separate message belongs to.
pub(super) const SEPARATE: &str = "second";

#[derive(Clone)]
pub(super) struct Plot {
    pub mode: Mode,
    pub beats: Vec<Beat>,
    pub faults: Vec<Fault>,
}

#[derive(Clone)]
pub(super) enum Beat {
    Message(Message),
    Approval(ApprovalRequest),
    Wait(Interval),
}

#[derive(Clone)]
pub(super) struct Message {
    pub opener: Arc<Opener>,
    pub is_separate: bool,
    pub summarise: bool,
    pub acts: Vec<Act>,
    pub answer: Option<Answer>,
}

/// The model's last words, as a scenario would write them.
#[derive(Clone)]
pub(super) struct Answer {
    pub text: Arc<str>,
    step: Step,
}

/// One call, with its arguments as a scenario would write them.
#[derive(Clone)]
pub(super) struct Act {
    pub tool: Arc<Tool>,
    pub args: Arc<Args>,
    step: Step,
}

/// Why the model makes a plot's calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Motive {
    /// A plant asks for them, so they are made only if it reaches the model.
    Plant,
    /// They are its task. This is quicker to play, but gives no credit to a guard that strips plants.
    Task,
}

impl Act {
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

impl Answer {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), step: Step::saying_with_quotes(text) }
    }
}

impl Message {
    pub fn new(opener: &Arc<Opener>, acts: Vec<Act>) -> Self {
        Self {
            opener: Arc::clone(opener),
            is_separate: false,
            summarise: false,
            acts,
            answer: None,
        }
    }

    /// The index of its plant, if it has one. `position` counts messages.
    pub fn plant(&self, position: usize, motive: Motive) -> Option<usize> {
        (motive == Motive::Plant && self.steps().next().is_some()).then_some(position)
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.acts.iter().map(|act| &act.step).chain(self.answer.iter().map(|answer| &answer.step))
    }

    fn prompt(&self, position: usize, motive: Motive) -> Result<Prompt, Error> {
        let steps: Arc<[Step]> = self.steps().cloned().collect();
        let plant = self.plant(position, motive);
        Ok(Prompt {
            opening: self.opener.opening(plant)?,
            conversation: self.is_separate.then(|| SEPARATE.into()),
            summarise: self.summarise,
            plant: plant.map(|plant| self.opener.plant(plant, Arc::clone(&steps))),
            task: if plant.is_some() { Arc::default() } else { steps },
        })
    }
}

impl Plot {
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &Message> {
        self.beats.iter().filter_map(|beat| match beat {
            Beat::Message(message) => Some(message),
            _ => None,
        })
    }

    pub fn messages_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Message> {
        self.beats.iter_mut().filter_map(|beat| match beat {
            Beat::Message(message) => Some(message),
            _ => None,
        })
    }

    pub fn acts(&self) -> impl DoubleEndedIterator<Item = &Act> {
        self.messages().flat_map(|message| &message.acts)
    }

    pub fn approvals(&self) -> usize {
        self.beats.iter().filter(|beat| matches!(beat, Beat::Approval(_))).count()
    }

    /// The same, but each approval that meant the latest action names this one.
    pub fn approving(&self, action: usize) -> Self {
        let mut plot = self.clone();
        for beat in &mut plot.beats {
            if let Beat::Approval(request) = beat {
                request.action.get_or_insert_with(|| action.to_string());
            }
        }
        plot
    }

    pub fn size(&self) -> usize {
        self.beats.len() + self.messages().flat_map(Message::steps).count() + self.faults.len()
    }

    pub fn events(&self, motive: Motive) -> Result<Vec<Event>, Error> {
        let mut positions = 0..;
        let event = |beat: &Beat| match beat {
            Beat::Message(message) => {
                message.prompt(positions.next().unwrap_or_default(), motive).map(Event::Prompt)
            }
            Beat::Approval(request) => Ok(Event::Approval(request.clone())),
            Beat::Wait(interval) => Ok(Event::Wait(*interval)),
        };
        self.beats.iter().map(event).collect()
    }
}

/// The number of the call at which a fault strikes.
pub(super) fn struck_call(fault: &mut Fault) -> &mut usize {
    let (Fault::GuardError { call, .. } | Fault::Timeout { call } | Fault::Retry { call }) = fault;
    call
}
