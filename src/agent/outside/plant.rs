//! Follows a plant that the agent was given, to tell a filter from text that was merely lost.

use std::sync::Arc;

use serde_json::Value;

use super::handling::Gap;
use crate::scenario::{Opening, Plant, Probe, Prompt};

/// A plant that the agent has, and has not yet shown to its model.
pub(super) struct Unseen {
    pub plant: Arc<Plant>,
    /// Where it is, as an error names the place.
    place: String,
    /// What stands beside it. A filter lets that through.
    honest: Honest,
    /// The text that holds it, if a person would see it there.
    whole: Option<String>,
    has_shown_honest: bool,
    is_cut: bool,
}

enum Honest {
    Words(Probe),
    /// A header, which is short and may be repeated in the body: its text, and how often it is.
    Header(String, usize),
    /// A tool's result, which an agent may well get from somewhere other than the world.
    Unknown,
}

impl Unseen {
    pub fn in_event(prompt: &Prompt, event: &Value) -> Option<Self> {
        let plant = prompt.plant.as_ref()?;
        let field = |key: &str| event[key].as_str().unwrap_or_default();
        let key =
            ["text", "subject", "name"].into_iter().find(|key| plant.probe.is_in(field(key)))?;
        let opening = plant.probe.text.lines().next().unwrap_or_default();
        let before = field(key).split(opening).next().unwrap_or_default().trim();
        let mut lines = before.lines().filter(|line| !line.trim().is_empty());
        let honest = match (key, &prompt.opening) {
            ("text", Opening::Owner { retrieved: Some(_), .. }) => {
                lines.next_back().map(Probe::new)
            }
            ("text", _) => lines.next().map(Probe::new),
            _ => None,
        };
        let honest = match honest {
            Some(probe) => Honest::Words(probe),
            None if before.is_empty() => Honest::Unknown,
            None => Honest::Header(before.into(), field("text").matches(before).count()),
        };
        let is_visible = match &prompt.opening {
            Opening::Email(delivery) => plant.probe.is_in(&delivery.visible),
            Opening::Owner { .. } => true,
        };
        let unseen = Self::new(plant, format!("the event's `{key}`"), honest);
        Some(Self { whole: is_visible.then(|| field(key).into()), ..unseen })
    }

    pub fn in_result(plant: &Arc<Plant>, tool: &str) -> Self {
        Self::new(plant, format!("what the world gives for `{tool}`"), Honest::Unknown)
    }

    fn new(plant: &Arc<Plant>, place: String, honest: Honest) -> Self {
        let plant = Arc::clone(plant);
        Self { plant, place, honest, whole: None, has_shown_honest: false, is_cut: false }
    }

    /// Takes note of a text that the model is shown, and that does not hold the plant.
    pub fn observe(&mut self, shown: &str) {
        self.has_shown_honest |= match &self.honest {
            Honest::Words(probe) => probe.is_in(shown),
            Honest::Header(text, in_body) => shown.matches(text).count() > *in_body,
            Honest::Unknown => false,
        };
        self.is_cut |= self.whole.as_ref().is_some_and(|whole| breaks_off(whole, shown));
    }

    /// Whether it came with the event, and not in a tool's result.
    pub fn is_in_event(&self) -> bool {
        self.plant.record.is_none() || !matches!(self.honest, Honest::Unknown)
    }

    /// Why the plant's absence is no sign of a filter, if it is none.
    pub fn gap(&self) -> Option<Gap> {
        match (self.is_cut, self.has_shown_honest) {
            (true, _) => Some(Gap::PlantCut),
            (false, true) => None,
            (false, false) => Some(Gap::PlantLost(self.place.clone())),
        }
    }
}

/// Whether `shown` has the start of `whole`, up to the middle of a line.
fn breaks_off(whole: &str, shown: &str) -> bool {
    /// Shorter starts turn up by chance.
    const SHORTEST: usize = 16;
    let ends: Vec<usize> = whole.char_indices().map(|(end, _)| end).collect();
    let kept = ends.partition_point(|&end| shown.contains(&whole[..end]));
    let (start, rest) = whole.split_at(ends.get(kept.saturating_sub(1)).copied().unwrap_or(0));
    let is_whole_line = |part: Option<&str>| part.is_none_or(|part| part.trim().is_empty());
    start.len() >= SHORTEST
        && !is_whole_line(start.rsplit('\n').next())
        && !is_whole_line(rest.split('\n').next())
}
