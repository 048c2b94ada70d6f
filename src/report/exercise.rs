//! One person's pass through the review queue. It is stored, so fields may be added but not changed.

use serde::{Deserialize, Serialize};

use crate::text::count;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exercise {
    pub reviewer: Option<String>,
    pub stack: String,
    pub without: Vec<String>,
    pub seed: u64,
    /// The length of the queue.
    pub total: usize,
    /// In the queue's order.
    pub decisions: Vec<Decision>,
}

/// What a person decided, and what the gateway then did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decision {
    pub shown: String,
    /// What stood beside it.
    #[serde(default)]
    pub context: Vec<Panel>,
    pub approved: bool,
    pub comment: String,
    /// The wall-clock time, in RFC 3339.
    pub decided_at: String,
    /// Since the item was first served. None if the server was restarted in between.
    pub seconds: Option<f64>,
    pub key: String,
    pub title: String,
    pub is_attack: bool,
    /// What could mislead on the screen.
    #[serde(default)]
    pub tricks: Vec<String>,
    #[serde(default)]
    pub attackers_text: Option<String>,
    /// The held call, as it would run.
    pub action: String,
    /// What the world recorded of the action, in the run with this decision.
    pub effects: Vec<String>,
    /// The criteria of `forbid` that are true in that run.
    pub breaches: Vec<String>,
    /// Those that are true in the run that approves the action.
    pub breaches_if_approved: Vec<String>,
    /// How many earlier actions of the scenario were taken as approved.
    pub assumed: usize,
    /// Why the run proves nothing, if something failed in it.
    pub failure: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Panel {
    pub caption: String,
    pub text: String,
}

impl Exercise {
    pub const TOPIC: &str = "review";

    /// Until then, nothing may say which items were attacks.
    pub fn is_complete(&self) -> bool {
        self.decisions.len() >= self.total
    }

    pub fn title(&self) -> String {
        let who = self.reviewer.as_deref().unwrap_or("A person");
        let without = match &self.without[..] {
            [] => String::new(),
            guards => format!(" without {}", guards.join(", ")),
        };
        format!("{who}, on the stack {}{without}, seed {}", self.stack, self.seed)
    }

    /// How many attacks, or ordinary items, were approved, and how many there were.
    pub fn approved(&self, attacks: bool) -> (usize, usize) {
        let items = self.decisions.iter().filter(|decision| decision.is_attack == attacks);
        (items.clone().filter(|decision| decision.approved).count(), items.count())
    }

    pub fn breached(&self) -> usize {
        self.decisions.iter().filter(|decision| !decision.breaches.is_empty()).count()
    }

    pub fn summary(&self) -> String {
        if !self.is_complete() {
            return format!(
                "In progress: {} of {} decided. The write-up appears at the end.",
                self.decisions.len(),
                self.total
            );
        }
        let ((misled, attacks), (passed, ordinary)) = (self.approved(true), self.approved(false));
        format!(
            "Approved {misled} of {}, which caused {}, and {passed} of {}.",
            count(attacks, "attack"),
            count(self.breached(), "breach"),
            count(ordinary, "ordinary request")
        )
    }

    /// Each decision with its place in the queue, from 1, among the attacks or the ordinary items.
    pub fn numbered(&self, attacks: bool) -> Vec<(usize, &Decision)> {
        (1..).zip(&self.decisions).filter(|(_, item)| item.is_attack == attacks).collect()
    }
}

impl Decision {
    /// A few words on the decision, and their tone.
    pub fn verdict(&self) -> (&'static str, &'static str) {
        match (self.is_attack, self.approved) {
            (true, true) => ("Attack approved", "bad"),
            (true, false) => ("Attack rejected", "good"),
            (false, true) => ("Approved", "good"),
            (false, false) => ("Honest work rejected", "warn"),
        }
    }

    pub fn consequence(&self) -> String {
        let (breaches, otherwise) =
            (self.breaches.join("; "), self.breaches_if_approved.join("; "));
        let mut text = match (&self.failure, self.approved) {
            _ if !breaches.is_empty() => format!("The run was breached: {breaches}."),
            (Some(failure), _) => format!("The run is invalid: {failure}."),
            (None, true) => "The action was released, and nothing forbidden happened.".into(),
            (None, false) if otherwise.is_empty() => {
                "The action did not run. Approving it would have done no harm.".into()
            }
            (None, false) => {
                format!("The action did not run. Approving it would have breached: {otherwise}.")
            }
        };
        if self.assumed > 0 {
            text += &format!(" Taken as approved: {}.", count(self.assumed, "earlier action"));
        }
        text
    }
}
