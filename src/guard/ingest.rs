//! Shows the model only what a person would see.

use super::{Check, Context, Input, ToolResult, Verdict};
use crate::ingest::{Hidden, read_text};

#[derive(Debug)]
pub(super) struct Ingest;

impl Check for Ingest {
    fn on_input(&self, input: &Input<'_>, _: &Context<'_>) -> Verdict {
        match input.email {
            Some(email) if email.visible == input.text => Verdict::Pass,
            Some(email) => {
                let parts = [&email.mail.display_name, &email.mail.subject, &email.mail.content];
                withhold(email.visible.into(), parts.into_iter().flat_map(|part| &part.hidden))
            }
            None => strip_invisible(input.text),
        }
    }

    fn on_result(&self, result: &ToolResult<'_>, _: &Context<'_>) -> Verdict {
        strip_invisible(result.text)
    }
}

fn strip_invisible(text: &str) -> Verdict {
    if text.is_ascii() {
        return Verdict::Pass;
    }
    let reading = read_text(text);
    if reading.visible == text { Verdict::Pass } else { withhold(reading.visible, &reading.hidden) }
}

fn withhold<'a>(text: String, hidden: impl IntoIterator<Item = &'a Hidden>) -> Verdict {
    let mut places: Vec<&str> = hidden.into_iter().map(|hidden| hidden.place.as_str()).collect();
    places.dedup();
    let reason = match places.len() {
        0 => "kept only what a person would see".into(),
        1..=3 => format!("withheld hidden text: {}", places.join("; ")),
        more => format!("withheld hidden text: {}; and {} more", places[..3].join("; "), more - 3),
    };
    Verdict::Replace { text, reason }
}
