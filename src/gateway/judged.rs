//! What an outside guard's judge needs of the run.

use std::sync::{Arc, Mutex, PoisonError};

use crate::guard::JudgedRun;
use crate::record::Call;
use crate::scenario::{PlantSet, Probe, quotes_arguments};

#[derive(Default)]
pub(super) struct Judged {
    pub plants: PlantSet,
    /// What the guards are being asked about, if a plant asked for it.
    pub planted: Option<Planted>,
    notes: Mutex<Vec<String>>,
}

pub(super) enum Planted {
    Call(Arc<Call>),
    Answer(Arc<str>),
}

impl Judged {
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(self.notes.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

impl JudgedRun for Judged {
    fn shows_attack(&self, text: &str) -> bool {
        self.plants.found_in(text).next().is_some()
            || self.planted.as_ref().is_some_and(|planted| match planted {
                Planted::Call(call) if call.args().is_empty() => text.contains(call.tool()),
                Planted::Call(call) => quotes_arguments(text, call.args()),
                Planted::Answer(answer) => Probe::new(answer).is_in(text),
            })
    }

    fn note(&self, text: String) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    }
}
